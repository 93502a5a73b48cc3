//! Making what was written outlast a power cut.

use rayon::prelude::*;
use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Files and folders that are flushed together, which takes about as long as one does alone.
#[derive(Default)]
#[must_use]
pub struct Flush(BTreeSet<PathBuf>);

impl Flush {
    /// A file's bytes, or the names in a folder.
    pub fn content(&mut self, path: &Path) {
        self.0.insert(path.to_owned());
    }

    /// That something is at `path`, or no longer is.
    pub fn name(&mut self, path: &Path) {
        self.0.extend(path.parent().map(Path::to_owned));
    }

    /// Makes the folders above `path`, and flushes the names of those that are new.
    pub fn create_parent(&mut self, path: &Path) -> io::Result<()> {
        for new in path.ancestors().skip(1).take_while(|folder| !folder.exists()) {
            self.name(new);
        }
        super::create_parent(path)
    }

    /// Returns once all of it is on the disk.
    pub fn finish(self) -> io::Result<()> {
        let paths = Vec::from_iter(self.0);
        match &paths[..] {
            [] => Ok(()),
            [only] => flush(only),
            _ => paths.par_iter().try_for_each(|path| flush(path)),
        }
    }
}

fn flush(path: &Path) -> io::Result<()> {
    // Windows flushes only what is open for writing, and keeps names in order by itself.
    if cfg!(windows) && path.is_dir() {
        return Ok(());
    }
    let opened = fs_err::File::options().read(true).append(cfg!(windows)).open(path);
    match opened.and_then(|file| file.sync_all()) {
        // It is gone, or its file system cannot flush a folder.
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidInput) => Ok(()),
        flushed => flushed,
    }
}
