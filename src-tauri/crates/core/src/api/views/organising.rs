use super::{Budget, Outcome, Problem, Wording};
use std::path::PathBuf;

views! {
    pub struct SkillSets { pub sets: Vec<SkillSet> }

    pub struct SkillSet { pub name: String, pub skills: Vec<String>, pub in_use: bool }

    /// What would bring an agent's listing within its budget.
    pub struct TidyPlan {
        pub agent: String,
        pub agent_name: String,
        /// As it is now. None if the agent sets no limit.
        pub budget: Option<Budget>,
        /// What the listing takes after all steps, in the budget's unit.
        pub after: usize,
        pub steps: Vec<TidyStep>,
        pub problems: Vec<Problem>,
    }

    pub struct TidyStep {
        pub skill: String,
        pub kind: TidyKind,
        /// Where it moves to. Any other step makes it manual-only.
        pub project: Option<PathBuf>,
        pub reason: String,
        pub wording: Wording,
        pub saves: usize,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum TidyKind { LookAlike, OneProject, LeastUsed }

    pub struct Tidied {
        pub plan: TidyPlan,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    pub struct Clashes { pub conflicts: Vec<Clash> }

    /// Skills that a model may mix up.
    pub struct Clash {
        pub kind: ClashKind,
        /// The trigger, or the words that weigh most in both descriptions.
        pub shared: Vec<String>,
        pub skills: Vec<ClashingSkill>,
    }

    #[derive(Copy, Eq)]
    pub enum ClashKind { NearIdentical, SharedTrigger, Competing }

    pub struct ClashingSkill { pub name: String, pub description: String }
}
