//! An adopted skill that is the same as one from a source is that skill, whichever of the two came first.

use super::transaction::Transaction;
use super::{folders, locks, versions};
use crate::Result;
use crate::api::{self, Code, FixKind, Origin, Problem, unless_damaged};
use crate::library::Library;
use crate::library::sources::ADOPTED;
use crate::storage::contents::as_written::as_written;
use crate::storage::files::Listing;
use crate::storage::state::{
    Base, Draft, Filed, Install, Place, Placement, SkillRecord, Version, VersionRef,
};

fn is_adopted(entry: &SkillRecord) -> bool {
    entry.source.as_deref() == Some(ADOPTED)
}

/// What else an adopted folder had is local. Other tools drop execute bits.
fn has_all_of(adopted: &Listing, version: &Listing) -> bool {
    version.iter().all(|(path, blob)| adopted.get(path).is_some_and(|own| own.id == blob.id))
}

/// For each adopted skill of this name, the version from a source that it is.
pub fn twins(library: &Library, name: &str) -> Result<Vec<(SkillRecord, Version)>> {
    let (adopted, others): (Vec<_>, Vec<_>) = library.entries(name)?.into_iter().partition(is_adopted);
    let mut twins = Vec::new();
    for entry in adopted.into_iter().filter(|_| !others.is_empty()) {
        let Some(files) = entry.tree().map_or(Ok(None), |tree| unless_damaged(library.repo.listing(tree)))?
        else {
            continue;
        };
        let mut same = Vec::new();
        let may_have_more = is_only_in_global_folders(library, &entry)?;
        for other in others.iter().filter(|it| it.origin == Origin::Imported && !it.is_guest) {
            for version in library.versions(other)? {
                let Some(listing) = unless_damaged(library.repo.listing(&version.tree))? else { continue };
                let is_same =
                    |listing: &Listing| files == *listing || may_have_more && has_all_of(&files, listing);
                if is_same(&listing) {
                    same.push((listing.len(), version));
                } else if let Some(written) = as_written(&library.repo, &listing).filter(is_same) {
                    let VersionRef { label, tree } =
                        VersionRef::imported(&library.repo.write_tree(&written)?);
                    same.push((written.len(), Version { label, tree, ..version }));
                }
            }
        }
        let best = same.into_iter().rev().max_by_key(|(files, _)| *files);
        twins.extend(best.map(|(_, version)| (entry, version)));
    }
    Ok(twins)
}

/// Then what it has beyond its original lies in those folders, and nothing else counts on that.
pub fn is_only_in_global_folders(library: &Library, adopted: &SkillRecord) -> Result<bool> {
    let name = &adopted.name;
    let places = library.state.named::<Place>(&adopted.name)?;
    let bases: Vec<_> =
        places.iter().filter_map(|place| place.work.as_ref()).map(|work| &work.base).collect();
    Ok(!bases.is_empty()
        && bases.iter().all(|base| Some(*base) == adopted.head.as_ref())
        && library.state.named::<Placement>(name)?.iter().all(|placement| placement.scope.is_none())
        && library.state.get::<Install>(name)?.is_some_and(|install| install.pin.is_none())
        && library.own_base(name)?.is_none())
}

/// Says so if agents get an adopted skill in place of this one, with the ways to compare and to switch.
pub fn kept_out_by_adopted(library: &Library, entry: &SkillRecord) -> Result<Option<Problem>> {
    let name = &entry.name;
    let holder = library.active_skill(name)?.filter(|holder| is_adopted(holder) && holder.id != entry.id);
    let Some(holder) = holder.filter(|_| entry.origin == Origin::Imported) else { return Ok(None) };
    if library.state.get::<Install>(name)?.is_none() {
        return Ok(None);
    }
    let message =
        phrase!("This {name} is not in use. Your agents have another {name}, from your own folder.");
    let [from, to] = [&holder, entry].map(|it| it.head.as_ref().map(|head| head.label.clone()));
    let replace = api::Install { skills: vec![entry.id.clone()], replace: true, ..Default::default() };
    let problem =
        problem!(Code::DiffersFromAdopted, message, "Compare the two, or use this one.", name = name)
            .with_fix(FixKind::Compare, api::GetDiff { skill: name.clone(), from, to })
            .with_fix(FixKind::Install, replace);
    Ok(Some(problem.warning().about(name)))
}

/// What the folders have of `adopted` beyond `original` goes on as their changes and local files.
pub fn rebase_folders(
    transaction: &mut Transaction,
    name: &str,
    adopted: &VersionRef,
    original: &VersionRef,
) -> Result<()> {
    let [before, after] =
        [adopted, original].map(|base| Filed { base: base.clone(), files: adopted.tree.clone() });
    for place in transaction.library().state.named::<Place>(name)?.iter().filter(|place| place.work.is_some())
    {
        folders::refile(transaction, place, before.clone(), after.clone());
    }
    Ok(())
}

/// No file of a working folder changes for this, unless the source has moved on.
pub fn join_twins(transaction: &mut Transaction, name: &str) -> Result<()> {
    let library = transaction.library();
    for (adopted, version) in twins(library, name)? {
        let Some(head) = adopted.head.clone() else { continue };
        transaction.delete::<SkillRecord>(&adopted.id)?;
        // The Library has not had the skill as its author wrote it.
        if let Some(entry) = library.state.get::<SkillRecord>(&version.entry)? {
            versions::add_version(transaction, &entry, &version.head(), version.clone())?;
        }
        if let Some(install) = library.state.get::<Install>(name)?.filter(|it| it.chosen == adopted.id) {
            transaction.put(&Install { chosen: version.entry.clone(), ..install })?;
        }
        if library.own_base(name)?.is_some_and(|base| base.entry == adopted.id) {
            let entry = version.entry.clone();
            let label = version.label.clone();
            let tree = version.tree.clone();
            let draft = versions::open_draft(transaction, &adopted)?;
            transaction.put(&Draft { base: Some(Base::new(entry, label, tree)), ..draft })?;
        }
        if head.tree != version.tree {
            rebase_folders(transaction, name, &head, &version.head())?;
        }
        // Teammates can now fetch what these have locked.
        for (project, manifest) in transaction.scopes()?.manifests() {
            if manifest.locked(name).is_some_and(|locked| locked.tree == version.tree) {
                locks::lock_at(transaction, project, manifest, &version)?;
            }
        }
        let message =
            phrase!("The {name} that you adopted is the same as this source's, and now gets its updates.");
        transaction.warn(problem!(Code::Joined, message, "", name = name).note().about(name));
    }
    Ok(())
}
