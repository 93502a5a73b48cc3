//! Changing the files in a draft's folder, without losing any that the user wrote.

use super::{
    draft_paths, folder, is_lent, make_room, missing_draft, own_folder, read_draft, snapshots,
    take_execute_bits,
};
use crate::Result;
use crate::api::{Code, Problem};
use crate::config::paths::resolve;
use crate::library::Library;
use crate::storage::files::{self, Blob, Flush, Listing};
use crate::storage::repo;
use crate::storage::write_lock::WriteLock;
use skillyard_skill::{SKILL_FILE, phrase};
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

pub(super) struct DraftFolder {
    path: PathBuf,
    /// The folders that were seen to lie in it, since thousands of files may share one.
    inside: HashSet<PathBuf>,
}

impl DraftFolder {
    pub(super) fn of(library: &Library, name: &str) -> Self {
        let folder = folder(library, name);
        // Then every file counts as lying outside, and is refused.
        let path = if is_lent(&library.config, &folder) { folder } else { resolve(&folder) };
        Self { path, inside: HashSet::new() }
    }

    pub(super) fn file(&mut self, path: &str) -> Result<PathBuf> {
        files::require_fit_name(path)?;
        let file = self.path.join(path);
        let parent = file.parent().unwrap_or(&self.path);
        if !self.inside.contains(parent) && !resolve(parent).starts_with(&self.path) {
            let hint = phrase!("Remove the link from the draft's folder.");
            refuse!(
                Code::InvalidPath,
                "{path} lies behind a link that leads out of the draft.",
                hint,
                path = path
            );
        }
        self.inside.insert(parent.to_owned());
        Ok(file)
    }
}

/// Takes out of `files` those that are neither as `before` nor as they are to be: the user wrote them since.
pub fn spare_later_work(
    library: &Library,
    name: &str,
    before: &BTreeMap<String, Option<Blob>>,
    files: &mut BTreeMap<String, Option<Blob>>,
) -> Result<Vec<Problem>> {
    make_room(&library.config, name)?;
    let mut spared = Vec::new();
    let mut folder = DraftFolder::of(library, name);
    if !folder.path.exists() {
        return Ok(spared);
    }
    for (path, old) in before {
        let file = folder.file(path)?;
        let Some(new) = files.get(path).filter(|_| file.is_file() && !is_lent(&library.config, &file)) else {
            continue;
        };
        let found = repo::hash_file(&file)?;
        // Where case is ignored, the file may be the one that is renamed to this name, or from it.
        let twins = before.iter().chain(&*files).filter(|(other, _)| files::are_twins(other, path));
        if old.iter().chain(new).chain(twins.flat_map(|(_, blob)| blob)).all(|blob| blob.id != found) {
            files.remove(path);
            let message = if draft_paths(library, name)?.private.contains_key(path) {
                phrase!("{path} of {name} is private here, so it stays as it is, and out of versions.")
            } else {
                phrase!(
                    "{path} of {name} was edited before a change to it was finished, so it stays as it is."
                )
            };
            spared.push(
                problem!(Code::EditedMeanwhile, message, "", path = path, name = name).warning().about(name),
            );
        }
    }
    Ok(spared)
}

/// Writes and deletes files of a draft, between two snapshots, so that nothing that was there is lost.
pub fn write_draft(
    library: &Library,
    lock: &WriteLock,
    name: &str,
    files: &BTreeMap<String, Option<Blob>>,
) -> Result<()> {
    make_room(&library.config, name)?;
    let is_users = own_folder(library, name).is_some();
    if let Some(missing) =
        missing_draft(library, name).filter(|_| is_users && !folder(library, name).is_dir())
    {
        return Err(missing.into());
    }
    if !files::is_occupied(&folder(library, name)) {
        let new: Listing =
            files.iter().filter_map(|(path, blob)| Some((path.clone(), blob.clone()?))).collect();
        return if new.is_empty() { Ok(()) } else { start(library, lock, name, &new) };
    }
    snapshots::snapshot(library, lock, name)?;
    let replaced = read_draft(library, name)?.0.into_iter().filter(|(path, _)| files.contains_key(path));
    for (_, blob) in replaced {
        library.repo.require_intact(&blob)?;
    }
    let mut folder = DraftFolder::of(library, name);
    // Deleting comes first, since a file may take the place of a folder.
    for (path, _) in files.iter().filter(|(_, blob)| blob.is_none()) {
        let file = folder.file(path)?;
        if file.is_file() {
            files::remove_file(&file)?;
        }
        files::remove_empty_parents(&file, &folder.path)?;
    }
    let written = files.iter().filter_map(|(path, blob)| Some((path, blob.as_ref()?)));
    let written = written.map(|(path, blob)| Ok((folder.file(path)?, blob)));
    let written = written.collect::<Result<Vec<_>>>()?;
    if is_users {
        for (file, blob) in written {
            files::replace_in_place(&file, blob.executable, |new| library.repo.copy_to(&blob.id, new))?;
        }
    } else {
        library.repo.replace_files(&written)?;
    }
    let mut listing = read_draft(library, name)?.0;
    if cfg!(windows) {
        take_execute_bits(&mut listing, files.iter().filter_map(|(path, it)| Some((path, it.as_ref()?))));
    }
    snapshots::snapshot_as(library, lock, name, &listing)
}

pub fn fill(library: &Library, lock: &WriteLock, name: &str, files: &Listing) -> Result<()> {
    let Some(folder) = own_folder(library, name) else { return Ok(()) };
    files::create_parent(&folder.join(SKILL_FILE))?;
    let lacking = files.iter().filter(|(path, _)| !files::is_occupied(&folder.join(path)));
    write_draft(
        library,
        lock,
        name,
        &lacking.map(|(path, blob)| (path.clone(), Some(blob.clone()))).collect(),
    )
}

/// A new draft appears whole, and need not be read back for its first snapshot.
fn start(library: &Library, lock: &WriteLock, name: &str, files: &Listing) -> Result<()> {
    let scratch = tempfile::tempdir_in(library.config.scratch())?;
    let staged = scratch.path().join("new");
    library.repo.write_out(files, &staged)?;
    Flush::all_of(&staged)?;
    files::move_path(&staged, &library.config.draft(name))?;
    snapshots::snapshot_as(library, lock, name, files)
}
