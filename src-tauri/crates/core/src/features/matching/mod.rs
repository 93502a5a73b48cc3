//! Ranks versions of skills for a request, by the embeddable crate and, if it is on, a sentence model.

pub mod asking;
pub mod model;
pub mod rank;
pub mod requests;

mod as_listed;
mod meaning;
mod profiles;

use crate::Result;
use crate::config::memory::{Kept, locked};
use crate::library::Library;
use crate::library::enabled::Contender;
use crate::library::revision::Revision;
use meaning::{Meaning, Vectors};
use profiles::{Profiles, Unread};
use skillyard_sentence::Model;
use skillyard_skill::{Match, Profile, Skill};
use std::sync::{Arc, Mutex};

/// The right skill is nearly always among this many.
const SHORTLIST: usize = 10;

#[derive(Default)]
pub struct MatchingMemory {
    /// For each of [`Shown`].
    profiles: [Mutex<Profiles>; 2],
    /// The enabled skills, and the whole Library.
    pub fields: [Kept<Revision, Field>; 2],
    /// Each with the id of its files.
    models: Mutex<Vec<(String, Arc<Model>)>>,
}

/// How much of a skill a ranking goes by.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    Whole,
    AsListed,
}

/// Versions that are ranked against each other.
pub struct Field {
    pub contenders: Vec<Contender>,
    /// How many of them, from the start, are enabled.
    pub enabled: usize,
    profiles: Vec<Arc<Profile>>,
    unread: Mutex<Unread>,
    shown: Shown,
    /// For each [`meaning::Share`], by the model's id.
    vectors: [Kept<String, Vec<Vectors>>; 3],
}

impl Field {
    pub fn new(library: &Library, contenders: Vec<Contender>, enabled: usize, shown: Shown) -> Result<Self> {
        let memory = library.config.memory.of::<MatchingMemory>();
        let mut known = locked(&memory.profiles[shown as usize]);
        let profiles = known.of(library, &contenders, shown)?;
        let unread = Mutex::new(Unread::new(known.stored.clone()));
        Ok(Self { contenders, enabled, profiles, unread, shown, vectors: Default::default() })
    }

    /// With `extra` as one more skill, at the end.
    fn rank(
        &self,
        library: &Library,
        request: &str,
        meaning: Option<&Meaning>,
        extra: Option<&Skill>,
    ) -> Result<Vec<Match>> {
        locked(&self.unread).read_for(library, request)?;
        let own = extra.map(Profile::of);
        let profiles: Vec<_> = self.profiles.iter().map(Arc::as_ref).chain(&own).collect();
        match meaning {
            Some(meaning) => meaning.rank(request, self, &profiles, extra),
            None => Ok(skillyard_skill::rank(request, &profiles, &[])),
        }
    }
}
