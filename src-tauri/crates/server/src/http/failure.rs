//! From the core's refusals to statuses.

use super::shown;
use crate::input::INVALID;
use axum::http::StatusCode;
use axum::http::header::WWW_AUTHENTICATE;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;
use skillyard_core::Error;
use skillyard_core::api::Problem;

/// The request is sound, but the Library's state stands against it.
#[rustfmt::skip]
const CONFLICTS: &[&str] = &[
    "already_undone", "ambiguous_project", "changed_since", "core_is_global", "draft_changed", "exists",
    "in_the_way", "name_in_use", "name_taken", "needs_approval", "not_declared", "not_installed",
    "not_published", "not_undoable", "nothing_to_undo", "project_exists", "shadowed", "unchanged",
    "unresolved_conflict",
];

#[derive(Serialize, JsonSchema)]
pub struct Failure {
    #[serde(skip)]
    status: StatusCode,
    error: Box<Problem>,
}

impl Failure {
    pub fn new(status: StatusCode, code: &str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { status, error: Box::new(Problem::error(code, message, hint)) }
    }

    /// For a request with a body. A name in the body that is not known is a fault of the body, and no 404.
    pub fn of_write(error: Error, path: &str) -> Self {
        let addressed: &[_] = match path {
            _ if path.contains("{id}") => &["unknown_project", "no_project"],
            _ if path.contains('{') => &["unknown_skill", "no_draft", "not_a_server"],
            _ => &[],
        };
        let mut failure = Self::from(error);
        if failure.status == StatusCode::NOT_FOUND && !addressed.contains(&failure.error.code.as_str()) {
            failure.status = StatusCode::UNPROCESSABLE_ENTITY;
        }
        if failure.error.code == "needs_approval" {
            failure.error.hint += " To approve it, send the request again with ?approve=true.";
        }
        failure
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { status: status_of(&error.problem().code), error: Box::new(error.into_problem()) }
    }
}

fn status_of(code: &str) -> StatusCode {
    match code {
        INVALID => StatusCode::BAD_REQUEST,
        "no_draft" | "no_project" | "not_a_server" => StatusCode::NOT_FOUND,
        _ if code.starts_with("unknown_") => StatusCode::NOT_FOUND,
        _ if CONFLICTS.contains(&code) => StatusCode::CONFLICT,
        "secret_held_back" => StatusCode::FORBIDDEN,
        "offline" => StatusCode::FAILED_DEPENDENCY,
        "cancelled" => StatusCode::SERVICE_UNAVAILABLE,
        "database" | "git" | "internal" | "library_missing" | "database_damaged" => {
            StatusCode::INTERNAL_SERVER_ERROR
        }
        _ => StatusCode::UNPROCESSABLE_ENTITY,
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let challenge = (self.status == StatusCode::UNAUTHORIZED).then_some([(WWW_AUTHENTICATE, "Bearer")]);
        (challenge, shown::response(self.status, &self)).into_response()
    }
}
