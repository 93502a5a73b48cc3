//! What is stored about private files. None of it gives a secret away.

use crate::storage::state::Record;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The user has said that this file may leave, with the secrets that it had then.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Allowed {
    pub name: String,
    pub path: String,
    pub fingerprints: BTreeSet<String>,
}

/// Content that was taken out of a skill for good. It is not logged.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Purged {
    pub name: String,
    pub path: String,
    pub blob: String,
    /// For `SKILL.md`, which no version can do without: the same text without its tokens.
    pub instead: Option<String>,
}

/// What a purge made of a tree. Locks, teams and other machines go on naming the old one. It is not logged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rewritten {
    pub name: String,
    pub from: String,
    pub to: String,
    /// What a team or a source that has the old tree calls it.
    pub labels_at_source: BTreeSet<String>,
}

/// A version went to a place of which there is no other record. It is not logged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Departure {
    pub name: String,
    pub tree: String,
    pub to: String,
}

crate::storage::state::records! {
    Allowed "allowed" |it| Allowed::key_of(&it.name, &it.path), &it.name;
}

crate::storage::state::records! {
    Purged "purged" |it| format!("{}/{}@{}", it.name, it.path, it.blob), &it.name;
}

crate::storage::state::records! {
    Rewritten "rewritten" |it| Rewritten::key_of(&it.name, &it.from), &it.name;
}

crate::storage::state::records! {
    Departure "departure" |it| format!("{} {}", it.tree, it.to), &it.name;
}

impl Allowed {
    pub fn key_of(name: &str, path: &str) -> String {
        format!("{name}/{path}")
    }
}

impl Rewritten {
    pub fn key_of(name: &str, tree: &str) -> String {
        format!("{name}@{tree}")
    }
}
