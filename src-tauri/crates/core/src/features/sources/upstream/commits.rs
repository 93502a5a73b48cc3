//! The commits that an update is made of, which say more to a person than the ids of its trees.

use crate::Result;
use crate::api::Commit;
use crate::config::network::with_network;
use crate::features::sources::scan::{ROOT, Scanned};
use crate::features::sources::upstream;
use crate::library::Library;
use crate::library::privacy::blanked;
use crate::library::sources::{self, commit_key, succession};
use crate::storage::contents::BROUGHT;
use crate::storage::state::{Commits, Mark, Offer, SkillRecord};
use crate::write::Call;
use skillyard_fetch::{Location, Trail};
use std::collections::{BTreeSet, HashMap};

const COMMITS_KEPT: usize = 20;

/// Of the files that a skill takes from elsewhere in its source. Each is looked up in every commit.
const BROUGHT_FOLLOWED: usize = 100;

const SUBJECT_CHARS: usize = 200;

fn summarised(all: Vec<skillyard_fetch::Commit>) -> Commits {
    let shown = |text: &str| blanked(text).chars().take(SUBJECT_CHARS).collect();
    let count = all.len();
    let latest = all.into_iter().take(COMMITS_KEPT).map(|it| Commit {
        subject: shown(&it.subject),
        author: shown(&it.author),
        id: it.id,
        time: it.time,
    });
    Commits { latest: latest.collect(), count }
}

/// By entry, for those that differ from their source. Its history is fetched only if no earlier check has told
/// of the same change.
pub fn commits_in(call: &Call, scanned: &Scanned) -> Result<HashMap<String, Commits>> {
    let library = call.library();
    let mut found = HashMap::new();
    let (Some(location @ Location::Git { .. }), Some(tip)) =
        (&scanned.source.location, &scanned.source.commit)
    else {
        return Ok(found);
    };
    let entries = sources::skills_from(library, &scanned.source.id)?;
    let mut ids = Vec::new();
    let mut trails = Vec::new();
    for (entry, successor) in entries.iter().zip(upstream::successors(library, &entries, scanned)?) {
        let offer = upstream::offer(library, entry, successor, scanned)?;
        if !offer.is_current(entry) {
            continue;
        }
        let is_told = |known: &Offer| known.commits.count > 0 && known.is_like(&offer);
        if let Some(known) = library.state.get::<Offer>(&entry.id)?.filter(is_told) {
            found.insert(entry.id.clone(), known.commits);
        } else if let Some(trail) =
            trail(call.library(), entry, &offer, successor.is_some_and(|it| it.has_builds), tip)?
        {
            ids.push(entry.id.clone());
            trails.push(trail);
        }
    }
    if !trails.is_empty() {
        let logs = with_network(&library.config, call.options, |it| {
            skillyard_fetch::fetch_commits(location, tip, &trails, it)
        });
        // The updates are as good without them.
        found.extend(ids.into_iter().zip(logs.unwrap_or_default().into_iter().map(summarised)));
    }
    Ok(found)
}

/// None if the source is still at the commit that the entry has.
fn trail(
    library: &Library,
    entry: &SkillRecord,
    offer: &Offer,
    has_builds: bool,
    tip: &str,
) -> Result<Option<Trail>> {
    let since = library.head_version(entry)?.and_then(|version| version.commit);
    if since.as_deref() == Some(tip) {
        return Ok(None);
    }
    let mark = since.as_ref().map_or(Ok(None), |commit| library.state.get::<Mark>(&commit_key(commit)))?;
    let paths = entry.path.iter().chain(offer.to.as_ref().map(|to| &to.path));
    let mut paths: Vec<_> =
        paths.map(|path| if path == ROOT { String::new() } else { path.clone() }).collect();
    if let Some(to) = &offer.to {
        let files = library.repo.listing(&to.tree)?;
        let brought = files.keys().filter_map(|path| path.strip_prefix(BROUGHT)?.strip_prefix('/'));
        paths.extend(brought.take(BROUGHT_FOLLOWED).map(String::from));
        paths.extend(to.namesakes.iter().filter(|_| has_builds).cloned());
    }
    Ok(Some(Trail { paths, since, since_time: mark.and_then(|mark| mark.value.parse().ok()) }))
}

/// Finds out the order of these commits, if need be by fetching the source's history.
pub fn place_commits(call: &Call, location: &Location, commits: &BTreeSet<String>) -> Result<()> {
    let library = call.library();
    let fetch =
        |url: &str| with_network(&library.config, call.options, |it| skillyard_fetch::fetch_history(url, it));
    succession::place_commits(library, location, commits, fetch)
}
