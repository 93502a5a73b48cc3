//! Makes the disk match a plan.

use super::{Occupant, Plan, Scopes, edits, occupant};
use crate::api::Problem;
use crate::files::{Staging, create_parent, discard, link_folder, move_path, remove_link, swap};
use crate::state::{Link, Placement, Scope};
use crate::write::{Lock, Report, Step};
use crate::{Error, Result, Yard, health, store};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Brings the links of these skills up to date. Safe to repeat; a place that fails blocks no other.
/// The `unwritten` projects keep their links: their files still name what the Library may no longer have.
pub fn relink(
    yard: &Yard,
    lock: &Lock,
    names: &BTreeSet<String>,
    unwritten: &[&Path],
    report: &mut Report,
) -> Result<()> {
    let transaction = yard.state.begin()?;
    let mut plan = Plan::new(yard, &Scopes::load(yard)?, names, &BTreeSet::new())?;
    if !unwritten.is_empty() {
        let stays = |scope: &Scope| scope.as_deref().is_some_and(|project| unwritten.contains(&project));
        for links in [&mut plan.create, &mut plan.replace, &mut plan.remove] {
            links.retain(|link| !stays(&link.scope));
        }
        plan.placements.retain(|placement| !stays(&placement.scope));
        for name in names {
            plan.placements
                .extend(yard.state.named::<Placement>(name)?.into_iter().filter(|it| stays(&it.scope)));
        }
    }
    let mut not_ready = BTreeSet::new();
    for placement in &plan.placements {
        let folder = store::folder(&yard.config, &placement.name, &placement.version);
        let unpacked = store::unpack(&yard.config, &yard.repo, &placement.name, &placement.version);
        // Links stay at the old version until what was written there is safe.
        if let Err(error) =
            unpacked.and_then(|_| edits::follow(yard, lock, placement, &plan.placements, report))
        {
            report.failures.push(failure(&placement.name, &folder, &error));
            not_ready.insert(folder);
        }
    }
    for link in plan.create.iter().chain(&plan.replace).filter(|link| !not_ready.contains(&link.target)) {
        match place(yard, link) {
            Ok(()) => yard.state.put_unlogged(link)?,
            Err(error) => report.failures.push(failure(&link.name, &link.path, &error)),
        }
    }
    for link in &plan.remove {
        match remove(yard, &link.path) {
            Ok(()) => yard.state.delete_unlogged(link)?,
            Err(error) => report.failures.push(failure(&link.name, &link.path, &error)),
        }
    }
    for link in plan.record.iter().chain(&plan.forget) {
        // A run that was cut short got this far, and may have left the old copy beside it.
        report
            .failures
            .extend(Staging::beside(&link.path).err().map(|it| failure(&link.name, &link.path, &it.into())));
    }
    plan.record.iter().try_for_each(|link| yard.state.put_unlogged(link))?;
    plan.forget.iter().try_for_each(|link| yard.state.delete_unlogged(link))?;

    // Before the commit, since a repeat would no longer know which projects changed.
    let touched = [&plan.create, &plan.remove, &plan.record, &plan.forget].into_iter().flatten();
    let projects: BTreeSet<_> = touched.filter_map(|link| link.scope.as_deref()).collect();
    for project in projects {
        if yard.exclude_links(project).is_err() {
            // As a step of its own, it is reported and tried again.
            yard.state.add_pending(&Step::Exclude { project: project.to_owned() })?;
        }
    }
    Ok(transaction.commit()?)
}

fn failure(name: &str, path: &Path, error: &Error) -> Problem {
    let hint = "Check that you may write there, then mend the links.";
    let cause = &error.problem().message;
    let problem = problem!(
        "link_failed",
        "{name} could not be set up at {path}. {cause}",
        hint,
        name = name,
        path = path.display(),
        cause = cause
    );
    health::repairable(problem.about(name).at(path))
}

/// Beside the link, since a rename cannot cross disks. Agents pass over the link itself or list its target once.
fn beside(path: &Path) -> PathBuf {
    path.with_file_name(".skillyard-new-link")
}

fn place(yard: &Yard, link: &Link) -> Result<()> {
    create_parent(&link.path)?;
    if link.copy.is_some() || link.path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        return place_beside(yard, link);
    }
    if cfg!(unix) && matches!(occupant(yard, &link.path)?, Occupant::OurLink(_)) {
        // One rename, so that an agent never finds the skill missing.
        let staged = beside(&link.path);
        remove(yard, &staged)?;
        link_folder(&link.target, &staged)?;
        return Ok(fs_err::rename(staged, &link.path)?);
    }
    remove(yard, &link.path)?;
    Ok(link_folder(&link.target, &link.path)?)
}

/// A copy, or what replaces one, is made whole first and then changes places with what is there.
fn place_beside(yard: &Yard, link: &Link) -> Result<()> {
    let staging = Staging::beside(&link.path)?;
    let staged = staging.inner("new")?;
    match &link.copy {
        Some(tree) => store::write_files(&yard.repo, &yard.repo.listing(tree)?, &staged, false)?,
        None => link_folder(&link.target, &staged)?,
    }
    match occupant(yard, &link.path)? {
        Occupant::OurLink(_) | Occupant::OurCopy(_) => swap(&staged, &link.path)?,
        _ => move_path(&staged, &link.path)?,
    }
    Ok(staging.clear()?)
}

/// Removes what is at `path` if it is ours, looking again at the last moment.
pub fn remove(yard: &Yard, path: &Path) -> Result<()> {
    match occupant(yard, path)? {
        Occupant::OurLink(_) => remove_link(path)?,
        Occupant::OurCopy(_) => discard(path)?,
        _ => {}
    }
    Ok(())
}
