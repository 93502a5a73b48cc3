//! The connections that an operation brings the need of. Every write passes here, so each asks alike.

use super::transaction::Transaction;
use crate::Result;
use crate::api::Problem;
use crate::deploy::connections::{Needs, Use, latest, needs_of, normalised, unmet};
use crate::deploy::folders::{Action, Plan, Task};
use crate::storage::manifest;
use crate::storage::state::{Edit, Install, Place, Placement, Project};
use std::collections::{BTreeMap, BTreeSet};

/// A warning for each of them that is missing.
pub fn unmet_needs(transaction: &Transaction, plan: &Plan) -> Result<Vec<Problem>> {
    let mut needs = new_needs_of_skills(transaction, plan)?;
    let added = transaction.edits::<Project>()?.into_iter().filter(|edit| edit.before.is_none());
    let added: BTreeSet<_> = added.filter_map(|edit| Some(edit.after?.path)).collect();
    for project in added.iter().chain(transaction.changes.manifest_parts.keys()) {
        let before = manifest::read(project).ok().filter(|_| !added.contains(project));
        let [before, after] = [before, transaction.manifest(project).ok()]
            .map(|it| normalised(it.unwrap_or_default().connects));
        for name in &after - &before {
            needs.entry(name).or_default().projects.insert(project.clone());
        }
    }
    unmet(transaction.library(), needs)
}

/// Of those that are turned on, given to a scope, or moved to a version that names another.
fn new_needs_of_skills(transaction: &Transaction, plan: &Plan) -> Result<BTreeMap<String, Needs>> {
    let library = transaction.library();
    let gives =
        |it: &&Task| matches!(it.action, Action::Bring { .. } | Action::Checkout { .. } | Action::Link);
    let changed: BTreeSet<_> =
        plan.tasks.iter().filter(gives).map(|it| (&it.place.name, &it.place.scope)).collect();
    let changed = &changed | &plan.recognised.iter().map(|it| (&it.name, &it.scope)).collect();
    let mut new = Vec::new();
    let mut old = Vec::new();
    for Placement { name, scope, version } in &plan.placements {
        if !changed.contains(&(name, scope)) {
            continue;
        }
        new.push(Use { name: name.clone(), tree: version.tree.clone(), project: None });
        if library.state.placed::<Place>(name, scope)?.iter().any(|place| !plan.recognised.contains(place))
            && let Some(before) = library.state.get::<Placement>(&Placement::key_of(name, scope))?
        {
            old.push(Use { name: name.clone(), tree: before.version.tree, project: None });
        }
    }
    let placed: BTreeSet<_> = plan.placements.iter().map(|placement| &placement.name).collect();
    for Edit { before, after } in transaction.edits::<Install>()? {
        let turned_on = after.filter(|it| it.enabled && before.is_none_or(|before| !before.enabled));
        if let Some(install) = turned_on.filter(|install| !placed.contains(&install.name)) {
            new.extend(latest(library, &install.name)?);
        }
    }
    let mut needs = needs_of(library, &new)?;
    let known = needs_of(library, &old)?;
    needs.retain(|name, it| known.get(name).is_none_or(|known| !it.skills.is_subset(&known.skills)));
    Ok(needs)
}
