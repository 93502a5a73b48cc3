//! Servers and their tools, as front ends get them.

use crate::Result;
use crate::api::{FileChange, Finding, Server, ServerStatus, ServerTool};
use crate::deploy::connections;
use crate::deploy::folders::Scopes;
use crate::deploy::servers::{Check, Definition, Plan, Tool, digest_key, launches, notices};
use crate::library::{Library, diff};
use crate::storage::state::Install;
use crate::storage::steps::Selection;

/// With `check` from a contact just now, or else as last seen.
pub fn server(
    library: &Library,
    scopes: &Scopes,
    name: &str,
    version: &str,
    definition: Definition,
    check: Option<Check>,
) -> Result<Server> {
    let digest = definition.digest();
    let is_approved = definition.is_approved(library, name)?;
    let check = check.or(library.state.get(&digest_key(name, &digest))?);
    let missing = connections::missing(library, launches::connections_of(&definition.launch))?.pop();
    let (status, problem) = match (&check, missing) {
        _ if !is_approved => (ServerStatus::NotApproved, Some(notices::not_approved(name, version))),
        (_, Some(missing)) => (ServerStatus::ConnectionMissing, Some(missing)),
        (Some(check), None) => (check.status, check.problem.clone()),
        (None, None) => (ServerStatus::Unchecked, None),
    };
    Ok(Server {
        name: name.to_owned(),
        version: version.to_owned(),
        digest,
        enabled: library.state.get::<Install>(name)?.is_some_and(|install| install.enabled),
        tools: definition.tools.iter().map(|it| tool(it, is_approved, None)).collect(),
        launch: definition.launch,
        status,
        checked: check.map(|check| check.time),
        problem,
        entries: Plan::new(library, scopes, &Selection::of([name]))?.entries,
    })
}

fn text(tool: &Tool) -> String {
    let mut definition = tool.0.clone();
    definition.sort_all_objects();
    format!("{definition:#}\n")
}

fn tool(tool: &Tool, approved: bool, change: Option<FileChange>) -> ServerTool {
    // The whole definition, since a model reads the descriptions of parameters too.
    let findings =
        skillyard_skill::review(&[(tool.name(), text(tool).as_bytes(), false)]).findings.into_iter();
    ServerTool {
        name: tool.name().to_owned(),
        description: tool.description().to_owned(),
        writes: tool.writes(),
        destructive: tool.is_destructive(),
        approved,
        change,
        hunks: Vec::new(),
        findings: findings
            .map(|it| Finding { rule: it.rule.to_owned(), path: it.path, line: it.line, excerpt: it.excerpt })
            .collect(),
    }
}

/// The tools that a server lists now, then those of `earlier` that are gone.
pub fn review_tools(listed: &[Tool], earlier: Option<&Definition>) -> Vec<ServerTool> {
    let Some(earlier) = earlier else { return listed.iter().map(|it| tool(it, false, None)).collect() };
    let compared = |new: &Tool| match earlier.tool(new.name()) {
        Some(old) if old == new => tool(new, true, None),
        Some(old) => ServerTool {
            hunks: diff::hunks(&text(old), &text(new)),
            ..tool(new, true, Some(FileChange::Changed))
        },
        None if earlier.declined.iter().any(|name| name == new.name()) => tool(new, false, None),
        None => tool(new, false, Some(FileChange::Added)),
    };
    let gone = earlier.tools.iter().filter(|old| listed.iter().all(|new| new.name() != old.name()));
    listed.iter().map(compared).chain(gone.map(|old| tool(old, true, Some(FileChange::Removed)))).collect()
}
