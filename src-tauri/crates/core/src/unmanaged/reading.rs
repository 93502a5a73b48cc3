//! What of a folder that is not managed would be its version.

use crate::api::Skipped;
use crate::files::{self, Listing, Private, private_files, resolve};
use crate::folders::project_git::tracked_files;
use crate::manifest::folder_name;
use crate::{Result, Yard, health};
use skillyard_skill::{MAX_SKILL_FILE_BYTES, SKILL_FILE, Skill};
use std::path::Path;

/// Its files are in the repository, where nothing refers to them yet. The private ones are not.
pub struct Read {
    pub skill: Skill,
    pub files: Listing,
    /// The private files that are no credentials. Another tool's hash may show them to be the author's.
    pub doubtful: Vec<String>,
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
    let mut private = private_files(&folder, &all);
    if !private.is_empty() {
        // What git has is the author's content. Credentials in a repository of dotfiles are still the user's own.
        let tracked = tracked_files(&yard.config, &folder, &folder);
        private.retain(|file, kind| *kind == Private::Credentials || !tracked.contains(file));
    }
    let public = all.into_iter().filter(|file| !private.contains_key(file));
    let mut files = yard.repo.write_files(public.map(|file| (file.clone(), folder.join(file))).collect())?;
    let skill = yard.repo.mend(&mut files, &folder_name(path))?.skill;
    // A link stays where it is, as a local file.
    skipped.retain(|it| !folder.join(&it.path).is_symlink());
    private.retain(|_, kind| *kind != Private::Credentials);
    Ok(Read { skill, files, doubtful: private.into_keys().collect(), skipped })
}
