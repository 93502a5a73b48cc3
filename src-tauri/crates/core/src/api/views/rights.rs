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
        /// Its scripts, if no approved version had any.
        pub scripts: Vec<String>,
    }

    /// A version that gets no link until it is approved.
    pub struct ApprovalRequest {
        pub name: String,
        pub version: String,
        pub tree: String,
        pub rights: Rights,
        pub scripts: Vec<String>,
        /// With neither this nor findings, it is only new to a project.
        pub more: Option<MoreRights>,
        /// What its review flags, and the user has not accepted in any version.
        pub findings: Vec<super::Finding>,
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

    /// What to do when the user's own operation brings a version with findings that no [`Consent`] covers.
    /// What a sync, an agent or the background brings always waits for approval.
    #[derive(Default)]
    pub enum OnFlagged {
        /// Refuse with the code `flagged`, so that the user can be asked.
        #[default]
        Ask,
        /// Do the rest without the skills of these names, and ask about any other.
        LeaveOut(Vec<String>),
        /// Nobody is there to ask: go ahead, with a warning.
        Accept,
        /// Go ahead, and have the version wait for approval.
        Hold,
    }
}
