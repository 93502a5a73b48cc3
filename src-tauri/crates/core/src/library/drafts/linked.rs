//! Drafts whose files are in a folder of the user's own, such as one in their repository.

use crate::Result;
use crate::library::Library;
use crate::storage::state::Draft;
use skillyard_skill::SKILL_FILE;
use std::collections::BTreeSet;
use std::path::PathBuf;

pub fn own_folder(library: &Library, name: &str) -> Option<PathBuf> {
    // A database that cannot be read fails the operation at its next step.
    library.state.get::<Draft>(name).ok()??.folder
}

/// Where the draft's files are, or would be.
pub fn folder(library: &Library, name: &str) -> PathBuf {
    own_folder(library, name).unwrap_or_else(|| library.config.draft(name))
}

/// Another git branch may leave the user's folder behind, with nothing in it but ignored files.
pub fn is_there(library: &Library, name: &str) -> bool {
    match own_folder(library, name) {
        Some(folder) => folder.join(SKILL_FILE).exists(),
        None => super::is_draft(&library.config, &library.config.draft(name)),
    }
}

/// Each with its skill's name.
pub fn own_folders(library: &Library) -> Result<Vec<(String, PathBuf)>> {
    let drafts = library.state.mentioning::<Draft>(None, "folder")?.into_iter();
    Ok(drafts.filter_map(|draft| Some((draft.name, draft.folder?))).collect())
}

/// The folders that those lie in, where more of the user's skills may appear. Beside a whole repository lie only others.
pub fn collections(library: &Library) -> Result<BTreeSet<PathBuf>> {
    let folders = own_folders(library)?.into_iter().map(|(_, folder)| folder);
    let inside_a_repository = folders.filter(|folder| !folder.join(".git").exists());
    Ok(inside_a_repository.filter_map(|folder| Some(folder.parent()?.to_owned())).collect())
}
