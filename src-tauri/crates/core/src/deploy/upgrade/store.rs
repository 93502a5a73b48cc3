//! The first release's store: `store/NAME/LABEL-TREE`, with read-only files and whatever was written beside them.

use crate::config::paths;
use crate::deploy::folders::{is_kin, work_at};
use crate::library::Library;
use crate::storage::files::{self, Flush, aim_of, children, is_litter, remove_empty_parents};
use crate::storage::repo::{self, Repo};
use crate::storage::state::{Place, Placement, VersionRef, Work};
use crate::{Config, Result};
use std::path::{Path, PathBuf};
use std::time::Duration;
use walkdir::WalkDir;

pub fn top(config: &Config) -> PathBuf {
    config.home.join("store")
}

pub fn folder(config: &Config, name: &str, version: &VersionRef) -> PathBuf {
    top(config).join(name).join(format!("{}-{}", version.label, &version.tree[..12]))
}

/// The version that a store folder is named for, even if that was undone since.
pub fn version_in(repo: &Repo, folder: &Path) -> Option<VersionRef> {
    let (label, prefix) = folder.file_name()?.to_str()?.rsplit_once('-').filter(|(_, it)| it.len() == 12)?;
    Some(VersionRef { label: label.to_owned(), tree: repo.tree_by_prefix(prefix)? })
}

/// If `path` is a link into the store. The home may have been moved since it was made.
pub fn version_linked_at(library: &Library, path: &Path) -> Option<VersionRef> {
    let aim = aim_of(path).filter(|aim| aim.ancestors().nth(2).is_some_and(|it| it.ends_with("store")))?;
    version_in(&library.repo, &aim)
}

/// The record of a copy names its store folder too.
pub fn is_linked(config: &Config, place: &Place) -> bool {
    place.target.as_ref().is_some_and(|target| target.starts_with(top(config)))
}

pub fn make_writable(repo: &Repo, folder: &Path, version: &VersionRef) -> Result<()> {
    let mut flush = Flush::default();
    for path in repo.listing(&version.tree)?.keys().map(|file| folder.join(file)) {
        let Some(found) = path.symlink_metadata().ok().filter(|found| found.is_file()) else { continue };
        let mut permissions = found.permissions();
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            permissions.set_mode(permissions.mode() | 0o200);
        }
        #[cfg(not(unix))]
        #[expect(clippy::permissions_set_readonly_false, reason = "its danger is on Unix")]
        permissions.set_readonly(false);
        fs_err::set_permissions(&path, permissions)?;
        flush.file(&path);
    }
    Ok(flush.finish()?)
}

/// Copying kept a file's time of writing, so a copy was made after that.
fn was_written_there(file: &Path) -> bool {
    let times = file.metadata().and_then(|found| Ok((found.created()?, found.modified()?)));
    times.is_ok_and(|(made, written)| made <= written + Duration::from_millis(2))
}

/// The first release copied added files on to whichever skill got the name next. They stay with the one that they
/// were written into, or if their times do not tell, with the one that was left behind.
pub fn remove_files_of_namesakes(library: &Library, name: &str, own: &Path, work: &Work) -> Result<()> {
    let base = library.repo.listing(&work.base.tree)?;
    let placed = library.state.named::<Placement>(name)?;
    for other in children(&top(&library.config).join(name)).into_iter().filter(|other| other != own) {
        let Some(version) = version_in(&library.repo, &other) else { continue };
        if is_kin(library, name, &work_at(library, name, &version)?, work)? {
            continue;
        }
        let is_left = placed.iter().all(|placement| placement.version != version);
        let entries = WalkDir::new(own).into_iter().filter_entry(|entry| !is_litter(entry.file_name()));
        let files: Vec<_> = entries.flatten().filter(|entry| entry.file_type().is_file()).collect();
        for file in files.iter().map(|entry| entry.path()) {
            let Ok(inside) = file.strip_prefix(own) else { continue };
            let theirs = other.join(inside);
            if !base.contains_key(&paths::with_slashes(inside))
                && theirs.symlink_metadata().is_ok_and(|found| found.is_file())
                && !was_written_there(file)
                && (is_left || was_written_there(&theirs))
                && repo::hash_file(file)? == repo::hash_file(&theirs)?
            {
                files::remove_file(file)?;
                remove_empty_parents(file, own)?;
            }
        }
    }
    Ok(())
}
