//! Letting a file leave, and taking one out for good.

use crate::api::{self, FilePurged, Outcome};
use crate::drafts::valid_path;
use crate::privacy::purge::{Purge, Whereabouts};
use crate::privacy::{Allowed, leaving, notices};
use crate::state::{Draft, Version};
use crate::{Call, Result, Yard};
use skillyard_skill::{SKILL_FILE, link_name};
use std::collections::BTreeSet;

/// The versions and snapshots of a skill that was removed are still in the repository.
fn name_of(yard: &Yard, typed: &str) -> Result<String> {
    let unknown = match yard.find(typed) {
        Ok(entry) => return Ok(entry.name),
        Err(unknown) => unknown,
    };
    let name = link_name(typed).unwrap_or_default();
    let is_kept = !yard.state.named::<Version>(&name)?.is_empty()
        || yard.repo.snapshot_trees()?.iter().any(|(of, _)| *of == name);
    if is_kept { Ok(name) } else { Err(unknown) }
}

pub fn allow(call: &Call, request: api::AllowFile) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let (name, path) = (name_of(&transaction, &request.skill)?, valid_path(&request.path)?);
    if request.off {
        transaction.delete::<Allowed>(&Allowed::key_of(&name, &path))?;
        return transaction.commit(wording!("{path} of {name} is held back again", name = name, path = path));
    }
    let mut trees: Vec<_> =
        transaction.state.named::<Version>(&name)?.into_iter().map(|it| it.tree).collect();
    let snapshots = transaction.repo.snapshot_trees()?.into_iter();
    trees.extend(snapshots.filter(|(of, _)| *of == name).map(|(_, tree)| tree));
    if transaction.state.get::<Draft>(&name)?.is_some() {
        trees.push(transaction.draft_tree(&name)?);
    }
    let mut fingerprints = BTreeSet::new();
    for tree in trees {
        let secrets = leaving::secrets_in(&transaction, &tree)?.into_iter().filter(|it| it.path == path);
        fingerprints.extend(secrets.map(|secret| secret.fingerprint));
    }
    if fingerprints.is_empty() {
        let hint = "A private file of a folder gets into a version only by being named in a publish.";
        refuse!(
            "not_held_back",
            "No version of {name} is held back for {path}.",
            hint,
            name = name,
            path = path
        );
    }
    transaction.put(&Allowed { name: name.clone(), path: path.clone(), fingerprints })?;
    transaction.commit(wording!("Allowed {path} of {name} to leave this computer", name = name, path = path))
}

pub fn purge(call: &Call, request: api::Purge) -> Result<FilePurged> {
    // A sync that is under way has what it fetched, and is about to send what it has read.
    let _no_sync = crate::remotes::hold_syncs(&call.config)?;
    let mut transaction = call.begin()?;
    let name = name_of(&transaction, &request.skill)?;
    let path = valid_path(request.path.trim_end_matches('/'))?;
    let purge = Purge::find(&transaction, &name, &path, None)?;
    if purge.contents.is_empty() {
        return Err(notices::nothing_to_purge(&name, &path).into());
    }
    let whereabouts = Whereabouts::of(&transaction, &purge, &path)?;
    whereabouts.notices(&name, &path).into_iter().for_each(|notice| transaction.warn(notice));
    let mut versions: Vec<_> = purge.versions(&transaction)?.into_iter().map(|it| it.label).collect();
    let mut seen = BTreeSet::new();
    versions.retain(|label| seen.insert(label.clone()));
    let snapshots = transaction.repo.snapshot_trees()?;
    let snapshots = snapshots.iter().filter(|(_, tree)| purge.twins.contains_key(tree)).count();
    purge.record(&mut transaction)?;
    let wording = match path == SKILL_FILE {
        true => wording!("Purged the tokens in {path} from {name}"),
        false => wording!("Purged {path} from {name}"),
    };
    let outcome = transaction.commit(wording.with("name", &name).with("path", &path))?;
    let Whereabouts { gone_to, stays, .. } = whereabouts;
    Ok(FilePurged { name, path, versions, snapshots, gone_to: gone_to.into_iter().collect(), stays, outcome })
}
