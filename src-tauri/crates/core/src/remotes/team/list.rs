//! The team's list: the skills that it marks as installed for everyone, or for groups.

use super::catalogue::{EVERYONE, Listed};
use super::records::{Membership, Provided, entry_id};
use crate::Result;
use crate::api::Origin;
use crate::remotes::Remote;
use crate::state::{Draft, Entry, Install, Record};
use crate::write::Transaction;

impl Membership {
    pub fn is_meant_by(&self, listed: &Listed) -> bool {
        listed.installed_for.iter().any(|group| group == EVERYONE || self.groups.contains(group))
    }
}

impl Transaction<'_> {
    /// Installs what came onto the member's list, and uninstalls what left it. Returns whether there was any.
    pub fn follow_list(&mut self, remote: &Remote) -> Result<bool> {
        let membership = self.membership(&remote.team_key())?;
        for skill in self.team_skills(&membership.team)? {
            let is_wanted = membership.accepted && membership.is_meant_by(&skill.listed);
            match (self.state.get::<Provided>(&skill.key())?, self.state.get::<Entry>(&skill.key())?) {
                (None, Some(entry)) if is_wanted && !entry.is_withdrawn() => {
                    let by_list = self.install_from_list(&entry)?;
                    self.put(&Provided { team: skill.team, name: skill.name, by_list })?;
                }
                (Some(provided), _) if !is_wanted => self.take_off_list(&provided)?,
                _ => {}
            }
        }
        Ok(self.changes.records.contains_key(Provided::KIND))
    }

    fn is_declared(&self, name: &str) -> Result<bool> {
        Ok(self.scopes()?.manifests().any(|(_, manifest)| manifest.skills.contains_key(name)))
    }

    /// False if the name is the user's own business already.
    fn install_from_list(&mut self, entry: &Entry) -> Result<bool> {
        let install = match self.state.get::<Install>(&entry.name)? {
            _ if !self.holds_its_name(entry)? => return Ok(false),
            None => Install::new(entry, true),
            Some(install) if install.enabled && !install.global && self.is_declared(&entry.name)? => {
                Install { global: true, ..install }
            }
            Some(_) => return Ok(false),
        };
        self.welcome()?;
        self.put(&install)?;
        Ok(true)
    }

    /// Takes back only what the list did, and only if the user has not made the skill their own since.
    pub(super) fn take_off_list(&mut self, provided: &Provided) -> Result<()> {
        let name = &provided.name;
        // The record stays for one that the user uninstalled or disabled, so that a new mark changes nothing.
        let Some(install) = self.state.get::<Install>(name)?.filter(|install| install.enabled) else {
            return Ok(());
        };
        self.delete::<Provided>(&provided.key())?;
        let is_in_hand = install.pin.is_some()
            || self.state.get::<Draft>(name)?.is_some()
            || self.holder(name)?.is_some_and(|holder| holder.origin == Origin::Custom);
        match provided.by_list && !is_in_hand {
            false => Ok(()),
            true if self.is_declared(name)? => self.put(&Install { global: false, ..install }),
            true => self.delete::<Install>(name),
        }
    }

    /// The user installs it themselves, so no team's list uninstalls it.
    pub fn claim_from_lists(&mut self, name: &str) -> Result<()> {
        let provided = self.state.named::<Provided>(name)?;
        provided.into_iter().try_for_each(|provided| self.put(&Provided { by_list: false, ..provided }))
    }

    /// Whether a team's list, and not the user, installs this name in this operation.
    pub fn is_installed_by_list(&self, name: &str) -> Result<bool> {
        let edits = self.changes.records.get(Provided::KIND);
        let is_new = |it: &Provided| edits.is_some_and(|edits| edits.contains_key(&entry_id(&it.team, name)));
        Ok(self.state.named::<Provided>(name)?.iter().any(|it| it.by_list && is_new(it)))
    }
}
