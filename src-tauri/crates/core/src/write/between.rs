//! A write commits its records first and changes the disk afterwards. Reads that look at both stay out of that gap,
//! or they would tell of missing links and files that are only on their way.

use super::Lock;
use crate::{Result, Yard};

/// A slow read must not hold up writers, so it takes the lock only once they have spoilt this many answers.
const TRIES_WITHOUT_LOCK: usize = 5;

impl Yard {
    /// `read` may be called several times, and must not take the lock.
    pub(crate) fn between_writes<T>(&self, read: impl Fn() -> Result<T>) -> Result<T> {
        for _ in 0..TRIES_WITHOUT_LOCK {
            let before = self.mark_at_rest()?;
            let answer = read();
            if self.state.mark()? == before {
                return answer;
            }
        }
        let _lock = Lock::take(&self.config)?;
        read()
    }

    /// Waits for a writer that has steps left. Those of a crash stay, and are the reader's to tell of.
    fn mark_at_rest(&self) -> Result<i64> {
        let mark = self.state.mark()?;
        if !self.state.has_pending()? {
            return Ok(mark);
        }
        let _lock = Lock::take(&self.config)?;
        self.state.mark()
    }
}
