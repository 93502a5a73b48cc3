//! Ranks versions of skills for a request, by the embeddable crate and, if it is on, a sentence model.

pub mod asking;
pub mod model;
pub mod rank;
pub mod requests;

mod as_listed;
mod meaning;

use crate::Result;
use crate::config::memory::{Kept, locked};
use crate::library::Library;
use crate::library::enabled::Contender;
use crate::library::revision::Revision;
use meaning::{Meaning, Vectors};
use skillyard_sentence::Model;
use skillyard_skill::{Match, Profile, Skill};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// How many skills are made ready at a time, and then share one table of words.
const SHARE: usize = 128;

/// The right skill is nearly always among this many.
const SHORTLIST: usize = 10;

#[derive(Default)]
pub struct MatchingMemory {
    /// For each of [`Shown`].
    profiles: [Mutex<HashMap<Contender, Arc<Profile>>>; 2],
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
    shown: Shown,
    /// For each [`meaning::Share`], by the model's id.
    vectors: [Kept<String, Vec<Vectors>>; 3],
}

impl Field {
    pub fn new(library: &Library, contenders: Vec<Contender>, enabled: usize, shown: Shown) -> Result<Self> {
        let memory = library.config.memory.of::<MatchingMemory>();
        let mut known = locked(&memory.profiles[shown as usize]);
        let missing: Vec<_> = contenders.iter().filter(|it| !known.contains_key(it)).collect();
        let made = library.repo.in_parallel(&missing.chunks(SHARE).collect::<Vec<_>>(), |repo, share| {
            let mut skills = share.iter().map(|it| it.read(repo)).collect::<Result<Vec<_>>>()?;
            if shown == Shown::AsListed {
                skills = skills.into_iter().map(as_listed::as_listed).collect();
            }
            Ok(Profile::of_all(&skills))
        })?;
        known.extend(missing.into_iter().cloned().zip(made.into_iter().flatten().map(Arc::new)));
        let profiles = contenders.iter().map(|contender| Arc::clone(&known[contender])).collect();
        Ok(Self { contenders, enabled, profiles, shown, vectors: Default::default() })
    }

    /// With `extra` as one more skill, at the end.
    fn rank(&self, request: &str, meaning: Option<&Meaning>, extra: Option<&Skill>) -> Result<Vec<Match>> {
        let own = extra.map(Profile::of);
        let profiles: Vec<_> = self.profiles.iter().map(Arc::as_ref).chain(&own).collect();
        match meaning {
            Some(meaning) => meaning.rank(request, self, &profiles, extra),
            None => Ok(skillyard_skill::rank(request, &profiles, &[])),
        }
    }
}
