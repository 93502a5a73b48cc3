//! Finds tokens and keys in a file of any size.

use super::rules::{GENERIC, RULES};
use encoding_rs_io::DecodeReaderBytes;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::io::{self, Read};
use std::ops::Range;

const PIECE: u64 = 1 << 20;

/// Pieces overlap by this much, which the longest private key fits in.
const LONGEST: usize = 16 << 10;

/// How far before a token the name that it is given may start.
const LEAD: usize = 120;

/// Every token has this many letters and digits in a row.
const SHORTEST_RUN: usize = 12;

/// A file with more is a list of them, and naming the rest tells nobody anything.
const MOST_FOUND: usize = 100;

const BLANK: &str = "[removed]";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub line: usize,
    /// The id of the rule that found it.
    pub rule: String,
    /// Tells it from others, and does not give it away.
    pub fingerprint: String,
}

/// Of a file that is not text, only the first piece is read.
pub fn tokens_in(path: &str, content: impl Read) -> io::Result<Vec<Token>> {
    let mut content = DecodeReaderBytes::new(content);
    let mut text = Vec::new();
    let mut line = 1;
    let mut tokens = Vec::<Token>::new();
    loop {
        let is_last = (content.by_ref().take(PIECE).read_to_end(&mut text)? as u64) < PIECE;
        let own = if is_last { text.len() } else { text.len() - LONGEST };
        for (range, rule) in find(&text) {
            let fingerprint = format!("{:.16x}", Sha256::digest(&text[range.clone()]));
            // One that reaches the end of a piece may be cut off. The next piece has all of it.
            let is_whole = is_last || range.end < text.len();
            if is_whole && tokens.iter().all(|known| known.fingerprint != fingerprint) {
                let line = line + lines_in(&text[..range.start]);
                tokens.push(Token { line, rule: rule.to_owned(), fingerprint });
            }
        }
        if is_last || text.contains(&0) || tokens.len() >= MOST_FOUND {
            break;
        }
        line += lines_in(&text[..own]);
        text.drain(..own);
    }
    if !tokens.is_empty() && RULES.passes_over(path) {
        tokens.retain(|token| token.rule != GENERIC && !text.contains(&0));
    }
    Ok(tokens)
}

/// The text with [`BLANK`] in place of each token.
pub fn without_tokens(text: &[u8]) -> Vec<u8> {
    let mut text = text.to_vec();
    // It may stand a second time with no name before it.
    while let Some((range, _)) = find(&text).into_iter().next() {
        let token = aho_corasick::AhoCorasick::new([&text[range]]).expect("one pattern fits");
        text = token.replace_all_bytes(&text, &[BLANK]);
    }
    text
}

/// One that its form gives away, whatever stands around it.
pub fn has_known_token(address: &str) -> bool {
    find(address.replace('/', " ").as_bytes()).iter().any(|(_, rule)| *rule != GENERIC)
}

pub fn blanked(text: &str) -> String {
    String::from_utf8_lossy(&without_tokens(text.as_bytes())).into_owned()
}

fn lines_in(text: &[u8]) -> usize {
    text.iter().filter(|byte| **byte == b'\n').count()
}

/// Each token with its rule, in order. The rules are tried only around what looks random, which prose has little of.
fn find(text: &[u8]) -> Vec<(Range<usize>, &'static str)> {
    let runs = random_runs(text);
    let mut found = Vec::new();
    for passage in passages(text, &runs) {
        let part = &unescaped(&text[passage.clone()]);
        for rule in RULES.called_for(part) {
            for [whole, token] in rule.matches(part) {
                let range = passage.start + token.start..passage.start + token.end;
                let next_run = runs.get(runs.partition_point(|run| run.end <= range.start));
                let is_random = next_run.is_some_and(|run| run.start < range.end);
                let is_made_up = is_example(&part[token.clone()], &part[token.end..]);
                if is_random && !is_made_up && !(rule.id == GENERIC && is_identifier(&part[whole])) {
                    found.push((range, rule.id.as_str()));
                }
            }
        }
    }
    found.sort_by_key(|(range, rule)| (range.start, *rule == GENERIC));
    found.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
    found.truncate(MOST_FOUND);
    found
}

/// With as many spaces in place of JSON's and addresses' escapes for separators, which would join two words.
fn unescaped(text: &[u8]) -> Vec<u8> {
    let mut text = text.to_vec();
    for at in 0..text.len() {
        let length = match text[at..] {
            [b'\\', b'n' | b'r' | b't', ..] => 2,
            [b'%', b'0', b'A', ..] | [b'%', b'2', b'0' | b'2' | b'6', ..] | [b'%', b'3', b'A' | b'D', ..] => {
                3
            }
            _ => 0,
        };
        text[at..at + length].fill(b' ');
    }
    text
}

/// Long runs that are no word: they mix letters with digits, or have many capitals.
fn random_runs(text: &[u8]) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut start = 0;
    // No long run can hide between two of the bytes that are looked at.
    while let Some(byte) = text.get(start + SHORTEST_RUN - 1) {
        let probe = start + SHORTEST_RUN - 1;
        if !byte.is_ascii_alphanumeric() {
            start = probe + 1;
            continue;
        }
        let before = text[start..probe].iter().rev().take_while(|it| it.is_ascii_alphanumeric()).count();
        let after = text[probe..].iter().take_while(|it| it.is_ascii_alphanumeric()).count();
        let run = probe - before..probe + after;
        start = run.end + 1;
        if run.len() >= SHORTEST_RUN && looks_random(&text[run.clone()]) {
            runs.push(run);
        }
    }
    runs
}

fn looks_random(run: &[u8]) -> bool {
    let digits = run.iter().filter(|byte| byte.is_ascii_digit()).count();
    let capitals = run.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    (1..run.len()).contains(&digits) || capitals * 4 >= run.len()
}

/// The lines with such runs, each with what leads up to it. A private key is one passage, with its two frames.
fn passages(text: &[u8], runs: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut passages = Vec::<Range<usize>>::new();
    for run in runs {
        if passages.last().is_some_and(|last| run.end + LEAD <= last.end) {
            continue;
        }
        let word_end = |from: usize| {
            let rest = text.get(from..).unwrap_or_default();
            rest.iter().position(u8::is_ascii_whitespace).map_or(text.len(), |length| from + length + 1)
        };
        let passage = run.start.saturating_sub(LEAD)..word_end(run.end + LEAD);
        match passages.last_mut() {
            Some(last) if passage.start <= last.end => last.end = passage.end,
            _ => passages.push(passage),
        }
    }
    passages
}

/// Manuals cut a token short, or spell it out.
fn is_example(token: &[u8], following: &[u8]) -> bool {
    let token = String::from_utf8_lossy(token);
    let is_spelled_out =
        pattern!(r"(?i-u)example|your[_-]|placeholder|changeme|x{8}|1234567890|a1b2c3d4|\.\.\.$");
    following.starts_with(b"...") || following.starts_with("…".as_bytes()) || is_spelled_out.is_match(&token)
}

/// A value under a name such as `cache_key`, or a UUID under a plain `key`, names something and unlocks nothing.
fn is_identifier(assignment: &[u8]) -> bool {
    let assignment = String::from_utf8_lossy(assignment);
    let by_name =
        pattern!(r"(?i-u)(page|continuation|cache|file|idempotency|partition)[_-]?(token|key)|address");
    let is_uuid = pattern!(r"(?i-u)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}").is_match(&assignment);
    by_name.is_match(&assignment)
        || is_uuid && !pattern!(r"(?i-u)api|access|auth|cred|passw|secret|token|licen").is_match(&assignment)
}
