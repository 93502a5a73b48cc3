//! A draft's earlier states, from its snapshots.

use crate::Result;
use crate::api::Code;
use crate::library::{Library, former_names};
use crate::storage::repo::Snapshot;

/// A state is named as a version by this and its id.
pub const PREFIX: &str = "draft:";

const ID_LENGTH: usize = 10;

pub fn id_of(state: &Snapshot) -> &str {
    &state.commit[..ID_LENGTH]
}

fn paths(library: &Library, name: &str) -> Result<Vec<String>> {
    let mut paths = vec![format!("drafts/{name}")];
    for former in former_names::of(library, name)? {
        paths.extend(former_names::is_vacant(library, &former)?.then(|| format!("drafts/{former}")));
    }
    Ok(paths)
}

/// Newest first.
pub fn latest(library: &Library, name: &str, mut count: usize) -> Result<Vec<Snapshot>> {
    library.repo.snapshots_at(&paths(library, name)?, |_| {
        count = count.saturating_sub(1);
        count == 0
    })
}

pub fn find(library: &Library, name: &str, id: &str) -> Result<Snapshot> {
    let id = id.strip_prefix(PREFIX).unwrap_or(id);
    let is_meant = |state: &Snapshot| id.len() >= 4 && state.commit.starts_with(id);
    match library.repo.snapshots_at(&paths(library, name)?, is_meant)?.pop().filter(is_meant) {
        Some(state) => Ok(state),
        None => {
            let hint = phrase!("`skillyard drafts {name}` lists them.");
            refuse!(
                Code::UnknownVersion,
                "The draft of {name} has no state {id}.",
                hint,
                name = name,
                id = id
            )
        }
    }
}
