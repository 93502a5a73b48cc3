//! The team's list: the skills that it marks as installed for everyone, or for groups.

use super::transaction::Transaction;
use super::versions;
use crate::Result;
use crate::api::Origin;
use crate::library::remotes::Remote;
use crate::library::teams::{self, Provided, entry_id};
use crate::storage::state::{Draft, Install, Record, SkillRecord};

/// Installs what came onto the member's list, and uninstalls what left it. Returns whether there was any.
pub fn follow_list(transaction: &mut Transaction, remote: &Remote) -> Result<bool> {
    let library = transaction.library();
    let membership = teams::membership(library, &remote.team_key())?;
    for skill in teams::team_skills(library, &membership.team)? {
        let is_wanted = membership.accepted && membership.is_meant_by(&skill.listed);
        match (library.state.get::<Provided>(&skill.key())?, library.state.get::<SkillRecord>(&skill.key())?)
        {
            (None, Some(entry))
                if is_wanted && skill.listed.renamed_to.is_none() && !teams::is_withdrawn(&entry) =>
            {
                let by_list = install_from_list(transaction, &entry)?;
                transaction.put(&Provided { team: skill.team, name: skill.name, by_list })?;
            }
            (Some(provided), _) if !is_wanted => take_off_list(transaction, &provided)?,
            _ => {}
        }
    }
    Ok(transaction.changes.records.contains_key(Provided::KIND))
}

fn is_declared(transaction: &Transaction, name: &str) -> Result<bool> {
    Ok(transaction.scopes()?.manifests().any(|(_, manifest)| manifest.skills.contains_key(name)))
}

/// False if the name is the user's own business already.
fn install_from_list(transaction: &mut Transaction, entry: &SkillRecord) -> Result<bool> {
    let library = transaction.library();
    let install = match library.state.get::<Install>(&entry.name)? {
        _ if !library.holds_its_name(entry)? => return Ok(false),
        None => Install::new(entry, true),
        Some(install) if install.enabled && !install.global && is_declared(transaction, &entry.name)? => {
            Install { global: true, ..install }
        }
        Some(_) => return Ok(false),
    };
    versions::first_install(transaction)?;
    transaction.put(&install)?;
    Ok(true)
}

/// Takes back only what the list did, and only if the user has not made the skill their own since.
pub fn take_off_list(transaction: &mut Transaction, provided: &Provided) -> Result<()> {
    let library = transaction.library();
    let name = &provided.name;
    // The record stays for one that the user uninstalled or disabled, so that a new mark changes nothing.
    let Some(install) = library.state.get::<Install>(name)?.filter(|install| install.enabled) else {
        return Ok(());
    };
    transaction.delete::<Provided>(&provided.key())?;
    let is_in_hand = install.pin.is_some()
        || library.state.get::<Draft>(name)?.is_some()
        || library.active_skill(name)?.is_some_and(|holder| holder.origin == Origin::Custom);
    match provided.by_list && !is_in_hand {
        false => Ok(()),
        true if is_declared(transaction, name)? => transaction.put(&Install { global: false, ..install }),
        true => transaction.delete::<Install>(name),
    }
}

/// The user installs it themselves, so no team's list uninstalls it.
pub fn claim_from_lists(transaction: &mut Transaction, name: &str) -> Result<()> {
    let provided = transaction.library().state.named::<Provided>(name)?;
    provided.into_iter().try_for_each(|provided| transaction.put(&Provided { by_list: false, ..provided }))
}

/// Whether a team's list, and not the user, installs this name in this operation.
pub fn is_installed_by_list(transaction: &Transaction, name: &str) -> Result<bool> {
    let edits = transaction.changes.records.get(Provided::KIND);
    let is_new = |it: &Provided| edits.is_some_and(|edits| edits.contains_key(&entry_id(&it.team, name)));
    Ok(transaction.library().state.named::<Provided>(name)?.iter().any(|it| it.by_list && is_new(it)))
}
