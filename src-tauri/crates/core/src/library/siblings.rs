//! Which skills need which others.

use crate::Result;
use crate::api::Origin;
use crate::library::Library;
use crate::library::sources::ADOPTED;
use crate::storage::contents::Sibling;
use crate::storage::manifest::Manifest;
use crate::storage::state::{Install, SkillRecord};
use std::collections::BTreeSet;

/// The Library's skill that `entry` means by this name. A stranger's namesake is not it.
fn sibling_called(library: &Library, entry: &SkillRecord, name: &str) -> Result<Option<SkillRecord>> {
    let mut namesakes = library.entries(name)?.into_iter().filter(|it| it.head.is_some());
    let is_from_source = entry.origin == Origin::Imported && entry.source.as_deref() != Some(ADOPTED);
    Ok(namesakes.find(|it| !is_from_source || it.source == entry.source))
}

/// The skills that a version of `entry` refers to, each with whether it is needed.
pub fn siblings_of(library: &Library, entry: &SkillRecord, tree: &str) -> Result<Vec<(SkillRecord, bool)>> {
    let mut found = Vec::new();
    for Sibling { name, is_needed } in library.index.summary(&library.repo, tree, &entry.name)?.siblings {
        found.extend(sibling_called(library, entry, &name)?.map(|sibling| (sibling, is_needed)));
    }
    Ok(found)
}

/// The Library's skills that this version of a name needs.
pub fn needed_siblings(library: &Library, name: &str, tree: &str) -> Result<Vec<String>> {
    let Some(entry) = library.active_skill(name)? else { return Ok(Vec::new()) };
    let needed = siblings_of(library, &entry, tree)?.into_iter().filter(|(_, is_needed)| *is_needed);
    Ok(needed.map(|(sibling, _)| sibling.name).collect())
}

pub fn needs(library: &Library, name: &str, tree: &str) -> Result<Vec<String>> {
    let siblings = library.index.summary(&library.repo, tree, name)?.siblings.into_iter();
    Ok(siblings.filter(|sibling| sibling.is_needed).map(|sibling| sibling.name).collect())
}

/// A damaged version counts as needing nothing, since an update is one way to mend it.
pub fn needed_so_far(library: &Library, name: &str, tree: &str) -> Vec<String> {
    needs(library, name, tree).unwrap_or_default()
}

/// The enabled skills that need the one of this name.
pub fn needed_by(library: &Library, name: &str) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for other in library.index.ever_needing(name)? {
        if library.state.get::<Install>(&other)?.is_some_and(|install| install.enabled)
            && let Some(latest) = library.latest(&other)?
            && needs(library, &other, &latest.tree)?.iter().any(|it| it == name)
        {
            found.push(other);
        }
    }
    Ok(found)
}

/// These of a project's skills, and those of its others that they need.
pub fn with_needed(
    library: &Library,
    manifest: &Manifest,
    mut names: BTreeSet<String>,
) -> Result<BTreeSet<String>> {
    let mut waiting = Vec::from_iter(names.clone());
    while let Some(name) = waiting.pop() {
        let locked =
            manifest.locked(&name).map(|locked| locked.head()).filter(|it| library.repo.has(&it.tree));
        let Some(version) = locked.or(library.latest(&name)?) else { continue };
        for sibling in needs(library, &name, &version.tree)? {
            if manifest.skills.contains_key(&sibling) && names.insert(sibling.clone()) {
                waiting.push(sibling);
            }
        }
    }
    Ok(names)
}

/// The manifest's file names only the skills that the user chose for each stage.
pub fn complete_stages(library: &Library, manifest: &mut Manifest) -> Result<()> {
    for at in 0..manifest.stages.len() {
        manifest.stages[at].skills = with_needed(library, manifest, manifest.stages[at].skills.clone())?;
    }
    Ok(())
}
