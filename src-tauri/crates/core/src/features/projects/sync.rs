//! Making a project's folders match its manifest and its lock.

use super::restore::{self, Obtained, obtain};
use super::{checks, declare, lock_checks};
use crate::api::{self, Code, Outcome, Problem, Wording};
use crate::config::paths::resolve;
use crate::deploy::folders::{project_git, wanted};
use crate::deploy::vendor;
use crate::features::{remotes, skills};
use crate::library::locks::latest;
use crate::library::{Library, noticing};
use crate::storage::lockfile::LOCK;
use crate::storage::manifest::{self, MANIFEST, Manifest, parse_entry};
use crate::storage::state::LeftAlone;
use crate::storage::steps::Step;
use crate::write::projects::{self, not_a_project};
use crate::write::{self, Call, Need, Transaction, approvals, flagged, install, locks};
use crate::{Error, Result};
use std::collections::BTreeSet;
use std::path::Path;

/// Installs what a manifest declares and the Library has, and returns the declared names.
pub fn provide(transaction: &mut Transaction, project: &Path) -> Result<Vec<String>> {
    let library = transaction.library();
    let names: Vec<_> = transaction.manifest(project)?.skills.into_keys().collect();
    for name in &names {
        // Only the user takes back having stopped to manage it.
        if !approvals::is_by_user(transaction)
            && !library.state.placed::<LeftAlone>(name, &Some(project.to_owned()))?.is_empty()
        {
            continue;
        }
        if let Some(holder) = library.active_skill(name)?.filter(|holder| holder.head.is_some()) {
            install::install_for_projects(transaction, &holder)?;
        }
    }
    wanted::names_in(library, project)?.iter().for_each(|name| transaction.affect(name, Need::Replan));
    Ok(names)
}

/// Takes in what was obtained, and returns what the project will still be without.
pub fn take_in(transaction: &mut Transaction, project: &Path, obtained: Obtained) -> Result<Vec<Problem>> {
    let library = transaction.library();
    for (name, locked) in &obtained.versions {
        restore::admit(transaction, project, name, locked)?;
    }
    if project_git::mismatch(library, project)?.is_some() {
        transaction.steps.push(Step::Exclude { project: project.to_owned() });
    }
    let names = provide(transaction, project)?;
    write::reconcile(transaction)?;
    lock_checks::diverged(library, &transaction.manifest(project)?)?
        .into_iter()
        .for_each(|problem| transaction.warn(problem));
    noticing::mark_seen(library, project)?;
    let scopes = transaction.scopes()?;
    for name in &names {
        let withdrawn = skills::withdrawn_in_use(library, &scopes, name)?.into_iter();
        withdrawn.filter(|it| it.path.as_deref() == Some(project)).for_each(|it| transaction.warn(it));
    }
    let mut problems = checks::of_manifest(library, &scopes, project)?;
    problems.extend(checks::unapproved(library, &scopes, project)?.into_iter().filter(Problem::is_error));
    problems.retain(|it| obtained.failures.iter().all(|failure| failure.skill != it.skill));
    Ok([obtained.failures, problems].concat())
}

fn refusal(project: &Path, mut faults: Vec<Problem>) -> Error {
    if faults.len() == 1 {
        return faults.remove(0).into();
    }
    let message = phrase!("{path} cannot be restored exactly: there are {count} differences.");
    problem!(
        faults[0].code,
        message,
        "Nothing was changed.",
        path = project.join(LOCK).display(),
        count = faults.len()
    )
    .with_details(faults)
    .into()
}

fn read(library: &Library, typed: &Path) -> Result<(std::path::PathBuf, Manifest)> {
    let project = resolve(&library.config.absolute(typed));
    if !project.join(MANIFEST).exists() {
        return Err(not_a_project(&project));
    }
    let manifest = manifest::read(&project)?;
    Ok((project, manifest))
}

pub fn sync(call: &Call, request: api::SyncProject) -> Result<Outcome> {
    let (project, manifest) = read(call.library(), &request.project)?;
    if request.frozen {
        return restore(call, &project, &manifest);
    }
    let obtained = obtain(call, &project, &manifest, &BTreeSet::new())?;
    let mut transaction = call.begin()?;
    projects::enlist(&mut transaction, &project)?;
    let problems = take_in(&mut transaction, &project, obtained)?;
    locks::point_at_teams(&mut transaction, &manifest.lock.keys().cloned().collect(), Some(&project))?;
    let (unmet, warnings): (Vec<_>, Vec<_>) = problems.into_iter().partition(Problem::is_error);
    warnings.into_iter().for_each(|warning| transaction.warn(warning));
    let wording =
        if unmet.is_empty() { wording!("Synced {project}") } else { wording!("Synced {project} in part") };
    let mut outcome = declare::commit_in(transaction, &project, wording)?;
    outcome.warnings.retain(|warning| unmet.iter().all(|it| it.message != warning.message));
    outcome.failures.extend(unmet);
    Ok(outcome)
}

