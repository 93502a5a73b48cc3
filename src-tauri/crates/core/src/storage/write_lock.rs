//! The lock that makes all processes and threads take turns to write.

use crate::{Config, Result};

/// Held by the one writer among all processes and threads. The system releases it if that writer dies.
pub struct WriteLock {
    _file: fs_err::File,
}

impl WriteLock {
    pub fn take(config: &Config) -> Result<Self> {
        let path = config.home.join("lock");
        let file = fs_err::OpenOptions::new().create(true).append(true).read(true).open(path)?;
        file.file().lock()?;
        Ok(Self { _file: file })
    }
}
