//! The operations that [`crate::api`] declares, a file for each subject.

pub mod activity;
pub mod adopt;
pub mod agents;
pub mod discover;
pub mod doctor;
pub mod draft;
pub mod draft_files;
pub mod export;
pub mod flags;
pub mod import;
pub mod inspect;
pub mod library;
pub mod manifest;
pub mod matching;
pub mod merge;
pub mod model;
pub mod pin;
pub mod project;
pub mod prompt;
pub mod publish;
pub mod requests;
pub mod sight;
pub mod stage;
pub mod text;
pub mod update;
