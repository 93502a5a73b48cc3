//! The new name in manifests, stages and locks.

use super::twins::Twins;
use crate::Result;
use crate::deploy::vendor;
use crate::library::locks::locking;
use crate::library::{Library, rights};
use crate::storage::lockfile::{Locked, Vendored};
use crate::storage::manifest::{Declared, Manifest, parse_entry};
use crate::storage::state::{Rename, Version};
use crate::write::projects::edit_stages;
use crate::write::{Transaction, locks};
use serde_json::Value;
use std::path::Path;

#[derive(Default)]
pub struct UseInProjects {
    pub has_moved: bool,
    /// Some project has another skill by the old name.
    pub has_stayed: bool,
}

/// A project with no lock means the skill that holds the name.
pub fn rename_in_projects(
    transaction: &mut Transaction,
    twins: &Twins,
    is_holder: bool,
) -> Result<UseInProjects> {
    let library = transaction.library();
    let Rename { from, to, .. } = &twins.rename;
    let mut found = UseInProjects::default();
    for (project, manifest) in transaction.scopes()?.manifests() {
        let Some(declared) = manifest.skills.get(from) else { continue };
        let locked = manifest.locked(from);
        let old = locked.map_or(Ok(None), |locked| library.version_with(from, &locked.head()))?;
        let twin = old.as_ref().and_then(|old| twins.version(old));
        if twin.is_none() && (locked.is_some() || !is_holder) {
            found.has_stayed = true;
            continue;
        }
        found.has_moved = true;
        transaction.declare(project, from, None)?;
        locks::set_locked(transaction, project, from, manifest.lock.get(from).cloned(), None);
        rename_in_stages(transaction, project, manifest, &twins.rename)?;
        if manifest.skills.contains_key(to) {
            continue;
        }
        let pin = match (&declared.pin, twin) {
            (None, _) => None,
            (Some(_), Some(twin)) => Some(library.pin_for(twin.clone(), Some(manifest))?),
            (Some(pin), None) => Some(twins.pin(library, pin, Some(manifest))?),
        };
        transaction.declare(project, to, Some(Declared { pin }))?;
        if let Some((locked, twin)) = locked.zip(twin) {
            let new = relocked(library, project, from, locked, twin)?;
            locks::set_locked(transaction, project, to, manifest.lock.get(to).cloned(), Some(new));
        }
    }
    Ok(found)
}

/// A team may have newer versions under the new name, and a project that had the latest follows.
fn relocked(library: &Library, project: &Path, from: &str, old: &Locked, twin: &Version) -> Result<Locked> {
    let name = &twin.name;
    let follows = !old.pinned && old.vendored.is_none() && library.latest(from)? == Some(old.head());
    let latest = library.active_skill(name)?.map_or(Ok(None), |holder| library.head_version(&holder))?;
    let version = match latest.filter(|_| follows) {
        Some(latest) if rights::asked(library, name, &latest.tree)?.needs_no_approval() => latest,
        _ => twin.clone(),
    };
    let mut new = locking::as_locked(library, project, &version, old.pinned)?;
    if let Some(vendored) = &old.vendored {
        let renamed = |folder: &String| format!("{}/{name}", folder.rsplit_once('/').unwrap_or_default().0);
        new.tree = version.tree.clone();
        let described =
            vendor::describe(library, name, &new.tree, vendored.folders.iter().map(renamed).collect())?;
        new.vendored = Some(Vendored { adopted: vendored.adopted, ..described });
    }
    Ok(new)
}

fn rename_in_stages(
    transaction: &mut Transaction,
    project: &Path,
    manifest: &Manifest,
    rename: &Rename,
) -> Result<()> {
    if manifest.stages.iter().all(|stage| !stage.skills.contains(&rename.from)) {
        return Ok(());
    }
    edit_stages(transaction, project, |stages| {
        let lists = stages.iter_mut().filter_map(|stage| stage.get_mut("skills")?.as_array_mut());
        for skill in
            lists.flatten().filter(|it| it.as_str().is_some_and(|text| parse_entry(text).0 == rename.from))
        {
            *skill = Value::from(rename.to.as_str());
        }
    })
}
