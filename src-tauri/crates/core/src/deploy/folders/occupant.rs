//! Whose something in an agent's folder is. A record says so, or else its content does.

use super::aside::Aside;
use super::kin::{is_kin, work_at};
use super::look::{Found, Reader};
use super::scopes::Scopes;
use crate::Result;
use crate::api::unless_damaged;
use crate::config::paths::resolve;
use crate::deploy::upgrade;
use crate::library::Library;
use crate::storage::contents::builds::{as_built, key_of};
use crate::storage::files::{Listing, aim_of};
use crate::storage::state::{Place, Scope, Version, VersionRef, Work, path_key};
use skillyard_skill::SKILL_FILE;
use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq)]
pub enum Occupant {
    Nothing,
    /// A link of ours, and where it points.
    Link(PathBuf),
    /// A working folder, or the user's own link to one.
    Folder(Work),
    Foreign,
    /// It cannot be told, since its drive is not there.
    Away,
}

/// Whether a folder has all of these files. Other tools drop execute bits, so those do not count.
pub fn holds(name: &str, folder: &Path, files: &Listing) -> bool {
    let mut reader = Reader::new(name, folder);
    files.iter().all(
        |(path, blob)| matches!(reader.find(path, Some(blob)), Ok(Found::File(found)) if found.id == blob.id),
    )
}

/// Which build of these files a folder has, if it has any. None inside stands for the general one.
fn held_build(name: &str, folder: &Path, files: &Listing) -> Option<Option<String>> {
    let keys: BTreeSet<_> = files.keys().filter_map(|path| key_of(path)).collect();
    let mut builds = [None].into_iter().chain(keys.into_iter().map(Some));
    let held = builds.find(|build| holds(name, folder, &as_built(files.clone(), *build)))?;
    Some(held.map(String::from))
}

/// What is recorded of a folder that was found with this version.
pub fn work_found(library: &Library, name: &str, version: &VersionRef, folder: &Path) -> Result<Work> {
    let files = library.repo.listing(&version.tree)?;
    let has_builds = files.keys().any(|path| key_of(path).is_some());
    let build = has_builds.then(|| held_build(name, folder, &files)).flatten().flatten();
    Ok(Work { build, ..work_at(library, name, version)? })
}

/// The version of this name that a folder holds. Of several it is the one with most files, and then the newest.
pub fn held_version(library: &Library, name: &str, folder: &Path) -> Result<Option<Version>> {
    let Ok(Found::File(skill_file)) = Reader::new(name, folder).find(SKILL_FILE, None) else {
        return Ok(None);
    };
    let mut held = Vec::new();
    let mut seen = BTreeSet::new();
    for version in library.state.named::<Version>(name)?.into_iter().rev() {
        if !seen.insert((version.entry.clone(), version.tree.clone())) {
            continue;
        }
        let Some(files) = unless_damaged(library.repo.listing(&version.tree))? else { continue };
        if files.values().any(|it| it.id == skill_file.id) && held_build(name, folder, &files).is_some() {
            held.push((files.len(), version));
        }
    }
    // Of equals the last one wins.
    Ok(held.into_iter().rev().max_by_key(|(files, _)| *files).map(|(_, version)| version))
}

/// One skill in one scope.
pub struct Subject<'a> {
    pub library: &'a Library,
    pub scopes: &'a Scopes,
    pub name: &'a str,
    pub scope: &'a Scope,
    pub asides: &'a [Aside],
    /// The version that it is to have.
    pub version: Option<&'a VersionRef>,
}

impl Subject<'_> {
    /// `family` are the skill's other paths in this scope that are ours or empty.
    pub fn occupant(&self, path: &Path, recorded: Option<&Place>, family: &[&Path]) -> Result<Occupant> {
        let metadata = match path.symlink_metadata() {
            Ok(metadata) => metadata,
            // What cannot be looked at is not gone. Changing it fails, and that is reported.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                return Ok(match recorded {
                    Some(Place { work: Some(work), .. }) => Occupant::Folder(work.clone()),
                    Some(Place { target: Some(target), .. }) => Occupant::Link(target.clone()),
                    _ => Occupant::Nothing,
                });
            }
            Err(_) if self.scopes.is_away(self.scope, path) => return Ok(Occupant::Away),
            Err(_) => return Ok(Occupant::Nothing),
        };
        let work = recorded.and_then(|place| place.work.clone());
        let target = recorded.and_then(|place| place.target.as_deref());
        if !metadata.is_symlink() {
            return match work {
                _ if !metadata.is_dir() => Ok(Occupant::Foreign),
                Some(work) => Ok(Occupant::Folder(work)),
                None => self.recognise(path, false),
            };
        }
        let Some(aim) = aim_of(path) else { return Ok(Occupant::Foreign) };
        let is_as_recorded = target.is_some_and(|target| target == aim || resolve(target) == resolve(path));
        match work {
            Some(work) if is_as_recorded && path.is_dir() => return Ok(Occupant::Folder(work)),
            Some(_) if target.is_some() && !path.exists() => return Ok(Occupant::Away),
            None if is_as_recorded => return Ok(Occupant::Link(aim)),
            _ => {}
        }
        let in_home = aim.strip_prefix(&self.library.config.home).ok();
        // On macOS, `straße` and `strasse` have one place. The skill that has it keeps it.
        let leads_home = in_home.is_some_and(|inside| inside.iter().nth(1).is_some_and(|it| it == self.name));
        let is_like_ours = aim.ends_with(Path::new("drafts").join(self.name))
            || upgrade::version_linked_at(self.library, path).is_some();
        // As a moved project, a moved agent's folder or a copied home leaves our links.
        let was_ours = if path.exists() {
            recorded.is_some() && is_like_ours
        } else {
            recorded.is_some() || is_like_ours
        };
        if leads_home || was_ours || family.contains(&&*aim) {
            return Ok(Occupant::Link(aim));
        }
        self.recognise(path, true)
    }

    /// What a crash, a clone or a lost database has left without its record.
    fn recognise(&self, path: &Path, is_link: bool) -> Result<Occupant> {
        let is_back = |aside: &&Aside| {
            aside.returning_to.as_deref() == Some(path)
                && aside.own_target() == is_link.then(|| resolve(path))
        };
        if let Some(aside) = self.asides.iter().find(is_back) {
            return Ok(Occupant::Folder(aside.work.clone()));
        }
        let Some(wanted) = self.version.filter(|_| path.is_dir()) else { return Ok(Occupant::Foreign) };
        let is_anothers = self
            .library
            .state
            .get::<Place>(&path_key(&resolve(path)))?
            .is_some_and(|place| place.name != self.name || is_link);
        let files = self.library.repo.listing(&wanted.tree)?;
        let version = match held_version(self.library, self.name, path)? {
            _ if is_anothers => None,
            Some(held) if held.tree == wanted.tree => Some(wanted.clone()),
            Some(held) if self.library.repo.listing(&held.tree)?.len() > files.len() && !is_link => {
                Some(held.head())
            }
            _ if held_build(self.name, path, &files).is_some() => Some(wanted.clone()),
            // The user's own repository gets another version only once they have adopted it.
            held => held.filter(|_| !is_link).map(|held| held.head()),
        };
        let Some(version) = version else { return Ok(Occupant::Foreign) };
        let work = work_found(self.library, self.name, &version, path)?;
        // A namesake that the Library happens to know is still the user's.
        let is_same_skill =
            is_kin(self.library, self.name, &work, &work_at(self.library, self.name, wanted)?)?;
        Ok(if is_same_skill { Occupant::Folder(work) } else { Occupant::Foreign })
    }
}
