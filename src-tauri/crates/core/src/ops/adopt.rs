//! Bringing the skills that are already in agents' folders under management, where they are and as they are.

use crate::api::{self, Adopted, FoundProject, Origin, Skipped, UnmanagedSkills, Wording};
use crate::catalog::names_of;
use crate::files::resolve;
use crate::folders::look::local_entries;
use crate::folders::project_git::tracked_files;
use crate::folders::{ADOPTED, Scopes, Target, assignments, readers, work_at};
use crate::lock::Locked;
use crate::lock::vendor::{self, Vendored};
use crate::manifest::{Declared, folder_name};
use crate::scan::source_at;
use crate::state::*;
use crate::unmanaged::{self, Copies};
use crate::write::Transaction;
use crate::{Call, Result, Yard};
use skillyard_skill::link_name;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub fn find(call: &Call, request: api::FindUnmanaged) -> Result<UnmanagedSkills> {
    let mut scopes = Scopes::load(call)?;
    let projects = found_projects(call, &scopes)?;
    for project in &request.projects {
        scopes.assume_project(&resolve(&call.config.absolute(project)));
    }
    let (found, skipped) = unmanaged::find(call, &scopes)?;
    let mut skills = Vec::new();
    for copies in &found {
        let known = copies.known.as_ref();
        let source = known.and_then(|(entry, _)| entry.source.as_deref());
        let source = source.map_or(Ok(None), |id| call.state.get::<Source>(id))?.and_then(|it| it.location);
        let base = call.repo.listing(copies.base_tree())?;
        let local = copies.places.iter().flat_map(|(_, path)| local_entries(path, &base).flatten());
        skills.push(api::Unmanaged {
            name: copies.name.clone(),
            description: copies.description.clone(),
            paths: copies.paths().cloned().collect(),
            source: source.or(copies.provenance.clone().map(|it| it.location)).map(|it| it.address()),
            version: known.map(|(_, version)| version.label.clone()),
            differs_from: rivals(&found, copies).flat_map(Copies::paths).cloned().collect(),
            differs_from_installed: installed_rival(call, &scopes, copies)?.is_some(),
            local: local.collect::<BTreeSet<_>>().into_iter().collect(),
        });
    }
    Ok(UnmanagedSkills { skills, skipped, projects })
}

fn found_projects(yard: &Yard, scopes: &Scopes) -> Result<Vec<FoundProject>> {
    let managed = unmanaged::managed_paths(yard)?;
    let global = scopes.readable_folders_in(&None);
    let mut projects = Vec::new();
    for path in unmanaged::worked_in(&yard.config) {
        if scopes.projects.contains_key(&path) || scopes.worktrees.contains_key(&path) {
            continue;
        }
        let folders = &scopes.readable_folders_in(&Some(path.clone())) - &global;
        let skills = folders.iter().flat_map(|folder| unmanaged::paths_in(yard, &managed, folder));
        let skills: BTreeSet<_> = skills.map(|skill| folder_name(&skill)).collect();
        if !skills.is_empty() {
            projects.push(FoundProject { path, skills: skills.into_iter().collect() });
        }
    }
    Ok(projects)
}

/// Other copies of the same name that agents have in one of the same scopes.
fn rivals<'a>(found: &'a [Copies], copies: &'a Copies) -> impl Iterator<Item = &'a Copies> {
    let shares_scope = |other: &Copies| other.scopes().any(|scope| copies.scopes().any(|own| own == scope));
    found.iter().filter(move |it| it.name == copies.name && it.places != copies.places && shares_scope(it))
}

