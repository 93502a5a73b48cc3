//! Libraries that a team shares. A skill stays private until it is shared, and then only its versions leave.

mod bucket;
mod catalogue;
mod lineage;
mod list;
mod locks;
mod purging;
mod receive;
mod records;
mod repository;
mod send;
mod store;
mod undoing;
mod visit;
pub mod warnings;

pub use bucket::Bucket;
pub use catalogue::{EVERYONE, Listed, Withdrawn};
pub use locks::{fetch_again, obtain};
pub use receive::receive;
pub use records::{Membership, Provided, Request, Sharing, Team, TeamSkill, Wish, entry_id, team_of};
pub use send::{BEHIND, not_in_team};
pub use undoing::leave;
pub use visit::Visit;

use super::{Exchange, Remote};
use crate::api::{self, FixKind, Problem};
use crate::privacy::leaving;
use crate::recovery::unless_damaged;
use crate::state::Entry;
use crate::{Call, Error, Result, Yard};
use std::collections::BTreeSet;

/// Then what the user asks for is recorded, and goes with the next sync.
pub fn is_offline(error: &Error) -> bool {
    ["offline", "remote_busy"].contains(&error.problem().code.as_str())
}

/// Any other trouble is one skill's, and stops no other.
fn ends_the_sync(error: &Error) -> bool {
    ["offline", "cancelled", "empty_remote", "rewound_remote", "newer_format", "invalid_remote"]
        .contains(&error.problem().code.as_str())
}

impl Visit<'_> {
    /// Sends the versions of `entry` that the team lacks, and returns their numbers there.
    pub fn share(&mut self, entry: &Entry) -> Result<Vec<u64>> {
        let call = self.call;
        let listed = self.catalogue.skills.get(&entry.name).cloned().unwrap_or_default();
        let sent = self.change(&entry.name, |outbox| outbox.share(call, entry))?;
        for (version, _) in call.lineage(entry, &listed)?.unsent.iter().filter(|_| !sent.is_empty()) {
            let objection = unless_damaged(leaving::objection(call, &entry.name, &version.head()))?.flatten();
            self.left_behind.extend(objection.map(Problem::warning));
        }
        Ok(sent)
    }

    /// Sends the requests about one skill that wait, and then those in `new`.
    pub fn request(&mut self, name: &str, new: &[Request]) -> Result<()> {
        let mut waiting = self.call.requests(&self.team.key)?;
        waiting.retain(|request| request.name == name);
        let all = || waiting.iter().chain(new).filter(|request| request.name == name);
        self.change(name, |outbox| all().try_for_each(|request| outbox.grant(request)))?;
        let sent = waiting.iter().filter(|_| !self.call.options.dry_run);
        sent.into_iter().try_for_each(|request| self.call.state.delete_unlogged(request))
    }
}

pub fn has_unsent(yard: &Yard, remote: &Remote) -> Result<bool> {
    let key = remote.team_key();
    let unsent =
        yard.sharings(&key)?.iter().map(|sharing| yard.unsent(sharing)).collect::<Result<Vec<_>>>()?;
    Ok(!unsent.concat().is_empty() || !yard.requests(&key)?.is_empty())
}

pub fn sync(call: &Call, remote: &Remote) -> Result<Exchange> {
    let mut visit = Visit::begin(call, remote)?;
    let told = visit.take_in_hand_made()?;
    let (mut sent, mut failures) = (BTreeSet::new(), Vec::<Problem>::new());
    for Sharing { name, entry, .. } in call.sharings(&visit.team.key)? {
        let Some(entry) = call.state.get::<Entry>(&entry)? else { continue };
        match visit.share(&entry) {
            Ok(numbers) => sent.extend((!numbers.is_empty()).then_some(name)),
            Err(error) if ends_the_sync(&error) => return Err(error),
            // What to do about it is known once their version has arrived.
            Err(error) if error.problem().code == BEHIND => {}
            Err(error) => {
                let stop = api::StopSharing { skill: name.clone(), team: Some(remote.id.clone()) };
                failures.push(error.into_problem().about(&name).with_fix(FixKind::StopSharing, stop));
            }
        }
    }
    for name in call.requests(&visit.team.key)?.into_iter().map(|it| it.name).collect::<BTreeSet<_>>() {
        // A mark that was meant for the user's skill must not fall on a stranger's of that name.
        if failures.iter().any(|failure| failure.skill.as_ref() == Some(&name)) {
            continue;
        }
        match visit.request(&name, &[]) {
            Ok(()) => drop(sent.insert(name)),
            Err(error) if ends_the_sync(&error) => return Err(error),
            Err(error) => failures.push(error.into_problem().about(&name)),
        }
    }
    let (mut outcome, received) = receive(&mut visit, told)?;
    for sharing in call.sharings(&visit.team.key)? {
        outcome.warnings.extend(warnings::held_back(call, &sharing)?);
    }
    outcome.warnings.retain(|warning| failures.iter().all(|failure| failure.message != warning.message));
    outcome.failures.extend(failures);
    Ok(Exchange { outcome: Some(outcome), received, sent: sent.into_iter().collect() })
}
