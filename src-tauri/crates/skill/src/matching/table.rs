//! The terms of up to 256 skills, in sections that can be stored, and read back only as requests need them.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::terms::{Term, terms};
use super::words::asked_terms;

/// How often a term occurs.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Counts {
    /// In name, title, description and triggers.
    pub head: u8,
    /// In those and the body.
    pub all: u8,
}

/// A term, the slot of a skill that has it, and its two counts.
type Entry = [u8; 7];

const ENTRIES_A_SECTION: usize = 128;

fn term_of(&[a, b, c, d, ..]: &Entry) -> Term {
    Term::from_le_bytes([a, b, c, d])
}

/// Each section has an equal range of terms, in order.
#[derive(Debug)]
pub struct Table(Vec<OnceLock<Box<[u8]>>>);

impl Table {
    /// From terms in order, each with the slot of its skill.
    pub(super) fn new(found: &[(Term, u8, Counts)]) -> Self {
        let table = Self::unread(found.len() / ENTRIES_A_SECTION + 1);
        let mut sections = vec![Vec::new(); table.0.len()];
        for &(term, slot, Counts { head, all }) in found {
            let [a, b, c, d] = term.to_le_bytes();
            sections[table.section_of(term)].extend([a, b, c, d, slot, head, all]);
        }
        sections.into_iter().enumerate().for_each(|(at, bytes)| table.fill(at, bytes));
        table
    }

    pub fn unread(sections: usize) -> Self {
        Self(vec![OnceLock::new(); sections])
    }

    /// Terms are hashes, which another build may make differently. Then this differs too.
    pub fn edition() -> u32 {
        terms("edition")[0].0
    }

    /// Those that are not read yet are empty.
    pub fn sections(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.0.iter().map(|section| section.get().map_or(&[][..], |bytes| bytes))
    }

    pub fn fill(&self, section: usize, bytes: Vec<u8>) {
        if let Some(section) = self.0.get(section) {
            section.get_or_init(|| bytes.into());
        }
    }

    pub fn is_whole(&self) -> bool {
        self.0.iter().all(|section| section.get().is_some())
    }

    /// The sections that must be filled before this request is ranked.
    pub fn needed_for(&self, request: &str) -> BTreeSet<usize> {
        asked_terms(request).into_iter().map(|(term, _)| self.section_of(term)).collect()
    }

    fn section_of(&self, term: Term) -> usize {
        ((u64::from(term) * self.0.len() as u64) >> Term::BITS) as usize
    }

    /// The slots of the skills that have this term.
    pub(super) fn having(&self, term: Term) -> impl ExactSizeIterator<Item = (u8, Counts)> {
        let section = self.0.get(self.section_of(term)).and_then(OnceLock::get);
        let entries: &[Entry] = section.map_or(&[], |bytes| bytes.as_chunks().0);
        let from = &entries[entries.partition_point(|entry| term_of(entry) < term)..];
        let count = from.iter().take_while(|entry| term_of(entry) == term).count();
        from[..count].iter().map(|&[.., slot, head, all]| (slot, Counts { head, all }))
    }
}
