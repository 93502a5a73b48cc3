//! Finds the skills in a folder as an agent does, and those that it narrowly misses.

use super::fault::Fault;
use super::{Entry, Listing, Place, Reading};
use crate::agents::environment::AgentEnvironment;
use crate::config::paths::resolve;
use crate::storage::files::children;
use crate::storage::manifest::folder_name;
use rayon::prelude::*;
use skillyard_skill::{MAX_SKILL_FILE_BYTES, SKILL_FILE};
use std::io::Read;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// From a file's bytes and its folder's name.
pub type Reader = fn(&[u8], &str) -> Result<Reading, Fault>;

/// How far beyond an agent's reach to look, to say that a skill is there.
const BEYOND: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct Search {
    /// 1 for the folders directly in a skills folder.
    pub depth: usize,
    /// A SKILL.md in the skills folder itself counts.
    pub takes_root: bool,
    pub skips: fn(&str) -> bool,
    pub read: Reader,
}

pub fn is_dotted(name: &str) -> bool {
    name.starts_with('.')
}

impl Search {
    /// Whether it takes a file of a skill, by its path with `/`, for another skill.
    pub fn reaches(&self, path: &str) -> bool {
        let folders = path.strip_suffix(SKILL_FILE).and_then(|folders| folders.strip_suffix('/'));
        folders.is_some_and(|it| it.split('/').count() < self.depth && !it.split('/').any(self.skips))
    }

    /// Each skill's file in byte order, with the fault if the agent does not get to it.
    fn files(&self, root: &Path) -> Vec<(PathBuf, Option<Fault>)> {
        let mut files = Vec::new();
        let walk = WalkDir::new(root).follow_links(true).max_depth(self.depth.saturating_add(BEYOND));
        let mut walk = walk.sort_by_file_name().into_iter();
        while let Some(found) = walk.next() {
            let found = match found {
                Ok(found) => found,
                Err(error) => {
                    let link = error.path().filter(|path| error.depth() == 1 && !path.exists());
                    files.extend(link.map(|link| (link.join(SKILL_FILE), Some(Fault::DanglingLink))));
                    continue;
                }
            };
            let path = found.path();
            let depth = found.depth();
            let name = found.file_name().to_string_lossy();
            if !found.file_type().is_dir() {
                let is_flat = depth == 1 && name.ends_with(".md") && name != SKILL_FILE;
                if is_flat && read_file(path).is_ok_and(|bytes| bytes.starts_with(b"---")) {
                    files.push((path.to_owned(), Some(Fault::FlatFile)));
                }
                continue;
            }
            let file = Some(path.join(SKILL_FILE)).filter(|file| file.is_file());
            let is_skipped = depth > 0 && (self.skips)(&name);
            if is_skipped || (depth >= self.depth && file.is_some()) {
                walk.skip_current_dir();
            }
            let is_miscased = |file: &PathBuf| folder_name(file).eq_ignore_ascii_case(SKILL_FILE);
            files.extend(match file {
                _ if depth == 0 && !self.takes_root => None,
                Some(file) if is_skipped => (depth == 1).then_some((file, Some(Fault::SkippedFolder))),
                Some(file) => Some((file, (depth > self.depth).then_some(Fault::TooDeep))),
                None if depth == 1 => children(path)
                    .into_iter()
                    .find(is_miscased)
                    .map(|file| (file, Some(Fault::WrongFileName))),
                None => None,
            });
        }
        files
    }
}

pub fn read_file(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_SKILL_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Entry {
    /// An error is an entry too, so that it can be told of.
    pub fn read(mut self, read: Reader) -> (Self, Option<Fault>) {
        let bytes = read_file(self.on_disk()).map_err(|cause| Fault::Unreadable(cause.to_string()));
        let reading = bytes.and_then(|bytes| {
            self.content = String::from_utf8_lossy(&bytes).into_owned();
            read(&bytes, &self.name)
        });
        match reading {
            Ok(Reading { name, alias, description, faults }) => {
                (Self { name, alias, description, faults, ..self }, None)
            }
            Err(fault) => (self, Some(fault)),
        }
    }
}

impl Listing {
    /// The skills that the agent accepts in `root`. The others are noted as unlisted.
    pub fn search(
        &mut self,
        environment: &AgentEnvironment,
        root: PathBuf,
        place: Place,
        search: Search,
    ) -> Vec<Entry> {
        let resolved = resolve(&root);
        let unlinked = environment.unlinked.keys().filter_map(|link| link.strip_prefix(&resolved).ok());
        let unlinked: Vec<_> = unlinked.map(|name| (root.join(name).join(SKILL_FILE), None)).collect();
        if !root.is_dir() && unlinked.is_empty() || self.folders.contains(&root) {
            return Vec::new();
        }
        let load = |(file, missed): (PathBuf, Option<Fault>)| {
            let folder = match missed {
                Some(Fault::FlatFile) => file.with_extension(""),
                _ => file.parent().unwrap_or(&file).to_owned(),
            };
            let link = resolved.join(folder.strip_prefix(&root).unwrap_or(&folder));
            let staged_out = (environment.stage.as_ref())
                .filter(|(_, left_out)| link.ancestors().any(|link| left_out.contains(link)))
                .map(|(stage, _)| Fault::NotInStage(stage.clone()));
            let entry = Entry {
                name: folder_name(&folder),
                place,
                root: root.clone(),
                stored: environment.unlinked.get(&link).map(|target| target.join(SKILL_FILE)),
                file,
                link,
                ..Entry::default()
            };
            match staged_out.or(missed) {
                Some(fault) => (entry, Some(fault)),
                None => entry.read(search.read),
            }
        };
        let mut files = search.files(&root);
        for file in unlinked {
            files.insert(files.partition_point(|(other, _)| *other < file.0), file);
        }
        let loaded: Vec<_> = files.into_par_iter().map(load).collect();
        self.folders.push(root);
        self.accept(loaded)
    }

    pub fn accept(&mut self, loaded: impl IntoIterator<Item = (Entry, Option<Fault>)>) -> Vec<Entry> {
        let mut accepted = Vec::new();
        for (entry, fault) in loaded {
            match fault {
                Some(fault) => self.refuse(entry, fault),
                None => accepted.push(entry),
            }
        }
        accepted
    }
}
