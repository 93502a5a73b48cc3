//! From names, ids and labels to skills and versions.

use crate::api::{Code, Origin};
use crate::library::privacy::purged_trees::current_tree;
use crate::library::teams::{self, lineage};
use crate::library::{Library, lost, remotes};
use crate::storage::lockfile::Provider;
use crate::storage::manifest::Manifest;
use crate::storage::state::{Base, Category, Draft, Install, SkillRecord, Version, VersionRef};
use crate::{Error, Result};
use skillyard_skill::link_name;
use std::cmp::Reverse;

pub const DRAFT: &str = "draft";

pub const CORE: &str = "core";

/// Orders the skills of one name so that the first holds it. Of equals, the oldest comes first.
pub fn sort_by_precedence(entries: &mut [SkillRecord], install: Option<&Install>) {
    let is_chosen = |entry: &SkillRecord| install.is_some_and(|install| install.chosen == entry.id);
    let is_guest = |entry: &SkillRecord| entry.is_guest && !is_chosen(entry);
    entries.sort_by_key(|entry| {
        let is_idle = (entry.head.is_none(), teams::is_withdrawn(entry));
        let rank = if entry.follows_team { (Origin::Team, true) } else { (entry.origin, false) };
        (is_idle, is_guest(entry), rank, !is_chosen(entry), entry.nested, entry.arrival)
    });
}

impl Library {
    /// The skills of this name; the first one holds it.
    pub(crate) fn entries(&self, name: &str) -> Result<Vec<SkillRecord>> {
        let mut entries = self.state.named(name)?;
        if entries.len() > 1 {
            sort_by_precedence(&mut entries, self.state.get(name)?.as_ref());
        }
        Ok(entries)
    }

    pub(crate) fn active_skill(&self, name: &str) -> Result<Option<SkillRecord>> {
        Ok(self.entries(name)?.into_iter().next())
    }

    /// What those get who follow a name: nothing, if its team has withdrawn every version.
    pub(crate) fn latest(&self, name: &str) -> Result<Option<VersionRef>> {
        Ok(self
            .active_skill(name)?
            .filter(|holder| !teams::is_withdrawn(holder))
            .and_then(|holder| holder.head))
    }

    pub(crate) fn holds_its_name(&self, entry: &SkillRecord) -> Result<bool> {
        Ok(self.active_skill(&entry.name)?.is_some_and(|holder| holder.id == entry.id))
    }

    /// The skill with this id, or the one that holds this name.
    pub(crate) fn find(&self, skill: &str) -> Result<SkillRecord> {
        if let Some(entry) = self.state.get(skill)? {
            return Ok(entry);
        }
        let name = link_name(skill).unwrap_or_default();
        self.active_skill(&name)?.ok_or_else(|| self.unknown_skill(skill, &name))
    }

    /// Each skill once, in the order given.
    pub(crate) fn find_all(&self, skills: &[String]) -> Result<Vec<SkillRecord>> {
        if skills.is_empty() {
            refuse!(Code::NothingChosen, "No skill was named.", "Name at least one.");
        }
        let mut seen = std::collections::HashSet::new();
        let mut entries = skills.iter().map(|skill| self.find(skill)).collect::<Result<Vec<_>>>()?;
        entries.retain(|entry| seen.insert(entry.id.clone()));
        Ok(entries)
    }

    fn unknown_skill(&self, skill: &str, name: &str) -> Error {
        let entries = self.state.all::<SkillRecord>().unwrap_or_default();
        let message = phrase!("The Library has no skill called \"{name}\".");
        problem!(Code::UnknownSkill, message, "Search for it, or add its source.", name = skill)
            .or_suggest(name, entries.iter().map(|entry| entry.name.as_str()))
            .into()
    }

    /// Newest first.
    pub(crate) fn versions(&self, entry: &SkillRecord) -> Result<Vec<Version>> {
        let mut versions = self.state.named::<Version>(&entry.name)?;
        versions.retain(|version| version.entry == entry.id);
        // An older binary may bring its built-ins after a newer one did.
        versions.sort_by_cached_key(|version| {
            Reverse((semver::Version::parse(&version.label).ok(), version.order))
        });
        Ok(versions)
    }

