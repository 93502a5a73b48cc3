//! From a transaction's changes to the steps that it leaves to do on disk.

use super::folders;
use super::transaction::Transaction;
use crate::Result;
use crate::storage::state::{Backup, Changes, Draft, Edit, Project};
use crate::storage::steps::Step;
use std::collections::{BTreeMap, BTreeSet};

/// In this order, a folder is made only once its place is free.
pub fn pending_steps(transaction: &Transaction) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    let Changes { manifests, manifest_parts, .. } = &transaction.changes;
    let added = transaction.edits::<Project>()?.into_iter().filter(|edit| edit.before.is_none());
    let mut projects: BTreeSet<_> = added.filter_map(|edit| Some(edit.after?.path)).collect();
    projects.extend(manifests.keys().chain(manifest_parts.keys()).cloned());
    steps.extend(projects.into_iter().map(|project| Step::Manifest {
        skills: manifests.get(&project).map(afters).unwrap_or_default(),
        parts: manifest_parts.get(&project).map(afters).unwrap_or_default(),
        project,
    }));
    let locks = transaction.changes.locks.clone().into_iter();
    steps.extend(locks.map(|(project, edits)| Step::Lock { project, edits }));
    let drafts = transaction.changes.drafts.iter();
    steps.extend(drafts.map(|(name, edits)| Step::draft(name, edits)));
    steps.extend(transaction.steps.iter().cloned());
    steps.extend(folders::refiling_steps(transaction));
    let backups = transaction.edits::<Backup>()?;
    steps.extend(backups.iter().filter_map(|edit| edit.after.clone()).map(Step::MoveAside));
    let moved_back = backups.into_iter().filter_map(|edit| edit.before);
    steps.extend(moved_back.filter(Backup::is_worth_moving_back).map(Step::MoveBack));
    steps.extend(transaction.changes.rename.clone().map(Step::Rename));
    if !transaction.affected.is_empty() {
        steps.push(Step::Relink { names: transaction.affected.all() });
    }
    steps.extend(folders::excluding_steps(transaction));
    let closed = transaction.edits::<Draft>()?.into_iter().filter(|edit| edit.after.is_none());
    steps.extend(closed.filter_map(|edit| Some(Step::CloseDraft { name: edit.before?.name })));
    Ok(steps)
}

fn afters<T: Clone>(edits: &BTreeMap<String, Edit<T>>) -> BTreeMap<String, Option<T>> {
    edits.iter().map(|(key, edit)| (key.clone(), edit.after.clone())).collect()
}
