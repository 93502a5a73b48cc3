//! The parts of a description that say what its own skill is for.

use std::sync::LazyLock;

use regex::Regex;

/// The rest of a description would be cut off by a sentence model anyway.
const MOST_PHRASES: usize = 32;

static SENTENCE_END: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"[.!?]["'”’)]?\s+|[。！？]|\n"#).expect("the pattern is valid"));

/// "For invoices, see billing" and "Do not use for scans" are full of another skill's words.
static SENDS_ELSEWHERE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)\A(?:for (?u:.+), (?:see|use) |see also\b|do not\b|don't\b|not for\b|skip (?:when|if)\b)|\A(?u:不要|不适用|请勿)")
        .expect("the pattern is valid")
});

static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u:\B)'((?:[^']|'[a-z]){3,}?)'(?:[^a-z]|\z)|"([^"]{3,})"|[“「]([^”」]{2,})[”」]"#)
        .expect("the pattern is valid")
});

pub fn sentences(text: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for end in SENTENCE_END.find_iter(text).map(|found| found.end()).chain([text.len()]) {
        sentences.push(text[start..end].trim());
        start = end;
    }
    sentences.retain(|sentence| sentence.contains(char::is_alphanumeric));
    sentences
}

pub(super) fn own_sentences(description: &str) -> impl Iterator<Item = &str> {
    sentences(description).into_iter().filter(|sentence| !SENDS_ELSEWHERE.is_match(sentence))
}

/// Its own sentences, and the example requests that they quote.
pub fn phrases(description: &str) -> Vec<&str> {
    let quotes = own_sentences(description).flat_map(|sentence| QUOTED.captures_iter(sentence));
    let quoted = quotes.map(|found| found.extract::<1>().1[0].trim_end_matches([',', '.']));
    own_sentences(description).chain(quoted).take(MOST_PHRASES).collect()
}
