//! Finds the paths in a text that may lead out of a skill's folder.

use super::is_markdown;
use regex::Regex;
use std::ops::Range;

/// Larger files are data.
pub const MAX_TEXT_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Anchor<'a> {
    /// It starts with `../`, perhaps behind a variable.
    Above,
    /// `${CLAUDE_PLUGIN_ROOT}/…`
    PluginRoot,
    /// `~/.claude/skills/NAME/…`, or the same for a project or another agent.
    Installed { name: &'a str },
    /// Such as `scripts/run.py`.
    Plain,
}

#[derive(Debug, PartialEq)]
pub struct Mention<'a> {
    /// What a rewrite replaces.
    pub range: Range<usize>,
    pub anchor: Anchor<'a>,
    /// From the anchor on.
    pub path: &'a str,
    /// It is the target of a Markdown link.
    pub is_link: bool,
    /// The start of its line.
    pub before: &'a str,
}

pub fn is_script(path: &str) -> bool {
    pattern!(r"\.([cm]?[jt]s|py|sh|bash|zsh|rb|pl|ps1|php|lua)$").is_match(path)
}

/// Whether the paths in such a file are followed.
pub fn is_searched(path: &str, is_executable: bool) -> bool {
    is_prose(path) || is_executable || is_script(path)
}

/// Whether a model reads it, and so knows where the skill is.
pub fn is_prose(path: &str) -> bool {
    is_markdown(path) || pattern!(r"\.(mdx|txt|toml)$").is_match(path)
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `path` as seen from `folder`, with no dots left but those that lead above the top.
pub fn joined(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')).filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}

pub fn line_of(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
}

/// Those that start with `../`.
pub fn upward(text: &str) -> impl Iterator<Item = Mention<'_>> {
    around(text, pattern!(r"\.\./")).filter(|mention| mention.anchor == Anchor::Above)
}

/// In a skill's own file.
pub fn outward(text: &str) -> impl Iterator<Item = Mention<'_>> {
    around(text, pattern!(r"\.\./|CLAUDE_PLUGIN_ROOT|(?:skills|scripts|references|templates|assets)/"))
}

/// In a file from elsewhere, any link may lead to another such file.
pub fn all(text: &str) -> impl Iterator<Item = Mention<'_>> {
    around(text, pattern!(r"\./|CLAUDE_PLUGIN_ROOT|skills/|\]\([A-Za-z0-9_]"))
}

fn is_in_path(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-./~${}@+%".contains(c)
}

/// Searching for a few fixed words first keeps this fast on a large source.
fn around<'a>(text: &'a str, sign: &'a Regex) -> impl Iterator<Item = Mention<'a>> {
    let mut done = 0;
    sign.find_iter(text).filter_map(move |found| {
        let inside = found.end() - 1;
        if inside < done {
            return None;
        }
        let start = text[..inside].trim_end_matches(is_in_path).len();
        // Chinese sets no space after a path, so only quotes show that such letters belong to it.
        let is_quoted = text[..start].ends_with(['(', '`', '"', '\'']);
        let rest =
            text[inside..].trim_start_matches(|c| is_in_path(c) || is_quoted && char::is_alphanumeric(c));
        done = text.len() - rest.len();
        read(text, start..done)
    })
}

fn read(text: &str, word: Range<usize>) -> Option<Mention<'_>> {
    let start = word.start + usize::from(text[word.clone()].starts_with('@'));
    let before = text[..start].rsplit(['\r', '\n']).next()?;
    let whole = &text[start..word.end];
    let installed = pattern!(
        r"^(?:(?:~|\$HOME|\$\{HOME\})/|\$\{?CLAUDE_PROJECT_DIR\}?/|\./)?\.[a-z-]+(?:/[a-z-]+)?/skills/([A-Za-z0-9_-]+)"
    );
    let (anchor, kept, skipped) =
        if let Some(root) = pattern!(r"^\$(\{CLAUDE_PLUGIN_ROOT\}|CLAUDE_PLUGIN_ROOT\b)").find(whole) {
            (Anchor::PluginRoot, 0, root.end())
        } else if let Some(found) = installed.captures(whole) {
            let anchor = Anchor::Installed { name: found.get(1)?.as_str() };
            (anchor, 0, found[0].len())
        } else if let Some(found) = pattern!(r"^((?:[^/]*[${][^/]*)?/|\./)?\.\./").captures(whole) {
            let variable = found.get(1).map_or(0, |variable| variable.len());
            (Anchor::Above, variable, variable)
        } else if whole.starts_with(['/', '~', '$', '{']) || text[word.end..].starts_with(':') {
            return None;
        } else {
            (Anchor::Plain, 0, 0)
        };
    let path = without_ending(&whole[skipped..], &text[word.end..]);
    let range = start + kept..start + skipped + path.len();
    let is_link = before.trim_end_matches('<').ends_with("](") || before.ends_with("]: ");
    Some(Mention { range, anchor, path, is_link, before })
}

/// Leaves out a sentence's full stop. Of a pattern such as `prompts/step-*.md`, the folder remains.
fn without_ending<'a>(path: &'a str, after: &str) -> &'a str {
    let is_pattern =
        after.starts_with(['*', '<', '[']) && !after.starts_with("**") && !after.starts_with("</");
    match path.find(['$', '{']).or(is_pattern.then_some(path.len())) {
        Some(end) => &path[..path[..end].rfind('/').map_or(0, |slash| slash + 1)],
        None if path.ends_with("/..") => path,
        None => path.trim_end_matches(['.', '}']),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_found_as_people_write_them() {
        let cases = [
            ("See [a](../../guides/a.md#top).", "../../guides/a.md"),
            ("Read ../b/SKILL.md.", "../b/SKILL.md"),
            ("请先阅读../b/SKILL.md了解", "../b/SKILL.md"),
            ("读 `../../文档/规则.md`", "../../文档/规则.md"),
            (r#". "$(dirname "$0")/../../lib/x.sh""#, "../../lib/x.sh"),
            ("cat ${CLAUDE_SKILL_DIR}/../../x.txt", "../../x.txt"),
            ("**${CLAUDE_PLUGIN_ROOT}/x.sh**", "${CLAUDE_PLUGIN_ROOT}/x.sh"),
            ("ls $CLAUDE_PLUGIN_ROOT/prompts/step-*.md", "$CLAUDE_PLUGIN_ROOT/prompts/"),
            ("@~/.config/opencode/skills/a/b.md", "~/.config/opencode/skills/a/b.md"),
        ];
        for (text, expected) in cases {
            let found: Vec<_> = outward(text).map(|mention| &text[mention.range]).collect();
            assert_eq!(found, [expected], "{text}");
        }
        assert_eq!(outward("https://example.com/a/../skills/b and /etc/x/../passwd").count(), 0);
    }
}
