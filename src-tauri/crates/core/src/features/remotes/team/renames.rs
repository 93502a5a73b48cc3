//! A member's Library follows when the team renames a skill, or they would get no more versions of it.

use super::receive::{bring_all, merge_if_newer, mirror};
use super::session::TeamSession;
use crate::Result;
use crate::api::{self, Code, Operation, Origin, Problem};
use crate::deploy::folders::Scopes;
use crate::library::Library;
use crate::library::teams::{Sharing, TeamSkill, entry_id, lineage};
use crate::storage::state::{Install, Record, SkillRecord};
use crate::write::{Transaction, locks, renaming};

/// The Library's skills that the team has renamed, each with its new name.
fn renamed(session: &TeamSession) -> Result<Vec<(SkillRecord, String)>> {
    let mut found = Vec::new();
    for (name, _) in session.catalogue.skills.iter().filter(|(_, listed)| listed.renamed_to.is_some()) {
        let new = session.catalogue.name_now(name);
        let is_sound = session.catalogue.skills.get(new).is_some_and(|listed| listed.renamed_to.is_none());
        if is_sound && !session.team.passed_over.contains_key(new) {
            let entry = session.call.library().state.get(&entry_id(&session.team.key, name))?;
            found.extend(entry.map(|entry| (entry, new.to_owned())));
        }
    }
    Ok(found)
}

/// Downloads the team's versions under `name`. The answer adds them to a transaction.
fn take_in_renamed(
    session: &mut TeamSession,
    name: &str,
) -> Result<impl FnOnce(&mut Transaction) -> Result<()> + use<>> {
    let listed = session.outbox().listed(name);
    let skill = TeamSkill { team: session.team.key.clone(), name: name.to_owned(), listed };
    let unusable = bring_all(session, std::slice::from_ref(&skill), &mut Vec::new())?;
    Ok(move |transaction: &mut Transaction| {
        let usable =
            skill.listed.versions.iter().filter(|it| !unusable.contains(&(skill.name.clone(), it.number)));
        mirror(transaction, &skill, &usable.collect::<Vec<_>>()).map(drop)
    })
}

/// The team's skill, and the user's own work on it. A private namesake keeps its name.
fn with_own_work(library: &Library, of_team: SkillRecord) -> Result<Vec<SkillRecord>> {
    let own = library.state.get::<SkillRecord>(&SkillRecord::custom_id(&of_team.name))?;
    let listed = library.state.get::<TeamSkill>(&of_team.id)?.map(|skill| skill.listed).unwrap_or_default();
    let shared = library.state.get::<Sharing>(&of_team.key())?.map(|sharing| sharing.entry);
    let mut entries = vec![of_team];
    if let Some(own) =
        own.filter(|own| lineage::lineage(library, own, &listed).is_ok_and(|it| it.builds_on > 0))
    {
        entries.extend(renaming::with_original(library, own)?);
    } else if let Some(shared) = shared.map_or(Ok(None), |id| library.state.get::<SkillRecord>(&id))? {
        entries.extend((shared.origin == Origin::Imported).then_some(shared));
    }
    Ok(entries)
}

/// The id of a project whose committed lock has this name. A sync must leave that as it is.
fn committed_use(library: &Library, name: &str) -> Result<Option<String>> {
    let scopes = Scopes::load(library)?;
    let mut declaring = scopes.manifests().filter(|(_, manifest)| manifest.lock.contains_key(name));
    Ok(declaring
        .find(|(project, _)| locks::is_committed(library, project))
        .map(|(it, _)| scopes.project_id(it)))
}

pub fn follow(session: &mut TeamSession) -> Result<()> {
    let call = session.call;
    let library = call.library();
    for (old, new) in renamed(session)?.into_iter().filter(|_| !call.options.dry_run) {
        let take_in = take_in_renamed(session, &new)?;
        let mut transaction = call.begin()?;
        let name = old.name.clone();
        let is_in_use = library.state.get::<Install>(&name)?.is_some() || library.entries(&name)?.len() > 1;
        if call.action != api::Rename::NAME && committed_use(library, &name)?.is_some() {
            continue;
        }
        // A project may have brought the new name first. The flags are still those of the old.
        let brought = library.state.get::<Install>(&new)?.filter(|it| !it.global && it.pin.is_none());
        if brought.is_some_and(|it| it.chosen == entry_id(&session.team.key, &new))
            && library.state.get::<Install>(&name)?.is_some()
        {
            transaction.delete::<Install>(&new)?;
        }
        if renaming::obstacle(&transaction, &name, &new)?.is_none() {
            take_in(&mut transaction)?;
            match renaming::rename(&mut transaction, &with_own_work(library, old)?, &new) {
                Err(refusal) if refusal.problem().code == Code::Pinned => continue,
                renamed => renamed?,
            }
        } else if is_in_use || library.own_base(&name)?.is_some() {
            continue;
        } else {
            transaction.delete::<SkillRecord>(&old.id)?;
        }
        let wording =
            wording!("{team} renamed {old} to {name}", team = session.remote.id, old = name, name = new);
        transaction.warn(Problem::new(Code::Renamed, wording.clone()).note().about(&new));
        session.renamed.push((new, transaction.commit(wording)?));
    }
    Ok(())
}

/// The user's own work had the old name when the versions under the new one came.
pub fn merge_into_followed(session: &TeamSession, transaction: &mut Transaction) -> Result<()> {
    for (name, _) in &session.renamed {
        if let Some(entry) = transaction.library().state.get(&entry_id(&session.team.key, name))? {
            merge_if_newer(transaction, &entry)?;
        }
    }
    Ok(())
}

/// Of the renamed skills that agents still have by the old name.
pub fn not_followed(session: &TeamSession) -> Result<Vec<Problem>> {
    let library = session.call.library();
    let mut problems = Vec::new();
    for (old, new) in renamed(session)? {
        if library.state.get::<Install>(&old.name)?.is_some() && !session.call.options.dry_run {
            let message = phrase!("{team} renamed {old} to {name}, and only that gets new versions.");
            let project = committed_use(library, &old.name)?;
            let hint = match project {
                Some(_) => phrase!(
                    "Yours follows once {project} has {name} in place of {old}: pull that, or change it there."
                ),
                None => phrase!(
                    "Yours follows at the next sync, once {name} is free here and {old} has no conflict."
                ),
            };
            let problem =
                problem!(Code::Renamed, message, hint, team = session.remote.id, old = old.name, name = new);
            problems.push(problem.with("project", project.unwrap_or_default()).warning().about(&old.name));
        }
    }
    Ok(problems)
}
