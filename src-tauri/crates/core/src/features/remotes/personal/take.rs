//! Makes the Library match a merged synced skill.

use super::synced_skill::{Choices, Flags, SyncedSkill, is_own};
use crate::Result;
use crate::api::Code;
use crate::library::teams::{Provided, entry_id};
use crate::library::{drafts, former_names};
use crate::storage::files::Listing;
use crate::storage::lockfile::Locked;
use crate::storage::manifest::Declared;
use crate::storage::state::{
    Category, Draft, Install, LastNumber, Record, SavedRequest, SavedRequests, SkillRecord, Source, Version,
};
use crate::write::forks::{self, Fork};
use crate::write::merging::into_draft;
use crate::write::{Transaction, approvals, locks, team_undo, versions};
use skillyard_skill::link_name;

/// `ours` is the name's synced skill as the Library has it now.
pub fn take_skill(
    transaction: &mut Transaction,
    name: &str,
    ours: &SyncedSkill,
    merged: &SyncedSkill,
) -> Result<()> {
    let library = transaction.library();
    let own = merged.own(name).filter(|own| ours.own(name).is_none_or(|old| old.tree != own.tree));
    if let Some(own) = own {
        bring_draft_along(transaction, own, merged.waiting.contains(&own.tree))?;
    }
    let entry = library.state.get::<SkillRecord>(&SkillRecord::custom_id(name))?;
    let first_version =
        entry.map_or(Ok(None), |entry| library.ancestry(&entry).map(|mut line| line.pop()))?;
    take_versions(transaction, name, ours, merged)?;
    for id in ours.choices.skills.keys().filter(|id| !merged.choices.skills.contains_key(*id)) {
        team_undo::stop_sharing(transaction, &library.find(id)?)?;
        transaction.delete::<SkillRecord>(id)?;
    }
    for (id, skill) in &merged.choices.skills {
        let latest = &merged.versions[&skill.latest];
        let head = library.state.get::<Version>(&latest.key())?.as_ref().unwrap_or(latest).head();
        let (entry, source) = skill.clone().into_records(id, name, head);
        if let Some(source) = source
            && library.state.get::<Source>(&source.id)?.is_none()
        {
            library.state.put_unlogged(&source)?;
        }
        let follows_team = library
            .state
            .get::<SkillRecord>(id)?
            .is_some_and(|old| old.follows_team && old.head == entry.head);
        transaction.put(&SkillRecord { follows_team, ..entry.clone() })?;
        // Elsewhere it was removed, and another skill was given its name. That one is private.
        if let Some(old) = first_version.as_ref().filter(|old| old.entry == entry.id)
            && library.ancestry(&entry)?.last().is_some_and(|first| first.tree != old.tree)
        {
            team_undo::stop_sharing(transaction, &entry)?;
        }
    }
    if merged.former_names != ours.former_names {
        let is_name = |former: &&String| link_name(former).as_ref() == Some(former);
        former_names::add(library, name, merged.former_names.iter().filter(is_name).cloned().collect())?;
    }
    take_flags(transaction, name, merged)?;
    merged.choices.labelling.take(transaction, name)?;
    take_preferences(transaction, name, &ours.choices, &merged.choices)
}

/// Publishing a draft from before would take the other machine's changes back.
fn bring_draft_along(transaction: &mut Transaction, latest: &Version, waits: bool) -> Result<()> {
    let library = transaction.library();
    let name = &latest.name;
    if library.state.get::<Draft>(name)?.is_none() {
        return Ok(());
    }
    let mut draft = versions::open_draft(transaction, &library.find(name)?)?;
    let base = library.followed_by(&draft)?.filter(|followed| library.repo.has(&followed.tree));
    let base = base.map_or(Ok(Listing::new()), |base| library.repo.listing(&base.tree))?;
    let theirs = library.repo.listing(&latest.tree)?;
    // A draft that has taken in a newer original keeps that.
    if library.own_version(name)?.is_none_or(|old| old.base == draft.base) {
        draft.base = latest.base.clone();
    }
    let before = transaction.draft_files(name)?;
    into_draft(transaction, &mut draft, &base, &theirs)?;
    if waits {
        approvals::stop_trying_if_it_gained(transaction, &mut draft, &before)?;
    }
    if transaction.draft_files(name)? != theirs || !draft.conflicts.is_empty() {
        transaction.warn(drafts::merged(&draft));
    }
    Ok(())
}

fn take_versions(
    transaction: &mut Transaction,
    name: &str,
    ours: &SyncedSkill,
    merged: &SyncedSkill,
) -> Result<()> {
    let library = transaction.library();
    let pairs = ours.versions.iter().map(|(id, old)| (old, &merged.versions[id]));
    let renumbered: Vec<_> = pairs.filter(|(old, new)| old.label != new.label).collect();
    for (old, new) in &renumbered {
        transaction.delete::<Version>(&old.key())?;
        let message = phrase!(
            "Another machine had published version {old} of {name}, so the one from here is now version {new}."
        );
        let hint = phrase!("Pinned projects keep the same files.");
        transaction.warn(
            problem!(Code::Renumbered, message, hint, name = name, old = old.label, new = new.label)
                .note()
                .about(name),
        );
    }
    for (id, version) in merged.needed() {
        let is_latest = merged.choices.skills.values().any(|skill| skill.latest == *id);
        match library.state.get::<Version>(&version.key())?.filter(|_| !is_own(version)) {
            None => transaction.put(version)?,
            Some(known) if is_latest && known.order < version.order => {
                transaction.put(&Version { order: version.order, ..known })?;
            }
            Some(_) => {}
        }
    }
    if merged.last_number > ours.last_number {
        library.state.put_unlogged(&LastNumber { name: name.to_owned(), number: merged.last_number })?;
    }
    if renumbered.is_empty() { Ok(()) } else { renumber_pins(transaction, name, &renumbered) }
}

