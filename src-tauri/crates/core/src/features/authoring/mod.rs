//! Writing skills: drafts, changes made in place, merges and publishing.

pub mod changes;
pub mod conflicts;
pub mod draft;
pub mod draft_files;
pub mod draft_write;
pub mod publish;
pub mod text;
