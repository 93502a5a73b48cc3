//! Which sources and skills a check or an update is about.

use super::describing::describe_all;
use crate::Result;
use crate::api::{Code, Problem, Updates};
use crate::features::sources::upstream::{behind, contents, needs};
use crate::library::{Library, sources};
use crate::storage::state::{Mark, Offer, SkillRecord, Source};
use std::collections::BTreeSet;

pub const CHECKED: &str = "updates_checked";

/// What the user asked about. With nothing named, that is everything.
pub struct Selection {
    pub sources: Vec<Source>,
    pub entries: Vec<SkillRecord>,
}

impl Selection {
    pub fn new(library: &Library, skills: &[String], sources: &[String]) -> Result<Self> {
        if skills.is_empty() && sources.is_empty() {
            return Ok(Self { sources: sources::all(library)?, entries: Vec::new() });
        }
        let mut entries = Vec::new();
        for skill in skills {
            let found = library.find(skill)?;
            // A name stands for the imported skill, also when the user's own version shadows it.
            let mut named = if found.id == *skill && found.source.is_some() {
                vec![found.clone()]
            } else {
                library.entries(&found.name)?
            };
            named.retain(|entry| entry.source.is_some());
            if named.is_empty() {
                let hint = phrase!(
                    "Only imported skills have one. A team's come with a sync, and built-in ones with Skillyard."
                );
                refuse!(Code::NoSource, "{name} has no source to update from.", hint, name = found.name);
            }
            entries.extend(named);
        }
        Ok(Self {
            sources: sources.iter().map(|source| sources::find(library, source)).collect::<Result<_>>()?,
            entries,
        })
    }

    pub fn to_fetch(&self, library: &Library) -> Result<Vec<Source>> {
        let is_needed = |source: &Source| {
            self.sources.iter().any(|chosen| chosen.id == source.id)
                || self.entries.iter().any(|entry| entry.source.as_ref() == Some(&source.id))
        };
        Ok(sources::all(library)?.into_iter().filter(is_needed).collect())
    }

    pub fn offers(&self, library: &Library) -> Result<Vec<(SkillRecord, Offer)>> {
        let mut offers = sources::current_offers(library)?;
        offers.retain(|(entry, _)| self.has(entry));
        // A whole source has all of its skills' siblings.
        let mut waiting = if self.entries.is_empty() { Vec::new() } else { offers.clone() };
        while let Some((entry, offer)) = waiting.pop() {
            for further in needs::updates_counted_on(library, &entry, &offer)? {
                if offers.iter().all(|(other, _)| other.id != further.0.id) {
                    offers.push(further.clone());
                    waiting.push(further);
                }
            }
        }
        Ok(offers)
    }

    fn has(&self, entry: &SkillRecord) -> bool {
        self.entries.iter().any(|chosen| chosen.id == entry.id)
            || self.sources.iter().any(|source| entry.source.as_ref() == Some(&source.id))
    }

    /// Of the skills that have no new update.
    pub fn behind(&self, library: &Library, offers: &[(SkillRecord, Offer)]) -> Result<Vec<Problem>> {
        let offered: BTreeSet<_> = offers.iter().map(|(entry, _)| &entry.id).collect();
        let mut entries = library.state.all::<SkillRecord>()?;
        entries.retain(|entry| self.has(entry) && !offered.contains(&entry.id));
        behind::behind(library, &entries)
    }

    pub fn updates(&self, library: &Library) -> Result<Updates> {
        let offers = self.offers(library)?;
        Ok(Updates {
            updates: describe_all(library, &offers)?,
            problems: Vec::new(),
            new: contents::new_in(library, &self.sources)?,
            behind: self.behind(library, &offers)?,
            checked: library.state.get::<Mark>(CHECKED)?.is_some(),
        })
    }
}
