//! Takes updates, and says which of them agents do not get.

use super::describing::describe_all;
use super::fetching::{Checked, fetch_all, record};
use super::selection::Selection;
use crate::Result;
use crate::api::{self, AvailableUpdate, Code, MergeConflict, Updated, Wording};
use crate::deploy::folders::wanted::assignments;
use crate::features::skills::hidden_update;
use crate::features::sources::upstream::{self, contents, lfs, needs};
use crate::library::{drafts, sources};
use crate::storage::state::{Draft, SkillRecord, Source};
use crate::write::{self, Call, Transaction, flagged, folders, joining};

pub fn apply(call: &Call, request: api::Update) -> Result<Updated> {
    let library = call.library();
    let selection = Selection::new(library, &request.skills, &request.sources)?;
    let mut checked =
        if request.checked { Checked::default() } else { fetch_all(call, selection.to_fetch(library)?)? };
    if checked.scans.is_empty() && !checked.failures.is_empty() {
        let first = checked.failures.remove(0);
        return Err(first.with_details(checked.failures).into());
    }

    let mut transaction = call.begin()?;
    let unreadable = record(library, &checked)?;
    let has_failures = !checked.failures.is_empty();
    let has_doubts = !unreadable.is_empty();
    unreadable.into_iter().for_each(|problem| transaction.warn(problem));
    let mut offers = selection.offers(library)?;
    if !request.checked {
        // What an earlier check found in a source that has just failed may be out of date.
        offers
            .retain(|(entry, _)| checked.scans.iter().any(|it| entry.source.as_ref() == Some(&it.source.id)));
    }
    for entry in &selection.entries {
        let source = library.state.get::<Source>(entry.source.as_deref().unwrap_or_default())?;
        if let Some(source) = source.filter(|source| source.location.is_none()) {
            let message = phrase!("It is not known where {name} came from, so it cannot be updated.");
            let hint = phrase!("Add its source, and install that skill in place of the one in {source}.");
            transaction.warn(problem!(
                Code::NoSource,
                message,
                hint,
                name = entry.name,
                source = sources::describe(&source).label
            ));
        }
    }
    let behind = selection.behind(library, &offers)?;
    offers.retain(|(entry, _)| !flagged::leaves_out(&mut transaction, &entry.name));
    let updated = describe_all(library, &offers)?;
    let mut merged = Vec::new();
    let mut conflicts = Vec::new();
    let mut taken = Vec::new();
    for (mut entry, offer) in offers {
        lfs::warnings_of(&offer).into_iter().for_each(|warning| transaction.warn(warning));
        let Some(upstream) = &offer.to else {
            transaction.put(&SkillRecord { gone_upstream: true, ..entry })?;
            continue;
        };
        if let Some(draft) = upstream::take_upstream(&mut transaction, &mut entry, upstream)? {
            conflicts.extend(
                draft.conflicts.into_keys().map(|path| MergeConflict { name: draft.name.clone(), path }),
            );
            merged.push(draft.name);
        }
        joining::join_twins(&mut transaction, &entry.name)?;
        taken.push((entry, offer));
    }
    // Only now, since a sibling may have been renamed by the same update.
    for (entry, offer) in &taken {
        needs::meet_new_needs(&mut transaction, entry, offer)?;
    }
    let taken: Vec<_> = taken.into_iter().map(|(entry, _)| entry).collect();
    let mut undelivered = undelivered(&mut transaction, &taken, &merged)?;
    for name in &undelivered {
        let files =
            library.state.get::<Draft>(name)?.into_iter().flat_map(|draft| draft.conflicts.into_keys());
        let found: Vec<_> = files.map(|path| MergeConflict { name: name.clone(), path }).collect();
        conflicts.retain(|conflict| conflict.name != *name);
        conflicts.extend(found);
    }
    for problem in behind {
        undelivered.extend(problem.skill.clone());
        transaction.warn(problem);
    }
    let new = contents::new_in(library, &selection.sources)?;
    let wording = match summary(&updated, &undelivered, has_failures) {
        _ if has_doubts && !has_failures && updated.is_empty() => wording!("Nothing was updated"),
        wording => wording,
    };
    let mut outcome = transaction.commit(wording)?;
    // That a folder cannot be written shows only now.
    for name in outcome.failures.iter().filter_map(|failure| failure.skill.clone()) {
        if updated.iter().any(|update| update.name == name) && !undelivered.contains(&name) {
            undelivered.push(name);
            outcome.wording = summary(&updated, &undelivered, has_failures);
            outcome.summary = outcome.wording.summary(outcome.direction).text;
            if let Some(id) = outcome.operation {
                library.state.reword(id, &outcome.wording)?;
            }
        }
    }
    outcome.failures.extend(checked.failures);
    Ok(Updated { updated, merged, conflicts, undelivered, new, outcome })
}

