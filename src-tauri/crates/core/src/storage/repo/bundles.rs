//! Versions as zip files, for exports, buckets and sites.

use super::Repo;
use crate::Result;
use crate::api::Code;
use crate::storage::files::{Blob, Listing};
use skillyard_fetch::bundle;
use skillyard_skill::Phrase;
use std::fs::File;
use std::io::{self, Read};
use tempfile::NamedTempFile;

/// A blob, or why it cannot be read.
pub struct Opened(Result<Box<dyn Read + Send>>);

impl Read for Opened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.as_mut().map_err(|error| io::Error::other(error.clone()))?.read(buffer)
    }
}

impl Repo {
    /// Each file's path, content and execute bit. One is opened when its turn comes.
    pub fn zip_entries(&self, files: &Listing) -> impl Iterator<Item = (String, Opened, bool)> {
        files.iter().map(|(path, blob)| (path.clone(), Opened(self.reader(&blob.id)), blob.executable))
    }

    pub fn bundle(&self, tree: &str) -> Result<NamedTempFile> {
        Ok(bundle::pack(self.temporary_file()?, self.zip_entries(&self.listing(tree)?))?)
    }

    /// Stores the files of a bundle from elsewhere, or fails unless they are `tree`. `source` names it in errors.
    pub fn unbundle(&self, file: &File, digest: Option<&str>, tree: &str, source: &str) -> Result<()> {
        let damaged = |cause: Phrase| {
            let message = phrase!("{source} is damaged or was changed: {cause}.");
            let hint = phrase!(
                "It was not used. Ask the bucket's owner to put it back as it was, or use another version."
            );
            problem!(Code::DamagedBundle, message, hint, source = source, cause = cause)
        };
        if let Some(digest) = digest
            && digest != bundle::digest_of(file)?
        {
            return Err(damaged(phrase!("it does not match its SHA-256 digest")).into());
        }
        let mut files = Listing::new();
        bundle::unpack(file, source, |(path, content, executable)| -> Result<()> {
            files.insert(path, Blob { id: self.write_from(content)?, executable });
            Ok(())
        })?;
        // git refuses some names, such as `.git`.
        if files.keys().any(|path| path.split('/').any(|part| part.eq_ignore_ascii_case(".git")))
            || self.write_tree(&files)? != tree
        {
            return Err(damaged(phrase!("its files are not those of the version")).into());
        }
        self.checked_skill_tree(tree)
    }
}
