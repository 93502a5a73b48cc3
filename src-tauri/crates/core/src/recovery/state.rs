//! A new `state.db`: from what can be read of the old one, and from the repository.

use super::{STATE, companion, put_in_place};
use crate::api::{self, FixKind, Problem};
use crate::files::{children, is_occupied, move_path};
use crate::repo::{Repo, VERSIONS};
use crate::state::{Record, Salvage, State};
use crate::write::{self, Lock};
use crate::{Config, Result};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// The state was made anew. The user is told until they mend the folders.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Recovery {
    /// Where the damaged file is. None if it was lost.
    kept: Option<PathBuf>,
    /// Every record could still be read.
    pub(super) is_whole: bool,
    /// The flags are read from agents' folders, and the log tells of it.
    pub(super) is_finished: bool,
}

impl Record for Recovery {
    const KIND: &'static str = "recovery";

    fn key(&self) -> String {
        String::new()
    }

    fn name(&self) -> &str {
        ""
    }
}

impl Recovery {
    pub fn notice(&self) -> Problem {
        let message = match self.kept {
            Some(_) => {
                "The library's database was damaged, and was made anew. The old one is kept at {kept}."
            }
            None => "The library's database was lost, and was made anew.",
        };
        let hint = match self.is_whole {
            true => {
                "Your skills and settings are all there, but earlier changes may be missing from the log."
            }
            false => {
                "Every skill, version and draft is back, and those that agents have unchanged are installed as they were. \
                 Adopt the changed ones, add your projects, remotes and connections again, and look over your settings."
            }
        };
        let kept = self.kept.clone().unwrap_or_default();
        problem!("state_recovered", message, hint, kept = kept.display())
            .warning()
            .with_fix(FixKind::Repair, api::Repair {})
    }
}

/// The old file stays in its place until the new one is whole, so a failure loses nothing.
pub fn make(config: &Config, repo: &Repo, lock: &Lock) -> Result<()> {
    super::repository::mend_without_records(config, repo, lock)?;
    let path = config.home.join(STATE);
    let kept = is_occupied(&path).then(|| config.backup_for(&path));
    let salvage = if kept.is_some() { Salvage::read(&path)? } else { Salvage::default() };
    let is_first =
        kept.is_none() && repo.find(VERSIONS, "skills")?.is_none() && children(&config.drafts()).is_empty();
    let staging = tempfile::tempdir_in(config.scratch())?;
    let staged = staging.path().join(STATE);
    State::create(&staged, |state| {
        let is_whole = salvage.has_all_records;
        if !is_whole {
            write::recover(config, repo, state)?;
        }
        salvage.write_to(state)?;
        let recovery = Recovery { kept: kept.clone(), is_whole, is_finished: false };
        if is_first { Ok(()) } else { state.put_unlogged(&recovery) }
    })?;
    if let Some(kept) = kept {
        for suffix in ["", "-wal"].into_iter().filter(|suffix| is_occupied(&companion(&path, suffix))) {
            move_path(&companion(&path, suffix), &companion(&kept, suffix))?;
        }
    }
    put_in_place(&staged, &path)
}