/// The installed names whose agents stay with the text that they had, each with a warning that says why.
fn undelivered(
    transaction: &mut Transaction,
    updated: &[SkillRecord],
    merged: &[String],
) -> Result<Vec<String>> {
    let library = transaction.library();
    let waiting = write::reconcile(transaction)?;
    let plan = folders::plan_folders(transaction)?;
    folders::send_conflicts_to_drafts(transaction, &plan)?;
    let scopes = transaction.scopes()?;
    let mut names = Vec::new();
    for entry in updated {
        let name = &entry.name;
        let mut given = assignments(library, &scopes, name)?;
        given.retain(|it| it.target.is_some());
        // The global folders are what agents have nearly everywhere, so no project makes up for them.
        given.truncate(if given.first().is_some_and(|it| it.scope.is_none()) { 1 } else { given.len() });
        let is_given = given.iter().flat_map(|it| &it.target).any(|target| target.tree() == entry.tree());
        let mut kept_out = plan.stuck.iter().map(|stuck| &stuck.place).chain(&plan.blocked);
        let is_held_up = kept_out.any(|place| place.name == *name)
            || plan.held.iter().any(|note| note.skill.as_ref() == Some(name))
            || waiting.iter().any(|request| request.name == *name);
        let is_in_own = library.own_version(name)?.and_then(|own| own.base) == entry.as_base();
        if !is_held_up && (is_given || is_in_own || given.is_empty()) {
            continue;
        }
        names.push(name.clone());
        let reason = hidden_update(library, name)?.or(joining::kept_out_by_adopted(library, entry)?);
        let fault = |message, hint| problem!(Code::NotDelivered, message, hint, name = name).about(name);
        let reason = match (reason, library.state.get::<Draft>(name)?) {
            (Some(reason), _) => reason,
            // Committing tells of these.
            _ if is_held_up => continue,
            (None, Some(draft)) if merged.contains(name) => drafts::merged(&draft),
            _ if library.holds_its_name(entry)? => fault(
                phrase!("Your agents keep their version of {name}, because of a pin or a lock."),
                phrase!("Unpin it to get the latest version."),
            ),
            _ => fault(
                phrase!("The {name} that was updated is not the one that your agents use."),
                phrase!("Install this one in its place."),
            ),
        };
        transaction.warn(reason);
    }
    Ok(names)
}

/// `undelivered` may also name skills whose update was taken earlier.
fn summary(updated: &[AvailableUpdate], undelivered: &[String], has_failures: bool) -> Wording {
    let names = |is_gone: bool| -> Vec<_> {
        updated.iter().filter(|it| it.to.is_none() == is_gone).map(|it| it.name.clone()).collect()
    };
    let taken = names(false);
    let gone = names(true);
    let waiting = taken.iter().filter(|name| undelivered.contains(name)).count();
    match &taken[..] {
        [] if !gone.is_empty() => Wording::counted(
            &gone,
            phrase!("Kept {name}, which was deleted from its source"),
            phrase!("Kept {count} skills that were deleted from their sources"),
        ),
        [] if has_failures => wording!("The sources that could be fetched have no updates"),
        [] if !undelivered.is_empty() => Wording::counted(
            undelivered,
            phrase!("Nothing new, but your agents still lack the last update of {name}"),
            phrase!("Nothing new, but your agents still lack the last updates of {count} skills"),
        ),
        [] => wording!("Everything is up to date"),
        _ if waiting == 0 => {
            Wording::counted(&taken, phrase!("Updated {name}"), phrase!("Updated {count} skills"))
        }
        [only] => wording!("Fetched a new version of {name}, which your agents do not have yet", name = only),
        _ => wording!(
            "Fetched new versions of {count} skills. Your agents do not have {waiting} of them yet",
            count = taken.len(),
            waiting = waiting
        ),
    }
}
