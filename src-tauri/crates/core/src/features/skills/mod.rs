//! The skills in the Library: browsing and reading them, and their flags.

pub mod agents;
pub mod approve;
pub mod browse;
pub mod builtin;
pub mod export;
pub mod flags;
pub mod folders;
pub mod homes;
pub mod inspect;
pub mod pin;
pub mod prompt;

mod checks;
mod inputs;
mod lfs_pointers;
mod rows;
mod secret_checks;
mod team_checks;
mod tools;
mod triggers;
mod views;

pub use builtin::bring_in;
pub use checks::{of_enabled, of_files, of_skills, of_text, without_needless};
pub use lfs_pointers::{pointer_in, pointers};
#[cfg(test)]
pub use rows::rows;
pub use rows::{noting_changes, shared as shared_rows};
pub use secret_checks::{of_library, of_skill as secrets_of_skill};
pub use team_checks::{held_back, hidden_update, moved_off, required_but_off, unaccepted, withdrawn_in_use};
pub use tools::is_at_hand;
pub use views::{fields, skills_of, usages};
