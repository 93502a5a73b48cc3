//! Ranks versions of skills for a request, by the embeddable crate and, if it is on, a sentence model.

mod meaning;

pub use meaning::{Meaning, load_model};

use crate::state::Install;
use crate::{Call, Result, Yard};
use skillyard_sentence::Model;
use skillyard_skill::{Match, Profile, Skill};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A version of a skill.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Contender {
    pub name: String,
    pub tree: String,
}

impl Contender {
    /// A file that cannot be read has only its name to go by.
    pub fn read(&self, repo: &crate::repo::Repo) -> Result<Skill> {
        let read = skillyard_skill::read(&repo.skill_file(&self.tree)?, &self.name);
        let mut skill = read.map(|reading| reading.skill).unwrap_or_default();
        skill.name = self.name.clone();
        Ok(skill)
    }
}

/// What is slow to make, kept for as long as the process runs.
#[derive(Default)]
pub struct Memory {
    profiles: Mutex<HashMap<Contender, Arc<Profile>>>,
    /// With the id of its files.
    model: Mutex<Option<(String, Arc<Model>)>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Ranking {
    profiles: Vec<Arc<Profile>>,
    pub meaning: Option<Meaning>,
}

impl Ranking {
    pub fn new(call: &Call, contenders: &[Contender], words_only: bool) -> Result<Self> {
        let mut known = locked(&call.config.memory.profiles);
        let missing: Vec<_> = contenders.iter().filter(|it| !known.contains_key(it)).collect();
        let made = call.repo.in_parallel(&missing, |repo, it| Ok(Arc::new(Profile::of(&it.read(repo)?))))?;
        known.extend(missing.into_iter().cloned().zip(made));
        let profiles = contenders.iter().map(|contender| Arc::clone(&known[contender])).collect();
        drop(known);
        Ok(Self { profiles, meaning: if words_only { None } else { Meaning::of(call, contenders)? } })
    }

    pub fn rank(&self, request: &str) -> Result<Vec<Match>> {
        let likeness = self.meaning.as_ref().map(|meaning| meaning.likeness(request)).transpose()?;
        let profiles: Vec<_> = self.profiles.iter().map(Arc::as_ref).collect();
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
