//! Working folders, and links to them: which are wanted, how the disk differs, and making it match.

mod apply;
pub mod aside;
pub mod checkout;
pub mod codex;
mod kin;
mod layout;
pub mod look;
pub mod notices;
mod occupant;
mod placing;
mod plan;
pub mod project_git;
mod scopes;
mod staged;
pub mod trial;
mod wanted;
pub mod worktrees;

pub use apply::{put_back, reconcile, vacate};
pub use kin::{ADOPTED, is_kin, work_at};
pub use layout::{Spot, readers};
pub use notices::IN_THE_WAY;
pub use occupant::{held_version, holds};
pub use plan::{Action, Assumed, Plan, Stuck, Task};
pub use scopes::Scopes;
pub use staged::Staged;
pub use wanted::{Assignment, Target, assignments, versions, with_worktrees};
