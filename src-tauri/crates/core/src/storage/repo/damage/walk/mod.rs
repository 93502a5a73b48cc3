//! Follows commits and trees to every object that they name, and puts back those that there is a supply of.

mod rejoin;

pub use rejoin::Remains;

use super::pieces::Checked;
use super::supplies::Supplies;
use crate::Result;
use crate::storage::files::{Blob, Listing};
use crate::storage::repo::trees::{self, Entries};
use crate::storage::repo::{EXECUTABLE, FOLDER, Repo};
use git2::{ObjectType, Oid};
use std::collections::HashSet;
use std::io;

/// Git goes no deeper either.
const MAX_DEPTH: usize = 512;

const SUBMODULE: i32 = 0o160000;

/// The trees and commits that lack nothing. It holds for as long as no file of objects goes or changes.
#[derive(Default)]
pub struct Whole(HashSet<Oid>);

impl Whole {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.chunks(20).filter_map(|id| Oid::from_bytes(id).ok()).collect())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(Oid::as_bytes).copied().collect()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn has(&self, id: &str) -> bool {
        Oid::from_str(id).is_ok_and(|id| self.0.contains(&id))
    }
}

#[derive(Clone)]
pub struct Commit {
    pub id: Oid,
    pub tree: Oid,
    pub parents: Vec<Oid>,
    /// Author, date and message.
    pub rest: Vec<u8>,
}

impl Commit {
    pub fn parsed(id: Oid, bytes: &[u8]) -> Option<Self> {
        fn line<'a>(bytes: &'a [u8], key: &str) -> Option<(Oid, &'a [u8])> {
            let (id, rest) = bytes.strip_prefix(key.as_bytes())?.split_at_checked(40)?;
            Some((Oid::from_str(str::from_utf8(id).ok()?).ok()?, rest.strip_prefix(b"\n")?))
        }
        let (tree, mut rest) = line(bytes, "tree ")?;
        let mut parents = Vec::new();
        while let Some((parent, after)) = line(rest, "parent ") {
            parents.push(parent);
            rest = after;
        }
        Some(Self { id, tree, parents, rest: rest.to_vec() })
    }
}

/// Only storing a supply can fail. What cannot be read is an answer.
pub struct Walk<'a> {
    pub(super) repo: &'a Repo,
    checked: &'a Checked,
    supplies: Option<&'a Supplies>,
    pub whole: Whole,
    broken: HashSet<Oid>,
    /// The objects that were named, and are not to be had.
    pub missing: HashSet<Oid>,
    pub restored: usize,
}

impl<'a> Walk<'a> {
    pub fn new(repo: &'a Repo, checked: &'a Checked, supplies: Option<&'a Supplies>) -> Self {
        let (whole, broken, missing, restored) = Default::default();
        Self { repo, checked, supplies, whole, broken, missing, restored }
    }

    fn restore(&mut self, id: Oid, kind: ObjectType) -> Result<bool> {
        let is_back = self.supplies.map_or(Ok(false), |supplies| supplies.store(self.repo, id, kind))?;
        if is_back {
            self.restored += 1;
        } else {
            self.missing.insert(id);
        }
        Ok(is_back)
    }

    fn read(&mut self, id: Oid, kind: ObjectType) -> Result<Option<Vec<u8>>> {
        if self.missing.contains(&id) {
            return Ok(None);
        }
        if let Ok(bytes) = self.repo.object(id, kind) {
            return Ok(Some(bytes));
        }
        self.restore(id, kind)?.then(|| self.repo.object(id, kind)).transpose()
    }

    /// One that is stored as it was written and yet makes no sense is no damage, and has nothing to follow.
    pub(super) fn entries(&mut self, tree: Oid) -> Result<Option<Entries>> {
        Ok(self.read(tree, ObjectType::Tree)?.map(|bytes| trees::parsed(&bytes).unwrap_or_default()))
    }

    pub(super) fn commit(&mut self, id: Oid) -> Result<Option<Commit>> {
        Ok(self.read(id, ObjectType::Commit)?.and_then(|bytes| Commit::parsed(id, &bytes)))
    }

