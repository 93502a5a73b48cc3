use super::{Problem, Run, SignInStep, Wording};
use std::path::PathBuf;

views! {
    /// What an answer can go stale with.
    #[derive(Copy, Eq)]
    pub enum Topic {
        /// The Library's records, and whatever a write changes along with them.
        Records,
        /// The files of drafts.
        Drafts,
        /// What lists and checks make of drafts, which can wait for a pause in the typing.
        DraftSummaries,
        /// The files in working folders.
        Folders,
        /// Agents' folders and projects' files.
        Disk,
    }

    /// What a write did, or in a dry run would do.
    #[derive(Default)]
    pub struct Outcome {
        /// The logged operation, to undo it by. None in a dry run, or if no state changed.
        pub operation: Option<i64>,
        pub changed: bool,
        pub dry_run: bool,
        pub summary: String,
        pub wording: Wording,
        pub direction: Direction,
        /// Working folders, and links to them.
        pub links: Vec<LinkChange>,
        /// MCP servers in agents' configurations.
        pub entries: Vec<super::EntryChange>,
        pub warnings: Vec<Problem>,
        /// Places that could not be written. Everything else was done.
        pub failures: Vec<Problem>,
    }

    #[derive(Default)]
    pub struct Collected {
        /// The set-aside folders that are deleted.
        pub folders: Vec<PathBuf>,
        /// Those that stay.
        pub set_aside: Vec<super::SetAside>,
        /// How many unfinished files and folders are removed.
        pub leftovers: usize,
        /// How many git objects are packed.
        pub packed: usize,
        /// A dry run cannot tell what packing saves, and leaves that out.
        pub freed_bytes: u64,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    pub struct LinkChange { pub action: LinkAction, pub skill: String, pub path: PathBuf }

    #[derive(Copy, Eq)]
    pub enum LinkAction { Create, Move, Remove }

    /// Whether an operation did what its wording says, undid it, or did it again.
    #[derive(Copy, Eq, Default)]
    pub enum Direction { #[default] Did, Undid, Redid }

    pub struct Log { pub operations: Vec<LoggedOperation>, pub more: bool }

    pub struct LoggedOperation {
        pub id: i64,
        /// Seconds since 1970.
        pub time: i64,
        /// The name of the operation that was called.
        pub action: String,
        pub actor: Actor,
        pub summary: String,
        pub wording: Wording,
        pub direction: Direction,
        /// The first few skills that it touched.
        pub skills: Vec<String>,
        pub undone: bool,
        pub undoable: bool,
        /// Set if it started an agent.
        pub run: Option<Run>,
        /// Who changed what, if it received from a team.
        pub from_team: Vec<super::TeamChange>,
    }

    /// An agent calls through `skillyard mcp`, and may change only what the user allows.
    #[derive(Copy, Eq)]
    pub enum Actor { Window, CommandLine, Skillyard, Agent, Http }

    pub struct Progress {
        pub phase: Phase,
        pub done: u64,
        pub total: Option<u64>,
        pub sign_in: Option<SignInStep>,
    }

    #[derive(Copy, Eq)]
    pub enum Phase { SigningIn, Fetching, Reading, Unpacking, Testing, Asking }

    /// A hint to look again.
    #[derive(Eq, PartialOrd, Ord)]
    #[serde(tag = "kind")]
    pub enum Change {
        /// Some process finished an operation.
        State,
        /// Files of this draft changed.
        Draft { name: String },
        /// An agent's folder, a working folder or a project's manifest changed.
        Disk,
    }
}

impl Outcome {
    /// Tells also of another operation that the same call made.
    pub(crate) fn add_earlier(&mut self, earlier: Self) {
        self.changed |= earlier.changed;
        self.links.splice(..0, earlier.links);
        self.entries.splice(..0, earlier.entries);
        self.warnings.splice(..0, earlier.warnings);
        self.failures.splice(..0, earlier.failures);
    }
}
