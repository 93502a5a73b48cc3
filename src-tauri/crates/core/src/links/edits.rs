//! What people and skills write through a link, into the store.

use crate::api::{self, FixKind, Problem};
use crate::files::{Listing, with_slashes};
use crate::repo::{FOLDER, SNAPSHOTS};
use crate::state::{Head, Placement, Record, Rescue};
use crate::store::{self, Drift};
use crate::write::{Lock, Report, Step};
use crate::{Result, Yard};
use std::collections::BTreeSet;

/// Before a scope moves to another version: carries added files over, and keeps changed ones for the user.
pub fn follow(
    yard: &Yard,
    lock: &Lock,
    next: &Placement,
    all: &[Placement],
    report: &mut Report,
) -> Result<()> {
    let name = &next.name;
    let last = yard.state.get::<Placement>(&next.key())?;
    if last.as_ref() == Some(next) {
        return Ok(());
    }
    // A scope that is new to the skill goes on from where another was.
    let last = last.or(yard.state.named::<Placement>(name)?.pop());
    if let Some(Placement { version, .. }) = last.filter(|last| last.version != next.version) {
        let (from, to) =
            (store::folder(&yard.config, name, &version), store::folder(&yard.config, name, &next.version));
        if from.is_dir() {
            let listing = yard.repo.listing(&version.tree)?;
            let drift = store::drift(&yard.repo, &from, &listing)?;
            let next_listing = yard.repo.listing(&next.version.tree)?;
            let mut edits = drift.changed.clone();
            let carried = store::carry(&yard.config, &drift.added, &from, &to, &next_listing)?;
            for (path, backup) in
                carried.replaced.into_iter().filter(|_| all.iter().filter(|it| it.name == *name).count() > 1)
            {
                let (message, hint) = (
                    "Two links to {name} each had their own {path}, and now share the newer one.",
                    "The older one is at {backup}.",
                );
                let problem = problem!(
                    "file_replaced",
                    message,
                    hint,
                    name = name,
                    path = path.display(),
                    backup = backup.display()
                );
                report.warnings.push(problem.warning().about(name));
            }
            for path in carried.displaced {
                let key = with_slashes(path);
                if from.join(path).is_file() && crate::files::clashes(&listing, &key).is_empty() {
                    edits.extend(yard.repo.write_files(vec![(key, from.join(path))])?);
                }
            }
            // What the next version already says needs no keeping.
            edits.retain(|path, blob| next_listing.get(path).is_none_or(|next| next.id != blob.id));
            if !edits.is_empty() && rescue(yard, lock, name, &version, edits)? {
                report.warnings.push(edits_waiting(name));
            }
            let is_left = !all.iter().any(|other| other.name == *name && other.version == version);
            if is_left && !drift.changed.is_empty() {
                // Not yet: agents still read that folder, and the record of these edits is not committed.
                yard.state.add_pending(&Step::TakeOutEdits {
                    name: name.clone(),
                    version,
                    kept: drift.changed,
                })?;
            }
        }
    }
    yard.state.put_unlogged(next)
}

/// Puts a version's own content back where its folder still has just the edits that were `kept`.
pub fn take_out_edits(yard: &Yard, name: &str, version: &Head, kept: &Listing) -> Result<()> {
    let folder = store::folder(&yard.config, name, version);
    if !folder.is_dir() {
        return Ok(());
    }
    let listing = yard.repo.listing(&version.tree)?;
    let changed = store::drift(&yard.repo, &folder, &listing)?.changed;
    let paths = changed.iter().filter(|(path, blob)| kept.get(*path) == Some(blob)).map(|(path, _)| path);
    store::restore(&yard.config, &yard.repo, &folder, &listing, paths)
}

/// How each version of a skill that has been linked differs, in the store, from what it was.
pub fn drifts(yard: &Yard, name: &str) -> Result<Vec<(Head, Drift)>> {
    let versions: BTreeSet<_> =
        yard.state.named::<Placement>(name)?.into_iter().map(|it| it.version).collect();
    let mut drifts = Vec::new();
    for version in versions {
        let folder = store::folder(&yard.config, name, &version);
        if folder.is_dir() {
            let drift = store::drift(&yard.repo, &folder, &yard.repo.listing(&version.tree)?)?;
            drifts.push((version, drift));
        }
    }
    Ok(drifts)
}

/// Keeps a version's edited files in a snapshot. False if these very edits were kept already.
pub fn rescue(yard: &Yard, lock: &Lock, name: &str, version: &Head, edits: Listing) -> Result<bool> {
    let mut listing = yard.repo.listing(&version.tree)?;
    listing.extend(edits);
    let rescue =
        Rescue { name: name.to_owned(), version: version.clone(), edited: yard.repo.write_tree(&listing)? };
    let message = format!("Edits to {name} {}, made through a link", version.label);
    yard.repo.commit(
        lock,
        &yard.config,
        SNAPSHOTS,
        &message,
        &[(format!("edits/{name}"), rescue.edited.clone(), FOLDER)],
    )?;
    let is_new = yard.state.get::<Rescue>(&rescue.key())?.is_none();
    yard.state.put_unlogged(&rescue)?;
    Ok(is_new)
}

pub fn edits_waiting(name: &str) -> Problem {
    let settle = |keep| api::SettleEdits { name: name.to_owned(), keep };
    let hint = "The edits are safe. Take them into a draft, or set them aside.";
    problem!("edited_through_link", "Files of {name} were edited through a link.", hint, name = name)
        .warning()
        .about(name)
        .with_fix(FixKind::KeepEdits, settle(true))
        .with_fix(FixKind::DiscardEdits, settle(false))
}
