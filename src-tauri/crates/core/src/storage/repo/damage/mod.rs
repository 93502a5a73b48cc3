//! Finding what is damaged in git's files, and putting objects back. It knows nothing of skills or records.

mod frame;
mod pieces;
mod salvage;
mod supplies;
mod walk;

pub use frame::mend_frame;
pub use pieces::{Checked, Stamps};
pub use supplies::{Supplies, trees_in};
pub use walk::{Remains, Walk, Whole};

use super::Repo;
use super::stream::LARGE;
use super::unsaved::Unsaved;
use crate::Result;
use crate::storage::files::Blob;
use git2::{ObjectType, Oid, Repository};
use std::cell::Cell;
use std::io;
use std::path::Path;
use std::sync::Arc;

impl Repo {
    fn open_at(path: &Path, scratch: &Path) -> Result<Self> {
        Ok(Self(Repository::open_bare(path)?, Arc::new(Unsaved::new(scratch)), Cell::default()))
    }

    /// A handle that remembers nothing and has written nothing, so it sees just what is on the disk.
    pub fn apart(&self) -> Result<Self> {
        Self::open_at(self.0.path(), &self.1.scratch)
    }

    /// Fails unless all of the blob can be read. Ask before its last other copy is overwritten or deleted.
    pub fn require_intact(&self, blob: &Blob) -> Result<()> {
        self.copy_to(&blob.id, &mut io::sink())
    }

    /// Whether every file of the tree can be read.
    pub fn is_intact(&self, tree: &str) -> bool {
        self.listing(tree).is_ok_and(|files| files.values().all(|blob| self.require_intact(blob).is_ok()))
    }

    /// Like [`Self::is_intact`], but takes a large file on trust if it is there.
    pub fn seems_intact(&self, tree: &str) -> bool {
        let is_sound = |blob: &Blob| {
            self.size(&blob.id).is_ok_and(|size| size > LARGE || self.require_intact(blob).is_ok())
        };
        self.listing(tree).is_ok_and(|files| files.values().all(is_sound))
    }

    fn kind_of(&self, id: Oid) -> Option<ObjectType> {
        Some(self.0.odb().ok()?.read_header(id).ok()?.1)
    }

    /// An object of any kind and size.
    fn copy_object(&self, id: Oid, kind: ObjectType, to: &mut impl io::Write) -> Result<()> {
        match kind {
            ObjectType::Blob => self.copy_to(&id.to_string(), to),
            _ => Ok(to.write_all(&self.object(id, kind)?)?),
        }
    }
}
