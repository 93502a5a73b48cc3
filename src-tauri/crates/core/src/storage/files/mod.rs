//! Files on disk: walking folders, and writing without ever leaving half a file.

pub mod times;
pub mod wsl;

mod disk;
mod flush;
mod names;
mod staging;
#[cfg(unix)]
mod unix;
mod walk;
#[cfg(windows)]
mod windows;

pub use disk::*;
pub use flush::*;
pub use names::*;
pub use staging::*;
#[cfg(unix)]
pub use unix::*;
pub use walk::*;
#[cfg(windows)]
pub use windows::*;

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

/// A file's content, by its id in the repository.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blob {
    pub id: String,
    pub executable: bool,
}

/// A skill's files, by relative path with `/`.
pub type Listing = BTreeMap<String, Blob>;

/// Whether `path` is `folder` or lies in it. Both are relative, with `/`; the root is empty.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The files that cannot exist beside one at `path`, because one would be the other's folder.
pub fn clashes(files: &Listing, path: &str) -> Vec<String> {
    let clash = |other: &&String| *other != path && (is_within(other, path) || is_within(path, other));
    files.keys().filter(clash).cloned().collect()
}

/// Text that saves back to the very same bytes. `None` if they are not UTF-8 text.
pub fn exact_text(bytes: Vec<u8>) -> Option<String> {
    String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}

/// Whether a path from elsewhere, which should be relative and with `/`, could name something outside its folder.
pub fn leads_out(path: &str) -> bool {
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    has_drive || path.contains('\\') || Path::new(path).has_root() || path.split('/').any(|part| part == "..")
}
