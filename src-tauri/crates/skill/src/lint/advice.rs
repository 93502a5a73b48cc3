//! What keeps an agent from choosing a sound skill, or from following it.

use crate::Code;
use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::check::MAX_DESCRIPTION_CHARS;
use crate::document::LineCounter;
use crate::header::Header;
use crate::markdown::Markdown;
use crate::matching::terms::{is_unspaced, term_set};
use crate::template::PLACEHOLDER;
use crate::{Field, Problem, Skill};

/// The specification's advice.
const MAX_BODY_LINES: usize = 500;

static SAYS_WHEN: LazyLock<Regex> = LazyLock::new(|| {
    let english = r"when(ever)?|if|before|after|while|triggers?|triggered|invoke|(use|used|useful|ideal|best) (it |this )?(skill )?(for|to|on|in|during|with|as)";
    Regex::new(&format!(
        r"(?i)\b({english}|cuando|quando?|lorsque?|wenn|когда)\b|当|时|時|用于|适用|如果|触发|とき|場合|때"
    ))
    .expect("a valid pattern")
});

/// A file in one of the three folders that the specification names, as a command or a sentence mentions it.
static BUNDLED_FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:^|[\s`"'])(?:\./)?((?:scripts|references|assets)/[A-Za-z0-9_./-]*\.[A-Za-z0-9]+)"#)
        .expect("a valid pattern")
});

pub(super) fn problems(skill: &Skill, header: &Header, files: &[&str]) -> Vec<Problem> {
    let mut problems = unknown_files(skill, files);
    if let Some(entry) = header.find(Field::Description)
        && !SAYS_WHEN.is_match(&skill.description)
    {
        let message =
            phrase!("The description never says when to use the skill, and agents choose by it alone.");
        problems.push(
            Problem::warning(
                Code::NoOccasion,
                message,
                phrase!("Add a sentence that starts with \"Use when\"."),
            )
            .at(entry.line),
        );
    }
    let unseen = unseen_triggers(skill);
    if let Some(entry) = header.find(Field::Triggers).filter(|_| !unseen.is_empty()) {
        let message = wording!(
            "Agents are never shown triggers, and the description lacks {triggers}.",
            triggers = quoted(&unseen)
        );
        let problem =
            Problem::warning(Code::UnseenTriggers, message, phrase!("Put those words in the description."))
                .at(entry.line);
        problems.push(if description_with_triggers(skill).is_some() { problem.with_fix() } else { problem });
    }
    if skill.body.lines().count() > MAX_BODY_LINES {
        let message = wording!(
            "The instructions are longer than {limit} lines, and agents load them whole.",
            limit = MAX_BODY_LINES
        );
        let hint = phrase!("Move the detail into files under references/, and link to them.");
        problems.push(Problem::warning(Code::LongBody, message, hint).at(skill.body_line + MAX_BODY_LINES));
    }
    problems
}

fn unseen_triggers(skill: &Skill) -> Vec<&str> {
    let shown = format!("{} {}", skill.name, skill.description).to_lowercase();
    let words = term_set(&shown);
    let is_seen = |trigger: &str| {
        let own = term_set(trigger);
        shown.contains(&trigger.to_lowercase()) || !own.is_empty() && own.is_subset(&words)
    };
    skill.triggers.iter().map(String::as_str).filter(|trigger| !is_seen(trigger)).collect()
}

fn quoted(triggers: &[&str]) -> String {
    triggers.iter().map(|trigger| format!("\"{trigger}\"")).collect::<Vec<_>>().join(", ")
}

/// `None` if there is nothing to add, nothing to add it to, or no room.
pub(crate) fn description_with_triggers(skill: &Skill) -> Option<String> {
    let unseen = unseen_triggers(skill);
    let description = skill.description.trim_end_matches(['.', '。']);
    let is_chinese = description.chars().next_back().map(is_unspaced)?;
    let longer = if is_chinese {
        format!("{description}。当用户提到“{}”时使用。", unseen.join("”、“"))
    } else {
        format!("{description}. Use when the user says {}.", quoted(&unseen))
    };
    let fits = longer.chars().count() <= MAX_DESCRIPTION_CHARS;
    (fits && !unseen.is_empty() && skill.description != PLACEHOLDER).then_some(longer)
}

fn unknown_files(skill: &Skill, files: &[&str]) -> Vec<Problem> {
    // Broken links are reported as such.
    let linked = Markdown::scan(&skill.body).file_links;
    let mut known: HashSet<&str> =
        files.iter().copied().chain(linked.iter().map(|(_, path)| path.as_str())).collect();
    let mut counter = LineCounter::new(&skill.body);
    let mentions = BUNDLED_FILE.captures_iter(&skill.body).filter_map(|found| found.get(1));
    let problem = |path: regex::Match| {
        let message =
            wording!("This names {path}, which is not among the skill's files.", path = path.as_str());
        Problem::warning(
            Code::BrokenReference,
            message,
            phrase!("Add the file to the skill, or correct the path."),
        )
        .at(skill.body_line + counter.line_at(path.start()) - 1)
    };
    mentions.filter(|path| known.insert(path.as_str())).map(problem).collect()
}
