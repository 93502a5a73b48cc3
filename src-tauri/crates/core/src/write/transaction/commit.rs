//! From a transaction's changes to a plan, a log entry and work on disk.

use super::Transaction;
use crate::Result;
use crate::api::{Actor, EntryChange, Outcome, Wording};
use crate::deploy::folders::{Plan, Staged};
use crate::library::Library;
use crate::library::drafts::snapshots::{self, Snapshots};
use crate::library::noticing::announce;
use crate::storage::files::{flush_names, flush_records};
use crate::storage::repo::ReadyRef;
use crate::storage::state::{Heading, Record, Version};
use crate::storage::steps::{Report, Step};
use crate::storage::write_lock::WriteLock;
use crate::write::pending::{finish_staged, give_up_pending};
use crate::write::pending_steps::pending_steps;
use crate::write::reconciling::reconcile;
use crate::write::{approvals, entries, history, new_needs, planning};

/// How many skills a log entry names.
const NAMED_IN_LOG: usize = 8;

impl Transaction<'_> {
    /// Refuses what a commit would refuse, and changes nothing.
    pub fn rehearse(mut self) -> Result<()> {
        reconcile(&mut self)?;
        planning::plan(&mut self).map(drop)
    }

    pub fn commit(mut self, wording: Wording) -> Result<Outcome> {
        let waiting = reconcile(&mut self)?;
        if let Err(refusal) = approvals::hold_back(&mut self, waiting) {
            // The user is about to be asked, and a yes is for what was fetched this time.
            self.ahead = Default::default();
            if !self.is_dry_run() {
                self.library().repo.save()?;
            }
            return Err(refusal);
        }
        let plan = planning::plan(&mut self)?;
        if self.actor != Actor::Skillyard {
            let unmet = new_needs::unmet_needs(&self, &plan)?;
            self.report.warnings.extend(unmet);
        }
        planning::tell_of_contests(&mut self, &plan)?;
        let mut steps = pending_steps(&self)?;
        let entries = entries::plan_entries(&mut self, &plan.arrivals(), &mut steps)?;
        let mut outcome = foreseen(&self, wording, &plan, entries);
        if self.is_dry_run() {
            return Ok(with_report(outcome, self.report));
        }

        let staged = stage_new_folders(&mut self, &plan)?;
        let refs = save_objects(&mut self, &outcome.summary, &mut steps)?;
        outcome.operation = log(&mut self, &outcome, &steps)?;
        let library = self.library();
        self.sql.commit()?;
        library.attempts.commits.update(|commits| commits + 1);

        let done = carry_out(library, &self.lock, self.reaches_out, refs, &staged);
        let done = done.unwrap_or_else(Report::cut_short);
        announce(library);
        outcome.links.retain(|link| done.failures.iter().all(|it| it.path.as_ref() != Some(&link.path)));
        self.report.add_news(done);
        Ok(with_report(outcome, self.report))
    }
}

/// The outcome if all goes as planned, without its warnings and failures.
fn foreseen(transaction: &Transaction, wording: Wording, plan: &Plan, entries: Vec<EntryChange>) -> Outcome {
    let links = plan.changes();
    Outcome {
        operation: None,
        changed: !transaction.changes.is_empty()
            || transaction.is_irreversible
            || !links.is_empty()
            || !entries.is_empty()
            || !transaction.steps.is_empty(),
        dry_run: transaction.is_dry_run(),
        summary: wording.summary(transaction.direction).text,
        wording,
        direction: transaction.direction,
        links,
        entries,
        warnings: Vec::new(),
        failures: Vec::new(),
    }
}

fn with_report(outcome: Outcome, Report { warnings, failures }: Report) -> Outcome {
    Outcome { warnings, failures, ..outcome }
}

/// Inside the home. This is the last chance to cancel.
fn stage_new_folders(transaction: &mut Transaction, plan: &Plan) -> Result<Staged> {
    let options = transaction.call.options;
    let ahead = std::mem::take(&mut transaction.ahead);
    let mut staged = Staged::default();
    if transaction.reaches_out {
        staged = Staged::for_plan(transaction.library(), plan, ahead, options)?;
    }
    options.stop_if_cancelled()?;
    Ok(staged)
}

/// Records the operation and the steps that are left of it. Returns its number, if it can be undone.
fn log(transaction: &mut Transaction, outcome: &Outcome, steps: &[Step]) -> Result<Option<i64>> {
    let library = transaction.library();
    let mut operation = None;
    if outcome.changed {
        let heading = heading(transaction, &outcome.wording);
        let number = library.state.log(&heading, &transaction.changes)?;
        operation = heading.undoable.then_some(number);
    }
    if transaction.reaches_out && !transaction.changes.is_empty() {
        give_up_pending(library, &mut transaction.report)?;
    }
    for step in steps {
        library.state.add_pending(step)?;
    }
    Ok(operation)
}

fn carry_out(
    library: &Library,
    lock: &WriteLock,
    reaches_out: bool,
    refs: Vec<ReadyRef>,
    staged: &Staged,
) -> Result<Report> {
    flush_records()?;
    for ready in refs {
        // If one fails, a step does it again for versions, and the next write for snapshots.
        let _ = ready.put();
    }
    let done = finish_staged(library, lock, reaches_out, staged)?;
    flush_names()?;
    Ok(done)
}

/// Puts on the disk, as one pack, what the records are about to name, the commit of the new versions, and a
/// snapshot of each draft that has changed. Returns the refs to move once the records are committed.
fn save_objects(
    transaction: &mut Transaction,
    summary: &str,
    steps: &mut Vec<Step>,
) -> Result<Vec<ReadyRef>> {
    let library = transaction.library();
    library.repo.claim_named_in(&(&transaction.changes, &steps))?;
    let mut snapshots = Snapshots::default();
    if transaction.reaches_out {
        snapshots = snapshots::snapshots_due(library, &transaction.lock).unwrap_or_else(Snapshots::failed);
    }
    let mut tips = Vec::from_iter(snapshots.tip.take());
    let versions = transaction.edits::<Version>()?.into_iter().filter_map(|edit| Some(edit.after?.key()));
    let versions: Vec<_> = versions.collect();
    if !versions.is_empty() {
        // If this fails, the step tries again and says why.
        let tip = history::next_commit(library, &transaction.lock, summary, &versions).ok().flatten();
        let saved = tip.as_ref().map(|tip| tip.commit.to_string());
        // Last, so that the ref's name is flushed along with those of the folders.
        steps.push(Step::Commit { summary: summary.to_owned(), versions, saved });
        tips.extend(tip);
    }
    let refs = library.repo.save_for(tips)?;
    snapshots.remember(library);
    transaction.report.warnings.extend(snapshots.warnings);
    Ok(refs)
}

fn heading(transaction: &Transaction, wording: &Wording) -> Heading {
    let mut skills = transaction.affected.subjects();
    skills.extend(transaction.changes.drafts.keys().cloned());
    Heading {
        time: (transaction.library().config.clock)(),
        action: transaction.call.action.to_owned(),
        actor: transaction.actor,
        wording: wording.clone(),
        direction: transaction.direction,
        skills: skills.into_iter().take(NAMED_IN_LOG).collect(),
        undoable: (transaction.actor != Actor::Skillyard || transaction.call.options.in_background)
            && !transaction.changes.is_empty(),
    }
}
