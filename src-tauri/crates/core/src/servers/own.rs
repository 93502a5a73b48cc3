//! The entry that gives an agent Skillyard's own MCP server.

use super::configs::format_of;
use super::records::OwnEntry;
use super::wanted::OWN;
use super::{AGENTS, Plan, Selection};
use crate::api::{Problem, ServerEntry};
use crate::folders::Scopes;
use crate::write::Transaction;
use crate::{Result, Yard};

/// Skillyard's own entry, in each agent that it is on for.
pub fn own_entries(yard: &Yard) -> Result<Vec<ServerEntry>> {
    Ok(Plan::new(yard, &Scopes::load(yard)?, &Selection::of([OWN]))?.entries)
}

impl Transaction<'_> {
    /// Gives an agent Skillyard's own server, or takes it away.
    pub fn set_own_entry(&mut self, agent: &str, on: bool) -> Result<()> {
        if format_of(agent).is_none() {
            let message = "Skillyard does not know where {agent} keeps its MCP servers.";
            refuse!(
                "no_mcp_config",
                message,
                "It knows {agents}.",
                agent = agent,
                agents = AGENTS.join(", ")
            );
        }
        if !on {
            return self.delete::<OwnEntry>(agent);
        }
        self.put(&OwnEntry { agent: agent.to_owned() })?;
        let plan = Plan::new(self, &*self.scopes()?, &Selection::of([OWN]))?;
        let path = plan.entries.into_iter().find(|entry| entry.agent == agent).map(|entry| entry.path);
        match plan.report.failures.into_iter().chain(plan.report.warnings).find(|it| it.path == path) {
            // Nothing is recorded, so mending the links would not catch up.
            Some(Problem { code, mut wording, .. }) => {
                wording.hint = wording.hint.replace("mend the links", "try again");
                Err(Problem { path, ..Problem::new(&code, wording) }.into())
            }
            None => Ok(()),
        }
    }
}
