//! Keeps the paths in a skill's texts right when one of its files or folders is renamed.

use crate::Result;
use crate::config::paths::with_slashes;
use crate::storage::contents::mentions::{folder_of, is_prose, joined};
use crate::storage::files::{Listing, is_within};
use crate::storage::repo::Repo;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use regex::Captures;

/// These would end a Markdown link.
const ESCAPED_IN_LINKS: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')').add(b'#').add(b'?');

pub struct Move<'a> {
    pub from: &'a str,
    pub to: &'a str,
    /// All the skill's files, before the move.
    pub paths: &'a [String],
}

/// `files` still have their old paths.
pub fn mend_links(repo: &Repo, files: &mut Listing, moving: &Move) -> Result<()> {
    for (path, blob) in files.iter_mut().filter(|(path, _)| is_prose(path)) {
        let Some(text) = repo.text(&blob.id)? else { continue };
        let mended = moving.mended(path, &text);
        if mended != text {
            *blob = repo.write(mended.as_bytes(), blob.executable)?;
        }
    }
    Ok(())
}

impl Move<'_> {
    fn new_path(&self, old: &str) -> String {
        if is_within(old, self.from) {
            format!("{}{}", self.to, &old[self.from.len()..])
        } else {
            old.to_owned()
        }
    }

    fn has(&self, path: &str) -> bool {
        !path.is_empty() && self.paths.iter().any(|file| is_within(file, path))
    }

    fn mended(&self, file: &str, text: &str) -> String {
        let places = pattern!(
            r"(?x)
            (?<opening> \]\(< ) (?<bracketed> [^>\n]+ )
            | (?<start> \]\( | (?m:^\x20{0,3}\[[^\]^\n]+\]:[\x20\t]*) ) (?<link> [^)\s]+ )
            | (?<quote> ` ) (?<code> [^`\s]+ ) `
            | (?<word> [A-Za-z0-9_./~$@+%:{}-]+ )"
        );
        let mend = |found: &Captures| {
            let whole = &found[0];
            let mended = if let Some(link) = found.name("bracketed") {
                self.link(file, link.as_str()).map(|new| format!("{}{new}", &found["opening"]))
            } else if let Some(link) = found.name("link") {
                self.link(file, link.as_str()).map(|new| format!("{}{new}", &found["start"]))
            } else if let Some(code) = found.name("code") {
                self.mention(file, code.as_str()).map(|new| format!("`{new}`"))
            } else {
                self.mention(file, whole)
            };
            mended.unwrap_or_else(|| whole.to_owned())
        };
        places.replace_all(text, mend).into_owned()
    }

    /// A link counts from its file's folder.
    fn link(&self, file: &str, written: &str) -> Option<String> {
        let (path, fragment) = written.split_at(written.find(['#', '?']).unwrap_or(written.len()));
        let new = self.beside(file, &percent_decode_str(path).decode_utf8_lossy())?;
        // Only ASCII is escaped, so that other letters stay readable.
        let escape = |c: char| {
            let text = c.to_string();
            if c.is_ascii() { utf8_percent_encode(&text, ESCAPED_IN_LINKS).to_string() } else { text }
        };
        Some(new.chars().map(escape).collect::<String>() + fragment)
    }

    /// A path in a sentence or a command counts from the skill's folder, or else from its file's.
    fn mention(&self, file: &str, written: &str) -> Option<String> {
        let word = written.trim_end_matches(['.', ':']);
        let variable =
            pattern!(r"^(\$\{?\w*SKILL\w*\}?|\{baseDir\})/").find(word).map_or(0, |found| found.end());
        let path = &word[variable..];
        // Any word could be a folder's name.
        if !path.contains(['/', '.']) {
            return None;
        }
        let from_top = variable > 0 || self.has(&joined("", path));
        let new = self.beside(if from_top { "" } else { file }, path)?;
        Some(format!("{}{new}{}", &word[..variable], &written[word.len()..]))
    }

    /// None if the path still leads where it did, or never led into the skill or to a sibling.
    fn beside(&self, file: &str, path: &str) -> Option<String> {
        let target = joined(folder_of(file), path);
        if path.is_empty() || path.starts_with('/') || !(self.has(&target) || target.starts_with("../")) {
            return None;
        }
        let file = self.new_path(file);
        let target = self.new_path(&target);
        if joined(folder_of(&file), path) == target {
            return None;
        }
        let [to, from] = [&target, folder_of(&file)].map(|path| joined("skills/own", path));
        let way = with_slashes(&pathdiff::diff_paths(to, from)?);
        let start = if path.starts_with("./") && !way.starts_with("../") { "./" } else { "" };
        let end = if path.ends_with('/') { "/" } else { "" };
        Some(format!("{start}{way}{end}"))
    }
}

#[test]
fn paths_follow_a_rename_as_people_write_them() {
    let paths = ["SKILL.md", "docs/a.md", "docs/b.md", "run.py"].map(String::from);
    for (from, to, file, before, after) in [
        (
            "docs/a.md",
            "a b.md",
            "SKILL.md",
            "[x](docs/a.md#top) ![y](./docs/a.md)",
            "[x](a%20b.md#top) ![y](./a%20b.md)",
        ),
        ("docs/a.md", "c.md", "SKILL.md", "[x]: docs/a.md\r\nRead docs/a.md.", "[x]: c.md\r\nRead c.md."),
        (
            "docs/a.md",
            "c.md",
            "SKILL.md",
            "请先阅读docs/a.md了解 [x](<docs/a.md>)",
            "请先阅读c.md了解 [x](<c.md>)",
        ),
        ("docs/a.md", "c.md", "docs/b.md", "[x](a.md)", "[x](../c.md)"),
        (
            "docs/a.md",
            "c.md",
            "docs/a.md",
            "[x](b.md) [y](../../other/SKILL.md)",
            "[x](docs/b.md) [y](../other/SKILL.md)",
        ),
        (
            "docs",
            "文档",
            "SKILL.md",
            "The docs are in `docs/`: [a](docs/a.md)",
            "The docs are in `文档/`: [a](文档/a.md)",
        ),
        ("docs", "guide", "docs/a.md", "[x](b.md) [y](../run.py)", "[x](b.md) [y](../run.py)"),
        (
            "run.py",
            "bin/run.py",
            "SKILL.md",
            "`python ${CLAUDE_SKILL_DIR}/run.py`",
            "`python ${CLAUDE_SKILL_DIR}/bin/run.py`",
        ),
        (
            "run.py",
            "go.py",
            "SKILL.md",
            "https://a.test/run.py src/run.py rerun.py",
            "https://a.test/run.py src/run.py rerun.py",
        ),
    ] {
        assert_eq!(Move { from, to, paths: &paths }.mended(file, before), after);
    }
}
