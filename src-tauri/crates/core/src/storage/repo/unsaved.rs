//! The objects that a call has written. It can read them back, and they end with it unless it saves them.
//!
//! So whatever only reads stores nothing, and `library.git` never has an object that is not flushed.

use super::pack::{Pack, encoded};
use super::stream::{self, LARGE, Verified, being_written};
use super::{Repo, hash_file, trees};
use crate::config::memory::locked;
use crate::{Error, Result};
use git2::{ObjectType, OdbLookupFlags, Oid};
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use tempfile::NamedTempFile;

/// Objects beyond this many bytes wait in a file.
const WRITTEN_IN_MEMORY: usize = if cfg!(test) { 64 << 10 } else { 1 << 20 };

/// An install writes out next what it has just stored, and need not unpack that again.
const PACKED_AND_IN_MEMORY: usize = if cfg!(test) { 64 << 10 } else { 28 << 20 };

const LENT_IN_MEMORY: usize = 32 << 20;

/// Shared by a handle and those that work in parallel for it.
pub struct Unsaved {
    pub scratch: PathBuf,
    held: Mutex<Held>,
}

#[derive(Default)]
pub struct Held {
    pub written: Written,
    /// The files of drafts, and the trees with any in them. A save leaves them out unless they are claimed.
    lent: HashMap<Oid, Source>,
    lent_bytes: usize,
    /// Folders of objects that are read as if they were the repository's, and whose packs a save moves there.
    pub attached: Vec<PathBuf>,
    /// Those of them that end with the call.
    pub fetched: Vec<tempfile::TempDir>,
}

#[derive(Default)]
pub struct Written {
    in_memory: BTreeMap<Oid, (ObjectType, Arc<[u8]>)>,
    bytes: usize,
    pack: Option<Pack>,
    /// The first objects in the pack.
    at_hand: HashMap<Oid, (ObjectType, Arc<[u8]>)>,
    bytes_at_hand: usize,
}

/// Where an object that is not saved can be read.
#[derive(Clone)]
pub enum Source {
    Memory(ObjectType, Arc<[u8]>),
    /// With its offset.
    Pack(PathBuf, u64),
    /// With its size.
    File(PathBuf, u64),
}

impl Written {
    fn pack(&mut self, scratch: &Path) -> io::Result<&mut Pack> {
        let pack = self.pack.take().map_or_else(|| Pack::new_in(scratch), Ok)?;
        Ok(self.pack.insert(pack))
    }

    /// None if nothing was written.
    pub fn into_pack(mut self, scratch: &Path) -> io::Result<Option<Pack>> {
        for (id, (kind, bytes)) in std::mem::take(&mut self.in_memory) {
            self.pack(scratch)?.add(id, &encoded(kind, &bytes)?)?;
        }
        Ok(self.pack)
    }

    pub fn is_empty(&self) -> bool {
        self.in_memory.is_empty() && self.pack.is_none()
    }

    fn has(&self, id: Oid) -> bool {
        self.in_memory.contains_key(&id) || self.pack.as_ref().is_some_and(|pack| pack.find(id).is_some())
    }
}

/// For a repository that is only read.
impl Default for Unsaved {
    fn default() -> Self {
        Self::new(&std::env::temp_dir())
    }
}

impl Unsaved {
    pub fn new(scratch: &Path) -> Self {
        stream::limit_mapping();
        Self { scratch: scratch.to_owned(), held: Mutex::default() }
    }

    pub fn held(&self) -> MutexGuard<'_, Held> {
        locked(&self.held)
    }

    pub fn has(&self, id: Oid) -> bool {
        let held = self.held();
        held.written.has(id) || held.lent.contains_key(&id)
    }

    pub fn lends_any<'a>(&self, mut ids: impl Iterator<Item = &'a Oid>) -> bool {
        let held = self.held();
        !held.lent.is_empty() && ids.any(|id| held.lent.contains_key(id))
    }

    pub fn source(&self, id: Oid) -> Option<Source> {
        let held = self.held();
        if let Some((kind, bytes)) = held.written.in_memory.get(&id).or_else(|| held.written.at_hand.get(&id))
        {
            return Some(Source::Memory(*kind, bytes.clone()));
        }
        let packed = held.written.pack.as_ref().and_then(|pack| pack.find(id));
        packed.map(|(pack, offset)| Source::Pack(pack, offset)).or_else(|| held.lent.get(&id).cloned())
    }
}

/// As an error of the repository, so that it is not taken for one of the file that was read.
pub fn not_stored(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(|error| git2::Error::from_str(&error.to_string()).into())
}

impl Repo {
    /// Whether the object stays, or will after the next save.
    pub(super) fn keeps(&self, id: Oid) -> bool {
        let is_written = self.1.held().written.has(id);
        is_written || self.is_in_odb(id)
    }

    pub fn is_saved(&self, id: &str) -> bool {
        Oid::from_str(id).is_ok_and(|id| self.is_in_odb(id))
    }

    /// A pack that another process has just added is missed, which costs a second copy at most.
    fn is_in_odb(&self, id: Oid) -> bool {
        self.0.odb().is_ok_and(|odb| odb.exists_ext(id, OdbLookupFlags::NO_REFRESH))
    }

