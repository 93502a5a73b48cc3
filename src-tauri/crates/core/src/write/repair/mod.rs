//! A damaged `library.git`: finding the damage, mending it, and living with what is lost.
//!
//! A write that meets damage mends what this machine has a copy of, and goes on. Only `doctor --fix` asks sources
//! and remotes too, and gives a version up as lost.

pub mod notices;

mod mend;
mod nearby;
mod survey;

pub use mend::{Mending, mend_without_records};
pub use nearby::{Offering, known_listings};
pub use survey::Damage;

use crate::Result;
use crate::api::Problem;
use crate::library::Library;
use crate::storage::write_lock::WriteLock;

/// Tries `work` again if it was a write that failed on damage which could be mended. Otherwise the error says
/// what is damaged. `request` is searched for the name of the skill that it is about.
pub fn past_damage<T>(
    library: &Library,
    request: impl Fn() -> String,
    work: impl Fn() -> Result<T>,
) -> Result<T> {
    let commits = library.attempts.commits.get();
    let writes = library.attempts.writes.get();
    let mut error = match work() {
        Err(error) if error.may_come_from_damage() && library.attempts.commits.get() == commits => error,
        done => return done,
    };
    if library.attempts.writes.get() != writes
        && let Some(told) =
            WriteLock::take(&library.config).ok().and_then(|lock| mend_in_passing(library, &lock))
    {
        library.attempts.notice.set(Some(told));
        error = match work() {
            Err(error) if error.may_come_from_damage() => error,
            done => return done,
        };
    }
    Err(notices::behind(library, &request()).ok().flatten().map_or(error, Into::into))
}

/// For a write that has failed. None if that was not for damage, or none of it could be mended.
pub fn mend_in_passing(library: &Library, lock: &WriteLock) -> Option<Problem> {
    mend::mend_from_this_machine(library, lock).ok().flatten()
}
