//! What to look at before installing a skill. Findings are hints, not a verdict.

mod blobs;
mod commands;
mod hidden;
mod hosts;

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::ops::Range;

use encoding_rs::UTF_8;

use crate::document::LineCounter;
use crate::{SKILL_FILE, read};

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

/// A larger file is read in pieces of this size.
const PIECE_BYTES: usize = 2 << 20;
/// How much of the text before and after a piece is read with it, for what lies across the seam.
const OVERLAP_BYTES: usize = 16 << 10;
/// Of hosts, and of each rule's findings. Nobody reads more, and they would fill the memory.
const MOST: usize = 10_000;

/// Reviews a skill's files, each given as its relative path, its bytes and whether it is executable.
pub fn review(files: &[(&str, &[u8], bool)]) -> Review {
    let mut reviewer = Reviewer::default();
    for &(path, bytes, executable) in files {
        // Reading from memory cannot fail.
        let _ = reviewer.add(path, bytes, executable);
    }
    reviewer.finish()
}

/// Reviews files one at a time, in little memory however large they are.
#[derive(Default)]
pub struct Reviewer {
    review: Review,
    hosts: BTreeSet<String>,
    counts: [usize; RULES.len()],
    is_brief: bool,
}

impl Reviewer {
    /// Finds only scripts and findings, which is quicker.
    pub fn brief() -> Self {
        Self { is_brief: true, ..Self::default() }
    }

    pub fn add(&mut self, path: &str, mut content: impl Read, executable: bool) -> io::Result<()> {
        let mut next_piece = || {
            let mut piece = Vec::new();
            content.by_ref().take(PIECE_BYTES as u64 + 1).read_to_end(&mut piece).map(|_| piece)
        };
        let mut piece = next_piece()?;
        let is_script = piece.starts_with(b"#!") || has_script_extension(path);
        if executable || is_script {
            self.review.scripts.push(path.to_owned());
        }
        if !self.is_brief
            && path.eq_ignore_ascii_case(SKILL_FILE)
            && let Ok(reading) = read(&piece, path)
        {
            self.review.allowed_tools = reading.skill.allowed_tools;
        }
        let mut decoder = UTF_8.new_decoder();
        // The line that `text` starts on, and where its part that is not reviewed yet does.
        let mut text = String::new();
        let mut line = 1;
        let mut start = 0;
        let mut last_lines = [0; RULES.len()];
        loop {
            let is_last = piece.len() <= PIECE_BYTES;
            text.reserve(decoder.max_utf8_buffer_length(piece.len()).unwrap_or_default());
            let (_, _, malformed) = decoder.decode_to_string(&piece, &mut text, is_last);
            // A stray byte must not hide a script or a page from review; only real binaries are passed over.
            if malformed && text.contains('\0') && !is_script && !path.ends_with(".md") {
                return Ok(());
            }
            let end = if is_last { text.len() } else { text.floor_char_boundary(text.len() - OVERLAP_BYTES) };
            self.look(path, &text, start..end, line, &mut last_lines);
            if is_last {
                return Ok(());
            }
            let kept = text.floor_char_boundary(end - OVERLAP_BYTES);
            line += text[..kept].matches('\n').count();
            text.drain(..kept);
            start = end - kept;
            piece = next_piece()?;
        }
    }

    /// At `part` of a text that starts on `first_line`. `last_lines` has where each rule last applied.
    fn look(
        &mut self,
        path: &str,
        text: &str,
        part: Range<usize>,
        first_line: usize,
        last_lines: &mut [usize],
    ) {
        for (_, host) in
            hosts::find(if self.is_brief { "" } else { text }).filter(|(at, _)| part.contains(at))
        {
            if self.hosts.len() < MOST {
                self.hosts.insert(host);
            }
        }
        for (number, (rule, find)) in RULES.into_iter().enumerate() {
            let mut counter = LineCounter::new(text);
            for at in find(text).into_iter().filter(|at| part.contains(at)) {
                let line = first_line + counter.line_at(at) - 1;
                if last_lines[number] != line && self.counts[number] < MOST {
                    last_lines[number] = line;
                    self.counts[number] += 1;
                    let finding = Finding { rule, path: path.to_owned(), line, excerpt: excerpt(text, at) };
                    self.review.findings.push(finding);
                }
            }
        }
    }

    pub fn finish(self) -> Review {
        let mut review = Review { hosts: self.hosts.into_iter().collect(), ..self.review };
        review.scripts.sort();
        review.findings.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        review
    }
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
