//! Takes a working folder from one set of files to another. Only the files that differ between the two are touched.

use super::look::{Found, Reader, local_paths};
use crate::Result;
use crate::api::Code;
use crate::config::paths::{resolve, with_slashes};
use crate::library::Library;
use crate::library::merge::merge_file;
use crate::library::privacy::Purged;
use crate::storage::contents::builds::as_built;
use crate::storage::files::times::{metadata_of, stamp};
use crate::storage::files::{self, Blob, Flush, IGNORES_CASE, Listing, Staging, is_occupied, is_within};
use crate::storage::repo::{FOLDER, Repo, SNAPSHOTS};
use crate::storage::state::{Place, Work};
use crate::storage::write_lock::WriteLock;
use skillyard_skill::SKILL_FILE;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

struct Write {
    path: String,
    /// None where there is no file.
    old: Option<Blob>,
    new: Option<Blob>,
    /// Of the old file, from before it was read.
    stamp: Option<u64>,
}

/// What a checkout would do. It can be carried out only if it has no conflicts.
#[derive(Default)]
pub struct Checkout {
    folder: PathBuf,
    /// Deletions first, since a file may take the place of a folder, and `SKILL.md` last.
    writes: Vec<Write>,
    /// The folder with the changes that the writes would replace, if there are any.
    to_snapshot: Option<Listing>,
    pub conflicts: Vec<String>,
    /// The new files that are not written, since something local is there.
    pub in_the_way: Vec<String>,
}

/// One for each write of a checkout, not yet in their places.
pub struct NewFiles {
    staging: Staging,
    staged: Vec<Option<PathBuf>>,
}

/// Prepares these checkouts, by path, with one flush for all. Any that fails is left out, to be tried by itself.
pub fn prepare_all<'a>(
    library: &Library,
    due: impl Iterator<Item = (&'a Place, &'a Work)>,
) -> HashMap<PathBuf, (Checkout, NewFiles)> {
    let mut prepared = HashMap::new();
    let mut folders = BTreeSet::new();
    let mut flush = Flush::default();
    let due: Vec<_> = due.map(|(place, to)| (place, to, resolve(&place.path))).collect();
    // Two of the user's own links may lead to one folder.
    if !due.iter().all(|(.., folder)| folders.insert(folder)) {
        return prepared;
    }
    for (place, to, _) in &due {
        if let Some(checkout) =
            place.work.as_ref().and_then(|work| checkout_of(library, place, work, to).ok())
            && checkout.conflicts.is_empty()
            && let Ok(new_files) = checkout.write_ahead(&library.repo, &mut flush)
        {
            prepared.insert(place.path.clone(), (checkout, new_files));
        }
    }
    if flush.finish().is_err() {
        prepared.clear();
    }
    prepared
}

fn stamp_at(file: &Path) -> Result<Option<u64>> {
    Ok(metadata_of(file)?.filter(|found| found.is_file()).map(|found| stamp(&found)))
}

