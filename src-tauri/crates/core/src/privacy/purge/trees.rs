//! Trees as they are without what was purged from them.

use crate::files::Listing;
use crate::privacy::{Purged, Rewritten};
use crate::state::{Head, Version};
use crate::{Call, Result, Yard};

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

/// For a tree from elsewhere, which the repository must have unless it was met before.
pub fn without_purged(call: &Call, name: &str, version: &Head, purged: &[Purged]) -> Result<String> {
    let tree = &version.tree;
    let known = current_tree(call, name, tree)?;
    if known != *tree || !call.repo.has(tree) {
        return Ok(known);
    }
    let mut files = call.repo.listing(tree)?;
    if !take_out(&mut files, purged) {
        return Ok(known);
    }
    let to = call.repo.write_tree(&files)?;
    if !call.options.dry_run {
        call.repo.save()?;
        let (name, from, labels_at_source) = (name.to_owned(), tree.clone(), [version.label.clone()].into());
        call.state.put_unlogged(&Rewritten { name, from, to: to.clone(), labels_at_source })?;
    }
    Ok(to)
}

/// What the Library calls a tree that a lock or a pin may still name as it was.
pub fn current_tree(yard: &Yard, name: &str, tree: &str) -> Result<String> {
    let rewritten = yard.state.get::<Rewritten>(&Rewritten::key_of(name, tree))?;
    Ok(rewritten.map_or_else(|| tree.to_owned(), |rewritten| rewritten.to))
}

/// The tree that a lock must name for teammates to fetch a version by it.
pub fn tree_at_source(yard: &Yard, version: &Version) -> Result<String> {
    let mut rewritten = yard.state.named::<Rewritten>(&version.name)?.into_iter();
    let original = rewritten.find(|it| it.to == version.tree && it.labels_at_source.contains(&version.label));
    Ok(original.map_or_else(|| version.tree.clone(), |it| it.from))
}
