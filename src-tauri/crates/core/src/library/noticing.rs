//! Telling other processes of changes, and telling ours from other people's in a project's files.

use crate::Result;
use crate::library::Library;
use crate::storage::lockfile::LOCK;
use crate::storage::manifest::MANIFEST;
use crate::storage::state::{Mark, path_key};
use crate::storage::{files, repo};
use std::io::Write;
use std::path::Path;

/// Of a project's manifest and lock.
pub fn fingerprint(project: &Path) -> Result<String> {
    let bytes = [MANIFEST, LOCK].map(|file| files::read_settings(&project.join(file)).unwrap_or_default());
    repo::hash(&bytes.join(&0))
}

pub fn as_it_is(project: &Path) -> Result<Mark> {
    Ok(Mark { key: format!("seen:{}", path_key(project)), value: fingerprint(project)? })
}

pub fn is_seen(library: &Library, project: &Path) -> Result<bool> {
    let now = as_it_is(project)?;
    Ok(library.state.get(&now.key)? == Some(now))
}

pub fn mark_seen(library: &Library, project: &Path) -> Result<()> {
    library.state.put_unlogged(&as_it_is(project)?)
}

/// Our own writes, an undo among them, are no change to follow.
pub fn unnoticed(library: &Library, project: &Path, write: impl FnOnce() -> Result<()>) -> Result<()> {
    let was_seen = !project.join(MANIFEST).exists() || is_seen(library, project)?;
    write()?;
    if was_seen { mark_seen(library, project) } else { Ok(()) }
}

/// Tells the watchers in every process that the state has changed. It is only a hint, so it may fail.
pub fn announce(library: &Library) {
    // Emptying it first would have ext4 write it out at once.
    let stamp =
        std::fs::File::options().write(true).create(true).truncate(false).open(library.config.stamp());
    let _ = stamp.and_then(|mut stamp| stamp.write_all((library.config.clock)().to_string().as_bytes()));
}
