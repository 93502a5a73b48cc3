//! The order of a source's commits. Their dates come from their authors' clocks, so it is learnt from the
//! source itself: its tip follows all that was seen before, and its history orders the rest.

use crate::scan::with_network;
use crate::state::{Entry, Record, Source, records};
use crate::{Call, Result, Yard};
use serde::{Deserialize, Serialize};
use skillyard_fetch::{Fetched, Location};
use std::collections::BTreeSet;

/// The commits of one source that this machine has met, oldest first. It is not logged.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Succession {
    address: String,
    commits: Vec<String>,
}

records! {
    Succession "succession" |it| it.address.clone(), "";
}

impl Yard {
    fn succession(&self, location: &Location) -> Result<Succession> {
        let address = location.address();
        Ok(self.state.get(&address)?.unwrap_or(Succession { address, commits: Vec::new() }))
    }

    pub(crate) fn location_of(&self, entry: &Entry) -> Result<Option<Location>> {
        let Some(source) = &entry.source else { return Ok(None) };
        Ok(self.state.get::<Source>(source)?.and_then(|source| source.location))
    }

    pub(crate) fn note_tip(&self, fetched: &Fetched) -> Result<()> {
        let (Location::Git { reference, .. }, Some(tip)) = (&fetched.location, &fetched.commit) else {
            return Ok(());
        };
        let is_one_commit = reference.as_ref().is_some_and(|reference| tip.starts_with(reference));
        let mut succession = self.succession(&fetched.location)?;
        if is_one_commit || succession.commits.last() == Some(tip) {
            return Ok(());
        }
        succession.commits.retain(|commit| commit != tip);
        succession.commits.push(tip.clone());
        self.state.put_unlogged(&succession)
    }

    /// Whether `one` comes after `other`. None if that is not known.
    pub(crate) fn is_later_commit(
        &self,
        location: &Location,
        one: &str,
        other: &str,
    ) -> Result<Option<bool>> {
        let commits = self.succession(location)?.commits;
        let place = |wanted: &str| commits.iter().position(|commit| commit == wanted);
        Ok(place(one).zip(place(other)).map(|(one, other)| one > other))
    }
}

impl Call<'_> {
    /// Finds out where these commits belong, if need be by fetching the source's history.
    pub(crate) fn place_commits(&self, location: &Location, commits: &BTreeSet<String>) -> Result<()> {
        let Location::Git { url, .. } = location else { return Ok(()) };
        let known = self.succession(location)?.commits;
        if commits.len() < 2 || commits.iter().all(|commit| known.contains(commit)) {
            return Ok(());
        }
        let mut history =
            with_network(&self.config, self.options, |it| skillyard_fetch::fetch_history(url, it))?;
        let mut succession = self.succession(location)?;
        history.retain(|commit| commits.contains(commit) || succession.commits.contains(commit));
        // Those that a force-push has dropped came before all that is there now.
        succession.commits.retain(|commit| !history.contains(commit));
        succession.commits.extend(history);
        self.state.put_unlogged(&succession)
    }
}
