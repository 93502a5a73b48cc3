//! The user's teams travel, so that a new machine finds their skills too.

use crate::catalog::valid_name;
use crate::remotes::team::{self, Membership};
use crate::remotes::{Remote, checked_url};
use crate::write::Transaction;
use crate::{Result, Yard};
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
pub fn of(yard: &Yard, known: &Teams) -> Result<Teams> {
    let joined = |remote: Remote| {
        let Membership { accepted, groups, .. } = yard.membership(&remote.team_key())?;
        let name = known.get(&remote.url).map_or(remote.id, |known| known.name.clone());
        Ok((remote.url, Joined { name, accepted, groups }))
    };
    yard.team_remotes()?.into_iter().filter(travels).map(joined).collect()
}

pub fn take(transaction: &mut Transaction, ours: &Teams, merged: &Teams) -> Result<()> {
    for remote in transaction.team_remotes()? {
        if ours.contains_key(&remote.url) && !merged.contains_key(&remote.url) {
            team::leave(transaction, &remote)?;
            transaction.delete::<Remote>(&remote.id)?;
        }
    }
    for (url, joined) in merged.iter().filter(|(url, joined)| ours.get(*url) != Some(joined)) {
        let (url, id) = (checked_url(&transaction.config, url, true)?, valid_name(&joined.name)?);
        let mut remote = Remote { id, url, team: true, background: true };
        let remotes = transaction.remotes()?;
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
