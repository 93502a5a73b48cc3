//! Giving a version up as lost.

use super::Mending;
use crate::Result;
use crate::deploy::folders::aside;
use crate::library::lost::Lost;
use crate::storage::files::{Blob, Listing};
use crate::storage::repo::Walk;
use crate::storage::state::{Draft, Offer, Place, Taken, Version, VersionRef};
use skillyard_skill::SKILL_FILE;
use std::collections::BTreeSet;

impl Mending<'_> {
    /// Records what is still missing, and points all that rested on it at what is left. Call it with the lock held.
    pub fn give_up(&self, walk: &mut Walk) -> Result<()> {
        let library = self.library;
        let mut names: BTreeSet<_> = self.damage.versions.iter().map(|(it, _)| it.name.clone()).collect();
        names.extend(self.damage.names.iter().cloned());
        let transaction = library.state.begin()?;
        let mut trees: BTreeSet<_> =
            self.damage.versions.iter().map(|(it, _)| (it.name.clone(), it.tree.clone())).collect();
        for lost in library.state.all::<Lost>()? {
            if walk.has_tree(&lost.tree)? {
                library.state.delete_unlogged(&lost)?;
            } else if !walk.has_tree(&lost.remnant)? || walk.gaps(&lost.tree)? != lost.gaps {
                trees.insert((lost.name, lost.tree));
            }
        }
        for (name, tree) in trees {
            let gaps = walk.gaps(&tree)?;
            let remnant = self.remnant(walk, &name, &tree)?;
            library.state.put_unlogged(&Lost { name, tree, gaps, remnant })?;
        }
        for name in &names {
            self.move_off_lost(walk, name)?;
        }
        self.repo.save()?;
        Ok(transaction.commit()?)
    }

    fn remnant(&self, walk: &mut Walk, name: &str, tree: &str) -> Result<String> {
        let mut others = Listing::new();
        let versions = self.library.state.named::<Version>(name)?;
        let (earlier, later) = versions.split_at(versions.iter().position(|it| it.tree == tree).unwrap_or(0));
        for other in earlier.iter().rev().chain(later) {
            if walk.has_tree(&other.tree)? {
                others = self.repo.listing(&other.tree)?;
                break;
            }
        }
        let (mut files, gaps) = walk.files_and_gaps(tree)?;
        let empty = self.repo.write(b"", false)?;
        for gap in gaps {
            if gap.is_empty() || gap.ends_with('/') {
                files.extend(others.clone().into_iter().filter(|(path, _)| path.starts_with(&gap)));
            } else {
                files.insert(gap.clone(), others.get(&gap).unwrap_or(&empty).clone());
            }
        }
        files.entry(SKILL_FILE.to_owned()).or_insert(empty);
        self.repo.write_tree(&files)
    }

    /// What a folder has of a lost file then shows as a change, and can be published.
    fn move_off_lost(&self, walk: &mut Walk, name: &str) -> Result<()> {
        let state = &self.library.state;
        let mut rebased = |base: &mut VersionRef| -> Result<bool> {
            if walk.has_tree(&base.tree)? {
                return Ok(false);
            }
            base.tree = match state.get::<Lost>(&Lost::key_of(name, &base.tree))? {
                Some(lost) => lost.remnant,
                None => self.remnant(walk, name, &base.tree)?,
            };
            Ok(true)
        };
        for mut place in state.named::<Place>(name)? {
            if place.work.as_mut().map_or(Ok(false), |work| rebased(&mut work.base))? {
                self.library.index.forget_look(&place.path)?;
                state.put_unlogged(&place)?;
            }
        }
        for mut aside in aside::of(&self.library.config, name) {
            if rebased(&mut aside.work.base)? {
                self.repo.save()?;
                aside.save()?;
            }
        }
        for taken in state.named::<Taken>(name)? {
            if !walk.has_tree(&taken.base)? || !walk.has_tree(&taken.files)? {
                state.delete_unlogged(&taken)?;
            }
        }
        for offer in state.named::<Offer>(name)? {
            for tree in offer.trees() {
                if !walk.has_tree(tree)? {
                    state.delete_unlogged(&offer)?;
                }
            }
        }
        let Some(mut draft) = state.get::<Draft>(name)? else { return Ok(()) };
        let mut is_there =
            |blob: &Option<Blob>| blob.as_ref().map_or(Ok(true), |blob| walk.has_file(&blob.id));
        for (path, mut conflict) in std::mem::take(&mut draft.conflicts) {
            if !is_there(&conflict.base)? {
                conflict.base = None;
            }
            if is_there(&conflict.theirs)? {
                draft.conflicts.insert(path, conflict);
            }
        }
        state.put_unlogged(&draft)
    }
}
