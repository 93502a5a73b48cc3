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
        /// It is a git repository.
        pub can_review: bool,
        /// Every change goes by pull request.
        pub review: bool,
        /// The user's, until they are merged or dismissed.
        pub pull_requests: Vec<PullRequest>,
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
        /// Of those whom it is installed for.
        pub required: bool,
        /// It is marked for everyone, or for a group of the user's.
        pub for_me: bool,
    }

    pub struct SharedSkill {
        pub name: String,
        /// The user's versions that the team does not have yet.
        pub unsent: Vec<String>,
        /// Its latest version went as a pull request that is not merged.
        pub reviewed: bool,
        /// Why they cannot go.
        pub held: Option<Problem>,
    }

    pub struct TeamRequest { pub name: String, pub summary: String, pub wording: Wording }

    pub struct Withdrawal { pub reason: String, pub by: String, pub time: i64 }

    pub struct PullRequest {
        pub branch: String,
        /// The page that opens it, if the git host names one.
        pub url: Option<String>,
        pub summary: String,
        pub changes: Vec<Wording>,
        /// Its branch was deleted without a merge.
        pub closed: bool,
    }

    pub struct Shared {
        pub team: String,
        pub skills: Vec<SentSkill>,
        /// Set if they went for review.
        pub pull_request: Option<PullRequest>,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    pub struct SentSkill {
        pub name: String,
        /// The team's numbers of the versions that went, or in a dry run would go.
        pub sent: Vec<String>,
        /// The files that any of those has.
        pub files: Vec<String>,
        /// The user's versions that wait, for the network or for a merge.
        pub unsent: Vec<String>,
    }

    #[derive(Default)]
    pub struct TeamUpdates { pub updates: Vec<TeamUpdate>, pub problems: Vec<Problem> }

    /// A team's latest version of a skill, and one place that lacks it.
    pub struct TeamUpdate {
        /// Of the team's skill.
        pub id: String,
        pub name: String,
        pub team: String,
        pub version: String,
        pub author: String,
        pub notes: String,
        pub time: i64,
        /// The tree that the place has. None until a sync has brought the version.
        pub from: Option<String>,
        pub tree: String,
        /// Why it is not there, with the fix.
        pub offer: Problem,
    }

    pub struct TeamChange {
        /// Of the team's skill.
        pub id: String,
        pub name: String,
        /// None for a skill that is new here.
        pub from: Option<String>,
        pub version: String,
        /// `from` was withdrawn, by `author`, and `notes` is the reason.
        pub withdrew: bool,
        pub author: String,
        pub notes: String,
    }
}
