//! Comparing the state with the disk, and mending the disk.

use crate::api::{self, Outcome, Problems};
use crate::folders::{Scopes, codex, project_git};
use crate::recovery::repository::{self, Damage};
use crate::recovery::{self, Recovery};
use crate::remotes::personal::Fork;
use crate::state::Draft;
use crate::write;
use crate::{Call, Result, connections, health};
use std::collections::BTreeSet;

pub fn examine(call: &Call, _: api::Doctor) -> Result<Problems> {
    // The window asks after every change, which is too often to read the whole file.
    if call.config.actor != api::Actor::Window {
        recovery::check(&call.config, &[recovery::STATE])?;
    }
    let _reading = call.state.reading()?;
    let damage = Damage::of(call)?;
    let mut problems = repository::of_repository(call, &damage)?;
    match beyond_the_repository(call) {
        // The rest shows once that is mended.
        Err(error) if error.is_of_repository() && damage.is_any() => {}
        others => problems.extend(others?),
    }
    problems.sort_by_key(|problem| problem.severity);
    Ok(Problems { problems })
}

pub fn check_repository(call: &Call, _: api::CheckRepository) -> Result<Problems> {
    call.index.forget_survey()?;
    Ok(Problems { problems: repository::of_repository(call, &Damage::of(call)?)? })
}

fn beyond_the_repository(call: &Call) -> Result<Vec<api::Problem>> {
    let scopes = Scopes::load(call)?;
    let mut names = call.linkable_names()?;
    names.extend(call.state.all::<Fork>()?.into_iter().map(|fork| fork.name));
    let mut problems = health::of_skills(call, &scopes, &names)?;
    for project in scopes.projects.keys() {
        problems.extend(health::of_manifest(call, &scopes, project)?);
        // It starts git, which is too slow for after every change. The window shows it on the project's page.
        if call.config.actor != api::Actor::Window {
            problems.extend(health::of_git(call, project)?);
        }
    }
    problems.extend(health::of_enabled(call)?);
    problems.extend(health::secrets::of_library(call, call.config.actor != api::Actor::Window)?);
    problems.extend(connections::unmet(call, connections::needs(call, &scopes)?)?);
    problems.extend(crate::servers::of_servers(call, &scopes, &names, None)?);
    problems.extend(codex::problems(call, &scopes, &names)?);
    problems.extend(health::of_agents(call, &scopes)?);
    problems.extend(write::unfinished(call)?);
    problems.extend(crate::upgrade::notice(call)?);
    problems.extend(call.state.get::<Recovery>("")?.as_ref().map(Recovery::notice));
    Ok(problems)
}

pub fn repair(call: &Call, _: api::Repair) -> Result<Outcome> {
    recovery::check(&call.config, &[recovery::STATE, recovery::INDEX])?;
    let told = repository::mend_fully(call)?;
    let mut transaction = call.begin()?;
    let mut wording = wording!("Mended the folders");
    if !told.is_empty() {
        wording = match told.iter().any(|problem| problem.code == "lost_version") {
            true => wording!("Mended the Library, but for the versions that are lost"),
            false => wording!("Mended the Library"),
        };
        transaction.irreversible();
        told.into_iter().for_each(|problem| transaction.warn(problem));
    }
    if let Some(recovery) = transaction.state.get::<Recovery>("")? {
        transaction.state.delete_unlogged(&recovery)?;
    }
    for name in transaction.linkable_names()? {
        transaction.touch(&name);
        transaction.join_twins(&name)?;
        if transaction.state.get::<Draft>(&name)?.is_some()
            && !call.config.draft(&name).is_dir()
            && let Some(holder) = transaction.holder(&name)?
        {
            transaction.open_draft(&holder)?;
        }
    }
    for project in transaction.scopes()?.projects.keys() {
        if project_git::mismatch(&transaction, project)?.is_some() {
            transaction.steps.push(write::Step::Exclude { project: project.clone() });
        }
    }
    // These may be of skills that the Library no longer has.
    for problem in codex::problems(call, &*transaction.scopes()?, &BTreeSet::new())? {
        problem.skill.iter().for_each(|name| transaction.touch(name));
    }
    transaction.commit(wording)
}