    pub(super) fn write_object(&self, kind: ObjectType, bytes: &[u8]) -> Result<Oid> {
        let id = Oid::hash_object(kind, bytes)?;
        if self.keeps(id) {
            return Ok(id);
        }
        let mut held = self.1.held();
        if held.written.bytes + bytes.len() <= WRITTEN_IN_MEMORY {
            held.written.bytes += bytes.len();
            held.written.in_memory.insert(id, (kind, bytes.into()));
        } else {
            // Other threads go on while this one compresses.
            drop(held);
            let entry = encoded(kind, bytes)?;
            held = self.1.held();
            held.written.pack(&self.1.scratch).and_then(|pack| pack.add(id, &entry)).map_err(not_stored)?;
            if held.written.bytes_at_hand + bytes.len() <= PACKED_AND_IN_MEMORY {
                held.written.bytes_at_hand += bytes.len();
                held.written.at_hand.insert(id, (kind, bytes.into()));
            }
        }
        held.lent.remove(&id);
        Ok(id)
    }

    /// A file of any size.
    pub fn write_file(&self, path: &Path) -> Result<String> {
        let size = fs_err::metadata(path)?.len();
        if size <= LARGE {
            return Ok(self.write_object(ObjectType::Blob, &fs_err::read(path)?)?.to_string());
        }
        let id = hash_file(path)?;
        self.copy_in(Oid::from_str(&id)?, path, size)?;
        Ok(id)
    }

    pub fn temporary_file(&self) -> Result<NamedTempFile> {
        NamedTempFile::new_in(&self.1.scratch).map_err(not_stored)
    }

    /// Content of any size.
    pub fn write_from(&self, mut content: impl Read) -> Result<String> {
        let mut start = Vec::new();
        if content.by_ref().take(LARGE + 1).read_to_end(&mut start)? as u64 <= LARGE {
            return Ok(self.write_object(ObjectType::Blob, &start)?.to_string());
        }
        let mut file = self.temporary_file()?;
        io::copy(&mut start.chain(content), &mut file)?;
        self.write_file(file.path())
    }

    fn copy_in(&self, id: Oid, path: &Path, size: u64) -> Result<()> {
        if !self.keeps(id) {
            let content = Verified::new(fs_err::File::open(path)?, id, size, being_written(path));
            let mut held = self.1.held();
            let pack = held.written.pack(&self.1.scratch);
            pack.and_then(|pack| pack.add_streamed(id, size, content)).map_err(not_stored)?;
        }
        self.1.held().lent.remove(&id);
        Ok(())
    }

    pub(super) fn lend_object(&self, kind: ObjectType, bytes: Vec<u8>) -> Result<Oid> {
        let id = Oid::hash_object(kind, &bytes)?;
        if !self.keeps(id) {
            self.1.held().lent.insert(id, Source::Memory(kind, bytes.into()));
        }
        Ok(id)
    }

    /// Makes a file readable by its id, which is returned, and stores it only if it is [claimed](Self::claim).
    /// `id_of` is asked for the id of a large one.
    pub fn lend_file(
        &self,
        path: &Path,
        size: u64,
        id_of: impl FnOnce() -> Result<String>,
    ) -> Result<String> {
        if size <= LARGE && self.1.held().lent_bytes < LENT_IN_MEMORY {
            let id = self.lend_object(ObjectType::Blob, fs_err::read(path)?)?;
            let mut held = self.1.held();
            held.lent_bytes += if held.lent.contains_key(&id) { size as usize } else { 0 };
            return Ok(id.to_string());
        }
        let id = Oid::from_str(&id_of()?)?;
        if !self.keeps(id) {
            self.1.held().lent.insert(id, Source::File(path.to_owned(), size));
        }
        Ok(id.to_string())
    }

    pub fn is_lent(&self, id: &str) -> bool {
        Oid::from_str(id).is_ok_and(|id| self.1.lends_any([id].iter()))
    }

    /// Has the next save store an object that is lent, with all that is in it.
    pub fn claim(&self, id: &str) -> Result<()> {
        let id = Oid::from_str(id)?;
        let lent = self.1.held().lent.get(&id).cloned();
        match lent {
            Some(Source::File(path, size)) => self.copy_in(id, &path, size),
            Some(Source::Memory(kind, bytes)) => {
                let entries = if kind == ObjectType::Tree { trees::parsed(&bytes) } else { None };
                entries.iter().flatten().try_for_each(|(_, (inner, _))| self.claim(&inner.to_string()))?;
                self.write_object(kind, &bytes).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Claims each object whose id is anywhere in `records`.
    pub fn claim_named_in(&self, records: &impl serde::Serialize) -> Result<()> {
        if self.1.held().lent.is_empty() {
            return Ok(());
        }
        let text = serde_json::to_string(records)?;
        let mut words = text.as_bytes().split(|byte| !byte.is_ascii_hexdigit()).filter(|it| it.len() == 40);
        words.try_for_each(|id| self.claim(&String::from_utf8_lossy(id)))
    }
}
