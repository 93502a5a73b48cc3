//! What is slow to make, kept for as long as the process runs and the Library stays as it is.

use crate::files::{children, is_left_out};
use crate::folders::look::COARSEST_FILE_TIME;
use crate::{Result, Yard};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use walkdir::WalkDir;

#[derive(Default)]
pub struct Memory {
    pub rows: Kept<Revision, crate::rows::Rows>,
    pub matching: crate::matching::Memory,
    /// Each keystroke is a search. Without turns, every one of them would index the same new skills.
    pub indexing: Mutex<()>,
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A value, for as long as its key is the one asked for.
pub struct Kept<K, T>(Mutex<Option<(K, Arc<T>)>>);

impl<K, T> Default for Kept<K, T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<K: PartialEq, T> Kept<K, T> {
    /// Callers that come meanwhile wait for `make`, rather than make it too.
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        self.renew(key, |_| make())
    }

    /// Like [`Self::get`], where `make` can use the outdated value.
    pub fn renew(&self, key: K, make: impl FnOnce(Option<Arc<T>>) -> Result<T>) -> Result<Arc<T>> {
        let mut kept = locked(&self.0);
        let value = match kept.take() {
            Some((known, same)) if known == key => same,
            outdated => Arc::new(make(outdated.map(|(_, value)| value))?),
        };
        Ok(kept.insert((key, value)).1.clone())
    }
}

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

impl Yard {
    /// Take it before reading, so that a change in between is noticed the next time.
    pub(crate) fn revision(&self) -> Result<Revision> {
        Ok(Revision {
            state: self.state.revision()?,
            index: self.index.edition()?,
            drafts: self.stamp_of_drafts(),
        })
    }

    fn stamp_of_drafts(&self) -> Option<u64> {
        let mut hasher = DefaultHasher::new();
        for draft in children(&self.config.drafts()) {
            for entry in WalkDir::new(draft).into_iter().filter_entry(|it| !is_left_out(it.file_name())) {
                let (path, metadata) =
                    entry.and_then(|it| Ok((it.path().to_owned(), it.metadata()?))).ok()?;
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
}
