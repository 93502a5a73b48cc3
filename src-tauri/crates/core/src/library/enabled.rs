//! The versions that agents have outside projects.

use crate::Result;
use crate::api::unless_damaged;
use crate::library::{Library, manual};
use crate::storage::repo::Repo;
use crate::storage::state::Install;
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
    for Install { name, pin, .. } in
        library.state.all::<Install>()?.into_iter().filter(|install| install.enabled)
    {
        let version = match pin {
            Some(pin) => library.labelled(&name, &pin)?.map(|version| version.head()),
            None => library.latest(&name)?,
        };
        enabled.extend(version.map(|version| Contender { name, tree: version.tree }));
    }
    Ok(enabled)
}

/// Those of them that a model can choose.
pub fn offered_versions(library: &Library) -> Result<Vec<Contender>> {
    let manual = manual::names(library)?;
    let mut offered = enabled_versions(library)?;
    offered.retain(|version| !manual.contains(&version.name));
    Ok(offered)
}
