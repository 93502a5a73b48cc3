//! An open library, and one call on it.

use crate::agents::Roster;
use crate::api::{self, Fix, FixKind, Operation, Phase, Problem, Progress};
use crate::files::create_private_folder;
use crate::folders::IN_THE_WAY;
use crate::index::Index;
use crate::ops::collect::hold_scratch;
use crate::recovery::{self, Reopenable};
use crate::repo::Repo;
use crate::rights::NEEDS_APPROVAL;
use crate::state::State;
use crate::write::{FLAGGED, Lock};
use crate::{Config, Result};
use std::cell::Cell;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// An open library. Any number may be open at once, in one process or in many.
pub struct Yard {
    pub(crate) config: Config,
    pub(crate) repo: Repo,
    pub(crate) state: Reopenable<State>,
    pub(crate) index: Reopenable<Index>,
    /// How many operations it has committed. One that has must not be tried again.
    pub(crate) commits: Cell<u64>,
    /// How many writes it has begun. Only a write may mend the repository.
    pub(crate) writes: Cell<u64>,
    /// What follows the opening of the state is done.
    pub(crate) is_settled: Cell<bool>,
    pub(crate) notice: Cell<Option<Problem>>,
}

#[derive(Default, Clone)]
#[non_exhaustive]
pub struct Options {
    /// Answer as the operation would, and change nothing.
    pub dry_run: bool,
    /// Move files that are in the way of a skill to a backup, instead of refusing.
    pub move_aside: bool,
    /// Approve versions that would otherwise wait, as part of the operation.
    pub consent: api::Consent,
    pub on_flagged: api::OnFlagged,
    /// Set it to stop the operation. Once it has begun to write, it finishes.
    pub cancelled: Arc<AtomicBool>,
    /// Nobody asked for it, so it approves nothing.
    pub(crate) in_background: bool,
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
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
        let lock = if repo_path.exists() { None } else { Some(Lock::take(&config)?) };
        // It may be on a drive that is away.
        if repo_path.is_symlink() && !repo_path.exists() {
            refuse!(
                "library_missing",
                "The library's repository {path} is missing.",
                "Connect its drive, or remove the link that leads there.",
                path = repo_path.display(),
            );
        }
        if repo_path.exists() {
            crate::repo::damage::mend_frame(&config, &repo_path)?;
        }
        let repo = Repo::open_or_create(&repo_path, &config.scratch())?;
        drop(lock);
        let (state, index) = (recovery::open_state(&config, &repo)?, recovery::open_index(&config)?);
        let (commits, writes, is_settled, notice) = Default::default();
        let yard = Self { config, repo, state, index, commits, writes, is_settled, notice };
        yard.reconnect()?;
        Ok(yard)
    }

    /// What this handle had to recover by itself, once. `doctor` goes on telling of it.
    pub fn take_notice(&self) -> Option<Problem> {
        self.notice.take()
    }

    pub fn run<O: Operation>(&self, request: O) -> Result<O::Output> {
        self.run_with(request, &Options::default())
    }

    pub fn run_with<O: Operation>(&self, request: O, options: &Options) -> Result<O::Output> {
        let call = Call { yard: self, options, action: O::NAME };
        let _scratch = (O::NAME != api::Collect::NAME).then(|| hold_scratch(&self.config));
        if [api::GetChanges::NAME, api::PreviewPublish::NAME, api::Publish::NAME].contains(&O::NAME) {
            // What fails here fails in the next write too, and is reported then.
            crate::pins::catch_up(self)
                .into_iter()
                .flatten()
                .for_each(|warning| self.notice.set(Some(warning)));
        }
        let as_text = || serde_json::to_string(&request).unwrap_or_default();
        self.mending(|| self.past_damage(as_text, || request.clone().run(&call))).map_err(|error| {
            let again = serde_json::to_value(&request);
            let mut problem = error.into_problem();
            let (operation, approves) = (O::NAME.to_owned(), Vec::new());
            match (problem.code.as_str(), again, problem.fixes.first_mut()) {
                (IN_THE_WAY, Ok(request), _) => {
                    problem.fixes.push(Fix {
                        kind: FixKind::MoveAside,
                        operation,
                        request,
                        move_aside: true,
                        approves,
                    });
                }
                // A refusal changed nothing, so there is nothing to approve but by trying it again.
                (NEEDS_APPROVAL, Ok(request), Some(fix)) if !fix.approves.is_empty() => {
                    (fix.operation, fix.request) = (operation, request);
                }
                (FLAGGED, Ok(request), _) => {
                    problem.fixes.iter_mut().for_each(|fix| fix.request = request.clone());
                }
                _ => {}
            }
            problem.into()
        })
    }

    /// Runs the operation with this [`Operation::NAME`], from JSON to JSON.
    pub fn call(
        &self,
        name: &str,
        request: serde_json::Value,
        options: &Options,
    ) -> Result<serde_json::Value> {
        Ok(serde_json::from_str(&api::dispatch(self, name, request, options)?)?)
    }
}

impl Options {
    pub(crate) fn report(&self, phase: Phase, done: u64, total: Option<u64>) {
        if let Some(progress) = &self.progress {
            progress(Progress { phase, done, total, sign_in: None });
        }
    }

    pub(crate) fn report_sign_in(&self, step: api::SignInStep) {
        if let Some(progress) = &self.progress {
            progress(Progress { phase: Phase::SigningIn, done: 0, total: None, sign_in: Some(step) });
        }
    }

    pub(crate) fn stop_if_cancelled(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            refuse!("cancelled", "Cancelled. Nothing was changed.", "");
        }
        Ok(())
    }
}

pub struct Call<'a> {
    pub(crate) yard: &'a Yard,
    pub(crate) options: &'a Options,
    pub(crate) action: &'static str,
}

impl Deref for Call<'_> {
    type Target = Yard;

    fn deref(&self) -> &Yard {
        self.yard
    }
}
