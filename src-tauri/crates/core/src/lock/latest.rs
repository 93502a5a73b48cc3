//! Which skill a project follows, and which of its versions is the latest.

use super::Locked;
use crate::api::Origin;
use crate::scan::commit_key;
use crate::state::{Deferred, Entry, Mark, Source, Version};
use crate::{Result, Yard};
use std::path::Path;

impl Yard {
    /// The skill that a project at `tree` follows: the holder of the name, unless the project has a namesake
    /// whose changes the holder has not taken in.
    pub(crate) fn followed<'a>(&self, entries: &'a [Entry], tree: &str) -> Result<Option<&'a Entry>> {
        let [holder, _, ..] = entries else { return Ok(entries.first()) };
        let Some(owner) = self.owner(entries, tree)?.filter(|owner| owner.id != holder.id) else {
            return Ok(Some(holder));
        };
        let base =
            self.own_base(&holder.name)?.filter(|it| it.entry == owner.id && holder.origin == Origin::Custom);
        let versions = self.versions(owner)?;
        let mut up_to_base =
            versions.iter().skip_while(|it| base.as_ref().is_none_or(|base| base.tree != it.tree));
        Ok(Some(if up_to_base.any(|version| version.tree == tree) { holder } else { owner }))
    }

    /// Whether a locked version is known to be no older than `version`, of the same skill.
    pub(crate) fn is_ahead(&self, locked: &Locked, version: &Version) -> Result<bool> {
        if self.is_ahead_in_team(locked, version)? {
            return Ok(true);
        }
        let entry = self.state.get::<Entry>(&version.entry)?;
        if let Some((theirs, ours)) = locked.commit.as_ref().zip(version.commit.as_ref())
            && theirs != ours
            && let Some(location) = entry.as_ref().map_or(Ok(None), |entry| self.location_of(entry))?
            && let Some(is_later) = self.is_later_commit(&location, theirs, ours)?
        {
            return Ok(is_later);
        }
        let time = |commit: &Option<String>| -> Result<Option<i64>> {
            let mark =
                commit.as_ref().map_or(Ok(None), |commit| self.state.get::<Mark>(&commit_key(commit)))?;
            Ok(mark.and_then(|mark| mark.value.parse().ok()))
        };
        if let Some((theirs, ours)) = time(&locked.commit)?.zip(time(&version.commit)?) {
            if theirs != ours {
                return Ok(theirs > ours);
            }
            // Within one second: the one that came later, unless the other was seen at the source's tip.
            let source = entry.and_then(|entry| entry.source).unwrap_or_default();
            let is_tip =
                self.state.get::<Source>(&source)?.is_some_and(|source| source.commit == version.commit);
            let known = self.version_with(&version.name, &locked.head())?;
            return Ok(!is_tip && known.is_none_or(|known| known.order > version.order));
        }
        let number = |label: &str| label.parse::<u32>().ok();
        let numbers = number(&locked.version).zip(number(&version.label));
        Ok(locked.source == super::Provider::Custom && numbers.is_some_and(|(theirs, ours)| theirs > ours))
    }

    /// The version that a project gets where its lock does not say. `old` is what the lock had, and is kept
    /// if the Library's latest would be a step back.
    pub(crate) fn resolve_anew(
        &self,
        name: &str,
        pin: Option<&str>,
        old: Option<&Locked>,
    ) -> Result<Option<Version>> {
        if let Some(pin) = pin {
            return self.labelled(name, pin);
        }
        let entries = self.entries(name)?;
        let followed = old.map_or(Ok(entries.first()), |old| self.followed(&entries, &old.tree))?;
        let followed = followed.filter(|entry| old.is_some() || !entry.is_withdrawn());
        let latest = followed.map_or(Ok(None), |entry| self.head_version(entry))?;
        if let Some((old, latest)) = old.zip(latest.as_ref())
            && self.is_ahead(old, latest)?
            && self.owner(&entries, &old.tree)?.is_some()
        {
            return self.version_with(name, &old.head());
        }
        Ok(latest)
    }

    /// The move that waits for approval, unless the lock has changed since.
    pub(crate) fn deferred(
        &self,
        project: &Path,
        name: &str,
        locked: Option<&Locked>,
    ) -> Result<Option<Deferred>> {
        let Some(locked) = locked.filter(|locked| !locked.pinned) else { return Ok(None) };
        Ok(self.state.get::<Deferred>(&Deferred::key_of(name, project))?.filter(|it| it.from == locked.tree))
    }
}
