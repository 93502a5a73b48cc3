//! What to look at before installing a skill. Findings are hints, not a verdict.

mod blobs;
mod commands;
mod hidden;
mod hosts;

use std::collections::BTreeSet;

use encoding_rs::UTF_8;

use crate::{SKILL_FILE, document::LineCounter, read};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// Files that are executable, start with `#!`, or have a script's extension. Sorted.
    pub scripts: Vec<String>,
    pub allowed_tools: Vec<String>,
    /// The hosts of the addresses in any file. Sorted.
    pub hosts: Vec<String>,
    /// By path and line, at most one per rule and line.
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// "hidden_characters", "piped_download", "credential_read" or "encoded_blob".
    pub rule: &'static str,
    pub path: String,
    pub line: usize,
    /// The text around the finding, with invisible characters spelled as `<U+202E>`.
    pub excerpt: String,
}

/// Gives the offsets in a text at which the rule applies, in rising order.
type Rule = fn(&str) -> Vec<usize>;

const RULES: [(&str, Rule); 4] = [
    ("hidden_characters", hidden::find),
    ("piped_download", commands::piped_downloads),
    ("credential_read", commands::credential_reads),
    ("encoded_blob", blobs::find),
];

const SCRIPT_EXTENSIONS: &str =
    "applescript bash bat cjs cmd exe fish jar js lua mjs mts php pl ps1 psm1 py r rb sh ts vbs zsh";

/// Reviews a skill's files, each given as its relative path, its bytes and whether it is executable.
pub fn review(files: &[(&str, &[u8], bool)]) -> Review {
    let mut review = Review::default();
    let mut hosts = BTreeSet::new();
    for &(path, bytes, executable) in files {
        if executable || bytes.starts_with(b"#!") || has_script_extension(path) {
            review.scripts.push(path.to_owned());
        }
        if path.eq_ignore_ascii_case(SKILL_FILE)
            && let Ok(reading) = read(bytes, path)
        {
            review.allowed_tools = reading.skill.allowed_tools;
        }
        // A stray byte must not hide a script or a page from review; only real binaries are passed over.
        let (text, _, malformed) = UTF_8.decode(bytes);
        let is_read_as_text = bytes.starts_with(b"#!") || has_script_extension(path) || path.ends_with(".md");
        if malformed && text.contains('\0') && !is_read_as_text {
            continue;
        }
        hosts.extend(hosts::find(&text));
        for (rule, find) in RULES {
            let mut counter = LineCounter::new(&text);
            let mut places: Vec<_> = find(&text).into_iter().map(|at| (counter.line_at(at), at)).collect();
            places.dedup_by_key(|(line, _)| *line);
            review.findings.extend(places.into_iter().map(|(line, at)| Finding {
                rule,
                path: path.to_owned(),
                line,
                excerpt: excerpt(&text, at),
            }));
        }
    }
    review.scripts.sort();
    review.hosts = hosts.into_iter().collect();
    review.findings.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    review
}

pub fn has_script_extension(path: &str) -> bool {
    let Some((_, extension)) = path.rsplit_once('.') else { return false };
    SCRIPT_EXTENSIONS.split(' ').any(|known| known.eq_ignore_ascii_case(extension))
}

/// Up to `limit` characters of the line on either side of `at`. Minified files have very long lines.
fn around(text: &str, at: usize, limit: usize) -> (&str, &str) {
    let length = |chars: &mut dyn Iterator<Item = char>| -> usize {
        chars.take(limit).take_while(|&c| c != '\n').map(char::len_utf8).sum()
    };
    let (before, after) = text.split_at(at);
    (&before[at - length(&mut before.chars().rev())..], &after[..length(&mut after.chars())])
}

fn excerpt(text: &str, at: usize) -> String {
    const CHARS_BEFORE: usize = 30;
    const MAX_CHARS: usize = 120;
    let (before, _) = around(text, at, CHARS_BEFORE);
    let start = at - before.len();
    let mut excerpt = String::from(if start == 0 || text[..start].ends_with('\n') { "" } else { "…" });
    let mut lead: Vec<String> = before.trim_start().chars().map(hidden::spell).collect();
    // Spelling makes characters longer, and the finding itself must still fit.
    while lead.concat().chars().count() > 2 * CHARS_BEFORE {
        lead.remove(0);
    }
    excerpt += &lead.concat();
    for c in around(text, at, MAX_CHARS + 1).1.trim_end().chars() {
        if excerpt.chars().count() >= MAX_CHARS {
            return excerpt + "…";
        }
        excerpt += &hidden::spell(c);
    }
    excerpt
}
