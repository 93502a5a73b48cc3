//! What is wrong with servers and their entries.

use super::configs::{AGENTS, ConfigFile, format_of};
use super::records::{Check, Registration, digest_key, entry_key};
use super::{Definition, Plan, Selection, Tool, review_tools, server_name};
use crate::api::{self, FixKind, LinkAction, LinkChange, Problem, ServerStatus};
use crate::files::resolve;
use crate::folders::{Scopes, versions};
use crate::{Result, Yard};
use std::collections::BTreeSet;
use std::path::Path;

pub fn not_approved(name: &str, version: &str) -> Problem {
    let message = "The MCP server in version {version} of {name} is not approved on this machine, so agents do not get it.";
    let request = api::GetServer { name: name.to_owned(), version: Some(version.to_owned()) };
    problem!(
        "server_not_approved",
        message,
        "Look at what it runs, and approve it.",
        name = name,
        version = version
    )
    .about(name)
    .with_fix(FixKind::ApproveServer, request)
}

pub fn tools_changed(name: &str, approved: &Definition, listed: &[Tool]) -> Option<Problem> {
    let count = review_tools(listed, Some(approved)).iter().filter(|tool| tool.change.is_some()).count();
    let message = "The tools of {name} have changed since they were approved.";
    let hint = "Until you approve again, agents get only those that are as they were.";
    let request = api::ReviewServer { name: Some(name.to_owned()), ..Default::default() };
    (count > 0).then(|| {
        problem!("tools_changed", message, hint, name = name)
            .about(name)
            .with_fix(FixKind::ReviewTools, request)
    })
}

/// Of the versions of a skill that are in use, in `project` or anywhere.
fn of_versions(yard: &Yard, scopes: &Scopes, name: &str, project: Option<&Path>) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    let given = versions(yard, scopes, name)?.into_iter();
    for target in
        given.filter(|it| project.is_none() || it.scope.as_deref() == project).filter_map(|it| it.target)
    {
        let problem = match Definition::of(yard, name, &target) {
            Ok(None) => None,
            Ok(Some(definition)) if definition.is_approved(yard, name)? => {
                let check = yard.state.get::<Check>(&digest_key(name, &definition.digest()))?;
                // Other faults may have passed, and only a ping can tell.
                check
                    .filter(|check| check.status == ServerStatus::ToolsChanged)
                    .and_then(|check| check.problem)
            }
            Ok(Some(_)) => Some(
                server_name(name).map_or_else(|it| it.into_problem(), |_| not_approved(name, target.label())),
            ),
            Err(error) => Some(error.into_problem()),
        };
        problems.extend(problem.map(Problem::warning).filter(|problem| !problems.contains(problem)));
    }
    Ok(problems)
}

/// Of the skills that an operation links anew.
pub fn of_links(yard: &Yard, scopes: &Scopes, links: &[LinkChange]) -> Result<Vec<Problem>> {
    let names: BTreeSet<_> =
        links.iter().filter(|it| it.action != LinkAction::Remove).map(|it| &it.skill).collect();
    Ok(names
        .into_iter()
        .map(|name| of_versions(yard, scopes, name, None))
        .collect::<Result<Vec<_>>>()?
        .concat())
}

/// In `project`, or everywhere.
pub fn of_servers(
    yard: &Yard,
    scopes: &Scopes,
    names: &BTreeSet<String>,
    project: Option<&Path>,
) -> Result<Vec<Problem>> {
    let plan = Plan::new(yard, scopes, &Selection::all(yard)?)?;
    let mut problems = Vec::new();
    for change in plan.changes() {
        let (code, message) = match change.action {
            LinkAction::Create => ("entry_missing", "The entry for {name} in {path} is missing."),
            LinkAction::Move => ("entry_outdated", "The entry for {name} in {path} is out of date."),
            LinkAction::Remove => ("entry_unwanted", "{name} is still registered in {path}."),
        };
        let hint = "Mending the links sets this right.";
        let problem = problem!(code, message, hint, name = change.server, path = change.path.display());
        problems.push(problem.at(change.path).with_fix(FixKind::Repair, api::Repair {}));
    }
    problems.extend(plan.report.warnings.into_iter().chain(plan.report.failures));
    if let Some(project) = project {
        let has_entries = plan.entries.iter().any(|entry| entry.project.as_deref() == Some(project));
        problems
            .retain(|problem| problem.path.as_ref().map_or(has_entries, |path| path.starts_with(project)));
    }
    for name in names {
        problems.extend(of_versions(yard, scopes, name, project)?);
    }
    Ok(problems)
}

/// The relays for these skills in a project's files that were not written here, as in a clone.
pub fn left_behind(yard: &Yard, scopes: &Scopes, project: &Path, names: &[&str]) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for format in AGENTS.iter().filter_map(|agent| format_of(agent)) {
        let path = resolve(&format.path(&yard.config, &scopes.roster.settings.env, Some(project)));
        let Ok(file) = ConfigFile::read(&path, format) else { continue };
        for &name in names {
            let is_relay = file.entry(name).is_some_and(|entry| {
                format.words(&entry.value).get(1..4).is_some_and(|words| words == ["server", "relay", name])
            });
            if is_relay && yard.state.get::<Registration>(&entry_key(name, &path))?.is_none() {
                let message = "The entry for {name} in {path} was not written on this machine, so it stays.";
                let hint = "Delete it yourself. It offers no tools while the server is not enabled there.";
                let problem = problem!("entry_stays", message, hint, name = name, path = path.display());
                problems.push(problem.warning().at(&path));
            }
        }
    }
    Ok(problems)
}
