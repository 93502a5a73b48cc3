//! What an operation does to working folders, beyond giving them the versions that follow from its records.

use super::merging::into_draft;
use super::transaction::Transaction;
use super::{Need, versions};
use crate::Result;
use crate::api::{Actor, Direction};
use crate::deploy::folders::checkout::{Checkout, snapshot};
use crate::deploy::folders::look::{Look, local_paths};
use crate::deploy::folders::{Assumed, Plan, notices, wanted, work_at};
use crate::deploy::vendor;
use crate::library::Library;
use crate::storage::contents::builds::Swaps;
use crate::storage::lockfile::Locked;
use crate::storage::state::{Backup, Draft, Edit, Filed, Place, Record, Taken, note, path_key};
use crate::storage::steps::{Report, Step};
use crate::storage::write_lock::WriteLock;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Starts managing what is at a place, as it lies. An undo only forgets it.
pub fn take_over(transaction: &mut Transaction, place: &Place) -> Result<()> {
    let library = transaction.library();
    let before = library.state.get::<Place>(&place.key())?;
    library.state.put_unlogged(place)?;
    note_place(transaction, place, Edit { before, after: Some(place.clone()) });
    Ok(())
}

/// Stops managing what is at a place, and leaves it there.
pub fn let_go(transaction: &mut Transaction, place: &Place) -> Result<()> {
    transaction.library().state.delete_unlogged(place)?;
    note_place(transaction, place, Edit { before: Some(place.clone()), after: None });
    Ok(())
}

fn note_place(transaction: &mut Transaction, place: &Place, edit: Edit<Place>) {
    transaction.affect(&place.name, Need::Replan);
    note(&mut transaction.changes.places, place.name.clone(), &place.key(), edit);
}

/// A copied project brings its folders along. Once recorded, they are kept or taken away like any other.
pub fn claim_folders(transaction: &mut Transaction, project: &Path) -> Result<()> {
    let library = transaction.library();
    let plan = Plan::new(library, &*transaction.scopes()?, &wanted::names_in(library, project)?)?;
    let mut found = plan.recognised.iter().filter(|place| place.scope.as_deref() == Some(project));
    found.try_for_each(|place| take_over(transaction, place))
}

/// Takes a working folder's files and base from one state to another. An undo takes them back.
pub fn refile(transaction: &mut Transaction, place: &Place, before: Filed, after: Filed) {
    transaction.affect(&place.name, Need::Replan);
    let edit = Edit { before: Some(before), after: Some(after) };
    note(&mut transaction.changes.folders, place.name.clone(), &place.key(), edit);
}

/// The plan for the skills that were touched so far.
pub fn plan_folders(transaction: &Transaction) -> Result<Plan> {
    let library = transaction.library();
    let backups = transaction.edits::<Backup>()?.into_iter().filter_map(|edit| edit.after);
    let mut assumed = Assumed { vacated: backups.map(|it| it.original).collect(), ..Assumed::default() };
    for (project, edits) in &transaction.changes.locks {
        for (name, edit) in edits {
            assumed.untracked.extend(vendor::unvendored(library, project, name, edit)?);
        }
    }
    for (path, edit) in transaction.changes.folders.values().flatten() {
        assumed.bases.extend(edit.after.clone().map(|after| (PathBuf::from(path), after.base)));
        let [before, after] = [&edit.before, &edit.after].map(|it| it.as_ref().map(|filed| &filed.files));
        assumed.refiled.extend((before != after).then(|| PathBuf::from(path)));
    }
    Plan::assuming(library, &*transaction.scopes()?, &transaction.affected.all(), &assumed)
}

