//! How a write happens: take the lock, change records in one transaction, plan the folders, commit, and then
//! do the work on disk in steps that are safe to repeat.

pub mod approvals;
pub mod entries;
pub mod flagged;
pub mod folders;
pub mod forks;
pub mod history;
pub mod install;
pub mod joining;
pub mod locks;
pub mod merging;
pub mod new_needs;
pub mod pending;
pub mod permissions;
pub mod planning;
pub mod projects;
pub mod purge;
pub mod renaming;
pub mod repair;
pub mod revert;
pub mod sendable;
pub mod serving;
pub mod siblings;
pub mod team_list;
pub mod team_undo;
pub mod versions;

mod call;
mod consistent_read;
mod pending_steps;
mod reconciling;
mod transaction;

pub use call::Call;
pub use consistent_read::consistent_read;
pub use reconciling::reconcile;
pub use transaction::{Need, Transaction};
