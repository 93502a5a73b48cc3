//! Working folders, and links to them: which are wanted, how the disk differs, and making it match.

pub mod aside;
pub mod checkout;
pub mod codex;
pub mod look;
pub mod notices;
pub mod project_git;
pub mod sweep;
pub mod wanted;
pub mod worktrees;

mod apply;
mod builds;
mod kin;
mod layout;
mod occupant;
mod plan;
mod problems;
mod scopes;
mod staged;
mod trial;

pub use apply::{put_back, reconcile, vacate};
pub use kin::{is_kin, work_at};
pub use layout::readers;
pub use occupant::{held_version, holds, work_found};
pub use plan::{Action, Assumed, Plan, Task};
pub use problems::of_folders;
pub use scopes::Scopes;
pub use staged::{Ahead, Staged};
pub use trial::lend_siblings;
