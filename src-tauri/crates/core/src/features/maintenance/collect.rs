//! Giving back the room that the Library no longer needs.

use crate::api::{self, Code, Collected, Outcome, Wording};
use crate::config::paths::resolve;
use crate::deploy::folders::aside;
use crate::deploy::runs::live::Live;
use crate::features::usage;
use crate::library::Library;
use crate::storage::files::children;
use crate::storage::repo::Piece;
use crate::storage::state::Mark;
use crate::write::{Call, Transaction};
use crate::{Config, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs::{File, TryLockError};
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
}

impl Last {
    fn read(library: &Library) -> Result<Option<Self>> {
        Ok(library.state.get::<Mark>(LAST)?.and_then(|mark| serde_json::from_str(&mark.value).ok()))
    }

    fn note(library: &Library) -> Result<()> {
        let last = Self { time: (library.config.clock)() };
        library.state.put_unlogged(&Mark { key: LAST.to_owned(), value: serde_json::to_string(&last)? })
    }
}

pub fn collect(call: &Call, request: api::Collect) -> Result<Collected> {
    let library = call.library();
    let dry_run = call.options.dry_run;
    let mut collected = Collected::default();
    match Last::read(library)? {
        _ if !request.if_due => collected = collect_all(call, &request)?,
        Some(last) if ((library.config.clock)() - last.time).abs() >= DAY => {
            collected = collect_all(call, &request)?;
            usage::keep_up(library)?;
        }
        // A new library has nothing to collect.
        None if !dry_run => Last::note(library)?,
        _ => {}
    }
    if !collected.outcome.changed {
        let wording = wording!("There is nothing to clean up");
        let summary = wording.english();
        collected.outcome = Outcome { dry_run, summary, wording, ..collected.outcome };
    }
    Ok(collected)
}

fn collect_all(call: &Call, request: &api::Collect) -> Result<Collected> {
    let library = call.library();
    let mut collected = Collected::default();
    let dry_run = call.options.dry_run;
    let mut transaction = if request.if_due { call.begin_as(api::Actor::Skillyard)? } else { call.begin()? };
    let mut wording = wording!("Cleaned up the Library");
    if request.if_due {
        Last::note(library)?;
    } else if let Some(deleted) = set_aside_folders(&mut transaction, &request.delete, &mut collected)? {
        wording = deleted;
    }
    collected.outcome = transaction.commit(wording)?;

    // The rest needs no lock, so nobody waits for it.
    for path in leftovers(library) {
        let (bytes, age) = size_and_age(&path);
        let remove = if path.is_dir() { std::fs::remove_dir_all } else { std::fs::remove_file };
        if age > DAY as u64 && (dry_run || remove(&path).is_ok()) {
            collected.leftovers += 1;
            collected.freed_bytes += bytes;
        }
    }
    let pieces = worth_packing(library.repo.pieces(), request.if_due);
    if dry_run {
        collected.packed = pieces.iter().flat_map(|piece| &piece.ids).collect::<BTreeSet<_>>().len();
    } else if !pieces.is_empty() {
        let (packed, saved) = library.repo.repack(pieces, call.options)?;
        collected.packed = packed;
        collected.freed_bytes += saved;
    }
    collected.outcome.changed |= collected.folders.len() + collected.leftovers + collected.packed > 0;
    Ok(collected)
}

/// Held while a call may have temporary files. Their age proves nothing, since the clock may have jumped.
pub fn hold_scratch(config: &Config) -> Option<File> {
    File::open(config.scratch()).ok().filter(|folder| folder.lock_shared().is_ok())
}

/// Temporary files and folders, at a moment when no call is using any.
fn leftovers(library: &Library) -> Vec<PathBuf> {
    let folder = File::open(library.config.scratch());
    if folder.as_ref().is_ok_and(|folder| matches!(folder.try_lock(), Err(TryLockError::WouldBlock))) {
        return Vec::new();
    }
    children(&library.config.scratch()).into_iter().chain(library.repo.unfinished_files()).collect()
}

/// Lists them, and deletes those that are named by skill or path. Says so if it does.
fn set_aside_folders(
    transaction: &mut Transaction,
    delete: &[String],
    collected: &mut Collected,
) -> Result<Option<Wording>> {
    let library = transaction.library();
    let config = library.config.clone();
    let runs = Live::load(library)?;
    let is_named = |shown: &api::SetAside, typed: &String| {
        shown.name == *typed || shown.path == resolve(&config.absolute(Path::new(typed)))
    };
    let mut all = Vec::new();
    for name in aside::names(&config) {
        if !transaction.is_dry_run() {
            aside::tidy(library, &name, |aside| runs.uses(&name, &aside.scope))?;
        }
        all.extend(aside::of(&config, &name).into_iter().filter_map(|it| Some((it.shown(&name)?, it))));
    }
    if let Some(typed) = delete.iter().find(|typed| !all.iter().any(|(shown, _)| is_named(shown, typed))) {
        let hint = phrase!("`skillyard clean` lists the folders that are.");
        refuse!(Code::NotSetAside, "No folder of \"{name}\" is set aside.", hint, name = typed);
    }
    let (doomed, kept): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|(shown, _)| delete.iter().any(|typed| is_named(shown, typed)));
    if let Some((shown, _)) = doomed.iter().find(|(shown, aside)| runs.uses(&shown.name, &aside.scope)) {
        let message = phrase!("An agent is running with the folder of {name} at {path}.");
        refuse!(
            Code::HeldByRun,
            message,
            "Wait until it ends.",
            name = shown.name,
            path = shown.path.display()
        );
    }
    collected.set_aside = kept.into_iter().map(|(shown, _)| shown).collect();
    let mut names = Vec::new();
    for (shown, aside) in doomed {
        if !transaction.is_dry_run() {
            aside.delete()?;
        }
        transaction.irreversible();
        collected.freed_bytes += shown.bytes;
        collected.folders.push(shown.path);
        names.push(shown.name);
    }
    let wording = Wording::counted(
        &names,
        phrase!("Deleted the set-aside folder of {name}"),
        phrase!("Deleted {count} set-aside folders"),
    );
    Ok((!names.is_empty()).then_some(wording))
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
    let mut bytes = 0;
    let mut ages = Vec::new();
    for metadata in found {
        bytes += if metadata.is_file() { metadata.len() } else { 0 };
        ages.push(
            metadata.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default().as_secs(),
        );
    }
    (bytes, ages.into_iter().min().unwrap_or_default())
}
