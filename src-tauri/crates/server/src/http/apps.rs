//! The routes about projects, which the API calls apps and knows by their ids.

use super::manifest_keys::{SCHEMA, refuse_unknown};
use super::route::{Call, Nothing, Route};
use crate::input::invalid;
use axum::http::Method;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use skillyard_core::Result;
use skillyard_core::api::{self, Code, Outcome, Problem, Project};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::PathBuf;

pub fn routes() -> Vec<Route> {
    vec![
        Route::new((Method::GET, "/api/apps"), "listApps", "List the projects", |call, _, Nothing {}| {
            call.run(api::ListProjects {})
        }),
        Route::new((Method::POST, "/api/apps"), "createApp", "Make a folder a project", create),
        Route::new((Method::GET, "/api/apps/{id}"), "getApp", "Show a project and its manifest", get),
        Route::new((Method::PUT, "/api/apps/{id}"), "replaceApp", "Replace a project's manifest", replace),
        Route::new(
            (Method::DELETE, "/api/apps/{id}"),
            "forgetApp",
            "Take a project's skills away and forget it; its own files stay",
            |call, id, Nothing {}| async move {
                let project = find(&call, &id).await?.path;
                call.run(api::ForgetProject { project }).await
            },
        ),
    ]
}

/// A skillyard.json, and beside its keys the project's folder.
#[derive(Deserialize)]
struct Body<const IS_NEW: bool> {
    path: Option<PathBuf>,
    #[serde(flatten)]
    manifest: Map<String, Value>,
}

impl<const IS_NEW: bool> JsonSchema for Body<IS_NEW> {
    fn schema_name() -> Cow<'static, str> {
        "Manifest".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let description =
            "A key that is not listed here is refused, unless the project's file has it already.";
        let mut schema =
            json!({ "type": "object", "description": description, "properties": SCHEMA["properties"] });
        schema["properties"]["path"] =
            json!({ "type": "string", "description": "The folder, as an absolute path." });
        if IS_NEW {
            schema["required"] = json!(["path"]);
        } else {
            schema["required"] = json!(["resources"]);
            schema["properties"]["resources"]["required"] = json!(["skills"]);
        }
        schema.try_into().unwrap_or_default()
    }
}

#[derive(Serialize, JsonSchema)]
struct App {
    #[serde(flatten)]
    project: Project,
    /// Its skillyard.json, to change and send back. Null if that cannot be read.
    manifest: Value,
}

#[derive(Serialize, JsonSchema)]
struct SavedApp {
    id: String,
    #[serde(flatten)]
    outcome: Outcome,
}

async fn get(call: Call, id: String, _: Nothing) -> Result<App> {
    let project = find(&call, &id).await?;
    let read = call.run(api::GetManifest { project: project.path.clone() }).await;
    Ok(App { project, manifest: read.map(|it| it.manifest).unwrap_or_default() })
}

async fn create(call: Call, _: String, Body { path, manifest }: Body<true>) -> Result<SavedApp> {
    // The caller's working folder is not the server's.
    let Some(project) = path.filter(|path| path.is_absolute() || path.starts_with("~")) else {
        return Err(invalid("`path` must be the project's folder, as an absolute path"));
    };
    refuse_unknown(&manifest, &Value::Null)?;
    let name = project.file_name().map(|name| name.to_string_lossy());
    require_free(
        &call,
        manifest.get("id").and_then(Value::as_str).filter(|id| !id.trim().is_empty()).or(name.as_deref()),
    )
    .await?;
    save(call, project, manifest, true).await
}

async fn replace(call: Call, id: String, Body { path, manifest }: Body<false>) -> Result<SavedApp> {
    let project = find(&call, &id).await?.path;
    if let Some(path) = path
        && !call
            .read(api::GetProject { project: path, no_connections: false })
            .await
            .is_ok_and(|named| named.path == project)
    {
        return Err(invalid(format!("`path` cannot change, and is {}", project.display())));
    }
    let present = call.read(api::GetManifest { project: project.clone() }).await;
    refuse_unknown(&manifest, &present.map(|it| it.manifest).unwrap_or_default())?;
    if !manifest.get("resources").is_some_and(|it| it["skills"].is_array()) {
        let hint = "Send the whole manifest. For a project without skills, send an empty list.";
        return Err(
            Problem::error(Code::InvalidManifest, "The body has no list `resources.skills`.", hint).into()
        );
    }
    require_free(&call, manifest.get("id").and_then(Value::as_str).filter(|new| *new != id)).await?;
    save(call, project, manifest, false).await
}

async fn save(call: Call, project: PathBuf, manifest: Map<String, Value>, create: bool) -> Result<SavedApp> {
    let outcome =
        call.run(api::SaveProject { project, manifest: Value::Object(manifest).to_string(), create }).await?;
    Ok(SavedApp { id: outcome.wording.values.get("project").cloned().unwrap_or_default(), outcome })
}

/// A project's worktrees share its manifest, and so its id. That stands for the main checkout, if it is known.
async fn with_id(call: &Call, id: &str) -> Result<Vec<Project>> {
    let mut projects = call.read(api::ListProjects {}).await?.projects;
    projects.retain(|project| project.id == id);
    projects.sort_by_key(|project| project.worktree_of.is_some());
    let mut checkouts = BTreeSet::new();
    projects.retain(|project| {
        checkouts.insert(project.worktree_of.clone().unwrap_or_else(|| project.path.clone()))
    });
    Ok(projects)
}

/// Two projects may share an id, but neither could then be addressed here.
async fn require_free(call: &Call, id: Option<&str>) -> Result<()> {
    let Some(id) = id else { return Ok(()) };
    with_id(call, id).await?.first().map_or(Ok(()), |other| {
        let message = format!("The project in {} has the id \"{id}\".", other.path.display());
        Err(Problem::error(Code::ProjectExists, message, "Change that project, or choose another id.").into())
    })
}

async fn find(call: &Call, id: &str) -> Result<Project> {
    let mut found = with_id(call, id).await?;
    let problem = match found.len() {
        1 => return Ok(found.remove(0)),
        0 => Problem::error(
            Code::UnknownProject,
            format!("No project has the id \"{id}\"."),
            "GET /api/apps lists them.",
        ),
        count => Problem::error(
            Code::AmbiguousProject,
            format!("{count} projects have the id \"{id}\"."),
            "Give each its own id in its skillyard.json.",
        ),
    };
    Err(problem.into())
}

pub async fn folder_of(call: &Call, id: Option<String>) -> Result<Option<PathBuf>> {
    let Some(id) = id else { return Ok(None) };
    Ok(Some(find(call, &id).await?.path))
}
