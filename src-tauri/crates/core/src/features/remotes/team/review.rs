//! The user's pull requests: opening them, and learning what became of them.

use super::send::Outbox;
use super::store::{Reviews, Store};
use crate::Result;
use crate::api::{Code, Problem};
use crate::library::privacy::leaving;
use crate::library::remotes::Remote;
use crate::library::teams::pulls::{self, Pull, PullState};
use crate::write::Call;

pub fn reviews_of<'s>(store: &'s dyn Store, remote: &Remote) -> Result<&'s dyn Reviews> {
    let message = phrase!("{team} is a bucket, which has no pull requests.");
    let refusal =
        || problem!(Code::NoReview, message, "Review needs a git repository.", team = remote.id).into();
    store.reviews().ok_or_else(refusal)
}

/// Gives the branch that has these changes, and adds to `told` what the user should do.
pub fn propose(
    call: &Call,
    remote: &Remote,
    reviews: &dyn Reviews,
    outbox: &Outbox,
    told: &mut Vec<Problem>,
) -> Result<Pull> {
    let library = call.library();
    let earlier = pulls::pulls(library, &remote.team_key())?;
    let open: Vec<_> = earlier.iter().filter(|pull| pull.state == PullState::Open).cloned().collect();
    let asks_the_same = |pull: &&Pull| {
        outbox.changes.iter().all(|change| change.added.is_none() && pull.changes.contains(&change.wording))
    };
    if let Some(same) = open.iter().find(asks_the_same) {
        told.push(same.notice());
        return Ok(same.clone());
    }
    let pull = reviews.propose(outbox, &open)?;
    if call.options.dry_run {
        return Ok(pull);
    }
    library.state.put_unlogged(&pull)?;
    told.push(pull.notice());
    for (name, tree) in &pull.versions {
        leaving::note_departure(library, name, tree, &remote.url)?;
    }
    for mut old in earlier.into_iter().filter(|old| old.branch != pull.branch) {
        let count = old.versions.len();
        old.versions.retain(|name, _| !pull.versions.contains_key(name));
        if old.versions.len() == count {
            continue;
        }
        if old.state == PullState::Open {
            let message = phrase!("The branch {branch} has an earlier version, and can no longer be merged.");
            told.push(
                problem!(Code::ReviewEnded, message, "Close its pull request.", branch = old.branch).note(),
            );
        }
        if old.versions.is_empty() {
            library.state.delete_unlogged(&old)?
        } else {
            library.state.put_unlogged(&old)?
        }
    }
    Ok(pull)
}

/// Notes which of the user's branches were merged or deleted, and tells of them.
pub fn settle(call: &Call, remote: &Remote, reviews: &dyn Reviews) -> Result<Vec<Problem>> {
    let library = call.library();
    let mut told = Vec::new();
    for pull in pulls::pulls(library, &remote.team_key())?.into_iter().filter(|_| !call.options.dry_run) {
        let ended = |message| problem!(Code::ReviewEnded, message, "", branch = pull.branch).note();
        if reviews.is_merged(&pull)? {
            told.push(ended(phrase!("The branch {branch} was merged.")));
            library.state.delete_unlogged(&pull)?;
        } else if pull.state == PullState::Open && !reviews.has_branch(&pull)? {
            told.push(ended(phrase!("The branch {branch} was deleted without a merge.")));
            library.state.put_unlogged(&Pull { state: PullState::Closed, ..pull })?;
        }
    }
    Ok(told)
}
