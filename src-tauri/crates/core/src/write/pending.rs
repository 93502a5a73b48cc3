//! Work on disk. It is saved with the state that calls for it, so after a crash the next writer finishes it.

use super::{folders, history, purge, renaming, repair};
use crate::api::{self, Code, FixKind, Problem};
use crate::deploy::folders::{Staged, aside, project_git, worktrees};
use crate::deploy::runs::live;
use crate::deploy::{self, servers, upgrade, vendor};
use crate::library::noticing::{self, announce};
use crate::library::{Library, drafts};
use crate::storage::files::{self, is_occupied, move_path, resume_move};
use crate::storage::lockfile::{self, Locked};
use crate::storage::manifest::{self, MANIFEST};
use crate::storage::repo::VERSIONS;
use crate::storage::state::{Backup, Edit, Place};
use crate::storage::steps::{FINISHING, Report, Step};
use crate::storage::write_lock::WriteLock;
use crate::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A working folder may hold the last copy of what git has lost. That must be stored before it is overwritten.
fn can_read_what_it_replaces(step: &Step, library: &Library) -> Result<bool> {
    let mut trees = BTreeSet::new();
    match step {
        Step::Relink { names } => {
            for name in names {
                let places = library.state.named::<Place>(name)?.into_iter().filter_map(|place| place.work);
                let asides = aside::of(&library.config, name).into_iter().map(|aside| aside.work);
                trees.extend(places.chain(asides).map(|work| work.base.tree));
            }
        }
        Step::Refile { before, .. } => trees.extend([before.files.clone()]),
        Step::PutBack { place, .. } => trees.extend(place.work.clone().map(|work| work.base.tree)),
        _ => {}
    }
    let are_intact =
        library.repo.in_parallel(&Vec::from_iter(trees), |repo, tree| Ok(repo.seems_intact(tree)))?;
    Ok(!are_intact.contains(&false))
}

fn carry_out(
    step: &Step,
    library: &Library,
    lock: &WriteLock,
    failed: &[Step],
    staged: &Staged,
    report: &mut Report,
) -> Result<()> {
    match step {
        Step::Commit { saved: Some(commit), .. } if library.repo.points_to(VERSIONS, commit) => Ok(()),
        Step::Commit { summary, versions, .. } => {
            library.repo.save_with(history::next_commit(library, lock, summary, versions)?)
        }
        Step::Manifest { project, skills, parts } => {
            noticing::unnoticed(library, project, || manifest::write(project, skills, parts))
        }
        Step::Lock { project, edits } => {
            noticing::unnoticed(library, project, || write_lock_file(library, project, edits))
        }
        Step::Exclude { project } => project_git::keep_in_step(library, project),
        Step::RemoveBlankManifest { project } => {
            let path = project.join(MANIFEST);
            let blank = serde_json::from_str::<serde_json::Value>(&manifest::blank(project))?;
            let found = fs_err::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
            if found == Some(blank) {
                files::remove_file(path)?;
            }
            Ok(())
        }
        Step::Draft { name, files, before } => {
            let mut files = files.clone();
            report.warnings.extend(drafts::spare_later_work(library, name, before, &mut files)?);
            drafts::write_draft(library, lock, name, &files)
        }
        Step::FillDraft { name, files } => drafts::fill(library, lock, name, files),
        Step::CloseDraft { name } => {
            drafts::close_draft(library, name).map(|kept| report.warnings.extend(kept))
        }
        Step::Refile { path, before, after } => {
            folders::carry_out_refiling(library, lock, path, [before, after], report)
        }
        Step::PutBack { place, version } => deploy::folders::put_back(library, lock, place, version),
        Step::MoveAside(Backup { original, backup, .. }) => {
            let is_due = !resume_move(original, backup)? && !is_occupied(backup);
            if is_due { move_path(original, backup) } else { Ok(()) }
        }
        Step::MoveBack(Backup { original, backup, .. }) => {
            if is_occupied(backup) {
                deploy::folders::vacate(library, original, report)?;
            }
            if resume_move(backup, original)? { Ok(()) } else { move_path(backup, original) }
        }
        Step::Relink { names } => {
            let unwritten: Vec<_> = failed.iter().filter_map(Step::project_written).collect();
            deploy::folders::reconcile(library, lock, names, &unwritten, staged, report)
        }
        Step::Rename(rename) => renaming::carry_out(library, lock, rename, report),
        Step::Purge { name } => purge::finish(library, lock, name),
        Step::Register(selection) => servers::register(library, lock, selection, report),
    }
}

