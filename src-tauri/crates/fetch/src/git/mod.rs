//! Repositories. The user's `git` talks to the remote, so their logins, keys and proxies just work;
//! libgit2 reads the files out, so no filter or attribute changes a byte.

mod exchange;
mod failure;
pub mod lfs;
pub mod log;
pub mod patch;
mod program;
pub mod proposal;
mod refs;
mod tree;

use crate::Code;
use std::path::Path;

use tempfile::TempDir;

pub use exchange::{Branch, remote_url};
pub use refs::short_name;
pub use tree::Written;

use crate::error::{Error, Result};
use crate::job::Job;
use crate::location::repository_path;
use crate::output::{inside, resolve};
use crate::source::{Reading, Repository};
use crate::{Fetched, Location};
use program::Git;
use refs::{Refs, Wanted};

const FETCHED: &str = "refs/skillyard/fetched";
const ALL_REFS: [&str; 2] = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];

pub fn fetch(repository: &Repository, job: &Job) -> Result<Fetched> {
    let url = &repository.remote.url;
    let snapshot = Snapshot::download(repository, job)?;
    let temp = job.temp_dir()?;
    let Written { notes, large_files } = snapshot.write("", temp.path(), job)?;
    let path = snapshot.reading.path.as_ref().or(repository.path.as_ref());
    let subpath =
        path.map(|path| subpath(temp.path(), path, url)).transpose()?.filter(|path| !path.is_empty());
    let committed = snapshot.time();
    let location = Location::Git { url: url.clone(), reference: snapshot.reference };
    let name = repository_path(url).pop().unwrap_or_default();
    Ok(Fetched {
        subpath,
        skills: repository.skill.clone().into_iter().chain(snapshot.reading.skill).collect(),
        commit: Some(snapshot.commit),
        committed,
        notes,
        large_files,
        ..Fetched::new(location, temp.path().to_owned(), name, Some(temp))
    })
}

/// Writes each of these trees that the repository's history has into a folder named for it.
pub fn fetch_trees(repository: &Repository, trees: &[String], job: &Job) -> Result<TempDir> {
    let history = job.temp_dir()?;
    let source = &repository.remote.url;
    let git = Git::init(history.path(), source, job)?;
    let (url, _) = list_refs(&git, &repository.remote.spellings)?;
    shallow_or_full(&git, url, None, &ALL_REFS)?;
    let temp = job.temp_dir()?;
    for tree in trees.iter().filter(|tree| git.run(&["cat-file", "-e", "--", tree]).is_ok()) {
        let origin = lfs::Origin { git_dir: history.path(), url: None, source };
        tree::write(&origin, tree, "", &temp.path().join(tree), job)?;
    }
    Ok(temp)
}

pub fn fetch_history(repository: &Repository, job: &Job) -> Result<Vec<String>> {
    let history = job.temp_dir()?;
    let git = Git::init(history.path(), &repository.remote.url, job)?;
    let (url, _) = list_refs(&git, &repository.remote.spellings)?;
    // Commits alone are a small part of a repository, but not every server sends them so.
    let commits_alone =
        ["fetch", "--progress", "--no-tags", "--filter=tree:0", "--update-shallow", "--", url];
    match git.run(&[&commits_alone[..], &ALL_REFS].concat()) {
        Err(error) if error.code == Code::GitFailed => shallow_or_full(&git, url, None, &ALL_REFS)?,
        other => other.map(drop)?,
    }
    let commits = git.run(&["rev-list", "--topo-order", "--reverse", "--all"])?;
    Ok(commits.lines().map(String::from).collect())
}

/// The refspec of the branch or tag that a source follows, or of the commit that it stays at.
fn tracked_revision(listing: &str, repository: &Repository) -> Result<String> {
    let (Wanted::Ref(name) | Wanted::Commit(name)) = Refs::parse(listing).choose(repository)?.wanted;
    Ok(format!("+{name}:{FETCHED}"))
}

/// Opening only the objects reads no configuration, and works whichever way git keeps its refs.
fn objects_in(git_dir: &Path) -> Result<git2::Repository, git2::Error> {
    let objects = git2::Odb::new()?;
    objects.add_disk_alternate(&git_dir.join("objects").to_string_lossy())?;
    git2::Repository::from_odb(objects)
}