impl Checkout {
    /// Changes are merged three ways. The `local` files are written only where they are absent.
    pub fn prepare(
        repo: &Repo,
        name: &str,
        folder: &Path,
        [from, to]: [&Listing; 2],
        local: &BTreeSet<String>,
    ) -> Result<Self> {
        files::require_fit(to)?;
        let mut checkout = Self { folder: resolve(folder), ..Self::default() };
        let mut reader = Reader::new(name, folder);
        let differing = from.keys().chain(to.keys()).filter(|path| from.get(*path) != to.get(*path));
        let mut paths = Vec::from_iter(differing.collect::<BTreeSet<_>>());
        paths.sort_by_key(|path| (to.contains_key(*path), *path == SKILL_FILE));
        for path in paths {
            let base = from.get(path);
            let theirs = to.get(path);
            let mut stamp = stamp_at(&folder.join(path))?;
            let mut found = reader.find(path, base.or(theirs))?;
            if base.is_none() && found != Found::Absent && checkout.clears(path) {
                (found, stamp) = (Found::Absent, None);
            }
            let mine = match found {
                Found::Absent => None,
                Found::File(blob) if Some(&blob) == theirs || local.contains(path) => continue,
                Found::File(blob) if base.is_some() => Some(blob),
                Found::File(_) | Found::Other => {
                    checkout.in_the_way.extend(theirs.map(|_| path.clone()));
                    continue;
                }
            };
            let (old, new) = if mine.as_ref() == base || local.contains(path) {
                (mine, theirs.cloned())
            } else {
                let mine = mine.map(|blob| reader.store(repo, path, &blob)).transpose()?;
                let (merged, is_clean) = merge_file(repo, path, [base, mine.as_ref(), theirs])?;
                checkout.conflicts.extend((!is_clean).then(|| path.clone()));
                if let Some(mine) = &mine {
                    let snapshot = checkout.to_snapshot.get_or_insert_with(|| from.clone());
                    snapshot.insert(path.clone(), mine.clone());
                }
                (mine, merged)
            };
            // A file that is gone already may have left its folder behind, if that was cut short.
            if old != new || new.is_none() && theirs.is_none() {
                checkout.writes.push(Write { path: path.clone(), old, new, stamp });
            }
        }
        Ok(checkout)
    }

    /// Whether the folder has the new files already, as after git's own checkout.
    pub fn is_done(&self) -> bool {
        self.writes.iter().all(|write| write.old == write.new)
            && self.conflicts.is_empty()
            && self.in_the_way.is_empty()
    }

    /// Whether the deletions so far leave nothing where a new file is to go.
    fn clears(&self, path: &str) -> bool {
        let deleted = || self.writes.iter().filter(|write| write.new.is_none()).map(|write| &write.path);
        let is_same_file = |other: &String| IGNORES_CASE && files::are_twins(other, path);
        if deleted().any(|other| is_within(path, other) || is_same_file(other)) {
            return true;
        }
        WalkDir::new(self.folder.join(path)).follow_root_links(false).into_iter().all(|entry| {
            let inside =
                entry.ok().and_then(|it| Some(with_slashes(it.path().strip_prefix(&self.folder).ok()?)));
            inside.is_some_and(|inside| deleted().any(|other| is_within(other, &inside)))
        })
    }

    /// If it fails, the folder is put back as it was. If it is cut short, preparing it again finds what is left.
    pub fn carry_out(&self, library: &Library, lock: &WriteLock, name: &str) -> Result<()> {
        let mut flush = Flush::default();
        let new_files = self.write_ahead(&library.repo, &mut flush)?;
        flush.finish()?;
        self.carry_out_with(library, lock, name, new_files)
    }

    /// The first half of [`Self::carry_out`], so that many folders can share one flush.
    pub fn write_ahead(&self, repo: &Repo, flush: &mut Flush) -> Result<NewFiles> {
        // Inside, since a rename cannot cross disks and the folder may be the user's own repository.
        let staging = Staging::beside(&self.folder.join(SKILL_FILE))?;
        let mut staged = Vec::new();
        for (number, write) in self.writes.iter().enumerate() {
            staged.push(self.stage(repo, &staging, number, &write.path, write.new.as_ref())?);
        }
        staged.iter().flatten().for_each(|file| flush.file(file));
        Ok(NewFiles { staging, staged })
    }

