//! From a version in the Library to its entry in a lock.

use crate::Result;
use crate::api::Origin;
use crate::library::Library;
use crate::library::catalog::origin_of;
use crate::library::privacy::purged_trees;
use crate::library::teams::locks;
use crate::storage::lockfile::{Locked, Provider};
use crate::storage::state::{SkillRecord, Source, Version};
use std::path::Path;

/// The entry that a project's lock would have for a version.
pub fn as_locked(library: &Library, project: &Path, version: &Version, pinned: bool) -> Result<Locked> {
    let entry = library.state.get::<SkillRecord>(&version.entry)?;
    let source = entry.as_ref().and_then(|entry| entry.source.as_deref()).unwrap_or_default();
    // A copy that was adopted with edits is not what its source has.
    let location =
        library.state.get::<Source>(source)?.and_then(|it| it.location).filter(|_| version.edited.is_none());
    let source = match origin_of(&version.entry) {
        Origin::Builtin => Provider::Builtin,
        Origin::Custom => Provider::Custom,
        Origin::Team => Provider::Local,
        Origin::Imported => location.map_or(Provider::Local, |it| Provider::of(&library.config, project, it)),
    };
    let source = match locks::team_provider(library, version)? {
        Some(team @ Provider::Team { .. }) if matches!(source, Provider::Custom | Provider::Local) => team,
        _ => source,
    };
    let entry = entry.filter(|_| source.location(project).is_some());
    let tree = match source {
        Provider::Custom | Provider::Local | Provider::Builtin => version.tree.clone(),
        _ => purged_trees::tree_at_source(library, version)?,
    };
    Ok(Locked {
        version: version.label.clone(),
        pinned,
        tree,
        commit: version.commit.clone().filter(|_| matches!(source, Provider::Git { .. })),
        path: entry.as_ref().and_then(|entry| entry.path.clone()),
        upstream_name: entry.and_then(|entry| entry.upstream_name),
        vendored: None,
        source,
    })
}
