//! Reading agents' own settings. What cannot be read says nothing.

use crate::Config;
use crate::storage::files::read_settings;
use crate::storage::jsonc;
use std::path::{Path, PathBuf};

/// The folder that `variable` names, or else `usual` in the home folder.
pub fn home_of(config: &Config, variable: &str, usual: &str) -> PathBuf {
    match config.env.get(variable).filter(|value| !value.is_empty()) {
        Some(moved) => config.absolute(Path::new(moved)),
        None => config.user_home.join(usual),
    }
}

/// The keys of the object at a JSON pointer.
pub fn keys_in(file: &Path, pointer: &str) -> Vec<String> {
    let value = read_settings(file).ok().and_then(|bytes| jsonc::read(&bytes).ok()).unwrap_or_default();
    let object = value.pointer(pointer).and_then(|found| found.as_object());
    object.map(|object| object.keys().cloned().collect()).unwrap_or_default()
}
