use std::path::PathBuf;

views! {
    /// Declared by a skill's `access`. Without that, `may_write` where scripts or allowed tools suggest it.
    #[derive(Copy, Eq, PartialOrd, Ord, Default)]
    pub enum Access { #[default] Read, MayWrite, Write }

    /// What a version asks for. The agent, not Skillyard, enforces permissions as it runs.
    #[derive(Default)]
    pub struct Rights {
        pub access: Access,
        /// Its `allowed-tools`, which an agent lets it use without asking.
        pub tools: Vec<String>,
        pub required_tools: Vec<String>,
        pub connects: Vec<String>,
    }

    /// What a version asks for beyond what was approved.
    #[derive(Default)]
    pub struct MoreRights {
        pub access: Option<Access>,
        pub tools: Vec<String>,
        pub required_tools: Vec<String>,
        pub connects: Vec<String>,
    }

    /// A version that gets no link until it is approved.
    pub struct ApprovalRequest {
        pub name: String,
        pub version: String,
        pub tree: String,
        pub rights: Rights,
        pub scripts: Vec<String>,
        /// None if it is only new to a project.
        pub more: Option<MoreRights>,
        /// Who waits for it.
        pub global: bool,
        pub projects: Vec<PathBuf>,
    }

    pub struct Approval {
        pub name: String,
        /// None for what the skill may ask for wherever it is linked.
        pub project: Option<PathBuf>,
        pub version: String,
        pub rights: Rights,
        /// Seconds since 1970.
        pub time: i64,
    }

    pub struct Approvals { pub waiting: Vec<ApprovalRequest>, pub given: Vec<Approval> }

    /// Which of the versions that an operation would hold back the user approves with it.
    #[derive(Default)]
    pub enum Consent {
        #[default]
        None,
        /// Write skills that are new to a project, but none that asks for more than before.
        FirstUse,
        /// Those with these [`ApprovalRequest::tree`]s.
        Trees(Vec<String>),
        All,
    }
}
