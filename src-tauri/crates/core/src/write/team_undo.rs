//! Undoing what may have reached a team, and leaving one.

use super::transaction::Transaction;
use super::{install, team_list};
use crate::Result;
use crate::api::{Code, Origin};
use crate::library::remotes::Remote;
use crate::library::teams::{
    self, Membership, Provided, Request, Sharing, Team, TeamSkill, entry_id, pulls, team_of,
};
use crate::library::{self, Library};
use crate::storage::state::{Changes, Install, Record, SkillRecord, Version};
use serde::Deserialize;

/// Before `changes` are reverted: a request that was sent is taken back by its opposite.
pub fn recall_requests(transaction: &mut Transaction, changes: &Changes) -> Result<()> {
    let library = transaction.library();
    let edits = changes.records.get(Request::KIND).into_iter().flat_map(|edits| edits.values());
    for made in edits.filter_map(|edit| edit.after.as_ref()) {
        let Request { id, team, name, wish, opposite } = Request::deserialize(made)?;
        if library.state.get::<Request>(&id)?.is_none() {
            transaction.put(&Request::new(&team, &name, opposite, wish))?;
            let message = phrase!("That has reached {team} already, so the next sync takes it back there.");
            transaction.warn_once(
                problem!(Code::AlreadySent, message, "", team = teams::team_name(library, &team)?).note(),
            );
        }
    }
    Ok(())
}

/// Tells of what a team keeps, although this operation stops sharing it or takes its version away.
pub fn warn_of_what_has_left(transaction: &mut Transaction) -> Result<()> {
    let library = transaction.library();
    let stopped = transaction.edits::<Sharing>()?.into_iter().filter(|edit| edit.after.is_none());
    let mut kept = Vec::new();
    for sharing in stopped.filter_map(|edit| edit.before) {
        kept.extend(library.state.get::<TeamSkill>(&sharing.key())?);
        if pulls::is_under_review(library, &sharing.team, &sharing.name)? {
            let message = phrase!("The branch that was sent for {name} can still be merged.");
            transaction.warn_once(problem!(
                Code::AlreadySent,
                message,
                "Close its pull request.",
                name = sharing.name
            ));
        }
    }
    let lost = transaction.edits::<Version>()?.into_iter().filter(|edit| edit.after.is_none());
    for version in lost.filter_map(|edit| edit.before) {
        let skills = library.state.named::<TeamSkill>(&version.name)?.into_iter();
        let is_own = library::origin_of(&version.entry) == Origin::Custom;
        kept.extend(skills.filter(|skill| is_own && skill.listed.with_tree(&version.tree).is_some()));
    }
    for TeamSkill { team, name, .. } in kept {
        let message = phrase!("{team} keeps the versions of {name} that were sent.");
        let hint = phrase!("They cannot be taken back. To stop members from using one, withdraw it.");
        transaction.warn_once(
            problem!(Code::AlreadySent, message, hint, team = teams::team_name(library, &team)?, name = name)
                .about(&name),
        );
    }
    Ok(())
}

/// A later skill of the same name is private again.
pub fn stop_sharing(transaction: &mut Transaction, entry: &SkillRecord) -> Result<()> {
    let sharings = transaction.library().state.named::<Sharing>(&entry.name)?;
    sharings
        .iter()
        .filter(|it| it.entry == entry.id)
        .try_for_each(|it| transaction.delete::<Sharing>(&it.key()))
}

/// The next sync would only bring it back.
pub fn refuse_removal_from_team(library: &Library, entry: &SkillRecord) -> Result<()> {
    if let Some(remote) = team_of(&entry.id).map_or(Ok(None), |key| teams::team_remote(library, key))?
        && !teams::team(library, &remote.url)?.passed_over.contains_key(&entry.name)
    {
        let message = phrase!("{name} is in the Library for as long as {team} has it.");
        let hint = phrase!("Uninstall it, or withdraw its versions for the whole team.");
        refuse!(Code::TeamSkill, message, hint, name = entry.name, team = remote.id);
    }
    Ok(())
}

/// The team's skills leave the Library, but for those that a lock or a pin holds.
pub fn leave(transaction: &mut Transaction, remote: &Remote) -> Result<()> {
    let library = transaction.library();
    let key = remote.team_key();
    let scopes = transaction.scopes()?;
    for name in teams::team_skills(library, &key)?.into_iter().map(|skill| skill.name) {
        let id = entry_id(&key, &name);
        if let Some(provided) = library.state.get::<Provided>(&id)? {
            team_list::take_off_list(transaction, &provided)?;
            transaction.delete::<Provided>(&id)?;
        }
        if let Some(own) = library.state.get::<SkillRecord>(&SkillRecord::custom_id(&name))?
            && own.follows_team
        {
            transaction.put(&SkillRecord { follows_team: false, ..own })?;
        }
        let Some(entry) = library.state.get::<SkillRecord>(&id)? else {
            transaction.delete::<TeamSkill>(&id)?;
            continue;
        };
        let pin = library.state.get::<Install>(&name)?.and_then(|install| install.pin);
        let locked =
            scopes.manifests().filter_map(|(_, manifest)| Some(manifest.locked(&name)?.tree.clone()));
        let held: Vec<_> = locked.chain(pin).collect();
        let versions = library.versions(&entry)?;
        if versions.iter().any(|version| held.contains(&version.tree)) {
            let message = phrase!("{name} stays in the Library, because a project or a pin holds it.");
            transaction.warn(problem!(Code::StillHeld, message, "", name = name).note().about(&name));
            continue;
        }
        install::remove_entry(transaction, &entry)?;
        versions.iter().try_for_each(|version| transaction.delete::<Version>(&version.key()))?;
        transaction.delete::<TeamSkill>(&id)?;
    }
    for key in teams::sharings(library, &key)?.iter().map(Record::key) {
        transaction.delete::<Sharing>(&key)?;
    }
    for request in teams::requests(library, &key)? {
        transaction.delete::<Request>(&request.id)?;
    }
    transaction.delete::<Membership>(&key)?;
    // Whoever joins again takes the team as it is then.
    let team = Team { key, url: remote.url.clone(), ..Team::default() };
    transaction.put(&team)
}
