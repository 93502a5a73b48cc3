//! Finds the skills in agents' and projects' folders that Skillyard does not manage.

use crate::api::Skipped;
use crate::files::{children, is_left_out, resolve};
use crate::links::{Occupant, Scopes, occupant};
use crate::manifest::folder_name;
use crate::provenance::{self, Locks, Meaning, Provenance};
use crate::scan::ROOT;
use crate::state::{Scope, path_key};
use crate::{Call, Result, Yard};
use skillyard_fetch::Location;
use skillyard_skill::SKILL_FILE;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// One skill, with every place that has the same copy of it.
pub struct Copies {
    pub name: String,
    pub description: String,
    pub tree: String,
    pub places: Vec<(Scope, PathBuf)>,
    pub provenance: Option<Provenance>,
    /// There are signs that it was edited after it was installed.
    pub looks_edited: bool,
    /// It has the header that `gh skill` writes.
    is_rewritten: bool,
    meaning: Meaning,
    skill_file: String,
}

impl Copies {
    pub fn is_global(&self) -> bool {
        self.places.iter().any(|(scope, _)| scope.is_none())
    }
}

impl Yard {
    /// The unmanaged skill folders in `folder`, and in the plain folders that group them. Hidden ones are the
    /// agent's own, like Codex's `.system`.
    pub(crate) fn unmanaged_in(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for path in children(folder).into_iter().filter(|path| !folder_name(path).starts_with('.')) {
            if occupant(self, &path)? != Occupant::Foreign || resolve(&path).starts_with(&self.config.home) {
                continue;
            }
            if children(&path).iter().any(|file| folder_name(file).eq_ignore_ascii_case(SKILL_FILE)) {
                paths.push(path);
            } else if !path.is_symlink() && !path.file_name().is_some_and(is_left_out) {
                paths.extend(self.unmanaged_in(&path)?);
            }
        }
        Ok(paths)
    }
}

/// Global copies come before projects' copies.
pub fn find(call: &Call, scopes: &Scopes) -> Result<(Vec<Copies>, Vec<Skipped>)> {
    let (mut found, mut skipped) = (Vec::new(), Vec::new());
    let mut locks = BTreeMap::new();
    for (folder, scope) in scopes.readable_folders() {
        for path in call.unmanaged_in(&folder)? {
            let (candidates, left_out) = call.scan_folder(&path, &folder_name(&path), "")?;
            skipped
                .extend(left_out.into_iter().map(|it| Skipped { path: path_key(&path.join(it.path)), ..it }));
            if let Some(skill) = candidates.into_iter().find(|candidate| candidate.path == ROOT) {
                let locks = locks.entry(scope.clone()).or_insert_with(|| Locks::of(&call.config, &scope));
                found.push(describe(call, locks, skill.name, skill.tree, scope.clone(), path)?);
            }
        }
    }
    skipped.extend(locks.into_values().flat_map(|locks| locks.unreadable));
    found.sort_by_key(|copy| (copy.name.clone(), copy.is_rewritten));
    let mut folded = Vec::<Copies>::new();
    for copy in found {
        let is_same = |other: &&mut Copies| {
            other.meaning == copy.meaning && (copy.is_rewritten || other.skill_file == copy.skill_file)
        };
        match folded.iter_mut().rev().take_while(|other| other.name == copy.name).find(is_same) {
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
    // A link to a folder elsewhere, such as the user's own repository, says where the skill lives.
    for copies in folded.iter_mut().filter(|copies| copies.provenance.is_none()) {
        let homes: Vec<_> = copies.places.iter().map(|(_, place)| resolve(place)).collect();
        let elsewhere = homes.into_iter().find(|home| copies.places.iter().all(|(_, place)| place != home));
        copies.provenance = elsewhere.map(|path| Provenance {
            location: Location::Local { path },
            path: Some(ROOT.to_owned()),
            hash: None,
        });
        copies.looks_edited = false;
    }
    Ok((folded, skipped))
}

fn describe(
    yard: &Yard,
    locks: &Locks,
    name: String,
    tree: String,
    scope: Scope,
    path: PathBuf,
) -> Result<Copies> {
    let mut files = yard.repo.listing(&tree)?;
    let bytes = yard.repo.skill_file(&tree)?;
    let skill = skillyard_skill::read(&bytes, &name)?.skill;
    let in_header = provenance::from_header(&yard.config, &String::from_utf8_lossy(&bytes));
    let is_rewritten = in_header.is_some();
    let provenance = in_header.or_else(|| locks.provenance(&yard.config, &name));
    let looks_edited = match provenance.as_ref().and_then(|it| it.hash.as_ref()) {
        Some(hash) if !is_rewritten => !provenance::has_hash(&yard.repo, &tree, hash)?,
        _ => files.keys().any(|file| is_younger(&path.join(file), &path)),
    };
    let skill_file = files.remove(SKILL_FILE).map(|blob| blob.id).unwrap_or_default();
    let meaning = Meaning::of(&yard.repo, &tree, &name)?;
    let (description, places) = (skill.description, vec![(scope, path)]);
    Ok(Copies {
        name,
        description,
        tree,
        places,
        provenance,
        looks_edited,
        is_rewritten,
        meaning,
        skill_file,
    })
}

/// With no hash to compare, times are the best sign of an edit: the file was written to after it was made,
/// or was made well after its folder, as an editor that saves by renaming does.
fn is_younger(file: &Path, folder: &Path) -> bool {
    let written_after = |path: &Path| {
        file.metadata().ok()?.modified().ok()?.duration_since(path.metadata().ok()?.created().ok()?).ok()
    };
    written_after(file) > Some(Duration::from_millis(100))
        || written_after(folder) > Some(Duration::from_secs(5))
}