/// A project that is away keeps the old number, and its lock still finds the files by their tree.
fn renumber_pins(
    transaction: &mut Transaction,
    name: &str,
    renumbered: &[(&Version, &Version)],
) -> Result<()> {
    for (project, manifest) in transaction.scopes()?.manifests() {
        let (Some(declared), locked) = (manifest.skills.get(name), manifest.locked(name)) else {
            continue;
        };
        let pin = declared.pin.as_deref().map(|pin| pin.strip_prefix('v').unwrap_or(pin));
        let is_pinned =
            |old: &Version| pin == Some(&old.label) && locked.is_none_or(|it| it.tree == old.tree);
        if let Some((_, new)) = renumbered.iter().find(|(old, _)| is_pinned(old)) {
            transaction.declare(project, name, Some(Declared { pin: Some(new.label.clone()) }))?;
            let relabelled = locked.map(|locked| Locked { version: new.label.clone(), ..locked.clone() });
            locks::set_locked(transaction, project, name, locked.cloned(), relabelled);
        }
    }
    Ok(())
}

fn take_flags(transaction: &mut Transaction, name: &str, merged: &SyncedSkill) -> Result<()> {
    let library = transaction.library();
    let Some(Flags { chosen, enabled, global, pin }) = merged.choices.flags.clone() else {
        return transaction.delete::<Install>(name);
    };
    let pin = match pin.as_ref().and_then(|pin| merged.versions.get(pin)) {
        Some(version) => Some(library.pin_for(version.clone(), None)?),
        None => pin,
    };
    let existing = library.state.get::<Install>(name)?;
    take_approvals(transaction, name, merged, existing.is_none())?;
    let agents = existing.map(|install| install.agents).unwrap_or_default();
    versions::welcome_back(transaction)?;
    transaction.put(&Install { name: name.to_owned(), chosen, enabled, global, agents, pin })
}

/// The user's own versions need no approval, unless they wait where they were published, as an agent's may.
/// Those of others bring theirs along only when the skill is new here.
fn take_approvals(
    transaction: &mut Transaction,
    name: &str,
    merged: &SyncedSkill,
    is_new: bool,
) -> Result<()> {
    let mut versions: Vec<_> = merged.needed().map(|(_, version)| version).collect();
    versions.retain(|version| (is_new || is_own(version)) && !merged.waiting.contains(&version.tree));
    versions.sort_by_key(|version| std::cmp::Reverse(version.order));
    for version in versions {
        let is_approved = merged.approved.contains(&version.tree);
        if is_approved && is_own(version) {
            approvals::approve_as_own(transaction, name, &version.head())?;
        } else if is_approved {
            approvals::approve_as_elsewhere(transaction, name, &version.head())?;
        }
        approvals::accept_scripts(transaction, name, &version.tree)?;
        approvals::accept_findings(transaction, name, &version.tree)?;
    }
    Ok(())
}

fn take_preferences(
    transaction: &mut Transaction,
    name: &str,
    ours: &Choices,
    merged: &Choices,
) -> Result<()> {
    let library = transaction.library();
    match merged.category.clone() {
        Some(category) => transaction.put(&Category { name: name.to_owned(), category })?,
        None => transaction.delete::<Category>(name)?,
    }
    if merged.requests != ours.requests {
        let old = library.state.get::<SavedRequests>(name)?.map(|saved| saved.requests).unwrap_or_default();
        let saved = |(text, should_match): (&String, &bool)| SavedRequest {
            text: text.clone(),
            should_match: *should_match,
        };
        let mut requests: Vec<_> = merged.requests.iter().map(saved).collect();
        requests.sort_by_key(|new| old.iter().position(|it| it.text == new.text).unwrap_or(usize::MAX));
        if requests.is_empty() {
            transaction.delete::<SavedRequests>(name)?
        } else {
            transaction.put(&SavedRequests { name: name.to_owned(), requests })?
        }
    }
    for fork in library.state.named::<Fork>(name)?.iter().filter(|it| !merged.forks.contains_key(&it.other)) {
        transaction.delete::<Fork>(&fork.key())?;
    }
    for (other, base) in merged.forks.clone() {
        transaction.put(&Fork { name: name.to_owned(), other, base })?;
    }
    for team in ours.provided.keys().filter(|team| !merged.provided.contains_key(*team)) {
        transaction.delete::<Provided>(&entry_id(team, name))?;
    }
    for (team, by_list) in merged.provided.clone() {
        transaction.put(&Provided { team, name: name.to_owned(), by_list })?;
    }
    if merged.forks.keys().any(|other| !ours.forks.contains_key(other)) {
        forks::fork_offers(library, name)?.into_iter().for_each(|offer| transaction.warn(offer));
    }
    Ok(())
}
