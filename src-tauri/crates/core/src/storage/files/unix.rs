//! The counterparts of what `windows.rs` has to work for.

use std::io;
use std::path::Path;

pub use super::remove_file as remove_link;

pub fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    super::before_changing(link)?;
    fs_err::os::unix::fs::symlink(target, link)
}

pub fn link_like(_original: &Path, target: &Path, link: &Path) -> io::Result<()> {
    link_folder(target, link)
}

pub fn patiently(change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    change()
}
