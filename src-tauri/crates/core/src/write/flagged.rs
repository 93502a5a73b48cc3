//! The one place that decides whether the user is asked about the flagged versions that an operation brings.

use super::Transaction;
use crate::Result;
use crate::api::{self, ApprovalRequest, Direction, Fix, FixKind, OnFlagged, Operation, Problem};
use crate::folders::Scopes;
use crate::rights::told;
use crate::state::Install;

pub const FLAGGED: &str = "flagged";

impl Transaction<'_> {
    /// Whether the user chose to go on without this skill. If so, the outcome says that.
    pub fn leaves_out(&mut self, name: &str) -> bool {
        let is_left_out = self.is_declined(name);
        if is_left_out {
            let note = problem!("flagged_left_out", "{name} is flagged, and was left out.", "", name = name);
            self.warn(note.note().about(name));
        }
        is_left_out
    }

    fn is_declined(&self, name: &str) -> bool {
        matches!(&self.on_flagged, OnFlagged::LeaveOut(names) if names.iter().any(|it| it == name))
    }

    /// Accepts the findings that this operation brings to a name, or keeps them for the question. Those of
    /// any other version that waits go on waiting.
    pub(super) fn settle_findings(&mut self, scopes: &Scopes, name: &str, is_new: bool) -> Result<()> {
        let is_users_wish = self.is_users_choice() && self.direction == Direction::Did;
        if !is_users_wish || self.on_flagged == OnFlagged::Hold || self.is_declined(name) {
            return Ok(());
        }
        for request in self.brought(scopes, name, is_new)? {
            if request.findings.is_empty() {
                continue;
            }
            if self.has_consent_to(&request) {
                self.accept_findings(name, &request.tree)?;
            } else if self.on_flagged == OnFlagged::Accept {
                self.accept_findings(name, &request.tree)?;
                self.warn(flagged(&request));
            } else {
                self.flagged.push(request);
            }
        }
        Ok(())
    }

    /// The versions of a name that wait because of this operation, or that the user asks for with it.
    fn brought(&self, scopes: &Scopes, name: &str, is_new: bool) -> Result<Vec<ApprovalRequest>> {
        let latest = self.latest(name)?;
        let before = self.earlier.get(name).map(|entries| entries.first().and_then(|it| it.head.clone()));
        let has_moved = before.is_some_and(|before| before != latest);
        let is_asked_for = self.demanded.contains(name)
            || self.insisted.contains(name) && self.on_flagged != OnFlagged::Accept;
        let mut requests = self.waiting(scopes, name, has_moved && !self.keeps_locks)?;
        if let Some(project) = &self.project {
            requests.retain(|request| request.projects.contains(project));
        } else if !is_new && !has_moved {
            requests.retain(|request| request.global && is_asked_for);
        } else if let Some(latest) = latest
            && self.state.get::<Install>(name)?.is_some()
            && requests.iter().all(|request| request.tree != latest.tree)
        {
            // Nobody gets it for now, but a switch or an unpin would hand it out.
            requests.push(ApprovalRequest {
                more: None,
                global: false,
                ..self.request(name, &latest, None)?
            });
        }
        Ok(requests)
    }

    /// [`crate::Yard::run_with`] makes the fixes the refused operation, tried again.
    pub(super) fn question_about_flagged(&self) -> Option<Problem> {
        let mut question = match &self.flagged[..] {
            [] => return None,
            [only] => flagged(only),
            all => problem!(FLAGGED, "{count} of these skills are flagged.", "", count = all.len())
                .with_details(all.iter().map(flagged).collect()),
        };
        let again = |kind, approves| Fix {
            kind,
            operation: self.call.action.to_owned(),
            request: serde_json::Value::Null,
            move_aside: false,
            approves,
        };
        question.fixes.push(again(FixKind::Approve, self.flagged.clone()));
        if self.can_go_on_without_flagged() {
            question.fixes.push(again(FixKind::LeaveOut, Vec::new()));
        }
        Some(question)
    }

    fn can_go_on_without_flagged(&self) -> bool {
        let is_flagged = |name: &String| self.flagged.iter().any(|request| request.name == *name);
        let about = if self.insisted.is_empty() { &self.touched } else { &self.insisted };
        match self.call.action {
            // These promise all or nothing.
            api::ApplyHandoff::NAME | api::SaveProject::NAME => false,
            api::SyncProject::NAME if self.keeps_locks => false,
            api::SetMembership::NAME => true,
            _ => !about.iter().all(is_flagged),
        }
    }
}

fn flagged(request: &ApprovalRequest) -> Problem {
    let message = "Version {version} of {name} has flagged lines.";
    let hint = "These are hints, not a verdict: read the lines and judge for yourself.";
    problem!(FLAGGED, message, hint, name = request.name, version = request.version)
        .about(&request.name)
        .with_details(request.findings.iter().map(told).collect())
}
