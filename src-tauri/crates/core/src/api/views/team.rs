use super::{Outcome, Problem, Wording};

views! {
    pub struct Teams { pub teams: Vec<Team> }

    /// A team as of the last sync.
    pub struct Team {
        /// The name of its remote.
        pub name: String,
        pub url: String,
        /// The user lets its list install skills.
        pub accepted: bool,
        /// The groups that the user has chosen.
        pub my_groups: Vec<String>,
        /// Those and all that skills are marked for.
        pub groups: Vec<String>,
        pub skills: Vec<TeamSkill>,
        /// The user's skills whose new versions go to it.
        pub sharing: Vec<SharedSkill>,
        /// The withdrawals and marks that go with the next sync.
        pub waiting: Vec<TeamRequest>,
        pub problems: Vec<Problem>,
    }

    pub struct TeamSkill {
        /// Its [`super::Skill::id`].
        pub id: String,
        pub name: String,
        /// The latest version that stands. None if all are withdrawn.
        pub version: Option<String>,
        pub author: String,
        /// Groups, and `everyone`.
        pub installed_for: Vec<String>,
        /// It is marked for everyone, or for a group of the user's.
        pub for_me: bool,
    }

    pub struct SharedSkill {
        pub name: String,
        /// The user's versions that the team does not have yet.
        pub unsent: Vec<String>,
        /// Why they cannot go.
        pub held: Option<Problem>,
    }

    pub struct TeamRequest { pub name: String, pub summary: String, pub wording: Wording }

    pub struct Withdrawal { pub reason: String, pub by: String, pub time: i64 }

    pub struct Shared {
        pub name: String,
        pub team: String,
        /// The team's numbers of the versions that went, or in a dry run would go.
        pub sent: Vec<String>,
        /// The files that any of those has.
        pub files: Vec<String>,
        /// The user's versions that wait, for the network or for a merge.
        pub unsent: Vec<String>,
        #[serde(flatten)]
        pub outcome: Outcome,
    }
}
