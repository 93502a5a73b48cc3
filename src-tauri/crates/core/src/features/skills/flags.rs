//! Installed, enabled and global.

use super::triggers;
use crate::Result;
use crate::agents::Roster;
use crate::api::{self, Code, Outcome, Wording};
use crate::library::{Library, names_of};
use crate::storage::state::{Adoption, Draft, Install, SkillRecord};
use crate::write::install::{self, InstallAs, core_is_global};
use crate::write::{Call, Need, siblings};
use std::collections::BTreeSet;

pub fn require_install(library: &Library, name: &str) -> Result<Install> {
    let not_installed =
        || problem!(Code::NotInstalled, "{name} is not installed.", "Install it first.", name = name);
    Ok(library.state.get(name)?.ok_or_else(|| not_installed().about(name))?)
}

/// The flags of these skills. One that is shadowed or not installed has none.
fn installs_of(library: &Library, entries: &[SkillRecord], is_turning_on: bool) -> Result<Vec<Install>> {
    let mut installs = Vec::new();
    for entry in entries {
        if library.holds_its_name(entry)? {
            installs.extend(library.state.get(&entry.name)?);
        } else if entries.len() == 1 && !is_turning_on {
            let hint = phrase!("To change the skill that agents get, give its name.");
            refuse!(
                Code::Shadowed,
                "{id} is not in use: your agents have another skill of that name.",
                hint,
                id = entry.id
            );
        }
    }
    Ok(installs)
}

pub fn install(call: &Call, request: api::Install) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let api::Install { skills, no_global, agents, replace, alias } = request;
    let entries = transaction.library().find_all(&skills)?;
    let how = InstallAs { no_global, agents, replace, alias, in_passing: false };
    let names = names_of(&install::install_all(&mut transaction, entries, &how)?);
    siblings::supply_siblings(&mut transaction, &names, &[])?;
    triggers::warn_of_shared(&mut transaction, &names)?;
    transaction.commit(if no_global {
        Wording::counted(
            &names,
            phrase!("Installed {name} for projects"),
            phrase!("Installed {count} skills for projects"),
        )
    } else {
        Wording::counted(&names, phrase!("Installed {name}"), phrase!("Installed {count} skills"))
    })
}

pub fn uninstall(call: &Call, request: api::Uninstall) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let entries = library.find_all(&request.skills)?;
    for Install { name, .. } in installs_of(library, &entries, false)? {
        transaction.delete::<Install>(&name)?;
        if let Some(draft) = library.state.get::<Draft>(&name)? {
            transaction.put(&Draft { trials: Default::default(), ..draft })?;
        }
    }
    let names = names_of(&entries);
    install::warn_of_projects_without(&mut transaction, &names)?;
    siblings::warn_of_needers(&mut transaction, &names, None)?;
    transaction.commit(Wording::counted(
        &names,
        phrase!("Uninstalled {name}"),
        phrase!("Uninstalled {count} skills"),
    ))
}

pub fn set_enabled(call: &Call, request: api::SetEnabled) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let entries = library.find_all(&request.skills)?;
    let names = names_of(&entries);
    let installs = installs_of(library, &entries, request.on)?;
    if !request.on {
        installs
            .into_iter()
            .try_for_each(|install| transaction.put(&Install { enabled: false, ..install }))?;
        siblings::warn_of_needers(&mut transaction, &names, None)?;
        return transaction.commit(Wording::counted(
            &names,
            phrase!("Disabled {name}"),
            phrase!("Disabled {count} skills"),
        ));
    }
    for entry in &entries {
        let name = &entry.name;
        require_install(library, name)?;
        if !library.holds_its_name(entry)? {
            let hint = phrase!("Install it in place of that one, or under another name.");
            transaction.warn(
                problem!(Code::Shadowed, "Another skill is installed as {name}.", hint, name = name)
                    .about(name),
            );
        }
    }
    for install in installs {
        transaction.affect(&install.name, Need::Link);
        transaction.put(&Install { enabled: true, ..install })?;
    }
    siblings::supply_siblings(&mut transaction, &names, &[])?;
    triggers::warn_of_shared(&mut transaction, &names)?;
    transaction.commit(Wording::counted(&names, phrase!("Enabled {name}"), phrase!("Enabled {count} skills")))
}

