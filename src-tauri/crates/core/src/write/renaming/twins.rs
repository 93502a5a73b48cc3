//! A skill's entries and versions under its new name.

use crate::Result;
use crate::api::{Code, Origin};
use crate::library::teams::{entry_id, team_of};
use crate::library::{Library, numbering, sources};
use crate::storage::manifest::Manifest;
use crate::storage::state::{Base, LastNumber, Record, Rename, SkillRecord, Version, VersionRef};
use crate::write::Transaction;
use crate::write::versions::renamed_tree;
use std::collections::BTreeMap;

pub struct Twins {
    pub rename: Rename,
    /// By the key of the old version.
    versions: BTreeMap<String, Version>,
}

impl Twins {
    pub fn make(transaction: &mut Transaction, entries: &[SkillRecord], to: &str) -> Result<Self> {
        let is_shared = entries.iter().any(|entry| entry.origin == Origin::Team);
        let rename =
            Rename { from: entries[0].name.clone(), to: to.to_owned(), twins: BTreeMap::new(), is_shared };
        let mut twins = Self { rename, versions: BTreeMap::new() };
        for entry in entries {
            match team_of(&entry.id) {
                Some(team) => twins.find_in_team(transaction.library(), entry, entry_id(team, to))?,
                None => twins.make_entry(transaction, entry)?,
            }
        }
        Ok(twins)
    }

    fn pair(&mut self, old: &Version, new: Version) {
        self.rename.twins.insert(old.tree.clone(), new.tree.clone());
        self.versions.insert(old.key(), new);
    }

    fn find_in_team(&mut self, library: &Library, entry: &SkillRecord, id: String) -> Result<()> {
        for old in library.versions(entry)? {
            if let Some(new) = library.state.get(&Version::key_of(&id, &old.label))? {
                self.pair(&old, new);
            }
        }
        self.rename.twins.insert(entry.id.clone(), id);
        Ok(())
    }

    fn make_entry(&mut self, transaction: &mut Transaction, entry: &SkillRecord) -> Result<()> {
        let library = transaction.library();
        let name = self.rename.to.clone();
        let id = match &entry.source {
            Some(source) => sources::free_id(library, source, &name)?,
            None => SkillRecord::custom_id(&name),
        };
        self.rename.twins.insert(entry.id.clone(), id.clone());
        // Those of a skill that was removed, or of this one before an earlier rename.
        let mut leftovers = library.state.named::<Version>(&name)?;
        leftovers.retain(|version| version.entry == id);
        leftovers.iter().try_for_each(|version| transaction.delete::<Version>(&version.key()))?;
        for old in library.versions(entry)?.into_iter().rev() {
            if !library.repo.seems_intact(&old.tree) && entry.tree() != Some(&old.tree) {
                continue;
            }
            let tree = self.tree_for(library, &old, &leftovers)?;
            let label =
                if entry.source.is_some() { VersionRef::imported(&tree).label } else { old.label.clone() };
            let base = old.base.as_ref().and_then(|base| self.base(base));
            let parent = old.parent.as_ref().and_then(|parent| self.rename.twins.get(parent)).cloned();
            let new =
                Version { entry: id.clone(), name: name.clone(), label, tree, base, parent, ..old.clone() };
            transaction.put(&new)?;
            self.pair(&old, new);
        }
        if entry.origin == Origin::Custom {
            let next =
                numbering::next_number(library, &entry.name)?.max(numbering::next_number(library, &name)?);
            library.state.put_unlogged(&LastNumber { name: name.clone(), number: next - 1 })?;
        }
        let head =
            entry.head.as_ref().and_then(|head| self.versions.get(&Version::key_of(&entry.id, &head.label)));
        let upstream_name =
            Some(entry.name_upstream().to_owned()).filter(|it| entry.source.is_some() && *it != name);
        transaction.put(&SkillRecord {
            id,
            name,
            head: head.map(Version::head),
            upstream_name,
            ..entry.clone()
        })
    }

    /// A skill that is renamed back gets the very trees that it had, which locks and remotes still name.
    fn tree_for(&self, library: &Library, old: &Version, leftovers: &[Version]) -> Result<String> {
        let was_it = |it: &&Version| {
            it.time == old.time
                && renamed_tree(&library.repo, &it.tree, &old.name).is_ok_and(|tree| tree == old.tree)
        };
        match leftovers.iter().find(was_it) {
            Some(earlier) => Ok(earlier.tree.clone()),
            None => renamed_tree(&library.repo, &old.tree, &self.rename.to),
        }
    }

    /// None if it is a version of a skill that keeps the old name.
    pub fn version(&self, old: &Version) -> Option<&Version> {
        self.versions.get(&old.key())
    }

    pub fn base(&self, old: &Base) -> Option<Base> {
        let new = self.versions.get(&Version::key_of(&old.entry, &old.label))?;
        Some(Base::new(new.entry.clone(), new.label.clone(), new.tree.clone()))
    }

    pub fn head(&self, old: &VersionRef) -> VersionRef {
        let tree = self.rename.twin_of(&old.tree);
        let is_imported = old.tree.starts_with(&old.label) && old.label.len() >= 8;
        if is_imported { VersionRef::imported(&tree) } else { VersionRef { label: old.label.clone(), tree } }
    }

    pub fn pin(&self, library: &Library, pin: &str, project: Option<&Manifest>) -> Result<String> {
        let name = &self.rename.from;
        match library.labelled(name, pin)?.and_then(|old| self.version(&old).cloned()) {
            Some(new) => library.pin_for(new, project),
            None => {
                let message = phrase!("{name} is pinned at {version}, which keeps the old name.");
                refuse!(Code::Pinned, message, "Unpin it first.", name = name, version = pin)
            }
        }
    }
}