    /// The latest version and those that led to it, newest first. Of the user's own, that leaves out one whose
    /// publish was undone, another machine's, and those of a removed skill of this name.
    pub(crate) fn ancestry(&self, entry: &SkillRecord) -> Result<Vec<Version>> {
        let mut line = Vec::<Version>::new();
        for version in self.versions(entry)? {
            let belongs = match line.last() {
                None => Some(version.head()) == entry.head,
                Some(child) => entry.origin != Origin::Custom || child.parent.as_ref() == Some(&version.tree),
            };
            line.extend(belongs.then_some(version));
        }
        Ok(line)
    }

    /// A version of any skill of this name, so that a pin outlasts shadowing.
    pub(crate) fn labelled(&self, name: &str, label: &str) -> Result<Option<Version>> {
        let label = label.strip_prefix('v').unwrap_or(label);
        if let Some(version) = self.state.get(&Version::key_of(&SkillRecord::custom_id(name), label))? {
            return Ok(Some(version));
        }
        let versions = self.state.mentioning::<Version>(Some(name), label)?;
        let found = versions.into_iter().find(|version| version.label == label || version.tree == label);
        if found.is_some() {
            return Ok(found);
        }
        let twin = current_tree(self, name, label)?;
        if twin == label { Ok(None) } else { self.labelled(name, &twin) }
    }

    /// A version with these very files, under this label if there is one.
    pub(crate) fn version_with(&self, name: &str, head: &VersionRef) -> Result<Option<Version>> {
        match self.labelled(name, &head.label)? {
            Some(version) if version.tree == head.tree => Ok(Some(version)),
            Some(version) if version.tree == current_tree(self, name, &head.tree)? => Ok(Some(version)),
            _ => self.labelled(name, &head.tree),
        }
    }

