use super::{Access, Problem, Rights, Source, Usage};
use std::path::PathBuf;

views! {
    pub struct Overview {
        /// False until the user accepts the welcome screen or installs something.
        pub welcomed: bool,
        /// Enabled skills that are global or declared by a project.
        pub active: Vec<String>,
        pub updates: usize,
        pub sources: Vec<Source>,
        /// The categories that Skillyard knows. Skills may declare others.
        pub categories: Vec<String>,
        pub home: PathBuf,
        pub user_home: PathBuf,
        pub version: String,
    }

    /// In order of precedence.
    #[derive(Copy, Eq, PartialOrd, Ord, Default)]
    pub enum Origin { #[default] Custom, Team, Imported, Builtin }

    pub struct Skills { pub skills: Vec<Skill> }

    #[derive(Default)]
    pub struct Skill {
        /// Tells apart skills of one name.
        pub id: String,
        pub name: String,
        pub title: String,
        pub description: String,
        pub icon: Option<String>,
        pub category: String,
        pub category_inferred: bool,
        pub category_chosen: bool,
        pub origin: Origin,
        /// The address of an imported skill's source, or of a team's remote.
        pub source: Option<String>,
        pub source_id: Option<String>,
        /// Its folder in that source.
        pub source_path: Option<String>,
        /// The name of a team skill's remote, or the end of its address if only a project's lock points there.
        pub team: Option<String>,
        /// A team's skill of which no version stands. Only pins get it.
        pub withdrawn: bool,
        /// The teams that get its new versions.
        pub shared_with: Vec<String>,
        /// The marketplace plugin that it belongs to.
        pub plugin: Option<String>,
        /// The latest version's label, or `draft` if it was never published.
        pub version: String,
        pub declared_version: Option<String>,
        /// Flags belong to the name, so all three are false for a shadowed skill.
        pub installed: bool,
        pub enabled: bool,
        pub global: bool,
        /// Only the user can call it, not the model.
        pub manual: bool,
        /// The agents that were chosen for it. Empty for the default ones.
        pub chosen_agents: Vec<String>,
        pub favourite: bool,
        pub tags: Vec<String>,
        pub sets: Vec<String>,
        /// The user's own. MCP and HTTP are not told it.
        pub note: String,
        /// The version that the global link is held at.
        pub pinned: Option<String>,
        pub triggers: Vec<String>,
        pub required_tools: Vec<String>,
        pub access: Access,
        /// The id of the skill that this name resolves to instead.
        pub shadowed_by: Option<String>,
        /// The id of the next skill in line for this name.
        pub shadows: Option<String>,
        pub has_draft: bool,
        /// The draft differs from the latest version.
        pub draft_changed: bool,
        /// A working folder of it had changes when it was last looked at.
        pub changed: bool,
        pub nested: bool,
        pub update_available: bool,
        pub gone_upstream: bool,
        /// Agents would miss it as it is.
        pub has_errors: bool,
        /// How many hints its review has.
        pub findings: usize,
    }

    /// What a skill can be given.
    pub struct Inputs {
        /// The header's `argument-hint`.
        pub hint: Option<String>,
        pub arguments: Vec<String>,
        /// If it is an MCP server.
        pub tools: Vec<ToolInputs>,
    }

    pub struct ToolInputs { pub name: String, pub parameters: Vec<Parameter> }

    /// `kind` is its type, or the values that it can have.
    pub struct Parameter { pub name: String, pub kind: String, pub required: bool, pub description: String }

    pub struct SkillDetail {
        #[serde(flatten)]
        pub skill: Skill,
        pub body: String,
        pub files: Vec<String>,
        pub executable: Vec<String>,
        pub tree: String,
        pub fields: Fields,
        pub inputs: Inputs,
        pub rights: Rights,
        pub problems: Vec<Problem>,
        /// The agents that get it.
        pub agents: Vec<String>,
        /// They were chosen for this skill, and are not just the default ones.
        pub own_agents: bool,
        pub used_by: Vec<Usage>,
        /// The skills in the Library that it cannot do without.
        pub needs: Vec<String>,
        /// The enabled skills that cannot do without it.
        pub needed_by: Vec<String>,
    }

    /// A header's values as written: empty where the key is absent.
    #[derive(Default)]
    pub struct Fields {
        pub name: String,
        pub description: String,
        pub title: String,
        pub category: String,
        pub icon: String,
        pub author: String,
        pub version: String,
        pub license: String,
        pub access: String,
        pub priority: String,
        pub triggers: Vec<String>,
        pub required_tools: Vec<String>,
        pub allowed_tools: Vec<String>,
        pub connects: Vec<String>,
    }

    pub struct FileContent {
        /// Exactly as stored, line endings included. None if the file is not text, or too large to show.
        pub text: Option<String>,
        /// A `data:` URL, if the file is an image.
        pub image: Option<String>,
        pub size: usize,
        pub executable: bool,
        pub hash: String,
    }

    pub struct Exported {
        pub path: PathBuf,
        pub files: Vec<String>,
        /// Of the private files that a draft's export leaves out.
        pub warnings: Vec<super::Problem>,
    }

    pub struct Composed {
        pub text: String,
        pub parts: Vec<PromptPart>,
        pub required_tools: Vec<String>,
        /// Those of them that are not at hand.
        pub missing_tools: Vec<String>,
        /// By OpenAI's o200k_base tokenizer, so an estimate for other vendors' models.
        pub tokens: usize,
    }

    pub struct PromptPart {
        /// None for the base prompt.
        pub skill: Option<String>,
        pub text: String,
        pub required_tools: Vec<String>,
    }
}
