//! Letting a file leave, and taking one out for good.

use crate::Result;
use crate::api::{self, Code, FilePurged, Outcome};
use crate::features::remotes;
use crate::library::drafts::{self, valid_path};
use crate::library::privacy::leaving::{self, IGNORED};
use crate::library::privacy::{Allowed, Folder, Screen, notices};
use crate::library::{Library, former_names};
use crate::storage::files::{self, is_within};
use crate::storage::state::{Draft, Source, Version};
use crate::write::purge::{Purge, Whereabouts};
use crate::write::{Call, Transaction};
use skillyard_fetch::Location;
use skillyard_skill::{SKILL_FILE, link_name};
use std::collections::{BTreeMap, BTreeSet};

/// The versions and snapshots of a skill that was removed are still in the repository.
fn name_of(library: &Library, typed: &str) -> Result<String> {
    let unknown = match library.find(typed) {
        Ok(entry) => return Ok(entry.name),
        Err(unknown) => unknown,
    };
    let name = link_name(typed).unwrap_or_default();
    let is_kept = !library.state.named::<Version>(&name)?.is_empty()
        || library.repo.snapshot_trees()?.iter().any(|(of, _)| *of == name);
    if is_kept { Ok(name) } else { Err(unknown) }
}

/// The fingerprints of the private files at or under `path` in the folders that the skill is imported from.
fn in_local_sources(library: &Library, name: &str, path: &str) -> Result<BTreeMap<String, BTreeSet<String>>> {
    let mut found = BTreeMap::new();
    for entry in library.entries(name)? {
        let source = library.state.get::<Source>(entry.source.as_deref().unwrap_or_default())?;
        let Some(Location::Local { path: root }) = source.and_then(|source| source.location) else {
            continue;
        };
        let folder = root.join(entry.path.unwrap_or_default());
        let all = files::walk(&folder, "", &library.config.home).files;
        let screen = Screen::new(library, Folder::Local, &folder, &all)?;
        for file in screen.private_files(name, |file| is_within(file, path)).into_keys() {
            let secrets = leaving::secrets_on_disk(&file, &folder.join(&file))?.into_iter();
            found.insert(file, secrets.map(|it| it.fingerprint).chain([IGNORED.to_owned()]).collect());
        }
    }
    Ok(found)
}

pub fn allow(call: &Call, request: api::AllowFile) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let name = name_of(library, &request.skill)?;
    let path = valid_path(request.path.trim_end_matches('/'))?;
    if request.off {
        for allowed in library.state.named::<Allowed>(&name)?.iter().filter(|it| is_within(&it.path, &path)) {
            transaction.delete::<Allowed>(&Allowed::key_of(&name, &allowed.path))?;
        }
        return transaction.commit(wording!("{path} of {name} is held back again", name = name, path = path));
    }
    let mut trees: Vec<_> = library.state.named::<Version>(&name)?.into_iter().map(|it| it.tree).collect();
    let snapshots = library.repo.snapshot_trees()?.into_iter();
    trees.extend(snapshots.filter(|(of, _)| *of == name).map(|(_, tree)| tree));
    if library.state.get::<Draft>(&name)?.is_some() {
        trees.push(drafts::draft_tree(library, &name)?);
    }
    let mut files = in_local_sources(library, &name, &path)?;
    for tree in trees {
        for secret in leaving::secrets_in(library, &tree)?.into_iter().filter(|it| is_within(&it.path, &path))
        {
            files.entry(secret.path).or_default().insert(secret.fingerprint);
        }
    }
    if files.is_empty() {
        let hint =
            phrase!("A private file of a folder gets into a version only by being named in a publish.");
        refuse!(
            Code::NotHeldBack,
            "No version of {name} is held back for {path}.",
            hint,
            name = name,
            path = path
        );
    }
    for (path, fingerprints) in files {
        transaction.put(&Allowed { name: name.clone(), path, fingerprints })?;
    }
    transaction.commit(wording!("Allowed {path} of {name} to leave this computer", name = name, path = path))
}

pub fn purge(call: &Call, request: api::Purge) -> Result<FilePurged> {
    let library = call.library();
    // A sync that is under way has what it fetched, and is about to send what it has read.
    let _no_sync = remotes::hold_syncs(&library.config)?;
    let mut transaction = call.begin()?;
    let name = name_of(library, &request.skill)?;
    let path = valid_path(request.path.trim_end_matches('/'))?;
    let purge = Purge::find(&transaction, &name, &path, None)?;
    let earlier = under_former_names(&transaction, &purge, &path)?;
    if purge.contents.is_empty() && earlier.is_empty() {
        return Err(notices::nothing_to_purge(&name, &path).into());
    }
    let mut whereabouts = Whereabouts::of(library, &purge, &path)?;
    for earlier in &earlier {
        whereabouts.gone_to.extend(Whereabouts::of(library, earlier, &path)?.gone_to);
        let is_purged =
            |file: &String| earlier.contents.iter().any(|it| format!("{}/{}", it.name, it.path) == *file);
        whereabouts.also_in.retain(|file| !is_purged(file));
    }
    whereabouts.notices(&name, &path).into_iter().for_each(|notice| transaction.warn(notice));
    if purge.spares_clean_contents {
        let message =
            phrase!("The latest {path} has no token, so {name} keeps the file wherever it has none.");
        let hint = phrase!("To take that out as well, purge it again.");
        transaction.warn(problem!(Code::CleanFileKept, message, hint, name = name, path = path).note());
    }
    let mut versions: Vec<_> =
        purge.versions(transaction.library())?.into_iter().map(|it| it.label).collect();
    let mut seen = BTreeSet::new();
    versions.retain(|label| seen.insert(label.clone()));
    let snapshots = library.repo.snapshot_trees()?;
    let snapshots = snapshots.iter().filter(|(_, tree)| purge.twins.contains_key(tree)).count();
    for purge in earlier.iter().chain([&purge]) {
        purge.record(&mut transaction)?;
    }
    crate::features::remotes::compare_all_again(library)?;
    let wording = if path == SKILL_FILE {
        wording!("Purged the tokens in {path} from {name}")
    } else {
        wording!("Purged {path} from {name}")
    };
    let outcome = transaction.commit(wording.with("name", &name).with("path", &path))?;
    let Whereabouts { gone_to, stays, .. } = whereabouts;
    Ok(FilePurged { name, path, versions, snapshots, gone_to: gone_to.into_iter().collect(), stays, outcome })
}

/// Of a name that another skill has taken since, only the contents that are being purged anyway.
fn under_former_names(transaction: &Transaction, purge: &Purge, path: &str) -> Result<Vec<Purge>> {
    let library = transaction.library();
    let blobs: BTreeSet<_> = purge.contents.iter().map(|it| it.blob.clone()).collect();
    let mut purges = Vec::new();
    for former in former_names::of(library, &purge.name)? {
        let is_limited = !former_names::is_vacant(library, &former)? || purge.spares_clean_contents;
        purges.push(Purge::find(transaction, &former, path, is_limited.then_some(&blobs))?);
    }
    purges.retain(|purge| !purge.contents.is_empty());
    Ok(purges)
}
