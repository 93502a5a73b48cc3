//! Drives one of the user's agents with no terminal, for tests and for questions to its model.

mod driver;
mod failure;
mod workspace;

pub use driver::{Answer, Driver, Job, Ran};
pub use failure::is_lasting;
pub use workspace::Workspace;

use crate::agents::{Agent, Roster};
use crate::api::{self, HeadlessAgent};
use crate::write::Call;
use crate::{Config, Result};
use std::path::PathBuf;

fn program_of(config: &Config, agent: &Agent) -> Option<PathBuf> {
    which::which_in(agent.profile.program?, config.env.get("PATH"), &config.cwd).ok()
}

pub fn agents(call: &Call, _: api::GetHeadlessAgents) -> Result<Vec<HeadlessAgent>> {
    let library = call.library();
    let roster = Roster::load(&library.config, &library.state)?;
    let describe = |agent: &Agent| HeadlessAgent {
        id: agent.id.clone(),
        name: agent.title.clone(),
        found: program_of(&library.config, agent).is_some(),
    };
    let mut agents: Vec<_> = roster
        .agents
        .iter()
        .filter(|it| it.home.is_none() && it.profile.headless.is_some())
        .map(describe)
        .collect();
    agents.sort_by_key(|agent| (!agent.found, !roster.settings.agents.contains(&agent.id)));
    Ok(agents)
}
