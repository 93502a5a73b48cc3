//! The work on disk that a write has left to do, as `state.db` keeps it.

use crate::Error;
use crate::api::{self, Code, FixKind, Problem};
use crate::storage::files::Blob;
use crate::storage::lockfile::Locked;
use crate::storage::manifest::Declared;
use crate::storage::state::{Backup, Edit, Filed, Place, Rename, VersionRef};
use serde::{Deserialize, Serialize};
use skillyard_skill::Phrase;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub const FINISHING: Phrase = phrase!("Your next change finishes it, and so does `skillyard doctor --fix`.");

/// The entries to look at, by name.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Selection(pub BTreeSet<String>);

impl Selection {
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(String::from).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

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
    /// Makes the user's folder that is now a draft, and writes those of these files that it lacks.
    FillDraft {
        name: String,
        files: BTreeMap<String, Blob>,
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
        version: VersionRef,
    },
    /// Moves the draft, and hands the working folders over to the new name.
    Rename(Rename),
    MoveAside(Backup),
    MoveBack(Backup),
    /// Brings these skills' working folders and links up to date.
    Relink {
        names: BTreeSet<String>,
    },
    Register(Selection),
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
    /// The steps meet again what the plan has warned of.
    pub fn add_news(&mut self, mut later: Self) {
        later.warnings.retain(|warning| !self.warnings.contains(warning));
        self.warnings.extend(later.warnings);
        self.failures.extend(later.failures);
    }

    /// The operation is committed, so it must not be reported as refused.
    pub fn cut_short(error: Error) -> Self {
        let message = phrase!("The change is saved, but not all of it is on disk. {cause}");
        let problem = problem!(Code::Unfinished, message, FINISHING, cause = error.problem().cause());
        Self { warnings: Vec::new(), failures: vec![problem.with_fix(FixKind::Repair, api::Repair {})] }
    }
}

impl Step {
    pub fn draft(name: &str, edits: &BTreeMap<String, Edit<Blob>>) -> Self {
        let side = |of: fn(&Edit<Blob>) -> &Option<Blob>| {
            edits.iter().map(|(path, edit)| (path.clone(), of(edit).clone())).collect()
        };
        Self::Draft {
            name: name.to_owned(),
            files: side(|edit| &edit.after),
            before: side(|edit| &edit.before),
        }
    }

    pub fn stays_in_home(&self) -> bool {
        matches!(self, Self::Commit { .. } | Self::Draft { .. })
    }

    /// It only makes the disk match the state, so it can be done at any time, and `doctor` finds what it left.
    pub fn follows_the_state(&self) -> bool {
        matches!(self, Self::Relink { .. } | Self::Register(_) | Self::Exclude { .. })
    }

    pub fn project_written(&self) -> Option<&Path> {
        match self {
            Self::Manifest { project, .. } | Self::Lock { project, .. } => Some(project),
            _ => None,
        }
    }

    /// Whether it counts on a step that failed.
    pub fn waits_for(&self, failed: &Self) -> bool {
        match (failed, self) {
            (Self::Manifest { project, .. }, Self::Lock { project: own, .. })
            | (
                Self::Manifest { project, .. } | Self::Lock { project, .. },
                Self::RemoveBlankManifest { project: own },
            ) => project == own,
            (Self::Draft { name, .. }, Self::Draft { name: own, .. } | Self::CloseDraft { name: own }) => {
                name == own
            }
            (Self::Rename(rename), Self::CloseDraft { name }) => rename.from == *name,
            _ => false,
        }
    }
}
