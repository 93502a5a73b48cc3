//! Which agents get skills.

use crate::agents::{Agent, Roster, overrides, refuse_overlap};
use crate::api::{self, Actor, Agents, Code, Outcome};
use crate::config::paths::resolve;
use crate::library::drafts::valid_path;
use crate::library::valid_name;
use crate::storage::state::OwnAgent;
use crate::write::{Call, versions};
use crate::{Error, Result};

pub fn list(call: &Call, _: api::ListAgents) -> Result<Agents> {
    let library = call.library();
    let Roster { agents, settings } = Roster::load(&library.config, &library.state)?;
    let folder = |agent: &Agent| agent.folder.as_deref().map(resolve);
    let in_use: Vec<_> = (agents.iter())
        .filter(|agent| agent.is_detected() || settings.agents.contains(&agent.id))
        .filter_map(|agent| Some((agent, folder(agent)?)))
        .collect();
    let show = |agent: &Agent| {
        let own_folder = folder(agent);
        let sharing = in_use
            .iter()
            .filter(|(other, folder)| other.id != agent.id && Some(folder) == own_folder.as_ref());
        api::Agent {
            id: agent.id.clone(),
            name: agent.title.clone(),
            folder: agent.folder.clone(),
            project_folder: agent.project_folder.clone(),
            detected: agent.is_detected(),
            chosen: settings.agents.contains(&agent.id),
            custom: agent.is_own,
            home: agent.home.clone(),
            copies: agent.home.is_some() || settings.copies.contains(&agent.id),
            shares_with: sharing.map(|(other, _)| other.title.clone()).collect(),
        }
    };
    Ok(Agents { agents: agents.iter().map(show).collect() })
}

pub fn choose(call: &Call, request: api::ChooseAgents) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let mut roster = Roster::load(&library.config, &library.state)?;
    roster.settings.agents = if request.agents.is_empty() {
        Roster::suggested(&library.config).settings.agents
    } else {
        roster.checked(&request.agents)?
    };
    // A window started from the desktop lacks the shell's variables, so there a missing one says nothing.
    if library.config.actor != Actor::Window {
        roster.settings.env.clear();
    }
    roster.settings.env.extend(overrides(&library.config));
    transaction.put(&roster.settings)?;
    versions::first_install(&mut transaction)?;
    transaction.commit(wording!("Skills now go to {agents}", agents = roster.titles(&[])))
}

pub fn add(call: &Call, request: api::AddAgent) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let Roster { agents, mut settings } = Roster::load(&library.config, &library.state)?;
    let id = valid_name(&request.name)?;
    let title = request.name.trim().to_owned();
    if agents.iter().any(|agent| agent.id == id) {
        refuse!(
            Code::NameInUse,
            "There is already an agent called {name}.",
            "Choose another name.",
            name = title
        );
    }
    let folder = library.config.absolute(&request.folder);
    refuse_overlap(&library.config, &resolve(&folder))?;
    if folder.is_file() {
        refuse!(
            Code::NotAFolder,
            "{path} is not a folder.",
            "Give the folder that the agent reads skills from.",
            path = folder.display()
        );
    }
    let typed = request.project_folder.filter(|typed| !typed.trim().is_empty());
    let project_folder = typed.map(|typed| {
        let hint = phrase!("Give a path inside a project, such as .bot/skills.");
        let invalid =
            problem!(Code::InvalidPath, "\"{path}\" cannot be a folder of each project.", hint, path = typed);
        valid_path(typed.trim().trim_end_matches('/')).map_err(|_| Error::from(invalid))
    });
    settings.agents.push(id.clone());
    transaction.put(&OwnAgent {
        id,
        title: title.clone(),
        folder,
        project_folder: project_folder.transpose()?,
        home: None,
    })?;
    transaction.put(&settings)?;
    transaction.commit(wording!("Added the agent {agent}", agent = title))
}

pub fn remove(call: &Call, request: api::RemoveAgent) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let mut roster = Roster::load(&library.config, &library.state)?;
    let id = roster.checked(&[request.agent])?.remove(0);
    let Some(own) = library.state.get::<OwnAgent>(&id)? else {
        let hint = phrase!("Leave it out of the default agents instead.");
        refuse!(Code::NotOwnAgent, "{agent} is not an agent that you added.", hint, agent = id);
    };
    roster.settings.agents.retain(|other| *other != id);
    roster.settings.copies.remove(&id);
    transaction.delete::<OwnAgent>(&id)?;
    transaction.put(&roster.settings)?;
    transaction.commit(wording!("Removed the agent {agent}", agent = own.title))
}

pub fn set_copies(call: &Call, request: api::SetAgentCopies) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let mut roster = Roster::load(&library.config, &library.state)?;
    let ids = roster.checked(&[request.agent])?;
    let agent = roster.titles(&ids);
    roster.settings.copies.retain(|id| !ids.contains(id));
    roster.settings.copies.extend(ids.into_iter().filter(|_| request.on));
    transaction.put(&roster.settings)?;
    transaction.commit(if request.on {
        wording!("{agent} now gets folders of its own", agent = agent)
    } else {
        wording!("{agent} now shares folders with other agents", agent = agent)
    })
}
