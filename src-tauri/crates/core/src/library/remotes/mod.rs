//! What is stored about remotes.

pub mod histories;

use crate::Result;
use crate::api::{Code, Problem};
use crate::library::Library;
use crate::library::teams::team_key;
use crate::storage::state::Record;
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
    /// The latest in the log at that time. A later one may have mended what they tell of.
    #[serde(default)]
    pub operation: i64,
}

crate::storage::state::records! {
    Remote "remote" |it| it.id.clone(), "";
}

crate::storage::state::records! {
    Contact "contact" |it| it.id.clone(), "";
}

/// The user's own first, since it may bring the others.
pub fn remotes(library: &Library) -> Result<Vec<Remote>> {
    let mut remotes = library.state.all::<Remote>()?;
    remotes.sort_by_key(|remote| remote.team);
    Ok(remotes)
}

pub fn remote(library: &Library, name: &str) -> Result<Remote> {
    let remotes = remotes(library)?;
    let names: Vec<_> = remotes.iter().map(|remote| remote.id.as_str()).collect();
    let hint = if names.is_empty() { phrase!("Add it first.") } else { phrase!("The remotes are {names}.") };
    let unknown = problem!(
        Code::UnknownRemote,
        "There is no remote called {name}.",
        hint,
        name = name,
        names = names.join(", ")
    );
    let id = skillyard_skill::link_name(name);
    Ok(remotes.into_iter().find(|remote| id.as_ref() == Some(&remote.id)).ok_or(unknown)?)
}

pub fn contact(library: &Library, remote: &Remote) -> Result<Contact> {
    Ok(library
        .state
        .get(&remote.id)?
        .unwrap_or_else(|| Contact { id: remote.id.clone(), ..Contact::default() }))
}

impl Remote {
    pub fn team_key(&self) -> String {
        team_key(&self.url)
    }
}
