//! A category for the many skills that declare none.

use std::collections::HashMap;
use std::sync::LazyLock;

/// The categories that can be inferred. `core` is never one of them.
pub const CATEGORIES: &[&str] = &[
    "research",
    "productivity",
    "data",
    "integrations",
    "development",
    "operations",
    "security",
    "design",
    "writing",
    "marketing",
    "science",
    "other",
];

/// A name says what a skill is, and so does a description's opening. The rest lists details.
const NAME_FACTOR: u32 = 5;
const OPENING_FACTOR: u32 = 3;
const DETAIL_FACTOR: u32 = 2;
const OPENING_TERMS: usize = 14;
/// One weak keyword outside the name is not enough.
const MIN_SCORE: u32 = 4;

/// Indexes into [`CATEGORIES`], each with its weight.
type Votes = Vec<(usize, u32)>;

static KEYWORDS: LazyLock<HashMap<Vec<String>, Votes>> = LazyLock::new(|| {
    let mut keywords: HashMap<Vec<String>, Votes> = HashMap::new();
    let mut category = 0;
    for line in include_str!("../data/categories.txt").lines().filter(|line| !line.starts_with('#')) {
        if let Some(index) = CATEGORIES.iter().position(|name| line.trim_matches(['[', ']']) == *name) {
            category = index;
        } else if let Some((weight, list)) = line.split_once(':') {
            let weight = weight.parse().expect("a keyword line starts with its weight");
            for keyword in list.split(',') {
                keywords.entry(terms(keyword)).or_default().push((category, weight));
            }
        }
    }
    keywords
});
const MAX_KEYWORD_TERMS: usize = 4;

/// The likeliest of [`CATEGORIES`], from English and Chinese keywords.
pub fn infer_category(name: &str, description: &str) -> &'static str {
    let mut scores = [0; CATEGORIES.len()];
    vote(&mut scores, name, |_| NAME_FACTOR);
    vote(&mut scores, description, |at| if at < OPENING_TERMS { OPENING_FACTOR } else { DETAIL_FACTOR });
    let best = CATEGORIES.iter().zip(scores).max_by_key(|(_, score)| *score);
    best.filter(|(_, score)| *score >= MIN_SCORE).map_or("other", |(category, _)| category)
}

/// Each keyword votes once, and a phrase takes the vote from its words: "api design" is not design.
fn vote(scores: &mut [u32], text: &str, factor_at: impl Fn(usize) -> u32) {
    let terms = terms(text);
    let mut seen = Vec::new();
    let mut at = 0;
    while at < terms.len() {
        let longest = (1..=MAX_KEYWORD_TERMS.min(terms.len() - at))
            .rev()
            .find_map(|length| KEYWORDS.get_key_value(&terms[at..at + length]));
        if let Some((keyword, votes)) = longest.filter(|(keyword, _)| !seen.contains(keyword)) {
            seen.push(keyword);
            for &(category, weight) in votes {
                scores[category] += weight * factor_at(at);
            }
        }
        at += longest.map_or(1, |(keyword, _)| keyword.len());
    }
}

/// Words without their plural. Chinese has no spaces, so each of its characters is a term.
fn terms(text: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(text.len());
    for c in text.to_lowercase().chars() {
        match c {
            '\u{3400}'..='\u{9fff}' => spaced.extend([' ', c, ' ']),
            c if c.is_alphanumeric() || matches!(c, '#' | '+') => spaced.push(c),
            _ => spaced.push(' '),
        }
    }
    spaced.split_whitespace().map(singular).collect()
}

fn singular(word: &str) -> String {
    match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) if stem.len() > 2 => format!("{stem}y"),
        (_, Some(stem)) if stem.len() > 2 && !stem.ends_with('s') && stem != "new" => stem.to_owned(),
        _ => word.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_keyword_can_match_and_votes_once_per_category() {
        for (keyword, votes) in KEYWORDS.iter() {
            assert!((1..=MAX_KEYWORD_TERMS).contains(&keyword.len()), "{keyword:?}");
            assert!(votes.windows(2).all(|pair| pair[0].0 != pair[1].0), "{keyword:?}");
        }
    }
}
