//! What follows from a transaction's changes: more skills to look at, records to drop, locks and approvals.

use super::transaction::Transaction;
use super::{approvals, locks, siblings};
use crate::Result;
use crate::api::{ApprovalRequest, Direction};
use crate::deploy::folders::wanted;
use crate::deploy::pins;
use crate::storage::state::{
    Adoption, Approval, Draft, Edit, Install, LeftAlone, OwnAgent, Project, Record, Settings, SkillRecord,
    Taken,
};

/// Draws what follows from the changes so far, and returns the versions that then wait for approval.
/// Safe to repeat.
pub fn reconcile(transaction: &mut Transaction) -> Result<Vec<ApprovalRequest>> {
    add_affected(transaction)?;
    drop_orphans(transaction)?;
    let mut waiting = lock_and_approve(transaction)?;
    let brought = siblings::follow_moves(transaction)?;
    if !brought.is_empty() {
        waiting = lock_and_approve(transaction)?;
        siblings::vendor_along(transaction, &brought)?;
    }
    Ok(waiting)
}

fn lock_and_approve(transaction: &mut Transaction) -> Result<Vec<ApprovalRequest>> {
    locks::relock(transaction)?;
    let waiting = approvals::approve_what_is_covered(transaction)?;
    if transaction.changes.records.contains_key(Approval::KIND) {
        locks::relock(transaction)?;
    }
    Ok(waiting)
}

/// Adds the skills that a change to agents or projects bears on.
fn add_affected(transaction: &mut Transaction) -> Result<()> {
    let library = transaction.library();
    if [Settings::KIND, OwnAgent::KIND].iter().any(|kind| transaction.changes.records.contains_key(*kind)) {
        transaction.affected.add_all(wanted::linkable_names(library)?);
    }
    for project in transaction.edits::<Project>()?.into_iter().filter_map(|edit| edit.after.or(edit.before)) {
        transaction.affected.add_all(wanted::names_in(library, &project.path)?);
        transaction.affected.add_all(pins::names_held(library)?);
    }
    Ok(())
}

/// Leaves no draft without a skill to show it, and no flags without a skill to hold them.
fn drop_orphans(transaction: &mut Transaction) -> Result<()> {
    let library = transaction.library();
    let entries = transaction.edits::<SkillRecord>()?.into_iter().filter(|edit| edit.after.is_none());
    let drafts = transaction.edits::<Draft>()?.into_iter().filter_map(|edit| edit.after.or(edit.before));
    let names: Vec<_> =
        entries.filter_map(|edit| Some(edit.before?.name)).chain(drafts.map(|it| it.name)).collect();
    for name in names {
        let has_draft = library.state.get::<Draft>(&name)?.is_some();
        let entries = library.entries(&name)?;
        if has_draft && entries.is_empty() {
            transaction.put(&SkillRecord::custom(&name))?;
        }
        if let Some(unpublished) = entries.iter().find(|entry| entry.head.is_none() && !has_draft) {
            transaction.delete::<SkillRecord>(&unpublished.id)?;
        }
        if entries.iter().all(|entry| entry.head.is_none()) {
            transaction.delete::<Install>(&name)?;
        }
        if !has_draft {
            transaction.delete_named::<Taken>(&name)?;
        }
    }
    if transaction.direction == Direction::Did {
        transaction.edits::<Install>()?.into_iter().try_for_each(|edit| start_afresh(transaction, edit))?;
    }
    Ok(())
}

/// An uninstalled skill forgets where it was adopted, and one that is installed again is no longer left alone.
fn start_afresh(transaction: &mut Transaction, edit: Edit<Install>) -> Result<()> {
    match (edit.before, edit.after) {
        (Some(Install { name, .. }), None) => transaction.delete_named::<Adoption>(&name),
        (None, Some(Install { name, .. })) => {
            let left = transaction.library().state.named::<LeftAlone>(&name)?;
            let mut once_managed = left.iter().filter(|it| it.was_managed);
            once_managed.try_for_each(|it| transaction.delete::<LeftAlone>(&it.key()))
        }
        _ => Ok(()),
    }
}
