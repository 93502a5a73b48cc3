//! Copies that have to be fetched: on remotes, and in the sources of imported skills.

use crate::api::{Code, Problem};
use crate::config::network::with_network;
use crate::features::sources::ROOT;
use crate::library::lost::Lost;
use crate::library::remotes;
use crate::library::sources::succession;
use crate::library::teams::Team;
use crate::storage::files::{self, children, is_within};
use crate::storage::repo::SNAPSHOTS;
use crate::storage::state::SkillRecord;
use crate::storage::write_lock::WriteLock;
use crate::write::repair::{Damage, Mending, Offering, known_listings, notices};
use crate::write::{Call, permissions};
use crate::{Error, Result, features};
use skillyard_fetch::bucket::Address;
use skillyard_fetch::{Branch, Fetched, Location};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Takes no lock. Returns a warning for each place that could not be asked.
fn ask_elsewhere(mending: &mut Mending, call: &Call) -> Result<Vec<Problem>> {
    let library = call.library();
    let mut warnings = Vec::new();
    let mut urls: Vec<_> = remotes::remotes(library)?.into_iter().map(|remote| remote.url).collect();
    for team in library.state.all::<Team>()? {
        urls.extend(Some(team.url).filter(|url| !urls.contains(url)));
    }
    for url in urls {
        if mending.damage.lacks_something() || !mending.wanted()?.is_empty() {
            let asked = ask_remote(mending, call, &url);
            warnings.extend(unasked(call, &url, asked)?);
            mending.restore()?;
        }
    }
    let mut by_source = BTreeMap::<_, (Location, Vec<SkillRecord>)>::new();
    for version in mending.wanted()? {
        let Some(entry) = library.state.get::<SkillRecord>(&version.entry)? else { continue };
        let Some(location) = succession::location_of(library, &entry)? else { continue };
        let at_commit = match (&location, version.commit) {
            (Location::Git { url, .. }, Some(commit)) => {
                Some(Location::Git { url: url.clone(), reference: Some(commit) })
            }
            _ => None,
        };
        // After a force-push the commit is gone, but the same files may still be there.
        for (is_last_resort, location) in
            at_commit.map(|it| (false, it)).into_iter().chain([(true, location)])
        {
            let key = (is_last_resort, location.address());
            by_source.entry(key).or_insert((location, Vec::new())).1.push(entry.clone());
        }
    }
    for ((is_last_resort, address), (location, mut entries)) in by_source {
        let wanted: BTreeSet<_> = mending.wanted()?.into_iter().map(|version| version.entry).collect();
        entries.retain(|entry| wanted.contains(&entry.id));
        if entries.is_empty() {
            continue;
        }
        match with_network(&library.config, call.options, |it| skillyard_fetch::fetch_location(&location, it))
        {
            Ok(fetched) => take_from(mending, &fetched, &entries)?,
            Err(error) => warnings.extend(unasked(call, &address, Err(error))?.filter(|_| is_last_resort)),
        }
    }
    Ok(warnings)
}

fn ask_remote(mending: &mut Mending, call: &Call, url: &str) -> Result<()> {
    let library = call.library();
    if Address::is_meant(url) {
        library.repo.reopen()?;
        return features::remotes::fetch_again(call, url, &mending.wanted()?);
    }
    mending.supplies.add_fetched(&library.config, |git_dir| {
        with_network(&library.config, call.options, |it| {
            Branch::look_up(url, git_dir, it)?.fetch(None, git_dir, &git_dir.join("objects"), it)
        })
    })
}

fn take_from(mending: &mut Mending, fetched: &Fetched, entries: &[SkillRecord]) -> Result<()> {
    let root = &fetched.root;
    let all =
        if root.is_dir() { files::walk(root, "", &mending.library.config.home).files } else { Vec::new() };
    for entry in entries {
        let known = known_listings(mending.library, &mending.repo, &entry.name)?;
        let mut offering =
            Offering { supplies: &mut mending.supplies, missing: &mending.missing, name: &entry.name, known };
        // It may have been elsewhere in the source at that time.
        let namesakes = all.iter().filter_map(|path| Some(path.rsplit_once('/')?.0));
        let namesakes = namesakes.filter(|folder| folder.rsplit('/').next() == Some(entry.name_upstream()));
        for path in namesakes.chain([entry.path.as_deref().unwrap_or(ROOT)]).collect::<BTreeSet<_>>() {
            offering.files(files_at(root, &all, path), entry.name_upstream())?;
        }
    }
    mending.restore()
}

/// Of the skill at `path` in a source, which is a folder or a single file.
fn files_at(root: &Path, all: &[String], path: &str) -> Vec<(String, std::path::PathBuf)> {
    let single = if root.is_file() { root.to_owned() } else { root.join(path) };
    if single.is_file() {
        return vec![(skillyard_skill::SKILL_FILE.to_owned(), single)];
    }
    let start = if path == ROOT { 0 } else { path.len() + 1 };
    let inside = all.iter().filter(|file| path == ROOT || is_within(file, path));
    inside.filter_map(|file| Some((file.get(start..)?.to_owned(), root.join(file)))).collect()
}

fn unasked(call: &Call, address: &str, asked: Result<(), Error>) -> Result<Option<Problem>> {
    call.options.stop_if_cancelled()?;
    let message = phrase!("{address} may have what is missing, and could not be asked. {cause}");
    let hint = phrase!("Run `skillyard doctor --fix` again once it can be reached.");
    Ok(asked.err().map(|error| {
        problem!(Code::NotAsked, message, hint, address = address, cause = error.problem().cause())
    }))
}

/// Returns what the user is to hear. Nothing if there was nothing to do.
pub fn mend_fully(call: &Call) -> Result<Vec<Problem>> {
    let library = call.library();
    permissions::require_permission_early(call)?;
    let lock = WriteLock::take(&library.config)?;
    library.index.forget_survey()?;
    let damage = Damage::of(library)?;
    let earlier = library.state.all::<Lost>()?;
    if call.options.dry_run {
        return Ok(notices::of_repository(library, &damage)?.into_iter().filter(Problem::is_error).collect());
    }
    // Nothing tells a ref that was deleted from one that never was, but its commits may be there.
    let lacks_snapshots =
        !library.repo.references().contains_key(SNAPSHOTS) && !children(&library.config.drafts()).is_empty();
    if !damage.is_any() && !damage.has_stray_versions && !lacks_snapshots && earlier.is_empty() {
        return Ok(Vec::new());
    }
    let mut mending = Mending::begin(library, &lock, damage)?;
    drop(lock);
    let unasked = ask_elsewhere(&mut mending, call)?;
    let lock = WriteLock::take(&library.config)?;
    // Others may have written meanwhile.
    mending.restore()?;
    mending.search_folders()?;
    let dropped = mending.finish(&lock, true)?;
    let mut told = Vec::from_iter(mending.has_changed.then(|| mending.notice()));
    for (version, gaps) in &mending.damage.versions {
        told.push(notices::lost(&version.name, &version.label, gaps));
    }
    told.extend(dropped);
    if !told.is_empty() && !mending.wanted()?.is_empty() {
        told.extend(unasked);
    }
    Ok(told)
}
