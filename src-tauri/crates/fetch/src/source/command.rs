//! Takes the source out of an install command pasted from a README. The command is never run.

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
        ["/plugin", "marketplace", "add", rest @ ..]
        | ["claude", "plugin", "marketplace", "add", rest @ ..] => rest,
        _ => return Ok(None),
    };

    let (mut source, mut skills) = (None, Vec::new());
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
    let source = source.ok_or_else(|| {
        Error::new(
            "invalid_source",
            "The pasted command names no source.",
            "Paste the whole line, or owner/repo.",
        )
    })?;
    Ok(Some((source.to_owned(), skills)))
}