/// Hands the editor the conflicts that a skill's new latest version has with changes in its folders.
pub fn send_conflicts_to_drafts(transaction: &mut Transaction, plan: &Plan) -> Result<()> {
    let library = transaction.library();
    if transaction.direction != Direction::Did || transaction.actor == Actor::Skillyard {
        return Ok(());
    }
    for stuck in &plan.stuck {
        let name = &stuck.place.name;
        let latest_before = transaction.earlier.get(name).and_then(|entries| entries.first()?.head.clone());
        let is_new = latest_before.is_some_and(|before| before != stuck.version)
            && library.latest(name)?.as_ref() == Some(&stuck.version);
        // A draft keeps one conflict for each file. The folder waits, with its changes.
        let draft = library.state.get::<Draft>(name)?;
        let has_room = draft.as_ref().is_none_or(|draft| draft.conflicts.is_empty());
        if let Some(look) = Look::at(library, &stuck.place)?.filter(|_| is_new && has_room) {
            take_into_draft(transaction, &look)?;
            if let Some(taken) = library.state.get::<Taken>(&stuck.place.key())?.filter(|_| draft.is_none()) {
                let started = Some(library.repo.write_tree(&transaction.draft_files(name)?)?);
                transaction.put(&Taken { started, ..taken })?;
            }
        }
    }
    Ok(())
}

/// Merges a working folder's changes into the draft. The folder keeps them until that is published.
pub fn take_into_draft(transaction: &mut Transaction, look: &Look) -> Result<Draft> {
    let library = transaction.library();
    let name = &look.place.name;
    let mut draft = versions::open_draft(transaction, &library.find(name)?)?;
    let from = look.not_in_draft_since(library)?;
    let mut other = look.stored(&library.repo)?;
    let base = look.work.base.tree.clone();
    let files = library.repo.write_tree(&other)?;
    transaction.put(&Taken {
        name: name.clone(),
        path: look.place.path.clone(),
        base,
        files,
        started: None,
    })?;
    let in_draft = transaction.draft_files(name)?;
    let published = library.followed_by(&draft)?.map(|head| library.repo.listing(&head.tree)).transpose()?;
    // In a draft with no edits of its own, these are "mine", and what came since is "theirs".
    if draft.conflicts.is_empty() && published.as_ref() == Some(&in_draft) && from != other {
        transaction.change_draft(name, &in_draft, &other);
        other = in_draft;
    }
    into_draft(transaction, &mut draft, &from, &other)?;
    Ok(draft)
}

/// For changes that are reverted. A draft that was started for them, and not touched since, goes with them.
pub fn take_back_from_draft(transaction: &mut Transaction, place: &Place) -> Result<()> {
    let library = transaction.library();
    let started = library.state.get::<Taken>(&place.key())?.and_then(|taken| taken.started);
    let is_idle = library.state.get::<Draft>(&place.name)?.is_some_and(|draft| draft.trials.is_empty());
    if is_idle && started == Some(library.repo.write_tree(&transaction.draft_files(&place.name)?)?) {
        versions::discard_draft(transaction, &place.name)?;
    }
    transaction.delete::<Taken>(&place.key())
}

/// For files that are marked local after their changes went into the draft. A publish must not take them.
pub fn take_files_back_from_draft(
    transaction: &mut Transaction,
    place: &Place,
    paths: &[String],
) -> Result<()> {
    let library = transaction.library();
    let Some(taken) = library.state.get::<Taken>(&place.key())? else { return Ok(()) };
    let [base, files] = [&taken.base, &taken.files].map(|tree| library.repo.listing(tree));
    let base = base?;
    let mut files = files?;
    let paths: Vec<_> = paths.iter().filter(|path| base.get(*path) != files.get(*path)).collect();
    if paths.is_empty() {
        return Ok(());
    }
    take_back_from_draft(transaction, place)?;
    let Some(mut draft) = library.state.get::<Draft>(&place.name)? else { return Ok(()) };
    let published = library.followed_by(&draft)?.map(|head| library.repo.listing(&head.tree)).transpose()?;
    let before = transaction.draft_files(&draft.name)?;
    let mut after = before.clone();
    for path in paths {
        for (files, original) in [(&mut after, published.as_ref()), (&mut files, Some(&base))] {
            files.remove(path);
            files.extend(original.and_then(|it| it.get(path)).map(|blob| (path.clone(), blob.clone())));
        }
        draft.conflicts.remove(path);
    }
    transaction.change_draft(&draft.name, &before, &after);
    transaction.put(&Taken { files: library.repo.write_tree(&files)?, ..taken })?;
    transaction.put(&draft)
}

