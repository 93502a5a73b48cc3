//! A folder that shows a working folder to an agent under another name, or in another place.
//!
//! Agents pass over a `SKILL.md` that they have met before, even a hidden one, so that is a copy. All else is a link.
//! What is written into a stand-in goes on to the working folder.

use super::notices;
use crate::agents::PROFILES;
use crate::api::{Code, Problem};
use crate::config::paths;
use crate::storage::backups;
use crate::storage::files::{
    self, Flush, Staging, aim_of, children, is_litter, is_occupied, is_staging, is_within,
};
use crate::storage::manifest::folder_name;
use crate::storage::repo::{hash, hash_file};
use crate::{Config, Result};
use serde::{Deserialize, Serialize};
use skillyard_skill::{Field, FieldValue, SKILL_FILE, is_unnamed, set_field};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

const NOTE: &str = ".skillyard-stand-in.json";

const IGNORE_FILE: &str = ".gitignore";

#[derive(Clone, Serialize, Deserialize)]
pub struct StandIn {
    pub name: String,
    pub listed_as: String,
    /// The ids of the agents whose settings hide the plain name.
    pub hides_from: Vec<String>,
    /// The folder that it stands in for. Its note has this as a relative path.
    pub folder: PathBuf,
    /// Scripts that would do nothing behind a link.
    pub main_modules: Vec<String>,
    /// The names of the skill's stand-ins in the projects above this one.
    #[serde(skip)]
    pub rivals: Vec<String>,
    #[serde(skip)]
    pub path: PathBuf,
}

/// It says what the folder is, also after a lost database.
#[derive(Serialize, Deserialize)]
struct Note {
    #[serde(flatten)]
    stand_in: StandIn,
    copies: BTreeMap<String, Copied>,
}

/// The ids of a file and of its copy, when that was made.
#[derive(Serialize, Deserialize)]
struct Copied {
    original: String,
    copy: String,
}

enum Entry {
    Link,
    Copy { original: String, bytes: Vec<u8> },
}

pub fn is_stand_in(path: &Path) -> bool {
    path.join(NOTE).is_file()
}

fn read_note(path: &Path) -> Option<Note> {
    let mut note: Note = serde_json::from_slice(&files::read_settings(&path.join(NOTE)).ok()?).ok()?;
    note.stand_in.folder = paths::resolve(&path.join(&note.stand_in.folder));
    note.stand_in.path = path.to_owned();
    Some(note).filter(|_| !path.is_symlink())
}

fn join(folder: &str, path: &Path) -> String {
    format!("{folder}/{}", folder_name(path)).trim_start_matches('/').to_owned()
}

fn is_passed_over(path: &str) -> bool {
    let name = Path::new(path).file_name().unwrap_or_default();
    [NOTE, IGNORE_FILE, ".git"].contains(&path) || is_litter(name) || is_staging(name)
}

impl StandIn {
    pub fn at(path: &Path) -> Option<Self> {
        read_note(path).map(|note| note.stand_in)
    }

    /// Those in the folders of a project that can have any.
    pub fn all_in(project: &Path) -> Vec<Self> {
        let mut found = Vec::new();
        for profile in PROFILES {
            let folder = profile.stand_ins.map(|folder| project.join(folder));
            let Some(folder) = &folder.filter(|folder| folder.is_dir()) else { continue };
            let paths = children(&paths::resolve(folder)).into_iter();
            let paths = paths.filter(|path| profile.turns_off_global() || folder_name(path).contains('@'));
            found.extend(paths.filter_map(|path| Self::at(&path)));
        }
        found
    }

    fn has_copies_in(&self, folder: &str) -> bool {
        self.main_modules.iter().any(|script| script != folder && is_within(script, folder))
    }

