//! The part of a purge that is done on disk.

use super::search::folders_of;
use crate::files::{read_settings, rewrite_file};
use crate::folders::{aside, project_git};
use crate::privacy::{Purged, Rewritten, without_tokens};
use crate::state::{Draft, Place};
use crate::write::Lock;
use crate::{Result, Yard, remotes};
use skillyard_skill::SKILL_FILE;
use std::collections::{BTreeMap, BTreeSet};

/// Safe to repeat. Nothing is erased before all that named it is rewritten.
pub fn finish(yard: &Yard, lock: &Lock, name: &str) -> Result<()> {
    let purged = yard.state.named::<Purged>(name)?;
    let twins = yard.state.named::<Rewritten>(name)?.into_iter().map(|it| (it.from, it.to));
    let twins: BTreeMap<_, _> = twins.collect();
    // Or the file would pass for one that git has, and be deleted when its folder comes back.
    for mut aside in aside::of(&yard.config, name) {
        if let Some(twin) = twins.get(&aside.work.base.tree) {
            aside.work.base.tree = twin.clone();
            aside.save()?;
        }
    }
    if purged.iter().any(|it| it.instead.is_some() && yard.repo.has(&it.blob)) {
        clear_skill_files(yard, name)?;
    }
    for place in yard.state.named::<Place>(name)?.iter().filter(|place| place.work.is_some()) {
        let Some(project) = &place.scope else { continue };
        let base = place.work.as_ref().map(|work| yard.repo.listing(&work.base.tree)).transpose()?;
        for gone in purged.iter().filter(|it| base.as_ref().is_some_and(|base| !base.contains_key(&it.path)))
        {
            project_git::untrack(&yard.config, project, &place.path.join(&gone.path))?;
        }
        project_git::keep_in_step(yard, project)?;
    }
    yard.repo.rewrite_history(lock, &twins)?;
    if yard.state.get::<Draft>(name)?.is_some() {
        // That drops the spare copy which a snapshot may have beside it.
        yard.snapshot(lock, name)?;
    }
    erase(yard, purged)?;
    yard.repo.drop_shelves()?;
    // Its search index has every word of a version.
    yard.index.wipe()
}

/// The next snapshot would store the token again.
fn clear_skill_files(yard: &Yard, name: &str) -> Result<()> {
    for file in folders_of(yard, name)?.iter().map(|folder| folder.join(SKILL_FILE)) {
        let Ok(text) = read_settings(&file) else { continue };
        let cleared = without_tokens(&text);
        if cleared != text {
            rewrite_file(&file, &cleared)?;
        }
    }
    Ok(())
}

/// What another skill has too must stay.
fn erase(yard: &Yard, purged: Vec<Purged>) -> Result<()> {
    let mut blobs: BTreeSet<_> =
        purged.into_iter().map(|it| it.blob).filter(|it| yard.repo.has(it)).collect();
    if !blobs.is_empty() {
        for kept in yard.repo.found_in_library(&blobs)?.keys() {
            blobs.remove(kept);
        }
        remotes::let_go_of_histories_with(yard, &blobs)?;
    }
    yard.repo.erase(&blobs)
}

/// A remote's history still has what was purged here, and a fetch brings all of that.
pub fn erase_what_came_back(yard: &Yard) -> Result<()> {
    let purged = yard.state.all::<Purged>()?;
    if !purged.iter().any(|it| yard.repo.has(&it.blob)) {
        return Ok(());
    }
    let _lock = Lock::take(&yard.config)?;
    erase(yard, purged)
}
