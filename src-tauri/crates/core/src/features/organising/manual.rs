//! The manual-only switch.

use crate::Result;
use crate::agents::{Layers, ManualOnly};
use crate::api::{self, Code, Outcome, Problem, Wording};
use crate::deploy::folders::Scopes;
use crate::deploy::manual::{may_get, unmarkable};
use crate::library::Library;
use crate::library::manual::{Manual, is_manual};
use crate::storage::state::Install;
use crate::write::{Call, Transaction};
use skillyard_skill::{SKILL_FILE, link_name};

pub fn set(call: &Call, request: api::SetManual) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let scopes = transaction.scopes()?;
    let names =
        request.skills.iter().map(|typed| name_of(library, &scopes, typed)).collect::<Result<Vec<_>>>()?;
    let wording = if request.on {
        make_manual(&mut transaction, &names)?;
        Wording::counted(
            &names,
            phrase!("Made {name} manual-only"),
            phrase!("Made {count} skills manual-only"),
        )
    } else {
        names.iter().try_for_each(|name| transaction.delete::<Manual>(name))?;
        Wording::counted(
            &names,
            phrase!("Models can choose {name} again"),
            phrase!("Models can choose {count} skills again"),
        )
    };
    let mut outcome = transaction.commit(wording)?;
    if !outcome.dry_run && outcome.failures.is_empty() {
        outcome.warnings.extend(overruled(library, &scopes, &names, request.on)?);
    }
    Ok(outcome)
}

/// Where a rule of the user's own has the last word.
fn overruled(library: &Library, scopes: &Scopes, names: &[String], is_on: bool) -> Result<Vec<Problem>> {
    let message = if is_on {
        phrase!("{agent} still lists {name}, because of another rule in {path}.")
    } else {
        phrase!("{agent} still does not list {name}, because of your own rule in {path}.")
    };
    let hint = phrase!("Change that setting.");
    let mut problems = Vec::new();
    for agent in &scopes.roster.agents {
        let Some(ManualOnly::Rule { hides, .. }) = &agent.profile.manual_only else { continue };
        let Some(file) = scopes.roster.manual_only_file(&library.config, agent).filter(|_| !agent.is_away())
        else {
            continue;
        };
        let settings = Layers::read([file.clone()]);
        for name in names {
            if hides(&settings, name) != is_on && may_get(library, scopes, agent, name)? {
                let problem = problem!(
                    Code::ManualOnly,
                    message,
                    hint,
                    agent = agent.title,
                    name = name,
                    path = file.display()
                );
                problems.push(problem.warning().about(name));
            }
        }
    }
    Ok(problems)
}

/// Of an installed skill, or of one in an agent's folder that Skillyard does not manage.
fn name_of(library: &Library, scopes: &Scopes, typed: &str) -> Result<String> {
    let known = library.find(typed).map(|entry| entry.name);
    let name = known.clone().unwrap_or_else(|_| typed.to_owned());
    let is_on_disk =
        || scopes.readable_folders().keys().any(|folder| folder.join(&name).join(SKILL_FILE).is_file());
    if library.state.get::<Install>(&name)?.is_some()
        || is_manual(library, &name)?
        || link_name(&name).is_some() && is_on_disk()
    {
        return Ok(name);
    }
    refuse!(Code::NotInstalled, "{name} is not installed.", "Install it first.", name = known?)
}

/// Also says which agents will go on listing them.
pub fn make_manual(transaction: &mut Transaction, names: &[String]) -> Result<()> {
    let library = transaction.library();
    let scopes = transaction.scopes()?;
    let agents = scopes.roster.agents.iter();
    let agents: Vec<_> =
        agents.filter(|it| !matches!(it.profile.manual_only, Some(ManualOnly::Rule { .. }))).collect();
    for name in names {
        let install = library.state.get::<Install>(name)?;
        transaction.put(&Manual { name: name.clone(), is_unmanaged: install.is_none() })?;
        let chosen = install.as_ref().map_or(&[][..], |install| &install.agents);
        for agent in scopes.roster.chosen(chosen).filter(|agent| agent.profile.manual_only.is_none()) {
            let message =
                phrase!("{agent} has no setting for manual-only skills, so its model still gets them.");
            transaction.warn_once(problem!(Code::NoManualOnly, message, "", agent = agent.title).note());
        }
        for agent in agents.iter().filter(|agent| agent.profile.manual_only.is_some()) {
            if may_get(library, &scopes, agent, name)?
                && (install.is_none() || !unmarkable(library, &scopes, name)?.is_empty())
            {
                let message = phrase!(
                    "{agent} still lists {name} from folders that Skillyard does not manage, or that are in a git repository."
                );
                let hint = phrase!(
                    "Hiding it there would take a new file in that folder, and Skillyard does not add one."
                );
                transaction.warn(
                    problem!(Code::NoManualOnly, message, hint, agent = agent.title, name = name)
                        .note()
                        .about(name),
                );
            }
        }
    }
    Ok(())
}
