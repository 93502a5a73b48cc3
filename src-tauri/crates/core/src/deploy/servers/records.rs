//! What `state.db` holds of servers.

use crate::agents::{Found, Splice};
use crate::api::{Problem, ServerStatus};
use crate::storage::state::{Record, Scope, path_key};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// The user lets this launch run on this machine, with these tools.
#[derive(Serialize, Deserialize)]
pub struct ServerApproval {
    pub name: String,
    pub digest: String,
}

/// How the last contact went.
#[derive(Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    pub digest: String,
    pub time: i64,
    pub status: ServerStatus,
    pub problem: Option<Problem>,
}

/// The user wants Skillyard's own server in this agent.
#[derive(Serialize, Deserialize)]
pub struct OwnEntry {
    pub agent: String,
}

/// An entry that we wrote. It is ours for as long as it has this value.
#[derive(Clone, Serialize, Deserialize)]
pub struct Registration {
    pub name: String,
    pub agent: String,
    pub scope: Scope,
    pub path: PathBuf,
    pub value: Value,
    pub found: Found,
}

/// Puts a removed entry back where it was, while the file still has this hash.
#[derive(Serialize, Deserialize)]
pub struct Removal {
    pub name: String,
    pub path: PathBuf,
    pub hash: String,
    pub splices: Vec<Splice>,
}

pub fn entry_key(name: &str, path: &Path) -> String {
    format!("{name}@{}", path_key(path))
}

pub fn digest_key(name: &str, digest: &str) -> String {
    format!("{name}@{digest}")
}

crate::storage::state::records! {
    ServerApproval "server_approval" |it| digest_key(&it.name, &it.digest), &it.name;
}

crate::storage::state::records! {
    Check "server_check" |it| digest_key(&it.name, &it.digest), &it.name;
}

crate::storage::state::records! {
    OwnEntry "own_entry" |it| it.agent.clone(), "";
}

crate::storage::state::records! {
    Registration "registration" |it| entry_key(&it.name, &it.path), &it.name;
}

crate::storage::state::records! {
    Removal "removal" |it| entry_key(&it.name, &it.path), &it.name;
}
