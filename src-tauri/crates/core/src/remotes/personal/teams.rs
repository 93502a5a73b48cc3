//! The addresses of the user's teams travel, so that a new machine finds their skills too.

use super::layout::Teams;
use crate::catalog::valid_name;
use crate::remotes::{Remote, checked_url, team};
use crate::write::Transaction;
use crate::{Result, Yard};

/// One on a disk is a path of this machine. A team keeps the name that `known` has for it.
pub fn of(yard: &Yard, known: &Teams) -> Result<Teams> {
    let teams = yard.remotes()?.into_iter().filter(|remote| remote.team && !remote.url.starts_with("file:"));
    Ok(teams.map(|Remote { id, url, .. }| (url.clone(), known.get(&url).cloned().unwrap_or(id))).collect())
}

pub fn take(transaction: &mut Transaction, ours: &Teams, merged: &Teams) -> Result<()> {
    for remote in transaction.remotes()? {
        if ours.contains_key(&remote.url) && !merged.contains_key(&remote.url) {
            team::leave(transaction, &remote)?;
            transaction.delete::<Remote>(&remote.id)?;
        }
    }
    for (url, name) in merged.iter().filter(|(url, _)| !ours.contains_key(*url)) {
        let (url, mut id) = (checked_url(&transaction.config, url, true)?, valid_name(name)?);
        let remotes = transaction.remotes()?;
        while remotes.iter().any(|remote| remote.id == id) {
            id.push_str("-team");
        }
        if !url.starts_with("file:") && remotes.iter().all(|remote| remote.url != url) {
            transaction.put(&Remote { id, url, team: true, background: true })?;
        }
    }
    Ok(())
}