/// All of the lock, or nothing.
fn restore(call: &Call, project: &Path, manifest: &Manifest) -> Result<Outcome> {
    let agree = |manifest: &Manifest| {
        let faults = lock_checks::disagreements(project, manifest);
        if faults.is_empty() { Ok(()) } else { Err(refusal(project, faults)) }
    };
    agree(manifest)?;
    let unheard = remotes::hear_of_withdrawals(call, manifest)?;
    let obtained = obtain(call, project, manifest, &BTreeSet::new())?;
    let mut transaction = call.begin()?;
    transaction.keeps_locks = true;
    unheard.into_iter().for_each(|warning| transaction.warn(warning));
    projects::enlist(&mut transaction, project)?;
    // The files may have changed during the fetch.
    let manifest = transaction.manifest(project)?;
    agree(&manifest)?;
    let mut faults = take_in(&mut transaction, project, obtained)?;
    faults.retain(|fault| fault.code != Code::NeedsApproval);
    for changed in
        lock_checks::changed_files(transaction.library(), &*transaction.scopes()?, project, &manifest)?
    {
        faults.extend((!faults.contains(&changed)).then_some(changed));
    }
    if !faults.is_empty() {
        let faults = faults.into_iter().map(|it| Problem { severity: api::Severity::Error, ..it });
        return Err(refusal(project, faults.collect()));
    }
    manifest.skills.keys().for_each(|name| transaction.affect(name, Need::Approved));
    declare::commit_in(transaction, project, wording!("Restored {project} from its lock"))
}

pub fn update(call: &Call, request: api::UpdateProject) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let project = projects::enlist_existing(&mut transaction, &request.project)?;
    let manifest = transaction.manifest(&project)?;
    let named: Vec<_> = request.skills.iter().map(|typed| parse_entry(typed).0).collect();
    named.iter().try_for_each(|name| projects::require_declared(&transaction, &project, name))?;
    let mut moved = Vec::new();
    let mut is_any_left = false;
    for (name, declared) in
        manifest.skills.iter().filter(|(name, _)| named.is_empty() || named.contains(name))
    {
        if declared.pin.is_some() {
            if !named.is_empty() {
                refuse!(
                    Code::Pinned,
                    "{name} is pinned in this project.",
                    "Unpin it, or pin another version.",
                    name = name
                );
            }
            continue;
        }
        let old = manifest.lock.get(name);
        let Some(latest) = latest::resolve_anew(library, name, None, old)? else { continue };
        if old.is_some_and(|old| old.tree == latest.tree) || flagged::leaves_out(&mut transaction, name) {
            continue;
        }
        // Unasked, a namesake of ours does not replace a version that only has to be fetched.
        if named.is_empty()
            && old.map_or(Ok(false), |old| library.version_with(name, &old.head()).map(|it| it.is_none()))?
        {
            let message = phrase!("{name} stays at its locked version, which the Library does not have.");
            let update = api::UpdateProject { project: project.clone(), skills: vec![name.clone()] };
            let problem =
                problem!(Code::NotInstalled, message, "Syncing the project fetches it.", name = name)
                    .about(name);
            transaction.warn(problem.with_fix(api::FixKind::UpdateProject, update));
            continue;
        }
        if let Some(old) = old
            && named.is_empty()
            && locks::would_strand(library, &project, old, &latest)?
        {
            let stays = locks::stays_for_teammates(&*transaction.scopes()?, &project, old, &latest);
            transaction.warn(stays);
            is_any_left = true;
            continue;
        }
        if let Some(old) = old.filter(|old| old.is_vendored_out_of_sight())
            && !vendor::is_intact(library, &project, name, old)?
        {
            return Err(vendor::vendored_changed(&project, name, old).into());
        }
        let entry = library.find(name)?;
        install::install_for_projects(&mut transaction, &entry)?;
        locks::lock_at(&mut transaction, &project, &manifest, &latest)?;
        transaction.affect(name, Need::Approved);
        if let Some(old) = old {
            let moves = problem!(
                Code::Moved,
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
    locks::point_at_teams(&mut transaction, &manifest.lock.keys().cloned().collect(), Some(&project))?;
    let unportable = lock_checks::unportable(&project, &transaction.manifest(&project)?).into_iter();
    for problem in unportable.filter(|it| {
        it.severity == api::Severity::Warning && moved.iter().any(|name| it.skill.as_ref() == Some(name))
    }) {
        transaction.warn(problem);
    }
    let wording = if moved.is_empty() && is_any_left {
        wording!("{project} stays as it is")
    } else if moved.is_empty() {
        wording!("{project} has the latest versions in the Library")
    } else {
        Wording::counted(
            &moved,
            phrase!("Moved {project} to the latest {name}"),
            phrase!("Moved {count} skills of {project} to the latest"),
        )
    };
    declare::commit_in(transaction, &project, wording)
}
