//! Plans a transaction's folders, and decides about what is in their way.

use super::repair::notices::damaged_version;
use super::transaction::Transaction;
use super::{Need, folders};
use crate::Result;
use crate::api::{Code, Direction, Problem};
use crate::deploy::folders::Plan;
use crate::deploy::folders::notices::{self};
use crate::deploy::folders::wanted::{Assignment, Target, versions};
use crate::deploy::pins;
use crate::library::lost;
use crate::storage::state::{Install, Place, Record, Version, VersionRef};
use std::collections::BTreeSet;

pub fn tell_of_contests(transaction: &mut Transaction, plan: &Plan) -> Result<()> {
    let scopes = transaction.scopes()?;
    let moving: BTreeSet<_> = plan.tasks.iter().map(|task| &task.place.name).collect();
    for name in moving {
        let news = pins::news(transaction.library(), &scopes, name)?;
        transaction.report.warnings.extend(news);
    }
    Ok(())
}

/// Plans the folders, and settles what is in their way: refuse, move aside, or warn.
pub fn plan(transaction: &mut Transaction) -> Result<Plan> {
    let library = transaction.library();
    let mut plan = folders::plan_folders(transaction)?;
    mind_damaged_versions(transaction)?;
    let mut refused = Vec::new();
    let mut has_moved = false;
    let is_about_all = transaction.affected.with(Need::Link).is_empty();
    for place in &plan.blocked {
        let is_asked_for = transaction.affected.has(&place.name, Need::Link);
        if transaction.call.options.move_aside && (is_asked_for || is_about_all) {
            transaction.move_aside(&place.name, &place.path)?;
            has_moved = true;
        } else if is_asked_for && library.state.get::<Place>(&place.key())?.is_none() {
            refused.push(notices::in_the_way(place));
        } else {
            transaction.warn(notices::left_in_the_way(place));
        }
    }
    if !refused.is_empty() {
        return Err(refusal(refused).into());
    }
    if has_moved {
        plan = folders::plan_folders(transaction)?;
    }
    // The user had these before, so an undo must leave them.
    if transaction.direction == Direction::Did && !transaction.changes.is_empty() {
        plan.recognised.iter().try_for_each(|place| folders::take_over(transaction, place))?;
    }
    folders::send_conflicts_to_drafts(transaction, &plan)?;
    plan.held.iter().for_each(|note| transaction.warn(note.clone()));
    for stuck in &plan.stuck {
        transaction.warn(notices::conflict(library, stuck));
    }
    let turned_off = transaction.edits::<Install>()?.into_iter().filter_map(|edit| edit.before);
    let turned_off: BTreeSet<_> = turned_off.filter(|it| it.enabled).map(|it| it.name).collect();
    for place in plan.committed.iter().filter(|place| turned_off.contains(&place.name)) {
        transaction.warn(notices::committed(place));
    }
    Ok(plan)
}

/// What the user asks for cannot be had at a version that cannot be read. A lost one's folder stays as it is.
fn mind_damaged_versions(transaction: &mut Transaction) -> Result<()> {
    let library = transaction.library();
    let added = transaction.edits::<Version>()?.into_iter().filter_map(|edit| Some(edit.after?.name));
    let scopes = transaction.scopes()?;
    for name in added.chain(transaction.affected.with(Need::Link)).collect::<BTreeSet<_>>() {
        for Assignment { scope, target, .. } in versions(library, &scopes, &name)? {
            let Some(Target::Version(VersionRef { label, tree })) = target else { continue };
            if scope != transaction.project || lost::can_be_given(library, &name, &tree)? {
                continue;
            }
            let problem = damaged_version(library, &name, &label, &tree)?;
            let has_no_folder = library.state.placed::<Place>(&name, &scope)?.is_empty();
            if problem.is_error() || has_no_folder && transaction.affected.has(&name, Need::Link) {
                return Err(problem.into_failure().into());
            }
            transaction.warn(problem);
        }
    }
    Ok(())
}

fn refusal(blocked: Vec<Problem>) -> Problem {
    let path = blocked[0].path.clone().unwrap_or_default();
    let (message, hint) = match blocked.len() {
        1 => (
            phrase!("{path} is in the way, and is not Skillyard's."),
            phrase!("Nothing was changed. It can be moved aside to a backup."),
        ),
        _ => (
            phrase!("{path} and {count} more are in the way, and are not Skillyard's."),
            phrase!("Nothing was changed. They can be moved aside to a backup."),
        ),
    };
    problem!(Code::InTheWay, message, hint, path = path.display(), count = blocked.len() - 1)
        .at(path)
        .with_details(blocked)
}
