//! The user's teams travel, so that a new machine finds their skills too.

use crate::Result;
use crate::features::remotes::checked_url;
use crate::library::remotes::{self, Remote};
use crate::library::teams::{self, Membership};
use crate::library::{Library, valid_name};
use crate::write::{Transaction, team_undo};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// By address.
pub type Teams = BTreeMap<String, Joined>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Joined {
    name: String,
    accepted: bool,
    groups: BTreeSet<String>,
}

/// The address of one on a disk is a path of this machine.
pub fn travels(remote: &Remote) -> bool {
    !remote.url.starts_with("file:")
}

/// A team keeps the name that `known` has for it.
pub fn of(library: &Library, known: &Teams) -> Result<Teams> {
    let joined = |remote: Remote| {
        let Membership { accepted, groups, .. } = teams::membership(library, &remote.team_key())?;
        let name = known.get(&remote.url).map_or(remote.id, |known| known.name.clone());
        Ok((remote.url, Joined { name, accepted, groups }))
    };
    teams::team_remotes(library)?.into_iter().filter(travels).map(joined).collect()
}

pub fn take(transaction: &mut Transaction, ours: &Teams, merged: &Teams) -> Result<()> {
    let library = transaction.library();
    for remote in teams::team_remotes(library)? {
        if ours.contains_key(&remote.url) && !merged.contains_key(&remote.url) {
            team_undo::leave(transaction, &remote)?;
            transaction.delete::<Remote>(&remote.id)?;
        }
    }
    for (url, joined) in merged.iter().filter(|(url, joined)| ours.get(*url) != Some(joined)) {
        let url = checked_url(&library.config, url, true)?;
        let id = valid_name(&joined.name)?;
        let mut remote = Remote { id, url, team: true, background: true };
        let remotes = remotes::remotes(library)?;
        while remotes.iter().any(|other| other.id == remote.id) {
            remote.id.push_str("-team");
        }
        if travels(&remote) && remotes.iter().all(|other| other.url != remote.url) {
            transaction.put(&remote)?;
        }
        let Joined { accepted, groups, .. } = joined.clone();
        transaction.put(&Membership { team: remote.team_key(), accepted, groups })?;
    }
    Ok(())
}
