//! Why a project does not get what it declares.

use super::{lock_checks, restore};
use crate::Result;
use crate::api::{self, Code, FixKind, Problem};
use crate::deploy::folders::project_git::{self, Mismatch};
use crate::deploy::folders::{Scopes, of_folders, wanted};
use crate::deploy::servers::notices;
use crate::deploy::waiting::{self, needs_approval};
use crate::deploy::{connections, pins, vendor};
use crate::features::skills;
use crate::library::locks::locking;
use crate::library::notices::{disabled, syncable};
use crate::library::{Library, siblings};
use crate::storage::manifest::Manifest;
use crate::storage::state::{Install, LeftAlone, Project, Worktree, path_key};
use skillyard_skill::link_name;
use std::collections::BTreeMap;
use std::path::Path;

pub fn of_manifest(library: &Library, scopes: &Scopes, path: &Path) -> Result<Vec<Problem>> {
    let project = || path.to_owned();
    let manifest = match scopes.projects.get(path) {
        Some(Ok(manifest)) => manifest,
        Some(Err(problem)) if problem.code == Code::ProjectMissing => {
            return Ok(vec![
                problem.clone().with_fix(FixKind::ForgetProject, api::ForgetProject { project: project() }),
            ]);
        }
        unreadable => return Ok(unreadable.and_then(|it| it.clone().err()).into_iter().collect()),
    };
    let id = scopes.project_id(path);
    let mut problems = Vec::new();
    let lacking: BTreeMap<_, _> = restore::lacking(library, manifest)?.into_iter().collect();
    for (name, declared) in &manifest.skills {
        let version = declared.pin.clone().unwrap_or_default();
        let fault = |code, message, hint| {
            problem!(code, message, hint, project = id, name = name, version = version).about(name)
        };
        let problem = if let Some(locked) = lacking.get(name) {
            vendor::lacking(library, path, name, locked)?
        } else if library.active_skill(name)?.is_none_or(|holder| holder.head.is_none()) {
            let message = phrase!("{project} declares {name}, which is not in the Library.");
            fault(Code::UnknownSkill, message, phrase!("Add its source, or take it out of the project."))
                .with_fix(
                    FixKind::Undeclare,
                    api::UndeclareSkills { project: project(), skills: vec![name.clone()] },
                )
        } else if declared.pin.is_some()
            && manifest.locked(name).is_none()
            && library.labelled(name, &version)?.is_none()
        {
            let message = phrase!("{project} pins {name} at {version}, which the Library does not have.");
            fault(Code::UnknownVersion, message, phrase!("Pin another version, or follow the latest."))
                .with_fix(
                    FixKind::Unpin,
                    api::Pin { skill: name.clone(), version: None, project: Some(project()) },
                )
        } else {
            match library.state.get::<Install>(name)? {
                None if !library.state.placed::<LeftAlone>(name, &Some(project()))?.is_empty() => continue,
                None => syncable(
                    fault(
                        Code::NotInstalled,
                        phrase!("{project} declares {name}, which is not installed."),
                        phrase!("Sync the project."),
                    ),
                    path,
                ),
                Some(install) if install.enabled => continue,
                Some(_) => disabled(name),
            }
        };
        problems.push(problem.at(path));
    }
    problems.extend(undeclared_siblings(library, manifest, path, &id)?);
    Ok(problems)
}

fn undeclared_siblings(
    library: &Library,
    manifest: &Manifest,
    path: &Path,
    id: &str,
) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (name, locked) in manifest.lock.iter().filter(|(_, locked)| library.repo.has(&locked.tree)) {
        let mut siblings = siblings::needed_siblings(library, name, &locked.tree)?;
        siblings
            .retain(|sibling| manifest.skills.contains_key(name) && !manifest.skills.contains_key(sibling));
        for sibling in siblings {
            let message = phrase!("{name} needs {other}, which {project} does not declare.");
            let hint = phrase!("Add it to the project.");
            let problem =
                problem!(Code::SiblingUndeclared, message, hint, name = name, other = sibling, project = id);
            let declare = api::DeclareSkills { project: path.to_owned(), skills: vec![sibling] };
            problems.push(problem.with_fix(FixKind::Declare, declare).warning().about(name).at(path));
        }
    }
    Ok(problems)
}

/// An error for each version that the project is without, and a warning for each that it would move to.
pub fn unapproved(library: &Library, scopes: &Scopes, path: &Path) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for name in scopes.manifest(path).into_iter().flat_map(|manifest| manifest.skills.keys()) {
        let here = |moves| -> Result<_> {
            Ok(waiting::waiting(library, scopes, name, moves)?
                .into_iter()
                .find(|it| it.projects.iter().any(|it| it == path)))
        };
        if let Some(mut request) = here(true)? {
            if request.more.is_none() {
                request.projects.retain(|project| project == path);
            }
            let problem = needs_approval(request);
            problems.push(if here(false)?.is_some() { problem } else { problem.warning() });
        }
    }
    Ok(problems)
}

/// What the manifest declares is required. What only a skill names is not handed to a run.
fn of_connections(
    library: &Library,
    scopes: &Scopes,
    path: &Path,
    manifest: &Manifest,
) -> Result<Vec<Problem>> {
    let named = connections::of_project(library, scopes, path)?;
    let mut problems = connections::missing(library, &named)?;
    let declared: Vec<_> = manifest.connects.iter().filter_map(|name| link_name(name)).collect();
    for name in named.into_iter().filter(|name| !declared.contains(name)) {
        let message =
            phrase!("A skill of the project uses {connection}, which the project does not declare.");
        let problem = problem!(
            Code::ConnectionUndeclared,
            message,
            "Agents that Skillyard starts there cannot use it.",
            connection = name
        );
        let declare = api::DeclareConnections { project: path.to_owned(), connections: vec![name], on: true };
        problems.push(problem.warning().with_fix(FixKind::DeclareConnection, declare));
    }
    Ok(problems)
}

