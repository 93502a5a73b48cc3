//! The versions that agents have outside projects.

use crate::Result;
use crate::api::unless_damaged;
use crate::library::{Library, manual};
use crate::storage::repo::Repo;
use crate::storage::state::{Install, VersionRef};
use skillyard_skill::Skill;

/// A version of a skill.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Contender {
    pub name: String,
    pub tree: String,
}

impl Contender {
    /// A file that cannot be read has only its name to go by.
    pub fn read(&self, repo: &Repo) -> Result<Skill> {
        let text = unless_damaged(repo.skill_file(&self.tree))?.unwrap_or_default();
        let read = skillyard_skill::read(&text, &self.name);
        let mut skill = read.map(|reading| reading.skill).unwrap_or_default();
        skill.name = self.name.clone();
        Ok(skill)
    }
}

/// The enabled skills in the order of their installing, each at its global pin or else its latest version.
pub fn enabled_versions(library: &Library) -> Result<Vec<Contender>> {
    let mut enabled = Vec::new();
    for install in library.state.all::<Install>()?.into_iter().filter(|install| install.enabled) {
        let version = version_of(library, &install)?;
        enabled.extend(version.map(|version| Contender { name: install.name, tree: version.tree }));
    }
    Ok(enabled)
}

pub fn version_of(library: &Library, install: &Install) -> Result<Option<VersionRef>> {
    match &install.pin {
        Some(pin) => Ok(library.labelled(&install.name, pin)?.map(|version| version.head())),
        None => library.latest(&install.name),
    }
}

/// Those of them that a model can choose.
pub fn offered_versions(library: &Library) -> Result<Vec<Contender>> {
    let manual = manual::names(library)?;
    let mut offered = enabled_versions(library)?;
    offered.retain(|version| !manual.contains(&version.name));
    Ok(offered)
}
