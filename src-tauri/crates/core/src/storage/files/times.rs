//! Telling from sizes and times whether a file was written.

use crate::Result;
use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

/// Differs after any write to the file. The time of change also moves when a tool puts the other one back.
pub fn stamp(metadata: &Metadata) -> u64 {
    let mut hasher = DefaultHasher::new();
    (metadata.len(), metadata.modified().ok()).hash(&mut hasher);
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()).hash(&mut hasher);
    }
    hasher.finish()
}

/// A file that was written more recently may be written again without its time changing.
pub const COARSEST_FILE_TIME: Duration = Duration::from_secs(2);

pub fn is_settled(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    let changed = {
        let seconds = std::os::unix::fs::MetadataExt::ctime(metadata);
        u64::try_from(seconds).ok().map(|seconds| std::time::UNIX_EPOCH + Duration::from_secs(seconds))
    };
    #[cfg(not(unix))]
    let changed = metadata.modified().ok();
    changed.and_then(|time| time.elapsed().ok()).is_some_and(|age| age > COARSEST_FILE_TIME)
}

/// None if nothing is there.
pub fn metadata_of(path: &Path) -> Result<Option<Metadata>> {
    match fs_err::symlink_metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        found => Ok(Some(found?)),
    }
}
