//! A database whose file may be deleted or replaced while it is open.

use crate::Result;
use std::cell::OnceCell;
use std::ops::Deref;
use std::path::{Path, PathBuf};

/// Dereferences to the latest connection. Earlier ones stay open and unused, since they may be borrowed.
pub struct Reopenable<T> {
    opened: T,
    path: PathBuf,
    file: Identity,
    next: OnceCell<Box<Self>>,
}

type Identity = (u64, u64);

/// None if the file is missing or empty.
#[cfg_attr(not(unix), expect(unused_variables))]
fn identity(path: &Path) -> Option<Identity> {
    let metadata = path.metadata().ok().filter(|metadata| metadata.len() > 0)?;
    #[cfg(unix)]
    return Some((
        std::os::unix::fs::MetadataExt::dev(&metadata),
        std::os::unix::fs::MetadataExt::ino(&metadata),
    ));
    // Windows lets nobody replace an open file.
    #[cfg(not(unix))]
    return Some((0, 0));
}

impl<T> Reopenable<T> {
    /// None if the file is missing, empty or plainly damaged.
    pub fn open(path: &Path, open: fn(&Path) -> Result<T>) -> Result<Option<Self>> {
        let Some(file) = identity(path) else { return Ok(None) };
        match open(path) {
            Ok(opened) => Ok(Some(Self { opened, path: path.to_owned(), file, next: OnceCell::new() })),
            Err(error) if error.is_damage() => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn latest(&self) -> &Self {
        self.next.get().map_or(self, |next| next.latest())
    }

    /// What is written to such a one is lost.
    pub fn is_stale(&self) -> bool {
        identity(&self.path) != Some(self.latest().file)
    }

    pub fn go_on_with(&self, next: Self) {
        self.latest().next.get_or_init(|| Box::new(next));
    }
}

impl<T> Deref for Reopenable<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.latest().opened
    }
}
