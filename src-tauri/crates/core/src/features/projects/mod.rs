//! Projects: their manifests, locks, stages and vendored skills.

pub mod declare;
pub mod editing;
pub mod forget;
pub mod skills_lock;
pub mod stage;
pub mod sync;
pub mod vendoring;
pub mod view;

mod checks;
mod lock_checks;
mod restore;

pub use checks::{of_git, of_manifest, of_project, unapproved};
pub use declare::{commit_in, declare_in};
pub use lock_checks::changed_files;
pub use restore::{admit_from, new_sources, obtain};
pub use stage::{take_out_of_stages, use_stage};
pub use sync::take_in;
