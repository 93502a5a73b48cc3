//! Making a project's folders match its manifest and its lock.

use crate::api::{self, Outcome, Problem, Wording};
use crate::files::resolve;
use crate::folders::project_git;
use crate::lock::{LOCK, vendor};
use crate::manifest::{self, Manifest, parse_entry};
use crate::ops::project::not_a_project;
use crate::restore::{Obtained, obtain};
use crate::state::LeftAlone;
use crate::write::{Step, Transaction};
use crate::{Call, Result, follow, health};
use std::collections::BTreeSet;
use std::path::Path;

impl Transaction<'_> {
    /// Installs what a manifest declares and the Library has, and returns the declared names.
    pub fn provide(&mut self, project: &Path) -> Result<Vec<String>> {
        let names: Vec<_> = self.manifest(project)?.skills.into_keys().collect();
        for name in &names {
            // Only the user takes back having stopped to manage it.
            if !self.is_by_user()
                && !self.state.placed::<LeftAlone>(name, &Some(project.to_owned()))?.is_empty()
            {
                continue;
            }
            if let Some(holder) = self.holder(name)?.filter(|holder| holder.head.is_some()) {
                self.install_for_projects(&holder)?;
            }
        }
        self.names_in(project)?.iter().for_each(|name| self.touch(name));
        Ok(names)
    }

    /// Takes in what was obtained, and returns what the project will still be without.
    pub fn take_in(&mut self, project: &Path, obtained: Obtained) -> Result<Vec<Problem>> {
        for (name, locked) in &obtained.versions {
            self.admit(project, name, locked)?;
        }
        if project_git::mismatch(self, project)?.is_some() {
            self.steps.push(Step::Exclude { project: project.to_owned() });
        }
        let names = self.provide(project)?;
        self.settle()?;
        health::diverged(self, &self.manifest(project)?)?.into_iter().for_each(|problem| self.warn(problem));
        follow::mark_seen(self, project)?;
        let scopes = self.scopes()?;
        for name in &names {
            let withdrawn =
                crate::remotes::team::warnings::withdrawn_in_use(self, &scopes, name)?.into_iter();
            withdrawn.filter(|it| it.path.as_deref() == Some(project)).for_each(|it| self.warn(it));
        }
        let mut problems = health::of_manifest(self, &scopes, project)?;
        problems.extend(health::unapproved(self, &scopes, project)?.into_iter().filter(Problem::is_error));
        problems.retain(|it| obtained.failures.iter().all(|failure| failure.skill != it.skill));
        Ok([obtained.failures, problems].concat())
    }
}

fn refusal(project: &Path, mut faults: Vec<Problem>) -> crate::Error {
    if faults.len() == 1 {
        return faults.remove(0).into();
    }
    let message = "{path} cannot be restored exactly: there are {count} differences.";
    problem!(
        &faults[0].code,
        message,
        "Nothing was changed.",
        path = project.join(LOCK).display(),
        count = faults.len()
    )
    .with_details(faults)
    .into()
}

fn read(call: &Call, typed: &Path) -> Result<(std::path::PathBuf, Manifest)> {
    let project = resolve(&call.config.absolute(typed));
    if !project.join(manifest::MANIFEST).exists() {
        return Err(not_a_project(&project));
    }
    let manifest = manifest::read(&project)?;
    Ok((project, manifest))
}

pub fn sync(call: &Call, request: api::SyncProject) -> Result<Outcome> {
    let (project, manifest) = read(call, &request.project)?;
    if request.frozen {
        return restore(call, &project, &manifest);
    }
    let obtained = obtain(call, &project, &manifest, &BTreeSet::new())?;
    let mut transaction = call.begin()?;
    transaction.enlist(&project)?;
    let problems = transaction.take_in(&project, obtained)?;
    let (unmet, warnings): (Vec<_>, Vec<_>) = problems.into_iter().partition(Problem::is_error);
    warnings.into_iter().for_each(|warning| transaction.warn(warning));
    let wording =
        if unmet.is_empty() { wording!("Synced {project}") } else { wording!("Synced {project} in part") };
    let mut outcome = transaction.commit_in(&project, wording)?;
    outcome.warnings.retain(|warning| unmet.iter().all(|it| it.message != warning.message));
    outcome.failures.extend(unmet);
    Ok(outcome)
}

