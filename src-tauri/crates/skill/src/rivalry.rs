//! Descriptions that differ, and still answer the same requests.

use std::collections::{BTreeSet, HashMap};

use crate::Skill;
use crate::matching::terms::{Term, terms};

/// The cosine of two descriptions' weighted terms, from which on they compete.
const CLOSE: f32 = 0.5;

/// A term that more skills have makes no two of them rivals, which spares comparing all pairs.
const COMMON: usize = 40;

const WORDS_SHOWN: usize = 5;

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Rivals {
    pub places: [usize; 2],
    /// The words that weigh most in both.
    pub words: Vec<String>,
    pub likeness: f32,
}

/// The closest first. Rare words count for more.
pub fn rivals(skills: &[&Skill]) -> Vec<Rivals> {
    let texts: Vec<_> = skills.iter().map(|skill| format!("{} {}", skill.name, skill.description)).collect();
    let words: Vec<HashMap<Term, &str>> =
        texts.iter().map(|text| terms(text).into_iter().collect()).collect();
    let mut having = HashMap::<Term, Vec<usize>>::new();
    for (at, words) in words.iter().enumerate() {
        words.keys().for_each(|term| having.entry(*term).or_default().push(at));
    }
    // The padding keeps a term of two skills from weighing nothing in a small library.
    let weight = |term: &Term| ((skills.len() + COMMON) as f32 / having[term].len() as f32).ln().powi(2);
    let lengths: Vec<f32> = words.iter().map(|words| words.keys().map(weight).sum::<f32>().sqrt()).collect();
    let mut found = Vec::new();
    for (at, own) in words.iter().enumerate() {
        let near = own.keys().map(|term| &having[term]).filter(|others| others.len() <= COMMON).flatten();
        for other in near.copied().filter(|other| *other > at).collect::<BTreeSet<_>>() {
            let mut shared: Vec<_> = own.iter().filter(|(term, _)| words[other].contains_key(term)).collect();
            let likeness =
                shared.iter().map(|(term, _)| weight(term)).sum::<f32>() / (lengths[at] * lengths[other]);
            if likeness >= CLOSE {
                shared.sort_by_key(|(term, word)| (having[term].len(), **word));
                let words = shared.iter().take(WORDS_SHOWN).map(|(_, word)| word.to_lowercase()).collect();
                found.push(Rivals { places: [at, other], words, likeness });
            }
        }
    }
    found.sort_by(|a, b| b.likeness.total_cmp(&a.likeness));
    found
}