/// The other version that Skillyard gives, or would give, agents where these copies are.
fn installed_rival(yard: &Yard, scopes: &Scopes, copies: &Copies) -> Result<Option<Head>> {
    let name = &copies.name;
    let holder = yard.holder(name)?.filter(|holder| holder.head.is_some());
    // A built-in skill makes way for the user's.
    let Some(holder) = holder.filter(|holder| holder.origin != Origin::Builtin) else { return Ok(None) };
    let differs = |version: &Head| version.tree != copies.base_tree();
    for assignment in assignments(yard, scopes, name)? {
        if let Some(Target::Version(version)) = assignment.target
            && copies.scopes().any(|scope| *scope == assignment.scope)
            && differs(&version)
        {
            return Ok(Some(version));
        }
    }
    let is_in_use = holder.origin < Origin::Imported || yard.state.get::<Install>(name)?.is_some();
    Ok(holder.head.filter(|head| is_in_use && copies.is_global() && copies.known.is_none() && differs(head)))
}

/// A skill of the user's own would take the name from the one that agents have.
pub(super) fn can_be_own(yard: &Yard, name: &str) -> Result<bool> {
    Ok(yard.state.get::<Entry>(&Entry::custom_id(name))?.is_none()
        && yard.state.get::<Install>(name)?.is_none())
}

fn is_at(scopes: &Scopes, yard: &Yard, copies: &Copies, typed: &str) -> bool {
    let path = scopes.resolve_parent(&yard.config.absolute(Path::new(typed)));
    copies.paths().any(|place| *place == path)
}

pub fn adopt(call: &Call, request: api::Adopt) -> Result<Adopted> {
    if request.skills.is_empty() && !request.all {
        refuse!("nothing_chosen", "No skill was named.", "Name at least one.");
    }
    let mut transaction = call.begin()?;
    for project in &request.projects {
        transaction.enlist(project)?;
    }
    transaction.project = None;
    let scopes = transaction.scopes()?;
    let (found, mut skipped) = unmanaged::find(call, &scopes)?;
    let is_named = |copies: &Copies, typed: &str| link_name(typed).as_ref() == Some(&copies.name);
    for typed in &request.skills {
        if !found.iter().any(|copies| is_named(copies, typed) || is_at(&scopes, call, copies, typed)) {
            return Err(not_unmanaged(call, typed, &skipped));
        }
    }
    let by_path = |copies: &Copies| request.skills.iter().any(|typed| is_at(&scopes, call, copies, typed));
    let by_name = |copies: &Copies| request.skills.iter().any(|typed| is_named(copies, typed));
    let mut chosen: Vec<_> = found.iter().filter(|it| request.all || by_path(it) || by_name(it)).collect();
    chosen.sort_by_key(|copies| !by_path(copies));
    if !request.all {
        skipped.retain(|it| {
            chosen.iter().flat_map(|it| it.paths()).any(|path| Path::new(&it.path).starts_with(path))
        });
    }
    if !chosen.is_empty() {
        transaction.welcome()?;
    }

    let scopes = transaction.scopes()?;
    let (mut entries, mut done) = (Vec::new(), BTreeSet::new());
    for copies in chosen {
        if copies.paths().any(|path| done.contains(path)) {
            continue;
        }
        let others: Vec<_> = rivals(&found, copies).collect();
        let rival = installed_rival(&transaction, &scopes, copies)?;
        let path = path_key(&copies.places[0].1);
        if let Some(other) = others.first().filter(|_| !by_path(copies)) {
            let (message, hint) = (
                "{path} and {other} are different copies of {name}.",
                "Compare them, and adopt the one that is to be the version by its path.",
            );
            let (name, other) = (&copies.name, &other.places[0].1);
            let compare = api::GetFolderDiff { folder: path.clone().into(), against: Some(other.clone()) };
            let choice =
                problem!("copies_differ", message, hint, path = path, other = other.display(), name = name);
            if !request.all {
                let mut choice = choice.about(name).with_fix(api::FixKind::Compare, compare);
                for copy in [copies].into_iter().chain(others.iter().copied()) {
                    let skills = vec![path_key(&copy.places[0].1)];
                    choice = choice
                        .with_fix(api::FixKind::Adopt, api::Adopt { skills, all: false, ..request.clone() });
                }
                return Err(choice.into());
            }
            let reason = format!(
                "It differs from {}. Adopt the one that is to be the version by its path.",
                other.display()
            );
            skipped.push(Skipped { path, reason });
        } else if rival.is_some() && !by_path(copies) && !by_name(copies) {
            let name = &copies.name;
            let reason = format!(
                "Your agents get another {name}. Adopted by its path, it shows as changes to that one."
            );
            skipped.push(Skipped { path, reason });
        } else {
            let places = others.iter().chain([&copies]).flat_map(|it| it.places.clone()).collect::<Vec<_>>();
            entries.push(take(&mut transaction, &scopes, copies, &places, rival, request.own)?);
            done.extend(places.into_iter().map(|(_, path)| path));
        }
    }
    let skills = transaction.skills_of(&entries)?;
    let names: Vec<_> = names_of(&entries).into_iter().collect::<BTreeSet<_>>().into_iter().collect();
    let wording = match (names.is_empty(), request.own) {
        (true, _) => wording!("There was nothing to adopt"),
        (false, true) => {
            Wording::counted(&names, "Made {name} your own skill", "Made {count} skills your own")
        }
        (false, false) => Wording::counted(&names, "Adopted {name}", "Adopted {count} skills"),
    };
    Ok(Adopted { skills, skipped, outcome: transaction.commit(wording)? })
}

