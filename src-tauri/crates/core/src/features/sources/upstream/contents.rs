//! What each source was seen to hold. It tells a skill that has arrived from one that the user passed over.

use crate::Result;
use crate::api::{self, NewInSource};
use crate::features::sources::scan::{Candidate, Scanned};
use crate::features::sources::upstream;
use crate::library::privacy::blanked;
use crate::library::{Library, sources};
use crate::storage::files::is_within;
use crate::storage::state::{Record, SkillRecord, Source};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// It is not logged.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    source: String,
    /// The folders that were read. An empty one is all of the source.
    parts: BTreeSet<String>,
    /// Counts the readings that found a name for the first time.
    round: u32,
    skills: BTreeMap<String, Sighting>,
    /// The descriptions of those that have arrived and are still to be announced, by name.
    new: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Sighting {
    first: u32,
    last: u32,
    /// Its place had been read before, without it.
    has_arrived: bool,
}

crate::storage::state::records! {
    Contents "contents" |it| it.source.clone(), "";
}

impl Contents {
    fn has_read(&self, path: &str) -> bool {
        self.parts.iter().any(|part| is_within(path, part))
    }

    /// Whether `candidate` came only after the skill called `name` was last seen. None if that is not known.
    pub(super) fn came_after(&self, candidate: &Candidate, name: &str) -> Option<bool> {
        let earlier = self.skills.get(name)?;
        match self.skills.get(&candidate.name) {
            Some(later) if later.first <= earlier.last => Some(false),
            Some(later) => later.has_arrived.then_some(true),
            None => self.has_read(&candidate.path).then_some(true),
        }
    }
}

pub fn contents(library: &Library, source: &str) -> Result<Contents> {
    Ok(library.state.get(source)?.unwrap_or_else(|| Contents { source: source.into(), ..Default::default() }))
}

/// The first reading of a place announces nothing, since nobody knows what is new in it.
pub fn note_contents(library: &Library, scanned: &Scanned) -> Result<()> {
    let before = contents(library, &scanned.source.id)?;
    let mut contents = before.clone();
    contents.round += u32::from(scanned.candidates.iter().any(|it| !before.skills.contains_key(&it.name)));
    for Candidate { name, path, tree, nested, .. } in &scanned.candidates {
        let round = contents.round;
        let has_arrived = before.has_read(path);
        let first = Sighting { first: round, last: round, has_arrived };
        contents.skills.entry(name.clone()).or_insert(first).last = round;
        if has_arrived && !nested && !before.skills.contains_key(name) {
            let description = skillyard_skill::read(&library.repo.skill_file(tree)?, name)?.skill.description;
            contents.new.insert(name.clone(), blanked(&description));
        }
    }
    contents.parts.insert(scanned.start.clone());
    if !contents.new.is_empty() {
        let entries = sources::skills_from(library, &contents.source)?;
        let followed = upstream::successors(library, &entries, scanned)?;
        let followed: HashSet<_> = followed.into_iter().flatten().map(|it| &it.name).collect();
        let present: HashSet<_> = scanned.candidates.iter().map(|it| &it.name).collect();
        let may_be_there = |name| present.contains(name) || !scanned.start.is_empty();
        let new = contents.new.iter().filter(|(name, _)| may_be_there(*name) && !followed.contains(name));
        contents.new = new.map(|(name, text)| (name.clone(), text.clone())).collect();
    }
    if contents == before { Ok(()) } else { library.state.put_unlogged(&contents) }
}

/// The skills that have arrived in these sources, and were neither added nor dismissed.
pub fn new_in(library: &Library, sources: &[Source]) -> Result<Vec<NewInSource>> {
    let mut all = Vec::new();
    for source in sources {
        let mut new = contents(library, &source.id)?.new;
        if !new.is_empty() {
            // A project's lock or a sync may have brought one since.
            let entries = sources::skills_from(library, &source.id)?;
            entries.iter().map(SkillRecord::name_upstream).for_each(|name| drop(new.remove(name)));
        }
        let skills: Vec<_> =
            new.into_iter().map(|(name, description)| api::NewInSourceSkill { name, description }).collect();
        all.extend((!skills.is_empty()).then(|| NewInSource { source: sources::describe(source), skills }));
    }
    Ok(all)
}

pub fn dismiss_new_in(library: &Library, source: &str) -> Result<()> {
    library.state.put_unlogged(&Contents { new: BTreeMap::new(), ..contents(library, source)? })
}
