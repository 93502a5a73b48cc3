//! An open library, which front ends run operations on.

use super::{Runnable, dispatch, recovery};
use crate::agents::Roster;
use crate::api::{self, Code, FixKind, Operation, Problem, Topic};
use crate::deploy::pins;
use crate::features::maintenance::hold_scratch;
use crate::features::skills;
use crate::library::{Attempts, Library};
use crate::storage::files::create_private_folder;
use crate::storage::repo::{self, Repo};
use crate::storage::write_lock::WriteLock;
use crate::write::{Call, repair};
use crate::{Config, Options, Result};
use std::cell::Cell;
use std::sync::Arc;

/// An open library. Any number may be open at once, in one process or in many.
pub struct Yard {
    pub(crate) library: Library,
    /// What follows the opening of the state is done.
    pub(crate) is_initialized: Cell<bool>,
}

impl AsRef<Library> for Yard {
    fn as_ref(&self) -> &Library {
        &self.library
    }
}

impl From<Yard> for Library {
    fn from(yard: Yard) -> Self {
        yard.library
    }
}

impl Yard {
    /// Opens the library, creating it if need be. Writes nothing outside Skillyard's home.
    pub fn open(config: Config) -> Result<Self> {
        Roster::refuse_overlap(&config)?;
        let repo_path = config.home.join("library.git");
        create_private_folder(&config.home)?;
        for folder in [config.scratch(), config.drafts()] {
            fs_err::create_dir_all(folder)?;
        }
        let lock = if repo_path.exists() { None } else { Some(WriteLock::take(&config)?) };
        // It may be on a drive that is away.
        if repo_path.is_symlink() && !repo_path.exists() {
            refuse!(
                Code::LibraryMissing,
                "The Library's repository {path} is missing.",
                "Connect its drive, or remove the link that leads there.",
                path = repo_path.display(),
            );
        }
        if repo_path.exists() {
            repo::mend_frame(&config, &repo_path)?;
        }
        let repo = Repo::open_or_create(&repo_path, &config.scratch())?;
        drop(lock);
        let state = recovery::open_state(&config, &repo)?;
        let index = recovery::open_index(&config)?;
        let library = Library { config, repo, state, index, attempts: Attempts::default() };
        let yard = Self { library, is_initialized: Cell::new(false) };
        recovery::reconnect(&yard)?;
        Ok(yard)
    }

    /// What this handle had to recover by itself, once. `doctor` goes on telling of it.
    pub fn take_notice(&self) -> Option<Problem> {
        self.library.attempts.notice.take()
    }

    pub fn run<O: Runnable>(&self, request: O) -> Result<O::Output> {
        self.run_with(request, &Options::default())
    }

    pub fn run_with<O: Runnable>(&self, request: O, options: &Options) -> Result<O::Output> {
        let call = Call::new(&self.library, options, O::NAME);
        let _scratch = (O::NAME != api::Collect::NAME).then(|| hold_scratch(&self.library.config));
        if O::READS.contains(&Topic::Folders) {
            // What fails here fails in the next write too, and is reported then.
            for warning in pins::catch_up(&self.library).into_iter().flatten() {
                self.library.attempts.notice.set(Some(warning));
            }
        }
        let as_text = || serde_json::to_string(&request).unwrap_or_default();
        recovery::with_recovery(self, || {
            let run = || repair::past_damage(&self.library, as_text, || request.clone().run(&call));
            if O::CHANGES.is_empty() { run() } else { skills::noting_changes(&self.library, run) }
        })
        .map_err(|error| with_second_try(error.into_problem(), &request).into())
    }

    /// What [`api::List`] gives with no filter, for a front end that asks after each change.
    pub fn rows(&self) -> Result<Vec<Arc<api::Skill>>> {
        let _scratch = hold_scratch(&self.library.config);
        let read = || repair::past_damage(&self.library, String::new, || skills::shared_rows(&self.library));
        recovery::with_recovery(self, read)
    }

    /// Runs the operation with this [`Operation::NAME`], from JSON to JSON.
    pub fn call(
        &self,
        name: &str,
        request: serde_json::Value,
        options: &Options,
    ) -> Result<serde_json::Value> {
        Ok(serde_json::from_str(&dispatch(self, name, request, options)?)?)
    }
}

/// Some refusals are mended by the same request with an answer, which the rule that refused does not know.
fn with_second_try<O: Operation>(mut problem: Problem, request: &O) -> Problem {
    let Ok(again) = serde_json::to_value(request) else {
        return problem;
    };
    match problem.code {
        Code::InTheWay => return problem.with_fix(FixKind::MoveAside, request.clone()),
        // A refusal changed nothing, so there is nothing to approve but by trying it again.
        Code::NeedsApproval => {
            if let Some(fix) = problem.fixes.first_mut().filter(|fix| !fix.approves.is_empty()) {
                fix.operation = O::NAME.to_owned();
                fix.request = again;
            }
        }
        Code::Flagged => problem.fixes.iter_mut().for_each(|fix| fix.request = again.clone()),
        _ => {}
    }
    problem
}
