//! Makes the Library match a merged shelf.

use super::Fork;
use super::shelf::{Choices, Flags, Shelf, is_own};
use crate::files::Listing;
use crate::lock::Locked;
use crate::manifest::Declared;
use crate::merge::into_draft;
use crate::remotes::team::{Provided, entry_id};
use crate::state::*;
use crate::write::Transaction;
use crate::{Result, health};

impl Transaction<'_> {
    /// `ours` is the name's shelf as the Library has it now.
    pub(super) fn take_shelf(&mut self, name: &str, ours: &Shelf, merged: &Shelf) -> Result<()> {
        let own = merged.own(name).filter(|own| ours.own(name).is_none_or(|old| old.tree != own.tree));
        if let Some(own) = own {
            self.bring_draft_along(own, merged.waiting.contains(&own.tree))?;
        }
        let entry = self.state.get::<Entry>(&Entry::custom_id(name))?;
        let first_version =
            entry.map_or(Ok(None), |entry| self.ancestry(&entry).map(|mut line| line.pop()))?;
        self.take_versions(name, ours, merged)?;
        for id in ours.choices.skills.keys().filter(|id| !merged.choices.skills.contains_key(*id)) {
            self.stop_sharing(&self.find(id)?)?;
            self.delete::<Entry>(id)?;
        }
        for (id, skill) in &merged.choices.skills {
            let latest = &merged.versions[&skill.latest];
            let head = self.state.get::<Version>(&latest.key())?.as_ref().unwrap_or(latest).head();
            let (entry, source) = skill.clone().into_records(id, name, head);
            if let Some(source) = source
                && self.state.get::<Source>(&source.id)?.is_none()
            {
                self.state.put_unlogged(&source)?;
            }
            self.put(&entry)?;
            // Elsewhere it was removed, and another skill was given its name. That one is private.
            if let Some(old) = first_version.as_ref().filter(|old| old.entry == entry.id)
                && self.ancestry(&entry)?.last().is_some_and(|first| first.tree != old.tree)
            {
                self.stop_sharing(&entry)?;
            }
        }
        self.take_flags(name, merged)?;
        self.take_preferences(name, &ours.choices, &merged.choices)
    }

    /// Publishing a draft from before would take the other machine's changes back.
    fn bring_draft_along(&mut self, latest: &Version, waits: bool) -> Result<()> {
        let name = &latest.name;
        if self.state.get::<Draft>(name)?.is_none() {
            return Ok(());
        }
        let mut draft = self.open_draft(&self.find(name)?)?;
        let base = self.followed_by(&draft)?.filter(|followed| self.repo.has(&followed.tree));
        let base = base.map_or(Ok(Listing::new()), |base| self.repo.listing(&base.tree))?;
        let theirs = self.repo.listing(&latest.tree)?;
        // A draft that has taken in a newer original keeps that.
        if self.own_version(name)?.is_none_or(|old| old.base == draft.base) {
            draft.base = latest.base.clone();
        }
        let before = self.draft_files(name)?;
        into_draft(self, &mut draft, &base, &theirs)?;
        if waits {
            self.stop_trying_if_it_gained(&mut draft, &before)?;
        }
        if self.draft_files(name)? != theirs || !draft.conflicts.is_empty() {
            self.warn(health::merged(&draft));
        }
        Ok(())
    }

    fn take_versions(&mut self, name: &str, ours: &Shelf, merged: &Shelf) -> Result<()> {
        let pairs = ours.versions.iter().map(|(id, old)| (old, &merged.versions[id]));
        let renumbered: Vec<_> = pairs.filter(|(old, new)| old.label != new.label).collect();
        for (old, new) in &renumbered {
            self.delete::<Version>(&old.key())?;
            let message = "Another machine had published version {old} of {name}, so the one from here is now version {new}.";
            let hint = "Pins still hold the same content.";
            self.warn(
                problem!("renumbered", message, hint, name = name, old = old.label, new = new.label)
                    .note()
                    .about(name),
            );
        }
        for (id, version) in merged.needed() {
            let is_latest = merged.choices.skills.values().any(|skill| skill.latest == *id);
            match self.state.get::<Version>(&version.key())?.filter(|_| !is_own(version)) {
                None => self.put(version)?,
                Some(known) if is_latest && known.order < version.order => {
                    self.put(&Version { order: version.order, ..known })?;
                }
                Some(_) => {}
            }
        }
        if merged.last_number > ours.last_number {
            self.state.put_unlogged(&LastNumber { name: name.to_owned(), number: merged.last_number })?;
        }
        if renumbered.is_empty() { Ok(()) } else { self.renumber_pins(name, &renumbered) }
    }

    /// A project that is away keeps the old number, and its lock still finds the files by their tree.
    fn renumber_pins(&mut self, name: &str, renumbered: &[(&Version, &Version)]) -> Result<()> {
        for (project, manifest) in self.scopes()?.manifests() {
            let (Some(declared), locked) = (manifest.skills.get(name), manifest.locked(name)) else {
                continue;
            };
            let pin = declared.pin.as_deref().map(|pin| pin.strip_prefix('v').unwrap_or(pin));
            let is_pinned =
                |old: &Version| pin == Some(&old.label) && locked.is_none_or(|it| it.tree == old.tree);
            if let Some((_, new)) = renumbered.iter().find(|(old, _)| is_pinned(old)) {
                self.declare(project, name, Some(Declared { pin: Some(new.label.clone()) }))?;
                let relabelled = locked.map(|locked| Locked { version: new.label.clone(), ..locked.clone() });
                self.set_locked(project, name, locked.cloned(), relabelled);
            }
        }
        Ok(())
    }

    /// Which agents get a skill is each machine's own business.
    fn take_flags(&mut self, name: &str, merged: &Shelf) -> Result<()> {
        let Some(Flags { chosen, enabled, global, pin }) = merged.choices.flags.clone() else {
            return self.delete::<Install>(name);
        };
        let pin = match pin.as_ref().and_then(|pin| merged.versions.get(pin)) {
            Some(version) => Some(self.pin_for(version.clone(), None)?),
            None => pin,
        };
        let existing = self.state.get::<Install>(name)?;
        self.take_approvals(name, merged, existing.is_none())?;
        let agents = existing.map(|install| install.agents).unwrap_or_default();
        self.welcome_back()?;
        self.put(&Install { name: name.to_owned(), chosen, enabled, global, agents, pin })
    }

    /// The user's own versions need no approval, unless they wait where they were published, as an agent's may.
    /// Those of others bring theirs along only when the skill is new here.
    fn take_approvals(&mut self, name: &str, merged: &Shelf, is_new: bool) -> Result<()> {
        let mut versions: Vec<_> = merged.needed().map(|(_, version)| version).collect();
        versions.retain(|version| (is_new || is_own(version)) && !merged.waiting.contains(&version.tree));
        versions.sort_by_key(|version| std::cmp::Reverse(version.order));
        for version in versions {
            let is_approved = merged.approved.contains(&version.tree);
            if is_approved && is_own(version) {
                self.approve_as_own(name, &version.head())?;
            } else if is_approved {
                self.approve_as_elsewhere(name, &version.head())?;
            }
            self.accept_scripts(name, &version.tree)?;
            self.accept_findings(name, &version.tree)?;
        }
        Ok(())
    }

    fn take_preferences(&mut self, name: &str, ours: &Choices, merged: &Choices) -> Result<()> {
        match merged.category.clone() {
            Some(category) => self.put(&Category { name: name.to_owned(), category })?,
            None => self.delete::<Category>(name)?,
        }
        if merged.requests != ours.requests {
            let old = self.state.get::<SavedRequests>(name)?.map(|saved| saved.requests).unwrap_or_default();
            let saved = |(text, should_match): (&String, &bool)| SavedRequest {
                text: text.clone(),
                should_match: *should_match,
            };
            let mut requests: Vec<_> = merged.requests.iter().map(saved).collect();
            requests.sort_by_key(|new| old.iter().position(|it| it.text == new.text).unwrap_or(usize::MAX));
            match requests.is_empty() {
                true => self.delete::<SavedRequests>(name)?,
                false => self.put(&SavedRequests { name: name.to_owned(), requests })?,
            }
        }
        for fork in self.state.named::<Fork>(name)?.iter().filter(|it| !merged.forks.contains_key(&it.other))
        {
            self.delete::<Fork>(&fork.key())?;
        }
        for (other, base) in merged.forks.clone() {
            self.put(&Fork { name: name.to_owned(), other, base })?;
        }
        for team in ours.provided.keys().filter(|team| !merged.provided.contains_key(*team)) {
            self.delete::<Provided>(&entry_id(team, name))?;
        }
        for (team, by_list) in merged.provided.clone() {
            self.put(&Provided { team, name: name.to_owned(), by_list })?;
        }
        if merged.forks.keys().any(|other| !ours.forks.contains_key(other)) {
            self.fork_offers(name)?.into_iter().for_each(|offer| self.warn(offer));
        }
        Ok(())
    }
}
