//! From text to the terms that requests and skills are compared by.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hasher};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

/// The hash of a word's stem, of two neighbouring Chinese characters, or of two terms in a row.
pub(crate) type Term = u32;

static STOP_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("stop-words.txt").split_whitespace().collect());

/// Chinese particles, pronouns and courtesies. They part words as spaces do.
const STOP_CHARACTERS: &str = "的了吗呢吧啊呀请把被我你您他她它们这那是在和与或及也都就很给帮个么什怎哪";

thread_local! {
    /// Stemming is most of the cost of reading a library, and most words come again.
    static STEMS: RefCell<HashMap<String, Option<Term>>> = RefCell::default();
}

/// Chinese, Japanese and Korean, where spaces do not show the words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

fn hash(text: &str) -> Term {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    hasher.finish() as Term
}

pub(crate) fn pair(first: Term, second: Term) -> Term {
    first.rotate_left(13).wrapping_mul(0x9e37_79b1) ^ second
}

fn stem(word: &str) -> Option<Term> {
    STEMS.with_borrow_mut(|stems| {
        if let Some(&known) = stems.get(word) {
            return known;
        }
        let lower = word.to_lowercase();
        let term =
            (!STOP_WORDS.contains(&*lower)).then(|| hash(&Stemmer::create(Algorithm::English).stem(&lower)));
        stems.insert(word.to_owned(), term);
        term
    })
}

/// Each term in order, with the piece of `text` that it stands for.
pub(crate) fn terms(text: &str) -> Vec<(Term, &str)> {
    let mut terms = Vec::new();
    for mut rest in
        text.split(|c: char| !c.is_alphanumeric() || is_unspaced(c) && STOP_CHARACTERS.contains(c))
    {
        while let Some(unspaced) = rest.chars().next().map(is_unspaced) {
            let run;
            (run, rest) = rest.split_at(rest.find(|c| is_unspaced(c) != unspaced).unwrap_or(rest.len()));
            if !unspaced {
                terms.extend(stem(run).map(|term| (term, run)));
                continue;
            }
            // Most Chinese words have two characters, so every such pair counts, and no dictionary is needed.
            let bounds: Vec<_> = run.char_indices().map(|(at, _)| at).chain([run.len()]).collect();
            let pieces = bounds.windows(bounds.len().min(3)).map(|it| &run[it[0]..it[it.len() - 1]]);
            terms.extend(pieces.map(|piece| (hash(piece), piece)));
        }
    }
    terms
}

pub(crate) fn term_set(text: &str) -> HashSet<Term> {
    terms(text).into_iter().map(|(term, _)| term).collect()
}
