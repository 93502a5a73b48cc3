//! Makes a skill work away from its source, with the files, siblings and builds that it counts on there.
//!
//! A lock names the tree that comes out of this. So the same source must give the same tree in every release.

mod completing;
mod notices;
mod source;

pub use completing::complete;
pub use notices::condensed;
pub use source::SourceFolder;
