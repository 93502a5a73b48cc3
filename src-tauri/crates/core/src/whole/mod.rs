//! Makes a skill work away from its source, with the files, siblings and builds that it counts on there.
//!
//! A lock names the tree that comes out of this. So the same source must give the same tree in every release.

mod as_written;
pub mod builds;
mod completing;
mod mentions;
mod notices;
mod siblings;
mod source;

pub use as_written::as_written;
pub use completing::complete;
pub use notices::condensed;
pub use siblings::{Sibling, Siblings};
pub use source::SourceFolder;

/// The folder in a skill that has its files from elsewhere in the source, laid out as they are there.
pub const BROUGHT: &str = "_source";
