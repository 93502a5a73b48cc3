//! The commits that changed a skill's folder between two commits of a repository.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;

use git2::Oid;

use super::program::{self, Git};
use super::{list_refs, objects_in, tracked_revision};
use crate::error::Result;
use crate::job::Job;
use crate::output::damaged;
use crate::source::Repository;

/// Most checks find a few new commits. The second depth bounds what a busy repository costs.
const DEPTHS: [&str; 2] = ["--depth=32", "--depth=1000"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commit {
    pub id: String,
    pub subject: String,
    pub author: String,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
}

/// What to tell the history of.
#[derive(Debug, Clone, Default)]
pub struct Trail {
    /// Folders or files. An empty one is the whole repository.
    pub paths: Vec<String>,
    /// The commit that is known already.
    pub since: Option<String>,
    /// Its date, which stands in for it after a force-push. With neither, only the last change is told.
    pub since_time: Option<i64>,
}

/// For each trail its commits up to `tip`, newest first.
pub fn fetch(repository: &Repository, tip: &str, trails: &[Trail], job: &Job) -> Result<Vec<Vec<Commit>>> {
    let temp = job.temp_dir()?;
    let source = &repository.remote.url;
    let git = Git::init(temp.path(), source, job)?;
    let (url, listing) = list_refs(&git, &repository.remote.spellings)?;
    let refspec = tracked_revision(&listing, repository)?;
    let unreadable = |cause: git2::Error| damaged(source, cause.message());
    let sender = program::local_end("upload-pack", url);
    for depth in DEPTHS {
        // A server that cannot leave the files out sends them too.
        let mut fetch = vec!["fetch", "--progress", "--no-tags", "--filter=blob:none", depth];
        fetch.extend(sender.as_deref());
        git.run(&[&fetch[..], &["--", url, &refspec]].concat())?;
        let objects = objects_in(temp.path()).map_err(unreadable)?;
        let mut known = trails.iter().filter_map(|trail| trail.since.as_deref());
        if !temp.path().join("shallow").exists() || known.all(|id| find(&objects, id).is_some()) {
            break;
        }
    }
    let objects = objects_in(temp.path()).map_err(unreadable)?;
    let log = |trail| job.check_cancelled().map(|()| changes(&objects, tip, trail));
    trails.iter().map(log).collect()
}

fn find<'a>(objects: &'a git2::Repository, id: &str) -> Option<git2::Commit<'a>> {
    objects.find_commit(id.parse().ok()?).ok()
}

/// Those that were fetched.
fn parents<'a>(objects: &'a git2::Repository, commit: &git2::Commit) -> Vec<git2::Commit<'a>> {
    commit.parent_ids().filter_map(|id| objects.find_commit(id).ok()).collect()
}

fn with_ancestors(objects: &git2::Repository, start: Option<git2::Commit>) -> HashSet<Oid> {
    let mut seen = HashSet::new();
    let mut next = Vec::from_iter(start);
    while let Some(commit) = next.pop() {
        if seen.insert(commit.id()) {
            next.extend(parents(objects, &commit));
        }
    }
    seen
}

/// As `git log SINCE..TIP -- PATHS`, which would go back to the server for any object that was left out.
fn changes(objects: &git2::Repository, tip: &str, trail: &Trail) -> Vec<Commit> {
    let content = |commit: &git2::Commit| -> Vec<Option<Oid>> {
        let tree = commit.tree().ok();
        let at = |path: &String| match path.as_str() {
            "" => Some(commit.tree_id()),
            path => Some(tree.as_ref()?.get_path(Path::new(path)).ok()?.id()),
        };
        trail.paths.iter().map(at).collect()
    };
    let since = trail.since.as_deref().and_then(|id| find(objects, id));
    let has_since = since.is_some();
    let mut seen = with_ancestors(objects, since);
    let mut found = Vec::new();
    let mut next = Vec::from_iter(find(objects, tip));
    while let Some(commit) = next.pop() {
        if !seen.insert(commit.id()) {
            continue;
        }
        let own = content(&commit);
        let parents = parents(objects, &commit);
        if let Some(same) = parents.iter().find(|parent| content(parent) == own) {
            next.push(same.clone());
            continue;
        }
        // A merge only joins what others did, and at the end of what was fetched nothing can be compared.
        if commit.parent_count() == parents.len() && parents.len() < 2 {
            found.push(described(&commit));
        }
        next.extend(parents);
    }
    found.sort_by_key(|commit| Reverse(commit.time));
    if !has_since {
        let is_later = |commit: &&Commit| trail.since_time.is_some_and(|time| commit.time > time);
        found.truncate(found.iter().filter(is_later).count().max(1));
    }
    found
}

fn described(commit: &git2::Commit) -> Commit {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Commit {
        id: commit.id().to_string(),
        subject: text(commit.summary_bytes().unwrap_or_default()),
        author: text(commit.author().name_bytes()),
        time: commit.time().seconds(),
    }
}
