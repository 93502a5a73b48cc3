//! Where things go that are moved out of the way.

use crate::config::Config;
use crate::storage::repo;
use std::path::{Path, PathBuf};

/// An unused place to keep what is now at `original`.
pub fn backup_for(config: &Config, original: &Path) -> PathBuf {
    let name = original.file_name().unwrap_or_default();
    let mark = repo::hash(original.as_os_str().as_encoded_bytes());
    let mark = mark.map(|id| id[..8].to_owned()).unwrap_or_default();
    let mut folder = config.backups().join(format!("{}-{mark}", (config.clock)()));
    while folder.exists() {
        folder.as_mut_os_string().push("+");
    }
    folder.join(name)
}
