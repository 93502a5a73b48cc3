//! From the bytes of a `SKILL.md` to a [`Skill`].

use crate::Code;
use crate::unnamed::with_name_back;
use encoding_rs::UTF_8;

use crate::document::{BOM, line_at, skill_text};
use crate::header::Header;
use crate::header::value::{Quality, is_plain};
use crate::header::write::Level;
use crate::{Field, FieldValue, Problem, fix, link_name, set_field};

/// For a skill with no letter or digit in either its name or its folder's.
const UNNAMED: &str = "unnamed-skill";

/// What a `SKILL.md` says. Text values are trimmed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skill {
    /// The [link name](crate::link_name).
    pub name: String,
    pub declared_name: Option<String>,
    /// `title`, else the declared name, else the link name.
    pub title: String,
    pub description: String,
    /// In lower case.
    pub category: Option<String>,
    pub icon: Option<String>,
    pub author: Option<String>,
    /// As written: `1.10` stays "1.10".
    pub version: Option<String>,
    pub license: Option<String>,
    pub triggers: Vec<String>,
    pub required_tools: Vec<String>,
    pub allowed_tools: Vec<String>,
    pub connects: Vec<String>,
    pub priority: i32,
    /// "read" or "write".
    pub access: Option<String>,
    pub has_header: bool,
    /// The exact text after the header.
    pub body: String,
    /// The line on which the body starts.
    pub body_line: usize,
    /// The file that it was loaded from. Its scripts and references lie beside that.
    pub path: Option<std::path::PathBuf>,
}

/// A file that could be read. Lines, and `declared_name`, are those of the file before any repair.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    pub skill: Skill,
    /// What is still wrong after the repairs.
    pub problems: Vec<Problem>,
    /// What `repaired` mends.
    pub repairs: Vec<Problem>,
    /// The text to store instead, if agents would miss the file as it is.
    pub repaired: Option<String>,
}

/// The value of any key under `metadata`, such as those that other tools keep there.
pub fn metadata(text: &str, key: &str) -> Option<String> {
    let header = Header::parse(text.trim_start_matches(BOM)).ok()??;
    let entry =
        header.entries.iter().rfind(|entry| entry.level == Level::Metadata && entry.slot.key == key)?;
    Some(entry.node.text()).filter(|value| !value.is_empty())
}

/// What a user can give a skill when they call it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Arguments {
    /// `argument-hint`, as written.
    pub hint: Option<String>,
    /// Those of `arguments`, in their order.
    pub names: Vec<String>,
}

/// The arguments that the header of a `SKILL.md` declares.
pub fn arguments(text: &str) -> Arguments {
    let text = text.trim_start_matches(BOM);
    let Ok(Some(header)) = Header::parse(text) else { return Arguments::default() };
    let entry = |key: &str| header.entries.iter().rfind(|entry| entry.slot.key == key);
    // People write `[file] [format]` with no quotes, and mean the brackets.
    let hint = entry("argument-hint").map(|entry| {
        let written = text.lines().nth(entry.line - 1).and_then(|line| Some(line.split_once(':')?.1.trim()));
        written.filter(|it| it.starts_with('[')).map_or_else(|| entry.node.text(), String::from)
    });
    let names = entry("arguments").map(|entry| entry.node.text()).unwrap_or_default();
    Arguments {
        hint: hint.filter(|hint| !hint.is_empty()),
        names: names.split([',', ' ', '\n']).filter(|it| !it.is_empty()).map(String::from).collect(),
    }
}

/// Reads a `SKILL.md`. `fallback_name`, usually the folder's, names a skill that declares no name.
///
/// # Errors
/// If the file is empty, not text or past a limit, or its header is unclosed or its meaning in doubt.
pub fn read(bytes: &[u8], fallback_name: &str) -> Result<Reading, Problem> {
    let (decoded, encoding) = skill_text(bytes)?;
    let text = decoded.trim_start_matches(BOM);
    if text.trim().is_empty() {
        let hint = phrase!("Give it a header with a name and a description, then the instructions.");
        return Err(Problem::error(Code::EmptyFile, phrase!("The file is empty."), hint).at(1));
    }
    let header = Header::parse(text)?;
    let skill = describe(text, header.as_ref(), fallback_name);

    let mut repairs = Vec::new();
    if encoding != UTF_8 {
        let message = wording!(
            "The file is saved as {encoding}, which agents cannot read.",
            encoding = encoding.name()
        );
        repairs.push(Problem::error(Code::Utf16, message, phrase!("Save it as UTF-8.")).at(1).with_fix());
    } else if text.len() != bytes.len() {
        let message =
            phrase!("The file starts with a byte order mark, which hides the skill from some agents.");
        repairs.push(
            Problem::error(Code::Bom, message, phrase!("Save it as UTF-8 without the mark."))
                .at(1)
                .with_fix(),
        );
    }
    let Some(header) = header else {
        let repaired = (!repairs.is_empty()).then(|| text.to_owned());
        return Ok(Reading { skill, problems: vec![no_header(text)], repairs, repaired });
    };

    let kept = &text[header.fences.open..];
    let first_line = line_at(text, header.fences.open);
    if header.fences.open > 0 {
        let message = phrase!("Blank lines come before the header, so agents miss the skill.");
        let hint = phrase!("Make --- the first line of the file.");
        repairs.push(Problem::error(Code::BlankBeforeHeader, message, hint).at(1).with_fix());
    }
    let repaired = if header.find(Field::Name).is_some_and(|entry| entry.level == Level::Top) {
        (!repairs.is_empty()).then(|| kept.to_owned())
    } else {
        let message = phrase!("The header has no name, so some agents miss the skill.");
        let hint = wording!("Add \"name: {name}\" to the header.", name = skill.name);
        repairs.push(Problem::error(Code::NoName, message, hint).at(first_line).with_fix());
        let name = skill.declared_name.as_ref().unwrap_or(&skill.name);
        let named = || set_field(kept, Field::Name, &FieldValue::Text(name.clone()));
        Some(with_name_back(kept).map_or_else(named, Ok)?)
    };

    let mut problems = field_problems(text, &header, first_line);
    problems.extend(header.warnings);
    problems.sort_by_key(|problem| problem.line);
    Ok(Reading { skill, problems, repairs, repaired })
}

