//! Where a project's lock, its manifest and its files disagree.

use crate::Result;
use crate::api::{self, Code, FixKind, Problem};
use crate::deploy::folders::look::Look;
use crate::deploy::folders::wanted::{Target, assignments};
use crate::deploy::folders::{Plan, Scopes, notices};
use crate::deploy::vendor::{self, FOLDER, vendored_changed, vendoring};
use crate::library::Library;
use crate::library::locks::latest;
use crate::library::notices::syncable;
use crate::storage::lockfile::{LOCK, Locked, Provider};
use crate::storage::manifest::Manifest;
use crate::storage::state::Place;
use crate::storage::user_git::WorkTree;
use skillyard_skill::Phrase;
use std::path::Path;

/// One problem for each skill on which the manifest and the lock disagree.
pub fn disagreements(project: &Path, manifest: &Manifest) -> Vec<Problem> {
    let declared = manifest.skills.iter().filter_map(|(name, declared)| match manifest.lock.get(name) {
        None => Some((name, phrase!("{name} is declared, but not in the lock."))),
        Some(locked) if locked.serves(declared) && locked.pinned == declared.pin.is_some() => None,
        Some(_) => Some((name, phrase!("skillyard.json and the lock disagree about {name}."))),
    });
    let undeclared = manifest.lock.keys().filter(|name| !manifest.skills.contains_key(*name));
    let faults =
        declared.chain(undeclared.map(|name| (name, phrase!("{name} is in the lock, but not declared."))));
    let problem = |(name, message): (&String, Phrase)| {
        let problem =
            problem!(Code::LockOutdated, message, "Sync the project, and commit the lock.", name = name);
        syncable(problem.about(name).at(project.join(LOCK)), project)
    };
    faults.map(problem).collect()
}

/// The skills whose files are not the locked ones. That is an error only where teammates would get them so.
pub fn changed_files(
    library: &Library,
    scopes: &Scopes,
    project: &Path,
    manifest: &Manifest,
) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (name, locked) in manifest.skills.keys().filter_map(|name| Some((name, manifest.locked(name)?))) {
        let scope = Some(project.to_owned());
        let mut places = library.state.placed::<Place>(name, &scope)?;
        if places.is_empty() && locked.vendored.is_some() {
            // A clone has brought them.
            places = Plan::new(library, scopes, &[name.clone()].into())?.recognised;
            places.retain(|place| place.scope == scope);
        }
        let assignment = assignments(library, scopes, name)?.into_iter().find(|it| it.scope == scope);
        if assignment.as_ref().is_some_and(|it| it.target == Some(Target::Draft)) {
            let message = phrase!("The project is trying the draft of {name}, not the locked version.");
            let stop = api::TryDraft { name: name.clone(), on: false, project: scope };
            let problem = problem!(Code::TryingDraft, message, "", name = name).warning().about(name);
            problems.push(problem.with_fix(FixKind::StopTrying, stop));
            continue;
        }
        let is_unrecorded = places.is_empty() && !assignment.is_some_and(|it| it.is_staged_out);
        if (locked.is_vendored_out_of_sight() || locked.vendored.is_some() && is_unrecorded)
            && !vendor::is_intact(library, project, name, locked)?
        {
            problems.push(vendored_changed(project, name, locked));
        }
        for place in places.iter().filter(|it| it.work.as_ref().is_some_and(|it| it.base.tree == locked.tree))
        {
            // One that cannot be read is told of with the changes.
            let Ok(Some(look)) = Look::at(library, place) else { continue };
            let Some(file) = look.changed.keys().next() else { continue };
            let message = phrase!("{file} of {name} was changed in {path}, and is not as locked.");
            let problem =
                problem!(Code::FilesChanged, message, "Publish the changes, or revert them.", name = name)
                    .with("file", file)
                    .with("path", place.path.display());
            let problem = notices::with_ways_out(problem.about(name).at(&place.path), place);
            let is_vendored = vendor::vendored_folders(locked, scopes, project).contains(&place.path);
            problems.push(if is_vendored { problem } else { problem.note() });
        }
    }
    Ok(problems)
}

/// The skills that a teammate has changed since the user's own version of them.
pub fn diverged(library: &Library, manifest: &Manifest) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (name, locked) in manifest.lock.iter().filter(|(_, it)| it.source == Provider::Custom && !it.pinned) {
        let entries = library.entries(name)?;
        let followed = latest::followed(library, &entries, &locked.tree)?.filter(|it| it.id != entries[0].id);
        if let Some((theirs, base)) = followed.zip(library.own_base(name)?)
            && base.entry == theirs.id
        {
            let message = phrase!(
                "Version {version} of {name} is a teammate's, and your own {name} lacks its changes."
            );
            let hint = phrase!("Until you merge them, a publish does not move this project.");
            let problem =
                problem!(Code::Diverged, message, hint, name = name, version = locked.version).warning();
            problems.push(
                problem
                    .about(name)
                    .with_fix(FixKind::MergeOriginal, api::MergeOriginal { name: name.clone() }),
            );
        }
    }
    Ok(problems)
}

/// The skills that a teammate who clones the project would not get.
pub fn unportable(project: &Path, manifest: &Manifest) -> Vec<Problem> {
    let repository = WorkTree::around(project).ok().flatten();
    let problem = |(name, locked): (&String, &Locked)| {
        if !locked.is_portable() {
            let message =
                phrase!("Only this computer has this version of {name}, so teammates cannot get it.");
            let problem =
                problem!(Code::NotPortable, message, "Commit a copy with the project.", name = name);
            // Outside git there may be no teammates.
            let problem = if repository.is_some() { problem.warning() } else { problem.note() };
            return Some(problem.about(name).with_fix(FixKind::Vendor, vendoring(project, name)));
        }
        let message =
            phrase!("Agents in a clone with no Skillyard do not see {name}: its copy is in {folder}.");
        let hint =
            phrase!("Commit a copy with the project again, which moves it to the folders that they read.");
        let problem = problem!(Code::VendoredOutOfSight, message, hint, name = name, folder = FOLDER);
        let problem = problem.note().about(name).with_fix(FixKind::Vendor, vendoring(project, name));
        locked.is_vendored_out_of_sight().then_some(problem)
    };
    manifest.lock.iter().filter(|(name, _)| manifest.locked(name).is_some()).filter_map(problem).collect()
}
