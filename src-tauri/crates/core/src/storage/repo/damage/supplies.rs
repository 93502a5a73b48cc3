//! Content that may be what the repository has lost. Only what something names by its id is ever stored.

use super::salvage::Wreck;
use crate::storage::files::Listing;
use crate::storage::repo::stream::LARGE;
use crate::storage::repo::trees::{Entries, tree_bytes};
use crate::storage::repo::{FOLDER, Repo, hash_file, mode_of};
use crate::storage::user_git::WorkTree;
use crate::{Config, Result};
use git2::{ObjectType, Oid, Repository};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

enum Supply {
    Bytes(ObjectType, Vec<u8>),
    File(PathBuf),
}

#[derive(Default)]
pub struct Supplies {
    objects: HashMap<Oid, Supply>,
    /// What was taken out of damaged packs, and those packs.
    salvaged: Option<Repo>,
    wrecks: Vec<Wreck>,
    repositories: Vec<Repo>,
    /// Never stored, whatever names them.
    forbidden: HashSet<Oid>,
    /// Last, so that what is in them is closed first.
    temporary: Vec<TempDir>,
}

/// Each tree that these files would make, with the top one last.
pub fn trees_in(files: &Listing) -> Result<Vec<(Oid, Vec<u8>)>> {
    let (mut entries, mut folders) = (Entries::new(), BTreeMap::<_, Listing>::new());
    for (path, blob) in files {
        if let Some((folder, rest)) = path.split_once('/') {
            folders.entry(folder).or_default().insert(rest.to_owned(), blob.clone());
        } else {
            entries.insert(path.clone().into_bytes(), (Oid::from_str(&blob.id)?, mode_of(blob)));
        }
    }
    let mut trees = Vec::new();
    for (folder, files) in folders {
        trees.extend(trees_in(&files)?);
        entries.extend(trees.last().map(|(id, _)| (folder.as_bytes().to_vec(), (*id, FOLDER))));
    }
    let bytes = tree_bytes(entries);
    trees.push((Oid::hash_object(ObjectType::Tree, &bytes)?, bytes));
    Ok(trees)
}

impl Supplies {
    pub fn forbid(&mut self, id: &str) {
        self.forbidden.extend(Oid::from_str(id));
    }

    /// Returns its id.
    pub fn add_bytes(&mut self, bytes: Vec<u8>) -> Result<String> {
        let id = Oid::hash_object(ObjectType::Blob, &bytes)?;
        self.objects.insert(id, Supply::Bytes(ObjectType::Blob, bytes));
        Ok(id.to_string())
    }

    /// Returns its id.
    pub fn add_file(&mut self, file: &Path) -> Result<String> {
        let id = hash_file(file)?;
        self.objects.insert(Oid::from_str(&id)?, Supply::File(file.to_owned()));
        Ok(id)
    }

    pub fn add_trees(&mut self, trees: Vec<(Oid, Vec<u8>)>) {
        self.objects
            .extend(trees.into_iter().map(|(id, bytes)| (id, Supply::Bytes(ObjectType::Tree, bytes))));
    }

    /// The repository that `folder` is in, if any.
    pub fn add_repository_around(&mut self, config: &Config, folder: &Path) {
        let Ok(Some(WorkTree { common, .. })) = WorkTree::around(folder) else { return };
        // libgit2 does not open a reftable repository, but it can borrow the objects.
        let found = Repo::open_at(&common, &config.scratch()).or_else(|_| -> Result<_> {
            let spare = self.spare(&config.scratch())?;
            spare.0.odb()?.add_disk_alternate(&common.join("objects").to_string_lossy())?;
            Ok(spare)
        });
        self.repositories.extend(found);
    }

    fn spare(&mut self, scratch: &Path) -> Result<Repo> {
        let folder = tempfile::tempdir_in(scratch)?;
        Repository::init_opts(
            folder.path(),
            git2::RepositoryInitOptions::new().bare(true).external_template(false),
        )?;
        let repo = Repo::open_at(folder.path(), scratch);
        self.temporary.push(folder);
        repo
    }

