//! Giving back the room that the Library no longer needs.

use crate::api::{self, Collected, Outcome};
use crate::files::children;
use crate::repo::Piece;
use crate::state::{Mark, Placement};
use crate::unused::{self, Unused};
use crate::write::{Step, Transaction};
use crate::{Call, Result, Yard, links};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const DAY: i64 = 24 * 60 * 60;

/// Unasked, packing waits for this many loose objects or small packs, and leaves larger packs alone.
const MANY_LOOSE: usize = 500;
const MANY_PACKS: usize = 16;
const SMALL_PACK_BYTES: u64 = 2 << 20;

const LAST: &str = "collected";

/// The last collection that nobody asked for.
#[derive(Serialize, Deserialize)]
struct Last {
    time: i64,
    /// An agent may still have a folder's real path, so these go only if they are unused the next time too.
    unused: BTreeSet<PathBuf>,
}

impl Last {
    fn read(yard: &Yard) -> Result<Option<Self>> {
        Ok(yard.state.get::<Mark>(LAST)?.and_then(|mark| serde_json::from_str(&mark.value).ok()))
    }

    fn note(yard: &Yard, unused: &[Unused]) -> Result<()> {
        let last =
            Self { time: (yard.config.clock)(), unused: unused.iter().map(|it| it.path.clone()).collect() };
        yard.state.put_unlogged(&Mark { key: LAST.to_owned(), value: serde_json::to_string(&last)? })
    }
}

pub fn collect(call: &Call, request: api::Collect) -> Result<Collected> {
    let dry_run = call.options.dry_run;
    let mut collected = Collected::default();
    match Last::read(call)? {
        _ if !request.if_due => collected = collect_all(call, None)?,
        Some(last) if ((call.config.clock)() - last.time).abs() >= DAY => {
            collected = collect_all(call, Some(last))?
        }
        // A new library has nothing to collect.
        None if !dry_run => Last::note(call, &[])?,
        _ => {}
    }
    if !collected.outcome.changed {
        let wording = wording!("There is nothing to clean up");
        let summary = wording.fill(&wording.message);
        collected.outcome = Outcome { dry_run, summary, wording, ..collected.outcome };
    }
    Ok(collected)
}

/// With `last`, nobody asked for it.
fn collect_all(call: &Call, last: Option<Last>) -> Result<Collected> {
    let (mut collected, dry_run) = (Collected::default(), call.options.dry_run);
    let mut transaction = if last.is_some() { call.begin_as(api::Actor::Skillyard)? } else { call.begin()? };
    let mut folders = unused::folders(&transaction)?;
    if let Some(last) = &last {
        Last::note(&transaction, &folders)?;
        folders.retain(|it| last.unused.contains(&it.path));
    }
    for folder in folders {
        call.options.stop_if_cancelled()?;
        let bytes = size_and_age(&folder.path).0;
        match take_away(&mut transaction, &folder) {
            Ok(true) => {
                collected.freed_bytes += bytes;
                collected.folders.push(folder.path);
            }
            Ok(false) => {}
            Err(error) => transaction.warn(error.into_problem()),
        }
    }
    collected.outcome = transaction.commit(wording!("Cleaned up the Library"))?;

    // The rest needs no lock, so nobody waits for it.
    for path in children(&call.config.scratch()).into_iter().chain(call.repo.unfinished_files()) {
        let (bytes, age) = size_and_age(&path);
        let remove = if path.is_dir() { std::fs::remove_dir_all } else { std::fs::remove_file };
        if age > DAY as u64 && (dry_run || remove(&path).is_ok()) {
            collected.leftovers += 1;
            collected.freed_bytes += bytes;
        }
    }
    let pieces = worth_packing(call.repo.pieces(), last.is_some());
    if dry_run {
        collected.packed = pieces.iter().flat_map(|piece| &piece.ids).collect::<BTreeSet<_>>().len();
    } else if !pieces.is_empty() {
        let (packed, saved) = call.repo.repack(pieces, call.options)?;
        collected.packed = packed;
        collected.freed_bytes += saved;
    }
    collected.outcome.changed |= collected.folders.len() + collected.leftovers + collected.packed > 0;
    Ok(collected)
}

/// False if the folder holds something that would be lost.
fn take_away(transaction: &mut Transaction, folder: &Unused) -> Result<bool> {
    let Unused { name, version, path, .. } = folder;
    let drift = folder.drift(&transaction.repo)?;
    // These files go on to whichever version the scope gets next.
    let was_last = transaction.state.named::<Placement>(name)?.iter().any(|it| it.version == *version);
    if was_last && !drift.added.is_empty() {
        return Ok(false);
    }
    if let Some(file) = drift.added.iter().find(|file| !folder.has_passed_on(file)) {
        let message = "{path} is not in use, but stays: files such as {file} were written into it.";
        let hint = "Delete the folder yourself if you do not need them.";
        let kept = problem!("folder_kept", message, hint, path = path.display(), file = file.display());
        transaction.warn(kept.about(name).at(path));
        return Ok(false);
    }
    if !drift.changed.is_empty() {
        // Only a skill that is in the Library can offer its edits as a draft.
        if transaction.holder(name)?.is_none() {
            let message = "{path} is not in use, but stays: its files were edited.";
            let hint = "Delete the folder yourself if you do not need the edits.";
            transaction
                .warn(problem!("folder_kept", message, hint, path = path.display()).about(name).at(path));
            return Ok(false);
        }
        let paths = drift.changed.keys().cloned().collect();
        transaction.steps.push(Step::Restore { name: name.clone(), version: version.clone(), paths });
        if !transaction.is_dry_run() {
            links::rescue(transaction, &transaction.lock, name, version, drift.changed)?;
        }
        transaction.warn(links::edits_waiting(name));
        return Ok(false);
    }
    if !transaction.is_dry_run() {
        // In one step, since a half-deleted folder would pass for an unpacked version.
        let bin = tempfile::tempdir_in(transaction.config.scratch())?;
        crate::files::rename(path, bin.path().join("folder"))?;
        let _ = path.parent().map(std::fs::remove_dir);
    }
    Ok(true)
}

fn worth_packing(mut pieces: Vec<Piece>, is_unasked: bool) -> Vec<Piece> {
    pieces.retain(|piece| !is_unasked || piece.bytes < SMALL_PACK_BYTES);
    let packs = pieces.iter().filter(|piece| piece.is_pack()).count();
    let (loose, (least_loose, least_packs)) =
        (pieces.len() - packs, if is_unasked { (MANY_LOOSE, MANY_PACKS) } else { (1, 2) });
    if loose >= least_loose || packs >= least_packs { pieces } else { Vec::new() }
}

/// The bytes at or under `path`, and the seconds since any of that changed, by the clock that dates files.
fn size_and_age(path: &Path) -> (u64, u64) {
    let found =
        WalkDir::new(path).follow_root_links(false).into_iter().filter_map(|it| it.ok()?.metadata().ok());
    let (mut bytes, mut ages) = (0, Vec::new());
    for metadata in found {
        bytes += if metadata.is_file() { metadata.len() } else { 0 };
        ages.push(
            metadata.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default().as_secs(),
        );
    }
    (bytes, ages.into_iter().min().unwrap_or_default())
}
