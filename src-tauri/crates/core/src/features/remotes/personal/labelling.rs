//! How a skill's tags, note, sets, manual-only switch and choice of agents travel.

use super::merge::{Clashes, merge_map};
use crate::Result;
use crate::library::Library;
use crate::library::labels::{self, Labels};
use crate::library::manual::Manual;
use crate::storage::state::{Adoption, Install, OwnAgent};
use crate::write::Transaction;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Labelling {
    tags: BTreeSet<String>,
    is_favourite: bool,
    note: String,
    sets: BTreeMap<String, bool>,
    is_manual: bool,
    /// Empty for each machine's default agents.
    agents: Vec<String>,
}

/// A folder that the user added as an agent is of one machine. Those come first.
fn own_and_known_agents(library: &Library, name: &str) -> Result<(Vec<String>, Vec<String>)> {
    let own: Vec<_> = library.state.all::<OwnAgent>()?.into_iter().map(|agent| agent.id).collect();
    let chosen = library.state.get::<Install>(name)?.map(|install| install.agents).unwrap_or_default();
    Ok(chosen.into_iter().partition(|id| own.contains(id)))
}

impl Labelling {
    pub fn of(library: &Library, name: &str) -> Result<Self> {
        let Labels { tags, is_favourite, note, sets, .. } = labels::of(library, name)?;
        let is_manual = library.state.get::<Manual>(name)?.is_some_and(|manual| !manual.is_unmanaged);
        Ok(Self { tags, is_favourite, note, sets, is_manual, agents: own_and_known_agents(library, name)?.1 })
    }

    pub fn merged([base, ours, theirs]: [&Self; 3], clashes: &mut Clashes) -> Self {
        let taken_off = &base.tags - &(&ours.tags & &theirs.tags);
        let are_both_new = ours.note != base.note && theirs.note != base.note && ours.note != theirs.note;
        // Neither side's words are lost.
        let note = match are_both_new {
            true => format!("{}\n\n{}", theirs.note, ours.note).trim().to_owned(),
            false => clashes.pick(Some(&base.note), &ours.note, &theirs.note),
        };
        Self {
            tags: &(&ours.tags | &theirs.tags) - &taken_off,
            is_favourite: clashes.pick(Some(&base.is_favourite), &ours.is_favourite, &theirs.is_favourite),
            note,
            sets: merge_map([&base.sets, &ours.sets, &theirs.sets], |ours, theirs| theirs.or(ours).copied()),
            is_manual: clashes.pick(Some(&base.is_manual), &ours.is_manual, &theirs.is_manual),
            agents: clashes.pick(Some(&base.agents), &ours.agents, &theirs.agents),
        }
    }

    pub fn take(&self, transaction: &mut Transaction, name: &str) -> Result<()> {
        let library = transaction.library();
        let Self { tags, is_favourite, note, sets, is_manual, agents } = self.clone();
        let labels = Labels { name: name.to_owned(), tags, is_favourite, note, sets };
        if labels != labels::of(library, name)? {
            transaction.put(&labels)?;
        }
        match (Self::of(library, name)?.is_manual, is_manual) {
            (false, true) => transaction.put(&Manual { name: name.to_owned(), is_unmanaged: false })?,
            (true, false) => transaction.delete::<Manual>(name)?,
            _ => {}
        }
        let (own, known) = own_and_known_agents(library, name)?;
        if let Some(install) = library.state.get::<Install>(name)?.filter(|_| known != agents) {
            transaction.put(&Install { agents: [agents, own].concat(), ..install })?;
            transaction.delete_named::<Adoption>(name)?;
        }
        Ok(())
    }
}