    /// `fill` is given a new, empty repository, so that nothing in the damaged one is in git's way.
    pub fn add_fetched(&mut self, config: &Config, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let repo = self.spare(&config.scratch())?;
        fill(repo.0.path())?;
        self.repositories.push(repo);
        Ok(())
    }

    /// One that cannot be opened has nothing to give.
    pub fn add_damaged_pack(&mut self, pack: &Path) {
        self.wrecks.extend(Wreck::open(pack));
    }

    /// Goes on with the damaged packs, for whose deltas `library` may have the bases by now. Their commits are
    /// stored at once: the ref that would name them may be lost too.
    pub fn salvage(&mut self, library: &Repo) -> Result<()> {
        if self.wrecks.is_empty() {
            return Ok(());
        }
        let spare = self.salvaged.take().map_or_else(|| self.spare(&library.1.scratch), Ok)?;
        for wreck in &mut self.wrecks {
            for commit in wreck.take_out(&spare, library)? {
                library.write_object(ObjectType::Commit, &spare.object(commit, ObjectType::Commit)?)?;
            }
        }
        self.salvaged = Some(spare);
        Ok(())
    }

    fn donors(&self) -> impl Iterator<Item = &Repo> {
        self.salvaged.iter().chain(&self.repositories)
    }

    pub(super) fn kind_of(&self, id: Oid) -> Option<ObjectType> {
        match self.objects.get(&id) {
            Some(Supply::Bytes(kind, _)) => Some(*kind),
            Some(Supply::File(_)) => Some(ObjectType::Blob),
            None => self.donors().find_map(|donor| donor.kind_of(id)),
        }
    }

    /// Whether there was a supply of it.
    pub(super) fn store(&self, library: &Repo, id: Oid, kind: ObjectType) -> Result<bool> {
        if self.forbidden.contains(&id) {
            return Ok(false);
        }
        match self.objects.get(&id) {
            Some(Supply::Bytes(own, bytes)) if *own == kind => {
                return library.write_object(kind, bytes).map(|_| true);
            }
            Some(Supply::File(file)) if kind == ObjectType::Blob && store_file(library, id, file)? => {
                return Ok(true);
            }
            _ => {}
        }
        for donor in self.donors().filter(|donor| donor.kind_of(id) == Some(kind)) {
            let hex = id.to_string();
            if kind == ObjectType::Blob && donor.size(&hex).is_ok_and(|size| size > LARGE) {
                let mut file = tempfile::NamedTempFile::new_in(&library.1.scratch)?;
                match donor.copy_to(&hex, &mut file) {
                    Err(error) if error.is_of_repository() => continue,
                    copied => copied?,
                }
                return store_file(library, id, file.path());
            } else if let Ok(bytes) = donor.object(id, kind) {
                return library.write_object(kind, &bytes).map(|_| true);
            }
        }
        Ok(false)
    }
}

/// False if the file has changed since it was read.
fn store_file(library: &Repo, id: Oid, file: &Path) -> Result<bool> {
    let Ok(metadata) = file.metadata() else { return Ok(false) };
    let found = library.lend_file(file, metadata.len(), || hash_file(file));
    if !found.is_ok_and(|found| found == id.to_string()) {
        return Ok(false);
    }
    library.claim(&id.to_string()).map(|()| true)
}

impl Repo {
    /// Saves under a name that no pack has had: a running app would take a namesake for the damaged one.
    pub fn save_mended(&self, config: &Config) -> Result<()> {
        if self.1.held().written.is_empty() {
            return Ok(());
        }
        let nothing = self.write_entries(Entries::new())?.to_string();
        self.commit_onto(config, None, &nothing, &format!("Mending {:x}\n", fastrand::u64(..)))?;
        self.save()
    }
}
