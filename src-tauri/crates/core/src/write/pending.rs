//! Work on disk. It is saved with the state that calls for it, so after a crash the next writer finishes it.

use super::{Lock, adoption, history};
use crate::api::Problem;
use crate::files::{Blob, is_occupied, move_path};
use crate::lock::Locked;
use crate::manifest::{self, Declared, MANIFEST};
use crate::state::{Backup, Edit, Head};
use crate::{Result, Yard, follow, links, servers, store};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// Each is safe to repeat.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Commit {
        summary: String,
        versions: Vec<String>,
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
    },
    CloseDraft {
        name: String,
    },
    /// Puts a version's own content back at these paths of its store folder.
    Restore {
        name: String,
        version: Head,
        paths: Vec<String>,
    },
    /// Brings along what an adopted folder has beyond its version, such as installed packages.
    Carry {
        name: String,
        version: Head,
        from: PathBuf,
    },
    MoveAside(Backup),
    MoveBack(Backup),
    Relink {
        names: BTreeSet<String>,
    },
    Register(servers::Selection),
}

#[derive(Default)]
pub struct Report {
    pub warnings: Vec<Problem>,
    pub failures: Vec<Problem>,
}

impl Step {
    fn stays_in_home(&self) -> bool {
        matches!(self, Self::Commit { .. } | Self::Draft { .. })
    }

    /// A link that failed is found again by comparing state and disk. These would be forgotten.
    fn must_be_retried(&self) -> bool {
        matches!(self, Self::Commit { .. })
    }

    fn run(&self, yard: &Yard, lock: &Lock, report: &mut Report) -> Result<()> {
        match self {
            Self::Commit { summary, versions } => history::commit(yard, lock, summary, versions),
            Self::Manifest { project, skills, parts } => {
                follow::unnoticed(yard, project, || manifest::write(project, skills, parts))
            }
            Self::Lock { project, edits } => {
                follow::unnoticed(yard, project, || crate::lock::write(yard, project, edits, report))
            }
            Self::Exclude { project } => yard.exclude_links(project),
            Self::RemoveBlankManifest { project } => {
                let path = project.join(MANIFEST);
                let blank = serde_json::from_str::<serde_json::Value>(&manifest::blank(project))?;
                let found = fs_err::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
                if found == Some(blank) {
                    fs_err::remove_file(path)?;
                }
                Ok(())
            }
            Self::Draft { name, files } => yard.write_draft(lock, name, files),
            Self::CloseDraft { name } => yard.close_draft(name).map(|kept| report.warnings.extend(kept)),
            Self::Restore { name, version, paths } => {
                let folder = store::unpack(&yard.config, &yard.repo, name, version)?;
                store::restore(&yard.config, &yard.repo, &folder, &yard.repo.listing(&version.tree)?, paths)
            }
            Self::Carry { name, version, from } => adoption::carry_in(yard, name, version, from),
            Self::MoveAside(Backup { original, backup, .. })
                if is_occupied(original) && !is_occupied(backup) =>
            {
                move_path(original, backup)
            }
            Self::MoveBack(Backup { name, original, backup, adopted_as }) if is_occupied(backup) => {
                adopted_as.iter().try_for_each(|version| adoption::carry_out(yard, name, version, backup))?;
                links::remove(yard, original)?;
                move_path(backup, original)
            }
            Self::MoveAside(_) | Self::MoveBack(_) => Ok(()),
            Self::Relink { names } => links::relink(yard, lock, names, report),
            Self::Register(selection) => servers::register(yard, lock, selection, report),
        }
    }
}

/// Does the saved steps in order. Without `everywhere`, those that reach outside our home keep waiting.
pub fn finish_pending(yard: &Yard, lock: &Lock, everywhere: bool) -> Result<Report> {
    let mut report = Report::default();
    if everywhere {
        crate::run::sweep(yard, lock, &mut report)?;
    }
    let (mut last, mut has_worked) = (0, false);
    while let Some((id, step)) = yard.state.next_pending::<Step>(last)? {
        last = id;
        if !everywhere && !step.stays_in_home() {
            continue;
        }
        #[cfg(test)]
        crate::tests::crash_if_due()?;
        let failure = step.run(yard, lock, &mut report).err();
        if failure.is_none() || !step.must_be_retried() {
            yard.state.finish_pending(id)?;
        }
        report.failures.extend(failure.map(|error| error.into_problem()));
        has_worked = true;
    }
    if has_worked {
        announce(yard);
    }
    Ok(report)
}

/// Tells the watchers in every process that the state has changed. It is only a hint, so it may fail.
pub fn announce(yard: &Yard) {
    let _ = std::fs::write(yard.config.stamp(), (yard.config.clock)().to_string());
}
