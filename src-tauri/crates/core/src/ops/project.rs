//! Projects, and the skills that they declare.

use crate::api::{self, Outcome, Wording};
use crate::files::resolve;
use crate::manifest::{Declared, MANIFEST, split_pin};
use crate::state::{Adoption, Draft, Entry, Placement, Project, path_key};
use crate::write::{Step, Transaction};
use crate::{Call, Result, health};
use skillyard_skill::link_name;
use std::path::{Path, PathBuf};

impl Transaction<'_> {
    /// Makes a folder a known project unless it is one, and returns the path that it is known by.
    pub fn enlist(&mut self, typed: &Path) -> Result<PathBuf> {
        let path = resolve(&self.config.absolute(typed));
        self.project = Some(path.clone());
        if self.state.get::<Project>(&path_key(&path))?.is_some() {
            return Ok(path);
        }
        if !path.is_dir() {
            refuse!(
                "not_a_folder",
                "{path} is not a folder.",
                "Give the project's folder.",
                path = path.display()
            );
        }
        if path.starts_with(&self.config.home) || path.to_str().is_none() {
            let hint = "Choose a folder outside Skillyard's home, with a name in Unicode.";
            refuse!("invalid_project", "{path} cannot be a project.", hint, path = path.display());
        }
        self.put(&Project { made_manifest: !path.join(MANIFEST).exists(), path: path.clone(), stage: None })?;
        self.manifest(&path)?;
        self.claim_folders(&path)?;
        Ok(path)
    }

    /// Like [`Self::enlist`], for a folder that must have a manifest.
    pub fn enlist_existing(&mut self, typed: &Path) -> Result<PathBuf> {
        let folder = self.config.absolute(typed);
        if !folder.join(MANIFEST).exists() {
            return Err(not_a_project(&folder));
        }
        self.enlist(&folder)
    }

    pub fn add_to_project(&mut self, project: &Path, entry: &Entry, pin: Option<String>) -> Result<()> {
        if entry.is_withdrawn() && pin.is_none() {
            return Err(crate::remotes::team::warnings::all_withdrawn(&entry.name).into());
        }
        self.install_for_projects(entry)?;
        self.demand(&entry.name);
        self.declare(project, &entry.name, Some(Declared { pin }))
    }

    pub fn note_if_global(&mut self, name: &str) -> Result<()> {
        if self.is_global_name(name)? {
            let message = "{name} is global, so agents still see it in this project.";
            self.warn(problem!("still_global", message, "", name = name).note().about(name));
        }
        Ok(())
    }

    pub fn require_declared(&self, project: &Path, name: &str) -> Result<()> {
        if !self.manifest(project)?.skills.contains_key(name) {
            let path = project.join(MANIFEST);
            refuse!(
                "not_declared",
                "{path} does not declare {name}.",
                "Nothing was changed.",
                path = path.display(),
                name = name
            );
        }
        Ok(())
    }

    pub fn warn_of_declared(&mut self, project: &Path, names: &[String]) -> Result<()> {
        self.settle()?;
        let problems = health::of_manifest(self, &*self.scopes()?, project)?.into_iter();
        problems
            .filter(|it| it.skill.as_ref().is_some_and(|name| names.contains(name)))
            .for_each(|it| self.warn(it));
        Ok(())
    }

    /// `wording` may use `{project}`.
    pub fn commit_in(self, project: &Path, wording: Wording) -> Result<Outcome> {
        let id = self.scopes()?.project_id(project);
        self.commit(wording.with("project", id))
    }
}

pub fn not_a_project(path: &Path) -> crate::Error {
    let hint = "Add it as a project, or run `skillyard project init` there.";
    problem!("no_project", "{path} is not a project.", hint, path = path.display()).at(path).into()
}

pub fn init(call: &Call, request: api::InitProject) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let project = transaction.enlist(&request.project)?;
    if project.join(MANIFEST).exists() {
        let names = transaction.provide(&project)?;
        transaction.warn_of_declared(&project, &names)?;
    } else if transaction.changes.is_empty() {
        let (skills, parts) = Default::default();
        transaction.steps.push(Step::Manifest { project: project.clone(), skills, parts });
    }
    transaction.commit_in(&project, wording!("Added the project {project}"))
}

pub fn forget(call: &Call, request: api::ForgetProject) -> Result<Outcome> {
    let typed = call.config.absolute(&request.project);
    // Its vendored skills stay, so a stage or a draft must not keep them away.
    let lock = crate::lock::read(&typed).unwrap_or_default().into_iter();
    let vendored = lock.filter(|(_, locked)| locked.vendored.is_some()).map(|(name, _)| name).collect();
    super::forget::bring_all_back(call, &vendored, Some(&resolve(&typed)))?;
    let mut transaction = call.begin()?;
    // A project that has moved may have left a link to its new place.
    let known = transaction.state.get::<Project>(&path_key(&typed))?;
    let Some(Project { path, .. }) = known.or(transaction.state.get(&path_key(&resolve(&typed)))?) else {
        return Err(not_a_project(&typed));
    };
    let (id, scope) = (transaction.scopes()?.project_id(&path), Some(path.clone()));
    for mut draft in
        transaction.state.all::<Draft>()?.into_iter().filter(|draft| draft.trials.contains(&scope))
    {
        draft.trials.remove(&scope);
        transaction.put(&draft)?;
    }
    transaction.forget_approvals_in(&path, None)?;
    transaction.delete::<Project>(&path_key(&path))?;
    transaction.commit(wording!("Forgot the project {project}", project = id))
}

pub fn declare(call: &Call, request: api::DeclareSkills) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let project = transaction.enlist(&request.project)?;
    let mut names = Vec::new();
    for (skill, label) in request.skills.iter().map(|typed| split_pin(typed)) {
        let entry = transaction.find(skill)?;
        if transaction.leaves_out(&entry.name) {
            continue;
        }
        let pin = match label {
            Some(label) => {
                let version = transaction.require_version(&entry, label)?;
                Some(transaction.pin_for(version, Some(&transaction.manifest(&project)?))?)
            }
            // Adding what is there already is no wish to unpin it.
            None => {
                transaction.manifest(&project)?.skills.remove(&entry.name).and_then(|declared| declared.pin)
            }
        };
        transaction.add_to_project(&project, &entry, pin)?;
        names.push(entry.name);
    }
    transaction.supply_siblings(&names, &[])?;
    transaction.warn_of_declared(&project, &names)?;
    transaction.commit_in(
        &project,
        Wording::counted(&names, "Added {name} to {project}", "Added {count} skills to {project}"),
    )
}

pub fn undeclare(call: &Call, request: api::UndeclareSkills) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let project = transaction.enlist(&request.project)?;
    let mut names = Vec::new();
    for (skill, _) in request.skills.iter().map(|typed| split_pin(typed)) {
        // It need not be in the Library: that may be why it is taken out.
        let name = transaction
            .find(skill)
            .map(|entry| entry.name)
            .ok()
            .or(link_name(skill))
            .unwrap_or_else(|| skill.to_owned());
        transaction.require_declared(&project, &name)?;
        transaction.declare(&project, &name, None)?;
        transaction.delete::<Adoption>(&Placement::key_of(&name, &Some(project.clone())))?;
        transaction.forget_approvals_in(&project, Some(&name))?;
        transaction.take_out_of_stages(&project, &name)?;
        transaction.note_if_global(&name)?;
        names.push(name);
    }
    transaction.warn_of_needers(&names, Some(&project))?;
    transaction.commit_in(
        &project,
        Wording::counted(&names, "Took {name} out of {project}", "Took {count} skills out of {project}"),
    )
}
