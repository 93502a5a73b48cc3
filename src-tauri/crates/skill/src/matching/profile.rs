//! What ranking needs of a skill, small enough to keep for thousands.

use std::sync::Arc;

use super::phrases::own_sentences;
use super::table::{Counts, Table};
use super::terms::{Term, pair, terms};
use crate::Skill;

/// A heading says what its whole section is about, so its words count three times.
const HEADING_REPEATS: usize = 2;

/// A skill made ready for [`rank`](crate::rank). Making one is the slow part, so keep it.
#[derive(Debug, Clone)]
pub struct Profile {
    pub(crate) name: String,
    pub(crate) name_terms: Vec<Term>,
    pub(crate) triggers: Vec<String>,
    pub(crate) priority: i32,
    pub(crate) head_length: f32,
    pub(crate) length: f32,
    table: Arc<Table>,
    slot: u8,
}

/// All of a profile but its name and table: the name's terms, triggers, priority, the two lengths, and its slot.
pub type Outline = (Vec<Term>, Vec<String>, i32, f32, f32, u8);

const SLOTS: usize = 256;

impl Profile {
    pub fn of(skill: &Skill) -> Self {
        Self::sharing_a_table(std::slice::from_ref(skill)).remove(0)
    }

    /// The same as [`Self::of`] for each. Thousands rank far sooner this way, if they stay in this order.
    pub fn of_all(skills: &[Skill]) -> Vec<Self> {
        skills.chunks(SLOTS).flat_map(Self::sharing_a_table).collect()
    }

    /// What to store of it, for [`Self::from_parts`].
    #[doc(hidden)]
    pub fn parts(&self) -> (Outline, &Arc<Table>) {
        let Self { name_terms, triggers, priority, head_length, length, table, slot, .. } = self;
        ((name_terms.clone(), triggers.clone(), *priority, *head_length, *length, *slot), table)
    }

    #[doc(hidden)]
    pub fn from_parts(name: String, outline: Outline, table: Arc<Table>) -> Self {
        let (name_terms, triggers, priority, head_length, length, slot) = outline;
        Self { name, name_terms, triggers, priority, head_length, length, table, slot }
    }

    fn sharing_a_table(skills: &[Skill]) -> Vec<Self> {
        // Term, slot and whether it is in the head, as one number that sorts quickly.
        let mut found = Vec::<u64>::new();
        let mut lengths = Vec::new();
        for (slot, skill) in (0..).zip(skills) {
            let mut note = |text: &str, is_head: bool| {
                let terms: Vec<_> = terms(text).into_iter().map(|(term, _)| term).collect();
                let pairs = terms.windows(2).map(|two| pair(two[0], two[1]));
                let packed = |term| (u64::from(term) << 9) | (slot << 1) | u64::from(is_head);
                found.extend(pairs.chain(terms.iter().copied()).map(packed));
                terms.len() as f32
            };
            let title =
                Some(&skill.title).filter(|title| crate::link_name(title).as_ref() != Some(&skill.name));
            let names = [&skill.name].into_iter().chain(title).chain(&skill.triggers).map(String::as_str);
            let head = names.chain(own_sentences(&skill.description));
            let head_length: f32 = head.map(|text| note(text, true)).sum();
            lengths.push((head_length, head_length + note(&skill.body, false)));
            for heading in skill.body.lines().filter(|line| line.starts_with('#')) {
                (0..HEADING_REPEATS).for_each(|_| _ = note(heading, false));
            }
        }
        found.sort_unstable();
        let count = |same: &[u64]| {
            let capped = |count: usize| count.try_into().unwrap_or(u8::MAX);
            let head = capped(same.iter().filter(|it| *it & 1 == 1).count());
            ((same[0] >> 9) as Term, (same[0] >> 1) as u8, Counts { head, all: capped(same.len()) })
        };
        let counted: Vec<_> = found.chunk_by(|a, b| a >> 1 == b >> 1).map(count).collect();
        let table = Arc::new(Table::new(&counted));
        let profile = |(slot, (skill, (head_length, length))): (u8, (&Skill, _))| Self {
            name: skill.name.clone(),
            name_terms: terms(&skill.name).into_iter().map(|(term, _)| term).collect(),
            triggers: skill.triggers.clone(),
            priority: skill.priority,
            head_length,
            length,
            table: Arc::clone(&table),
            slot,
        };
        (0..=u8::MAX).zip(skills.iter().zip(lengths)).map(profile).collect()
    }
}

/// Profiles, as runs of neighbours that share a table.
pub(crate) struct Runs<'a>(Vec<(&'a Table, Vec<u8>)>);

impl<'a> Runs<'a> {
    pub fn of(profiles: &[&'a Profile]) -> Self {
        let runs = profiles.chunk_by(|a, b| Arc::ptr_eq(&a.table, &b.table));
        Self(runs.map(|run| (&*run[0].table, run.iter().map(|it| it.slot).collect())).collect())
    }

    /// The places of the profiles that have this term, in order.
    pub fn having(&self, term: Term) -> Vec<(u32, Counts)> {
        let mut having = Vec::new();
        let mut place = 0;
        for (table, slots) in &self.0 {
            let found = table.having(term);
            if found.len() > 0 {
                let mut by_slot = [Counts::default(); SLOTS];
                for (slot, counts) in found {
                    by_slot[usize::from(slot)] = counts;
                }
                let counts = slots.iter().map(|slot| by_slot[usize::from(*slot)]);
                having.extend((place..).zip(counts).filter(|(_, counts)| counts.all > 0));
            }
            place += slots.len() as u32;
        }
        having
    }
}
