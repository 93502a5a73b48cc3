//! Reading objects, of any size.

use super::unsaved::{Source, not_stored};
use super::{Repo, unpack};
use crate::api::Code;
use crate::storage::files::{Listing, exact_text};
use crate::{Error, Result};
use git2::{ObjectType, Oid};
use sha1::{Digest, Sha1};
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;

/// No larger file is held in memory. It is more than a `SKILL.md` may have.
pub const LARGE: u64 = 4 << 20;

const MAX_DOCUMENT_BYTES: u64 = 64 << 20;

pub const MAX_TEXT_BYTES: u64 = 8 << 20;

pub const MAX_TEXT_LINES: usize = 200_000;

pub fn being_written(path: &Path) -> Error {
    problem!(Code::BeingWritten, "{path} is being written to.", "Try again.", path = path.display()).into()
}

/// Fails at its end unless the content was that of the blob `id`.
pub struct Verified<R> {
    content: io::Take<R>,
    hasher: Sha1,
    id: Oid,
    fault: Error,
}

impl<R: Read> Verified<R> {
    pub fn new(content: R, id: Oid, size: u64, fault: Error) -> Self {
        Self {
            content: content.take(size),
            hasher: Sha1::new_with_prefix(format!("blob {size}\0")),
            id,
            fault,
        }
    }
}

impl<R: Read> Read for Verified<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.content.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::InvalidData => io::Error::other(self.fault.clone()),
            _ => error,
        })?;
        self.hasher.update(&buffer[..count]);
        if count == 0 && !buffer.is_empty() && self.hasher.clone().finalize()[..] != *self.id.as_bytes() {
            return Err(io::Error::other(self.fault.clone()));
        }
        Ok(count)
    }
}

/// By itself libgit2 maps a gibibyte of a pack at a time, and keeps eight.
pub fn limit_mapping() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    // SAFETY: each sets one number, before any `Repo` exists that could read it.
    ONCE.call_once(|| unsafe {
        let _ = git2::opts::set_mwindow_size(8 << 20).and(git2::opts::set_mwindow_mapped_limit(48 << 20));
    });
}

impl Repo {
    fn header(&self, id: Oid) -> Result<(u64, ObjectType)> {
        Ok(match self.1.source(id) {
            Some(Source::Memory(kind, bytes)) => (bytes.len() as u64, kind),
            Some(Source::File(_, size)) => (size, ObjectType::Blob),
            Some(Source::Pack(pack, offset)) => {
                let found = unpack::packed(&pack, offset, &self.1.scratch).map_err(not_stored)?;
                (found.size, found.kind)
            }
            None => self.0.odb()?.read_header(id).map(|(size, kind)| (size as u64, kind))?,
        })
    }

    pub fn has(&self, id: &str) -> bool {
        Oid::from_str(id).is_ok_and(|id| self.header(id).is_ok())
    }

    /// Of a blob, in bytes.
    pub fn size(&self, id: &str) -> Result<u64> {
        let id = Oid::from_str(id)?;
        let (size, kind) = self.header(id)?;
        require_kind(id, kind, ObjectType::Blob).map(|()| size)
    }

    pub fn size_of_all(&self, files: &Listing) -> Result<u64> {
        files.values().map(|blob| self.size(&blob.id)).sum()
    }

    /// All of an object that is known to be small.
    pub(super) fn object(&self, id: Oid, wanted: ObjectType) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let kind = match self.1.source(id) {
            Some(Source::Memory(kind, held)) => {
                bytes = held.to_vec();
                kind
            }
            Some(Source::File(..)) => {
                self.reader(&id.to_string())?.read_to_end(&mut bytes)?;
                ObjectType::Blob
            }
            Some(Source::Pack(pack, offset)) => {
                let mut found = unpack::packed(&pack, offset, &self.1.scratch).map_err(not_stored)?;
                found.content.read_to_end(&mut bytes).map_err(not_stored)?;
                found.kind
            }
            None => {
                let odb = self.0.odb()?;
                let object = odb.read(id)?;
                bytes.extend(object.data());
                object.kind()
            }
        };
        require_kind(id, kind, wanted).map(|()| bytes)
    }

    /// All of a record or a document. [`Self::reader`] takes a file of any size.
    pub fn read(&self, id: &str) -> Result<Vec<u8>> {
        if self.size(id)? > MAX_DOCUMENT_BYTES {
            refuse!(
                Code::FileTooLarge,
                "A file that has to be read whole is larger than 64 MiB.",
                "Make it smaller."
            );
        }
        self.object(Oid::from_str(id)?, ObjectType::Blob)
    }

    /// No more than one byte past `limit`, so that a vast file costs nothing to refuse.
    pub fn read_up_to(&self, id: &str, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader(id)?.take(limit + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Text to compare or merge. None if it is no text, or too long for that to be done in little memory.
    pub fn text(&self, id: &str) -> Result<Option<String>> {
        if self.size(id)? > MAX_TEXT_BYTES {
            return Ok(None);
        }
        Ok(exact_text(self.read(id)?).filter(|text| text.lines().count() <= MAX_TEXT_LINES))
    }

    /// A blob piece by piece, in little memory however large it is. A damaged one fails at its end.
    pub fn reader(&self, id: &str) -> Result<Box<dyn Read + Send>> {
        let size = self.size(id)?;
        let oid = Oid::from_str(id)?;
        let found = match self.1.source(oid) {
            Some(Source::File(path, _)) => {
                let file = fs_err::File::open(&path).map_err(|_| being_written(&path))?;
                return Ok(Box::new(Verified::new(file, oid, size, being_written(&path))));
            }
            _ if size <= LARGE => return Ok(Box::new(Cursor::new(self.object(oid, ObjectType::Blob)?))),
            Some(Source::Pack(pack, offset)) => unpack::packed(&pack, offset, &self.1.scratch),
            _ => {
                let mut folders = self.1.held().attached.clone();
                folders.push(self.0.commondir().join("objects"));
                match unpack::find(&folders, oid, &self.1.scratch) {
                    // It has just moved to a new pack, or is in a repository that this one borrows from.
                    Err(error) if error.kind() == ErrorKind::NotFound => {
                        return Ok(Box::new(Cursor::new(self.object(oid, ObjectType::Blob)?)));
                    }
                    found => found,
                }
            }
        };
        let fault = git2::Error::from_str(&format!("the object {id} is damaged")).into();
        Ok(Box::new(Verified::new(found.map_err(not_stored)?.content, oid, size, fault)))
    }
}

fn require_kind(id: Oid, kind: ObjectType, wanted: ObjectType) -> Result<()> {
    if kind != wanted {
        return Err(git2::Error::from_str(&format!("the object {id} is not a {wanted}")).into());
    }
    Ok(())
}
