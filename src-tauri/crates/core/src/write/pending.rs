//! Work on disk. It is saved with the state that calls for it, so after a crash the next writer finishes it.

use super::{Lock, history};
use crate::api::{self, FixKind, Problem};
use crate::files::{Blob, is_occupied, move_path, resume_move};
use crate::folders::{self, Staged, project_git, worktrees};
use crate::lock::Locked;
use crate::manifest::{self, Declared, MANIFEST};
use crate::repo::VERSIONS;
use crate::state::{Backup, Edit, Filed, Head, Place};
use crate::{Error, Result, Yard, follow, servers, upgrade};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};

const UNFINISHED: &str = "unfinished";
const FINISHING: &str = "The next change finishes it, and so does mending the folders.";

/// Each is safe to repeat.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Commit {
        summary: String,
        versions: Vec<String>,
        /// The commit that was saved with them. The step is done if the branch has moved there.
        #[serde(default)]
        saved: Option<String>,
    },
    Manifest {
        project: PathBuf,
        skills: BTreeMap<String, Option<Declared>>,
        #[serde(default)]
        parts: BTreeMap<String, Option<String>>,
    },
    Lock {
        project: PathBuf,
        edits: BTreeMap<String, Edit<Locked>>,
    },
    Exclude {
        project: PathBuf,
    },
    RemoveBlankManifest {
        project: PathBuf,
    },
    Draft {
        name: String,
        files: BTreeMap<String, Option<Blob>>,
        /// What those files were. One that the user has written since stays.
        #[serde(default)]
        before: BTreeMap<String, Option<Blob>>,
    },
    CloseDraft {
        name: String,
    },
    Refile {
        path: PathBuf,
        before: Filed,
        after: Filed,
    },
    /// Gives a folder that is no longer managed the version that it had.
    PutBack {
        place: Place,
        version: Head,
    },
    MoveAside(Backup),
    MoveBack(Backup),
    /// Brings these skills' working folders and links up to date.
    Relink {
        names: BTreeSet<String>,
    },
    Register(servers::Selection),
    /// Erases what the records no longer name.
    Purge {
        name: String,
    },
}

#[derive(Default)]
pub struct Report {
    pub warnings: Vec<Problem>,
    pub failures: Vec<Problem>,
}

impl Report {
    /// The operation is committed, so it must not be reported as refused.
    pub(super) fn cut_short(error: Error) -> Self {
        let message = "The change is saved, but not all of it is on disk. {cause}";
        let problem = problem!(UNFINISHED, message, FINISHING, cause = error.problem().message);
        Self { warnings: Vec::new(), failures: vec![problem.with_fix(FixKind::Repair, api::Repair {})] }
    }
}

impl Step {
    pub(super) fn draft(name: &str, edits: &BTreeMap<String, Edit<Blob>>) -> Self {
        let side = |of: fn(&Edit<Blob>) -> &Option<Blob>| {
            edits.iter().map(|(path, edit)| (path.clone(), of(edit).clone())).collect()
        };
        Self::Draft {
            name: name.to_owned(),
            files: side(|edit| &edit.after),
            before: side(|edit| &edit.before),
        }
    }

    fn stays_in_home(&self) -> bool {
        matches!(self, Self::Commit { .. } | Self::Draft { .. })
    }

    /// It only makes the disk match the state, so it can be done at any time, and `doctor` finds what it left.
    fn follows_the_state(&self) -> bool {
        matches!(self, Self::Relink { .. } | Self::Register(_) | Self::Exclude { .. })
    }

    /// A working folder may hold the last copy of what git has lost. That must be stored before it is overwritten.
    fn can_read_what_it_replaces(&self, yard: &Yard) -> Result<bool> {
        let mut trees = BTreeSet::new();
        match self {
            Self::Relink { names } => {
                for name in names {
                    let places = yard.state.named::<Place>(name)?.into_iter().filter_map(|place| place.work);
                    let asides = folders::aside::of(&yard.config, name).into_iter().map(|aside| aside.work);
                    trees.extend(places.chain(asides).map(|work| work.base.tree));
                }
            }
            Self::Refile { before, .. } => trees.extend([before.files.clone()]),
            Self::PutBack { place, .. } => trees.extend(place.work.clone().map(|work| work.base.tree)),
            _ => {}
        }
        let are_intact =
            yard.repo.in_parallel(&Vec::from_iter(trees), |repo, tree| Ok(repo.seems_intact(tree)))?;
        Ok(!are_intact.contains(&false))
    }

    fn project_written(&self) -> Option<&Path> {
        match self {
            Self::Manifest { project, .. } | Self::Lock { project, .. } => Some(project),
            _ => None,
        }
    }

    /// Whether it counts on a step that failed.
    fn waits_for(&self, failed: &Self) -> bool {
        match (failed, self) {
            (Self::Manifest { project, .. }, Self::Lock { project: own, .. })
            | (
                Self::Manifest { project, .. } | Self::Lock { project, .. },
                Self::RemoveBlankManifest { project: own },
            ) => project == own,
            (Self::Draft { name, .. }, Self::Draft { name: own, .. } | Self::CloseDraft { name: own }) => {
                name == own
            }
            _ => false,
        }
    }

