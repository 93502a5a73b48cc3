//! The store: unpacked versions that links point to, and what gets written into them.

use crate::files::{self, Blob, Listing, execute_bit, is_litter, is_occupied};
use crate::repo::Repo;
use crate::state::Head;
use crate::{Config, Result};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use walkdir::WalkDir;

/// Every unpacked file has this time, the start of 2000. One that still has it need not be read to be compared.
pub fn untouched_time() -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(946_684_800)
}

pub fn folder(config: &Config, name: &str, version: &Head) -> PathBuf {
    config.store().join(name).join(format!("{}-{}", version.label, &version.tree[..12]))
}

/// The version that a store folder is named for, even if that was undone since.
pub fn version_in(repo: &Repo, folder: &Path) -> Option<Head> {
    let (label, prefix) = folder.file_name()?.to_str()?.rsplit_once('-').filter(|(_, it)| it.len() == 12)?;
    Some(Head { label: label.to_owned(), tree: repo.tree_by_prefix(prefix)? })
}

fn seal(file: &File, blob: &Blob, writable: bool) -> io::Result<()> {
    file.set_modified(untouched_time())?;
    files::set_mode(file, blob.executable, writable)
}

/// Writes files into a new folder. Exports are `for_editing`: writable, with today's date.
pub fn write_files(repo: &Repo, listing: &Listing, to: &Path, for_editing: bool) -> Result<()> {
    fs_err::create_dir(to)?;
    fill(repo, listing, to, for_editing)
}

fn fill(repo: &Repo, listing: &Listing, to: &Path, for_editing: bool) -> Result<()> {
    files::require_fit(listing)?;
    let mut made = "";
    for (path, blob) in listing {
        let target = to.join(path);
        if let Some((folder, _)) = path.rsplit_once('/').filter(|(folder, _)| *folder != made) {
            files::create_parent(&target)?;
            made = folder;
        }
        let mut file = fs_err::File::create_new(target)?;
        file.write_all(&repo.read(&blob.id)?)?;
        if for_editing {
            files::set_mode(file.file(), blob.executable, true)?;
        } else {
            seal(file.file(), blob, false)?;
        }
    }
    Ok(())
}

/// Unpacks a version unless it is there. Its folder appears whole or not at all.
pub fn unpack(config: &Config, repo: &Repo, name: &str, version: &Head) -> Result<PathBuf> {
    let folder = folder(config, name, version);
    if !folder.is_dir() {
        let mut staged = tempfile::tempdir_in(config.scratch())?;
        fill(repo, &repo.listing(&version.tree)?, staged.path(), false)?;
        files::create_parent(&folder)?;
        files::rename(staged.path(), &folder)?;
        staged.disable_cleanup(true);
    }
    Ok(folder)
}

/// How a folder differs from the version that was unpacked there.
#[derive(Default)]
pub struct Drift {
    /// Relative paths of files and links that are no part of the version.
    pub added: Vec<PathBuf>,
    pub changed: Listing,
    pub missing: Vec<String>,
}

impl Drift {
    pub fn is_none(&self) -> bool {
        self.added.is_empty() && self.changed.is_empty() && self.missing.is_empty()
    }
}

pub fn drift(repo: &Repo, folder: &Path, listing: &Listing) -> Result<Drift> {
    compare(repo, folder, listing, |time| time != untouched_time())
}

/// A file is read only if `is_suspect` says so of its time.
pub fn compare(
    repo: &Repo,
    folder: &Path,
    listing: &Listing,
    is_suspect: fn(SystemTime) -> bool,
) -> Result<Drift> {
    let mut drift = Drift::default();
    let mut unseen = listing.clone();
    for entry in
        WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|entry| !is_litter(entry.file_name()))
    {
        let entry = entry?;
        if entry.file_type().is_dir() {
            continue;
        }
        let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let path = files::with_slashes(relative);
        let Some(blob) = entry.file_type().is_file().then(|| unseen.remove(&path)).flatten() else {
            drift.added.push(relative.to_owned());
            continue;
        };
        let metadata = entry.metadata()?;
        let executable = execute_bit(&metadata).unwrap_or(blob.executable);
        if is_suspect(metadata.modified()?) || executable != blob.executable {
            let found = repo.write(&fs_err::read(entry.path())?, executable)?;
            if found != blob {
                drift.changed.insert(path, found);
            }
        }
    }
    drift.missing = unseen.into_keys().filter(|path| !is_occupied(&folder.join(path))).collect();
    Ok(drift)
}

/// Puts the version's own content back at `paths`.
pub fn restore<'a>(
    config: &Config,
    repo: &Repo,
    folder: &Path,
    listing: &Listing,
    paths: impl IntoIterator<Item = &'a String>,
) -> Result<()> {
    for (path, blob) in paths.into_iter().filter_map(|path| listing.get_key_value(path)) {
        files::replace_file(&folder.join(path), &config.scratch(), &repo.read(&blob.id)?, |file| {
            seal(file, blob, false)
        })?;
    }
    Ok(())
}

#[derive(Default)]
pub struct Carried<'a> {
    /// Not copied, since the version has a file of its own there.
    pub displaced: Vec<&'a Path>,
    /// Older files that had to give way, each with its backup.
    pub replaced: Vec<(&'a Path, PathBuf)>,
}

/// Copies the `added` files of one folder to a version's folder. Where both have added a file, the newer wins.
pub fn carry<'a>(
    config: &Config,
    added: &'a [PathBuf],
    from: &Path,
    to: &Path,
    listing: &Listing,
) -> Result<Carried<'a>> {
    let mut carried = Carried::default();
    for relative in added {
        let (source, target) = (from.join(relative), to.join(relative));
        let path = files::with_slashes(relative);
        let has_twin = files::IGNORES_CASE && listing.keys().any(|own| files::are_twins(own, &path));
        if has_twin || listing.contains_key(&path) || !files::clashes(listing, &path).is_empty() {
            carried.displaced.push(relative);
            continue;
        }
        if let Ok(existing) = target.symlink_metadata() {
            let is_same_link = existing.is_symlink() && files::resolve(&target) == files::resolve(&source);
            if is_same_link || existing.modified()? >= source.symlink_metadata()?.modified()? {
                continue;
            }
            let backup = config.backup_for(&target);
            files::move_path(&target, &backup)?;
            carried.replaced.push((relative, backup));
        }
        let staging = tempfile::tempdir_in(config.scratch())?;
        let staged = staging.path().join("file");
        match source.read_link().map(|aim| files::resolve(&source.with_file_name("").join(aim))) {
            // A relative link that leads out of the folder would lead elsewhere from the new one.
            Ok(aim) if !aim.starts_with(from) => files::link_like(&source, &aim, &staged)?,
            _ => files::copy_path(&source, &staged)?,
        }
        if is_occupied(&staged) {
            files::move_path(&staged, &target)?;
        }
    }
    Ok(carried)
}