/// All of the lock, or nothing.
fn restore(call: &Call, project: &Path, manifest: &Manifest) -> Result<Outcome> {
    let agree = |manifest: &Manifest| {
        let faults = health::disagreements(project, manifest);
        if faults.is_empty() { Ok(()) } else { Err(refusal(project, faults)) }
    };
    agree(manifest)?;
    let obtained = obtain(call, project, manifest, &BTreeSet::new())?;
    let mut transaction = call.begin()?;
    transaction.keeps_locks = true;
    transaction.enlist(project)?;
    // The files may have changed during the fetch.
    let manifest = transaction.manifest(project)?;
    agree(&manifest)?;
    let mut faults = transaction.take_in(project, obtained)?;
    faults.retain(|fault| fault.code != crate::rights::NEEDS_APPROVAL);
    for changed in health::changed_files(&transaction, &*transaction.scopes()?, project, &manifest)? {
        faults.extend((!faults.contains(&changed)).then_some(changed));
    }
    if !faults.is_empty() {
        let faults = faults.into_iter().map(|it| Problem { severity: api::Severity::Error, ..it });
        return Err(refusal(project, faults.collect()));
    }
    manifest.skills.keys().for_each(|name| transaction.demand(name));
    transaction.commit_in(project, wording!("Restored {project} from its lock"))
}

pub fn update(call: &Call, request: api::UpdateProject) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let project = transaction.enlist_existing(&request.project)?;
    let manifest = transaction.manifest(&project)?;
    let named: Vec<_> = request.skills.iter().map(|typed| parse_entry(typed).0).collect();
    named.iter().try_for_each(|name| transaction.require_declared(&project, name))?;
    let mut moved = Vec::new();
    for (name, declared) in
        manifest.skills.iter().filter(|(name, _)| named.is_empty() || named.contains(name))
    {
        if declared.pin.is_some() {
            if !named.is_empty() {
                refuse!(
                    "pinned",
                    "{name} is pinned in this project.",
                    "Unpin it, or pin another version.",
                    name = name
                );
            }
            continue;
        }
        let old = manifest.lock.get(name);
        let Some(latest) = transaction.resolve_anew(name, None, old)? else { continue };
        if old.is_some_and(|old| old.tree == latest.tree) || transaction.leaves_out(name) {
            continue;
        }
        // Unasked, a namesake of ours does not replace a version that only has to be fetched.
        if named.is_empty()
            && old
                .map_or(Ok(false), |old| transaction.version_with(name, &old.head()).map(|it| it.is_none()))?
        {
            let message = "{name} stays at its locked version, which the Library does not have.";
            let update = api::UpdateProject { project: project.clone(), skills: vec![name.clone()] };
            let problem = problem!("not_installed", message, "A sync fetches it.", name = name).about(name);
            transaction.warn(problem.with_fix(api::FixKind::UpdateProject, update));
            continue;
        }
        if let Some(old) = old.filter(|old| old.is_vendored_out_of_sight())
            && !vendor::is_intact(call, &project, name, old)?
        {
            return Err(health::vendored_changed(&project, name, old).into());
        }
        let entry = transaction.find(name)?;
        transaction.install_for_projects(&entry)?;
        transaction.lock_at(&project, &manifest, &latest)?;
        transaction.demand(name);
        if let Some(old) = old {
            let moves = problem!(
                "moved",
                "{name} goes from {old} to {new}.",
                "",
                name = name,
                old = old.version,
                new = latest.label
            );
            transaction.warn(moves.note().about(name));
        }
        moved.push(name.clone());
    }
    let wording = match moved.is_empty() {
        true => wording!("{project} has the latest versions in the Library"),
        false => Wording::counted(
            &moved,
            "Moved {project} to the latest {name}",
            "Moved {count} skills of {project} to the latest",
        ),
    };
    transaction.commit_in(&project, wording)
}
