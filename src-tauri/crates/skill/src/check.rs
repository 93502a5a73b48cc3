//! Everything the editor and publishing should say about a `SKILL.md`.

use crate::Code;
use std::collections::HashSet;
use std::path::Path;

use crate::document::{BOM, LineCounter, lines, skill_text};
use crate::header::write::Level;
use crate::header::{Header, conflict_markers, opens_conflict};
use crate::markdown::Markdown;
use crate::name::MAX_NAME_CHARS;
use crate::template::PLACEHOLDER;
use crate::{Field, Problem, SKILL_FILE, Skill, link_name, read};

pub(crate) const MAX_DESCRIPTION_CHARS: usize = 1024;
const MAX_COMPATIBILITY_CHARS: usize = 500;

/// The problems of a `SKILL.md`, in the order of their lines. Only what makes agents miss the skill
/// is an error.
///
/// `name` is the link name that the skill must have, and `files` are its relative paths, with `/`.
pub fn check(bytes: &[u8], name: &str, files: &[&str]) -> Vec<Problem> {
    let reading = match read(bytes, name) {
        Ok(reading) => reading,
        Err(problem) => return vec![problem],
    };
    let mut problems = reading.repairs;
    problems.extend(reading.problems);
    if let Ok((text, _)) = skill_text(bytes)
        && let Ok(Some(header)) = Header::parse(text.trim_start_matches(BOM))
    {
        problems.extend(name_problem(&header, name));
        problems.extend(text_problems(&header));
    }
    let markdown = Markdown::scan(&reading.skill.body);
    problems.extend(conflicts(&reading.skill, &markdown));
    problems.extend(broken_links(&reading.skill, &markdown, files));
    problems.extend(files.iter().filter(|path| path.ends_with(&format!("/{SKILL_FILE}"))).map(|path| {
        Problem::warning(
            Code::NestedSkill,
            wording!("Some agents list {path} as a skill of its own.", path = path),
            phrase!("Rename that file, or move it out into its own skill."),
        )
    }));
    problems.sort_by_key(|problem| problem.line.unwrap_or(usize::MAX));
    problems
}

fn name_problem(header: &Header, name: &str) -> Option<Problem> {
    let entry = header.find(Field::Name).filter(|entry| entry.level == Level::Top)?;
    let declared = Some(entry.node.text()).filter(|declared| declared != name)?;
    let hint = wording!("Change it to \"{name}\".", name = name);
    let problem = if link_name(&declared).as_deref() == Some(name) {
        let message = wording!(
            "The specification wants a name of up to {limit} lower-case letters, digits and single hyphens.",
            limit = MAX_NAME_CHARS
        );
        Problem::warning(Code::NameStyle, message, hint)
    } else {
        let message = wording!(
            "The header says \"{declared}\", but this skill is called \"{name}\".",
            declared = declared,
            name = name
        );
        Problem::error(Code::NameMismatch, message, hint)
    };
    Some(problem.at(entry.line).with_fix())
}

fn text_problems(header: &Header) -> Vec<Problem> {
    let description = header.find(Field::Description);
    let compatibility = header.entries.iter().find(|entry| entry.slot.key == "compatibility");
    let mut problems = Vec::new();
    for (entry, code, limit) in [
        (description, Code::DescriptionTooLong, MAX_DESCRIPTION_CHARS),
        (compatibility, Code::CompatibilityTooLong, MAX_COMPATIBILITY_CHARS),
    ] {
        let Some(entry) = entry else { continue };
        let key = &entry.slot.key;
        let length = entry.node.text().chars().count();
        if length > limit {
            let message = wording!(
                "\"{key}\" has {length} characters; the specification allows {limit}.",
                key = key,
                length = length,
                limit = limit
            );
            let hint = phrase!("Shorten it, and move the detail into the instructions.");
            problems.push(Problem::warning(code, message, hint).at(entry.line));
        }
    }
    if let Some(entry) = description.filter(|entry| entry.node.text().contains(PLACEHOLDER)) {
        let message = phrase!("The description is still the placeholder, and agents choose skills by it.");
        let hint = phrase!("Say what the skill does and when to use it.");
        problems.push(Problem::warning(Code::PlaceholderDescription, message, hint).at(entry.line));
    }
    problems
}

/// One problem for each conflict, or for what is left of one. `=======` alone underlines a heading.
fn conflicts(skill: &Skill, markdown: &Markdown) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut open = false;
    for (index, (offset, line)) in lines(&skill.body, 0..skill.body.len()).enumerate() {
        let opens = opens_conflict(line);
        let closes = line.starts_with(">>>>>>> ") || line.trim_end() == ">>>>>>>";
        if (opens || closes) && !markdown.is_code(offset) {
            if !open {
                problems.push(conflict_markers(skill.body_line + index));
            }
            open = opens;
        }
    }
    problems
}

fn broken_links(skill: &Skill, markdown: &Markdown, files: &[&str]) -> Vec<Problem> {
    let present: HashSet<&Path> =
        files.iter().chain([&SKILL_FILE]).flat_map(|file| Path::new(file).ancestors()).collect();
    let mut counter = LineCounter::new(&skill.body);
    let broken = markdown.file_links.iter().filter(|(_, path)| !present.contains(Path::new(path)));
    let problem = |(offset, path): &(usize, String)| {
        let message = wording!("This links to {path}, which is not among the skill's files.", path = path);
        Problem::warning(
            Code::BrokenLink,
            message,
            phrase!("Add the file to the skill, or correct the link."),
        )
        .at(skill.body_line + counter.line_at(*offset) - 1)
    };
    broken.map(problem).collect()
}
