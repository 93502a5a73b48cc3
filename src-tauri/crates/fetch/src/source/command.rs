//! Takes the source out of an install command pasted from a README. The command is never run.

use super::is_github_name;
use crate::Code;
use crate::error::{Error, Result};

const RUNNERS: [&str; 11] = ["$", "npx", "pnpx", "bunx", "npm", "pnpm", "yarn", "bun", "dlx", "exec", "x"];
const VERBS: [&str; 4] = ["add", "a", "install", "i"];

/// The source and the skill names, or nothing if the text is not such a command.
pub fn parse(text: &str) -> Result<Option<(String, Vec<String>)>> {
    let Ok(words) = shell_words::split(text) else { return Ok(None) };
    let words: Vec<&str> = words
        .iter()
        .map(String::as_str)
        .skip_while(|word| RUNNERS.contains(word) || word.starts_with('-'))
        .take_while(|word| !["&&", "||", "|", ";"].contains(word))
        .collect();
    let is = |word: &str, package: &str| word.split('@').next() == Some(package);
    let arguments = match words.as_slice() {
        [program, verb, rest @ ..] if is(program, "skills") && VERBS.contains(verb) => rest,
        ["/plugin", "marketplace" | "market", "add", rest @ ..]
        | ["claude", "plugin" | "plugins", "marketplace", "add", rest @ ..] => {
            return Ok(Some((marketplace(rest).ok_or_else(no_source)?, Vec::new())));
        }
        _ => return Ok(None),
    };

    let mut source = None;
    let mut skills = Vec::new();
    // `--skill` and `--agent` take every word up to the next flag.
    let mut flag = "";
    for &word in arguments {
        let value = if word.starts_with('-') {
            let (name, value) = word.split_once('=').unwrap_or((word, ""));
            flag = name;
            value
        } else {
            word
        };
        match flag {
            _ if value.is_empty() => {}
            _ if source.is_none() && !word.starts_with('-') && value.contains('/') => {
                (source, flag) = (Some(value), "");
            }
            "--skill" | "-s" => {
                skills.extend(value.split(',').filter(|name| !name.is_empty()).map(str::to_owned))
            }
            "--agent" | "-a" => {}
            _ => source = source.or(Some(value)),
        }
    }
    if skills.iter().any(|name| name == "*") {
        skills.clear();
    }
    Ok(Some((source.ok_or_else(no_source)?.to_owned(), skills)))
}

/// The source among the arguments of Claude Code's `plugin marketplace add`.
fn marketplace(arguments: &[&str]) -> Option<String> {
    let mut flag = "";
    let source = arguments.iter().find(|word| {
        let is_value = word.starts_with('-') || ["--scope", "-s", "--sparse"].contains(&flag);
        // `--sparse` takes every word up to the next flag.
        if word.starts_with('-') || flag != "--sparse" {
            flag = word;
        }
        !is_value
    })?;
    // There, what follows the @ of `owner/repo` is a branch or tag, not a skill.
    let is_shorthand =
        |text: &str| text.split_once('/').is_some_and(|(owner, name)| is_github_name(owner, name));
    Some(match source.split_once('@') {
        Some((repository, reference)) if is_shorthand(repository) => format!("{repository}#{reference}"),
        _ => source.to_string(),
    })
}

fn no_source() -> Error {
    Error::new(
        Code::InvalidSource,
        phrase!("The pasted command names no source."),
        phrase!("Paste the whole line, or owner/repo."),
    )
}
