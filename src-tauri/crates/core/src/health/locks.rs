//! Where a project's lock, its manifest and its files disagree.

use super::projects::syncable;
use crate::api::{self, FixKind, Problem};
use crate::links::{Scopes, Target, assignments, edits_waiting};
use crate::lock::{LOCK, Locked, Provider, vendor};
use crate::manifest::Manifest;
use crate::{Result, Yard, store};
use std::path::Path;

fn vendoring(project: &Path, name: &str) -> api::VendorSkills {
    api::VendorSkills { project: project.to_owned(), skills: vec![name.to_owned()], off: false }
}

pub fn vendored_changed(project: &Path, name: &str) -> Problem {
    let path = vendor::folder(project, name);
    let message = "The vendored copy of {name} at {path} is not the locked version.";
    let hint = "Take it back from git. To keep the changes, make them in the skill's draft and publish.";
    problem!("files_changed", message, hint, name = name, path = path.display())
        .about(name)
        .at(path)
        .with_fix(FixKind::MoveAside, vendoring(project, name))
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

/// Vendored copies and linked versions whose files are not the locked ones.
pub fn changed_files(
    yard: &Yard,
    scopes: &Scopes,
    project: &Path,
    manifest: &Manifest,
) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (name, locked) in manifest.skills.keys().filter_map(|name| Some((name, manifest.locked(name)?))) {
        if locked.vendored.is_some() && !vendor::is_intact(yard, project, name, locked)? {
            problems.push(vendored_changed(project, name));
        }
        let assignment =
            assignments(yard, scopes, name)?.into_iter().find(|it| it.scope.as_deref() == Some(project));
        let version = match assignment.and_then(|it| it.target) {
            Some(Target::Version(version)) => version,
            Some(Target::Draft) => {
                let message = "The project is trying the draft of {name}, not the locked version.";
                let stop = api::TryDraft { name: name.clone(), on: false, project: Some(project.to_owned()) };
                let problem = problem!("trying_draft", message, "", name = name).warning().about(name);
                problems.push(problem.with_fix(FixKind::StopTrying, stop));
                continue;
            }
            None => continue,
        };
        let folder = store::folder(&yard.config, name, &version);
        if !folder.is_dir() {
            continue;
        }
        let drift = store::drift(&yard.repo, &folder, &yard.repo.listing(&version.tree)?)?;
        let changed = |message, path: &String| {
            problem!("files_changed", message, "", name = name, path = path).about(name)
        };
        if let Some(path) = drift.changed.keys().next() {
            let problem = changed("{path} of {name} was edited through a link, and is not as locked.", path);
            problems.push(Problem { fixes: edits_waiting(name).fixes, ..problem });
        }
        if let Some(path) = drift.missing.first() {
            problems.push(super::skills::repairable(changed(
                "{path} of {name} was deleted through a link.",
                path,
            )));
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
    let repository = git2::Repository::discover(project).ok();
    let problem = |(name, locked): (&String, &Locked)| {
        if !locked.is_portable() {
            let message = "Teammates cannot fetch this version of {name}.";
            let problem =
                problem!("not_portable", message, "Vendor it, to keep a copy in the project.", name = name);
            // Outside git there may be no teammates.
            let problem = if repository.is_some() { problem.warning() } else { problem.note() };
            return Some(problem.about(name).with_fix(FixKind::Vendor, vendoring(project, name)));
        }
        let path = ignored_file(repository.as_ref().filter(|_| locked.vendored.is_some())?, project, name)?;
        let (message, hint) =
            ("Git ignores {path}, so teammates would not get it.", "Add it with `git add --force`.");
        Some(problem!("not_portable", message, hint, path = path.display()).warning().about(name).at(path))
    };
    manifest.lock.iter().filter(|(name, _)| manifest.locked(name).is_some()).filter_map(problem).collect()
}

fn ignored_file(repository: &git2::Repository, project: &Path, name: &str) -> Option<std::path::PathBuf> {
    let (top, index) = (crate::files::resolve(repository.workdir()?), repository.index().ok()?);
    let folder = vendor::folder(project, name);
    let files =
        crate::files::walk(&folder, "", Path::new("")).files.into_iter().map(|file| folder.join(file));
    files.into_iter().find(|file| {
        let is_lost = |path: &Path| {
            index.get_path(path, 0).is_none() && repository.is_path_ignored(path).unwrap_or(false)
        };
        file.strip_prefix(&top).is_ok_and(is_lost)
    })
}
