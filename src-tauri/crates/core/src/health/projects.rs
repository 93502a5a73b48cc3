//! Why a project does not get what it declares.

use super::links::of_links;
use crate::api::{self, FixKind, Problem};
use crate::links::Scopes;
use crate::state::Install;
use crate::{Result, Yard};
use std::path::Path;

pub fn disabled(name: &str) -> Problem {
    let enable = api::SetEnabled { skills: vec![name.to_owned()], on: true, install: false };
    let problem = problem!("disabled", "{name} is disabled, so no agent gets it.", "", name = name);
    problem.warning().about(name).with_fix(FixKind::Enable, enable)
}

fn syncable(problem: Problem, project: &Path) -> Problem {
    problem.with_fix(FixKind::SyncProject, api::SyncProject { project: project.to_owned() })
}

pub fn of_manifest(yard: &Yard, scopes: &Scopes, path: &Path) -> Result<Vec<Problem>> {
    let project = || path.to_owned();
    let manifest = match scopes.projects.get(path) {
        Some(Ok(manifest)) => manifest,
        Some(Err(problem)) if problem.code == "project_missing" => {
            return Ok(vec![
                problem.clone().with_fix(FixKind::ForgetProject, api::ForgetProject { project: project() }),
            ]);
        }
        unreadable => return Ok(unreadable.and_then(|it| it.clone().err()).into_iter().collect()),
    };
    let id = scopes.project_id(path);
    let mut problems = Vec::new();
    for (name, declared) in &manifest.skills {
        let version = declared.pin.clone().unwrap_or_default();
        let fault = |code, message, hint| {
            problem!(code, message, hint, project = id, name = name, version = version).about(name)
        };
        let problem = if yard.holder(name)?.is_none_or(|holder| holder.head.is_none()) {
            let message = "{project} declares {name}, which is not in the Library.";
            fault("unknown_skill", message, "Add its source, or take it out of the project.").with_fix(
                FixKind::Undeclare,
                api::UndeclareSkills { project: project(), skills: vec![name.clone()] },
            )
        } else if declared.pin.is_some() && yard.labelled(name, &version)?.is_none() {
            let message = "{project} pins {name} at {version}, which the Library does not have.";
            fault("unknown_version", message, "Pin another version, or follow the latest.").with_fix(
                FixKind::Unpin,
                api::Pin { skill: name.clone(), version: None, project: Some(project()) },
            )
        } else {
            match yard.state.get::<Install>(name)? {
                None => syncable(
                    fault(
                        "not_installed",
                        "{project} declares {name}, which is not installed.",
                        "Sync the project.",
                    ),
                    path,
                ),
                Some(install) if install.enabled => continue,
                Some(_) => disabled(name),
            }
        };
        problems.push(problem.at(path));
    }
    Ok(problems)
}

/// The manifest's problems, and those of the project's links and pins.
pub fn of_project(yard: &Yard, scopes: &Scopes, path: &Path) -> Result<Vec<Problem>> {
    let mut problems = of_manifest(yard, scopes, path)?;
    let names = yard.names_in(path)?;
    let links =
        of_links(yard, scopes, &names)?.into_iter().filter(|(scope, _)| scope.as_deref() == Some(path));
    problems.extend(links.map(|(_, it)| if it.fixes.is_empty() { syncable(it, path) } else { it }));
    let id = scopes.project_id(path);
    for name in &names {
        let overridden = yard.overridden_pins(scopes, name)?.into_iter();
        problems.extend(overridden.filter(|problem| problem.wording.values.get("project") == Some(&id)));
    }
    Ok(problems)
}
