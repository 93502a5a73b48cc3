//! The skills that an agent finds on disk, whether or not it lists them.

use super::Preview;
use crate::agents::Agent;
use crate::agents::listing::{Entry, Fault, Place};
use crate::api::Problem;
use crate::deploy::folders::wanted::Target;
use skillyard_skill::SKILL_FILE;
use std::path::PathBuf;

pub struct Found {
    pub name: String,
    /// Its folder, as a link there would be recorded.
    pub link: PathBuf,
    /// The version that it is, if it is ours.
    pub target: Option<Target>,
    pub is_global: bool,
    /// A setting of the agent's that keeps it from the model.
    pub obstacle: Option<Problem>,
}

impl Found {
    pub fn is_ours(&self) -> bool {
        self.target.is_some()
    }

    pub fn is(&self, target: &Target) -> bool {
        self.target.as_ref().is_some_and(|own| own.tree() == target.tree())
    }
}

impl Preview<'_> {
    pub fn found(&self, agent: &Agent) -> Vec<Found> {
        let listing = self.listing(agent);
        let is_out_of_reach = |fault: &Fault| {
            matches!(
                fault,
                Fault::DanglingLink | Fault::TooDeep | Fault::SkippedFolder | Fault::WrongFileName
            )
        };
        let is_skill = |entry: &&Entry| {
            entry.place != Place::Builtin
                && entry.file.ends_with(SKILL_FILE)
                && !entry.faults.iter().any(is_out_of_reach)
        };
        let describe = |entry: &Entry| {
            let ours = self.link_at(&entry.link);
            let obstacle =
                entry.faults.iter().find(|it| matches!(it, Fault::TurnedOff { .. } | Fault::Untrusted));
            Found {
                name: entry.name.clone(),
                link: entry.link.clone(),
                target: ours.map(|place| self.target_of(place)),
                is_global: entry.place != Place::Project,
                obstacle: obstacle.map(|fault| fault.problem(&agent.title, &entry.name)),
            }
        };
        listing.entries.iter().chain(&listing.unlisted).filter(is_skill).map(describe).collect()
    }
}
