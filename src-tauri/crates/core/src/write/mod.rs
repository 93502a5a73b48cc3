//! How a write happens: take the lock, change records in one transaction, plan the folders, commit, and then
//! do the work on disk in steps that are safe to repeat.

mod approvals;
mod between;
mod commit;
mod entries;
mod flagged;
mod folders;
mod history;
mod install;
mod joining;
mod locks;
mod manifests;
mod pending;
mod revert;
mod siblings;
mod transaction;
mod versions;

pub use flagged::FLAGGED;
pub use history::{put_back, recover};
pub use install::{InstallAs, core_is_global};
pub use pending::{Report, Step, announce, finish_pending, finish_staged, give_up_pending, unfinished};
pub use siblings::comes_along;
pub use transaction::Transaction;
pub use versions::renamed_tree;

use crate::{Config, Result};

/// Held by the one writer among all processes and threads. The system releases it if that writer dies.
pub struct Lock {
    _file: fs_err::File,
}

impl Lock {
    pub fn take(config: &Config) -> Result<Self> {
        let path = config.home.join("lock");
        let file = fs_err::OpenOptions::new().create(true).append(true).read(true).open(path)?;
        file.file().lock()?;
        Ok(Self { _file: file })
    }
}
