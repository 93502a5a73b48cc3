//! Changing a team's library. Each change is tried at once; without a network it goes with the next sync.

use super::team::{self, TeamSession};
use super::{Exchange, exchange_with};
use crate::Result;
use crate::api::{Code, Outcome, Problem, Wording};
use crate::library::remotes::Remote;
use crate::library::teams::{self};
use crate::write::{Call, Transaction};

/// Does `work` on the skills `names` at the team's store, and then receives. Without a network, answers with a warning.
pub fn try_now(
    call: &Call,
    remote: &Remote,
    (names, review): (&[String], Option<bool>),
    work: impl FnOnce(&mut TeamSession) -> Result<()>,
) -> Result<Result<Outcome, Problem>> {
    let mut refusal = None;
    let exchange = exchange_with(call, remote, || {
        let mut session = TeamSession::begin(call, remote)?;
        match session.choose_review(names, review).and_then(|()| work(&mut session)) {
            Err(error) if team::is_offline(&error) => return Err(error),
            // That says nothing against the remote, so it is kept out of its status.
            done => refusal = done.err(),
        }
        let (outcome, received) = team::receive(&mut session, Vec::new())?;
        Ok(Exchange { outcome: Some(outcome), received, sent: Vec::new() })
    });
    match (refusal, exchange) {
        (Some(error), _) => Err(error),
        (None, Err(error)) if team::is_offline(&error) => {
            if review.is_some() && !call.options.dry_run {
                let mut team = teams::team(call.library(), &remote.url)?;
                team.choose_review(names, review);
                call.library().state.put_unlogged(&team)?;
            }
            let cause = error.problem().cause();
            Ok(Err(problem!(Code::Unsent, "{cause}", "It goes with the next sync.", cause = cause).warning()))
        }
        (None, exchange) => Ok(Ok(exchange?.outcome.unwrap_or_default())),
    }
}

/// Commits the user's own operation, and tells with it of what the contact brought.
pub fn finish(
    transaction: Transaction,
    wording: Wording,
    contact: Result<Outcome, Problem>,
) -> Result<Outcome> {
    let mut outcome = transaction.commit(wording)?;
    match contact {
        Ok(received) => {
            outcome.changed |= received.changed;
            outcome.links.extend(received.links);
            outcome.entries.extend(received.entries);
            let mut warnings = received.warnings;
            warnings.retain(|warning| outcome.warnings.iter().all(|told| told.message != warning.message));
            outcome.warnings.extend(warnings);
            outcome.failures.extend(received.failures);
        }
        Err(offline) => outcome.warnings.push(offline),
    }
    Ok(outcome)
}