pub fn set_global(call: &Call, request: api::SetGlobal) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let entries = library.find_all(&request.skills)?;
    for entry in &entries {
        let install = require_install(library, &entry.name)?;
        if request.on {
            transaction.affect(&entry.name, Need::Link);
        } else if library.is_core(entry)? {
            if entries.len() == 1 {
                return Err(core_is_global(&entry.name).into());
            }
            transaction.warn(core_is_global(&entry.name));
            continue;
        }
        transaction.put(&Install { global: request.on, ..install })?;
    }
    let names = names_of(&entries);
    if request.on {
        siblings::supply_siblings(&mut transaction, &names, &[])?
    } else {
        siblings::warn_of_needers(&mut transaction, &names, None)?
    }
    transaction.commit(if request.on {
        Wording::counted(
            &names,
            phrase!("{name} is now global: every project gets it"),
            phrase!("{count} skills are now global: every project gets them"),
        )
    } else {
        Wording::counted(
            &names,
            phrase!("{name} is now only in the projects that add it"),
            phrase!("{count} skills are now only in the projects that add them"),
        )
    })
}

pub fn set_agents(call: &Call, request: api::SetSkillAgents) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let name = library.find(&request.skill)?.name;
    let install = require_install(library, &name)?;
    let roster = Roster::load(&library.config, &library.state)?;
    let agents = roster.checked(&request.agents)?;
    let wording = if agents.is_empty() {
        wording!("Gave {name} to the default agents", name = name)
    } else {
        wording!("Gave {name} to {agents}", name = name, agents = roster.titles(&agents))
    };
    transaction.put(&Install { agents, ..install })?;
    transaction.delete_named::<Adoption>(&name)?;
    transaction.affect(&name, Need::Link);
    siblings::supply_siblings(&mut transaction, &[name], &[])?;
    transaction.commit(wording)
}

pub fn give_to_agent(call: &Call, request: api::GiveToAgent) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let roster = Roster::load(&library.config, &library.state)?;
    let agent = roster.checked(&[request.agent])?;
    let entries = library.find_all(&request.skills)?;
    for entry in &entries {
        let Some(install) = library.state.get::<Install>(&entry.name)? else {
            if request.on {
                let how = InstallAs { agents: agent.clone(), ..InstallAs::default() };
                install::install_all(&mut transaction, vec![entry.clone()], &how)?;
            }
            continue;
        };
        let mut agents: BTreeSet<_> =
            roster.chosen(&install.agents).filter(|_| install.enabled).map(|it| it.id.clone()).collect();
        let has_changed = if request.on { agents.insert(agent[0].clone()) } else { agents.remove(&agent[0]) };
        if agents.is_empty() {
            transaction.put(&Install { enabled: false, ..install })?;
        } else if has_changed {
            let is_default = agents == roster.settings.agents.iter().cloned().collect();
            let agents = if is_default { Vec::new() } else { agents.into_iter().collect() };
            transaction.put(&Install { agents, enabled: true, ..install })?;
            transaction.delete_named::<Adoption>(&entry.name)?;
            transaction.affect(&entry.name, Need::Link);
        }
    }
    let names = names_of(&entries);
    siblings::supply_siblings(&mut transaction, &names, &[])?;
    let wording = if request.on {
        Wording::counted(
            &names,
            phrase!("Gave {name} to {agents}"),
            phrase!("Gave {count} skills to {agents}"),
        )
    } else {
        Wording::counted(
            &names,
            phrase!("Took {name} from {agents}"),
            phrase!("Took {count} skills from {agents}"),
        )
    };
    transaction.commit(wording.with("agents", &roster.titles(&agent)))
}
