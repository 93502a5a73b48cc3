//! Where a project's lock, its manifest and its files disagree.

use super::projects::syncable;
use crate::api::{self, FixKind, Problem};
use crate::folders::look::Look;
use crate::folders::{Plan, Scopes, Target, assignments, notices};
use crate::lock::{LOCK, Locked, Provider, vendor};
use crate::manifest::Manifest;
use crate::state::Place;
use crate::user_git::WorkTree;
use crate::{Result, Yard};
use std::path::Path;

fn vendoring(project: &Path, name: &str) -> api::VendorSkills {
    api::VendorSkills { project: project.to_owned(), skills: vec![name.to_owned()], off: false }
}

pub fn vendored_changed(project: &Path, name: &str, locked: &Locked) -> Problem {
    let path = locked.copies(project, name).into_iter().next().unwrap_or_default();
    let message = "The vendored copy of {name} at {path} is not the locked version.";
    let hint = "Take it back from git. To keep the changes, make them in the skill's draft and publish.";
    problem!("files_changed", message, hint, name = name, path = path.display()).about(name).at(path)
}

/// For a locked version that the Library lacks.
pub fn lacking(yard: &Yard, project: &Path, name: &str, locked: &Locked) -> Result<Problem> {
    let fault = |code, message, hint| {
        problem!(code, message, hint, name = name, version = locked.version).about(name)
    };
    if locked.vendored.is_some() {
        let message = "Version {version} of {name} is vendored in the project, but not installed.";
        return Ok(syncable(fault("not_installed", message, "Sync the project."), project));
    }
    if let Some(source) = locked.source.address(project) {
        let message = "Version {version} of {name} is not installed. It comes from {source}.";
        let version = &locked.version;
        let problem = problem!(
            "not_installed",
            message,
            "Sync the project.",
            name = name,
            version = version,
            source = source
        );
        return Ok(syncable(problem.about(name), project));
    }
    let problem = match locked.source {
        Provider::Builtin => fault(
            "version_unavailable",
            "Version {version} of {name} is built into another release of Skillyard.",
            "Use that release, or ask whoever has it to vendor the skill.",
        ),
        _ => fault(
            "version_unavailable",
            "Version {version} of {name} exists only on the machine where it was locked.",
            "Ask whoever added it to run `skillyard project vendor {name}`, and to commit that.",
        ),
    };
    let update = api::UpdateProject { project: project.to_owned(), skills: vec![name.to_owned()] };
    let has_namesake = yard.holder(name)?.is_some_and(|holder| holder.head.is_some());
    Ok(if has_namesake && !locked.pinned {
        problem.with_fix(FixKind::UpdateProject, update)
    } else {
        problem
    })
}

/// One problem for each skill on which the manifest and the lock disagree.
pub fn disagreements(project: &Path, manifest: &Manifest) -> Vec<Problem> {
    let declared = manifest.skills.iter().filter_map(|(name, declared)| match manifest.lock.get(name) {
        None => Some((name, "{name} is declared, but not in the lock.")),
        Some(locked) if locked.serves(declared) && locked.pinned == declared.pin.is_some() => None,
        Some(_) => Some((name, "The manifest asks for {name} in another way than the lock has it.")),
    });
    let undeclared = manifest.lock.keys().filter(|name| !manifest.skills.contains_key(*name));
    let faults = declared.chain(undeclared.map(|name| (name, "{name} is in the lock, but not declared.")));
    let problem = |(name, message): (&String, &str)| {
        let problem =
            problem!("lock_outdated", message, "Sync the project, and commit the lock.", name = name);
        syncable(problem.about(name).at(project.join(LOCK)), project)
    };
    faults.map(problem).collect()
}

/// The skills whose files are not the locked ones. That is an error only where teammates would get them so.
pub fn changed_files(
    yard: &Yard,
    scopes: &Scopes,
    project: &Path,
    manifest: &Manifest,
) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (name, locked) in manifest.skills.keys().filter_map(|name| Some((name, manifest.locked(name)?))) {
        let scope = Some(project.to_owned());
        let mut places = yard.state.placed::<Place>(name, &scope)?;
        if places.is_empty() && locked.vendored.is_some() {
            // A clone has brought them.
            places = Plan::new(yard, scopes, &[name.clone()].into())?.recognised;
            places.retain(|place| place.scope == scope);
        }
        let assignment = assignments(yard, scopes, name)?.into_iter().find(|it| it.scope == scope);
        if assignment.as_ref().is_some_and(|it| it.target == Some(Target::Draft)) {
            let message = "The project is trying the draft of {name}, not the locked version.";
            let stop = api::TryDraft { name: name.clone(), on: false, project: scope };
            let problem = problem!("trying_draft", message, "", name = name).warning().about(name);
            problems.push(problem.with_fix(FixKind::StopTrying, stop));
            continue;
        }
        let is_unrecorded = places.is_empty() && !assignment.is_some_and(|it| it.is_staged_out);
        if (locked.is_vendored_out_of_sight() || locked.vendored.is_some() && is_unrecorded)
            && !vendor::is_intact(yard, project, name, locked)?
        {
            problems.push(vendored_changed(project, name, locked));
        }
        for place in places.iter().filter(|it| it.work.as_ref().is_some_and(|it| it.base.tree == locked.tree))
        {
            // One that cannot be read is told of with the changes.
            let Ok(Some(look)) = Look::at(yard, place) else { continue };
            let Some(file) = look.changed.keys().next() else { continue };
            let message = "{file} of {name} was changed in {path}, and is not as locked.";
            let problem =
                problem!("files_changed", message, "Publish the changes, or revert them.", name = name)
                    .with("file", file)
                    .with("path", place.path.display());
            let problem = notices::with_ways_out(problem.about(name).at(&place.path), place);
            let is_vendored = locked.vendored_folders(scopes, project).contains(&place.path);
            problems.push(if is_vendored { problem } else { problem.note() });
        }
    }
    Ok(problems)
}

/// The skills that a teammate has changed since the user's own version of them.
pub fn diverged(yard: &Yard, manifest: &Manifest) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (name, locked) in manifest.lock.iter().filter(|(_, it)| it.source == Provider::Custom && !it.pinned) {
        let entries = yard.entries(name)?;
        let followed = yard.followed(&entries, &locked.tree)?.filter(|it| it.id != entries[0].id);
        if let Some((theirs, base)) = followed.zip(yard.own_base(name)?)
            && base.entry == theirs.id
        {
            let message =
                "Version {version} of {name} is a teammate's, and your own {name} lacks its changes.";
            let hint = "Until you merge them, a publish does not move this project.";
            let problem =
                problem!("diverged", message, hint, name = name, version = locked.version).warning();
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
            let message = "Teammates cannot fetch this version of {name}.";
            let problem =
                problem!("not_portable", message, "Vendor it, to keep a copy in the project.", name = name);
            // Outside git there may be no teammates.
            let problem = if repository.is_some() { problem.warning() } else { problem.note() };
            return Some(problem.about(name).with_fix(FixKind::Vendor, vendoring(project, name)));
        }
        let message = "Agents in a clone with no Skillyard do not see {name}: its copy is in {folder}.";
        let hint = "Vendor it again, to move it to the folders that they read.";
        let problem = problem!("vendored_out_of_sight", message, hint, name = name, folder = vendor::FOLDER);
        let problem = problem.note().about(name).with_fix(FixKind::Vendor, vendoring(project, name));
        locked.is_vendored_out_of_sight().then_some(problem)
    };
    manifest.lock.iter().filter(|(name, _)| manifest.locked(name).is_some()).filter_map(problem).collect()
}
