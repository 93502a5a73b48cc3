//! Finds the skills in agents' and projects' folders that Skillyard does not manage.

mod projects;
mod reading;

pub use projects::worked_in;
pub use reading::read;

use super::provenance::{self, Locks, Meaning, Provenance};
use crate::Result;
use crate::api::{Code, Skipped};
use crate::config::paths::resolve;
use crate::deploy::folders::{Scopes, held_version};
use crate::deploy::pins::is_stand_in;
use crate::library::Library;
use crate::library::privacy::Private;
use crate::storage::files::{children, is_left_out};
use crate::storage::manifest::folder_name;
use crate::storage::state::{Place, Scope, SkillRecord, VersionRef, path_key};
use crate::write::Call;
use reading::Read;
use skillyard_skill::SKILL_FILE;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// More private files than this are something that was installed or cached there.
const FEW_FILES: usize = 100;

/// One skill, with every place that has the same copy of it.
pub struct Copies {
    pub name: String,
    pub description: String,
    /// Its files, but for the private ones.
    pub tree: String,
    /// The skill and version in the Library whose files it has. Its other files are then local.
    pub known: Option<(SkillRecord, VersionRef)>,
    pub places: Vec<(Scope, PathBuf)>,
    pub private: BTreeMap<String, Private>,
    pub provenance: Option<Provenance>,
    /// Nothing proves that it is as it was installed.
    pub looks_edited: bool,
    /// It has the header that `gh skill` writes.
    is_rewritten: bool,
    meaning: Meaning,
    skill_file: String,
}

impl Copies {
    pub fn scopes(&self) -> impl Iterator<Item = &Scope> {
        self.places.iter().map(|(scope, _)| scope)
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.places.iter().map(|(_, path)| path)
    }

    pub fn is_global(&self) -> bool {
        self.scopes().any(Option::is_none)
    }

    /// What adopting it records as its base.
    pub fn base_tree(&self) -> &str {
        self.known.as_ref().map_or(&self.tree, |(_, version)| &version.tree)
    }

    fn is_same(&self, other: &Self) -> bool {
        self.base_tree() == other.base_tree()
            || self.meaning == other.meaning && (other.is_rewritten || self.skill_file == other.skill_file)
    }
}

pub fn managed_paths(library: &Library) -> Result<HashSet<PathBuf>> {
    Ok(library.state.all::<Place>()?.into_iter().map(|place| place.path).collect())
}

/// The unmanaged skill folders in `folder`, and in the plain folders that group them. Hidden ones are the
/// agent's own, like Codex's `.system`.
pub fn paths_in(library: &Library, managed: &HashSet<PathBuf>, folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for path in children(folder) {
        if managed.contains(&path) || folder_name(&path).starts_with('.') || is_stand_in(&path) {
            continue;
        }
        let resolved = resolve(&path);
        if managed.contains(&resolved) || resolved.starts_with(&library.config.home) {
            continue;
        }
        if children(&path).iter().any(|file| folder_name(file).eq_ignore_ascii_case(SKILL_FILE)) {
            paths.push(path);
        } else if !path.is_symlink() && !path.file_name().is_some_and(is_left_out) {
            paths.extend(paths_in(library, managed, &path));
        }
    }
    paths
}

/// Global copies come before projects' copies.
pub fn find(call: &Call, scopes: &Scopes) -> Result<(Vec<Copies>, Vec<Skipped>)> {
    let library = call.library();
    let mut found = Vec::new();
    let mut skipped = Vec::new();
    let mut locks = BTreeMap::new();
    let managed = managed_paths(library)?;
    for (folder, scope) in scopes.readable_folders() {
        for path in paths_in(library, &managed, &folder) {
            call.options.stop_if_cancelled()?;
            let mut read = match read(library, &path) {
                Ok(read) => read,
                // The Library could not store it, as on a full disk. That is no fault of the skill's.
                Err(error) if error.problem().code == Code::Git => return Err(error),
                Err(error) => {
                    skipped.push(Skipped::new(path_key(&path.join(SKILL_FILE)), error.problem().reason()));
                    continue;
                }
            };
            skipped.extend(
                read.skipped.drain(..).map(|it| Skipped { path: path_key(&path.join(it.path)), ..it }),
            );
            let locks = locks.entry(scope.clone()).or_insert_with(|| Locks::of(&library.config, &scope));
            found.push(describe(library, locks, read, scope.clone(), path)?);
        }
    }
    skipped.extend(locks.into_values().flat_map(|locks| locks.unreadable));
    found.sort_by_key(|copy| (copy.name.clone(), copy.is_rewritten));
    let mut folded = Vec::<Copies>::new();
    for copy in found {
        let mut namesakes = folded.iter_mut().rev().take_while(|other| other.name == copy.name);
        match namesakes.find(|other| other.is_same(&copy)) {
            Some(first) => {
                first.places.extend(copy.places);
                if first.provenance.is_none() {
                    (first.provenance, first.looks_edited) = (copy.provenance, copy.looks_edited);
                }
            }
            None => folded.push(copy),
        }
    }
    folded.sort_by_key(|copies| (copies.name.clone(), !copies.is_global()));
    Ok((folded, skipped))
}

fn describe(library: &Library, locks: &Locks, read: Read, scope: Scope, path: PathBuf) -> Result<Copies> {
    let reading::Read { skill, mut files, private, .. } = read;
    let name = skill.name;
    let mut tree = library.repo.write_tree(&files)?;
    let text = String::from_utf8_lossy(&library.repo.skill_file(&tree)?).into_owned();
    let in_header = provenance::from_header(&library.config, &text);
    let is_rewritten = in_header.is_some();
    let provenance = in_header.or_else(|| locks.provenance(&library.config, &name));
    // Times prove nothing: a copy to a new machine gives all files new ones.
    let mut looks_edited = true;
    if let Some(hash) = provenance.as_ref().and_then(|it| it.hash.as_ref()).filter(|_| !is_rewritten) {
        looks_edited = !provenance::has_hash(&library.repo, &tree, hash)?;
        // Another tool's hash may show that these are the author's.
        let doubtful = private.iter().filter(|(_, kind)| !kind.is_secret());
        let doubtful: Vec<_> = doubtful.map(|(file, _)| (file.clone(), path.join(file))).collect();
        if looks_edited && (1..=FEW_FILES).contains(&doubtful.len()) {
            let mut whole = files.clone();
            whole.extend(library.repo.write_files(doubtful).unwrap_or_default());
            let whole = library.repo.write_tree(&whole)?;
            if provenance::has_hash(&library.repo, &whole, hash)? {
                (tree, looks_edited) = (whole, false);
            }
        }
    }
    let known = known_version(library, &name, &path)?;
    Ok(Copies {
        meaning: Meaning::of(&library.repo, &tree, &name)?,
        skill_file: files.remove(SKILL_FILE).map(|blob| blob.id).unwrap_or_default(),
        description: skill.description,
        places: vec![(scope, path)],
        name,
        tree,
        known,
        private,
        provenance,
        looks_edited,
        is_rewritten,
    })
}

/// The versions of a skill that was removed stay recorded, and do not count.
fn known_version(library: &Library, name: &str, path: &Path) -> Result<Option<(SkillRecord, VersionRef)>> {
    let Some(held) = held_version(library, name, path)? else { return Ok(None) };
    for entry in library.entries(name)?.into_iter().filter(|entry| entry.head.is_some()) {
        if let Some(version) = library.versions(&entry)?.into_iter().find(|version| version.tree == held.tree)
        {
            return Ok(Some((entry, version.head())));
        }
    }
    Ok(None)
}
