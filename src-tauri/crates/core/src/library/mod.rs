//! The skills and versions that there are, and which of them are approved.

pub mod cases;
pub mod comparing;
pub mod diff;
pub mod drafts;
pub mod enabled;
pub mod former_names;
pub mod labels;
pub mod locks;
pub mod lost;
pub mod manual;
pub mod merge;
pub mod notices;
pub mod noticing;
pub mod numbering;
pub mod privacy;
pub mod recovered;
pub mod remotes;
pub mod revision;
pub mod rights;
pub mod siblings;
pub mod sources;
pub mod teams;
pub mod test_results;

mod catalog;

pub use catalog::{CORE, DRAFT, names_of, origin_of, sort_by_precedence, valid_name};

use crate::Config;
use crate::api::Problem;
use crate::storage::index::Index;
use crate::storage::reopenable::Reopenable;
use crate::storage::repo::Repo;
use crate::storage::state::State;
use std::cell::Cell;

/// The open stores. Its methods lead from names to skills and versions; all other rules are functions that take it.
pub struct Library {
    pub(crate) config: Config,
    pub(crate) repo: Repo,
    pub(crate) state: Reopenable<State>,
    pub(crate) index: Reopenable<Index>,
    pub(crate) attempts: Attempts,
}

/// What became of the writes through one handle, which says whether a call may be tried again.
#[derive(Default)]
pub struct Attempts {
    /// An operation that has committed must not be tried again.
    pub commits: Cell<u64>,
    /// Only a write may mend the repository.
    pub writes: Cell<u64>,
    /// What had to be recovered on the way.
    pub notice: Cell<Option<Problem>>,
}