fn not_unmanaged(yard: &Yard, typed: &str, skipped: &[Skipped]) -> crate::Error {
    let path = resolve(&yard.config.absolute(Path::new(typed)));
    let is_meant = |it: &&Skipped| {
        Path::new(&it.path).parent().is_some_and(|folder| resolve(folder) == path || folder.ends_with(typed))
    };
    match skipped.iter().find(is_meant) {
        Some(it) => problem!(
            "not_unmanaged",
            "{path} cannot be used. {reason}",
            "",
            path = it.path,
            reason = it.reason
        ),
        None => problem!(
            "not_unmanaged",
            "No agent's folder has an unmanaged skill \"{name}\".",
            "`skillyard adopt --list` shows what can be adopted.",
            name = typed
        ),
    }
    .into()
}

/// Copies that differ from what the project gets show as changes to that.
pub fn adopt_into_project(transaction: &mut Transaction, scopes: &Scopes, copies: &Copies) -> Result<()> {
    let rival = installed_rival(transaction, scopes, copies)?;
    take(transaction, scopes, copies, &copies.places, rival, false).map(drop)
}

/// `places` get the version that `copies` are, or else `rival`, as their base.
fn take(
    transaction: &mut Transaction,
    scopes: &Scopes,
    copies: &Copies,
    places: &[(Scope, PathBuf)],
    rival: Option<Head>,
    is_own: bool,
) -> Result<Entry> {
    let name = &copies.name;
    let existing = transaction.state.get::<Install>(name)?;
    let (entry, version) = match rival {
        _ if is_own => own_version(transaction, copies)?,
        Some(version) => {
            let entries = transaction.entries(name)?;
            (transaction.owner(&entries, &version.tree)?.unwrap_or(&entries[0]).clone(), version)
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
    let adopted = transaction.require_version(&entry, &version.label)?;
    if is_global {
        let is_latest = transaction.latest(name)?.is_some_and(|latest| latest.tree == version.tree);
        install.pin = if is_latest { None } else { Some(transaction.pin_for(adopted.clone(), None)?) };
        transaction.put(&install)?;
    }

    let mut by_scope = BTreeMap::<_, Vec<_>>::new();
    places.iter().for_each(|(scope, path)| by_scope.entry(scope).or_default().push(path.clone()));
    for (scope, paths) in by_scope {
        take_folders(transaction, scopes, &install, scope, &paths, &version)?;
        // Agents have it already.
        transaction.approve(name, &version, scope)?;
        if let Some(project) = scope {
            let is_pinned = !transaction.holds_its_name(&entry)?;
            declare(transaction, project, &paths, &adopted, is_pinned)?;
        }
    }
    transaction.warn_of_overridden_pins(std::slice::from_ref(name))?;
    Ok(transaction.state.get(&entry.id)?.unwrap_or(entry))
}

fn own_version(transaction: &mut Transaction, copies: &Copies) -> Result<(Entry, Head)> {
    let name = &copies.name;
    if !can_be_own(transaction, name)? {
        let hint = "Adopt the folder, and publish its changes.";
        refuse!("name_in_use", "Your agents already get a skill called {name}.", hint, name = name);
    }
    let entry = transaction.add_own_version(name, &copies.tree, "", None)?;
    let version = transaction.version_at(&entry, None)?;
    Ok((entry, version))
}

/// The version in the Library that the copies are, made now unless it is there.
fn library_version(transaction: &mut Transaction, copies: &Copies) -> Result<(Entry, Head)> {
    let name = &copies.name;
    let is_idle = transaction.state.get::<Install>(name)?.is_none();
    let entries = transaction.entries(name)?;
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
    if transaction.state.get::<Source>(&source.id)?.is_none() {
        transaction.state.put_unlogged(&source)?;
    }
    let is_same_skill =
        |entry: &&Entry| is_idle && provenance.is_some() && entry.source.as_ref() == Some(&source.id);
    let mut entry = match entries.iter().find(is_same_skill) {
        Some(entry) => entry.clone(),
        None => Entry {
            path: provenance.and_then(|it| it.path.clone()),
            ..transaction.new_entry(&source.id, name)?
        },
    };
    // A project's own copy takes the name from no other skill.
    entry.is_guest = !copies.is_global()
        && entries.iter().any(|it| it.id != entry.id && (!is_idle || it.origin != Origin::Imported));
    let head = Head::imported(&copies.tree);
    entry.head = Some(head.clone());
    let edited =
        provenance.filter(|_| copies.looks_edited).map(|it| EditedCopy { original_hash: it.hash.clone() });
    transaction.add_version(&entry, &head, Version { edited, ..Version::default() })?;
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
    version: &Head,
) -> Result<()> {
    let name = &install.name;
    let had = transaction.state.placed::<Place>(name, scope)?;
    let mut paths = paths.to_vec();
    paths.sort_by_key(|path| {
        (path.is_symlink(), crate::files::aim_of(path).is_some_and(|aim| aim.is_symlink()))
    });
    let mut folders = Vec::<&PathBuf>::new();
    for path in &paths {
        let mut place =
            Place { name: name.clone(), scope: scope.clone(), path: path.clone(), target: None, work: None };
        if let Some(folder) = folders.iter().find(|folder| resolve(folder) == resolve(path)) {
            place.target = Some((*folder).clone());
        } else {
            place.target = path.is_symlink().then(|| resolve(path));
            place.work = Some(work_at(transaction, name, version)?);
            folders.push(path);
        }
        transaction.take_over(&place)?;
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
    let name = &version.name;
    let manifest = transaction.manifest(project)?;
    if manifest.locked(name).is_none_or(|locked| locked.tree != version.tree) {
        let pin = is_pinned.then(|| transaction.pin_for(version.clone(), Some(&manifest))).transpose()?;
        transaction.declare(project, name, Some(Declared { pin }))?;
        transaction.lock_at(project, &transaction.manifest(project)?, version)?;
    }
    let mut folders = Vec::new();
    for path in paths {
        let is_folder = transaction.state.get::<Place>(&path_key(path))?.is_some_and(|it| it.work.is_some());
        if is_folder && !tracked_files(&transaction.config, project, &resolve(path)).is_empty() {
            folders.extend(vendor::relative(project, path));
        }
    }
    let old = transaction.manifest(project)?.lock.remove(name);
    if let Some(old) = old.filter(|old| old.vendored.is_none() && !folders.is_empty()) {
        let vendored = Some(Vendored::of(transaction, name, &version.tree, folders)?);
        transaction.set_locked(project, name, Some(old.clone()), Some(Locked { vendored, ..old }));
    }
    Ok(())
}
