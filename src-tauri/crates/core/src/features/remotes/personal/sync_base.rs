//! What this machine and the remote last agreed on, and what has changed here since.

use super::merge::{merge_choices, merge_map};
use super::synced_skill::{Choices, may_travel};
use super::teams::Teams;
use crate::Result;
use crate::library::Library;
use crate::library::labels::Labels;
use crate::library::manual::Manual;
use crate::library::privacy::Allowed;
use crate::library::remotes::Remote;
use crate::library::rights::accepted::Accepted;
use crate::library::teams::Provided;
use crate::storage::state::{Approval, Category, Install, Record, SavedRequests, SkillRecord, Version};
use crate::write::forks::Fork;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The kinds of record that decide what a synced skill has.
const TRAVELLING: [&str; 12] = [
    SkillRecord::KIND,
    Version::KIND,
    Install::KIND,
    Category::KIND,
    Labels::KIND,
    Manual::KIND,
    SavedRequests::KIND,
    Fork::KIND,
    Provided::KIND,
    Approval::KIND,
    Allowed::KIND,
    Accepted::KIND,
];

/// It is not logged.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SyncBase {
    pub url: String,
    /// The last synced commit.
    pub commit: Option<String>,
    /// That commit has all that was done here up to this operation. None if that is not known.
    pub operation: Option<i64>,
    /// A commit that was pushed with no answer yet, and the operation that it goes up to.
    pub sent: Option<(String, i64)>,
    /// The skills of which something was held back. Each sync looks at them again.
    #[serde(default)]
    pub held: BTreeSet<String>,
}

/// What one sync changed here. The sync deletes it, so it exists only once that sync is undone. The next one
/// then brings those changes again, instead of sending their reversal to every other machine.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Rewind {
    pub url: String,
    /// The last operation before that sync.
    pub after: i64,
    /// Before and after.
    pub names: BTreeMap<String, [Choices; 2]>,
    pub teams: [Teams; 2],
}

crate::storage::state::records! {
    SyncBase "agreed" |it| it.url.clone(), "";
}

crate::storage::state::records! {
    Rewind "rewind" |it| it.after.to_string(), "";
}

impl Rewind {
    pub fn choices(&self, name: &str, base: Choices) -> Choices {
        let Some([before, after]) = self.names.get(name) else { return base };
        let mut choices = merge_choices([after, before, &base], |_, _| false).0;
        // Even if that sync's push never arrived, the two sides have still not seen each other's version.
        if after.forks.keys().any(|other| !before.forks.contains_key(other)) {
            choices.skills.remove(&SkillRecord::custom_id(name));
        }
        choices
    }

    pub fn teams(&self, base: Teams) -> Teams {
        merge_map([&self.teams[1], &self.teams[0], &base], |_, base| base.cloned())
    }
}

impl SyncBase {
    pub fn of(library: &Library, remote: &Remote) -> Result<Self> {
        Ok(library
            .state
            .get(&remote.url)?
            .unwrap_or_else(|| Self { url: remote.url.clone(), ..Self::default() }))
    }

    /// Takes in that the last push arrived, if `tip` shows so.
    pub fn confirm(&mut self, library: &Library, tip: &str) -> Result<()> {
        if let Some((commit, operation)) = self.sent.take()
            && library.repo.leads_to(&commit, tip)?
        {
            (self.commit, self.operation) = (Some(commit), Some(operation));
        }
        Ok(())
    }

    /// Latest first.
    pub fn rewinds(&self, library: &Library) -> Result<Vec<Rewind>> {
        let mut rewinds = library.state.all::<Rewind>()?;
        rewinds.retain(|rewind| rewind.url == self.url);
        rewinds.sort_by_key(|rewind| -rewind.after);
        Ok(rewinds)
    }

    /// The names that may differ from the last synced commit.
    pub fn names_to_send(&self, library: &Library) -> Result<BTreeSet<String>> {
        let Some(operation) = self.operation else { return library.state.names(&TRAVELLING) };
        let each = (operation + 1..=library.state.latest_operation()?).map(|id| touched_by(library, id));
        Ok(each.collect::<Result<Vec<_>>>()?.concat().into_iter().chain(self.held.clone()).collect())
    }
}

fn touched_by(library: &Library, operation: i64) -> Result<Vec<String>> {
    let records = library.state.changes_of(operation)?.records;
    // What a sync brought is on the remote.
    if records.get(Rewind::KIND).is_some_and(|edits| edits.values().all(|edit| edit.after.is_none())) {
        return Ok(Vec::new());
    }
    let edits = TRAVELLING.iter().filter_map(|kind| records.get(*kind)).flat_map(BTreeMap::values);
    let values = edits.filter_map(|edit| edit.after.as_ref().or(edit.before.as_ref()));
    let travelling =
        values.filter(|value| value["entry"].as_str().or(value["id"].as_str()).is_none_or(may_travel));
    Ok(travelling.filter_map(|value| value["name"].as_str().map(String::from)).collect())
}

pub fn has_unsent(library: &Library, remote: &Remote) -> Result<bool> {
    let Some(operation) = SyncBase::of(library, remote)?.operation else { return Ok(true) };
    for id in (operation + 1..=library.state.latest_operation()?).rev() {
        if !touched_by(library, id)?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A sync in the background would bring back at once what the user has just undone.
pub fn is_paused(library: &Library, remote: &Remote) -> Result<bool> {
    Ok(!SyncBase::of(library, remote)?.rewinds(library)?.is_empty())
}

/// For a change that the log does not have.
pub fn compare_all_again(library: &Library) -> Result<()> {
    for mut agreed in library.state.all::<SyncBase>()? {
        agreed.operation = None;
        agreed.sent = agreed.sent.map(|(commit, _)| (commit, 0));
        library.state.put_unlogged(&agreed)?;
    }
    Ok(())
}

/// The next sync adds what each side has to the other, and takes nothing away.
pub fn start_afresh(library: &Library, remote: &Remote) -> Result<()> {
    let agreed = SyncBase::of(library, remote)?;
    agreed.rewinds(library)?.iter().try_for_each(|rewind| library.state.delete_unlogged(rewind))?;
    library.state.delete_unlogged(&agreed)
}