fn of_stages(scopes: &Scopes, path: &Path, manifest: &Manifest) -> Vec<Problem> {
    let project = || path.to_owned();
    let mut problems = manifest.faults();
    for problem in problems.iter_mut().filter(|problem| problem.code == Code::UndeclaredInStage) {
        let declare =
            api::DeclareSkills { project: project(), skills: Vec::from_iter(problem.skill.clone()) };
        *problem = problem.clone().with_fix(FixKind::Declare, declare);
    }
    if let Some(id) = scopes.stages.get(path).filter(|_| scopes.stage_in_use(path).is_none()) {
        let message = phrase!(
            "The stage in use, {stage}, is no longer in skillyard.json, so the project has all its skills."
        );
        let problem = problem!(Code::UnknownStage, message, "Use another stage, or none.", stage = id);
        problems.push(
            problem.at(path).with_fix(FixKind::ClearStage, api::UseStage { project: project(), stage: None }),
        );
    }
    problems
}

/// A version that has been shared since it was locked needs no copy in the project.
fn with_shared_source(
    library: &Library,
    manifest: &Manifest,
    path: &Path,
    problem: Problem,
) -> Result<Problem> {
    let name = problem.skill.clone().unwrap_or_default();
    let locked = manifest.locked(&name).filter(|locked| !locked.is_portable());
    let version = locked.map_or(Ok(None), |locked| library.version_with(&name, &locked.head()))?;
    if !version
        .map_or(Ok(false), |it| locking::as_locked(library, path, &it, false).map(|it| it.is_portable()))?
    {
        return Ok(problem);
    }
    let problem = Problem { fixes: Vec::new(), ..problem };
    Ok(syncable(
        problem.with_hint(phrase!("Your team has it now. Sync the project, and commit the lock.")),
        path,
    ))
}

pub fn of_git(library: &Library, project: &Path) -> Result<Option<Problem>> {
    let fault = |code, message, hint, path: &Path| {
        problem!(code, message, hint, path = path.display()).warning().at(path)
    };
    Ok(project_git::mismatch(library, project)?.map(|mismatch| match mismatch {
        Mismatch::LinkCommitted(path) => fault(
            Code::LinkInGit,
            phrase!("The link {path} is in git, and leads nowhere on another machine."),
            phrase!("Take the project's links out with `git rm --cached`, and sync."),
            &path,
        ),
        Mismatch::NotExcluded(path) => {
            let message = phrase!("Git would commit {path}, though the project keeps no copy of that skill.");
            syncable(
                fault(Code::LinkInGit, message, phrase!("Syncing the project keeps it out of git."), &path),
                project,
            )
        }
        Mismatch::Ignored(path) => {
            let message = phrase!("Git ignores {path}, so teammates would not get it.");
            syncable(
                fault(Code::NotPortable, message, phrase!("Syncing the project lets git see it."), &path),
                project,
            )
        }
    }))
}

/// All that keeps a project from being, here and for a teammate, what its files say.
pub fn of_project(library: &Library, scopes: &Scopes, path: &Path) -> Result<Vec<Problem>> {
    let mut problems = of_manifest(library, scopes, path)?;
    if let Some(manifest) = scopes.manifest(path) {
        let mut disagreements = lock_checks::disagreements(path, manifest);
        // What cannot be found cannot be locked either.
        disagreements.retain(|it| problems.iter().all(|other| other.skill != it.skill || !other.is_error()));
        problems.extend(disagreements);
        problems.extend(unapproved(library, scopes, path)?);
        problems.extend(lock_checks::changed_files(library, scopes, path, manifest)?);
        problems.extend(of_connections(library, scopes, path, manifest)?);
        problems.extend(of_stages(scopes, path, manifest));
        problems.extend(lock_checks::diverged(library, manifest)?);
        // Only who has a version can vendor it.
        let lacking = restore::lacking(library, manifest)?;
        let is_here = |it: &Problem| lacking.iter().all(|(name, _)| it.skill.as_ref() != Some(name));
        for problem in lock_checks::unportable(path, manifest).into_iter().filter(is_here) {
            problems.push(with_shared_source(library, manifest, path, problem)?);
        }
    }
    problems.extend(of_git(library, path)?);
    let names = wanted::names_in(library, path)?;
    let links =
        of_folders(library, scopes, &names)?.into_iter().filter(|(scope, _)| scope.as_deref() == Some(path));
    problems.extend(links.map(|(_, it)| if it.fixes.is_empty() { syncable(it, path) } else { it }));
    problems.extend(notices::of_servers(library, scopes, &names, Some(path))?);
    for name in &names {
        let withdrawn = skills::withdrawn_in_use(library, scopes, name)?.into_iter();
        let here = withdrawn.filter(|problem| problem.path.as_deref() == Some(path));
        problems.extend(here.map(|problem| Problem { severity: api::Severity::Error, ..problem }));
    }
    let not_held = pins::problems(library, scopes, &names)?.into_iter();
    problems.extend(not_held.filter(|(project, _)| project == path).map(|(_, problem)| problem));
    if !names.is_empty()
        && !problems.iter().any(Problem::is_error)
        && library.state.get::<Project>(&path_key(path))?.is_none()
        && library.state.get::<Worktree>(&path_key(path))?.is_none()
    {
        let message = phrase!("This folder was moved or copied, so its skills are not kept up to date.");
        problems.push(syncable(problem!(Code::NotSynced, message, "").warning().at(path), path));
    }
    problems.sort_by_key(|problem| problem.severity);
    Ok(problems)
}
