//! Ranks versions of skills for a request, by the embeddable crate and, if it is on, a sentence model.

mod meaning;

pub use meaning::{Meaning, load_model};

use crate::memory::{Kept, Revision, locked};
use crate::recovery::unless_damaged;
use crate::state::Install;
use crate::{Call, Result, Yard};
use skillyard_sentence::Model;
use skillyard_skill::{Match, Profile, Skill};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// A version of a skill.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Contender {
    pub name: String,
    pub tree: String,
}

impl Contender {
    /// A file that cannot be read has only its name to go by.
    pub fn read(&self, repo: &crate::repo::Repo) -> Result<Skill> {
        let text = unless_damaged(repo.skill_file(&self.tree))?.unwrap_or_default();
        let read = skillyard_skill::read(&text, &self.name);
        let mut skill = read.map(|reading| reading.skill).unwrap_or_default();
        skill.name = self.name.clone();
        Ok(skill)
    }
}

/// How many skills are made ready at a time, and then share one table of words.
const SHARE: usize = 128;

#[derive(Default)]
pub struct Memory {
    profiles: Mutex<HashMap<Contender, Arc<Profile>>>,
    /// The enabled skills, and the whole Library.
    pub fields: [Kept<Revision, Field>; 2],
    /// With the id of its files.
    model: Mutex<Option<(String, Arc<Model>)>>,
}

/// Versions that are ranked against each other.
pub struct Field {
    pub contenders: Vec<Contender>,
    /// How many of them, from the start, are enabled.
    pub enabled: usize,
    profiles: Vec<Arc<Profile>>,
    /// By the model's id.
    vectors: Kept<String, Vec<meaning::Vectors>>,
}

impl Field {
    pub fn new(yard: &Yard, contenders: Vec<Contender>, enabled: usize) -> Result<Self> {
        let mut known = locked(&yard.config.memory.matching.profiles);
        let missing: Vec<_> = contenders.iter().filter(|it| !known.contains_key(it)).collect();
        let made = yard.repo.in_parallel(&missing.chunks(SHARE).collect::<Vec<_>>(), |repo, share| {
            Ok(Profile::of_all(&share.iter().map(|it| it.read(repo)).collect::<Result<Vec<_>>>()?))
        })?;
        known.extend(missing.into_iter().cloned().zip(made.into_iter().flatten().map(Arc::new)));
        let profiles = contenders.iter().map(|contender| Arc::clone(&known[contender])).collect();
        Ok(Self { contenders, enabled, profiles, vectors: Kept::default() })
    }
}

pub struct Ranking {
    field: Arc<Field>,
    pub meaning: Option<Meaning>,
}

impl Ranking {
    pub fn new(call: &Call, field: Arc<Field>, words_only: bool) -> Result<Self> {
        Ok(Self { meaning: if words_only { None } else { Meaning::of(call, &field)? }, field })
    }

    pub fn rank(&self, request: &str) -> Result<Vec<Match>> {
        let likeness = self.meaning.as_ref().map(|meaning| meaning.likeness(request)).transpose()?;
        let profiles: Vec<_> = self.field.profiles.iter().map(Arc::as_ref).collect();
        Ok(skillyard_skill::rank(request, &profiles, &likeness.unwrap_or_default()))
    }
}

impl Yard {
    /// The enabled skills in the order of their installing, each at its global pin or else its latest version.
    pub(crate) fn enabled_versions(&self) -> Result<Vec<Contender>> {
        let mut enabled = Vec::new();
        for Install { name, pin, .. } in
            self.state.all::<Install>()?.into_iter().filter(|install| install.enabled)
        {
            let version = match pin {
                Some(pin) => self.labelled(&name, &pin)?.map(|version| version.head()),
                None => self.latest(&name)?,
            };
            enabled.extend(version.map(|version| Contender { name, tree: version.tree }));
        }
        Ok(enabled)
    }
}