    /// What it should hold, by path.
    fn entries(&self, folder: &str, entries: &mut BTreeMap<String, Entry>) -> Result<()> {
        for file in children(&self.folder.join(folder)) {
            let path = join(folder, &file);
            // Windows links a file only with a privilege.
            let is_copied = path == SKILL_FILE || self.main_modules.contains(&path) || cfg!(windows);
            if is_passed_over(&path) {
                continue;
            } else if self.has_copies_in(&path) {
                self.entries(&path, entries)?;
            } else if is_copied && file.is_file() {
                let bytes = fs_err::read(&file)?;
                let original = hash(&bytes)?;
                let bytes = if path == SKILL_FILE { self.renamed(bytes) } else { bytes };
                entries.insert(path, Entry::Copy { original, bytes });
            } else {
                entries.insert(path, Entry::Link);
            }
        }
        Ok(())
    }

    /// OpenCode goes by the name in the header, and is meant to pass over one that has none.
    fn renamed(&self, bytes: Vec<u8>) -> Vec<u8> {
        // A header's editor takes no name with an @.
        const SLOT: &str = "name-of-the-stand-in";
        let text =
            str::from_utf8(&bytes).ok().filter(|text| self.listed_as != self.name && !is_unnamed(text));
        let renamed = text.and_then(|text| set_field(text, Field::Name, &FieldValue::Text(SLOT.into())).ok());
        renamed.map_or(bytes, |text| text.replacen(SLOT, &self.listed_as, 1).into_bytes())
    }

    /// Every file and link below `folder`, and each folder that is not Skillyard's.
    fn contents(&self, folder: &str) -> Vec<String> {
        let mut paths = Vec::new();
        for child in children(&self.path.join(folder)) {
            let path = join(folder, &child);
            if self.has_copies_in(&path) && !child.is_symlink() {
                paths.extend(self.contents(&path));
            } else if !is_passed_over(&path) {
                paths.push(path);
            }
        }
        paths
    }

    fn is_own_link(&self, path: &str) -> bool {
        let link = self.path.join(path);
        link.is_symlink() && (!link.exists() || aim_of(&link) == Some(self.folder.join(path)))
    }

    /// What an agent or a script has written there.
    fn written(&self, note: &Note) -> Vec<String> {
        let is_own_copy = |path: &String| {
            let id = note.copies.get(path).map(|copied| copied.copy.clone());
            id.is_some() && hash_file(&self.path.join(path)).ok() == id
        };
        self.contents("").into_iter().filter(|path| !self.is_own_link(path) && !is_own_copy(path)).collect()
    }

    /// Moves what was written into it on to the working folder. What has no place there goes to a backup.
    pub fn hand_on(&self, config: &Config) -> Result<Vec<Problem>> {
        let Some(note) = read_note(&self.path) else { return Ok(Vec::new()) };
        let mut warnings = Vec::new();
        for path in self.written(&note) {
            let file = self.path.join(&path);
            let original = self.folder.join(&path);
            let modified = |file: &Path| file.metadata().and_then(|found| found.modified()).ok();
            if let Some(copied) = note.copies.get(&path).filter(|_| file.is_file()) {
                let mut bytes = fs_err::read(&file)?;
                if let Some(text) = str::from_utf8(&bytes).ok().filter(|_| path == SKILL_FILE) {
                    bytes = text.replacen(&self.listed_as, &self.name, 1).into_bytes();
                }
                // After a crash, the copy may be newer than the note.
                let now = fs_err::read(&original).unwrap_or_default();
                if now == bytes || self.renamed(now.clone()) == fs_err::read(&file)? {
                    continue;
                } else if hash(&now)? == copied.original {
                    files::rewrite_file(&original, &bytes)?;
                    continue;
                }
            } else if self.folder.is_dir() && !is_occupied(&original) {
                files::move_path(&file, &original)?;
                continue;
            } else if file.is_file() && original.is_file() && modified(&file) >= modified(&original) {
                // A program that saves by renaming has replaced the link.
                files::rewrite_file(&original, &fs_err::read(&file)?)?;
                files::remove_file(&file)?;
                continue;
            }
            let backup = backups::backup_for(config, &file);
            files::move_path(&file, &backup)?;
            warnings.push(notices::backed_up(self, &file, &backup));
        }
        Ok(warnings)
    }

