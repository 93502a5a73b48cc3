//! What of a skill may go to the remote.

use super::{SyncedSkill, blank_notes, identity};
use crate::Result;
use crate::api::Problem;
use crate::features::remotes::personal::privacy::Purges;
use crate::library::privacy::{Purged, leaving};
use crate::library::{Library, lost};
use crate::storage::state::with_ids_replaced;
use crate::write::Call;
use crate::write::purge::without_purged;
use crate::write::repair::notices::damaged_version;
use std::collections::BTreeMap;

impl SyncedSkill {
    /// As it reads once the purges of this machine are done to it, and with no token in its notes.
    pub fn without_purged(self, call: &Call, purged: &[Purged]) -> Result<Self> {
        let mut twins = BTreeMap::new();
        for version in self.versions.values().filter(|_| !purged.is_empty()) {
            twins.insert(version.tree.clone(), without_purged(call, &version.name, &version.head(), purged)?);
        }
        twins.retain(|tree, twin| tree != twin);
        let mut synced = if twins.is_empty() {
            self
        } else {
            serde_json::from_str(&with_ids_replaced(&serde_json::to_string(&self)?, &twins))?
        };
        synced.versions.values_mut().for_each(blank_notes);
        let renamed: BTreeMap<_, _> =
            synced.versions.iter().map(|(id, it)| (id.clone(), identity(it))).collect();
        let latest = synced.choices.skills.values_mut().map(|skill| &mut skill.latest);
        for id in latest.chain(synced.choices.flags.iter_mut().flat_map(|flags| &mut flags.pin)) {
            *id = renamed.get(id).unwrap_or(id).clone();
        }
        synced.versions =
            synced.versions.into_values().map(|version| (identity(&version), version)).collect();
        Ok(synced)
    }

    /// Adds those of `purged` that its versions have. Of anything else the remote must not learn even the id.
    pub fn note_purges(&self, library: &Library, purged: &[Purged], purges: &mut Purges) -> Result<()> {
        for Purged { name, path, blob, .. } in purged {
            for version in self.versions.values().filter(|version| library.repo.has(&version.tree)) {
                if library.repo.id_at(&version.tree, path)?.as_ref() == Some(blob) {
                    purges
                        .entry(name.clone())
                        .or_default()
                        .entry(path.clone())
                        .or_default()
                        .insert(blob.clone());
                }
            }
        }
        Ok(())
    }

    fn is_in_use(&self, id: &String) -> bool {
        let mut pins = self.choices.flags.iter().flat_map(|flags| &flags.pin);
        self.choices.skills.values().any(|skill| skill.latest == *id) || pins.any(|pin| pin == id)
    }

    /// Without the versions that are held back, and why they are. None if the skill cannot go without them.
    pub fn fit_to_leave(
        mut self,
        library: &Library,
        name: &str,
        there: &Self,
    ) -> Result<(Option<Self>, Vec<Problem>)> {
        let mut held = Vec::new();
        let mut objections = Vec::new();
        for (id, version) in self.versions.iter().filter(|(id, _)| !there.versions.contains_key(*id)) {
            if !library.repo.seems_intact(&version.tree) {
                held.push(id.clone());
                if lost::lost(library, name, &version.tree)?.is_none() || self.is_in_use(id) {
                    objections.push(damaged_version(library, name, &version.label, &version.tree)?);
                }
            } else if !leaving::is_authors(library, version)?
                && let Some(objection) = leaving::objection(library, name, &version.head())?
            {
                held.push(id.clone());
                objections.push(objection);
            }
        }
        if held.is_empty() {
            return Ok((Some(self), objections));
        }
        self.versions.retain(|id, _| !held.contains(id));
        let pin = self.choices.flags.as_ref().and_then(|flags| flags.pin.as_ref());
        let is_whole = self.fault(name).is_none() && pin.is_none_or(|pin| !held.contains(pin));
        Ok((is_whole.then_some(self), objections))
    }
}