    fn run(
        &self,
        yard: &Yard,
        lock: &Lock,
        failed: &[Self],
        staged: &Staged,
        report: &mut Report,
    ) -> Result<()> {
        match self {
            Self::Commit { saved: Some(commit), .. } if yard.repo.points_to(VERSIONS, commit) => Ok(()),
            Self::Commit { summary, versions, .. } => {
                yard.repo.save_with(history::next_commit(yard, lock, summary, versions)?)
            }
            Self::Manifest { project, skills, parts } => {
                follow::unnoticed(yard, project, || manifest::write(project, skills, parts))
            }
            Self::Lock { project, edits } => {
                follow::unnoticed(yard, project, || crate::lock::write(yard, project, edits))
            }
            Self::Exclude { project } => project_git::keep_in_step(yard, project),
            Self::RemoveBlankManifest { project } => {
                let path = project.join(MANIFEST);
                let blank = serde_json::from_str::<serde_json::Value>(&manifest::blank(project))?;
                let found = fs_err::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
                if found == Some(blank) {
                    crate::files::remove_file(path)?;
                }
                Ok(())
            }
            Self::Draft { name, files, before } => {
                let mut files = files.clone();
                report.warnings.extend(yard.spare_later_work(name, before, &mut files)?);
                yard.write_draft(lock, name, &files)
            }
            Self::CloseDraft { name } => yard.close_draft(name).map(|kept| report.warnings.extend(kept)),
            Self::Refile { path, before, after } => {
                super::folders::refile(yard, lock, path, [before, after], report)
            }
            Self::PutBack { place, version } => folders::put_back(yard, lock, place, version),
            Self::MoveAside(Backup { original, backup, .. }) => {
                let is_due = !resume_move(original, backup)? && !is_occupied(backup);
                if is_due { move_path(original, backup) } else { Ok(()) }
            }
            Self::MoveBack(Backup { original, backup, .. }) => {
                if is_occupied(backup) {
                    folders::vacate(yard, original, report)?;
                }
                if resume_move(backup, original)? { Ok(()) } else { move_path(backup, original) }
            }
            Self::Relink { names } => {
                let unwritten: Vec<_> = failed.iter().filter_map(Self::project_written).collect();
                folders::reconcile(yard, lock, names, &unwritten, staged, report)
            }
            Self::Purge { name } => crate::privacy::purge::finish(yard, lock, name),
            Self::Register(selection) => servers::register(yard, lock, selection, report),
        }
    }
}

/// Does the saved steps in order. Without `everywhere`, those that reach outside our home keep waiting.
/// One that fails is kept, for the next writer to try again.
pub fn finish_pending(yard: &Yard, lock: &Lock, everywhere: bool) -> Result<Report> {
    finish_staged(yard, lock, everywhere, &Staged::default())
}

/// With new working folders that are written already.
pub fn finish_staged(yard: &Yard, lock: &Lock, everywhere: bool, staged: &Staged) -> Result<Report> {
    let mut report = Report::default();
    if everywhere {
        upgrade::prepare(yard, lock, &mut report)?;
        crate::run::sweep(yard, lock, &mut report)?;
        worktrees::notice(yard, lock)?;
    }
    let (mut last, mut has_worked) = (0, false);
    let mut failed = Vec::new();
    while let Some((id, step)) = yard.state.next_pending::<Step>(last)? {
        last = id;
        if !everywhere && !step.stays_in_home() || failed.iter().any(|failed| step.waits_for(failed)) {
            continue;
        }
        let known = report.failures.len();
        let run = |report: &mut Report| {
            let failure = step.run(yard, lock, &failed, staged, report).err();
            report.failures.extend(failure.map(Error::into_problem));
        };
        if !step.can_read_what_it_replaces(yard).unwrap_or(false) {
            report.warnings.extend(yard.mend_in_passing(lock));
        }
        run(&mut report);
        if report.failures.len() > known
            && let Some(mended) = yard.mend_in_passing(lock)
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
            yard.state.finish_pending(id)?;
        }
        has_worked = true;
    }
    if everywhere {
        upgrade::finish(yard, lock, &mut report)?;
    }
    if has_worked {
        announce(yard);
    }
    Ok(report)
}

fn all_pending(yard: &Yard) -> Result<Vec<(i64, Step)>> {
    let mut steps = Vec::<(i64, Step)>::new();
    while let Some(next) = yard.state.next_pending(steps.last().map_or(0, |(id, _)| *id))? {
        steps.push(next);
    }
    Ok(steps)
}

/// Forgets the steps that have failed again, as a new change is committed: done later, they could overwrite it.
/// Versions only add to the repository, so their commit is never given up. Nor is a purge.
pub fn give_up_pending(yard: &Yard, report: &mut Report) -> Result<()> {
    let mut steps = all_pending(yard)?;
    steps.retain(|(_, step)| !matches!(step, Step::Commit { .. } | Step::Purge { .. }));
    if steps.iter().any(|(_, step)| !step.follows_the_state()) {
        let message = "What was left of an earlier change still cannot be done, and was given up.";
        report.warnings.push(problem!("given_up", message, "Undo that change, or make it again.").warning());
    }
    steps.iter().try_for_each(|(id, _)| yard.state.finish_pending(*id))
}

/// Tells of work that a crash or a failure left. Ask [`Yard::between_writes`], when nobody is doing it.
pub fn unfinished(yard: &Yard) -> Result<Option<Problem>> {
    let is_left = all_pending(yard)?.iter().any(|(_, step)| !step.follows_the_state());
    let problem =
        problem!(UNFINISHED, "An earlier change is saved, but not all of it is on disk.", FINISHING);
    Ok(is_left.then(|| problem.warning().with_fix(FixKind::Repair, api::Repair {})))
}

/// Tells the watchers in every process that the state has changed. It is only a hint, so it may fail.
pub fn announce(yard: &Yard) {
    // Emptying it first would have ext4 write it out at once.
    let stamp = std::fs::File::options().write(true).create(true).truncate(false).open(yard.config.stamp());
    let _ = stamp.and_then(|mut stamp| stamp.write_all((yard.config.clock)().to_string().as_bytes()));
}
