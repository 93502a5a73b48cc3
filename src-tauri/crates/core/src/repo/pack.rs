//! Writes many new objects as one pack, in the format of gitformat-pack(5).
//!
//! Loose objects cost a file each, and libgit2 can only pack objects that it has stored already.

use crate::Result;
use git2::{ObjectType, Oid};
use sha1::{Digest, Sha1};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::NamedTempFile;
use zlib_rs::{Deflate, DeflateFlush, Status};

const PACK_SIGNATURE: &[u8] = b"PACK\0\0\0\x02";
pub const INDEX_SIGNATURE: &[u8] = b"\xfftOc\0\0\0\x02";
const HEADER_BYTES: u64 = 12;

/// The next object starts another pack, so that offsets fit the index's 31 bits.
const FULL: u64 = if cfg!(test) { 64 << 10 } else { 1 << 30 };

thread_local! {
    /// Setting one up costs more than compressing a small file.
    static DEFLATE: RefCell<Deflate> = RefCell::new(Deflate::new(1, true, 15));
}

/// Any number of threads may add to it. Dropped unfinished, it leaves no half of a pack.
pub struct Pack {
    folder: PathBuf,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    added: HashSet<Oid>,
    open: Option<Open>,
}

struct Open {
    file: NamedTempFile,
    length: u64,
    /// Each object's checksum and offset.
    entries: BTreeMap<Oid, [u32; 2]>,
}

impl Pack {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, progress: Mutex::default() }
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has(&self, id: Oid) -> bool {
        self.progress().added.contains(&id)
    }

    /// After a failure the pack is as it was before.
    pub fn add(&self, id: Oid, kind: ObjectType, bytes: &[u8]) -> Result<()> {
        let entry = encoded(kind, bytes)?;
        let checksum = zlib_rs::crc32::crc32(0, &entry);
        let Progress { added, open } = &mut *self.progress();
        if added.contains(&id) {
            return Ok(());
        }
        if let Some(full) = open.as_ref().filter(|open| open.length > FULL) {
            full.publish(&self.folder)?;
            *open = None;
        }
        let open = match open {
            Some(open) => open,
            None => {
                let file = staged_in(&self.folder)?;
                open.insert(Open { file, length: HEADER_BYTES, entries: BTreeMap::new() })
            }
        };
        open.file.seek(SeekFrom::Start(open.length))?;
        open.file.write_all(&entry)?;
        open.entries.insert(id, [checksum, open.length as u32]);
        open.length += entry.len() as u64;
        added.insert(id);
        Ok(())
    }

    /// Only now can the objects be read.
    pub fn finish(&self) -> Result<()> {
        let open = self.progress().open.take().filter(|open| !open.entries.is_empty());
        open.map_or(Ok(()), |open| open.publish(&self.folder))
    }
}

impl Open {
    fn publish(&self, folder: &Path) -> Result<()> {
        let mut file = self.file.as_file();
        file.set_len(self.length)?;
        file.rewind()?;
        file.write_all(&[PACK_SIGNATURE, &(self.entries.len() as u32).to_be_bytes()].concat())?;
        file.rewind()?;
        let mut hasher = Sha1::new();
        io::copy(&mut io::BufReader::with_capacity(1 << 17, file), &mut hasher)?;
        let checksum = hasher.finalize();
        file.write_all(&checksum)?;
        let mut index = staged_in(folder)?;
        index.write_all(&self.index(&checksum))?;
        // After a power cut, an index that names objects must have them.
        file.sync_data()?;
        index.as_file().sync_data()?;
        // Readers look for the index, so it comes last.
        let path = folder.join(format!("pack-{checksum:x}.pack"));
        crate::files::rename(self.file.path(), &path)?;
        Ok(crate::files::rename(index.into_temp_path(), path.with_extension("idx"))?)
    }

    fn index(&self, pack_checksum: &[u8]) -> Vec<u8> {
        let ids: Vec<_> = self.entries.keys().map(Oid::as_bytes).collect();
        let up_to = |first: u8| ids.partition_point(|id| id[0] <= first) as u32;
        let mut index = INDEX_SIGNATURE.to_vec();
        index.extend((0..=u8::MAX).flat_map(|first| up_to(first).to_be_bytes()));
        index.extend(ids.concat());
        for column in 0..2 {
            index.extend(self.entries.values().flat_map(|entry| entry[column].to_be_bytes()));
        }
        index.extend(pack_checksum);
        index.extend(Sha1::digest(&index));
        index
    }
}

/// Under a name that git knows for unfinished work.
fn staged_in(folder: &Path) -> io::Result<NamedTempFile> {
    fs_err::create_dir_all(folder)?;
    crate::files::lasting_file(tempfile::Builder::new().prefix("tmp_pack_"), folder)
}

/// Kind and size, seven bits to a byte, and then the compressed content.
fn encoded(kind: ObjectType, bytes: &[u8]) -> io::Result<Vec<u8>> {
    let (mut entry, mut size) = (Vec::new(), bytes.len() >> 4);
    let mut byte = ((kind.raw() as u8) << 4) | (bytes.len() & 0xf) as u8;
    while size > 0 {
        entry.push(byte | 0x80);
        (byte, size) = ((size & 0x7f) as u8, size >> 7);
    }
    entry.push(byte);
    let start = entry.len();
    entry.resize(start + zlib_rs::compress_bound(bytes.len()), 0);
    DEFLATE.with_borrow_mut(|deflate| {
        deflate.reset();
        match deflate.compress(bytes, &mut entry[start..], DeflateFlush::Finish) {
            Ok(Status::StreamEnd) => entry.truncate(start + deflate.total_out() as usize),
            other => return Err(io::Error::other(format!("compressing failed: {other:?}"))),
        }
        Ok(entry)
    })
}
