//! What ranking needs of a skill, small enough to keep for thousands.

use super::terms::{Term, pair, terms};
use crate::Skill;

/// A heading says what its whole section is about, so its words count three times.
const HEADING_REPEATS: usize = 2;

/// How often a term occurs.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Counts {
    /// In name, title, description and triggers.
    pub head: u8,
    /// In those and the body.
    pub all: u8,
}

/// A skill made ready for [`rank`](crate::rank). Making one is the slow part, so keep it.
#[derive(Debug, Clone)]
pub struct Profile {
    pub(crate) name: String,
    pub(crate) name_terms: Vec<Term>,
    pub(crate) triggers: Vec<String>,
    pub(crate) priority: i32,
    pub(crate) head_length: f32,
    pub(crate) length: f32,
    /// Sorted, with `counts` in the same order.
    terms: Vec<Term>,
    counts: Vec<Counts>,
}

impl Profile {
    pub fn of(skill: &Skill) -> Self {
        let mut found = Vec::new();
        let mut note = |text: &str, is_head: bool| {
            let terms: Vec<_> = terms(text).into_iter().map(|(term, _)| term).collect();
            let pairs = terms.windows(2).map(|two| pair(two[0], two[1]));
            found.extend(pairs.chain(terms.iter().copied()).map(|term| (term, is_head)));
            terms.len() as f32
        };
        let title = Some(&skill.title).filter(|title| crate::link_name(title).as_ref() != Some(&skill.name));
        let head = [&skill.name, &skill.description].into_iter().chain(title).chain(&skill.triggers);
        let head_length = head.map(|text| note(text, true)).sum();
        let length = head_length + note(&skill.body, false);
        for heading in skill.body.lines().filter(|line| line.starts_with('#')) {
            (0..HEADING_REPEATS).for_each(|_| _ = note(heading, false));
        }
        found.sort_unstable();
        let count = |same: &[(Term, bool)]| {
            let capped = |count: usize| count.try_into().unwrap_or(u8::MAX);
            let head = capped(same.iter().filter(|(_, is_head)| *is_head).count());
            (same[0].0, Counts { head, all: capped(same.len()) })
        };
        let (all_terms, counts) = found.chunk_by(|a, b| a.0 == b.0).map(count).unzip();
        Self {
            name: skill.name.clone(),
            name_terms: terms(&skill.name).into_iter().map(|(term, _)| term).collect(),
            triggers: skill.triggers.clone(),
            priority: skill.priority,
            head_length,
            length,
            terms: all_terms,
            counts,
        }
    }

    pub(crate) fn counts(&self, term: Term) -> Counts {
        self.terms.binary_search(&term).map_or_else(|_| Counts::default(), |at| self.counts[at])
    }
}
