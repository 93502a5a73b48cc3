//! The user's own remote, which keeps their machines alike.
//!
//! A sync fetches, merges into the Library under the lock, and then pushes what the Library has come to.

mod labelling;
mod layout;
mod merge;
mod merge_commit;
mod privacy;
mod renames;
mod rivals;
mod sync_base;
mod synced_skill;
mod take;
mod teams;

pub use sync_base::{compare_all_again, has_unsent, is_paused, start_afresh};

use super::branch::{Branch, Pushed};
use super::{ATTEMPTS, Exchange, always_behind};
use crate::Result;
use crate::library::remotes::Remote;
use crate::write::Call;
use rivals::Answers;
use sync_base::SyncBase;

pub fn sync(call: &Call, remote: &Remote) -> Result<Exchange> {
    let mut exchange = Exchange::default();
    match (merge_and_push(call, remote, &mut exchange), &mut exchange.outcome) {
        // What came in has been taken, so the user must hear of both.
        (Err(error), Some(outcome)) => outcome.failures.insert(0, error.into_problem()),
        (result, _) => result?,
    }
    Ok(exchange)
}

fn merge_and_push(call: &Call, remote: &Remote, exchange: &mut Exchange) -> Result<()> {
    let library = call.library();
    let branch = Branch::of(call, remote);
    let mut answers = Answers::new();
    for _ in 0..ATTEMPTS {
        let tip = branch.fetch()?;
        let mut followed = privacy::follow_purges(call, remote, tip.as_deref())?;
        for (name, outcome) in renames::follow_renames(call, remote, tip.as_deref())? {
            exchange.received.push(name);
            followed.push(outcome);
        }
        let mut round = merge_commit::run(call, remote, tip.clone(), &answers)?;
        while !round.open.is_empty() {
            rivals::ask_sources(call, round.open, &mut answers)?;
            round = merge_commit::run(call, remote, tip.clone(), &answers)?;
        }
        exchange.received.extend(round.received);
        exchange.received.sort();
        exchange.received.dedup();
        for mut outcome in followed.into_iter().chain(round.outcome) {
            if let Some(earlier) = exchange.outcome.take() {
                outcome.add_earlier(earlier);
            }
            exchange.outcome = Some(outcome);
        }
        if let Some(commit) = round.commit.filter(|_| !call.options.dry_run) {
            if branch.push(&commit)? == Pushed::Behind {
                continue;
            }
            let mut sync_base = SyncBase::of(library, remote)?;
            sync_base.confirm(library, &commit)?;
            library.state.put_unlogged(&sync_base)?;
        }
        exchange.sent = round.sent;
        return Ok(());
    }
    Err(always_behind(remote))
}
