//! Large writes, whose objects go into one pack.

use super::pack::Pack;
use super::{FOLDER, Repo, mode_of};
use crate::Result;
use crate::files::Listing;
use git2::{ObjectType, OdbLookupFlags, Oid, Repository, Tree};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Fewer things than this are stored loose, since each pack slows every lookup a little.
const WORTH_A_PACK: usize = 32;

const SUBMODULE: i32 = 0o160000;

impl Repo {
    /// Like [`Self::in_parallel`], for `work` that writes, and does not read back what it wrote.
    pub fn in_batch<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&Repo, &I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.batch(items.len(), |repo| repo.in_parallel(items, work))
    }

    /// What `work` writes, which is `count` things, can be read once it has returned.
    pub(super) fn batch<T>(&self, count: usize, work: impl FnOnce(&Repo) -> Result<T>) -> Result<T> {
        if count < WORTH_A_PACK {
            return work(self);
        }
        let pack = Arc::new(Pack::new(self.0.path().join("objects/pack")));
        let done = work(&Self(Repository::open_bare(self.0.path())?, Some(pack.clone())))?;
        pack.finish()?;
        Ok(done)
    }

    pub(super) fn write_object(&self, kind: ObjectType, bytes: &[u8]) -> Result<Oid> {
        let odb = self.0.odb()?;
        let Some(pack) = &self.1 else { return Ok(odb.write(kind, bytes)?) };
        let id = Oid::hash_object(kind, bytes)?;
        if !pack.has(id) && !odb.exists_ext(id, OdbLookupFlags::NO_REFRESH) {
            // As an error of the repository, so that it is not taken for one of the file that was read.
            pack.add(id, kind, bytes).map_err(|error| git2::Error::from_str(&error.problem().message))?;
        }
        Ok(id)
    }

    /// `onto` with these entries, each a name, an id and a mode.
    pub(super) fn write_folder(&self, onto: Option<&Tree>, entries: Vec<(&str, Oid, i32)>) -> Result<Oid> {
        let mut builder = self.0.treebuilder(onto)?;
        let Some(pack) = &self.1 else {
            entries.into_iter().try_for_each(|(name, id, mode)| builder.insert(name, id, mode).map(drop))?;
            return Ok(builder.write()?);
        };
        let old = onto.into_iter().flatten().map(|it| (it.name_bytes().to_vec(), (it.id(), it.filemode())));
        let mut all: BTreeMap<_, _> = old.collect();
        for (name, id, mode) in entries {
            // The builder cannot see into the pack. Of a submodule, it checks only the name.
            builder.insert(name, id, if pack.has(id) { SUBMODULE } else { mode })?;
            all.insert(name.as_bytes().to_vec(), (id, mode));
        }
        self.write_object(ObjectType::Tree, &tree_bytes(all))
    }
}

/// A tree as git stores it, from its entries' ids and modes by name.
fn tree_bytes(entries: BTreeMap<Vec<u8>, (Oid, i32)>) -> Vec<u8> {
    let mut sorted: Vec<_> = entries.into_iter().collect();
    sorted.sort_by_cached_key(|(name, (_, mode))| match *mode {
        FOLDER => [name, &b"/"[..]].concat(),
        _ => name.clone(),
    });
    let mut bytes = Vec::new();
    for (name, (id, mode)) in sorted {
        bytes.extend([format!("{mode:o} ").as_bytes(), &name, b"\0", id.as_bytes()].concat());
    }
    bytes
}

/// The id that a tree of these files would have. None of them need be stored.
pub fn hash_tree(files: &Listing) -> Result<String> {
    let (mut entries, mut folders) = (BTreeMap::new(), BTreeMap::<_, Listing>::new());
    for (path, blob) in files {
        if let Some((folder, rest)) = path.split_once('/') {
            folders.entry(folder).or_default().insert(rest.to_owned(), blob.clone());
        } else {
            entries.insert(path.clone().into_bytes(), (Oid::from_str(&blob.id)?, mode_of(blob)));
        }
    }
    for (folder, files) in folders {
        entries.insert(folder.as_bytes().to_vec(), (Oid::from_str(&hash_tree(&files)?)?, FOLDER));
    }
    Ok(Oid::hash_object(ObjectType::Tree, &tree_bytes(entries))?.to_string())
}
