//! Writes new objects as one pack, in the format of gitformat-pack(5).
//!
//! Each loose object would need a flush of its own, and libgit2 can only pack objects that it has stored already.

use super::pack_index::{self, Entry};
use crate::storage::files;
use git2::{ObjectType, Oid};
use sha1::{Digest, Sha1};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use tempfile::{NamedTempFile, TempPath};
use zlib_rs::{Deflate, DeflateFlush, Status};

const SIGNATURE: &[u8] = b"PACK\0\0\0\x02";

const HEADER_BYTES: usize = 12;

const PIECE_BYTES: usize = 1 << 17;

thread_local! {
    /// Setting one up costs more than compressing a small file.
    static DEFLATE: RefCell<Deflate> = RefCell::new(Deflate::new(1, true, 15));
}

/// After a failure it is as it was before. Dropped unfinished, it leaves nothing.
pub struct Pack {
    file: NamedTempFile,
    length: u64,
    entries: BTreeMap<Oid, Entry>,
}

/// A pack and its index, under names that nobody reads.
pub struct Finished {
    pub pack: TempPath,
    pub index: TempPath,
    /// Without an extension.
    pub name: PathBuf,
}

impl Pack {
    pub fn new_in(folder: &Path) -> io::Result<Self> {
        Ok(Self { file: staged_in(folder)?, length: HEADER_BYTES as u64, entries: BTreeMap::new() })
    }

    /// The file and the offset at which an object can be read back.
    pub fn find(&self, id: Oid) -> Option<(PathBuf, u64)> {
        Some((self.file.path().to_owned(), self.entries.get(&id)?.offset))
    }

    /// `entry` is what [`encoded`] gave.
    pub fn add(&mut self, id: Oid, entry: &[u8]) -> io::Result<()> {
        if !self.entries.contains_key(&id) {
            self.append(entry)?;
            self.accept(id, zlib_rs::crc32::crc32(0, entry), entry.len() as u64);
        }
        Ok(())
    }

    /// Adds a blob piece by piece. `content` must fail unless it is the `size` bytes that have this id.
    pub fn add_streamed(&mut self, id: Oid, size: u64, mut content: impl Read) -> io::Result<()> {
        if self.entries.contains_key(&id) {
            return Ok(());
        }
        let head = head(ObjectType::Blob, size);
        self.append(&head)?;
        let mut checksum = zlib_rs::crc32::crc32(0, &head);
        let mut deflate = Deflate::new(1, true, 15);
        let mut piece = vec![0; PIECE_BYTES];
        let mut compressed = vec![0; PIECE_BYTES];
        let mut left = 0..0;
        loop {
            if left.is_empty() {
                left = 0..content.read(&mut piece)?;
            }
            let flush = if left.is_empty() { DeflateFlush::Finish } else { DeflateFlush::NoFlush };
            let taken = deflate.total_in();
            let given = deflate.total_out();
            let status = deflate.compress(&piece[left.clone()], &mut compressed, flush).map_err(failed)?;
            left.start += (deflate.total_in() - taken) as usize;
            let output = &compressed[..(deflate.total_out() - given) as usize];
            self.file.write_all(output)?;
            checksum = zlib_rs::crc32::crc32(checksum, output);
            if status == Status::StreamEnd {
                self.accept(id, checksum, head.len() as u64 + deflate.total_out());
                return Ok(());
            }
        }
    }

    /// Takes in all of a small pack, unless it is damaged or has an object that is here already.
    /// Its entries are copied as they are, since a delta names its base by id or by distance.
    pub fn absorb(&mut self, index: &Path) -> io::Result<bool> {
        let Some(theirs) = pack_index::read(index) else { return Ok(false) };
        let Ok(bytes) = std::fs::read(index.with_extension("pack")) else { return Ok(false) };
        let Some((content, checksum)) = bytes.split_last_chunk::<20>() else { return Ok(false) };
        let is_sound = content.starts_with(&header(theirs.len())) && Sha1::digest(content)[..] == *checksum;
        if !is_sound || theirs.keys().any(|id| self.entries.contains_key(id)) {
            return Ok(false);
        }
        self.append(&content[HEADER_BYTES..])?;
        let shift = self.length - HEADER_BYTES as u64;
        let shifted = |(id, entry): (Oid, Entry)| (id, Entry { offset: entry.offset + shift, ..entry });
        self.entries.extend(theirs.into_iter().map(shifted));
        self.length += (content.len() - HEADER_BYTES) as u64;
        Ok(true)
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.length))?;
        self.file.write_all(bytes)
    }

    fn accept(&mut self, id: Oid, checksum: u32, length: u64) {
        self.entries.insert(id, Entry { checksum, offset: self.length });
        self.length += length;
    }

    /// None if it has no object.
    pub fn finish(self) -> io::Result<Option<Finished>> {
        let Some(folder) = self.file.path().parent().filter(|_| !self.entries.is_empty()) else {
            return Ok(None);
        };
        let mut file = self.file.as_file();
        file.set_len(self.length)?;
        file.rewind()?;
        file.write_all(&header(self.entries.len()))?;
        file.rewind()?;
        let mut hasher = Sha1::new();
        io::copy(&mut BufReader::with_capacity(PIECE_BYTES, file), &mut hasher)?;
        let checksum = hasher.finalize();
        file.write_all(&checksum)?;
        let mut index = staged_in(folder)?;
        index.write_all(&pack_index::bytes(&self.entries, &checksum))?;
        let name = format!("pack-{checksum:x}").into();
        Ok(Some(Finished { pack: self.file.into_temp_path(), index: index.into_temp_path(), name }))
    }
}

/// Under a name that git knows for unfinished work.
pub fn staged_in(folder: &Path) -> io::Result<NamedTempFile> {
    files::lasting_file(tempfile::Builder::new().prefix("tmp_pack_"), folder)
}

fn header(objects: usize) -> Vec<u8> {
    [SIGNATURE, &(objects as u32).to_be_bytes()].concat()
}

/// An entry's kind and size, seven bits to a byte.
fn head(kind: ObjectType, size: u64) -> Vec<u8> {
    let mut head = Vec::new();
    let mut byte = ((kind.raw() as u8) << 4) | (size & 0xf) as u8;
    let mut rest = size >> 4;
    while rest > 0 {
        head.push(byte | 0x80);
        byte = (rest & 0x7f) as u8;
        rest >>= 7;
    }
    head.push(byte);
    head
}

/// An object as a pack holds it.
pub fn encoded(kind: ObjectType, bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut entry = head(kind, bytes.len() as u64);
    let start = entry.len();
    entry.resize(start + zlib_rs::compress_bound(bytes.len()), 0);
    DEFLATE.with_borrow_mut(|deflate| {
        deflate.reset();
        match deflate.compress(bytes, &mut entry[start..], DeflateFlush::Finish) {
            Ok(Status::StreamEnd) => entry.truncate(start + deflate.total_out() as usize),
            other => return Err(failed(other)),
        }
        Ok(entry)
    })
}

fn failed(cause: impl std::fmt::Debug) -> io::Error {
    io::Error::other(format!("compressing failed: {cause:?}"))
}
