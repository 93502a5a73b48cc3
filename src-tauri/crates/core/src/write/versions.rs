//! Changes to skills that several operations share.

use super::Transaction;
use crate::agents::Roster;
use crate::api::Origin;
use crate::files::Listing;
use crate::repo::Repo;
use crate::state::*;
use crate::whole::builds;
use crate::{Result, Yard};
use skillyard_skill::{Field, FieldValue, SKILL_FILE, set_field};

const CORE_LINKED: &str = "core_linked";

/// The same skill under another name. Most agents go by the name in the header.
pub fn renamed_tree(repo: &Repo, tree: &str, name: &str) -> Result<String> {
    let mut files = repo.listing(tree)?;
    for (_, blob) in files.iter_mut().filter(|(path, _)| *path == SKILL_FILE || builds::is_skill_file(path)) {
        let text = String::from_utf8_lossy(&repo.read(&blob.id)?).into_owned();
        *blob = repo.write(
            set_field(&text, Field::Name, &FieldValue::Text(name.to_owned()))?.as_bytes(),
            blob.executable,
        )?;
    }
    repo.write_tree(&files)
}

impl Yard {
    pub(crate) fn next_number(&self, name: &str) -> Result<u64> {
        Ok(self.state.get::<LastNumber>(name)?.map_or(0, |last| last.number) + 1)
    }
}

impl Transaction<'_> {
    /// Records a version of `entry` unless it has that label already. `version` needs only what is particular to it.
    pub fn add_version(&mut self, entry: &Entry, head: &Head, version: Version) -> Result<()> {
        if self.state.get::<Version>(&Version::key_of(&entry.id, &head.label))?.is_some() {
            return Ok(());
        }
        let order = match head.label.parse() {
            Ok(number) if entry.origin == Origin::Custom => number,
            _ => self.versions(entry)?.iter().map(|version| version.order).max().unwrap_or(0) + 1,
        };
        let Head { label, tree } = head.clone();
        let (time, name) = ((self.config.clock)(), entry.name.clone());
        self.put(&Version { entry: entry.id.clone(), name, label, tree, order, time, ..version })
    }

    /// Makes `tree` the next version of the user's own skill. A first one needs no install.
    pub fn add_own_version(
        &mut self,
        name: &str,
        tree: &str,
        notes: &str,
        base: Option<Base>,
    ) -> Result<Entry> {
        let parent = self.own_version(name)?.map(|version| version.tree);
        let is_first = parent.is_none();
        let number = self.number_for(name, tree)?;
        self.state.put_unlogged(&LastNumber { name: name.to_owned(), number })?;
        let head = Head { label: number.to_string(), tree: tree.to_owned() };
        let entry = Entry { head: Some(head.clone()), ..Entry::custom(name) };
        let (notes, author) = (notes.trim().to_owned(), self.config.author.clone());
        self.add_version(&entry, &head, Version { notes, author, base, parent, ..Version::default() })?;
        self.put(&entry)?;
        if is_first && self.state.get::<Install>(name)?.is_none() {
            self.welcome()?;
            self.put(&Install::new(&entry, true))?;
            self.insist_on(name);
        }
        Ok(entry)
    }

    /// Gives a name a draft, from `entry`'s latest version, unless it has one.
    pub fn open_draft(&mut self, entry: &Entry) -> Result<Draft> {
        let name = &entry.name;
        let existing = self.state.get::<Draft>(name)?;
        let own = self.own_version(name)?;
        // Files that are there are the user's, whatever the state says.
        if self.draft_files(name)?.is_empty() {
            let kept = if existing.is_some() { self.last_kept(name)? } else { None };
            let tree = own.as_ref().map(|own| own.tree.as_str()).or(entry.tree());
            let files =
                kept.map(Ok).or_else(|| tree.map(|tree| self.repo.listing(&self.surviving(name, tree)?)));
            let files = files.transpose()?.unwrap_or_default();
            crate::files::require_fit(&files)?;
            self.change_draft(name, &Listing::new(), &files);
        }
        let draft =
            existing.unwrap_or_else(|| Draft::new(name, own.map_or_else(|| entry.as_base(), |own| own.base)));
        self.put(&draft)?;
        Ok(draft)
    }

    pub fn discard_draft(&mut self, name: &str) -> Result<()> {
        match self.draft_files(name) {
            Ok(files) => self.change_draft(name, &files, &Listing::new()),
            // It is too large or cannot be read, so git cannot keep it for an undo.
            Err(_) if self.config.draft(name).is_dir() => self.move_aside(name, &self.config.draft(name))?,
            Err(error) => return Err(error),
        }
        self.delete::<Draft>(name)
    }

    /// Before the first link: fixes the default agents, since our own links would make more look detected,
    /// and installs the built-in core skills.
    pub fn welcome(&mut self) -> Result<()> {
        let is_new = !self.has_linked_core()?;
        self.welcome_back()?;
        for builtin in self.call.config.builtins.iter().filter(|_| is_new) {
            self.install_if_core(&builtin.name)?;
        }
        Ok(())
    }

    /// Like [`Self::welcome`], for a user who has chosen on another machine which core skills they want.
    pub fn welcome_back(&mut self) -> Result<()> {
        self.fix_default_agents()?;
        self.put(&Mark { key: CORE_LINKED.to_owned(), value: String::new() })
    }

    pub fn fix_default_agents(&mut self) -> Result<()> {
        if self.state.get::<Settings>("")?.is_none() {
            // Later installs rest on this, so undoing the first one leaves it.
            self.state.put_unlogged(&Roster::suggested(&self.config).settings)?;
            self.forget_scopes();
        }
        Ok(())
    }

    pub fn has_linked_core(&self) -> Result<bool> {
        Ok(self.state.get::<Mark>(CORE_LINKED)?.is_some())
    }

    pub fn install_if_core(&mut self, name: &str) -> Result<()> {
        if let Some(entry) = self.holder(name)?.filter(|entry| entry.origin == Origin::Builtin)
            && self.state.get::<Install>(name)?.is_none()
            && self.is_core(&entry)?
        {
            self.put(&Install::new(&entry, true))?;
        }
        Ok(())
    }
}
