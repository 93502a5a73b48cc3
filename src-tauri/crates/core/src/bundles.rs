//! Versions as zip files, for buckets and sites.

use crate::Result;
use crate::files::Listing;
use crate::repo::Repo;
use skillyard_fetch::bundle;

impl Repo {
    pub fn bundle(&self, tree: &str) -> Result<Vec<u8>> {
        let contents = self.contents(&self.listing(tree)?)?;
        let files: Vec<_> =
            contents.iter().map(|(path, bytes, executable)| (&**path, &**bytes, *executable)).collect();
        Ok(bundle::pack(&files)?)
    }

    /// Stores the files of a bundle from elsewhere, or fails unless they are `tree`. `source` names it in errors.
    pub fn unbundle(&self, bytes: &[u8], digest: Option<&str>, tree: &str, source: &str) -> Result<()> {
        let damaged = |cause: &str| {
            let message = "{source} is damaged or was changed: {cause}.";
            let hint =
                "It was not used. Ask the bucket's owner to put it back as it was, or use another version.";
            problem!("damaged_bundle", message, hint, source = source, cause = cause)
        };
        if digest.is_some_and(|digest| digest != bundle::digest(bytes)) {
            return Err(damaged("it does not match its SHA-256 digest").into());
        }
        let mut files = Listing::new();
        for (path, content, executable) in bundle::unpack(bytes, source)? {
            files.insert(path, self.write(&content, executable)?);
        }
        // git refuses some names, such as `.git`.
        if files.keys().any(|path| path.split('/').any(|part| part.eq_ignore_ascii_case(".git")))
            || self.write_tree(&files)? != tree
        {
            return Err(damaged("its files are not those of the version").into());
        }
        self.checked_skill_tree(tree)
    }
}