    /// The first of `entries`, which share a name, that has a version with this tree.
    pub(crate) fn owner<'a>(
        &self,
        entries: &'a [SkillRecord],
        tree: &str,
    ) -> Result<Option<&'a SkillRecord>> {
        for entry in entries {
            let tree = current_tree(self, &entry.name, tree)?;
            let tree = tree.as_str();
            let is_own = |version: &Version| version.entry == entry.id && version.tree == tree;
            if entry.tree() == Some(tree)
                || self.state.mentioning(Some(&entry.name), tree)?.iter().any(is_own)
            {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }

    /// As the user means it: the skill's own version before a namesake's, or with `TEAM/NUMBER` that team's.
    pub(crate) fn typed_version(&self, entry: &SkillRecord, label: &str) -> Result<Option<Version>> {
        let in_team = label.split_once('/').and_then(|(team, number)| {
            Some((teams::entry_id(&remotes::remote(self, team).ok()?.team_key(), &entry.name), number))
        });
        let (id, own_label) = in_team.unwrap_or((entry.id.clone(), label));
        let own = self.state.get(&Version::key_of(&id, own_label.strip_prefix('v').unwrap_or(own_label)))?;
        own.map_or_else(|| self.labelled(&entry.name, label), |own| Ok(Some(own)))
    }

    /// What a pin to `version` says, in a project or globally. A team's numbers and the user's own overlap, so it
    /// is the tree unless the label is sure to go on meaning these files, as a project's lock makes it.
    pub(crate) fn pin_for(&self, version: Version, project: Option<&Manifest>) -> Result<String> {
        let is_other = |label: &str, tree: &str| label == version.label && tree != version.tree;
        let is_unsure = match project {
            None => origin_of(&version.entry) == Origin::Team,
            Some(manifest) => manifest.lock.get(&version.name).is_some_and(|locked| {
                matches!(locked.source, Provider::Team { .. }) && is_other(&locked.version, &locked.tree)
            }),
        };
        let is_taken =
            self.labelled(&version.name, &version.label)?.is_some_and(|it| is_other(&it.label, &it.tree));
        Ok(if is_unsure || is_taken { version.tree } else { version.label })
    }

    /// A pin as people read it: the label, also where it is kept as a tree.
    pub(crate) fn pin_label(&self, name: &str, pin: Option<&String>) -> Result<Option<String>> {
        let Some(pin) = pin else { return Ok(None) };
        Ok(Some(self.labelled(name, pin)?.map_or_else(|| pin.clone(), |version| version.label)))
    }

    pub(crate) fn require_version(&self, entry: &SkillRecord, label: &str) -> Result<Version> {
        if let Some(version) = self.typed_version(entry, label)? {
            return Ok(version);
        }
        let labels: Vec<_> =
            self.versions(entry)?.into_iter().take(10).map(|version| version.label).collect();
        let hint = if labels.is_empty() {
            phrase!("Publish it first.")
        } else {
            phrase!("Its versions are {labels}.")
        };
        let message = phrase!("{name} has no version \"{label}\".");
        refuse!(
            Code::UnknownVersion,
            message,
            hint,
            name = entry.name,
            label = label,
            labels = labels.join(", ")
        );
    }

    pub(crate) fn head_version(&self, entry: &SkillRecord) -> Result<Option<Version>> {
        entry.head.as_ref().map_or(Ok(None), |head| self.state.get(&Version::key_of(&entry.id, &head.label)))
    }

    /// The user's own latest version under this name.
    pub(crate) fn own_version(&self, name: &str) -> Result<Option<Version>> {
        self.state.get(&SkillRecord::custom_id(name))?.map_or(Ok(None), |entry| self.head_version(&entry))
    }

    /// The same, unless they have gone on with their team's later versions.
    pub(crate) fn leading_version(&self, name: &str) -> Result<Option<Version>> {
        let own = self.state.get::<SkillRecord>(&SkillRecord::custom_id(name))?;
        own.filter(|own| !own.follows_team).map_or(Ok(None), |own| self.head_version(&own))
    }

    /// What the user's draft, or else their own latest version, is based on.
    pub(crate) fn own_base(&self, name: &str) -> Result<Option<Base>> {
        let recorded = match self.state.get::<Draft>(name)? {
            Some(draft) => draft.base,
            None => match self.leading_version(name)? {
                Some(version) => version.base,
                None => return Ok(None),
            },
        };
        lineage::base_among_teams(self, name, recorded)
    }

    /// The version that a draft is compared with.
    pub(crate) fn followed_by(&self, draft: &Draft) -> Result<Option<VersionRef>> {
        let own = self.state.get::<SkillRecord>(&SkillRecord::custom_id(&draft.name))?;
        let own = own.filter(|own| !own.follows_team).and_then(|own| own.head);
        let followed =
            own.or_else(|| draft.base.clone().map(|Base { label, tree, .. }| VersionRef { label, tree }));
        followed
            .map(|head| Ok(VersionRef { tree: lost::surviving(self, &draft.name, &head.tree)?, ..head }))
            .transpose()
    }

    pub(crate) fn is_global(&self, install: &Install) -> Result<bool> {
        Ok(install.global
            || self.active_skill(&install.name)?.map_or(Ok(false), |holder| self.is_core(&holder))?)
    }

    /// Whether the name is enabled, and global.
    pub(crate) fn is_global_name(&self, name: &str) -> Result<bool> {
        let install = self.state.get::<Install>(name)?.filter(|install| install.enabled);
        install.map_or(Ok(false), |install| self.is_global(&install))
    }

    pub(crate) fn is_core(&self, entry: &SkillRecord) -> Result<bool> {
        if let Some(chosen) = self.state.get::<Category>(&entry.name)? {
            return Ok(chosen.category == CORE);
        }
        let Some(tree) = entry.tree() else { return Ok(false) };
        Ok(self.index.summary(&self.repo, tree, &entry.name)?.category == CORE)
    }
}

pub fn origin_of(entry_id: &str) -> Origin {
    match entry_id.split(':').next() {
        Some("custom") => Origin::Custom,
        Some("team") => Origin::Team,
        Some("builtin") => Origin::Builtin,
        _ => Origin::Imported,
    }
}

/// The link name for a name that the user typed for something new.
pub fn valid_name(typed: &str) -> Result<String> {
    match link_name(typed) {
        Some(name) => Ok(name),
        None => refuse!(
            Code::InvalidName,
            "\"{name}\" cannot be used as a name.",
            "Use letters or digits.",
            name = typed
        ),
    }
}

pub fn names_of(entries: &[SkillRecord]) -> Vec<String> {
    entries.iter().map(|entry| entry.name.clone()).collect()
}
