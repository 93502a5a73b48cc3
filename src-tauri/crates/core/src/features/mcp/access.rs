//! Which agents have `skillyard mcp`, and what the user lets them do through it.

use super::own;
use crate::Result;
use crate::agents::{self, Roster};
use crate::api::{self, AgentAccess, AgentRegistration, Code, Outcome, Permission, Permissions};
use crate::library::Library;
use crate::storage::state::{Permitted, path_key};
use crate::write::Call;

fn registrations(library: &Library, roster: &Roster) -> Result<Vec<AgentRegistration>> {
    let entries = own::own_entries(library)?;
    let agents =
        agents::with_mcp().into_iter().filter_map(|id| roster.agents.iter().find(|agent| agent.id == id));
    let registrations = agents.map(|agent| AgentRegistration {
        agent: agent.id.clone(),
        name: agent.title.clone(),
        found: agent.is_detected() || roster.settings.agents.contains(&agent.id),
        entry: entries.iter().find(|entry| entry.agent == agent.id).cloned(),
    });
    Ok(registrations.collect())
}

pub fn get(call: &Call, _: api::GetAgentAccess) -> Result<AgentAccess> {
    let library = call.library();
    let config = &library.config;
    let mut words = vec![path_key(&config.program), "mcp".to_owned()];
    if config.is_home_moved && cfg!(unix) {
        words.splice(..0, ["env".to_owned(), format!("SKILLYARD_HOME={}", config.home.display())]);
    }
    Ok(AgentAccess {
        allowed: permissions(call, api::GetPermissions {})?.allowed,
        registrations: registrations(library, &Roster::load(config, &library.state)?)?,
        command: shell_words::join(words),
    })
}

pub fn register(call: &Call, api::Register { on, agents }: api::Register) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let roster = Roster::load(&library.config, &library.state)?;
    let mut agents = roster.checked(&agents)?;
    if agents.is_empty() {
        let meant = |it: &AgentRegistration| if on { it.found } else { it.entry.is_some() };
        agents.extend(registrations(library, &roster)?.into_iter().filter(meant).map(|it| it.agent));
    }
    if agents.is_empty() && on {
        let message = phrase!("No agent was found to register with.");
        let hint = phrase!("Name one of {agents}.");
        refuse!(Code::NoAgent, message, hint, agents = agents::with_mcp().join(", "));
    }
    agents.iter().try_for_each(|agent| own::set_own_entry(&mut transaction, agent, on))?;
    let agents = roster.titles(&agents);
    transaction.commit(if on {
        wording!("Registered Skillyard with {agents}", agents = agents)
    } else {
        wording!("Unregistered Skillyard from {agents}", agents = agents)
    })
}

pub fn permissions(call: &Call, _: api::GetPermissions) -> Result<Permissions> {
    let mut allowed: Vec<_> =
        call.library().state.all::<Permitted>()?.iter().map(|it| it.permission).collect();
    allowed.sort();
    Ok(Permissions { allowed })
}

pub fn permit(call: &Call, request: api::SetPermissions) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let chosen: Vec<_> = Permission::ALL.into_iter().filter(|it| request.permissions.contains(it)).collect();
    for &permission in &chosen {
        if request.on {
            transaction.put(&Permitted { permission })?
        } else {
            transaction.delete::<Permitted>(permission.name())?
        }
    }
    let names: Vec<_> = chosen.iter().map(|permission| permission.name()).collect();
    let what = match names.split_last() {
        None => refuse!(
            Code::NothingChosen,
            "No permission was named.",
            "Name one of the permissions: install, edit or publish."
        ),
        Some((only, [])) => only.to_string(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    };
    transaction.commit(if request.on {
        wording!("Agents may now {verbs} skills", verbs = what)
    } else {
        wording!("Agents may no longer {verbs} skills", verbs = what)
    })
}
