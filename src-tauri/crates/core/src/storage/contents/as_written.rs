//! A note in a version of what its rewritten files were, so that a plain copy of the source is still recognised.

use super::BROUGHT;
use super::builds::BUILDS;
use crate::Result;
use crate::storage::files::{Listing, is_within};
use crate::storage::repo::Repo;
use std::collections::BTreeMap;

pub const NOTE: &str = "_source/.as-written.json";

/// `originals` has the id of each rewritten file as its author wrote it.
pub fn note(repo: &Repo, files: &mut Listing, originals: &BTreeMap<String, String>) -> Result<()> {
    if !originals.is_empty() {
        files.insert(NOTE.to_owned(), repo.write(&serde_json::to_vec_pretty(originals)?, false)?);
    }
    Ok(())
}

/// The skill's folder as it is in the source, if that differs. The repository need not have those files.
pub fn as_written(repo: &Repo, files: &Listing) -> Option<Listing> {
    let note = files.get(NOTE).and_then(|note| repo.text(&note.id).ok()?);
    let originals: BTreeMap<String, String> =
        note.and_then(|it| serde_json::from_str(&it).ok()).unwrap_or_default();
    let mut written = files.clone();
    written.retain(|path, _| !is_within(path, BROUGHT) && !is_within(path, BUILDS));
    for (path, id) in originals {
        written.entry(path).and_modify(|blob| blob.id = id);
    }
    Some(written).filter(|written| written != files)
}
