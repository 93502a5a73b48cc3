//! The names that a skill has had. Its snapshots and older versions stay under those.

use crate::Result;
use crate::api::Origin;
use crate::library::Library;
use crate::storage::state::Record;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// It is not logged: after an undo, the name that was undone is a former one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FormerNames {
    pub name: String,
    pub former: BTreeSet<String>,
}

crate::storage::state::records! {
    FormerNames "former_names" |it| it.name.clone(), &it.name;
}

pub fn of(library: &Library, name: &str) -> Result<BTreeSet<String>> {
    Ok(library.state.get::<FormerNames>(name)?.map(|it| it.former).unwrap_or_default())
}

pub fn add(library: &Library, name: &str, names: BTreeSet<String>) -> Result<()> {
    let mut former = &of(library, name)? | &names;
    former.remove(name);
    library.state.put_unlogged(&FormerNames { name: name.to_owned(), former })
}

/// Whether no other skill has taken this former name since.
pub fn is_vacant(library: &Library, former: &str) -> Result<bool> {
    Ok(library.entries(former)?.iter().all(|entry| matches!(entry.origin, Origin::Builtin | Origin::Team)))
}
