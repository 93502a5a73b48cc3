//! Keeping projects' locks in step with their manifests and with the Library.

use super::Need;
use super::transaction::Transaction;
use crate::Result;
use crate::api::{self, Code, Direction, FixKind, Problem};
use crate::deploy::folders::Scopes;
use crate::deploy::vendor;
use crate::library::locks::{latest, locking};
use crate::library::privacy::{leaving, notices};
use crate::library::teams::locks::team_provider;
use crate::library::{Library, rights, teams};
use crate::storage::lockfile::{LOCK, Locked, Provider, Vendored};
use crate::storage::manifest::Manifest;
use crate::storage::state::{Deferred, Edit, Version, VersionRef, note};
use crate::storage::user_git;
use skillyard_skill::Phrase;
use std::collections::BTreeSet;
use std::path::Path;

pub fn set_locked(
    transaction: &mut Transaction,
    project: &Path,
    name: &str,
    before: Option<Locked>,
    after: Option<Locked>,
) {
    transaction.affect(name, Need::Replan);
    if before != after {
        transaction.refresh_project(project);
    }
    note(&mut transaction.changes.locks, project.to_owned(), name, Edit { before, after });
}

/// Locks a declared skill at this version. A vendored one stays vendored.
pub fn lock_at(
    transaction: &mut Transaction,
    project: &Path,
    manifest: &Manifest,
    version: &Version,
) -> Result<()> {
    let library = transaction.library();
    let name = &version.name;
    let old = manifest.lock.get(name);
    let pinned = manifest.skills.get(name).is_some_and(|declared| declared.pin.is_some());
    let mut new = locking::as_locked(library, project, version, pinned)?;
    match old {
        // What a teammate recorded of these very files is as good, and keeps the file still.
        Some(old) if old.tree == new.tree && (old.is_portable() || !new.is_portable()) => {
            new = Locked { version: new.version, pinned, ..old.clone() };
        }
        Some(Locked { vendored: Some(vendored), .. }) => {
            leaving::require_clear(library, name, &version.head())?;
            new.tree = version.tree.clone();
            let next = vendor::describe(library, name, &new.tree, vendored.folders.clone())?;
            new.vendored = Some(Vendored { adopted: vendored.adopted, ..next });
        }
        Some(_) => {}
        None => new.vendored = vendored_already(transaction.library(), project, &new, name)?,
    }
    set_locked(transaction, project, name, old.cloned(), Some(new));
    Ok(())
}

/// A lock that was deleted is made again from what the project's git has.
fn vendored_already(
    library: &Library,
    project: &Path,
    locked: &Locked,
    name: &str,
) -> Result<Option<Vendored>> {
    let usual = vendor::describe(library, name, &locked.tree, Vec::new())?;
    let is_tracked = |folder: &&String| {
        let path = project.join(folder);
        path.is_dir()
            && !path.is_symlink()
            && !user_git::tracked_files(&library.config, project, &path).is_empty()
    };
    let folders = usual.folders.iter().filter(is_tracked).cloned().collect();
    let vendored = Some(Vendored { folders, ..usual });
    let is_intact =
        vendor::is_intact(library, project, name, &Locked { vendored: vendored.clone(), ..locked.clone() })?;
    Ok(vendored.filter(|_| is_intact))
}

pub fn relock(transaction: &mut Transaction) -> Result<()> {
    if transaction.keeps_locks || transaction.affected.is_empty() {
        return Ok(());
    }
    for (project, manifest) in transaction.scopes()?.manifests() {
        let names = manifest
            .skills
            .keys()
            .chain(manifest.lock.keys().filter(|it| !manifest.skills.contains_key(*it)));
        for name in names.filter(|name| transaction.affected.has(name, Need::Replan)).collect::<Vec<_>>() {
            relock_one(transaction, project, manifest, name)?;
        }
    }
    Ok(())
}

