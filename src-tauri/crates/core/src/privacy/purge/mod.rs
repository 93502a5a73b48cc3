//! Takes a file out of every version and snapshot of a skill.
//!
//! Each tree that has it gets a twin without it, and the records move to the twins in one commit. A pending step then
//! rewrites the repository's history and erases the content. The old trees stay, since other machines name them.

mod erasing;
mod search;
mod trees;
mod whereabouts;

pub use erasing::{erase_what_came_back, finish};
pub use trees::{current_tree, tree_at_source, without_purged};
pub use whereabouts::Whereabouts;

use super::{Allowed, Purged, Rewritten, without_tokens};
use crate::Result;
use crate::api::Origin;
use crate::catalog::origin_of;
use crate::lock::Locked;
use crate::manifest::Declared;
use crate::remotes::personal;
use crate::state::{Draft, Edit, Version};
use crate::write::{Step, Transaction};
use skillyard_skill::SKILL_FILE;
use std::collections::{BTreeMap, BTreeSet};

/// What a purge has to take out.
pub struct Purge {
    pub name: String,
    pub contents: Vec<Purged>,
    /// The trees that have any of it, and their twins.
    pub twins: BTreeMap<String, String>,
    pub spares_clean_contents: bool,
}

impl Purge {
    /// Of the file or folder at `path`: all that it ever held, or `only` these contents.
    pub fn find(
        transaction: &Transaction,
        name: &str,
        path: &str,
        only: Option<&BTreeSet<String>>,
    ) -> Result<Self> {
        let repo = &transaction.repo;
        if !transaction.is_dry_run() && transaction.state.get::<Draft>(name)?.is_some() {
            // Or the purge's own commit would keep a state that it has not seen. A failure is reported then.
            let _ = transaction.snapshot(&transaction.lock, name);
        }
        let trees = search::trees_of(transaction, name, path)?;
        let mut found = search::contents_at(transaction, name, path, trees.values())?;
        found.retain(|(_, blob)| only.is_none_or(|only| only.contains(blob)));
        let spares_clean_contents =
            only.is_none() && search::spare_mended_file(transaction, name, path, &mut found)?;
        let earlier = transaction.state.named::<Purged>(name)?;
        let mut contents = Vec::new();
        for (path, blob) in found {
            let mut purged = Purged { name: name.to_owned(), path, blob, instead: None };
            if earlier.iter().any(|it| it.path == purged.path && it.blob == purged.blob) {
                continue;
            }
            if purged.path == SKILL_FILE {
                let text = repo.read(&purged.blob)?;
                let cleared = without_tokens(&text);
                if cleared == text {
                    continue;
                }
                purged.instead = Some(repo.write(&cleared, false)?.id);
            }
            contents.push(purged);
        }
        let mut twins = BTreeMap::new();
        for (tree, mut files) in trees {
            if trees::take_out(&mut files, &contents) {
                trees::take_out(&mut files, &earlier);
                twins.insert(tree, repo.write_tree(&files)?);
            }
        }
        Ok(Self { name: name.to_owned(), contents, twins, spares_clean_contents })
    }

    pub fn versions(&self, transaction: &Transaction) -> Result<Vec<Version>> {
        let mut versions = transaction.state.named::<Version>(&self.name)?;
        versions.retain(|version| self.twins.contains_key(&version.tree));
        Ok(versions)
    }

    /// Past the log: no undo may bring it back.
    pub fn record(&self, transaction: &mut Transaction) -> Result<()> {
        let (name, state) = (&self.name, &transaction.state);
        let steps = self.relocking(transaction)?;
        let mut replacements = self.twins.clone();
        replacements
            .extend(self.contents.iter().filter_map(|it| Some((it.blob.clone(), it.instead.clone()?))));
        let mut gone = self.contents.clone();
        gone.retain(|it| it.instead.is_none());

        let mut rewritten = self.rewritten(transaction)?;
        let earlier = state.named::<Rewritten>(name)?;
        earlier.iter().try_for_each(|rewritten| state.delete_unlogged(rewritten))?;
        state.replace_ids(name, &replacements)?;
        state.forget_draft_files(name, &gone.iter().map(|it| it.blob.as_str()).collect())?;
        for mut earlier in earlier {
            earlier.to = self.twins.get(&earlier.to).unwrap_or(&earlier.to).clone();
            rewritten.insert(earlier.from.clone(), earlier);
        }
        rewritten.values().try_for_each(|rewritten| state.put_unlogged(rewritten))?;
        for purged in &self.contents {
            state.put_unlogged(purged)?;
            if let Some(allowed) = state.get::<Allowed>(&Allowed::key_of(name, &purged.path))? {
                state.delete_unlogged(&allowed)?;
            }
        }
        if let Some(mut draft) = state.get::<Draft>(name)? {
            draft.conflicts.retain(|path, _| gone.iter().all(|it| it.path != *path));
            state.put_unlogged(&draft)?;
        }
        personal::compare_all_again(transaction)?;
        transaction.steps.extend(steps);
        transaction.steps.push(Step::Purge { name: name.clone() });
        transaction.touch(name);
        transaction.irreversible();
        Ok(())
    }

    /// By the old tree.
    fn rewritten(&self, transaction: &Transaction) -> Result<BTreeMap<String, Rewritten>> {
        let others =
            self.versions(transaction)?.into_iter().filter(|it| origin_of(&it.entry) != Origin::Custom);
        let at_sources: Vec<_> = others.map(|version| version.head()).collect();
        let record = |(from, to): (&String, &String)| {
            let labels = at_sources.iter().filter(|head| head.tree == *from).map(|head| head.label.clone());
            let (name, labels_at_source) = (self.name.clone(), labels.collect());
            (from.clone(), Rewritten { name, from: from.clone(), to: to.clone(), labels_at_source })
        };
        Ok(self.twins.iter().map(record).collect())
    }

    /// A lock by which teammates fetch the version goes on naming the tree that its source has.
    fn relocking(&self, transaction: &Transaction) -> Result<Vec<Step>> {
        let (name, mut steps) = (&self.name, Vec::new());
        for (project, manifest) in transaction.scopes()?.manifests() {
            let Some(old) = manifest.locked(name).filter(|it| it.vendored.is_some() || !it.is_portable())
            else {
                continue;
            };
            let Some(twin) = self.twins.get(&old.tree) else { continue };
            let mut new = Locked { tree: twin.clone(), ..old.clone() };
            if let Some(vendored) = &mut new.vendored {
                let files = transaction.repo.listing(twin)?;
                vendored.executable.retain(|path| files.contains_key(path));
            }
            if manifest.skills[name].pin.as_ref() == Some(&old.tree) {
                let skills = [(name.clone(), Some(Declared { pin: Some(twin.clone()) }))].into();
                steps.push(Step::Manifest { project: project.clone(), skills, parts: BTreeMap::new() });
            }
            let edits = [(name.clone(), Edit { before: Some(old.clone()), after: Some(new) })].into();
            steps.push(Step::Lock { project: project.clone(), edits });
        }
        Ok(steps)
    }
}
