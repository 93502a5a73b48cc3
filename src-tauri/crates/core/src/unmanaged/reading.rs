//! What of a folder that is not managed would be its version.

use crate::api::Skipped;
use crate::files::{self, Listing, resolve};
use crate::manifest::folder_name;
use crate::privacy::{Folder, Private, Screen};
use crate::{Result, Yard, health};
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

pub fn read(yard: &Yard, path: &Path) -> Result<Read> {
    let folder = resolve(path);
    let files::Walk { files: all, mut skipped } = files::walk(&folder, "", &yard.config.home);
    let is_too_large = |file: &String| {
        file.eq_ignore_ascii_case(SKILL_FILE)
            && folder.join(file).metadata().is_ok_and(|found| found.len() > MAX_SKILL_FILE_BYTES)
    };
    if all.iter().any(is_too_large) {
        return Err(health::too_large().into());
    }
    let screen = Screen::new(yard, Folder::Working, &folder, &all)?;
    let private = screen.private_files(&folder_name(path), |_| true);
    let public = all.into_iter().filter(|file| !private.contains_key(file));
    let mut files = yard.repo.write_files(public.map(|file| (file.clone(), folder.join(file))).collect())?;
    let skill = yard.repo.mend(&mut files, &folder_name(path))?.skill;
    // A link stays where it is, as a local file.
    skipped.retain(|it| !folder.join(&it.path).is_symlink());
    Ok(Read { skill, files, private, skipped })
}
