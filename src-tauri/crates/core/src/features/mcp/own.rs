//! The entry that gives an agent Skillyard's own MCP server.

use crate::Result;
use crate::agents::{self, format_of};
use crate::api::{Code, Problem, ServerEntry};
use crate::deploy::folders::Scopes;
use crate::deploy::servers::wanted::OWN;
use crate::deploy::servers::{OwnEntry, Plan};
use crate::library::Library;
use crate::storage::steps::Selection;
use crate::write::Transaction;

/// Skillyard's own entry, in each agent that it is on for.
pub fn own_entries(library: &Library) -> Result<Vec<ServerEntry>> {
    Ok(Plan::new(library, &Scopes::load(library)?, &Selection::of([OWN]))?.entries)
}

/// Gives an agent Skillyard's own server, or takes it away.
pub fn set_own_entry(transaction: &mut Transaction, agent: &str, on: bool) -> Result<()> {
    if format_of(agent).is_none() {
        let message = phrase!("Skillyard does not know where {agent} keeps its MCP servers.");
        refuse!(
            Code::NoMcpConfig,
            message,
            "It knows {agents}.",
            agent = agent,
            agents = agents::with_mcp().join(", ")
        );
    }
    if !on {
        return transaction.delete::<OwnEntry>(agent);
    }
    transaction.put(&OwnEntry { agent: agent.to_owned() })?;
    let plan = Plan::new(transaction.library(), &*transaction.scopes()?, &Selection::of([OWN]))?;
    let path = plan.entries.into_iter().find(|entry| entry.agent == agent).map(|entry| entry.path);
    match plan.report.failures.into_iter().chain(plan.report.warnings).find(|it| it.path == path) {
        // Nothing is recorded, so mending the links would not catch up.
        Some(problem) => {
            let refusal = Problem { path, ..Problem::new(problem.code, problem.wording) };
            Err(match refusal.code {
                Code::ConfigUnusable => refusal.with_hint(phrase!("Correct that, then try again.")),
                Code::EntryTaken => refusal.with_hint(phrase!("Delete or rename the entry, then try again.")),
                _ => refusal,
            }
            .into())
        }
        None => Ok(()),
    }
}