    fn note_for(&self, entries: &BTreeMap<String, Entry>) -> Result<Vec<u8>> {
        let mut copies = BTreeMap::new();
        for (path, entry) in entries {
            if let Entry::Copy { original, bytes } = entry {
                copies.insert(path.clone(), Copied { original: original.clone(), copy: hash(bytes)? });
            }
        }
        let folder = pathdiff::diff_paths(&self.folder, &self.path).unwrap_or_else(|| self.folder.clone());
        Ok(serde_json::to_vec_pretty(&Note { stand_in: Self { folder, ..self.clone() }, copies })?)
    }

    fn has(&self, path: &str, entry: &Entry) -> bool {
        let file = self.path.join(path);
        match entry {
            Entry::Link => aim_of(&file) == Some(self.folder.join(path)),
            Entry::Copy { bytes, .. } => {
                !file.is_symlink() && fs_err::read(&file).is_ok_and(|it| it == *bytes)
            }
        }
    }

    pub fn is_in_step(&self) -> Result<bool> {
        let mut entries = BTreeMap::new();
        self.entries("", &mut entries)?;
        Ok(fs_err::read(self.path.join(NOTE)).ok() == Some(self.note_for(&entries)?)
            && self.contents("").iter().all(|path| entries.contains_key(path))
            && entries.iter().all(|(path, entry)| self.has(path, entry)))
    }

    /// Makes it, or brings it up to date. What was written there must have been handed on.
    pub fn write(&self) -> Result<()> {
        let mut entries = BTreeMap::new();
        self.entries("", &mut entries)?;
        let note = self.note_for(&entries)?;
        if !is_occupied(&self.path) {
            // With no SKILL.md yet, it is no skill to agents.
            files::create_parent(&self.path)?;
            let staged = Staging::beside(&self.path)?;
            fs_err::write(staged.inner(NOTE)?, &note)?;
            fs_err::write(staged.inner(IGNORE_FILE)?, "*\n")?;
            Flush::all_of(&staged)?;
            files::put_in_place(&*staged, &self.path)?;
        }
        let Some(old) = Self::at(&self.path) else {
            let message = phrase!("{path} is not Skillyard's.");
            let hint = phrase!("Move it away.");
            refuse!(Code::InTheWay, message, hint, path = self.path.display());
        };
        for path in old.contents("").into_iter().filter(|path| !entries.contains_key(path)) {
            let file = self.path.join(path);
            files::discard(&file)?;
            files::remove_empty_parents(&file, &self.path)?;
        }
        let mut missing: Vec<_> = entries.iter().filter(|(path, entry)| !self.has(path, entry)).collect();
        missing.sort_by_key(|(path, _)| *path == SKILL_FILE);
        for (path, entry) in missing {
            let file = self.path.join(path);
            let original = self.folder.join(path);
            if file.is_symlink() || matches!(entry, Entry::Link) && is_occupied(&file) {
                files::discard(&file)?;
            }
            files::create_parent(&file)?;
            match entry {
                Entry::Link => files::link_relative(&original, &file)?,
                Entry::Copy { bytes, .. } => {
                    let staged = Staging::beside(&file)?;
                    let like = fs_err::metadata(&original)?;
                    let is_executable = files::execute_bit(&like).unwrap_or(false);
                    files::create_file(&staged, is_executable, Some(&like))?.write_all(bytes)?;
                    Flush::all_of(&staged)?;
                    files::put_in_place(&*staged, &file)?;
                }
            }
        }
        if fs_err::read(self.path.join(NOTE))? != note {
            files::rewrite_file(&self.path.join(NOTE), &note)?;
        }
        Ok(())
    }
}
