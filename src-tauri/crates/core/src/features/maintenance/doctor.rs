//! Comparing the state with the disk, and mending the disk.

use super::sound::Sound;
use super::{agent_checks, elsewhere};
use crate::Result;
use crate::api::{self, Code, Outcome, Problems};
use crate::deploy::folders::{Scopes, codex, project_git, wanted};
use crate::deploy::{connections, manual, pins, servers, upgrade};
use crate::features::{projects, skills};
use crate::library::recovered::Recovery;
use crate::library::{Library, drafts, teams};
use crate::storage::databases::{self, INDEX, STATE};
use crate::storage::state::Draft;
use crate::storage::steps::Step;
use crate::write::forks::Fork;
use crate::write::repair::{Damage, notices};
use crate::write::{Call, Need, joining, pending, versions};
use std::collections::BTreeSet;

pub fn examine(call: &Call, _: api::Doctor) -> Result<Problems> {
    let library = call.library();
    // The window asks after every change, which is too often to read the whole file.
    if library.config.actor != api::Actor::Window {
        databases::check(&library.config, &[STATE])?;
    }
    let _reading = library.state.reading()?;
    let damage = Damage::of(library)?;
    let mut problems = notices::of_repository(library, &damage)?;
    match beyond_the_repository(library, &damage) {
        // The rest shows once that is mended.
        Err(error) if error.is_of_repository() && damage.is_any() => {}
        others => problems.extend(others?),
    }
    problems.sort_by_key(|problem| problem.severity);
    Ok(Problems { problems })
}

pub fn check_repository(call: &Call, _: api::CheckRepository) -> Result<Problems> {
    let library = call.library();
    library.index.forget_survey()?;
    Ok(Problems { problems: notices::of_repository(library, &Damage::of(library)?)? })
}

fn beyond_the_repository(library: &Library, damage: &Damage) -> Result<Vec<api::Problem>> {
    let scopes = Scopes::load(library)?;
    let mut names = wanted::linkable_names(library)?;
    names.extend(library.state.all::<Fork>()?.into_iter().map(|fork| fork.name));
    let sound = if damage.is_any() { Sound::default() } else { Sound::as_of_now(library, &scopes)? };
    let held = pins::names_held(library)?;
    names.retain(|name| !sound.has(name) || held.contains(name));
    let mut problems = skills::of_skills(library, &scopes, &names)?;
    for project in scopes.projects.keys() {
        problems.extend(projects::of_manifest(library, &scopes, project)?);
        // It starts git, which is too slow for after every change. The window shows it on the project's page.
        if library.config.actor != api::Actor::Window {
            problems.extend(projects::of_git(library, project)?);
        }
    }
    problems.extend(skills::of_enabled(library, &names)?);
    for remote in teams::team_remotes(library)? {
        problems.extend(skills::required_but_off(library, &remote)?);
    }
    problems.extend(skills::of_library(library, library.config.actor != api::Actor::Window)?);
    problems.extend(connections::unmet(library, connections::needs_among(library, &scopes, &names)?)?);
    problems.extend(servers::notices::of_servers(library, &scopes, &names, None)?);
    problems.extend(codex::problems(library, &scopes, &names)?);
    problems.extend(manual::problems(library, &scopes)?);
    problems.extend(agent_checks::of_agents(library, &scopes)?);
    problems.extend(pending::unfinished(library)?);
    problems.extend(upgrade::notice(library)?);
    problems.extend(library.state.get::<Recovery>("")?.as_ref().map(Recovery::notice));
    sound.remember(library, &names, &problems)?;
    Ok(problems)
}

pub fn repair(call: &Call, _: api::Repair) -> Result<Outcome> {
    let library = call.library();
    databases::check(&library.config, &[databases::STATE, INDEX])?;
    let told = elsewhere::mend_fully(call)?;
    let mut transaction = call.begin()?;
    let mut wording = wording!("Fixed the agents' folders");
    if !told.is_empty() {
        wording = if told.iter().any(|problem| problem.code == Code::LostVersion) {
            wording!("Fixed the Library, but for the versions that are lost")
        } else {
            wording!("Fixed the Library")
        };
        transaction.irreversible();
        told.into_iter().for_each(|problem| transaction.warn(problem));
    }
    if let Some(recovery) = library.state.get::<Recovery>("")? {
        library.state.delete_unlogged(&recovery)?;
    }
    for name in wanted::linkable_names(library)? {
        transaction.affect(&name, Need::Replan);
        joining::join_twins(&mut transaction, &name)?;
        if library.state.get::<Draft>(&name)?.is_some()
            && !drafts::is_there(library, &name)
            && let Some(holder) = library.active_skill(&name)?
        {
            versions::open_draft(&mut transaction, &holder)?;
        }
    }
    for project in transaction.scopes()?.projects.keys() {
        if project_git::mismatch(library, project)?.is_some() {
            transaction.steps.push(Step::Exclude { project: project.clone() });
        }
    }
    transaction.affected.add_all(crate::library::manual::names(library)?);
    // These may be of skills that the Library no longer has.
    for problem in codex::problems(library, &*transaction.scopes()?, &BTreeSet::new())? {
        problem.skill.iter().for_each(|name| transaction.affect(name, Need::Replan));
    }
    transaction.commit(wording)
}
