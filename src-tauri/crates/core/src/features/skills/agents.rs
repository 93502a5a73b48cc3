//! Which agents get skills.

use crate::agents::{Agent, Roster, overrides, refuse_overlap};
use crate::api::{self, Actor, Agents, Code, Outcome};
use crate::config::paths::resolve;
use crate::library::drafts::valid_path;
use crate::library::valid_name;
use crate::storage::state::{Adoption, Install, LeftAlone, OwnAgent, Place, path_key};
use crate::write::{Call, Transaction, folders, versions};
use crate::{Error, Result};
use std::path::Path;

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
        let elsewhere =
            roster.agents.iter().filter(|agent| agent.home.is_some()).map(|agent| agent.id.clone());
        Roster::suggested(&library.config).settings.agents.into_iter().chain(elsewhere).collect()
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
    leave_adopted_folders(&mut transaction, &id)?;
    roster.settings.agents.retain(|other| *other != id);
    roster.settings.copies.remove(&id);
    transaction.delete::<OwnAgent>(&id)?;
    transaction.put(&roster.settings)?;
    transaction.commit(wording!("Removed the agent {agent}", agent = own.title))
}

/// The user had these before Skillyard, so they stay when it stops serving their agent.
fn leave_adopted_folders(transaction: &mut Transaction, id: &str) -> Result<()> {
    let state = &transaction.library().state;
    let scopes = transaction.scopes()?;
    for mut adoption in state.all::<Adoption>()? {
        let Some(install) = state.get::<Install>(&adoption.name)? else { continue };
        let (going, staying): (Vec<_>, Vec<_>) =
            scopes.roster.chosen(&install.agents).partition(|it| it.id == id);
        let is_of =
            |agents: &[&Agent], path: &Path| agents.iter().any(|it| scopes.owns(it, &adoption.scope, path));
        let left: Vec<_> =
            adoption.paths.iter().filter(|it| is_of(&going, it) && !is_of(&staying, it)).cloned().collect();
        if left.is_empty() {
            continue;
        }
        for path in &left {
            state
                .get::<Place>(&path_key(path))?
                .iter()
                .try_for_each(|place| folders::let_go(transaction, place))?;
            let (name, scope) = (adoption.name.clone(), adoption.scope.clone());
            transaction.put(&LeftAlone { name, scope, path: path.clone(), was_managed: true })?;
        }
        adoption.paths.retain(|path| !left.contains(path));
        transaction.put(&adoption)?;
        if staying.is_empty() {
            transaction.delete::<Install>(&install.name)?;
        }
    }
    Ok(())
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
