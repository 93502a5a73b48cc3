//! A write commits its records first and changes the disk afterwards. Reads that look at both stay out of that gap,
//! or they would tell of missing links and files that are only on their way.

use crate::Result;
use crate::library::Library;
use crate::storage::write_lock::WriteLock;

/// A slow read must not hold up writers, so it takes the lock only once they have spoilt this many answers.
const TRIES_WITHOUT_LOCK: usize = 5;

/// `read` may be called several times, and must not take the lock.
pub fn consistent_read<T>(library: &Library, read: impl Fn() -> Result<T>) -> Result<T> {
    for _ in 0..TRIES_WITHOUT_LOCK {
        let before = mark_at_rest(library)?;
        let answer = read();
        if library.state.mark()? == before {
            return answer;
        }
    }
    let _lock = WriteLock::take(&library.config)?;
    read()
}

/// Waits for a writer that has steps left. Those of a crash stay, and are the reader's to tell of.
fn mark_at_rest(library: &Library) -> Result<i64> {
    let mark = library.state.mark()?;
    if !library.state.has_pending()? {
        return Ok(mark);
    }
    let _lock = WriteLock::take(&library.config)?;
    library.state.mark()
}
