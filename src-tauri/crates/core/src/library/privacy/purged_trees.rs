//! Trees as they are without what was purged from them.

use super::records::{Purged, Rewritten};
use crate::Result;
use crate::library::Library;
use crate::storage::files::Listing;
use crate::storage::state::Version;

/// Whether that changed anything.
pub fn take_out(files: &mut Listing, purged: &[Purged]) -> bool {
    let mut has_changed = false;
    for Purged { path, blob, instead, .. } in purged {
        let Some(file) = files.get_mut(path).filter(|file| file.id == *blob) else { continue };
        match instead {
            Some(instead) => file.id = instead.clone(),
            None => drop(files.remove(path)),
        }
        has_changed = true;
    }
    has_changed
}

/// What the Library calls a tree that a lock or a pin may still name as it was.
pub fn current_tree(library: &Library, name: &str, tree: &str) -> Result<String> {
    let rewritten = library.state.get::<Rewritten>(&Rewritten::key_of(name, tree))?;
    Ok(rewritten.map_or_else(|| tree.to_owned(), |rewritten| rewritten.to))
}

/// The tree that a lock must name for teammates to fetch a version by it.
pub fn tree_at_source(library: &Library, version: &Version) -> Result<String> {
    let mut rewritten = library.state.named::<Rewritten>(&version.name)?.into_iter();
    let original = rewritten.find(|it| it.to == version.tree && it.labels_at_source.contains(&version.label));
    Ok(original.map_or_else(|| version.tree.clone(), |it| it.from))
}
