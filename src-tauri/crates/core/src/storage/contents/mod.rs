//! What the files of a version say of builds, siblings and other paths.

pub mod as_written;
pub mod builds;
pub mod mentions;
pub mod rights;

mod siblings;

pub use siblings::{Sibling, Siblings};

use std::path::Path;

/// The folder in a skill that has its files from elsewhere in the source, laid out as they are there.
pub const BROUGHT: &str = "_source";

pub fn is_markdown(path: &str) -> bool {
    Path::new(path)
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("md") || it.eq_ignore_ascii_case("markdown"))
}
