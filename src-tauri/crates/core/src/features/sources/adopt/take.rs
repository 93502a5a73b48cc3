//! Recording copies of a skill as working folders, with the version and the flags that keep them as they are.

use super::can_be_own;
use crate::Result;
use crate::api::{Code, Origin};
use crate::config::paths::resolve;
use crate::deploy::folders::{Scopes, readers, work_found};
use crate::deploy::vendor;
use crate::features::sources::scan::source_at;
use crate::features::sources::unmanaged::Copies;
use crate::library::comparing;
use crate::library::privacy::{Private, notices};
use crate::library::sources::{self, ADOPTED};
use crate::storage::files;
use crate::storage::lockfile::{Locked, Vendored};
use crate::storage::manifest::Declared;
use crate::storage::state::{
    Adoption, EditedCopy, Install, LeftAlone, Place, Record, Scope, SkillRecord, Source, Version, VersionRef,
    path_key,
};
use crate::storage::user_git::tracked_files;
use crate::write::{Transaction, approvals, folders, joining, locks, versions};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// `places` get the version that `copies` are, or else `rival`, as their base.
pub fn take(
    transaction: &mut Transaction,
    scopes: &Scopes,
    copies: &Copies,
    places: &[(Scope, PathBuf)],
    rival: Option<VersionRef>,
    is_own: bool,
) -> Result<SkillRecord> {
    let library = transaction.library();
    let name = &copies.name;
    let existing = library.state.get::<Install>(name)?;
    let (entry, version) = match rival {
        _ if is_own => own_version(transaction, copies)?,
        Some(version) => {
            let entries = library.entries(name)?;
            (library.owner(&entries, &version.tree)?.unwrap_or(&entries[0]).clone(), version)
        }
        None => library_version(transaction, copies)?,
    };
    let is_global = places.iter().any(|(scope, _)| scope.is_none());
    let mut install = existing
        .unwrap_or_else(|| Install { agents: readers(scopes, places), ..Install::new(&entry, false) });
    (install.enabled, install.global) = (true, install.global || is_global);
    if is_global {
        install.chosen = entry.id.clone();
    }
    transaction.put(&install)?;
    let adopted = library.require_version(&entry, &version.label)?;
    if is_global {
        let is_latest = library.latest(name)?.is_some_and(|latest| latest.tree == version.tree);
        install.pin = if is_latest { None } else { Some(library.pin_for(adopted.clone(), None)?) };
        transaction.put(&install)?;
    }

    let mut by_scope = BTreeMap::<_, Vec<_>>::new();
    places.iter().for_each(|(scope, path)| by_scope.entry(scope).or_default().push(path.clone()));
    for (scope, paths) in by_scope {
        take_folders(transaction, scopes, &install, scope, &paths, &version)?;
        // Agents have it already.
        approvals::approve(transaction, name, &version, scope)?;
        if let Some(project) = scope {
            let is_pinned = !library.holds_its_name(&entry)?;
            declare(transaction, project, &paths, &adopted, is_pinned)?;
        }
    }
    for other in library.entries(name)?.iter().filter(|other| other.id != entry.id) {
        joining::kept_out_by_adopted(library, other)?
            .into_iter()
            .for_each(|problem| transaction.warn(problem));
    }
    let in_version = library.repo.listing(&version.tree)?;
    // The others are listed among its local files.
    let left_out = copies
        .private
        .iter()
        .filter(|(path, kind)| matches!(kind, Private::Token(_)) && !in_version.contains_key(*path));
    if let Some(notice) =
        notices::left_out(name, left_out, phrase!("It stays in its folder, where agents use it."))
    {
        transaction.warn(notice);
    }
    Ok(library.state.get(&entry.id)?.unwrap_or(entry))
}

fn own_version(transaction: &mut Transaction, copies: &Copies) -> Result<(SkillRecord, VersionRef)> {
    let library = transaction.library();
    let name = &copies.name;
    if !can_be_own(library, name)? {
        let hint = phrase!("Adopt the folder, and publish its changes.");
        refuse!(Code::NameInUse, "Your agents already get a skill called {name}.", hint, name = name);
    }
    // Or a first version would be given to every agent.
    transaction.put(&Install::new(&SkillRecord::custom(name), false))?;
    let entry = versions::add_own_version(transaction, name, &copies.tree, "", None)?;
    let version = comparing::version_at(library, &entry, None)?;
    Ok((entry, version))
}

