//! Versions of which no copy was found. Their records stay, so no number is given out again and pins keep their
//! meaning. No agent is given one, and a folder that has one stays as it is.

use super::mend::Mending;
use crate::files::{Blob, Listing};
use crate::folders::aside;
use crate::repo::damage::Walk;
use crate::state::{Draft, Head, Offer, Place, Record, Taken, Version, records};
use crate::{Result, Yard};
use serde::{Deserialize, Serialize};
use skillyard_skill::SKILL_FILE;
use std::collections::BTreeSet;

/// It is not logged.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Lost {
    pub name: String,
    pub tree: String,
    /// As [`Walk::gaps`] gives them.
    pub gaps: Vec<String>,
    /// A tree of the files that are left, with another version's or empty ones in the gaps. Drafts and merges start
    /// from it.
    remnant: String,
}

records! {
    Lost "lost" |it| Lost::key_of(&it.name, &it.tree), &it.name;
}

impl Lost {
    pub fn key_of(name: &str, tree: &str) -> String {
        format!("{name}@{tree}")
    }
}

impl Yard {
    /// None also if an update or a sync has brought its files back.
    pub(crate) fn lost(&self, name: &str, tree: &str) -> Result<Option<Lost>> {
        let lost = self.state.get::<Lost>(&Lost::key_of(name, tree))?;
        Ok(lost.filter(|lost| !self.repo.seems_intact(&lost.tree)))
    }

    /// Nobody knows what a version asks for while some of it cannot be read, so it counts as approved by nobody.
    pub(crate) fn can_be_given(&self, name: &str, tree: &str) -> Result<bool> {
        Ok(self.lost(name, tree)?.is_none() && !self.index.is_unread(&self.repo, tree, name)?)
    }

    /// The tree itself, or what is left of it.
    pub(crate) fn surviving(&self, name: &str, tree: &str) -> Result<String> {
        Ok(self.lost(name, tree)?.map_or_else(|| tree.to_owned(), |lost| lost.remnant))
    }

    /// Whether this stands for a lost version, which [`Self::surviving`] gave it for.
    pub(crate) fn is_remnant(&self, name: &str, version: &Head) -> Result<bool> {
        for lost in self.state.named::<Lost>(name)?.iter().filter(|lost| lost.remnant == version.tree) {
            if self.labelled(name, &lost.tree)?.is_some_and(|it| it.label == version.label) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Mending<'_> {
    /// Records what is still missing, and points all that rested on it at what is left. Call it with the lock held.
    pub fn give_up(&self, walk: &mut Walk) -> Result<()> {
        let yard = self.yard;
        let mut names: BTreeSet<_> = self.damage.versions.iter().map(|(it, _)| it.name.clone()).collect();
        names.extend(self.damage.names.iter().cloned());
        let transaction = yard.state.begin()?;
        let mut trees: BTreeSet<_> =
            self.damage.versions.iter().map(|(it, _)| (it.name.clone(), it.tree.clone())).collect();
        for lost in yard.state.all::<Lost>()? {
            if walk.has_tree(&lost.tree)? {
                yard.state.delete_unlogged(&lost)?;
            } else if !walk.has_tree(&lost.remnant)? || walk.gaps(&lost.tree)? != lost.gaps {
                trees.insert((lost.name, lost.tree));
            }
        }
        for (name, tree) in trees {
            let (gaps, remnant) = (walk.gaps(&tree)?, self.remnant(walk, &name, &tree)?);
            yard.state.put_unlogged(&Lost { name, tree, gaps, remnant })?;
        }
        for name in &names {
            self.move_off_lost(walk, name)?;
        }
        self.repo.save()?;
        Ok(transaction.commit()?)
    }

    fn remnant(&self, walk: &mut Walk, name: &str, tree: &str) -> Result<String> {
        let mut others = Listing::new();
        let versions = self.yard.state.named::<Version>(name)?;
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
        let state = &self.yard.state;
        let mut rebased = |base: &mut Head| -> Result<bool> {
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
                self.yard.index.forget_look(&place.path)?;
                state.put_unlogged(&place)?;
            }
        }
        for mut aside in aside::of(&self.yard.config, name) {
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
            if !offer.to.as_ref().map_or(Ok(true), |to| walk.has_tree(&to.tree))? {
                state.delete_unlogged(&offer)?;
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
