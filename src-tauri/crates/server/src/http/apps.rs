//! The routes about projects, which the API calls apps and knows by their ids.

use super::route::{Call, Nothing, Route};
use axum::http::Method;
use skillyard_core::Result;
use skillyard_core::api::{self, Problem, Project};
use std::path::PathBuf;

pub fn routes() -> Vec<Route> {
    vec![
        Route::new((Method::GET, "/api/apps"), "listApps", "List the projects", |call, _, Nothing {}| {
            call.run(api::ListProjects {})
        }),
        Route::new(
            (Method::GET, "/api/apps/{id}"),
            "getApp",
            "Show a project",
            |call, id, Nothing {}| async move { find(&call, &id).await },
        ),
        Route::new(
            (Method::DELETE, "/api/apps/{id}"),
            "forgetApp",
            "Remove a project's links and forget it; its files stay",
            |call, id, Nothing {}| async move {
                let project = find(&call, &id).await?.path;
                call.run(api::ForgetProject { project }).await
            },
        ),
    ]
}

async fn find(call: &Call, id: &str) -> Result<Project> {
    let mut found = call.read(api::ListProjects {}).await?.projects;
    found.retain(|project| project.id == id);
    let problem = match found.len() {
        1 => return Ok(found.remove(0)),
        0 => Problem::error(
            "unknown_project",
            format!("No project has the id \"{id}\"."),
            "GET /api/apps lists them.",
        ),
        count => Problem::error(
            "ambiguous_project",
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
