//! The order of a source's commits. Their dates come from their authors' clocks, so it is learnt from the
//! source itself: its tip follows all that was seen before, and its history orders the rest.

use crate::Result;
use crate::library::Library;
use crate::storage::state::{Record, SkillRecord, Source};
use serde::{Deserialize, Serialize};
use skillyard_fetch::{Fetched, Location};
use std::collections::BTreeSet;

/// The commits of one source that this machine has met, oldest first. It is not logged.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Succession {
    address: String,
    commits: Vec<String>,
}

crate::storage::state::records! {
    Succession "succession" |it| it.address.clone(), "";
}

fn succession(library: &Library, location: &Location) -> Result<Succession> {
    let address = location.address();
    Ok(library.state.get(&address)?.unwrap_or(Succession { address, commits: Vec::new() }))
}

pub fn location_of(library: &Library, entry: &SkillRecord) -> Result<Option<Location>> {
    let Some(source) = &entry.source else { return Ok(None) };
    Ok(library.state.get::<Source>(source)?.and_then(|source| source.location))
}

pub fn note_tip(library: &Library, fetched: &Fetched) -> Result<()> {
    let (Location::Git { reference, .. }, Some(tip)) = (&fetched.location, &fetched.commit) else {
        return Ok(());
    };
    let is_one_commit = reference.as_ref().is_some_and(|reference| tip.starts_with(reference));
    let mut succession = succession(library, &fetched.location)?;
    if is_one_commit || succession.commits.last() == Some(tip) {
        return Ok(());
    }
    succession.commits.retain(|commit| commit != tip);
    succession.commits.push(tip.clone());
    library.state.put_unlogged(&succession)
}

/// Whether `one` comes after `other`. None if that is not known.
pub fn is_later_commit(
    library: &Library,
    location: &Location,
    one: &str,
    other: &str,
) -> Result<Option<bool>> {
    let commits = succession(library, location)?.commits;
    let place = |wanted: &str| commits.iter().position(|commit| commit == wanted);
    Ok(place(one).zip(place(other)).map(|(one, other)| one > other))
}

/// Finds out where these commits belong. `fetch_history` is asked only if that is not known yet.
pub fn place_commits(
    library: &Library,
    location: &Location,
    commits: &BTreeSet<String>,
    fetch_history: impl FnOnce(&str) -> Result<Vec<String>>,
) -> Result<()> {
    let Location::Git { url, .. } = location else { return Ok(()) };
    let known = succession(library, location)?.commits;
    if commits.len() < 2 || commits.iter().all(|commit| known.contains(commit)) {
        return Ok(());
    }
    let mut history = fetch_history(url)?;
    let mut succession = succession(library, location)?;
    history.retain(|commit| commits.contains(commit) || succession.commits.contains(commit));
    // Those that a force-push has dropped came before all that is there now.
    succession.commits.retain(|commit| !history.contains(commit));
    succession.commits.extend(history);
    library.state.put_unlogged(&succession)
}