    pub fn carry_out_with(
        &self,
        library: &Library,
        lock: &WriteLock,
        name: &str,
        new_files: NewFiles,
    ) -> Result<()> {
        let NewFiles { staging, staged } = new_files;
        if let Some(files) = &self.to_snapshot {
            snapshot(library, lock, name, files)?;
        }
        for (number, (write, staged)) in self.writes.iter().zip(staged).enumerate() {
            let done = self.require_unwritten(write).and_then(|()| self.put(&write.path, staged));
            if let Err(error) = done {
                let is_half_done = write.new.is_none() && !is_occupied(&self.folder.join(&write.path));
                for (number, write) in
                    self.writes[..number + usize::from(is_half_done)].iter().enumerate().rev()
                {
                    let old = self.stage(&library.repo, &staging, number, &write.path, write.old.as_ref());
                    // What cannot be put back shows as a change, and git has both sides of it.
                    let _ = old.and_then(|old| {
                        old.as_deref().map_or(Ok(()), Flush::all_of)?;
                        self.put(&write.path, old)
                    });
                }
                return Err(error);
            }
        }
        Ok(staging.clear()?)
    }

    fn stage(
        &self,
        repo: &Repo,
        staging: &Staging,
        number: usize,
        path: &str,
        blob: Option<&Blob>,
    ) -> Result<Option<PathBuf>> {
        let Some(blob) = blob else { return Ok(None) };
        let staged = staging.inner(&number.to_string())?;
        let replaced = metadata_of(&self.folder.join(path))?.filter(|found| found.is_file());
        let mut file = files::create_file(&staged, blob.executable, replaced.as_ref())?;
        repo.copy_to(&blob.id, &mut file)?;
        Ok(Some(staged))
    }

    fn require_unwritten(&self, write: &Write) -> Result<()> {
        let file = self.folder.join(&write.path);
        if stamp_at(&file)? != write.stamp {
            refuse!(Code::BeingWritten, "{path} is being written to.", "Try again.", path = file.display());
        }
        Ok(())
    }

    fn put(&self, path: &str, staged: Option<PathBuf>) -> Result<()> {
        let file = self.folder.join(path);
        let Some(staged) = staged else {
            if is_occupied(&file) {
                files::remove_file(&file)?;
            }
            files::remove_empty_parents(&file, &self.folder)?;
            return Ok(());
        };
        files::create_parent(&file)?;
        #[cfg(windows)]
        files::allow_replacing(&file)?;
        Ok(files::put_in_place(staged, file)?)
    }
}

/// Keeps a working folder's changed files in the repository, before anything touches them.
pub fn snapshot(library: &Library, lock: &WriteLock, name: &str, files: &Listing) -> Result<()> {
    let graft = (format!("changes/{name}"), library.repo.write_tree(files)?, FOLDER);
    library.repo.commit(lock, &library.config, SNAPSHOTS, &format!("Changes to {name}"), &[graft])
}

/// Whether none of these files is left in a folder.
pub fn is_emptied(folder: &Path, files: &Listing) -> bool {
    !files.keys().map(String::as_str).chain(["skill.md"]).any(|path| is_occupied(&folder.join(path)))
}

/// What a folder was given, by the paths that it has there.
pub fn files_of(repo: &Repo, work: &Work) -> Result<Listing> {
    Ok(as_built(repo.listing(&work.base.tree)?, work.build.as_deref()))
}

/// From a folder's base to a version. Its files that were spared, or all gone, count as never written.
pub fn checkout_of(library: &Library, place: &Place, work: &Work, to: &Work) -> Result<Checkout> {
    let mut from = files_of(&library.repo, work)?;
    if is_emptied(&place.path, &from) {
        from.clear();
    }
    from.retain(|path, _| !work.spared.contains(path));
    let local = local_paths(library, &place.name, work)?;
    // What was purged makes way for a new file of its name, which mends it.
    for Purged { path, blob, .. } in library.state.named::<Purged>(&place.name)? {
        if let Found::File(found) = Reader::new(&place.name, &place.path).find(&path, None)?
            && found.id == blob
            && library.repo.id_at(&to.base.tree, &path)?.is_some()
        {
            from.entry(path).or_insert(found);
        }
    }
    Checkout::prepare(&library.repo, &place.name, &place.path, [&from, &files_of(&library.repo, to)?], &local)
}
