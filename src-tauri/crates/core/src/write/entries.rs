//! What an operation means for MCP servers in agents' configurations.

use super::Need;
use super::transaction::Transaction;
use crate::Result;
use crate::api::{EntryChange, LinkChange, Operation, Repair};
use crate::deploy::servers::wanted::{self, OWN};
use crate::deploy::servers::{OwnEntry, Plan, notices};
use crate::storage::state::{Record, Settings};
use crate::storage::steps::{Selection, Step};

pub fn plan_entries(
    transaction: &mut Transaction,
    links: &[LinkChange],
    steps: &mut Vec<Step>,
) -> Result<Vec<EntryChange>> {
    let library = transaction.library();
    for (project, edits) in &transaction.changes.manifests {
        let removed = edits.iter().filter(|(_, edit)| edit.after.is_none());
        let names: Vec<_> = removed.map(|(name, _)| name.as_str()).collect();
        if !names.is_empty() {
            let left = notices::left_behind(library, &*transaction.scopes()?, project, &names)?;
            transaction.report.warnings.extend(left);
        }
    }
    let selection = affected_entries(transaction)?;
    if selection.is_empty() && links.is_empty() {
        return Ok(Vec::new());
    }
    let scopes = transaction.scopes()?;
    let plan = Plan::new(library, &scopes, &selection)?;
    let changes = plan.changes();
    let unapproved = notices::of_links(library, &scopes, links)?;
    transaction.report.warnings.extend(plan.report.warnings.into_iter().chain(unapproved));
    transaction.report.failures.extend(plan.report.failures);
    steps.extend((!selection.is_empty()).then_some(Step::Register(selection)));
    Ok(changes)
}

/// Those that an operation bears on.
fn affected_entries(transaction: &Transaction) -> Result<Selection> {
    let is_repair = transaction.call.action == Repair::NAME;
    let changed = |kind: &&str| transaction.changes.records.contains_key(*kind);
    let with_own = [OwnEntry::KIND, Settings::KIND].iter().any(changed);
    let mut all = wanted::all_entries(transaction.library())?;
    all.0.retain(|name| is_repair || transaction.affected.has(name, Need::Replan) || with_own && name == OWN);
    Ok(all)
}
