//! The skills that only the user can call, and not the model.

use crate::Result;
use crate::library::Library;
use crate::storage::state::{Install, Record};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manual {
    pub name: String,
    /// It is of a skill that Skillyard does not manage, so it holds though nothing is installed.
    pub is_unmanaged: bool,
}

crate::storage::state::records! {
    Manual "manual" |it| it.name.clone(), &it.name;
}

pub fn is_manual(library: &Library, name: &str) -> Result<bool> {
    Ok(library.state.get::<Manual>(name)?.is_some())
}

pub fn names(library: &Library) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for Manual { name, is_unmanaged } in library.state.all()? {
        if is_unmanaged || library.state.get::<Install>(&name)?.is_some() {
            names.insert(name);
        }
    }
    Ok(names)
}
