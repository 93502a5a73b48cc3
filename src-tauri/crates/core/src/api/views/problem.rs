use std::collections::BTreeMap;
use std::path::PathBuf;

views! {
    /// Something wrong or worth knowing. A failed operation answers with one too.
    pub struct Problem {
        pub code: String,
        pub severity: Severity,
        pub message: String,
        /// The next step; may be empty.
        pub hint: String,
        pub wording: Wording,
        /// The name of the skill that it is about.
        pub skill: Option<String>,
        pub path: Option<PathBuf>,
        pub line: Option<usize>,
        /// `fix_text` can mend it.
        pub fixable: bool,
        pub fixes: Vec<Fix>,
        /// The single faults behind a refusal that has several.
        pub details: Vec<Problem>,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Severity { Error, Warning, Note }

    /// English templates with `{name}` slots, and the slots' values, so that a front end can translate.
    #[derive(Default)]
    pub struct Wording {
        pub message: String,
        pub hint: String,
        pub values: BTreeMap<String, String>,
    }

    /// An operation that mends a problem, ready to be called.
    pub struct Fix {
        pub kind: FixKind,
        pub operation: String,
        #[ts(type = "unknown")]
        pub request: serde_json::Value,
        pub move_aside: bool,
        /// Show these first, then call the operation with their trees as [`super::Consent::Trees`].
        pub approves: Vec<super::ApprovalRequest>,
    }

    #[derive(Copy, Eq)]
    pub enum FixKind {
        Connect, ForgetConnection,
        Approve, Vendor, UpdateProject, StopTrying, ClearStage, DeclareConnection,
        Repair, MoveAside, Adopt, TurnGlobalOff, Unpin, Enable, SyncProject, Undeclare,
        ApproveServer, ReviewTools,
        SkipMerge, AcceptList, StopSharing, LeaveWithdrawn,
        ForgetProject, KeepEdits, DiscardEdits, MergeOriginal, Install, TurnGlobalOn, Declare, GiveToAgent,
        Publish, RollBack, AllowFile, Add,
        /// It cannot be undone: show its dry run, and ask.
        Purge,
        /// Call the operation again with [`super::OnFlagged::LeaveOut`].
        LeaveOut,
        /// Its operation only reads: show the diff.
        Compare,
    }

    pub struct Problems { pub problems: Vec<Problem> }
}
