//! Comparing the state with the disk, and mending the disk.

use crate::api::{self, Outcome, Problems};
use crate::links::{self, Scopes};
use crate::recovery::{self, Recovery};
use crate::remotes::personal::Fork;
use crate::state::{Draft, Rescue};
use crate::write::{self, Step};
use crate::{Call, Result, connections, health};

pub fn examine(call: &Call, _: api::Doctor) -> Result<Problems> {
    // The window asks after every change, which is too often to read the whole file.
    if call.config.actor != api::Actor::Window {
        recovery::check(&call.config, &[recovery::STATE])?;
    }
    let scopes = Scopes::load(call)?;
    let mut names = call.linkable_names()?;
    names.extend(call.state.all::<Rescue>()?.into_iter().map(|rescue| rescue.name));
    names.extend(call.state.all::<Fork>()?.into_iter().map(|fork| fork.name));
    let mut problems = health::of_skills(call, &scopes, &names)?;
    for project in scopes.projects.keys() {
        problems.extend(health::of_manifest(call, &scopes, project)?);
    }
    problems.extend(health::of_enabled(call)?);
    problems.extend(connections::unmet(call, connections::needs(call, &scopes)?)?);
    problems.extend(crate::servers::of_servers(call, &scopes, &names, None)?);
    problems.extend(health::of_agents(call, &scopes)?);
    problems.extend(write::unfinished(call)?);
    problems.extend(call.state.get::<Recovery>("")?.as_ref().map(Recovery::notice));
    problems.sort_by_key(|problem| problem.severity);
    Ok(Problems { problems })
}

pub fn repair(call: &Call, _: api::Repair) -> Result<Outcome> {
    recovery::check(&call.config, &[recovery::STATE, recovery::INDEX])?;
    let mut transaction = call.begin()?;
    if let Some(recovery) = transaction.state.get::<Recovery>("")? {
        transaction.state.delete_unlogged(&recovery)?;
    }
    // Once recorded, a link that nothing wants is removed like any other.
    for stray in links::strays(&transaction, &transaction.scopes()?)? {
        transaction.state.put_unlogged(&stray)?;
    }
    for name in transaction.linkable_names()? {
        transaction.touch(&name);
        recovery::set_aside_rot(&mut transaction, &name)?;
        for (version, drift) in
            links::drifts(&transaction, &name)?.into_iter().filter(|(_, it)| !it.missing.is_empty())
        {
            transaction.steps.push(Step::Restore { name: name.clone(), version, paths: drift.missing });
        }
        if transaction.state.get::<Draft>(&name)?.is_some()
            && !call.config.draft(&name).is_dir()
            && let Some(holder) = transaction.holder(&name)?
        {
            transaction.open_draft(&holder)?;
        }
    }
    transaction.commit(wording!("Mended the links"))
}
