use super::Problem;
use std::path::PathBuf;

views! {
    pub struct Projects { pub projects: Vec<Project> }

    pub struct Project {
        pub id: String,
        pub path: PathBuf,
        /// If it is in a git worktree, the same folder in the main checkout.
        pub worktree_of: Option<PathBuf>,
        /// Its manifest is there and can be read.
        pub available: bool,
        pub skills: Vec<ProjectSkill>,
        /// In the manifest's order.
        pub stages: Vec<Stage>,
        /// The id of the stage that its links are narrowed to.
        pub stage: Option<String>,
        pub inputs: Vec<Input>,
        /// The connections that a run is handed.
        pub connects: Vec<String>,
        /// The addresses that a sync would fetch from for the first time. Ask before you sync.
        pub new_sources: Vec<String>,
        /// It has a `skills-lock.json` with skills that it does not declare.
        pub importable: bool,
        /// The addresses that importing it would fetch from.
        pub import_sources: Vec<String>,
        /// The folders that its links go into.
        pub folders: Vec<PathBuf>,
        /// Skills in those folders that Skillyard does not manage.
        pub unmanaged: Vec<PathBuf>,
        pub problems: Vec<Problem>,
    }

    pub struct Stage { pub id: String, pub goal: String, pub skills: Vec<String>, pub timeout_ms: Option<u64> }

    pub struct Input { pub id: String, pub description: String, pub default: Option<String> }

    pub struct ManifestJson {
        #[ts(type = "unknown")]
        pub manifest: serde_json::Value,
    }

    pub struct ProjectSkill {
        pub name: String,
        pub description: String,
        pub pin: Option<String>,
        /// The version that is linked, `draft` while trying one, or None if none is.
        pub version: Option<String>,
        /// The latest version, in the Library, of the skill that the project has.
        pub latest: Option<String>,
        /// The version in the lock, even if the Library lacks it.
        pub locked: Option<String>,
        pub vendored: bool,
        /// A teammate can get the locked version.
        pub portable: bool,
        /// Of the version that the project has, or waits for.
        pub rights: super::Rights,
        /// Agents see it in every stage.
        pub global: bool,
        /// Every label that it can be pinned to, newest first.
        pub versions: Vec<String>,
    }

    /// One scope that gets a skill: a project, or without one the global folders.
    #[derive(Default)]
    pub struct Usage {
        pub project: Option<PathBuf>,
        pub project_id: Option<String>,
        pub pin: Option<String>,
        pub trying_draft: bool,
        /// The version that is linked, `draft` while trying one, or None if none is.
        pub version: Option<String>,
        /// That version's tree, which tells it from a namesake's of the same number.
        pub tree: Option<String>,
        pub links: Vec<PathBuf>,
    }
}
