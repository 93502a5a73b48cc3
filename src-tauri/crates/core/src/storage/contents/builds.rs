//! A skill that its source builds once for each agent.
//!
//! A version holds one build, and under `.builds` the files in which each other one differs. In the folder of an agent
//! that has a build, those files and their counterparts trade places. So it has the same paths as any other folder.

use super::as_written::NOTE;
use super::mentions::{folder_of, joined};
use crate::storage::files::{Listing, clashes, is_within};
use skillyard_skill::SKILL_FILE;
use std::collections::BTreeMap;

pub const BUILDS: &str = ".builds";

/// The one for agents that have no build of their own.
pub const GENERAL: &str = ".agents";

/// Has a skill laid out like one with builds, though it is the same for every agent.
pub const SAME_FOR_ALL: &str = ".builds/.same/note";

/// Under its own name, agents would list it as a skill.
const SPARE_SKILL_FILE: &str = "SKILL.build.md";

/// For `dist/.claude/skills/NAME`: `dist` and `.claude`.
pub fn of_folder(folder: &str) -> Option<(&str, &str)> {
    let agent = folder_of(folder).strip_suffix("/skills")?;
    let key = agent.rsplit('/').next().filter(|key| key.starts_with('.'))?;
    Some((folder_of(agent), key))
}

/// The build that a file belongs to, and the file whose place it takes.
pub fn counterpart(path: &str) -> Option<(&str, &str)> {
    let (key, inside) = path.strip_prefix(BUILDS)?.strip_prefix('/')?.split_once('/')?;
    Some((key, if inside == SPARE_SKILL_FILE { SKILL_FILE } else { inside }))
}

pub fn key_of(path: &str) -> Option<&str> {
    counterpart(path).map(|(key, _)| key)
}

pub fn is_skill_file(path: &str) -> bool {
    counterpart(path).is_some_and(|(_, file)| file == SKILL_FILE)
}

/// Adds another agent's build to the `files` of a version.
pub fn add(files: &mut Listing, key: &str, build: Listing) {
    for (path, blob) in build.into_iter().filter(|(path, _)| !is_within(path, BUILDS) && path != NOTE) {
        match files.get(&path) {
            Some(own) if *own == blob => {}
            Some(_) => {
                let spare = if path == SKILL_FILE { SPARE_SKILL_FILE } else { &path };
                files.insert(joined(BUILDS, &joined(key, spare)), blob);
            }
            None if clashes(files, &path).is_empty() => drop(files.insert(path, blob)),
            None => {}
        }
    }
}

/// Leads from a path in a version to that file's path in a folder, and back.
#[derive(Default)]
pub struct Swaps(BTreeMap<String, String>);

impl Swaps {
    pub fn of(files: &Listing, build: Option<&str>) -> Self {
        let mut swaps = BTreeMap::new();
        for spare in files.keys().filter(|_| build.is_some()) {
            if let Some((_, own)) =
                counterpart(spare).filter(|(key, own)| Some(*key) == build && files.contains_key(*own))
            {
                swaps.extend([(spare.clone(), own.to_owned()), (own.to_owned(), spare.clone())]);
            }
        }
        Self(swaps)
    }

    pub fn path<'a>(&'a self, path: &'a str) -> &'a str {
        self.0.get(path).map_or(path, String::as_str)
    }

    pub fn all<T>(&self, files: BTreeMap<String, T>) -> BTreeMap<String, T> {
        if self.0.is_empty() {
            return files;
        }
        files.into_iter().map(|(path, it)| (self.path(&path).to_owned(), it)).collect()
    }
}

/// A version's files as they lie in a folder that has this build.
pub fn as_built(files: Listing, build: Option<&str>) -> Listing {
    Swaps::of(&files, build).all(files)
}
