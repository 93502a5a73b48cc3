//! A damaged `library.git`: finding the damage, mending it, and living with what is lost.
//!
//! A write that meets damage mends what this machine has a copy of, and goes on. Only `doctor --fix` asks sources
//! and remotes too, and gives a version up as lost.

mod elsewhere;
mod lost;
mod mend;
mod nearby;
mod notices;
mod survey;

pub use lost::Lost;
pub use mend::{mend_fully, mend_without_records};
pub use notices::{damaged_version, of_repository, of_version};
pub use survey::Damage;

use crate::api::Problem;
use crate::write::Lock;
use crate::{Call, Error, Result, Yard};

impl Error {
    /// libgit2 or one of our own readers failed, whether for damage or for a full disk.
    pub(crate) fn is_of_repository(&self) -> bool {
        self.problem().code == "git"
    }

    /// Git itself fails on a damaged repository too, and a remote's files are read from ours.
    fn may_come_from_damage(&self) -> bool {
        self.is_of_repository()
            || ["git_failed", "remote_unreadable", "damaged_version"].contains(&&*self.problem().code)
    }
}

/// None for what a damaged version keeps from being read, so that the other skills go on. `doctor` tells of it.
pub fn unless_damaged<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_of_repository() => Ok(None),
        result => result.map(Some),
    }
}

impl Call<'_> {
    pub(crate) fn note_write(&self) {
        self.writes.update(|writes| writes + u64::from(!self.options.dry_run));
    }
}

impl Yard {
    /// Tries `work` again if it was a write that failed on damage which could be mended. Otherwise the error says
    /// what is damaged. `request` is searched for the name of the skill that it is about.
    pub(crate) fn past_damage<T>(
        &self,
        request: impl Fn() -> String,
        work: impl Fn() -> Result<T>,
    ) -> Result<T> {
        let (commits, writes) = (self.commits.get(), self.writes.get());
        let mut error = match work() {
            Err(error) if error.may_come_from_damage() && self.commits.get() == commits => error,
            done => return done,
        };
        if self.writes.get() != writes
            && let Some(told) = Lock::take(&self.config).ok().and_then(|lock| self.mend_in_passing(&lock))
        {
            self.notice.set(Some(told));
            error = match work() {
                Err(error) if error.may_come_from_damage() => error,
                done => return done,
            };
        }
        Err(notices::behind(self, &request()).ok().flatten().map_or(error, Into::into))
    }

    /// For a write that has failed. None if that was not for damage, or none of it could be mended.
    pub(crate) fn mend_in_passing(&self, lock: &Lock) -> Option<Problem> {
        mend::mend_from_this_machine(self, lock).ok().flatten()
    }
}
