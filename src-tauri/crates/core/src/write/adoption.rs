//! What travels between an adopted folder and the store, beyond the version itself.

use crate::files::{is_left_out, rewrite_file};
use crate::state::Head;
use crate::{Result, Yard, store};
use std::path::Path;
use walkdir::WalkDir;

/// Brings along installed packages, links and empty folders, which the skill may count on.
pub fn carry_in(yard: &Yard, name: &str, version: &Head, from: &Path) -> Result<()> {
    let folder = store::unpack(&yard.config, &yard.repo, name, version)?;
    let listing = yard.repo.listing(&version.tree)?;
    let mut added = store::drift(&yard.repo, from, &listing)?.added;
    added.retain(|path| {
        !path.iter().any(|part| part == ".git") && !path.as_os_str().eq_ignore_ascii_case("skill.md")
    });
    store::carry(&yard.config, &added, from, &folder, &listing)?;
    for entry in WalkDir::new(from).into_iter().filter_entry(|entry| !is_left_out(entry.file_name())) {
        let entry = entry?;
        if let (true, Ok(relative)) = (entry.file_type().is_dir(), entry.path().strip_prefix(from)) {
            fs_err::create_dir_all(folder.join(relative))?;
        }
    }
    Ok(())
}

/// When an adoption is undone, the real folder gets what was written through its link meanwhile.
pub fn carry_out(yard: &Yard, name: &str, version: &Head, to: &Path) -> Result<()> {
    let folder = store::folder(&yard.config, name, version);
    if !folder.is_dir() || to.is_symlink() {
        return Ok(());
    }
    let listing = yard.repo.listing(&version.tree)?;
    let drift = store::drift(&yard.repo, &folder, &listing)?;
    // What is older than the backup was carried in, perhaps from another copy. So were the links.
    let adopted = fs_err::metadata(to.parent().unwrap_or(to))?.modified()?;
    let is_newer =
        |path: &Path| path.metadata().and_then(|it| it.modified()).is_ok_and(|time| time >= adopted);
    let mut added = drift.added;
    added.retain(|path| is_newer(&folder.join(path)) && !to.join(path).is_symlink());
    store::carry(&yard.config, &added, &folder, to, &listing)?;
    drift.changed.iter().try_for_each(|(path, blob)| rewrite_file(&to.join(path), &yard.repo.read(&blob.id)?))
}