    fn has_blob(&mut self, id: Oid) -> Result<bool> {
        if self.missing.contains(&id) {
            return Ok(false);
        }
        let is_there = match &self.checked.trusted {
            None => self.repo.keeps(id) || self.repo.0.odb()?.exists(id),
            Some(trusted) => {
                trusted.contains(&id) || self.repo.copy_to(&id.to_string(), &mut io::sink()).is_ok()
            }
        };
        Ok(is_there || self.restore(id, ObjectType::Blob)?)
    }

    pub(super) fn has_all_of(&mut self, (id, mode): (Oid, i32), depth: usize) -> Result<bool> {
        if mode != FOLDER {
            return Ok(mode == SUBMODULE || self.has_blob(id)?);
        }
        if self.whole.0.contains(&id) || depth > MAX_DEPTH {
            return Ok(true);
        }
        if self.broken.contains(&id) {
            return Ok(false);
        }
        let entries = self.entries(id)?;
        let mut is_whole = entries.is_some();
        for entry in entries.unwrap_or_default().into_values() {
            is_whole &= self.has_all_of(entry, depth + 1)?;
        }
        if is_whole { &mut self.whole.0 } else { &mut self.broken }.insert(id);
        Ok(is_whole)
    }

    pub fn has_tree(&mut self, tree: &str) -> Result<bool> {
        self.has_all_of((Oid::from_str(tree)?, FOLDER), 0)
    }

    pub fn has_file(&mut self, blob: &str) -> Result<bool> {
        self.has_blob(Oid::from_str(blob)?)
    }

    /// For an id that may be a tree's or a blob's, or nothing that was ever stored.
    pub fn restore_if_known(&mut self, id: &str) -> Result<()> {
        let Ok(oid) = Oid::from_str(id) else { return Ok(()) };
        match self.repo.kind_of(oid).or_else(|| self.supplies?.kind_of(oid)) {
            Some(ObjectType::Tree) => self.has_tree(id).map(drop),
            Some(ObjectType::Blob) => self.has_blob(oid).map(drop),
            _ => Ok(()),
        }
    }

    /// Whether a commit and all before it lack nothing.
    pub fn has_history(&mut self, tip: &str) -> Result<bool> {
        let mut unread = vec![Oid::from_str(tip)?];
        let mut seen = HashSet::new();
        let mut is_whole = true;
        while let Some(id) = unread.pop() {
            if self.whole.0.contains(&id) || !seen.insert(id) {
                continue;
            }
            let Some(commit) = self.commit(id)? else {
                is_whole = false;
                continue;
            };
            is_whole &= self.has_all_of((commit.tree, FOLDER), 0)?;
            unread.extend(commit.parents);
        }
        if is_whole {
            self.whole.0.extend(seen);
        }
        Ok(is_whole)
    }

    /// The files of a tree that can be read, and the paths that cannot. A folder's ends with a slash, and that of
    /// the tree itself is empty.
    pub fn files_and_gaps(&mut self, tree: &str) -> Result<(Listing, Vec<String>)> {
        let mut files = Listing::new();
        let mut gaps = Vec::new();
        let mut unread = vec![(String::new(), Oid::from_str(tree)?)];
        while let Some((prefix, id)) = unread.pop() {
            let Some(entries) = self.entries(id)? else {
                gaps.push(prefix);
                continue;
            };
            for (name, (id, mode)) in entries {
                let path = format!("{prefix}{}", String::from_utf8_lossy(&name));
                if mode == FOLDER {
                    unread.push((path + "/", id));
                } else if self.has_blob(id)? {
                    files.insert(path, Blob { id: id.to_string(), executable: mode == EXECUTABLE });
                } else {
                    gaps.push(path);
                }
            }
        }
        gaps.sort();
        Ok((files, gaps))
    }

    pub fn gaps(&mut self, tree: &str) -> Result<Vec<String>> {
        Ok(self.files_and_gaps(tree)?.1)
    }
}
