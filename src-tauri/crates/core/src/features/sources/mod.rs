//! Getting skills: from sources, by their updates, and from agents' folders.

pub mod adopt;
pub mod discover;
pub mod import;
pub mod provenance;
pub mod update;

mod scan;
mod unmanaged;
mod upstream;
mod whole;

pub use adopt::{adopt_into_project, can_be_own};
pub use provenance::{Locks, Provenance, has_hash};
#[cfg(test)]
pub use scan::scan_folder;
pub use scan::{ROOT, scan, source_at};
pub use unmanaged::{find, paths_in, read};
pub use update::check;
pub use upstream::{add_trees_with_pointers, place_commits};