fn relock_one(transaction: &mut Transaction, project: &Path, manifest: &Manifest, name: &str) -> Result<()> {
    let old = manifest.lock.get(name).cloned();
    let mut deferred = None;
    let is_as_declared = match (manifest.skills.get(name), manifest.locked(name)) {
        (Some(declared), Some(locked)) => declared.pin.is_none() || locked.pinned,
        _ => false,
    };
    if !is_as_declared && is_spared(transaction, project) {
        return Ok(());
    }
    match (manifest.skills.get(name), manifest.locked(name)) {
        (None, _) => set_locked(transaction, project, name, old, None),
        (Some(declared), None) => {
            if let Some(version) =
                latest::resolve_anew(transaction.library(), name, declared.pin.as_deref(), old.as_ref())?
            {
                lock_at(transaction, project, manifest, &version)?;
            }
        }
        (Some(declared), Some(locked)) if declared.pin.is_some() => {
            set_locked(transaction, project, name, old, Some(Locked { pinned: true, ..locked.clone() }));
        }
        (Some(_), Some(locked)) => deferred = follow(transaction, project, manifest, name, locked)?,
    }
    match deferred {
        Some(deferred) => transaction.put(&deferred),
        None => transaction.delete::<Deferred>(&Deferred::key_of(name, project)),
    }
}

/// Moves a project that follows a skill whose latest version has changed, or returns why it cannot yet.
fn follow(
    transaction: &mut Transaction,
    project: &Path,
    manifest: &Manifest,
    name: &str,
    locked: &Locked,
) -> Result<Option<Deferred>> {
    let library = transaction.library();
    let is_settled = transaction.changes.locks.get(project).is_some_and(|edits| edits.contains_key(name));
    let moved = if is_settled { None } else { latest_moved(transaction, name, locked)? };
    let next = match latest::deferred(library, project, name, Some(locked))?.map(|deferred| deferred.to) {
        // An undo leaves the project waiting for what it waited for then.
        Some(to) if transaction.direction != Direction::Did && library.version_with(name, &to)?.is_some() => {
            Some(to)
        }
        waiting => moved.or(waiting),
    };
    let next = next.filter(|next| next.tree != locked.tree || next.label != locked.version);
    let Some(version) = next.map_or(Ok(None), |next| library.version_with(name, &next))? else {
        return Ok(None);
    };
    if is_spared(transaction, project) {
        if version.tree != locked.tree {
            let offer = offer_latest(&*transaction.scopes()?, project, locked, &version);
            transaction.warn_once(offer);
        }
        return latest::deferred(library, project, name, Some(locked));
    }
    if transaction.direction != Direction::Undid && would_strand(library, project, locked, &version)? {
        let stays = stays_for_teammates(&*transaction.scopes()?, project, locked, &version);
        transaction.warn_once(stays);
        return Ok(None);
    }
    if !rights::is_approved(library, name, &version.tree, &Some(project.to_owned()))? {
        let name = name.to_owned();
        let project = project.to_owned();
        let from = locked.tree.clone();
        return Ok(Some(Deferred { name, project, from, to: version.head() }));
    }
    if locked.vendored.is_some()
        && let Some(objection) = leaving::objection(library, name, &version.head())?
    {
        transaction.warn_once(notices::vendored_stays(project, locked, objection));
    } else if locked.is_vendored_out_of_sight() && !vendor::is_intact(library, project, name, locked)? {
        transaction.warn_once(vendor::vendored_changed(project, name, locked));
    } else {
        lock_at(transaction, project, manifest, &version)?;
    }
    Ok(None)
}

