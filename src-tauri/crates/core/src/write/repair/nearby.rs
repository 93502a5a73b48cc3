//! Copies of skills' files in folders: working, set aside, vendored, drafts, and those of a fetched source.

use crate::Result;
use crate::config::paths;
use crate::deploy::folders::aside::{self, Aside};
use crate::library::{Library, drafts};
use crate::storage::files::{self, Blob, Listing, is_within, read_up_to};
use crate::storage::repo::{self, Repo, SNAPSHOTS, Supplies, trees_in};
use crate::storage::state::{Place, SkillRecord, Version};
use git2::Oid;
use skillyard_skill::{Field, FieldValue, MAX_SKILL_FILE_BYTES, SKILL_FILE, set_field};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// A folder with more entries is tried without one of them at a time, not two.
const FEW_ENTRIES: usize = 24;

/// Each guess hashes all of a listing, so a folder with more files than this gets only the likeliest.
const FEW_FILES: usize = 500;

/// Of the versions that a folder is compared with.
const LATEST_VERSIONS: usize = 8;

/// Offers the files of one skill.
pub struct Offering<'a> {
    pub supplies: &'a mut Supplies,
    pub missing: &'a HashSet<Oid>,
    pub name: &'a str,
    /// The skill's versions and snapshots, as far as they can be listed.
    pub known: Vec<Listing>,
}

pub fn known_listings(library: &Library, repo: &Repo, name: &str) -> Result<Vec<Listing>> {
    let versions = library.state.named::<Version>(name)?.into_iter().rev().map(|version| version.tree);
    let snapshots = ["drafts", "changes"].map(|kind| repo.find(SNAPSHOTS, &format!("{kind}/{name}")));
    let trees = snapshots.into_iter().flatten().flatten().chain(versions);
    Ok(trees.filter_map(|tree| repo.listing(&tree).ok()).take(LATEST_VERSIONS).collect())
}

impl Offering<'_> {
    pub fn all_on_this_machine(&mut self, library: &Library) -> Result<()> {
        let config = &library.config;
        let name = self.name;
        let mut folders = vec![drafts::folder(library, name), config.spares(name)];
        for place in library.state.named::<Place>(name)?.into_iter().filter(|place| place.work.is_some()) {
            folders.push(paths::resolve(&place.path));
        }
        folders.extend(aside::of(config, name).iter().map(Aside::folder));
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            let paths = files::walk(folder, "", &config.home).files;
            self.files(paths.into_iter().map(|path| (path.clone(), folder.join(path))).collect(), name)?;
        }
        let mut names: Vec<_> =
            library.state.named::<SkillRecord>(name)?.into_iter().filter_map(|it| it.upstream_name).collect();
        names.push(name.to_owned());
        for builtin in config.builtins.iter().filter(|builtin| names.contains(&builtin.name)) {
            let mut listing = Listing::new();
            let mut text = Vec::new();
            for (path, bytes) in &builtin.files {
                let id = self.supplies.add_bytes(bytes.to_vec())?;
                listing.insert(path.clone(), Blob { id, executable: bytes.starts_with(b"#!") });
                if path == SKILL_FILE {
                    text = bytes.to_vec();
                }
            }
            self.as_imported(listing, text, &builtin.name)?;
        }
        // A version may differ from another in one folder only, or a snapshot have its very files.
        self.known.clone().iter().try_for_each(|files| self.guess(files))
    }

    /// Each file with its path in the skill. One that cannot be read is passed over.
    pub fn files(&mut self, files: Vec<(String, PathBuf)>, name_there: &str) -> Result<()> {
        let mut listing = Listing::new();
        let mut text = Vec::new();
        for (mut path, file) in files {
            let Ok(blob) = blob_of(self.supplies, &file) else { continue };
            if path.eq_ignore_ascii_case(SKILL_FILE) && !listing.contains_key(SKILL_FILE) {
                path = SKILL_FILE.to_owned();
                text = read_up_to(&file, MAX_SKILL_FILE_BYTES).unwrap_or_default();
            }
            listing.insert(path, blob);
        }
        self.as_imported(listing, text, name_there)
    }

    /// An import repairs `SKILL.md`, and an alias renames it.
    fn as_imported(&mut self, mut listing: Listing, text: Vec<u8>, name_there: &str) -> Result<()> {
        self.guess(&listing)?;
        let repaired = skillyard_skill::read(&text, name_there).ok().and_then(|reading| reading.repaired);
        let whole = repaired.clone().unwrap_or_else(|| String::from_utf8_lossy(&text).into_owned());
        let renamed = set_field(&whole, Field::Name, &FieldValue::Text(self.name.to_owned())).ok();
        for text in repaired.into_iter().chain(renamed.filter(|renamed| *renamed != whole)) {
            if let Some(blob) = listing.get_mut(SKILL_FILE) {
                blob.id = self.supplies.add_bytes(text.into_bytes())?;
                self.guess(&listing)?;
            }
        }
        Ok(())
    }

    /// A lost tree's id says nothing of which files it had. A folder may have local files and changes beside them.
    fn guess(&mut self, files: &Listing) -> Result<()> {
        self.supplies.add_trees(trees_in(files)?);
        let mut guesses = Vec::new();
        for known in &self.known {
            let mut without_local = files.clone();
            without_local.retain(|path, _| known.contains_key(path));
            guesses.push(without_local);
        }
        let bases: Vec<_> =
            guesses.iter().chain([files]).filter(|it| it.len() <= FEW_FILES).cloned().collect();
        let mut offer = |guess: &Listing| -> Result<()> {
            let trees = trees_in(guess)?;
            if trees.iter().any(|(id, _)| self.missing.contains(id)) {
                self.supplies.add_trees(trees);
            }
            Ok(())
        };
        guesses.iter().try_for_each(&mut offer)?;
        for (base, known) in bases.iter().flat_map(|base| self.known.iter().map(move |known| (base, known))) {
            for (path, blob) in
                known.iter().filter(|(path, blob)| base.get(*path) != Some(blob)).take(FEW_ENTRIES)
            {
                let mut guess = base.clone();
                guess.insert(path.clone(), blob.clone());
                offer(&guess)?;
            }
        }
        if files.len() > FEW_FILES {
            return Ok(());
        }
        let entries: BTreeSet<_> = files.keys().flat_map(|path| files::steps(path)).collect();
        for first in &entries {
            let seconds = entries.range::<&str, _>(first..).take(if entries.len() > FEW_ENTRIES {
                1
            } else {
                FEW_ENTRIES
            });
            for second in seconds {
                let mut guess = files.clone();
                guess.retain(|path, _| !is_within(path, first) && !is_within(path, second));
                offer(&guess)?;
            }
        }
        Ok(())
    }
}

fn blob_of(supplies: &mut Supplies, file: &Path) -> Result<Blob> {
    let executable = repo::is_executable(file, &file.metadata()?)?;
    Ok(Blob { id: supplies.add_file(file)?, executable })
}
