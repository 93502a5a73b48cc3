//! Which files in a folder belong to a skill.

use super::is_staging;
use crate::api::Skipped;
use crate::config::paths::{resolve, with_slashes};
use skillyard_skill::Quotable;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Made by the system or by running a script, and made again when needed.
const LITTER: [&str; 4] = [".DS_Store", "Thumbs.db", "__MACOSX", "__pycache__"];

/// Links to folders can multiply a small source without end.
const MAX_FOLDER_LINKS: usize = 2_000;

pub fn is_litter(name: &OsStr) -> bool {
    LITTER.iter().any(|litter| name == *litter)
}

/// Never part of a version.
pub fn is_left_out(name: &OsStr) -> bool {
    is_litter(name) || is_staging(name) || is_dot_git(&name.to_string_lossy()) || name == "node_modules"
}

/// In every spelling that Windows or macOS takes for it, since git stores none of those.
fn is_dot_git(name: &str) -> bool {
    let is_ignored = |c| matches!(c, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    let stem = name.split([':', '\\']).next().unwrap_or_default().replace(is_ignored, "");
    [".git", "git~1"].iter().any(|git| stem.trim_end_matches([' ', '.']).eq_ignore_ascii_case(git))
}

#[derive(Default)]
pub struct Walk {
    /// Relative paths with `/`, sorted.
    pub files: Vec<String>,
    pub skipped: Vec<Skipped>,
}

/// Lists the files under `start`, relative to `root`. Links are followed as long as they stay in `root`.
/// The folder `avoid` is passed over.
pub fn walk(root: &Path, start: &str, avoid: &Path) -> Walk {
    let boundary = resolve(root);
    let mut walk = Walk::default();
    let mut folder_links = 0;
    let top: PathBuf = boundary.iter().chain(Path::new(start)).collect();
    let mut entries = WalkDir::new(top).follow_links(true).into_iter();
    while let Some(entry) = entries.next() {
        let path = entry.as_ref().map_or_else(|error| error.path().unwrap_or(&boundary), DirEntry::path);
        let relative = path.strip_prefix(&boundary).unwrap_or(path);
        let name = with_slashes(relative);
        let is_folder = entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir());
        let is_link = entry.as_ref().is_ok_and(|entry| entry.depth() == 0 || entry.path_is_symlink());
        folder_links += usize::from(is_folder && is_link);
        let leads_outside =
            || !resolve(path).strip_prefix(&boundary).is_ok_and(|inside| !inside.iter().any(is_left_out));
        let reason = match &entry {
            _ if relative.file_name().is_some_and(is_left_out) || path == avoid => None,
            Err(error) if error.loop_ancestor().is_some() => Some(phrase!("This link loops.").quote()),
            Err(_) if path.is_symlink() && !path.exists() => {
                Some(phrase!("This link leads nowhere.").quote())
            }
            Err(error) => Some(wording!("It cannot be read: {error}.", error = error).quote()),
            Ok(_) if is_link && leads_outside() => {
                Some(phrase!("This link leads outside the source.").quote())
            }
            Ok(_) if is_link && is_folder && folder_links > MAX_FOLDER_LINKS => Some(
                wording!("The source has more than {limit} links to folders.", limit = MAX_FOLDER_LINKS)
                    .quote(),
            ),
            Ok(_) if relative.to_str().is_none() => {
                Some(phrase!("Its name is not Unicode. Rename it.").quote())
            }
            Ok(_) if is_folder => continue,
            Ok(entry) if !entry.file_type().is_file() => Some(phrase!("It is not a plain file.").quote()),
            Ok(_) => {
                walk.files.push(name);
                continue;
            }
        };
        walk.skipped.extend(reason.map(|reason| Skipped::new(name, reason)));
        if is_folder {
            entries.skip_current_dir();
        }
    }
    walk.files.sort();
    walk.skipped.sort_by(|a, b| a.path.cmp(&b.path));
    walk
}
