//! What is noted when `state.db` had to be made anew.

use crate::api::{self, Code, FixKind, Problem};
use crate::storage::state::Record;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// The state was made anew. The user is told until they mend the folders.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Recovery {
    /// Where the damaged file is. None if it was lost.
    pub kept: Option<PathBuf>,
    /// Every record could still be read.
    pub is_whole: bool,
    /// The flags are read from agents' folders, and the log tells of it.
    pub is_finished: bool,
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
                phrase!(
                    "The Library's database was damaged, and has been rebuilt. The old one is kept at {kept}."
                )
            }
            None => phrase!("The Library's database was lost, and has been rebuilt."),
        };
        let hint = if self.is_whole {
            phrase!(
                "Your skills and settings are all there, but earlier changes may be missing from the log."
            )
        } else {
            phrase!(
                "Every skill, version and draft is back, and those that agents have unchanged are installed as they were. \
                 Adopt the changed ones, add your projects, remotes and connections again, and look over your settings."
            )
        };
        let kept = self.kept.clone().unwrap_or_default();
        problem!(Code::StateRecovered, message, hint, kept = kept.display())
            .warning()
            .with_fix(FixKind::Repair, api::Repair {})
    }
}
