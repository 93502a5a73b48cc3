//! Taking skills into use, under their own names or others.

use super::{Transaction, renamed_tree};
use crate::agents::Roster;
use crate::api::{Origin, Problem};
use crate::catalog::valid_name;
use crate::remotes::team::{team_of, warnings::all_withdrawn};
use crate::state::{Adoption, Entry, Head, Install, Source, Version};
use crate::{Result, present};
use std::collections::HashSet;

#[derive(Default)]
pub struct InstallAs {
    pub no_global: bool,
    pub agents: Vec<String>,
    pub replace: bool,
    pub alias: Option<String>,
    /// Part of a larger action, which a skill that can never hold its name should not stop.
    pub in_passing: bool,
}

impl Transaction<'_> {
    /// Returns the entries, with an alias in place of its original.
    pub fn install_all(&mut self, mut entries: Vec<Entry>, how: &InstallAs) -> Result<Vec<Entry>> {
        let agents = Roster::load(&self.config, &self.state)?.checked(&how.agents)?;
        self.welcome()?;
        if let Some(alias) = &how.alias {
            let [original] = &entries[..] else {
                refuse!(
                    "one_alias",
                    "An alias names one skill, and {count} were chosen.",
                    "Choose one.",
                    count = entries.len()
                );
            };
            entries = vec![self.alias(original, alias)?];
        }
        entries.retain(|entry| !self.leaves_out(&entry.name));
        let (mut names, mut taken) = (HashSet::new(), Vec::new());
        for entry in &entries {
            let name = &entry.name;
            let existing = self.state.get::<Install>(name)?;
            let holder = self.holder(name)?.filter(|holder| holder.id != entry.id);
            let withdrawn = entry.is_withdrawn().then(|| all_withdrawn(name));
            if let Some(problem) =
                withdrawn.or(self.cannot_hold(entry, holder.as_ref(), !names.insert(name))?)
            {
                if !how.in_passing {
                    return Err(problem.into());
                }
                self.warn(problem);
                continue;
            }
            if let Some(holder) = holder.as_ref().filter(|_| existing.is_some() && !how.replace) {
                taken.push(self.name_taken(holder)?);
                continue;
            }
            let mut install = existing.unwrap_or_else(|| Install::new(entry, true));
            (install.chosen, install.enabled, install.global) = (entry.id.clone(), true, !how.no_global);
            if holder.is_some() {
                install.pin = None;
                // The user chooses another skill, as with a first install. It gains nothing.
                if let Some(tree) = entry.tree().filter(|_| self.is_users_choice()) {
                    self.accept_scripts(name, tree)?;
                }
            }
            if !agents.is_empty() {
                install.agents = agents.clone();
                self.delete_named::<Adoption>(name)?;
            }
            if how.no_global && self.is_core(entry)? {
                self.warn(core_is_global(name));
            }
            self.put(&install)?;
            self.claim_from_lists(name)?;
            self.insist_on(name);
        }
        if !taken.is_empty() {
            let first = taken.remove(0);
            return Err(first.with_details(taken).into());
        }
        Ok(entries)
    }

    /// A shadowed skill returns with the flags of its name. Another source's namesake does not: the user
    /// never chose it.
    pub fn remove_entry(&mut self, entry: &Entry) -> Result<()> {
        let was_holder = self.holds_its_name(entry)?;
        self.delete::<Entry>(&entry.id)?;
        self.stop_sharing(entry)?;
        if was_holder
            && self.holder(&entry.name)?.is_some_and(|next| next.origin == entry.origin || next.is_guest)
        {
            self.delete::<Install>(&entry.name)?;
        }
        Ok(())
    }

    /// Installs a skill that a project asks for, unless its name is installed.
    pub fn install_for_projects(&mut self, entry: &Entry) -> Result<()> {
        self.welcome()?;
        if self.state.get::<Install>(&entry.name)?.is_none() {
            let holder = self.holder(&entry.name)?.filter(|holder| holder.origin < entry.origin);
            let entry = holder.as_ref().unwrap_or(entry);
            if let Some(problem) = self.cannot_hold(entry, None, false)? {
                return Err(problem.into());
            }
            self.put(&Install::new(entry, false))?;
        }
        Ok(())
    }

    fn cannot_hold(
        &self,
        entry: &Entry,
        holder: Option<&Entry>,
        is_repeated: bool,
    ) -> Result<Option<Problem>> {
        let name = &entry.name;
        let problem = match holder {
            _ if entry.head.is_none() => {
                problem!("not_published", "{name} is only a draft.", "Publish it first.", name = name)
            }
            _ if is_repeated => problem!(
                "name_repeated",
                "Several of these skills are called {name}, and only one can be installed under that name.",
                "Install {id} under an alias.",
                name = name,
                id = entry.id,
            ),
            Some(holder) if holder.origin < entry.origin && !holder.is_guest => problem!(
                "shadowed",
                "{name} is shadowed by {holder}, which agents get instead.",
                "Remove that one, or install this one under an alias.",
                name = name,
                holder = holder.id,
            ),
            _ => return Ok(None),
        };
        Ok(Some(problem.about(name)))
    }

    fn name_taken(&self, holder: &Entry) -> Result<Problem> {
        let source = self.state.get::<Source>(holder.source.as_deref().unwrap_or_default())?;
        let team = team_of(&holder.id).map(|key| self.team_name(key)).transpose()?;
        let source = team.or(source.map(|source| present::source(&source).label)).unwrap_or_default();
        let (message, hint) =
            ("{name} is already installed, from {source}.", "Replace it, or give this one an alias.");
        Ok(problem!("name_taken", message, hint, name = holder.name, source = source).about(&holder.name))
    }

    /// A second entry for a skill, under another name. It follows the same source.
    pub fn alias(&mut self, original: &Entry, typed: &str) -> Result<Entry> {
        let name = valid_name(typed)?;
        let is_same_skill = |other: &Entry| {
            other.origin != Origin::Custom
                && (other.origin, &other.source, &other.path, other.name_upstream())
                    == (original.origin, &original.source, &original.path, original.name_upstream())
        };
        match self.holder(&name)? {
            Some(holder) if is_same_skill(&holder) => return Ok(holder),
            Some(_) => refuse!(
                "name_in_use",
                "The Library has a skill called {name}.",
                "Choose another alias.",
                name = name
            ),
            None => {}
        }
        let Some(head) = &original.head else {
            refuse!("not_published", "{name} is only a draft.", "Publish it first.", name = original.name);
        };
        let tree = renamed_tree(&self.repo, &head.tree, &name)?;
        let (id, head) = match &original.source {
            Some(source) => (self.free_id(source, &name)?, Head::imported(&tree)),
            None if original.origin == Origin::Builtin => {
                (format!("builtin:{name}"), Head { tree, ..head.clone() })
            }
            None => {
                return self.add_own_version(&name, &tree, &format!("A copy of {}.", original.name), None);
            }
        };
        let upstream_name = Some(original.name_upstream().to_owned());
        let entry = Entry { id, name, upstream_name, head: Some(head.clone()), ..original.clone() };
        self.add_version(&entry, &head, self.head_version(original)?.unwrap_or_else(Version::default))?;
        self.put(&entry)?;
        // One that lost its name to another source goes on under the alias alone.
        if self.holder(&original.name)?.is_some_and(|it| it.origin == original.origin && it.id != original.id)
        {
            self.delete::<Entry>(&original.id)?;
        }
        Ok(entry)
    }

    /// Names the projects that declare one of these skills and will not get it any more.
    pub fn warn_of_projects_without(&mut self, names: &[String]) -> Result<()> {
        let scopes = self.scopes()?;
        for (project, manifest) in scopes.manifests() {
            for name in names.iter().filter(|name| manifest.skills.contains_key(*name)) {
                if self.state.get::<Install>(name)?.is_none() || self.holder(name)?.is_none() {
                    let (message, hint) = (
                        "{project} declares {name}, and no longer gets it.",
                        "Undo, or take it out of the project.",
                    );
                    let problem = problem!(
                        "still_declared",
                        message,
                        hint,
                        project = scopes.project_id(project),
                        name = name
                    );
                    self.warn(problem.about(name).at(project));
                }
            }
        }
        Ok(())
    }
}

pub fn core_is_global(name: &str) -> Problem {
    let hint = "Disable it, or give it another category.";
    problem!("core_is_global", "{name} is a core skill, and those are always global.", hint, name = name)
        .about(name)
}
