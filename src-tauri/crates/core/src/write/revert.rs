//! The one way to undo: put back the values from before, wherever those from after still hold.

use super::transaction::Transaction;
use super::{Need, folders, locks, renaming, team_undo, versions};
use crate::api::Code;
use crate::deploy::folders::{is_kin, work_at};
use crate::storage::state::{
    Backup, Base, Changes, Draft, Edit, Edits, Filed, Install, Place, Project, Record, SkillRecord, Version,
    Work, path_key,
};
use crate::storage::steps::Step;
use crate::storage::{files, lockfile};
use crate::{Error, Result};
use serde_json::Value;
use skillyard_skill::{Quotable, Quote};
use std::collections::BTreeSet;

/// Something else was done to the same thing since.
struct ChangedSince;

fn reverted<T: PartialEq>(edit: Edit<T>, current: Option<T>) -> Result<Option<T>, ChangedSince> {
    if current == edit.after || current == edit.before { Ok(edit.before) } else { Err(ChangedSince) }
}

/// Field by field, so that a disable can be undone after a later pin.
fn reverted_record(edit: Edit<Value>, current: Option<Value>) -> Result<Option<Value>, ChangedSince> {
    let (Some(Value::Object(before)), Some(Value::Object(after)), Some(Value::Object(current))) =
        (&edit.before, &edit.after, &current)
    else {
        return reverted(edit, current);
    };
    let mut record = current.clone();
    for key in before.keys().chain(after.keys()).filter(|key| before.get(*key) != after.get(*key)) {
        match reverted(Edit { before: before.get(key), after: after.get(key) }, current.get(key))? {
            Some(value) => record.insert(key.clone(), value.clone()),
            None => record.remove(key),
        };
    }
    Ok(Some(Value::Object(record)))
}

pub fn revert(transaction: &mut Transaction, changes: Changes, summary: Quote) -> Result<()> {
    let library = transaction.library();
    let changed_since = |what: &dyn Quotable| -> Error {
        let message = phrase!("\"{summary}\" cannot be undone, because {what} has changed since.");
        let hint = phrase!("Undo the later change first, or choose another operation in the log.");
        problem!(Code::ChangedSince, message, hint, summary = summary, what = what).into()
    };
    changes.rename.iter().try_for_each(renaming::refuse_if_shared)?;
    team_undo::recall_requests(transaction, &changes)?;
    for (kind, edits) in changes.records {
        for (key, edit) in edits {
            let name =
                edit.after.as_ref().or(edit.before.as_ref()).and_then(|record| record["name"].as_str());
            let what = name.map_or_else(|| wording!("the {kind}", kind = kind).quote(), |name| name.quote());
            let value = reverted_record(edit, library.state.get_json(&kind, &key)?)
                .map_err(|_| changed_since(&what))?;
            transaction.set_json(&kind, &key, value)?;
        }
    }
    let moved_draft = changes.rename.as_ref().map(|rename| rename.to.clone());
    for (project, edits) in changes.manifests {
        for (name, edit) in edits {
            let current = transaction.manifest(&project)?.skills.remove(&name);
            let declared = reverted(edit, current).map_err(|_| {
                changed_since(&wording!("{name} in {project}", name = name, project = project.display()))
            })?;
            transaction.declare(&project, &name, declared)?;
        }
    }
    for (project, edits) in changes.locks {
        // A lock follows from the rest, so one that has changed since is no reason to refuse.
        let Ok(mut lock) = lockfile::read(&project) else { continue };
        for (name, edit) in edits.into_iter().filter(|_| project.is_dir()) {
            let current = lock.remove(&name);
            if let Ok(locked) = reverted(edit, current.clone()) {
                locks::set_locked(transaction, &project, &name, current, locked);
            }
        }
    }
    for (project, edits) in changes.manifest_parts {
        for (part, edit) in edits {
            let key = part.rsplit('/').next().unwrap_or_default();
            let text = reverted(edit, transaction.part_text(&project, &part)?).map_err(|_| {
                changed_since(&wording!("\"{key}\" in {project}", key = key, project = project.display()))
            })?;
            transaction.set_part_text(&project, &part, text)?;
        }
    }
    for (name, edits) in changes.drafts {
        let before = transaction.draft_files(&name)?;
        let mut files = before.clone();
        for (path, edit) in edits {
            let blob = reverted(edit, files.remove(&path))
                .map_err(|_| changed_since(&wording!("{path} of {name}", path = path, name = name)))?;
            files.extend(blob.map(|blob| (path, blob)));
        }
        if let Some(path) =
            files.keys().find(|path| !before.contains_key(*path) && !files::clashes(&files, path).is_empty())
        {
            return Err(changed_since(&wording!("{path} of {name}", path = path, name = name)));
        }
        transaction.change_draft(&name, &before, &files);
    }
    for (name, edits) in changes.folders {
        for (path, edit) in edits {
            let Some((after, mut before)) = edit.before.zip(edit.after) else { continue };
            let was_published = before.base != after.base;
            // A revert may have let the folder move on to a version that it was waiting for.
            if let Some(Work { base, .. }) = library.state.get::<Place>(&path)?.and_then(|place| place.work)
                && before.files == before.base.tree
                && !was_published
                && is_kin(
                    library,
                    &name,
                    &work_at(library, &name, &base)?,
                    &work_at(library, &name, &after.base)?,
                )?
            {
                before = Filed { files: base.tree.clone(), base };
            }
            match folders::refiling(library, path.as_ref(), &before, &after)? {
                Some((place, checkout)) if checkout.conflicts.is_empty() => {
                    folders::refile(transaction, &place, before, after)
                }
                // The version keeps what was published, so the undo need not wait for that folder.
                _ if was_published => transaction.affect(&name, Need::Replan),
                _ => return Err(changed_since(&path)),
            }
        }
    }
    revert_places(transaction, changes.places)?;
    changes.rename.map_or(Ok(()), |rename| renaming::take_back(transaction, rename))?;
    for Draft { name, .. } in
        removed::<Draft>(transaction)?.into_iter().filter(|it| Some(&it.name) != moved_draft.as_ref())
    {
        if let Some(path) = transaction.draft_files(&name)?.keys().next() {
            return Err(changed_since(&wording!("{path} of {name}", path = path, name = name)));
        }
    }
    let blank = removed::<Project>(transaction)?.into_iter().filter(|project| project.made_manifest);
    transaction.steps.extend(blank.map(|project| Step::RemoveBlankManifest { project: project.path }));
    team_undo::warn_of_what_has_left(transaction)?;
    keep_versions_whole(transaction, summary)
}

