//! Putting things into the user's folders, and taking them out, so that nobody meets half of one.

use super::{before_changing, put_in_place, remove_file};
use sha2::{Digest, Sha256};
use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::ops::Deref;
use std::path::{Path, PathBuf};

const PREFIX: &str = ".skillyard-";

pub fn is_staging(name: &OsStr) -> bool {
    name.to_str().and_then(|name| name.strip_prefix(PREFIX)).is_some_and(|mark| mark.len() == 8)
}

/// A hidden place beside a path, since a rename cannot cross disks. Its name follows from the path's, so the
/// step that is repeated after a crash clears it. Only the holder of the write lock may use one.
pub struct Staging(PathBuf);

impl Staging {
    /// Nothing is there yet.
    pub fn beside(path: &Path) -> io::Result<Self> {
        let hash = Sha256::digest(path.file_name().unwrap_or_default().as_encoded_bytes());
        let mark = u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]);
        let staging = Self(path.with_file_name(format!("{PREFIX}{mark:08x}")));
        staging.clear()?;
        Ok(staging)
    }

    /// A free path one level down, where agents that list the folder do not take it for a skill.
    pub fn inner(&self, name: &str) -> io::Result<PathBuf> {
        fs_err::create_dir_all(&self.0)?;
        Ok(self.0.join(name))
    }

    /// Dropping does the same, but cannot report a failure.
    pub fn clear(&self) -> io::Result<()> {
        match self.0.symlink_metadata() {
            Ok(found) if found.is_dir() => remove_folder(&self.0),
            Ok(_) => remove_file(&self.0),
            Err(_) => Ok(()),
        }
    }
}

impl Deref for Staging {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = self.clear();
    }
}

/// With the read-only folders in it, such as Go's cache of modules has.
pub fn remove_folder(path: &Path) -> io::Result<()> {
    before_changing(path)?;
    match super::patiently(|| fs_err::remove_dir_all(path)) {
        #[cfg(unix)]
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            for entry in
                walkdir::WalkDir::new(path).into_iter().flatten().filter(|it| it.file_type().is_dir())
            {
                fs_err::set_permissions(entry.path(), std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
            }
            fs_err::remove_dir_all(path)
        }
        removed => removed,
    }
}

/// Deletes a file or a folder, which is gone from its place all at once.
pub fn discard(path: &Path) -> io::Result<()> {
    let staging = Staging::beside(path)?;
    if !path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        put_in_place(path, staging.inner("old")?)?;
    }
    staging.clear()
}