/// Does the saved steps in order. Without `everywhere`, those that reach outside our home keep waiting.
/// One that fails is kept, for the next writer to try again.
pub fn finish_pending(library: &Library, lock: &WriteLock, everywhere: bool) -> Result<Report> {
    finish_staged(library, lock, everywhere, &Staged::default())
}

/// With new working folders that are written already.
pub fn finish_staged(
    library: &Library,
    lock: &WriteLock,
    everywhere: bool,
    staged: &Staged,
) -> Result<Report> {
    let mut report = Report::default();
    if everywhere {
        upgrade::prepare(library, lock, &mut report)?;
        live::sweep(library, lock, &mut report)?;
        worktrees::notice(library, lock)?;
    }
    let mut last = 0;
    let mut has_worked = false;
    let mut failed = Vec::new();
    while let Some((id, step)) = library.state.next_pending::<Step>(last)? {
        last = id;
        if !everywhere && !step.stays_in_home() || failed.iter().any(|failed| step.waits_for(failed)) {
            continue;
        }
        let known = report.failures.len();
        let run = |report: &mut Report| {
            let failure = carry_out(&step, library, lock, &failed, staged, report).err();
            report.failures.extend(failure.map(Error::into_problem));
        };
        if !can_read_what_it_replaces(&step, library).unwrap_or(false) {
            report.warnings.extend(repair::mend_in_passing(library, lock));
        }
        run(&mut report);
        if report.failures.len() > known
            && let Some(mended) = repair::mend_in_passing(library, lock)
        {
            report.failures.truncate(known);
            report.warnings.push(mended);
            run(&mut report);
        }
        // Folders must follow once more when the manifest or the move that they rest on is done.
        let rests_on = |failed: &Step| !failed.follows_the_state() && !matches!(failed, Step::Commit { .. });
        if report.failures.len() > known {
            failed.push(step);
        } else if !(step.follows_the_state() && failed.iter().any(rests_on)) {
            library.state.finish_pending(id)?;
        }
        has_worked = true;
    }
    if everywhere {
        upgrade::finish(library, lock, &mut report)?;
        let failure = deploy::folders::lend_siblings(library, lock).err();
        report.warnings.extend(failure.map(|error| error.into_problem().warning()));
    }
    if has_worked {
        announce(library);
    }
    Ok(report)
}

fn all_pending(library: &Library) -> Result<Vec<(i64, Step)>> {
    let mut steps = Vec::<(i64, Step)>::new();
    while let Some(next) = library.state.next_pending(steps.last().map_or(0, |(id, _)| *id))? {
        steps.push(next);
    }
    Ok(steps)
}

/// Forgets the steps that have failed again, as a new change is committed: done later, they could overwrite it.
/// Versions only add to the repository, so their commit is never given up. Nor is a purge.
pub fn give_up_pending(library: &Library, report: &mut Report) -> Result<()> {
    let mut steps = all_pending(library)?;
    steps.retain(|(_, step)| !matches!(step, Step::Commit { .. } | Step::Purge { .. }));
    if steps.iter().any(|(_, step)| !step.follows_the_state()) {
        let message = phrase!("What was left of an earlier change still cannot be done, and was given up.");
        report
            .warnings
            .push(problem!(Code::GivenUp, message, "Undo that change, or make it again.").warning());
    }
    steps.iter().try_for_each(|(id, _)| library.state.finish_pending(*id))
}

/// Tells of work that a crash or a failure left. Ask within `consistent_read`, when nobody is doing it.
pub fn unfinished(library: &Library) -> Result<Option<Problem>> {
    let is_left = all_pending(library)?.iter().any(|(_, step)| !step.follows_the_state());
    let problem =
        problem!(Code::Unfinished, "An earlier change is saved, but not all of it is on disk.", FINISHING);
    Ok(is_left.then(|| problem.warning().with_fix(FixKind::Repair, api::Repair {})))
}

fn write_lock_file(library: &Library, project: &Path, edits: &BTreeMap<String, Edit<Locked>>) -> Result<()> {
    // A project that has gone is not made again, and nothing changes beside a lock that cannot be read.
    fs_err::metadata(project)?;
    lockfile::read(project)?;
    for (name, edit) in edits {
        vendor::update(library, project, name, edit)?;
    }
    lockfile::write(project, edits)
}
