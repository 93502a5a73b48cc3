//! Tells whether the Library is still as it was.

use crate::Result;
use crate::library::{Library, drafts};
use crate::storage::files::is_left_out;
use crate::storage::files::times::COARSEST_FILE_TIME;
use std::hash::{DefaultHasher, Hash, Hasher};
use walkdir::WalkDir;

/// Equal ones mean equal records, index and drafts, whichever process wrote them.
pub struct Revision {
    state: i64,
    index: i64,
    /// None while their times prove nothing.
    drafts: Option<u64>,
}

impl PartialEq for Revision {
    fn eq(&self, other: &Self) -> bool {
        self.drafts.is_some()
            && (self.state, self.index, self.drafts) == (other.state, other.index, other.drafts)
    }
}

/// Take it before reading, so that a change in between is noticed the next time.
pub fn revision(library: &Library) -> Result<Revision> {
    Ok(Revision {
        state: library.state.revision()?,
        index: library.index.edition()?,
        drafts: stamp_of_drafts(library),
    })
}

fn stamp_of_drafts(library: &Library) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    let own = drafts::own_folders(library).ok()?.into_iter().map(|(_, folder)| folder);
    for draft in own.filter(|folder| folder.is_dir()).chain(drafts::in_home(&library.config)) {
        for entry in WalkDir::new(draft).into_iter().filter_entry(|it| !is_left_out(it.file_name())) {
            let (path, metadata) = entry.and_then(|it| Ok((it.path().to_owned(), it.metadata()?))).ok()?;
            let modified = metadata.modified().ok()?;
            if modified.elapsed().is_ok_and(|age| age < COARSEST_FILE_TIME) {
                return None;
            }
            (path, metadata.len(), modified).hash(&mut hasher);
            // This one also moves with the execute bit, and when a tool puts the other back.
            #[cfg(unix)]
            {
                use std::os::unix::fs::MetadataExt;
                (metadata.ctime(), metadata.ctime_nsec()).hash(&mut hasher);
            }
        }
    }
    Some(hasher.finish())
}
