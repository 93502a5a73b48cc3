//! What of a folder that is not managed would be its version.

use crate::Result;
use crate::api::Skipped;
use crate::config::paths::resolve;
use crate::library::privacy::{Folder, Private, Screen};
use crate::library::{Library, drafts};
use crate::storage::files::{self, Listing, Walk};
use crate::storage::manifest::folder_name;
use skillyard_skill::{MAX_SKILL_FILE_BYTES, SKILL_FILE, Skill};
use std::collections::BTreeMap;
use std::path::Path;

/// Its files are in the repository, where nothing refers to them yet. The private ones are not.
pub struct Read {
    pub skill: Skill,
    pub files: Listing,
    pub private: BTreeMap<String, Private>,
    pub skipped: Vec<Skipped>,
}

pub fn read(library: &Library, path: &Path) -> Result<Read> {
    let folder = resolve(path);
    let Walk { files: all, mut skipped } = files::walk(&folder, "", &library.config.home);
    let is_too_large = |file: &String| {
        file.eq_ignore_ascii_case(SKILL_FILE)
            && folder.join(file).metadata().is_ok_and(|found| found.len() > MAX_SKILL_FILE_BYTES)
    };
    if all.iter().any(is_too_large) {
        return Err(drafts::too_large().into());
    }
    let screen = Screen::new(library, Folder::Working, &folder, &all)?;
    let private = screen.private_files(&folder_name(path), |_| true);
    let public = all.into_iter().filter(|file| !private.contains_key(file));
    let mut files =
        library.repo.write_files(public.map(|file| (file.clone(), folder.join(file))).collect())?;
    let skill = library.repo.mend(&mut files, &folder_name(path))?.skill;
    // A link stays where it is, as a local file.
    skipped.retain(|it| !folder.join(&it.path).is_symlink());
    Ok(Read { skill, files, private, skipped })
}
