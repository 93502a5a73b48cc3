use super::{Fields, FileChange, FileDiff, Hunk, Outcome, Problem, Usage};
use std::path::PathBuf;

views! {
    pub struct DraftStarted {
        pub name: String,
        pub path: PathBuf,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    /// What a new skill starts with.
    #[derive(Copy, Default)]
    pub enum Template { #[default] Steps, Reference, Script, Review, Blank }

    pub struct DraftsLinked {
        pub names: Vec<String>,
        /// The folder of the first.
        pub path: PathBuf,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    pub struct Renamed {
        pub name: String,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    pub struct DraftStates {
        pub states: Vec<DraftState>,
        /// There are earlier ones.
        pub more: bool,
    }

    pub struct DraftState {
        pub id: String,
        pub time: i64,
        /// Those that differ from the state before, and by how many lines.
        pub files: Vec<String>,
        pub added: usize,
        pub removed: usize,
        /// The version that has these very files.
        pub version: Option<String>,
        /// The draft has these very files now.
        pub current: bool,
    }

    pub struct DraftText { pub path: String, pub text: String }

    /// The two differ only in `conflicts`, where each has its own side.
    pub struct MergedTyping { pub typed: String, pub outside: String, pub conflicts: Vec<Hunk> }

    pub struct Patch {
        /// For `git apply`, at the top of the source's repository.
        pub patch: String,
        /// By their paths there.
        pub files: Vec<FileDiff>,
        pub source: String,
        /// The source is a repository, so a branch can be pushed.
        pub can_push: bool,
    }

    pub struct Proposed {
        pub branch: String,
        pub repository: String,
        /// Where to open a pull request, if the host is a known one.
        pub url: Option<String>,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    /// How much of one agent's room for a description is used.
    pub struct DescriptionLength { pub agent: String, pub length: usize, pub limit: usize }

    pub struct Draft {
        pub name: String,
        pub path: PathBuf,
        /// That is a folder of the user's own.
        pub own_folder: bool,
        /// The source of the skill that it is based on.
        pub source: Option<String>,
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
        /// For each agent that cuts long descriptions.
        pub lengths: Vec<DescriptionLength>,
        pub problems: Vec<Problem>,
    }

    #[serde(untagged)]
    pub enum FieldValue { Text(String), List(Vec<String>) }

    pub struct EditedText { pub text: String }

    /// A side is None if it deleted the file, or if the file is binary.
    pub struct ConflictSides {
        pub mine: Option<String>,
        pub theirs: Option<String>,
        pub binary: bool,
        /// `theirs` has what the user was typing when the window closed, and `mine` another program's edit.
        pub typing: bool,
    }

    #[derive(Default)]
    pub enum Resolution { #[default] Mine, Theirs, Text(String) }
}

impl Default for FieldValue {
    fn default() -> Self {
        Self::Text(String::new())
    }
}