/// A draft that was resolved to just what is published has nothing to publish, and its folders need not wait.
pub fn release_folders_if_settled(transaction: &mut Transaction, draft: &Draft) -> Result<()> {
    let library = transaction.library();
    let Some(latest) = library.followed_by(draft)?.filter(|_| draft.conflicts.is_empty()) else {
        return Ok(());
    };
    if transaction.draft_files(&draft.name)? != library.repo.listing(&latest.tree)? {
        return Ok(());
    }
    for taken in library.state.named::<Taken>(&draft.name)? {
        if let Some(place) = library.state.get::<Place>(&taken.key())?
            && let Some(work) = place.work.clone().filter(|work| work.base.tree == taken.base)
        {
            let after = Filed { base: work.base.clone(), files: taken.base.clone() };
            refile(transaction, &place, Filed { base: work.base, files: taken.files.clone() }, after);
        }
    }
    transaction.delete_named::<Taken>(&draft.name)
}

pub fn refiling_steps(transaction: &Transaction) -> impl Iterator<Item = Step> {
    transaction.changes.folders.values().flatten().filter_map(|(path, Edit { before, after })| {
        Some(Step::Refile { path: path.into(), before: before.clone()?, after: after.clone()? })
    })
}

/// Git's exclusions name the folders that are managed, and the files of those that are vendored.
pub fn excluding_steps(transaction: &Transaction) -> Vec<Step> {
    let places = transaction.changes.places.values().flat_map(|edits| edits.values());
    let projects = places.filter_map(|edit| edit.after.as_ref().or(edit.before.as_ref())?.scope.clone());
    let mut projects: BTreeSet<_> = projects.collect();
    let is_vendoring =
        |edit: &Edit<Locked>| edit.before.iter().chain(&edit.after).any(|locked| locked.vendored.is_some());
    let vendoring = transaction.changes.locks.iter().filter(|(_, edits)| edits.values().any(is_vendoring));
    projects.extend(vendoring.map(|(project, _)| project.clone()));
    projects.into_iter().map(|project| Step::Exclude { project }).collect()
}

/// What it takes to go from one state of a folder's files to another. None if it is gone or has another base.
pub fn refiling(
    library: &Library,
    path: &Path,
    before: &Filed,
    after: &Filed,
) -> Result<Option<(Place, Checkout)>> {
    let Some(place) = library.state.get::<Place>(&path_key(path))?.filter(Place::is_there) else {
        return Ok(None);
    };
    let Some(work) = place.work.as_ref().filter(|work| work.base.tree == before.base.tree) else {
        return Ok(None);
    };
    // By the base, since a build's file may be among those that were deleted.
    let built = |filed: &Filed| -> Result<_> {
        let swaps = Swaps::of(&library.repo.listing(&filed.base.tree)?, work.build.as_deref());
        Ok(swaps.all(library.repo.listing(&filed.files)?))
    };
    let from = built(before)?;
    let to = built(after)?;
    let local = local_paths(library, &place.name, work)?;
    let checkout = Checkout::prepare(&library.repo, &place.name, path, [&from, &to], &local)?;
    Ok(Some((place, checkout)))
}

/// Safe to repeat. If the files were changed meanwhile in a way that conflicts, they stay, on their old base.
pub fn carry_out_refiling(
    library: &Library,
    lock: &WriteLock,
    path: &Path,
    [before, after]: [&Filed; 2],
    report: &mut Report,
) -> Result<()> {
    let Some((place, checkout)) = refiling(library, path, before, after)? else { return Ok(()) };
    let Some(old) = &place.work else { return Ok(()) };
    if !checkout.conflicts.is_empty() {
        report.warnings.push(notices::changed_meanwhile(&place));
        return Ok(());
    }
    if before.files != before.base.tree {
        snapshot(library, lock, &place.name, &library.repo.listing(&before.files)?)?;
    }
    checkout.carry_out(library, lock, &place.name)?;
    let mut work = work_at(library, &place.name, &after.base)?.built_like(old);
    let files = library.repo.listing(&after.base.tree)?;
    for file in checkout.in_the_way.iter().filter(|file| !old.spared.contains(*file)) {
        report.warnings.push(notices::file_in_the_way(&place, file, &after.base));
    }
    work.kin.extend(old.kin.iter().cloned());
    work.spared = old.spared.iter().cloned().chain(checkout.in_the_way).collect();
    work.spared.retain(|file| files.contains_key(file));
    library.index.forget_look(path)?;
    library.state.put_unlogged(&Place { work: Some(work), ..place })
}
