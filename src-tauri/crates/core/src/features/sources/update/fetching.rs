//! Fetches sources again, and records what they offer.

use crate::Result;
use crate::api::{Code, Problem};
use crate::config::network::with_network;
use crate::features::sources::scan::{self, Scanned};
use crate::features::sources::upstream::{self, commits, contents, lfs, needs, skipped_reason};
use crate::library::{Library, sources};
use crate::storage::contents::is_markdown;
use crate::storage::state::{Commits, Offer, Source};
use crate::write::Call;
use skillyard_fetch::{Context, Fetched, Location};
use std::collections::HashMap;

/// Enough to hide each other's waiting, and few enough not to be throttled.
const FETCHES_AT_ONCE: usize = 4;

#[derive(Default)]
pub struct Checked {
    pub scans: Vec<Scanned>,
    /// By entry.
    commits: HashMap<String, Commits>,
    pub failures: Vec<Problem>,
}

pub fn fetch_all(call: &Call, sources: Vec<Source>) -> Result<Checked> {
    let config = &call.library().config;
    let options = call.options;
    let fetch = |location: &Location| {
        with_network(config, options, |it| skillyard_fetch::fetch_with_pointers(location, it))
    };
    let sources: Vec<_> =
        sources.into_iter().filter_map(|source| Some((source.id, source.location?))).collect();
    let mut checked = Checked::default();
    for batch in sources.chunks(FETCHES_AT_ONCE) {
        let fetched: Vec<_> = std::thread::scope(|scope| {
            let threads: Vec<_> = batch.iter().map(|(_, location)| scope.spawn(|| fetch(location))).collect();
            threads
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        for ((id, _), fetched) in batch.iter().zip(fetched) {
            match fetched.and_then(|fetched| scan_with_large_files(call, id, &fetched)) {
                Ok(scanned) => {
                    checked.commits.extend(commits::commits_in(call, &scanned)?);
                    checked.scans.push(scanned);
                }
                Err(error) => checked.failures.push(error.into_problem()),
            }
            options.stop_if_cancelled()?;
        }
    }
    Ok(checked)
}

/// Git LFS files are downloaded only once a skill in the Library turns out to lack one.
fn scan_with_large_files(call: &Call, source: &str, with_pointers: &Fetched) -> Result<Scanned> {
    let library = call.library();
    let scanned = scan_again(call, source, with_pointers)?;
    if with_pointers.large_files.is_empty() {
        return Ok(scanned);
    }
    let entries = sources::skills_from(library, source)?;
    for (entry, successor) in entries.iter().zip(upstream::successors(library, &entries, &scanned)?) {
        let offer = upstream::offer(library, entry, successor, &scanned)?;
        let mut of_siblings = needs::lacking(library, entry, &offer)?.into_iter().flat_map(|it| &it.warnings);
        if !offer.pointers.is_empty() || of_siblings.any(|warning| warning.code == Code::LfsPointer) {
            let fetch = |it: &Context| skillyard_fetch::fetch_location(&with_pointers.location, it);
            return scan_again(call, source, &with_network(&library.config, call.options, fetch)?);
        }
    }
    Ok(scanned)
}

fn scan_again(call: &Call, source: &str, fetched: &Fetched) -> Result<Scanned> {
    let mut scanned = scan::scan(call, fetched, "")?;
    scanned.source.id = source.to_owned();
    upstream::find_originals(call, source, &fetched.location)?;
    // A scan of the whole source passes over single files, which were added by their own address.
    for path in sources::skills_from(call.library(), source)?.into_iter().filter_map(|entry| entry.path) {
        if is_markdown(&path)
            && fetched.root.join(&path).is_file()
            && scanned.candidates.iter().all(|it| it.path != path)
        {
            let single = scan::scan(call, fetched, &path)?;
            scanned.candidates.extend(single.candidates);
            scanned.candidates.sort_by(|a, b| a.name.cmp(&b.name));
            scanned.skipped.extend(single.skipped);
        }
    }
    Ok(scanned)
}

/// Records what each scan offers. Returns the skills that could not be read upstream.
pub fn record(library: &Library, checked: &Checked) -> Result<Vec<Problem>> {
    let mut unreadable = Vec::new();
    for scanned in &checked.scans {
        library.state.put_unlogged(&scanned.source)?;
        contents::note_contents(library, scanned)?;
        let entries = sources::skills_from(library, &scanned.source.id)?;
        for (entry, successor) in entries.iter().zip(upstream::successors(library, &entries, scanned)?) {
            let commits = checked.commits.get(&entry.id).cloned().unwrap_or_default();
            let offer = Offer { commits, ..upstream::offer(library, entry, successor, scanned)? };
            let reason = skipped_reason(entry, scanned).filter(|_| offer.to.is_none());
            let lost = lfs::would_lose(library, &offer);
            if reason.is_none() && lost.is_empty() && offer.is_current(entry) {
                library.state.put_unlogged(&offer)?;
            } else {
                library.state.delete_unlogged(&offer)?;
            }
            if !lost.is_empty() {
                let message = phrase!(
                    "The update of {name} is held back, since it would replace a file with its Git LFS pointer."
                );
                let held = problem!(
                    Code::LfsUnavailable,
                    message,
                    "Your version stays as it is.",
                    name = entry.name
                );
                unreadable.push(held.warning().about(&entry.name).with_details(lost));
            }
            unreadable.extend(reason.map(|reason| {
                let message = phrase!("{name} cannot be read in its source. {reason}");
                let hint = phrase!("Your version stays as it is.");
                problem!(Code::UnreadableUpstream, message, hint, name = entry.name, reason = reason)
                    .warning()
                    .about(&entry.name)
            }));
        }
    }
    Ok(unreadable)
}
