//! Projects, and the skills that they declare.

use super::{checks, forget, stage, sync};
use crate::Result;
use crate::api::{self, Outcome, Wording};
use crate::config::paths::resolve;
use crate::storage::lockfile;
use crate::storage::manifest::{MANIFEST, split_pin};
use crate::storage::state::{Adoption, Draft, Placement, Project, path_key};
use crate::storage::steps::Step;
use crate::write::projects::{self, not_a_project};
use crate::write::{self, Call, Transaction, approvals, flagged, siblings};
use skillyard_skill::link_name;
use std::path::{Path, PathBuf};

pub fn warn_of_declared(transaction: &mut Transaction, project: &Path, names: &[String]) -> Result<()> {
    write::reconcile(transaction)?;
    let problems = checks::of_manifest(transaction.library(), &*transaction.scopes()?, project)?.into_iter();
    problems
        .filter(|it| it.skill.as_ref().is_some_and(|name| names.contains(name)))
        .for_each(|it| transaction.warn(it));
    Ok(())
}

/// `wording` may use `{project}`.
pub fn commit_in(transaction: Transaction, project: &Path, wording: Wording) -> Result<Outcome> {
    let id = transaction.scopes()?.project_id(project);
    transaction.commit(wording.with("project", &id))
}

pub fn init(call: &Call, request: api::InitProject) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let project = projects::enlist(&mut transaction, &request.project)?;
    if project.join(MANIFEST).exists() {
        let names = sync::provide(&mut transaction, &project)?;
        warn_of_declared(&mut transaction, &project, &names)?;
    } else if transaction.changes.is_empty() {
        let (skills, parts) = Default::default();
        transaction.steps.push(Step::Manifest { project: project.clone(), skills, parts });
    }
    commit_in(transaction, &project, wording!("Added the project {project}"))
}

pub fn forget(call: &Call, request: api::ForgetProject) -> Result<Outcome> {
    let library = call.library();
    let typed = library.config.absolute(&request.project);
    // Its vendored skills stay, so a stage or a draft must not keep them away.
    let lock = lockfile::read(&typed).unwrap_or_default().into_iter();
    let vendored = lock.filter(|(_, locked)| locked.vendored.is_some()).map(|(name, _)| name).collect();
    forget::bring_all_back(call, &vendored, Some(&resolve(&typed)))?;
    let mut transaction = call.begin()?;
    // A project that has moved may have left a link to its new place.
    let known = library.state.get::<Project>(&path_key(&typed))?;
    let Some(Project { path, .. }) = known.or(library.state.get(&path_key(&resolve(&typed)))?) else {
        return Err(not_a_project(&typed));
    };
    let id = transaction.scopes()?.project_id(&path);
    let scope = Some(path.clone());
    for mut draft in library.state.all::<Draft>()?.into_iter().filter(|draft| draft.trials.contains(&scope)) {
        draft.trials.remove(&scope);
        transaction.put(&draft)?;
    }
    approvals::forget_approvals_in(&mut transaction, &path, None)?;
    transaction.delete::<Project>(&path_key(&path))?;
    transaction.commit(wording!("Forgot the project {project}", project = id))
}

/// Each of `skills` is `NAME` or `NAME@VERSION`. Returns the project's path, and the names that were declared.
pub fn declare_in(
    transaction: &mut Transaction,
    typed: &Path,
    skills: &[String],
) -> Result<(PathBuf, Vec<String>)> {
    let library = transaction.library();
    let project = projects::enlist(transaction, typed)?;
    let mut names = Vec::new();
    for (skill, label) in skills.iter().map(|typed| split_pin(typed)) {
        let entry = library.find(skill)?;
        if flagged::leaves_out(transaction, &entry.name) {
            continue;
        }
        let pin = match label {
            Some(label) => {
                let version = library.require_version(&entry, label)?;
                Some(library.pin_for(version, Some(&transaction.manifest(&project)?))?)
            }
            // Adding what is there already is no wish to unpin it.
            None => {
                transaction.manifest(&project)?.skills.remove(&entry.name).and_then(|declared| declared.pin)
            }
        };
        projects::add_to_project(transaction, &project, &entry, pin)?;
        names.push(entry.name);
    }
    siblings::supply_siblings(transaction, &names, &[])?;
    warn_of_declared(transaction, &project, &names)?;
    Ok((project, names))
}

pub fn declare(call: &Call, request: api::DeclareSkills) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let (project, names) = declare_in(&mut transaction, &request.project, &request.skills)?;
    commit_in(
        transaction,
        &project,
        Wording::counted(
            &names,
            phrase!("Added {name} to {project}"),
            phrase!("Added {count} skills to {project}"),
        ),
    )
}

pub fn undeclare(call: &Call, request: api::UndeclareSkills) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let project = projects::enlist(&mut transaction, &request.project)?;
    let mut names = Vec::new();
    for (skill, _) in request.skills.iter().map(|typed| split_pin(typed)) {
        // It need not be in the Library: that may be why it is taken out.
        let name = transaction
            .library()
            .find(skill)
            .map(|entry| entry.name)
            .ok()
            .or(link_name(skill))
            .unwrap_or_else(|| skill.to_owned());
        projects::require_declared(&transaction, &project, &name)?;
        transaction.declare(&project, &name, None)?;
        transaction.delete::<Adoption>(&Placement::key_of(&name, &Some(project.clone())))?;
        approvals::forget_approvals_in(&mut transaction, &project, Some(&name))?;
        stage::take_out_of_stages(&mut transaction, &project, &name)?;
        projects::note_if_global(&mut transaction, &name)?;
        names.push(name);
    }
    siblings::warn_of_needers(&mut transaction, &names, Some(&project))?;
    commit_in(
        transaction,
        &project,
        Wording::counted(
            &names,
            phrase!("Took {name} out of {project}"),
            phrase!("Took {count} skills out of {project}"),
        ),
    )
}
