use super::{Fields, FileChange, Outcome, Problem, Usage};
use std::path::PathBuf;

views! {
    pub struct DraftStarted {
        pub name: String,
        pub path: PathBuf,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    pub struct Draft {
        pub name: String,
        pub path: PathBuf,
        pub files: Vec<DraftFile>,
        /// It differs from the version that it would follow.
        pub changed: bool,
        /// The label of that version.
        pub follows: Option<String>,
        pub next_version: String,
        /// Files that a merge could not settle. They hold the user's side, and block publishing.
        pub conflicts: Vec<String>,
        pub used_by: Vec<Usage>,
    }

    pub struct DraftFile {
        pub path: String,
        pub executable: bool,
        pub hash: String,
        pub change: Option<FileChange>,
        /// Why it stays out of versions and snapshots, if it does.
        pub private: Option<Problem>,
    }

    pub struct Saved { pub hash: String }

    pub struct Written {
        pub name: String,
        /// Of the whole draft, as it is now. Any error blocks publishing.
        pub problems: Vec<Problem>,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    pub struct CheckedText {
        /// None while the header cannot be read.
        pub fields: Option<Fields>,
        pub body: String,
        /// The line of the file that the body starts at, from 1.
        pub body_line: usize,
        /// What an agent is given when the skill is active.
        pub prompt: String,
        pub problems: Vec<Problem>,
    }

    #[serde(untagged)]
    pub enum FieldValue { Text(String), List(Vec<String>) }

    pub struct EditedText { pub text: String }

    /// A side is None if it deleted the file, or if the file is binary.
    pub struct ConflictSides { pub mine: Option<String>, pub theirs: Option<String>, pub binary: bool }

    #[derive(Default)]
    pub enum Resolution { #[default] Mine, Theirs, Text(String) }
}

impl Default for FieldValue {
    fn default() -> Self {
        Self::Text(String::new())
    }
}
