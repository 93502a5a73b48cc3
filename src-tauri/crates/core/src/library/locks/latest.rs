//! Which skill a project follows, and which of its versions is the latest.

use crate::Result;
use crate::api::Origin;
use crate::library::Library;
use crate::library::sources::{commit_key, succession};
use crate::library::teams::{self, locks};
use crate::storage::lockfile::{Locked, Provider};
use crate::storage::state::{Deferred, Mark, SkillRecord, Source, Version};
use std::path::Path;

/// The skill that a project at `tree` follows: the holder of the name, unless the project has a namesake
/// whose changes the holder has not taken in.
pub fn followed<'a>(
    library: &Library,
    entries: &'a [SkillRecord],
    tree: &str,
) -> Result<Option<&'a SkillRecord>> {
    let [holder, _, ..] = entries else { return Ok(entries.first()) };
    let Some(owner) = library.owner(entries, tree)?.filter(|owner| owner.id != holder.id) else {
        return Ok(Some(holder));
    };
    let base =
        library.own_base(&holder.name)?.filter(|it| it.entry == owner.id && holder.origin == Origin::Custom);
    let versions = library.versions(owner)?;
    let mut up_to_base =
        versions.iter().skip_while(|it| base.as_ref().is_none_or(|base| base.tree != it.tree));
    Ok(Some(if up_to_base.any(|version| version.tree == tree) { holder } else { owner }))
}

/// Whether a locked version is known to be no older than `version`, of the same skill.
pub fn is_ahead(library: &Library, locked: &Locked, version: &Version) -> Result<bool> {
    if locks::is_ahead_in_team(library, locked, version)? {
        return Ok(true);
    }
    let entry = library.state.get::<SkillRecord>(&version.entry)?;
    if let Some((theirs, ours)) = locked.commit.as_ref().zip(version.commit.as_ref())
        && theirs != ours
        && let Some(location) =
            entry.as_ref().map_or(Ok(None), |entry| succession::location_of(library, entry))?
        && let Some(is_later) = succession::is_later_commit(library, &location, theirs, ours)?
    {
        return Ok(is_later);
    }
    let time = |commit: &Option<String>| -> Result<Option<i64>> {
        let mark =
            commit.as_ref().map_or(Ok(None), |commit| library.state.get::<Mark>(&commit_key(commit)))?;
        Ok(mark.and_then(|mark| mark.value.parse().ok()))
    };
    if let Some((theirs, ours)) = time(&locked.commit)?.zip(time(&version.commit)?) {
        if theirs != ours {
            return Ok(theirs > ours);
        }
        // Within one second: the one that came later, unless the other was seen at the source's tip.
        let source = entry.and_then(|entry| entry.source).unwrap_or_default();
        let is_tip =
            library.state.get::<Source>(&source)?.is_some_and(|source| source.commit == version.commit);
        let known = library.version_with(&version.name, &locked.head())?;
        return Ok(!is_tip && known.is_none_or(|known| known.order > version.order));
    }
    let number = |label: &str| label.parse::<u32>().ok();
    let numbers = number(&locked.version).zip(number(&version.label));
    Ok(locked.source == Provider::Custom && numbers.is_some_and(|(theirs, ours)| theirs > ours))
}

/// The version that a project gets where its lock does not say. `old` is what the lock had, and is kept
/// if the Library's latest would be a step back.
pub fn resolve_anew(
    library: &Library,
    name: &str,
    pin: Option<&str>,
    old: Option<&Locked>,
) -> Result<Option<Version>> {
    if let Some(pin) = pin {
        return library.labelled(name, pin);
    }
    let entries = library.entries(name)?;
    let followed = old.map_or(Ok(entries.first()), |old| followed(library, &entries, &old.tree))?;
    let followed = followed.filter(|entry| old.is_some() || !teams::is_withdrawn(entry));
    let latest = followed.map_or(Ok(None), |entry| library.head_version(entry))?;
    if let Some((old, latest)) = old.zip(latest.as_ref())
        && is_ahead(library, old, latest)?
        && library.owner(&entries, &old.tree)?.is_some()
    {
        return library.version_with(name, &old.head());
    }
    Ok(latest)
}

/// The move that waits for approval, unless the lock has changed since.
pub fn deferred(
    library: &Library,
    project: &Path,
    name: &str,
    locked: Option<&Locked>,
) -> Result<Option<Deferred>> {
    let Some(locked) = locked.filter(|locked| !locked.pinned) else { return Ok(None) };
    Ok(library.state.get::<Deferred>(&Deferred::key_of(name, project))?.filter(|it| it.from == locked.tree))
}
