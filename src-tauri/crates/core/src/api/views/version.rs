use super::{Origin, Outcome, Problem, Usage, Withdrawal};

views! {
    pub struct History {
        /// Newest first.
        pub versions: Vec<Version>,
        /// Versions of other skills of this name, which can be pinned and compared too.
        pub shadowed: Vec<Version>,
        pub used_by: Vec<Usage>,
    }

    pub struct Version {
        pub version: String,
        pub origin: Origin,
        pub tree: String,
        pub notes: String,
        pub author: String,
        /// Seconds since 1970.
        pub time: i64,
        pub latest: bool,
        /// The label of the built-in, imported or team version that it is based on.
        pub based_on: Option<String>,
        /// As [`super::Skill::team`], for a team's version.
        pub team: Option<String>,
        /// Also for a version of the user's own that a team has withdrawn.
        pub withdrawn: Option<Withdrawal>,
        /// Some of its files were damaged, and no copy of them was found.
        pub lost: bool,
        /// The number that it was published as, if another machine had taken that.
        pub renumbered_from: Option<String>,
    }

    pub struct Diff {
        /// None if there is nothing earlier.
        pub from: Option<String>,
        pub to: String,
        pub files: Vec<FileDiff>,
    }

    pub struct FileDiff {
        pub path: String,
        pub change: FileChange,
        pub binary: bool,
        /// It is text, but too long to compare, alone or with the files before it. It has no hunks.
        pub too_large: bool,
        /// It may hold a secret, so an agent or a script gets none of its lines.
        pub held_back: bool,
        /// The new state of the execute bit, if that changed.
        pub executable: Option<bool>,
        pub added: usize,
        pub removed: usize,
        pub hunks: Vec<Hunk>,
    }

    #[derive(Copy, Eq)]
    pub enum FileChange { Added, Changed, Removed }

    pub struct Hunk { pub header: String, pub lines: Vec<DiffLine> }

    /// An added line has no `old` number, and a removed line no `new` one. A carriage return stays in `text`.
    pub struct DiffLine { pub old: Option<u32>, pub new: Option<u32>, pub text: String }

    pub struct PublishPreview {
        /// The latest tests of exactly these files.
        pub tests: Vec<super::TestResult>,
        pub name: String,
        /// The number that it would get.
        pub version: String,
        pub tree: String,
        pub diff: Diff,
        /// Any error blocks publishing; an unchanged draft has one with the code `unchanged`.
        pub problems: Vec<Problem>,
        /// The id of the skill that a first publish would shadow.
        pub shadows: Option<String>,
        /// Set if it takes over from someone else's version what waits for approval there. Then nobody moves
        /// without consent to its tree.
        pub approval: Option<super::ApprovalRequest>,
        pub moves: Vec<Usage>,
        pub stays: Vec<Usage>,
        /// The working folders that have changes or local files.
        pub folders: Vec<super::FolderToPublish>,
        /// The local files of those that are taken.
        pub local: Vec<super::FileToPublish>,
    }

    pub struct FilePurged {
        pub name: String,
        pub path: String,
        /// The labels of those that had it.
        pub versions: Vec<String>,
        pub snapshots: usize,
        /// The addresses and paths that it is known to have reached.
        pub gone_to: Vec<String>,
        /// Where it stays, as a local file.
        pub stays: Vec<std::path::PathBuf>,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    pub struct Published {
        pub name: String,
        pub version: String,
        /// The files that the version before did not have.
        pub added: Vec<String>,
        /// The working folders whose changes it took.
        pub taken_from: Vec<std::path::PathBuf>,
        pub moved: Vec<Usage>,
        pub stayed: Vec<Usage>,
        #[serde(flatten)]
        pub outcome: Outcome,
    }
}
