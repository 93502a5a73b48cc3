//! Installed, enabled and global.

use crate::agents::Roster;
use crate::api::{self, Outcome, Wording};
use crate::catalog::names_of;
use crate::state::{Adoption, Draft, Entry, Install};
use crate::write::{InstallAs, core_is_global};
use crate::{Call, Result, Yard};

impl Yard {
    pub(crate) fn require_install(&self, name: &str) -> Result<Install> {
        let not_installed =
            || problem!("not_installed", "{name} is not installed.", "Install it first.", name = name);
        Ok(self.state.get(name)?.ok_or_else(|| not_installed().about(name))?)
    }

    /// The flags of these skills. One that is shadowed or not installed has none.
    fn installs_of(&self, entries: &[Entry], is_turning_on: bool) -> Result<Vec<Install>> {
        let mut installs = Vec::new();
        for entry in entries {
            if self.holds_its_name(entry)? {
                installs.extend(self.state.get(&entry.name)?);
            } else if entries.len() == 1 && !is_turning_on {
                let hint = "To change the skill that agents get, give its name.";
                refuse!("shadowed", "{id} is shadowed, so no agent gets it anyway.", hint, id = entry.id);
            }
        }
        Ok(installs)
    }
}

pub fn install(call: &Call, request: api::Install) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let api::Install { skills, no_global, agents, replace, alias } = request;
    let entries = transaction.find_all(&skills)?;
    let how = InstallAs { no_global, agents, replace, alias, in_passing: false };
    let names = names_of(&transaction.install_all(entries, &how)?);
    transaction.supply_siblings(&names, &[])?;
    transaction.commit(match no_global {
        true => {
            Wording::counted(&names, "Installed {name} for projects", "Installed {count} skills for projects")
        }
        false => Wording::counted(&names, "Installed {name}", "Installed {count} skills"),
    })
}

pub fn uninstall(call: &Call, request: api::Uninstall) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let entries = transaction.find_all(&request.skills)?;
    for Install { name, .. } in transaction.installs_of(&entries, false)? {
        transaction.delete::<Install>(&name)?;
        if let Some(draft) = transaction.state.get::<Draft>(&name)? {
            transaction.put(&Draft { trials: Default::default(), ..draft })?;
        }
    }
    let names = names_of(&entries);
    transaction.warn_of_projects_without(&names)?;
    transaction.warn_of_needers(&names, None)?;
    transaction.commit(Wording::counted(&names, "Uninstalled {name}", "Uninstalled {count} skills"))
}

pub fn set_enabled(call: &Call, request: api::SetEnabled) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let entries = transaction.find_all(&request.skills)?;
    let names = names_of(&entries);
    let installs = transaction.installs_of(&entries, request.on)?;
    if !request.on {
        installs
            .into_iter()
            .try_for_each(|install| transaction.put(&Install { enabled: false, ..install }))?;
        transaction.warn_of_needers(&names, None)?;
        return transaction.commit(Wording::counted(&names, "Disabled {name}", "Disabled {count} skills"));
    }
    for entry in &entries {
        let name = &entry.name;
        transaction.require_install(name)?;
        if !transaction.holds_its_name(entry)? {
            let hint = "Install it to replace that one, or to give it an alias.";
            transaction.warn(
                problem!("shadowed", "Another skill is installed as {name}.", hint, name = name).about(name),
            );
        }
    }
    for install in installs {
        transaction.insist_on(&install.name);
        transaction.put(&Install { enabled: true, ..install })?;
    }
    transaction.supply_siblings(&names, &[])?;
    transaction.commit(Wording::counted(&names, "Enabled {name}", "Enabled {count} skills"))
}

pub fn set_global(call: &Call, request: api::SetGlobal) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let entries = transaction.find_all(&request.skills)?;
    for entry in &entries {
        let install = transaction.require_install(&entry.name)?;
        if request.on {
            transaction.insist_on(&entry.name);
        } else if transaction.is_core(entry)? {
            if entries.len() == 1 {
                return Err(core_is_global(&entry.name).into());
            }
            transaction.warn(core_is_global(&entry.name));
            continue;
        }
        transaction.put(&Install { global: request.on, ..install })?;
    }
    let names = names_of(&entries);
    match request.on {
        true => transaction.supply_siblings(&names, &[])?,
        false => transaction.warn_of_needers(&names, None)?,
    }
    transaction.commit(match request.on {
        true => Wording::counted(&names, "Made {name} global", "Made {count} skills global"),
        false => {
            Wording::counted(&names, "Turned global off for {name}", "Turned global off for {count} skills")
        }
    })
}

pub fn set_agents(call: &Call, request: api::SetSkillAgents) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let name = transaction.find(&request.skill)?.name;
    let install = transaction.require_install(&name)?;
    let roster = Roster::load(&call.config, &call.state)?;
    let agents = roster.checked(&request.agents)?;
    let wording = match agents.is_empty() {
        true => wording!("Gave {name} to the default agents", name = name),
        false => wording!("Gave {name} to {agents}", name = name, agents = roster.titles(&agents)),
    };
    transaction.put(&Install { agents, ..install })?;
    transaction.delete_named::<Adoption>(&name)?;
    transaction.insist_on(&name);
    transaction.supply_siblings(&[name], &[])?;
    transaction.commit(wording)
}
