use super::Problem;
use std::path::PathBuf;

views! {
    /// The skill listing that an agent gives its model.
    pub struct Sight {
        pub agent: String,
        pub agent_name: String,
        /// The agent's version that its rules were checked against. None for an estimate.
        pub checked_version: Option<String>,
        /// The agent's own rules are not known, so this is a generic listing.
        pub estimate: bool,
        pub project: Option<PathBuf>,
        pub stage: Option<String>,
        /// The model that the budget is for, where that matters.
        pub model: Option<String>,
        /// The models whose budgets are known, the agent's default first. Empty where it does not matter.
        pub models: Vec<String>,
        /// The folders that the agent reads skills from, as far as they exist.
        pub folders: Vec<PathBuf>,
        /// In the agent's order.
        pub skills: Vec<ListedSkill>,
        /// The names of skills in those folders that are not listed. `problems` says why.
        pub unlisted: Vec<String>,
        /// `[…]` stands for text that is inside the agent's program.
        pub text: String,
        /// Of the whole listing, the text behind each `[…]` included.
        pub tokens: usize,
        /// It is OpenAI's, so counts are estimates for other vendors' models.
        pub tokenizer: String,
        /// None if the agent sets no limit.
        pub budget: Option<Budget>,
        pub problems: Vec<Problem>,
    }

    pub struct ListedSkill {
        /// What the agent calls it.
        pub name: String,
        /// It ships with the agent.
        pub agent_builtin: bool,
        /// Its name in the Library, if Skillyard put it there.
        pub managed_as: Option<String>,
        /// It comes from a project's folder, not from a global one.
        pub in_project: bool,
        /// Its file, by the path that the agent finds it at.
        pub path: Option<PathBuf>,
        /// The whole description, as the agent reads it. None if it is inside the agent's program.
        pub description: Option<String>,
        /// Its entry in the listing.
        pub text: String,
        pub fit: Fit,
        /// What it takes of the budget, in the budget's unit; 0 without a budget.
        pub cost: usize,
        /// Of its entry, which every request carries.
        pub tokens: usize,
        /// Of its file, which is loaded when the skill is used.
        pub tokens_on_use: Option<usize>,
    }

    /// How much of a description the model gets. It is `omitted` by a setting, and `dropped` for lack of room.
    #[derive(Copy, Eq)]
    pub enum Fit { Whole, Cut, Dropped, Omitted }

    pub struct Budget {
        pub limit: usize,
        /// Can be above `limit`: some agents list every name regardless.
        pub used: usize,
        /// What the listing would take if nothing had to give way.
        pub wanted: usize,
        pub unit: BudgetUnit,
    }

    /// Tokens are by the agent's own rough count.
    #[derive(Copy, Eq)]
    pub enum BudgetUnit { Characters, Tokens }

    /// Whether agents see a skill, and why not.
    pub struct Visibility {
        pub name: String,
        pub project: Option<PathBuf>,
        pub stage: Option<String>,
        pub agents: Vec<AgentVisibility>,
    }

    pub struct AgentVisibility {
        pub agent: String,
        pub agent_name: String,
        pub estimate: bool,
        /// The agent lists this skill, though perhaps not its whole description.
        pub seen: bool,
        /// What the agent lists under this name. If the skill is not seen, that is another copy.
        pub entry: Option<ListedSkill>,
        /// Never empty if it is not seen; the first is then the main reason.
        pub problems: Vec<Problem>,
    }

    pub struct TokenCost {
        /// Of its name and description, which every request carries. Each agent adds a few of its own.
        /// It is 0 for a manual-only skill.
        pub listed: usize,
        /// Of its SKILL.md.
        pub on_use: usize,
        pub tokenizer: String,
    }
}
