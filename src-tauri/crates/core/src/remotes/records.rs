//! What is stored about remotes.

use crate::api::Problem;
use crate::state::{Record, records};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Remote {
    /// The name that the user gave it.
    pub id: String,
    /// Never holds a password or token.
    pub url: String,
    pub team: bool,
    /// The open window syncs it by itself.
    pub background: bool,
}

/// How the last sync went. It is not logged.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Contact {
    pub id: String,
    pub synced_at: Option<i64>,
    pub problem: Option<Problem>,
    /// Of the last sync that had any. Nobody is watching one in the background.
    pub warnings: Vec<Problem>,
}

records! {
    Remote "remote" |it| it.id.clone(), "";
    Contact "contact" |it| it.id.clone(), "";
}
