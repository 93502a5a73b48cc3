//! From blobs to files on disk.

use super::Repo;
use super::unsaved::Source;
use crate::Result;
use crate::storage::files::{self, Blob, Flush, Listing};
use git2::{ObjectType, Oid};
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Only a skill of many files is worth more threads.
const FILES_A_SHARE: usize = 128;

impl Repo {
    pub fn copy_to(&self, id: &str, to: &mut impl Write) -> Result<()> {
        if let Some(Source::Memory(ObjectType::Blob, bytes)) = self.1.source(Oid::from_str(id)?) {
            return Ok(to.write_all(&bytes)?);
        }
        io::copy(&mut io::BufReader::with_capacity(1 << 16, self.reader(id)?), to)?;
        Ok(())
    }

    /// Writes files into a new folder, and flushes nothing.
    pub fn write_out(&self, files: &Listing, to: &Path) -> Result<()> {
        files::require_fit(files)?;
        fs_err::create_dir(to)?;
        let folders: BTreeSet<_> = files.keys().filter_map(|path| Some(path.rsplit_once('/')?.0)).collect();
        folders.into_iter().try_for_each(|folder| fs_err::create_dir_all(to.join(folder)))?;
        let files = Vec::from_iter(files);
        self.in_parallel(&Vec::from_iter(files.chunks(FILES_A_SHARE)), |repo, share| {
            for (path, blob) in *share {
                repo.copy_to(&blob.id, &mut files::create_file(&to.join(path), blob.executable, None)?)?;
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Puts files at these places in the home. Each is whole on the disk before it takes its place.
    pub fn replace_files(&self, files: &[(PathBuf, &Blob)]) -> Result<()> {
        let mut contents = Flush::default();
        let mut staged = Vec::new();
        for (_, blob) in files {
            let mut file = files::lasting_file(&tempfile::Builder::new(), &self.1.scratch)?;
            self.copy_to(&blob.id, &mut file)?;
            files::set_mode(file.as_file(), blob.executable)?;
            contents.file(file.path());
            staged.push(file.into_temp_path());
        }
        contents.finish()?;
        for (file, (path, _)) in staged.into_iter().zip(files) {
            files::create_parent(path)?;
            #[cfg(windows)]
            files::allow_replacing(path)?;
            files::put_in_place(file, path)?;
        }
        Ok(())
    }
}
