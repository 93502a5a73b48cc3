//! Takes a file out of every version and snapshot of a skill.
//!
//! Each tree that has it gets a twin without it, and the records move to the twins in one commit. A pending step then
//! rewrites the repository's history and erases the content. The old trees stay, since other machines name them.

mod erasing;
mod search;
mod whereabouts;

pub use erasing::{erase_what_came_back, finish};
pub use whereabouts::Whereabouts;

use super::call::Call;
use super::transaction::Transaction;
use crate::Result;
use crate::api::Origin;
use crate::library::drafts::snapshots;
use crate::library::privacy::purged_trees::{self, current_tree, take_out};
use crate::library::privacy::{Allowed, Purged, Rewritten, without_tokens};
use crate::library::{Library, origin_of};
use crate::storage::lockfile::Locked;
use crate::storage::manifest::Declared;
use crate::storage::state::{Draft, Edit, Version, VersionRef};
use crate::storage::steps::Step;
use crate::write::Need;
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
        let library = transaction.library();
        let repo = &library.repo;
        if !transaction.is_dry_run() && library.state.get::<Draft>(name)?.is_some() {
            // Or the purge's own commit would keep a state that it has not seen. A failure is reported then.
            let _ = snapshots::snapshot(library, &transaction.lock, name);
        }
        let trees = search::trees_of(library, name, path)?;
        let mut found = search::contents_at(library, name, path, trees.values())?;
        found.retain(|(_, blob)| only.is_none_or(|only| only.contains(blob)));
        let spares_clean_contents =
            only.is_none() && search::spare_mended_file(library, name, path, &mut found)?;
        let earlier = library.state.named::<Purged>(name)?;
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
            if purged_trees::take_out(&mut files, &contents) {
                purged_trees::take_out(&mut files, &earlier);
                twins.insert(tree, repo.write_tree(&files)?);
            }
        }
        Ok(Self { name: name.to_owned(), contents, twins, spares_clean_contents })
    }

    pub fn versions(&self, library: &Library) -> Result<Vec<Version>> {
        let mut versions = library.state.named::<Version>(&self.name)?;
        versions.retain(|version| self.twins.contains_key(&version.tree));
        Ok(versions)
    }

    /// Past the log: no undo may bring it back.
    pub fn record(&self, transaction: &mut Transaction) -> Result<()> {
        let name = &self.name;
        let state = &transaction.library().state;
        let steps = self.relocking(transaction)?;
        let mut replacements = self.twins.clone();
        replacements
            .extend(self.contents.iter().filter_map(|it| Some((it.blob.clone(), it.instead.clone()?))));
        let mut gone = self.contents.clone();
        gone.retain(|it| it.instead.is_none());

        let mut rewritten = self.rewritten(transaction.library())?;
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
        transaction.steps.extend(steps);
        transaction.steps.push(Step::Purge { name: name.clone() });
        transaction.affect(name, Need::Replan);
        transaction.irreversible();
        Ok(())
    }

    /// By the old tree.
    fn rewritten(&self, library: &Library) -> Result<BTreeMap<String, Rewritten>> {
        let others = self.versions(library)?.into_iter().filter(|it| origin_of(&it.entry) != Origin::Custom);
        let at_sources: Vec<_> = others.map(|version| version.head()).collect();
        let record = |(from, to): (&String, &String)| {
            let labels = at_sources.iter().filter(|head| head.tree == *from).map(|head| head.label.clone());
            let name = self.name.clone();
            let labels_at_source = labels.collect();
            (from.clone(), Rewritten { name, from: from.clone(), to: to.clone(), labels_at_source })
        };
        Ok(self.twins.iter().map(record).collect())
    }

    /// A lock by which teammates fetch the version goes on naming the tree that its source has.
    fn relocking(&self, transaction: &Transaction) -> Result<Vec<Step>> {
        let name = &self.name;
        let mut steps = Vec::new();
        for (project, manifest) in transaction.scopes()?.manifests() {
            let Some(old) = manifest.locked(name).filter(|it| it.vendored.is_some() || !it.is_portable())
            else {
                continue;
            };
            let Some(twin) = self.twins.get(&old.tree) else { continue };
            let mut new = Locked { tree: twin.clone(), ..old.clone() };
            if let Some(vendored) = &mut new.vendored {
                let files = transaction.library().repo.listing(twin)?;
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

/// For a tree from elsewhere, which the repository must have unless it was met before.
pub fn without_purged(call: &Call, name: &str, version: &VersionRef, purged: &[Purged]) -> Result<String> {
    let library = call.library();
    let tree = &version.tree;
    let known = current_tree(library, name, tree)?;
    if known != *tree || !library.repo.has(tree) {
        return Ok(known);
    }
    let mut files = library.repo.listing(tree)?;
    if !take_out(&mut files, purged) {
        return Ok(known);
    }
    let to = library.repo.write_tree(&files)?;
    if !call.options.dry_run {
        library.repo.save()?;
        let name = name.to_owned();
        let from = tree.clone();
        let labels_at_source = [version.label.clone()].into();
        library.state.put_unlogged(&Rewritten { name, from, to: to.clone(), labels_at_source })?;
    }
    Ok(to)
}
