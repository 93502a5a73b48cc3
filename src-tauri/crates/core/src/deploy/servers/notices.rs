//! What the user is told of servers' entries.

use super::definition::{Definition, server_name};
use super::entries::Plan;
use super::records::{Check, Registration, digest_key, entry_key};
use super::wanted;
use crate::Result;
use crate::agents::{self, ConfigFile, format_of};
use crate::api::{self, Code, FixKind, LinkAction, LinkChange, Problem, ServerStatus};
use crate::config::paths::resolve;
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::versions;
use crate::library::Library;
use std::collections::BTreeSet;
use std::path::Path;

pub fn not_approved(name: &str, version: &str) -> Problem {
    let message = phrase!(
        "The MCP server in version {version} of {name} is not approved on this machine, so agents do not get it."
    );
    let request = api::GetServer { name: name.to_owned(), version: Some(version.to_owned()) };
    problem!(
        Code::ServerNotApproved,
        message,
        "Look at what it runs, and approve it.",
        name = name,
        version = version
    )
    .about(name)
    .with_fix(FixKind::ApproveServer, request)
}

/// Of the versions of a skill that are in use, in `project` or anywhere.
fn of_versions(
    library: &Library,
    scopes: &Scopes,
    name: &str,
    project: Option<&Path>,
) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    let given = versions(library, scopes, name)?.into_iter();
    for target in
        given.filter(|it| project.is_none() || it.scope.as_deref() == project).filter_map(|it| it.target)
    {
        let problem = match Definition::of(library, name, &target) {
            Ok(None) => None,
            Ok(Some(definition)) if definition.is_approved(library, name)? => {
                let check = library.state.get::<Check>(&digest_key(name, &definition.digest()))?;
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
pub fn of_links(library: &Library, scopes: &Scopes, links: &[LinkChange]) -> Result<Vec<Problem>> {
    let names: BTreeSet<_> =
        links.iter().filter(|it| it.action != LinkAction::Remove).map(|it| &it.skill).collect();
    Ok(names
        .into_iter()
        .map(|name| of_versions(library, scopes, name, None))
        .collect::<Result<Vec<_>>>()?
        .concat())
}

/// In `project`, or everywhere.
pub fn of_servers(
    library: &Library,
    scopes: &Scopes,
    names: &BTreeSet<String>,
    project: Option<&Path>,
) -> Result<Vec<Problem>> {
    let plan = Plan::new(library, scopes, &wanted::all_entries(library)?)?;
    let mut problems = Vec::new();
    for change in plan.changes() {
        let (code, message) = match change.action {
            LinkAction::Create => (Code::EntryMissing, phrase!("The entry for {name} in {path} is missing.")),
            LinkAction::Move => {
                (Code::EntryOutdated, phrase!("The entry for {name} in {path} is out of date."))
            }
            LinkAction::Remove => (Code::EntryUnwanted, phrase!("{name} is still registered in {path}.")),
        };
        let hint = phrase!("Skillyard can fix the entry for you.");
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
        problems.extend(of_versions(library, scopes, name, project)?);
    }
    Ok(problems)
}

/// The relays for these skills in a project's files that were not written here, as in a clone.
pub fn left_behind(
    library: &Library,
    scopes: &Scopes,
    project: &Path,
    names: &[&str],
) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for format in agents::with_mcp().into_iter().filter_map(|agent| format_of(agent)) {
        let path = resolve(&format.path(&library.config, &scopes.roster.settings.env, Some(project)));
        let Ok(file) = ConfigFile::read(&path, format) else { continue };
        for &name in names {
            let is_relay = file.entry(name).is_some_and(|entry| {
                format.words(&entry.value).get(1..4).is_some_and(|words| words == ["server", "relay", name])
            });
            if is_relay && library.state.get::<Registration>(&entry_key(name, &path))?.is_none() {
                let message =
                    phrase!("The entry for {name} in {path} was not written on this machine, so it stays.");
                let hint =
                    phrase!("Delete it yourself. It offers no tools while the server is not enabled there.");
                let problem = problem!(Code::EntryStays, message, hint, name = name, path = path.display());
                problems.push(problem.warning().at(&path));
            }
        }
    }
    Ok(problems)
}
