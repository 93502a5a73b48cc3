//! The user's own marks on a skill. They belong to its name, and no team gets them.

use crate::Result;
use crate::library::Library;
use crate::storage::state::Record;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Labels {
    pub name: String,
    pub tags: BTreeSet<String>,
    pub is_favourite: bool,
    pub note: String,
    /// The sets that it is in, and whether each is the one in use.
    pub sets: BTreeMap<String, bool>,
}

crate::storage::state::records! {
    Labels "labels" |it| it.name.clone(), &it.name;
}

pub fn of(library: &Library, name: &str) -> Result<Labels> {
    Ok(library.state.get(name)?.unwrap_or_else(|| Labels { name: name.to_owned(), ..Labels::default() }))
}
