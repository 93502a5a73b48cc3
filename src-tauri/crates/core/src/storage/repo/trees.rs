//! Reading and making trees. libgit2 would not see the objects that are not saved yet.

use super::{EXECUTABLE, FILE, FOLDER, Repo, mode_of};
use crate::Result;
use crate::storage::files::Listing;
use git2::{ObjectType, Oid};
use std::collections::BTreeMap;

const LINK: i32 = 0o120000;

const SUBMODULE: i32 = 0o160000;

/// A tree's ids and modes, by name.
pub type Entries = BTreeMap<Vec<u8>, (Oid, i32)>;

impl Repo {
    pub(super) fn tree(&self, id: Oid) -> Result<Entries> {
        let entries = parsed(&self.object(id, ObjectType::Tree)?);
        Ok(entries.ok_or_else(|| git2::Error::from_str(&format!("the tree {id} is damaged")))?)
    }

    /// The id and mode of what is at `path` in a tree.
    pub(super) fn descend(&self, tree: Oid, path: &str) -> Result<Option<(Oid, i32)>> {
        let mut found = Some((tree, FOLDER));
        for name in path.split('/') {
            let Some((folder, FOLDER)) = found else { return Ok(None) };
            found = self.tree(folder)?.remove(name.as_bytes());
        }
        Ok(found)
    }

    /// `onto` with these entries, each a path, an id and a mode.
    pub(super) fn graft(&self, onto: Option<Oid>, entries: Vec<(&str, &str, i32)>) -> Result<Oid> {
        let mut all = onto.map(|id| self.tree(id)).transpose()?.unwrap_or_default();
        let (mut own, mut folders) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (path, id, mode) in entries {
            match path.split_once('/') {
                Some((folder, rest)) => folders.entry(folder).or_default().push((rest, id, mode)),
                None => own.push((path, Oid::from_str(id)?, mode)),
            }
        }
        for (folder, entries) in folders {
            let existing = all.get(folder.as_bytes()).map(|(id, _)| *id);
            own.push((folder, self.graft(existing, entries)?, FOLDER));
        }
        let mut builder = self.0.treebuilder(None)?;
        for (name, id, mode) in own {
            // The builder refuses what git would. Of a submodule, it checks only the name.
            builder.insert(name, id, if self.1.has(id) { SUBMODULE } else { mode })?;
            all.insert(name.as_bytes().to_vec(), (id, mode));
        }
        self.write_entries(all)
    }

    /// `tree` without `path`, and without the folders that this leaves empty.
    pub(super) fn without(&self, tree: Oid, path: &str) -> Result<Entries> {
        let mut all = self.tree(tree)?;
        let Some((first, rest)) = path.split_once('/') else {
            all.remove(path.as_bytes());
            return Ok(all);
        };
        if let Some(&(folder, FOLDER)) = all.get(first.as_bytes()) {
            let inner = self.without(folder, rest)?;
            if inner.is_empty() {
                all.remove(first.as_bytes());
            } else {
                all.insert(first.as_bytes().to_vec(), (self.write_entries(inner)?, FOLDER));
            }
        }
        Ok(all)
    }

    pub(super) fn write_entries(&self, entries: Entries) -> Result<Oid> {
        if self.1.lends_any(entries.values().map(|(id, _)| id)) {
            return self.lend_object(ObjectType::Tree, tree_bytes(entries));
        }
        self.write_object(ObjectType::Tree, &tree_bytes(entries))
    }
}

/// None if it is cut short, or has a name twice.
pub fn parsed(mut bytes: &[u8]) -> Option<Entries> {
    let mut entries = Entries::new();
    while !bytes.is_empty() {
        let (head, rest) = bytes.split_at(bytes.iter().position(|byte| *byte == 0)?);
        let (mode, name) = head.split_at(head.iter().position(|byte| *byte == b' ')?);
        let (id, rest) = rest[1..].split_at_checked(20)?;
        // Early versions of git kept more of a file's permissions.
        let mode = match i32::from_str_radix(str::from_utf8(mode).ok()?, 8).ok()? {
            mode if [FOLDER, LINK, SUBMODULE].contains(&(mode & 0o170000)) => mode & 0o170000,
            mode if mode & 0o100 == 0 => FILE,
            _ => EXECUTABLE,
        };
        if entries.insert(name[1..].to_vec(), (Oid::from_bytes(id).ok()?, mode)).is_some() {
            return None;
        }
        bytes = rest;
    }
    Some(entries)
}

/// A tree as git stores it.
pub fn tree_bytes(entries: Entries) -> Vec<u8> {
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