/// What was taken over is let go of, at the version that it had, and the reverse.
fn revert_places(transaction: &mut Transaction, places: Edits<String, Place>) -> Result<()> {
    let library = transaction.library();
    let mut taken_over = Vec::new();
    for edit in places.into_values().flat_map(|edits| edits.into_values()) {
        match edit.before {
            Some(before) => folders::take_over(transaction, &before)?,
            None => taken_over.extend(edit.after),
        }
    }
    for backup in removed::<Backup>(transaction)?.into_iter().filter(|it| !it.is_worth_moving_back()) {
        let scope = library.state.get::<Place>(&path_key(&backup.original))?.and_then(|place| place.scope);
        let_go_of_target(transaction, &backup.original)?;
        taken_over.push(Place { name: backup.name, scope, path: backup.original, target: None, work: None });
    }
    let mut places = Vec::new();
    for then in taken_over {
        match library.state.get::<Place>(&then.key())? {
            Some(now) => places.push(put_back(transaction, now, then.work)),
            // It has moved to another agent's folder since.
            None => places.extend(library.state.placed(&then.name, &then.scope)?),
        }
    }
    places.iter().try_for_each(|place| folders::let_go(transaction, place))
}

/// A folder that was recognised may have been given another version by the same operation.
fn put_back(transaction: &mut Transaction, now: Place, then: Option<Work>) -> Place {
    let differs = |then: &Work| now.work.as_ref().is_some_and(|work| work.base.tree != then.base.tree);
    let Some(work) = then.filter(differs) else { return now };
    transaction.steps.push(Step::PutBack { place: now.clone(), version: work.base.clone() });
    Place { work: Some(work), ..now }
}

/// The upgrade may have made a link of a folder that the first release adopted. Its target must stay too.
fn let_go_of_target(transaction: &mut Transaction, path: &std::path::Path) -> Result<()> {
    let library = transaction.library();
    let target = library.state.get::<Place>(&path_key(path))?.and_then(|place| place.target);
    match target.map_or(Ok(None), |target| library.state.get::<Place>(&path_key(&target)))? {
        Some(folder) => folders::let_go(transaction, &folder),
        None => Ok(()),
    }
}

fn removed<R: Record>(transaction: &Transaction) -> Result<Vec<R>> {
    Ok(transaction
        .edits::<R>()?
        .into_iter()
        .filter(|edit| edit.after.is_none())
        .filter_map(|edit| edit.before)
        .collect())
}

/// Undoing out of order must leave no skill without its latest version, and no pin without its own.
fn keep_versions_whole(transaction: &mut Transaction, summary: Quote) -> Result<()> {
    let library = transaction.library();
    let mut names: BTreeSet<_> =
        removed::<Version>(transaction)?.into_iter().map(|version| version.name).collect();
    let lost_versions = names.clone();
    names.extend(transaction.edits::<SkillRecord>()?.into_iter().filter_map(|edit| Some(edit.after?.name)));
    for entry in names.iter().map(|name| library.entries(name)).collect::<Result<Vec<_>>>()?.concat() {
        if let Some(head) = &entry.head {
            versions::add_version(transaction, &entry, head, Version::default())?;
        }
    }
    let scopes = transaction.scopes()?;
    let removed = removed::<Version>(transaction)?;
    for name in lost_versions {
        let is_lost = |base: &Base| removed.iter().any(|it| it.entry == base.entry && it.label == base.label);
        if let Some(own) = library.own_version(&name)?.filter(|own| own.base.as_ref().is_some_and(is_lost)) {
            let message =
                phrase!("\"{summary}\" cannot be undone, because version {version} of {name} builds on it.");
            refuse!(
                Code::ChangedSince,
                message,
                "Undo that publish first.",
                summary = summary,
                name = name,
                version = own.label
            );
        }
        let global = library.state.get::<Install>(&name)?.and_then(|install| install.pin);
        let in_projects =
            scopes.manifests().filter_map(|(_, manifest)| manifest.skills.get(&name)?.pin.clone());
        for pin in in_projects.chain(global) {
            if let Some(lost) =
                removed.iter().find(|it| it.name == name && [&it.label, &it.tree].contains(&&pin))
                && library.labelled(&name, &pin)?.is_none_or(|other| other.tree != lost.tree)
            {
                let message =
                    phrase!("\"{summary}\" cannot be undone, because {name} is pinned at {version}.");
                refuse!(
                    Code::Pinned,
                    message,
                    "Unpin it first.",
                    summary = summary,
                    name = name,
                    version = lost.label
                );
            }
        }
    }
    Ok(())
}