fn subpath(root: &Path, path: &str, url: &str) -> Result<String> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let meant = if name.eq_ignore_ascii_case("SKILL.md") { folder } else { path };
    let found = inside(path).and_then(|path| resolve(root, path)).and_then(|_| resolve(root, meant));
    found.ok_or_else(|| tree::no_such_path(url, path))
}

/// One commit of a remote, in a bare repository that is deleted when this is dropped.
pub struct Snapshot {
    repository: TempDir,
    source: String,
    /// The spelling that the server knows, with any login.
    url: String,
    commit: String,
    /// What to record, so that an update follows the same branch or tag.
    reference: Option<String>,
    reading: Reading,
}

impl Snapshot {
    pub fn download(repository: &Repository, job: &Job) -> Result<Self> {
        let temp = job.temp_dir()?;
        let source = &repository.remote.url;
        let git = Git::init(temp.path(), source, job)?;
        let (url, listing) = list_refs(&git, &repository.remote.spellings)?;
        let choice = Refs::parse(&listing).choose(repository)?;
        let revision = match &choice.wanted {
            Wanted::Ref(name) => {
                let refspec = format!("+{name}:{FETCHED}");
                shallow_or_full(&git, url, Some(&refspec), &[&refspec])?;
                FETCHED
            }
            Wanted::Commit(id) => {
                // Only a whole id can be asked for, and not every server allows even that.
                let refspec = (id.len() == 40).then(|| format!("{id}:{FETCHED}"));
                shallow_or_full(&git, url, refspec.as_deref(), &ALL_REFS)?;
                id
            }
        };
        let commit = git.run(&["rev-parse", "--verify", "--quiet", &format!("{revision}^{{commit}}")]);
        let commit = commit.map_err(|error| match error.code {
            Code::GitFailed => refs::no_such_reference(source, &choice.reading.reference, &[]),
            _ => error,
        })?;
        let source = source.clone();
        let commit = commit.trim().to_owned();
        let url = url.to_owned();
        let reference = choice.reference;
        let reading = choice.reading;
        Ok(Self { repository: temp, source, url, commit, reference, reading })
    }

    fn time(&self) -> Option<i64> {
        let repository = git2::Repository::open_bare(self.repository.path()).ok()?;
        repository.find_commit_by_prefix(&self.commit).map(|commit| commit.time().seconds()).ok()
    }

    /// Writes one folder of the commit, or all of it if `folder` is empty.
    pub fn write(&self, folder: &str, to: &Path, job: &Job) -> Result<Written> {
        let url = job.fetches_large_files.then_some(self.url.as_str());
        let origin = lfs::Origin { git_dir: self.repository.path(), url, source: &self.source };
        tree::write(&origin, &self.commit, folder, to, job)
    }
}

/// Returns the spelling of the URL that the server knows, and its refs.
fn list_refs<'a>(git: &Git, spellings: &'a [String]) -> Result<(&'a str, String)> {
    let mut first_error = None;
    for url in spellings {
        match git.run(&["ls-remote", "--symref", "--", url]) {
            Ok(listing) => return Ok((url, listing)),
            Err(error) if [Code::NotFound, Code::GitFailed].contains(&error.code) => {
                first_error.get_or_insert(error)
            }
            Err(error) => return Err(error),
        };
    }
    Err(first_error.unwrap_or_else(Error::cancelled))
}

fn shallow_or_full(git: &Git, url: &str, shallow: Option<&str>, full: &[&str]) -> Result<()> {
    let sender = program::local_end("upload-pack", url);
    let mut fetch = vec!["fetch", "--progress", "--no-tags", "--no-recurse-submodules"];
    fetch.extend(sender.as_deref());
    if let Some(refspec) = shallow {
        match git.run(&[&fetch[..], &["--depth=1", "--", url, refspec]].concat()) {
            Err(error) if [Code::GitFailed, Code::NotFound].contains(&error.code) => {}
            other => return other.map(drop),
        }
    }
    git.run(&[&fetch[..], &["--update-shallow", "--", url], full].concat()).map(drop)
}
