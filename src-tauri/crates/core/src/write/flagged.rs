//! The one place that decides whether the user is asked about the flagged versions that an operation brings.

use super::transaction::Transaction;
use super::{Need, approvals};
use crate::Result;
use crate::api::{self, ApprovalRequest, Code, Direction, Fix, FixKind, OnFlagged, Operation, Problem};
use crate::deploy::folders::Scopes;
use crate::deploy::waiting::{self, told};
use crate::storage::state::Install;

/// Whether the user chose to go on without this skill. If so, the outcome says that.
pub fn leaves_out(transaction: &mut Transaction, name: &str) -> bool {
    let is_left_out = is_declined(transaction, name);
    if is_left_out {
        let note = problem!(Code::FlaggedLeftOut, "{name} is flagged, and was left out.", "", name = name);
        transaction.warn(note.note().about(name));
    }
    is_left_out
}

fn is_declined(transaction: &Transaction, name: &str) -> bool {
    matches!(&transaction.on_flagged, OnFlagged::LeaveOut(names) if names.iter().any(|it| it == name))
}

/// Accepts the findings that this operation brings to a name, or keeps them for the question. Those of
/// any other version that waits go on waiting.
pub fn settle_findings(
    transaction: &mut Transaction,
    scopes: &Scopes,
    name: &str,
    is_new: bool,
) -> Result<()> {
    let is_users_wish = approvals::is_users_choice(transaction) && transaction.direction == Direction::Did;
    if !is_users_wish || transaction.on_flagged == OnFlagged::Hold || is_declined(transaction, name) {
        return Ok(());
    }
    for request in brought(transaction, scopes, name, is_new)? {
        if request.findings.is_empty() {
            continue;
        }
        if approvals::has_consent_to(transaction, &request) {
            approvals::accept_findings(transaction, name, &request.tree)?;
        } else if transaction.on_flagged == OnFlagged::Accept {
            approvals::accept_findings(transaction, name, &request.tree)?;
            transaction.warn(flagged(&request));
        } else {
            transaction.flagged.push(request);
        }
    }
    Ok(())
}

/// The versions of a name that wait because of this operation, or that the user asks for with it.
fn brought(
    transaction: &Transaction,
    scopes: &Scopes,
    name: &str,
    is_new: bool,
) -> Result<Vec<ApprovalRequest>> {
    let library = transaction.library();
    let latest = library.latest(name)?;
    let before = transaction.earlier.get(name).map(|entries| entries.first().and_then(|it| it.head.clone()));
    let has_moved = before.is_some_and(|before| before != latest);
    let is_asked_for = transaction.affected.has(name, Need::Approved)
        || transaction.affected.has(name, Need::Link) && transaction.on_flagged != OnFlagged::Accept;
    let mut requests = waiting::waiting(library, scopes, name, has_moved && !transaction.keeps_locks)?;
    if let Some(project) = &transaction.project {
        requests.retain(|request| request.projects.contains(project));
    } else if !is_new && !has_moved {
        requests.retain(|request| request.global && is_asked_for);
    } else if let Some(latest) = latest
        && library.state.get::<Install>(name)?.is_some()
        && requests.iter().all(|request| request.tree != latest.tree)
    {
        // Nobody gets it for now, but a switch or an unpin would hand it out.
        requests.push(ApprovalRequest {
            more: None,
            global: false,
            ..waiting::request(library, name, &latest, None)?
        });
    }
    Ok(requests)
}

/// [`crate::Yard::run_with`] makes the fixes the refused operation, tried again.
pub fn question_about_flagged(transaction: &Transaction) -> Option<Problem> {
    let mut question = match &transaction.flagged[..] {
        [] => return None,
        [only] => flagged(only),
        all => problem!(Code::Flagged, "{count} of these skills are flagged.", "", count = all.len())
            .with_details(all.iter().map(flagged).collect()),
    };
    let again = |kind, approves| Fix {
        kind,
        operation: transaction.call.action.to_owned(),
        request: serde_json::Value::Null,
        move_aside: false,
        approves,
    };
    question.fixes.push(again(FixKind::Approve, transaction.flagged.clone()));
    if can_go_on_without_flagged(transaction) {
        question.fixes.push(again(FixKind::LeaveOut, Vec::new()));
    }
    Some(question)
}

fn can_go_on_without_flagged(transaction: &Transaction) -> bool {
    let is_flagged = |name: &String| transaction.flagged.iter().any(|request| request.name == *name);
    let about = transaction.affected.subjects();
    match transaction.call.action {
        // These promise all or nothing.
        api::ApplyHandoff::NAME | api::SaveProject::NAME => false,
        api::SyncProject::NAME if transaction.keeps_locks => false,
        api::SetMembership::NAME => true,
        _ => !about.iter().all(is_flagged),
    }
}

fn flagged(request: &ApprovalRequest) -> Problem {
    let message = phrase!("Version {version} of {name} has flagged lines.");
    let hint = phrase!("These are hints, not a verdict: read the lines and judge for yourself.");
    problem!(Code::Flagged, message, hint, name = request.name, version = request.version)
        .about(&request.name)
        .with_details(request.findings.iter().map(told).collect())
}