fn describe(text: &str, header: Option<&Header>, fallback_name: &str) -> Skill {
    let value = |field: Field| header?.text(field).filter(|value| field.unmet_rule(value).is_none());
    let list = |field| header.map(|header| header.list(field)).unwrap_or_default();
    let declared_name = value(Field::Name);
    let name = (declared_name.as_deref().and_then(link_name))
        .or_else(|| link_name(fallback_name))
        .unwrap_or_else(|| UNNAMED.to_owned());
    let body_start = header.map_or(0, |header| header.fences.body);
    Skill {
        title: value(Field::Title).or_else(|| declared_name.clone()).unwrap_or_else(|| name.clone()),
        name,
        declared_name,
        description: value(Field::Description).unwrap_or_default(),
        category: value(Field::Category).map(|category| category.to_lowercase()),
        icon: value(Field::Icon),
        author: value(Field::Author),
        version: value(Field::Version),
        license: value(Field::License),
        triggers: list(Field::Triggers),
        required_tools: list(Field::RequiredTools),
        allowed_tools: list(Field::AllowedTools),
        connects: list(Field::Connects),
        priority: value(Field::Priority).and_then(|priority| priority.parse().ok()).unwrap_or(0),
        access: value(Field::Access).map(|access| access.to_lowercase()),
        has_header: header.is_some(),
        body: text[body_start..].to_owned(),
        body_line: header.map_or(1, |header| line_at(text, header.fences.yaml.end) + 1),
        path: None,
    }
}

fn no_header(text: &str) -> Problem {
    let (message, hint) = if fix::unwrap_header(text).is_some() {
        (
            phrase!("The header is wrapped in a code block, so agents miss the skill."),
            phrase!("Remove the ``` lines around it."),
        )
    } else {
        (
            phrase!("The file has no header, so agents miss the skill."),
            phrase!("Start it with a name and a description between two --- lines."),
        )
    };
    Problem::error(Code::NoHeader, message, hint).at(1).with_fix()
}

fn field_problems(text: &str, header: &Header, first_line: usize) -> Vec<Problem> {
    let mut problems = Vec::new();
    match header.find(Field::Description) {
        None => {
            let line = header.places(Field::Description).next().map_or(first_line, |entry| entry.line);
            let message = phrase!("The header has no description, so agents miss the skill.");
            let hint = phrase!("Add a description that says what the skill does and when to use it.");
            problems.push(Problem::error(Code::NoDescription, message, hint).at(line));
        }
        Some(entry) if entry.level == Level::Metadata => {
            let message = phrase!("The description is under metadata, where agents do not look.");
            let hint = phrase!("Put it beside the name.");
            problems.push(Problem::error(Code::NestedDescription, message, hint).at(entry.line).with_fix());
        }
        Some(_) => {}
    }
    if let Some((line, _)) = uncut_description(text, header) {
        let message = phrase!("The description is cut short at \" #\", which starts a comment in YAML.");
        let hint = phrase!("Put the whole description in double quotes.");
        problems.push(Problem::warning(Code::DescriptionCut, message, hint).at(line).with_fix());
    }
    for field in [Field::Priority, Field::Access] {
        if let Some(entry) = header.find(field)
            && let Some(rule) = field.unmet_rule(&entry.node.text())
        {
            let message =
                wording!("The value of \"{key}\" was not understood, and is ignored.", key = field.key());
            problems.push(
                Problem::warning(Code::InvalidValue, message, wording!("Make it {rule}.", rule = rule))
                    .at(entry.line),
            );
        }
    }
    problems
}

/// The line and whole text of a plain description that a `#` cuts short.
pub(crate) fn uncut_description(text: &str, header: &Header) -> Option<(usize, String)> {
    let entry = header.places(Field::Description).next()?;
    let source = &text[entry.slot.value.clone()];
    let has_comment = |line: &str| line.contains(" #") || line.contains("\t#");
    let own_lines = || {
        let is_own = |&(index, line): &(usize, &str)| index == 0 || !line.trim_start().starts_with("# ");
        source.lines().enumerate().filter(is_own).map(|(_, line)| line)
    };
    let taken_whole = entry.quality != Quality::Strict && entry.node.text().contains('#');
    let cut = is_plain(source) && !taken_whole && own_lines().any(has_comment);
    cut.then(|| (entry.line, own_lines().map(str::trim).collect::<Vec<_>>().join(" ").trim().to_owned()))
}
