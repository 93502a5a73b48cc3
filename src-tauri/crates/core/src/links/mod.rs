//! Links in agents' folders: which are wanted, how the disk differs, and making it match.

mod apply;
mod edits;
mod exclude;
mod plan;
mod wanted;

pub use apply::{relink, remove};
pub use edits::{drifts, edits_waiting, rescue, take_out_edits};
pub use plan::*;
pub use wanted::*;
