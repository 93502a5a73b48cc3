use super::Problem;
use std::collections::BTreeMap;
use std::path::PathBuf;

views! {
    /// How often skills were used, by the agents' own records.
    #[derive(Default)]
    pub struct Uses {
        /// False once the user has switched it off. Nothing is then known.
        pub counting: bool,
        /// The time of the oldest record that was ever read.
        pub since: Option<i64>,
        /// The agents whose use can be known.
        pub read: Vec<AgentRecords>,
        /// The names of the default agents whose use cannot.
        pub unknown_for: Vec<String>,
        /// The most used first.
        pub skills: Vec<SkillUses>,
        pub problems: Vec<Problem>,
    }

    pub struct AgentRecords { pub agent: String, pub agent_name: String, pub folders: Vec<PathBuf>, pub records: usize }

    #[derive(Default)]
    pub struct SkillUses {
        pub name: String,
        /// The Library has a skill of this name.
        pub managed: bool,
        /// None if it has none, and no agent that gets it keeps records that Skillyard can read.
        pub uses: Option<u64>,
        /// How many of those the user asked for by name.
        pub by_user: u64,
        /// Calls that failed, which are no uses.
        pub failed: u64,
        pub last_used: Option<i64>,
        pub by_agent: BTreeMap<String, u64>,
        /// Without the uses whose text was that of no version.
        pub by_version: BTreeMap<String, u64>,
        /// By the known project that the agent worked in, or else by its folder.
        pub by_project: BTreeMap<String, u64>,
        /// The names of the agents that get it, and whose use is not known.
        pub unknown_for: Vec<String>,
    }

    pub struct UseHistory {
        /// Oldest first, up to this one. A week starts on Monday, in UTC.
        pub weeks: Vec<WeekOfUse>,
        /// Newest first.
        pub calls: Vec<SkillCall>,
    }

    pub struct WeekOfUse { pub start: i64, pub uses: u64 }

    pub struct SkillCall {
        pub id: String,
        pub skill: String,
        pub agent: String,
        pub agent_name: String,
        pub time: i64,
        /// The folder that the agent worked in.
        pub project: Option<PathBuf>,
        pub version: Option<String>,
        pub failed: bool,
        pub by_user: bool,
        pub in_subagent: bool,
    }

    /// What was said around a call. Long texts are cut.
    #[derive(Default)]
    pub struct CallDetail {
        /// False once the agent has deleted the record.
        pub available: bool,
        pub request: Option<String>,
        pub arguments: Option<String>,
        /// Why it failed, or else the agent's last answer to the request.
        pub result: Option<String>,
    }
}
