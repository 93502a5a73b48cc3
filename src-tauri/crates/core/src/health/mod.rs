//! What is wrong, and the operation that mends it. Nothing here writes.

mod agents;
mod folders;
mod locks;
mod projects;
pub mod secrets;
mod skills;

pub use agents::of_agents;
pub use locks::{changed_files, disagreements, diverged, lacking, vendored_changed};
pub use projects::{disabled, of_git, of_manifest, of_project, unapproved};
pub use skills::{
    conflict, merged, missing_draft, no_skill_file, of_enabled, of_files, of_skills, of_text, repairable,
    too_large,
};
