//! Writing skills: drafts, changes made in place, merges and publishing.

pub mod changes;
pub mod conflicts;
pub mod draft;
pub mod draft_files;
pub mod draft_write;
pub mod own_folder;
pub mod publish;
pub mod states;
pub mod text;
pub mod typing;
pub mod upstream;

mod relinking;
mod templates;
