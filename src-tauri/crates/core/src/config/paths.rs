//! Paths as they are recorded.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf, Prefix};

/// The path with links resolved, as far as it exists.
pub fn resolve(path: &Path) -> PathBuf {
    if let Ok(resolved) = path.canonicalize() {
        return plain(resolved);
    }
    match (path.parent(), path.components().next_back()) {
        (Some(parent), Some(Component::ParentDir)) => {
            let parent = resolve(parent);
            parent.parent().unwrap_or(&parent).to_owned()
        }
        (Some(parent), Some(last)) => resolve(parent).join(last),
        _ => path.to_owned(),
    }
}

/// Without `\\?\`, however long, so that paths can be compared. std puts it back where it is needed.
pub fn plain(path: PathBuf) -> PathBuf {
    let mut parts = path.components();
    let Some(Component::Prefix(prefix)) = parts.next() else { return path };
    let mut plain = PathBuf::from(match prefix.kind() {
        Prefix::VerbatimDisk(drive) => format!(r"{}:\", char::from(drive)),
        Prefix::VerbatimUNC(server, share) => format!(r"\\{}\{}\", server.display(), share.display()),
        _ => return path,
    });
    let rest: PathBuf = parts.filter(|part| *part != Component::RootDir).collect();
    // Without the prefix, `name.` would mean `name`.
    if !skillyard_fetch::suits_windows(&with_slashes(&rest)) {
        return path;
    }
    plain.extend(&rest);
    plain
}

/// A relative path as a [`Listing`] spells it.
pub fn with_slashes(relative: &Path) -> String {
    relative.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/")
}
