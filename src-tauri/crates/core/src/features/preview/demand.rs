//! What each skill would take of an agent's budget if nothing had to give way.

use super::Preview;
use crate::agents::Agent;
use crate::agents::listing::Place;
use crate::api::Budget;
use std::path::PathBuf;

pub struct Demand {
    /// Its name in the Library, or else what the agent calls it.
    pub name: String,
    pub is_managed: bool,
    pub is_global: bool,
    pub folder: PathBuf,
    /// With its share of what stands between the entries.
    pub cost: usize,
}

impl Preview<'_> {
    /// None if the agent has no budget. The skills that ship with it are left out.
    pub fn demands(mut self, agent: &Agent) -> Option<(Budget, Vec<Demand>)> {
        let budget = self.listing(agent).budget?;
        self.environment.budget = Some(budget.wanted);
        let entries = self.listing(agent).entries;
        let between = budget.wanted.saturating_sub(entries.iter().map(|entry| entry.cost).sum());
        let gap = between / entries.len().saturating_sub(1).max(1);
        let demands = entries.iter().filter(|entry| entry.place != Place::Builtin).map(|entry| {
            let ours = self.link_at(&entry.link);
            Demand {
                name: ours.map_or(&entry.name, |place| &place.name).clone(),
                is_managed: ours.is_some(),
                is_global: entry.place == Place::Global,
                folder: crate::config::paths::resolve(entry.folder()),
                cost: entry.cost + gap,
            }
        });
        Some((budget, demands.collect()))
    }
}
