//! Where an agent runs headless and cannot ask, a write waits for the user in Skillyard instead.

use super::plan::Plan;
use super::tools;
use crate::Result;
use crate::agents::claude::launch;
use crate::agents::{Start, ToolServer};
use crate::api::EntryState;
use crate::deploy::folders::wanted::assignments;
use crate::deploy::runs::records::Oversight;
use crate::deploy::servers::{self, Definition, ServerApproval};
use crate::storage::steps::Selection;
use std::collections::BTreeSet;
use std::time::Duration;

pub const USUAL_WAIT: Duration = Duration::from_secs(120);
/// The run's tool that Claude Code asks for permission.
pub const PROMPT_TOOL: &str = "ask_permission";

/// An MCP skill that the agent gets.
struct Server {
    name: String,
    definition: Definition,
    is_projects: bool,
}

fn servers_of(plan: &Plan) -> Result<Vec<Server>> {
    let library = plan.library;
    let names: BTreeSet<_> = library.state.all::<ServerApproval>()?.into_iter().map(|it| it.name).collect();
    let mut found = Vec::new();
    for name in names {
        let own = plan.skills.iter().find(|skill| skill.name == name).map(|skill| skill.target.clone());
        let all = assignments(library, &plan.scopes, &name)?;
        let global = all.into_iter().find(|it| it.scope.is_none()).and_then(|it| it.target);
        let is_projects = own.is_some();
        if let Some(definition) =
            own.or(global).map_or(Ok(None), |it| servers::approved(library, &name, &it))?
        {
            found.push(Server { name, definition, is_projects });
        }
    }
    Ok(found)
}

/// A server of the user's own by that name is not behind the relay, and must not be let through.
fn is_relayed(plan: &Plan, agent: &str, name: &str) -> Result<bool> {
    let mut entries = servers::Plan::new(plan.library, &plan.scopes, &Selection::of([name]))?.entries;
    entries
        .retain(|it| it.agent == agent && it.project.as_ref().is_none_or(|project| *project == plan.project));
    Ok(!entries.is_empty() && entries.iter().all(|entry| entry.state == EntryState::Registered))
}

pub fn arrange(plan: &mut Plan) -> Result<()> {
    let request = plan.request;
    let is_at_terminal = request.is_at_terminal && !request.is_unattended;
    let servers = servers_of(plan)?;
    // The approval for unattended runs has covered these.
    for Server { name, definition, .. } in servers.iter().filter(|it| it.is_projects && request.is_unattended)
    {
        plan.oversight
            .allowed
            .extend(definition.tools.iter().map(|tool| Oversight::name_of(name, tool.name())));
    }
    let Some(agent) = plan.agent.clone() else {
        plan.oversight.holds_writes = !is_at_terminal;
        return Ok(());
    };
    if !plan.relinks() {
        let is_session = launch::without_session(&request.arguments).is_none();
        let option = launch::asking_through(&request.arguments, tools::SERVER, PROMPT_TOOL);
        if let Some(option) =
            option.filter(|_| is_session && launch::is_headless(&request.arguments, is_at_terminal))
        {
            plan.oversight.prompts = true;
            // After the run's folder, and before the user's own words.
            plan.arguments.insert(1, option.into());
        }
        return Ok(());
    }

    let variables = plan.variables.clone();
    let (config, project) = (&plan.library.config, plan.project.clone());
    let start = Start {
        config,
        project: &project,
        arguments: &request.arguments,
        variables: &variables,
        is_at_terminal,
    };
    let Some(unwatched) = agent.profile.unwatched.filter(|it| (it.is_headless)(&start)) else {
        return Ok(());
    };
    plan.oversight.holds_writes = true;
    let mut opened = Vec::new();
    for Server { name, definition, .. } in servers {
        let writes = definition.tools.iter().filter(|tool| tool.writes()).map(|tool| tool.name().to_owned());
        let (ruled, tools): (Vec<_>, Vec<_>) =
            writes.partition(|tool| (unwatched.has_rule)(&start, &name, tool));
        plan.oversight.allowed.extend(ruled.iter().map(|tool| Oversight::name_of(&name, tool)));
        if !tools.is_empty() && is_relayed(plan, &agent.id, &name)? {
            let entry = tools::server(plan, &["server", "relay", &name]);
            opened.push(ToolServer { name, entry, tools, patience: tools::PATIENCE });
        }
    }
    if !opened.is_empty() {
        (unwatched.let_through)(&start, opened)?.into_iter().for_each(|addition| tools::add(plan, addition));
    }
    Ok(())
}
