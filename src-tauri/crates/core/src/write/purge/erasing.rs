//! The part of a purge that is done on disk.

use super::search::folders_of;
use crate::Result;
use crate::deploy::folders::{aside, project_git};
use crate::library::drafts::snapshots;
use crate::library::privacy::{Purged, Rewritten, without_tokens};
use crate::library::remotes::histories;
use crate::library::{Library, test_results};
use crate::storage::files::{read_settings, rewrite_file};
use crate::storage::state::{Draft, Place};
use crate::storage::test_results::StoredTest;
use crate::storage::write_lock::WriteLock;
use skillyard_skill::SKILL_FILE;
use std::collections::{BTreeMap, BTreeSet};

/// Safe to repeat. Nothing is erased before all that named it is rewritten.
pub fn finish(library: &Library, lock: &WriteLock, name: &str) -> Result<()> {
    let purged = library.state.named::<Purged>(name)?;
    let twins = library.state.named::<Rewritten>(name)?.into_iter().map(|it| (it.from, it.to));
    let twins: BTreeMap<_, _> = twins.collect();
    // Or the file would pass for one that git has, and be deleted when its folder comes back.
    for mut aside in aside::of(&library.config, name) {
        if let Some(twin) = twins.get(&aside.work.base.tree) {
            aside.work.base.tree = twin.clone();
            aside.save()?;
        }
    }
    if purged.iter().any(|it| it.instead.is_some() && library.repo.has(&it.blob)) {
        clear_skill_files(library, name)?;
    }
    for place in library.state.named::<Place>(name)?.iter().filter(|place| place.work.is_some()) {
        let Some(project) = &place.scope else { continue };
        let base = place.work.as_ref().map(|work| library.repo.listing(&work.base.tree)).transpose()?;
        for gone in purged.iter().filter(|it| base.as_ref().is_some_and(|base| !base.contains_key(&it.path)))
        {
            project_git::untrack(&library.config, project, &place.path.join(&gone.path))?;
        }
        project_git::keep_in_step(library, project)?;
    }
    library.repo.rewrite_history(lock, &twins)?;
    if library.state.get::<Draft>(name)?.is_some() {
        // That drops the spare copy which a snapshot may have beside it.
        snapshots::snapshot(library, lock, name)?;
    }
    test_results::of(library, name)?.iter().try_for_each(StoredTest::erase_transcripts)?;
    erase(library, purged)?;
    library.repo.drop_shelves()?;
    // Its search index has every word of a version.
    library.index.wipe()
}

/// The next snapshot would store the token again.
fn clear_skill_files(library: &Library, name: &str) -> Result<()> {
    for file in folders_of(library, name)?.iter().map(|folder| folder.join(SKILL_FILE)) {
        let Ok(text) = read_settings(&file) else { continue };
        let cleared = without_tokens(&text);
        if cleared != text {
            rewrite_file(&file, &cleared)?;
        }
    }
    Ok(())
}

/// What another skill has too must stay.
fn erase(library: &Library, purged: Vec<Purged>) -> Result<()> {
    let mut blobs: BTreeSet<_> =
        purged.into_iter().map(|it| it.blob).filter(|it| library.repo.has(it)).collect();
    if !blobs.is_empty() {
        for kept in library.repo.found_in_library(&blobs)?.keys() {
            blobs.remove(kept);
        }
        histories::let_go_of_histories_with(library, &blobs)?;
    }
    library.repo.erase(&blobs)
}

/// A remote's history still has what was purged here, and a fetch brings all of that.
pub fn erase_what_came_back(library: &Library) -> Result<()> {
    let purged = library.state.all::<Purged>()?;
    if !purged.iter().any(|it| library.repo.has(&it.blob)) {
        return Ok(());
    }
    let _lock = WriteLock::take(&library.config)?;
    erase(library, purged)
}
