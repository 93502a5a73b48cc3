//! The routes about skills. They are a chosen few of the core's operations, and each is kept for good.

use super::apps::folder_of;
use super::route::{Nothing, Route};
use axum::http::Method;
use schemars::JsonSchema;
use serde::Deserialize;
use skillyard_core::api;

/// Declares queries and bodies.
macro_rules! inputs {
    ($($item:item)*) => { $(#[derive(Deserialize, JsonSchema)] #[serde(deny_unknown_fields)] $item)* };
}

inputs! {
    struct Filter { #[serde(default)] installed: bool, category: Option<String>, access: Option<api::Access> }
    struct Words { text: String, limit: Option<usize> }
    struct Request {
        text: String,
        /// Rank the whole Library, not only the enabled skills.
        #[serde(default)]
        library: bool,
        limit: Option<usize>,
    }
    struct At {
        /// A version, or `draft`. The latest by default.
        version: Option<String>,
    }
    struct File { path: String, version: Option<String> }
    struct Between { from: Option<String>, to: Option<String> }
    struct Source {
        /// A folder, file, archive, git repository or index, as for `skillyard add`.
        source: String,
        /// All of them by default.
        #[serde(default)]
        skills: Vec<String>,
        #[serde(default)]
        install: bool,
    }
    struct Chosen {
        /// All of them by default.
        #[serde(default)]
        skills: Vec<String>,
    }
    struct Installing {
        /// Only for the projects that declare it.
        #[serde(default)]
        no_global: bool,
        /// The default agents, unless some are named.
        #[serde(default)]
        agents: Vec<String>,
        /// Take the name from another source's skill.
        #[serde(default)]
        replace: bool,
        alias: Option<String>,
    }
    struct Switch { on: bool }
    struct Pin {
        version: String,
        /// A project's id. Without it, the global scope.
        app: Option<String>,
    }
    struct Unpin {
        /// A project's id. Without it, the global scope.
        app: Option<String>,
    }
    struct Approving {
        /// A project's id. Without it, wherever the skill waits.
        app: Option<String>,
    }
    struct NewSkill {
        name: String,
        /// The whole SKILL.md.
        text: String,
    }
    struct Text { path: String, text: String }
    struct Notes {
        notes: Option<String>,
        /// From the preview: refuse if the draft has changed since.
        tree: Option<String>,
    }
    struct Rollback { version: String, notes: Option<String> }
    struct Scene {
        /// An agent's id, such as claude-code.
        agent: Option<String>,
        /// A project's id.
        app: Option<String>,
        stage: Option<String>,
    }
    struct Prompt {
        #[serde(default)]
        base: String,
        /// Every active global skill by default.
        activate: Option<Vec<String>>,
    }
    struct Page {
        limit: Option<u32>,
        /// Only operations with a lower id.
        before: Option<i64>,
    }
    struct Undo {
        /// The latest by default.
        operation: Option<i64>,
    }
}

pub fn routes() -> Vec<Route> {
    [browsing(), changing(), flags(), writing(), previews()].into_iter().flatten().collect()
}

fn browsing() -> Vec<Route> {
    vec![
        Route::new((Method::GET, "/api/skills"), "listSkills", "List the Library", |call, _, it: Filter| {
            call.run(api::List {
                installed: it.installed,
                category: it.category,
                access: it.access,
                ..Default::default()
            })
        }),
        Route::new(
            (Method::GET, "/api/search"),
            "searchSkills",
            "Search skills' text",
            |call, _, it: Words| call.run(api::Search { text: it.text, limit: it.limit }),
        ),
        Route::new(
            (Method::GET, "/api/skills/{name}"),
            "getSkill",
            "Show a skill",
            |call, skill, At { version }| call.run(api::Show { skill, version }),
        ),
        Route::new(
            (Method::GET, "/api/skills/{name}/file"),
            "readFile",
            "Read one of a skill's files",
            |call, skill, File { path, version }| call.run(api::ReadFile { skill, path, version }),
        ),
        Route::new(
            (Method::GET, "/api/skills/{name}/versions"),
            "listVersions",
            "List a skill's versions, and who uses which",
            |call, skill, Nothing {}| call.run(api::GetHistory { skill }),
        ),
        Route::new(
            (Method::GET, "/api/skills/{name}/diff"),
            "diffVersions",
            "Compare two versions, or the latest with the draft",
            |call, skill, Between { from, to }| call.run(api::GetDiff { skill, from, to }),
        ),
        Route::new((Method::GET, "/api/log"), "listOperations", "List what was done", |call, _, it: Page| {
            call.run(api::GetLog { limit: it.limit, before: it.before })
        }),
    ]
}

fn changing() -> Vec<Route> {
    vec![
        Route::new(
            (Method::POST, "/api/skills"),
            "addSkills",
            "Import skills from a source",
            |call, _, Source { source, skills, install }| {
                call.run(api::Add { source, skills, install, ..Default::default() })
            },
        ),
        Route::new(
            (Method::DELETE, "/api/skills/{name}"),
            "removeSkill",
            "Take a skill out of the Library",
            |call, skill, Nothing {}| call.run(api::Remove { skills: vec![skill] }),
        ),
        Route::new(
            (Method::POST, "/api/update"),
            "updateSkills",
            "Take new upstream versions",
            |call, _, Chosen { skills }| call.run(api::Update { skills, ..Default::default() }),
        ),
        Route::new(
            (Method::POST, "/api/undo"),
            "undo",
            "Take an operation back",
            |call, _, Undo { operation }| call.run(api::Undo { operation }),
        ),
    ]
}

fn flags() -> Vec<Route> {
    vec![
        Route::new(
            (Method::POST, "/api/skills/{name}/install"),
            "installSkill",
            "Put a skill in agents' folders",
            |call, skill, Installing { no_global, agents, replace, alias }| {
                call.run(api::Install { skills: vec![skill], no_global, agents, replace, alias })
            },
        ),
        Route::new(
            (Method::POST, "/api/skills/{name}/uninstall"),
            "uninstallSkill",
            "Take a skill from agents and forget its settings",
            |call, skill, Nothing {}| call.run(api::Uninstall { skills: vec![skill] }),
        ),
        Route::new(
            (Method::PUT, "/api/skills/{name}/enabled"),
            "setEnabled",
            "Enable or disable an installed skill",
            |call, skill, Switch { on }| call.run(api::SetEnabled { skills: vec![skill], on }),
        ),
        Route::new(
            (Method::PUT, "/api/skills/{name}/global"),
            "setGlobal",
            "Give a skill to every project, or only to those that declare it",
            |call, skill, Switch { on }| call.run(api::SetGlobal { skills: vec![skill], on }),
        ),
        Route::new(
            (Method::POST, "/api/skills/{name}/pin"),
            "pinSkill",
            "Hold a project, or the global folders, at one version",
            |call, skill, Pin { version, app }| async move {
                let project = folder_of(&call, app).await?;
                call.run(api::Pin { skill, version: Some(version), project }).await
            },
        ),
        Route::new(
            (Method::POST, "/api/skills/{name}/unpin"),
            "unpinSkill",
            "Follow the latest version again",
            |call, skill, Unpin { app }| async move {
                let project = folder_of(&call, app).await?;
                call.run(api::Pin { skill, version: None, project }).await
            },
        ),
        Route::new(
            (Method::POST, "/api/skills/{name}/approve"),
            "approveSkill",
            "Approve the rights of a version that waits",
            |call, skill, Approving { app }| async move {
                let project = folder_of(&call, app).await?;
                call.run(api::Approve { skills: vec![skill], project }).await
            },
        ),
    ]
}

fn writing() -> Vec<Route> {
    vec![
        Route::new(
            (Method::POST, "/api/user-skills"),
            "createSkill",
            "Start a skill of your own, as a draft",
            |call, _, NewSkill { name, text }| {
                call.run(api::WriteFile { name, path: "SKILL.md".into(), text, replace: None, create: true })
            },
        ),
        Route::new(
            (Method::PUT, "/api/user-skills/{name}/file"),
            "writeFile",
            "Write a file of a skill's draft, starting the draft if need be",
            |call, name, Text { path, text }| {
                call.run(api::WriteFile { name, path, text, ..Default::default() })
            },
        ),
        Route::new(
            (Method::GET, "/api/user-skills/{name}/publish"),
            "previewPublish",
            "Show the diff, the problems and the projects that would move",
            |call, name, Nothing {}| call.run(api::PreviewPublish { name, ..Default::default() }),
        ),
        Route::new(
            (Method::POST, "/api/user-skills/{name}/publish"),
            "publishSkill",
            "Make the draft, with the changes in the skill's working folders, the next version",
            |call, name, Notes { notes, tree }| {
                call.run(api::Publish { name, notes: notes.unwrap_or_default(), tree, ..Default::default() })
            },
        ),
        Route::new(
            (Method::POST, "/api/user-skills/{name}/rollback"),
            "rollbackSkill",
            "Publish an old version's content under a new number",
            |call, skill, Rollback { version, notes }| {
                call.run(api::Rollback { skill, version, notes: notes.unwrap_or_default() })
            },
        ),
    ]
}

fn previews() -> Vec<Route> {
    vec![
        Route::new(
            (Method::GET, "/api/prompt"),
            "previewPrompt",
            "Show what an agent lists to its model",
            |call, _, Scene { agent, app, stage }| async move {
                let project = folder_of(&call, app).await?;
                call.run(api::GetSight { agent, project, stage, ..Default::default() }).await
            },
        ),
        Route::new(
            (Method::POST, "/api/prompt"),
            "composePrompt",
            "Compose a system prompt from a base and skills",
            |call, _, Prompt { base, activate }| call.run(api::Compose { base, activate, tools: None }),
        ),
        Route::new(
            (Method::GET, "/api/skills/{name}/why"),
            "explainVisibility",
            "Say whether agents see a skill, and if not, why",
            |call, skill, Scene { agent, app, stage }| async move {
                let project = folder_of(&call, app).await?;
                call.run(api::Why { skill, agent, project, stage, ..Default::default() }).await
            },
        ),
        Route::new(
            (Method::GET, "/api/match"),
            "matchSkills",
            "Rank skills for a request",
            |call, _, Request { text, library, limit }| {
                call.run(api::MatchText { text, library, limit, words_only: false })
            },
        ),
    ]
}
