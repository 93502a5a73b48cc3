//! From the core's refusals to statuses.

use super::shown;
use axum::http::StatusCode;
use axum::http::header::WWW_AUTHENTICATE;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;
use skillyard_core::Error;
use skillyard_core::api::{Code, Problem};

/// The request is sound, but the Library's state stands against it.
const CONFLICTS: &[Code] = &[
    Code::AlreadyUndone,
    Code::AmbiguousProject,
    Code::ChangedSince,
    Code::CoreIsGlobal,
    Code::DraftChanged,
    Code::Exists,
    Code::InTheWay,
    Code::NameInUse,
    Code::NameTaken,
    Code::NeedsApproval,
    Code::NotDeclared,
    Code::NotInstalled,
    Code::NotPublished,
    Code::NotUndoable,
    Code::NothingToUndo,
    Code::ProjectExists,
    Code::Shadowed,
    Code::Unchanged,
    Code::UnresolvedConflict,
];

#[derive(Serialize, JsonSchema)]
pub struct Failure {
    #[serde(skip)]
    status: StatusCode,
    error: Box<Problem>,
}

impl Failure {
    pub fn new(status: StatusCode, code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { status, error: Box::new(Problem::error(code, message, hint)) }
    }

    /// For a request with a body. A name in the body that is not known is a fault of the body, and no 404.
    pub fn of_write(error: Error, path: &str) -> Self {
        let addressed: &[_] = match path {
            _ if path.contains("{id}") => &[Code::UnknownProject, Code::NoProject],
            _ if path.contains('{') => &[Code::UnknownSkill, Code::NoDraft, Code::NotAServer],
            _ => &[],
        };
        let mut failure = Self::from(error);
        if failure.status == StatusCode::NOT_FOUND && !addressed.contains(&failure.error.code) {
            failure.status = StatusCode::UNPROCESSABLE_ENTITY;
        }
        if failure.error.code == Code::NeedsApproval {
            failure.error.hint += " To approve it, send the request again with ?approve=true.";
        }
        failure
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { status: status_of(error.problem().code), error: Box::new(error.into_problem()) }
    }
}

fn status_of(code: Code) -> StatusCode {
    match code {
        Code::InvalidRequest => StatusCode::BAD_REQUEST,
        Code::NoDraft | Code::NoProject | Code::NotAServer => StatusCode::NOT_FOUND,
        _ if code.to_string().starts_with("unknown_") => StatusCode::NOT_FOUND,
        _ if CONFLICTS.contains(&code) => StatusCode::CONFLICT,
        Code::SecretHeldBack => StatusCode::FORBIDDEN,
        Code::Offline => StatusCode::FAILED_DEPENDENCY,
        Code::Cancelled => StatusCode::SERVICE_UNAVAILABLE,
        Code::Database | Code::Git | Code::Internal | Code::LibraryMissing | Code::DatabaseDamaged => {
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
