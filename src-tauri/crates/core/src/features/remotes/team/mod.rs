//! Libraries that a team shares. A skill stays private until it is shared, and then only its versions leave.

pub mod send;

mod bucket;
mod locks;
mod purging;
mod receive;
mod renames;
mod repository;
mod session;
mod store;

pub use bucket::Bucket;
pub use locks::{admit_from_team, fetch_again, obtain};
pub use receive::receive;
pub use session::TeamSession;

use super::Exchange;
use crate::api::{self, Code, FixKind, Problem};
use crate::features::skills;
use crate::library::Library;
use crate::library::remotes::Remote;
use crate::library::teams::{self, Sharing, lineage};
use crate::storage::state::SkillRecord;
use crate::write::Call;
use crate::{Error, Result};
use std::collections::BTreeSet;

/// Then what the user asks for is recorded, and goes with the next sync.
pub fn is_offline(error: &Error) -> bool {
    [Code::Offline, Code::RemoteBusy].contains(&error.problem().code)
}

/// Any other trouble is one skill's, and stops no other.
fn ends_the_sync(error: &Error) -> bool {
    [
        Code::Offline,
        Code::Cancelled,
        Code::EmptyRemote,
        Code::RewoundRemote,
        Code::NewerFormat,
        Code::InvalidRemote,
    ]
    .contains(&error.problem().code)
}

pub fn has_unsent(library: &Library, remote: &Remote) -> Result<bool> {
    let key = remote.team_key();
    let unsent = teams::sharings(library, &key)?
        .iter()
        .map(|sharing| lineage::unsent(library, sharing))
        .collect::<Result<Vec<_>>>()?;
    Ok(!unsent.concat().is_empty() || !teams::requests(library, &key)?.is_empty())
}

pub fn sync(call: &Call, remote: &Remote) -> Result<Exchange> {
    let library = call.library();
    let mut session = TeamSession::begin(call, remote)?;
    let told = session.take_in_hand_made()?;
    // First, so that what the user has not sent yet goes under the new name.
    renames::follow(&mut session)?;
    let mut sent = BTreeSet::new();
    let mut failures = Vec::<Problem>::new();
    for Sharing { name, entry, .. } in teams::sharings(library, &session.team.key)? {
        let Some(entry) = library.state.get::<SkillRecord>(&entry)? else { continue };
        match session.share(&entry) {
            Ok(numbers) => sent.extend((!numbers.is_empty()).then_some(name)),
            Err(error) if ends_the_sync(&error) => return Err(error),
            // What to do about it is known once their version has arrived.
            Err(error) if error.problem().code == Code::BehindTeam => {}
            Err(error) => {
                let stop = api::StopSharing { skill: name.clone(), team: Some(remote.id.clone()) };
                failures.push(error.into_problem().about(&name).with_fix(FixKind::StopSharing, stop));
            }
        }
    }
    for name in
        teams::requests(library, &session.team.key)?.into_iter().map(|it| it.name).collect::<BTreeSet<_>>()
    {
        // A mark that was meant for the user's skill must not fall on a stranger's of that name.
        if failures.iter().any(|failure| failure.skill.as_ref() == Some(&name)) {
            continue;
        }
        match session.request(&name, &[]) {
            Ok(()) => drop(sent.insert(name)),
            Err(error) if ends_the_sync(&error) => return Err(error),
            Err(error) => failures.push(error.into_problem().about(&name)),
        }
    }
    let (mut outcome, received) = receive(&mut session, told)?;
    for sharing in teams::sharings(library, &session.team.key)? {
        outcome.warnings.extend(skills::held_back(library, &sharing)?);
    }
    outcome.warnings.retain(|warning| failures.iter().all(|failure| failure.message != warning.message));
    outcome.failures.extend(failures);
    Ok(Exchange { outcome: Some(outcome), received, sent: sent.into_iter().collect() })
}
