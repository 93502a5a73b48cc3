//! The agents of a second home folder, such as one inside WSL.

use crate::Result;
use crate::agents::{self, Agent, Roster, refuse_overlap};
use crate::api::{self, Code, Outcome};
use crate::config::paths::resolve;
use crate::library::valid_name;
use crate::storage::state::{Install, OwnAgent};
use crate::write::{Call, versions};
use skillyard_skill::phrase;

/// Adding the same one again takes in the agents that were installed there since.
pub fn add(call: &Call, request: api::AddHome) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let mut roster = Roster::load(&library.config, &library.state)?;
    let label = valid_name(&request.name)?;
    let home = resolve(&library.config.absolute(&request.folder));
    if !home.is_dir() {
        let hint = phrase!(r"Give a home folder, such as \\wsl.localhost\Ubuntu\home\you.");
        refuse!(Code::NotAFolder, "{path} is not a folder.", hint, path = home.display());
    }
    if home == resolve(&library.config.user_home) {
        refuse!(
            Code::NameInUse,
            "{path} is your own home folder.",
            "Its agents are listed already.",
            path = home.display()
        );
    }
    for other in &roster.agents {
        if let Some((other_home, (_, other_label))) = other.home.as_ref().zip(other.id.split_once('@'))
            && (*other_home == home) != (other_label == label)
        {
            let message = phrase!("You have added the home folder {path} as {name}.");
            refuse!(
                Code::NameInUse,
                message,
                "Give each home folder one name of its own.",
                path = other_home.display(),
                name = other_label
            );
        }
    }

    let named = roster.checked(&request.agents)?;
    let is_wanted =
        |agent: &Agent| if named.is_empty() { agent.is_detected() } else { named.contains(&agent.id) };
    let mut ids = Vec::new();
    for agent in agents::in_home(&library.config, &home).into_iter().filter(is_wanted) {
        let Some(folder) = agent.folder else { continue };
        refuse_overlap(&library.config, &resolve(&folder))?;
        let id = format!("{}@{label}", agent.id);
        let title = format!("{} ({})", agent.title, request.name.trim());
        ids.push(id.clone());
        transaction.put(&OwnAgent {
            id,
            title,
            folder,
            project_folder: agent.project_folder,
            home: Some(home.clone()),
        })?;
    }
    if ids.is_empty() || agents::is_unmounted(&home) {
        refuse!(
            Code::NoAgent,
            "No agent was found in {path}.",
            "Start your agent there once, and try again.",
            path = home.display()
        );
    }
    let new: Vec<_> = ids.iter().filter(|id| roster.agents.iter().all(|known| known.id != **id)).collect();
    // A skill that is only for some agents, as an adopted one is, goes to the same ones there.
    for mut install in library.state.all::<Install>()? {
        let twins: Vec<_> =
            new.iter().filter(|id| install.agents.iter().any(|it| it == agents::kind_of(id))).collect();
        if !twins.is_empty() {
            install.agents.extend(twins.into_iter().map(|id| (*id).clone()));
            install.agents.sort();
            transaction.put(&install)?;
        }
    }
    roster.settings.agents.retain(|id| !ids.contains(id));
    roster.settings.agents.extend(ids.iter().cloned());
    transaction.put(&roster.settings)?;
    versions::first_install(&mut transaction)?;
    let agents = Roster::load(&library.config, &library.state)?.titles(&ids);
    transaction.commit(wording!("Skills now also go to {agents}", agents = agents))
}
