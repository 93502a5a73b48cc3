//! Versions of which no copy was found. Their records stay, so no number is given out twice.

use crate::Result;
use crate::library::Library;
use crate::storage::state::{Record, VersionRef};
use serde::{Deserialize, Serialize};

/// It is not logged.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Lost {
    pub name: String,
    pub tree: String,
    /// As [`Walk::gaps`] gives them.
    pub gaps: Vec<String>,
    /// A tree of the files that are left, with another version's or empty ones in the gaps. Drafts and merges start
    /// from it.
    pub remnant: String,
}

crate::storage::state::records! {
    Lost "lost" |it| Lost::key_of(&it.name, &it.tree), &it.name;
}

impl Lost {
    pub fn key_of(name: &str, tree: &str) -> String {
        format!("{name}@{tree}")
    }
}

/// None also if an update or a sync has brought its files back.
pub fn lost(library: &Library, name: &str, tree: &str) -> Result<Option<Lost>> {
    let lost = library.state.get::<Lost>(&Lost::key_of(name, tree))?;
    Ok(lost.filter(|lost| !library.repo.seems_intact(&lost.tree)))
}

/// Nobody knows what a version asks for while some of it cannot be read, so it counts as approved by nobody.
pub fn can_be_given(library: &Library, name: &str, tree: &str) -> Result<bool> {
    Ok(lost(library, name, tree)?.is_none() && !library.index.is_unread(&library.repo, tree, name)?)
}

/// The tree itself, or what is left of it.
pub fn surviving(library: &Library, name: &str, tree: &str) -> Result<String> {
    Ok(lost(library, name, tree)?.map_or_else(|| tree.to_owned(), |lost| lost.remnant))
}

/// Whether this stands for a lost version, which [`surviving`] gave it for.
pub fn is_remnant(library: &Library, name: &str, version: &VersionRef) -> Result<bool> {
    for lost in library.state.named::<Lost>(name)?.iter().filter(|lost| lost.remnant == version.tree) {
        if library.labelled(name, &lost.tree)?.is_some_and(|it| it.label == version.label) {
            return Ok(true);
        }
    }
    Ok(false)
}
