//! What this machine and the remote last agreed on, and what has changed here since.

use super::Fork;
use super::merge::{merge_choices, merge_map};
use super::shelf::{Choices, may_travel};
use super::teams::Teams;
use crate::privacy::Allowed;
use crate::remotes::Remote;
use crate::remotes::team::Provided;
use crate::rights::Accepted;
use crate::state::{Approval, Category, Entry, Install, Record, SavedRequests, Version, records};
use crate::{Result, Yard};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The kinds of record that decide what a shelf has.
const TRAVELLING: [&str; 10] = [
    Entry::KIND,
    Version::KIND,
    Install::KIND,
    Category::KIND,
    SavedRequests::KIND,
    Fork::KIND,
    Provided::KIND,
    Approval::KIND,
    Allowed::KIND,
    Accepted::KIND,
];

/// It is not logged.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Agreed {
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

records! {
    Agreed "agreed" |it| it.url.clone(), "";
    Rewind "rewind" |it| it.after.to_string(), "";
}

impl Rewind {
    pub fn choices(&self, name: &str, base: Choices) -> Choices {
        let Some([before, after]) = self.names.get(name) else { return base };
        let mut choices = merge_choices([after, before, &base], |_, _| false).0;
        // Even if that sync's push never arrived, the two sides have still not seen each other's version.
        if after.forks.keys().any(|other| !before.forks.contains_key(other)) {
            choices.skills.remove(&Entry::custom_id(name));
        }
        choices
    }

    pub fn teams(&self, base: Teams) -> Teams {
        merge_map([&self.teams[1], &self.teams[0], &base], |_, base| base.cloned())
    }
}

impl Agreed {
    pub fn of(yard: &Yard, remote: &Remote) -> Result<Self> {
        Ok(yard
            .state
            .get(&remote.url)?
            .unwrap_or_else(|| Self { url: remote.url.clone(), ..Self::default() }))
    }

    /// Takes in that the last push arrived, if `tip` shows so.
    pub fn confirm(&mut self, yard: &Yard, tip: &str) -> Result<()> {
        if let Some((commit, operation)) = self.sent.take()
            && yard.repo.leads_to(&commit, tip)?
        {
            (self.commit, self.operation) = (Some(commit), Some(operation));
        }
        Ok(())
    }

    /// Latest first.
    pub fn rewinds(&self, yard: &Yard) -> Result<Vec<Rewind>> {
        let mut rewinds = yard.state.all::<Rewind>()?;
        rewinds.retain(|rewind| rewind.url == self.url);
        rewinds.sort_by_key(|rewind| -rewind.after);
        Ok(rewinds)
    }

    /// The names that may differ from the last synced commit.
    pub fn names_to_send(&self, yard: &Yard) -> Result<BTreeSet<String>> {
        let Some(operation) = self.operation else { return yard.state.names(&TRAVELLING) };
        let each = (operation + 1..=yard.state.latest_operation()?).map(|id| touched_by(yard, id));
        Ok(each.collect::<Result<Vec<_>>>()?.concat().into_iter().chain(self.held.clone()).collect())
    }
}

fn touched_by(yard: &Yard, operation: i64) -> Result<Vec<String>> {
    let records = yard.state.changes_of(operation)?.records;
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

pub fn has_unsent(yard: &Yard, remote: &Remote) -> Result<bool> {
    let Some(operation) = Agreed::of(yard, remote)?.operation else { return Ok(true) };
    for id in (operation + 1..=yard.state.latest_operation()?).rev() {
        if !touched_by(yard, id)?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A sync in the background would bring back at once what the user has just undone.
pub fn is_paused(yard: &Yard, remote: &Remote) -> Result<bool> {
    Ok(!Agreed::of(yard, remote)?.rewinds(yard)?.is_empty())
}

/// For a change that the log does not have.
pub fn compare_all_again(yard: &Yard) -> Result<()> {
    for mut agreed in yard.state.all::<Agreed>()? {
        agreed.operation = None;
        agreed.sent = agreed.sent.map(|(commit, _)| (commit, 0));
        yard.state.put_unlogged(&agreed)?;
    }
    Ok(())
}

/// The next sync adds what each side has to the other, and takes nothing away.
pub fn start_afresh(yard: &Yard, remote: &Remote) -> Result<()> {
    let agreed = Agreed::of(yard, remote)?;
    agreed.rewinds(yard)?.iter().try_for_each(|rewind| yard.state.delete_unlogged(rewind))?;
    yard.state.delete_unlogged(&agreed)
}