/// The new latest version of the skill that a project follows, if this operation changed it.
fn latest_moved(transaction: &Transaction, name: &str, locked: &Locked) -> Result<Option<VersionRef>> {
    let library = transaction.library();
    let Some(earlier) = transaction.earlier.get(name) else { return Ok(None) };
    let Some(followed) = latest::followed(library, earlier, &locked.tree)?.filter(|it| it.head.is_some())
    else {
        // The skill that it followed was removed, and now the name has one again.
        let was_ours =
            transaction.direction == Direction::Did && library.version_with(name, &locked.head())?.is_some();
        return Ok(library.active_skill(name)?.and_then(|holder| holder.head).filter(|_| was_ours));
    };
    let is_at_latest = followed.tree() == Some(&locked.tree);
    // A version that this Library never had is not one of a skill of ours.
    if !is_at_latest
        && (transaction.direction != Direction::Did || library.version_with(name, &locked.head())?.is_none())
    {
        return Ok(None);
    }
    let now = library.entries(name)?;
    let same = now.iter().find(|entry| entry.id == followed.id && followed.id != earlier[0].id);
    Ok(same
        .or(now.first())
        .filter(|entry| !teams::is_withdrawn(entry))
        .and_then(|entry| entry.head.clone())
        .filter(|head| Some(head) != followed.head.as_ref()))
}

pub fn is_committed(library: &Library, project: &Path) -> bool {
    !user_git::tracked_files(&library.config, project, &project.join(LOCK)).is_empty()
}

/// It starts git, so ask only when a lock is about to change.
fn is_spared(transaction: &Transaction, project: &Path) -> bool {
    transaction.spares_committed_locks
        && transaction.project.as_deref() != Some(project)
        && is_committed(transaction.library(), project)
}

/// Whether teammates can restore what a committed lock has, and could not restore `version`.
pub fn would_strand(library: &Library, project: &Path, locked: &Locked, version: &Version) -> Result<bool> {
    Ok(locked.is_portable()
        && locked.vendored.is_none()
        && locked.tree != version.tree
        && !locking::as_locked(library, project, version, false)?.is_portable()
        && is_committed(library, project))
}

fn staying(
    scopes: &Scopes,
    project: &Path,
    locked: &Locked,
    latest: &Version,
    words: (Phrase, Phrase),
) -> Problem {
    let problem = problem!(
        Code::LockStays,
        words.0,
        words.1,
        project = scopes.project_id(project),
        name = latest.name,
        old = locked.version,
        new = latest.label
    );
    problem.note().about(&latest.name).at(project)
}

pub fn offer_latest(scopes: &Scopes, project: &Path, locked: &Locked, latest: &Version) -> Problem {
    let message = phrase!("{project} keeps version {old} of {name}, as its lock says. The latest is {new}.");
    let update = api::UpdateProject { project: project.to_owned(), skills: vec![latest.name.clone()] };
    staying(scopes, project, locked, latest, (message, Phrase::NONE)).with_fix(FixKind::TakeLatest, update)
}

pub fn stays_for_teammates(scopes: &Scopes, project: &Path, locked: &Locked, latest: &Version) -> Problem {
    let message =
        phrase!("{project} keeps version {old} of {name}, since teammates could not get version {new}.");
    let hint =
        phrase!("Update the project once the team has that version, or commit a copy with the project.");
    staying(scopes, project, locked, latest, (message, hint))
}

/// A locked version that nobody else could get can be got from a team, once it is shared. Without `only`, in
/// every project.
pub fn point_at_teams(
    transaction: &mut Transaction,
    names: &BTreeSet<String>,
    only: Option<&Path>,
) -> Result<()> {
    let library = transaction.library();
    for (project, manifest) in
        transaction.scopes()?.manifests().filter(|(it, _)| only.is_none_or(|only| only == *it))
    {
        for name in names {
            if let Some(old) = manifest.locked(name).filter(|locked| !locked.is_portable())
                && let Some(version) = library.version_with(name, &old.head())?
                && let Some(source @ Provider::Team { .. }) = team_provider(library, &version)?
                && !is_spared(transaction, project)
            {
                let new = Locked { source, commit: None, path: None, upstream_name: None, ..old.clone() };
                set_locked(transaction, project, name, Some(old.clone()), Some(new));
            }
        }
    }
    Ok(())
}
