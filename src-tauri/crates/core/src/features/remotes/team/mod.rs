//! Libraries that a team shares. A skill stays private until it is shared, and then only its versions leave.

pub mod send;

mod bucket;
mod following;
mod layout;
mod locks;
mod purging;
mod receive;
mod renames;
mod repository;
mod review;
mod session;
mod store;

pub use bucket::Bucket;
pub use locks::{admit_from_team, fetch_again, hear_of_withdrawals, obtain};
pub use receive::receive;
pub use session::TeamSession;
pub use store::{Change, WHOLE_TEAM};

use super::Exchange;
use crate::api::{self, Code, FixKind, Problem};
use crate::features::skills;
use crate::library::Library;
use crate::library::remotes::Remote;
use crate::library::teams::{self, Sharing, lineage, pulls};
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

/// Has all that waits for this team go by pull request.
pub fn choose_review_for_unsent(library: &Library, remote: &Remote) -> Result<()> {
    let mut team = teams::team(library, &remote.url)?;
    team.reviewed.extend(teams::requests(library, &team.key)?.into_iter().map(|request| request.name));
    for sharing in teams::sharings(library, &team.key)? {
        if !lineage::unsent(library, &sharing)?.is_empty() {
            team.reviewed.insert(sharing.name);
        }
    }
    library.state.put_unlogged(&team)
}

pub fn sync(call: &Call, remote: &Remote) -> Result<Exchange> {
    let library = call.library();
    let mut session = TeamSession::begin(call, remote)?;
    session.offer_review(api::SyncRemotes { remotes: vec![remote.id.clone()], review: true });
    session.record_merged()?;
    // First, so that what the user has not sent yet goes under the new name.
    renames::follow(&mut session)?;
    let mut sent = BTreeSet::new();
    let mut failures = Vec::<Problem>::new();
    for Sharing { name, entry, .. } in teams::sharings(library, &session.team.key)? {
        let Some(entry) = library.state.get::<SkillRecord>(&entry)? else { continue };
        if pulls::proposing(library, &session.team.key, &entry)?.is_some() {
            continue;
        }
        match session.share(&[entry]) {
            Ok((changes, _)) => sent.extend((!changes.is_empty()).then_some(name)),
            Err(error) if ends_the_sync(&error) => return Err(error),
            // What to do about it is known once their version has arrived.
            Err(error) if error.problem().code == Code::BehindTeam => {}
            Err(error) if error.problem().code == Code::ReviewChanged => {
                session.told.push(error.into_problem().warning().about(&name));
            }
            Err(error) => {
                let stop = api::StopSharing { skills: vec![name.clone()], team: Some(remote.id.clone()) };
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
        if !session.catalogue.skills.contains_key(&name)
            && pulls::is_under_review(library, &session.team.key, &name)?
        {
            continue;
        }
        match session.request(std::slice::from_ref(&name), &[]) {
            Ok(()) => drop(sent.insert(name)),
            Err(error) if ends_the_sync(&error) => return Err(error),
            Err(error) => failures.push(error.into_problem().about(&name)),
        }
    }
    let told = session.faults_by_hand();
    let (mut outcome, received) = receive(&mut session, told)?;
    for sharing in teams::sharings(library, &session.team.key)? {
        outcome.warnings.extend(skills::held_back(library, &sharing)?);
    }
    outcome.warnings.retain(|warning| failures.iter().all(|failure| failure.message != warning.message));
    outcome.failures.extend(failures);
    Ok(Exchange { outcome: Some(outcome), received, sent: sent.into_iter().collect() })
}