/// The version in the Library that the copies are, made now unless it is there.
fn library_version(transaction: &mut Transaction, copies: &Copies) -> Result<(SkillRecord, VersionRef)> {
    let library = transaction.library();
    let name = &copies.name;
    let is_idle = library.state.get::<Install>(name)?.is_none();
    let entries = library.entries(name)?;
    let made_since = entries.iter().find(|entry| entry.tree() == Some(&copies.tree));
    let made_since = made_since.and_then(|entry| Some((entry.clone(), entry.head.clone()?)));
    if let Some((mut entry, version)) = copies.known.clone().or(made_since) {
        // Its source's newer version is then an update, which the user takes when they choose.
        if is_idle && entry.origin == Origin::Imported && entry.head.as_ref() != Some(&version) {
            entry.head = Some(version.clone());
            transaction.put(&entry)?;
        }
        return Ok((entry, version));
    }
    let provenance = copies.provenance.as_ref();
    let unknown =
        || Source { id: ADOPTED.to_owned(), location: None, commit: None, project: None, elsewhere: None };
    let source = provenance.map_or_else(unknown, |it| source_at(it.location.clone(), None));
    if library.state.get::<Source>(&source.id)?.is_none() {
        library.state.put_unlogged(&source)?;
    }
    let is_same_skill =
        |entry: &&SkillRecord| is_idle && provenance.is_some() && entry.source.as_ref() == Some(&source.id);
    let mut entry = match entries.iter().find(is_same_skill) {
        Some(entry) => entry.clone(),
        None => SkillRecord {
            path: provenance.and_then(|it| it.path.clone()),
            ..sources::new_entry(library, &source.id, name)?
        },
    };
    // A project's own copy takes the name from no other skill.
    entry.is_guest = !copies.is_global()
        && entries.iter().any(|it| it.id != entry.id && (!is_idle || it.origin != Origin::Imported));
    let head = VersionRef::imported(&copies.tree);
    entry.head = Some(head.clone());
    let edited =
        provenance.filter(|_| copies.looks_edited).map(|it| EditedCopy { original_hash: it.hash.clone() });
    versions::add_version(transaction, &entry, &head, Version { edited, ..Version::default() })?;
    transaction.put(&entry)?;
    Ok((entry, head))
}

/// Records them as they lie, and that the skill goes nowhere else for it.
fn take_folders(
    transaction: &mut Transaction,
    scopes: &Scopes,
    install: &Install,
    scope: &Scope,
    paths: &[PathBuf],
    version: &VersionRef,
) -> Result<()> {
    let library = transaction.library();
    let name = &install.name;
    let had = library.state.placed::<Place>(name, scope)?;
    let mut paths = paths.to_vec();
    paths.sort_by_key(|path| (path.is_symlink(), files::aim_of(path).is_some_and(|aim| aim.is_symlink())));
    let mut folders = Vec::<&PathBuf>::new();
    for path in &paths {
        let mut place =
            Place { name: name.clone(), scope: scope.clone(), path: path.clone(), target: None, work: None };
        if let Some(folder) = folders.iter().find(|folder| resolve(folder) == resolve(path)) {
            place.target = Some((*folder).clone());
        } else {
            place.target = path.is_symlink().then(|| resolve(path));
            place.work = Some(work_found(library, name, version, path)?);
            folders.push(path);
        }
        folders::take_over(transaction, &place)?;
        transaction.delete::<LeftAlone>(&place.key())?;
    }
    let paths: BTreeSet<_> = had.into_iter().map(|place| place.path).chain(paths.iter().cloned()).collect();
    let paths = Vec::from_iter(paths);
    let is_exclusive = !scopes.is_usual(scope, &install.agents, &paths);
    transaction.put(&Adoption { name: name.clone(), scope: scope.clone(), paths, is_exclusive })
}

/// What the project's git has is vendored already, so teammates need nothing else.
fn declare(
    transaction: &mut Transaction,
    project: &Path,
    paths: &[PathBuf],
    version: &Version,
    is_pinned: bool,
) -> Result<()> {
    let library = transaction.library();
    let name = &version.name;
    let manifest = transaction.manifest(project)?;
    let was_vendored = manifest.lock.get(name).is_some_and(|locked| locked.vendored.is_some());
    if manifest.locked(name).is_none_or(|locked| locked.tree != version.tree) {
        let pin = is_pinned.then(|| library.pin_for(version.clone(), Some(&manifest))).transpose()?;
        transaction.declare(project, name, Some(Declared { pin }))?;
        locks::lock_at(transaction, project, &transaction.manifest(project)?, version)?;
    }
    let mut folders = Vec::new();
    for path in paths {
        let is_folder = library.state.get::<Place>(&path_key(path))?.is_some_and(|it| it.work.is_some());
        if is_folder && !tracked_files(&library.config, project, &resolve(path)).is_empty() {
            folders.extend(vendor::relative(project, path));
        }
    }
    let old = transaction.manifest(project)?.lock.remove(name);
    if let Some(old) = old.filter(|_| !was_vendored && !folders.is_empty()) {
        let vendored =
            Some(Vendored { adopted: true, ..vendor::describe(library, name, &version.tree, folders)? });
        locks::set_locked(transaction, project, name, Some(old.clone()), Some(Locked { vendored, ..old }));
    }
    Ok(())
}
