//! Turns a source of skills (a path, repository, archive or index) into a folder on disk.
//!
//! Finding the skills in that folder is the caller's job. Nothing here prints, and nothing that comes
//! from a source is ever run. Only [`mcp`] and [`Program`] start a program of the caller's choice.

#[macro_use]
extern crate skillyard_skill;

mod code;
mod error;

pub mod bucket;
pub mod bundle;
pub mod mcp;

/// Files that are kept in Git LFS.
pub mod lfs {
    pub use crate::git::lfs::{Fate, LargeFile, MAX_POINTER_BYTES, Pointer};
}

mod archive;
mod directory;
mod execute_note;
mod export;
mod git;
mod http;
mod index;
mod job;
mod local;
mod location;
mod model;
mod output;
mod plugins;
mod program;
mod secrets;
mod source;
mod system_proxy;
mod web;
mod windows_names;

#[cfg(fuzzing)]
pub mod fuzzing {
    pub use crate::source::{Target, parse};
}

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use tempfile::TempDir;

pub use code::Code;
pub use directory::{Listing, search_directory};
pub use error::Error;
pub use execute_note::noted_execute_bit;
pub use export::write_zip;
pub use git::log::{Commit, Trail};
pub use git::patch::{FileEdit, patch};
pub use git::proposal::{Proposal, Pushed, propose};
pub use git::{Branch, remote_url};
pub use location::Location;
pub use model::download_model;
pub use program::Program;
pub use windows_names::suits_windows;

use job::Job;
use source::Target;

/// Or each program that the app starts would open a console.
#[cfg(windows)]
pub const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// All that a fetch may know of the machine.
pub struct Context<'a> {
    pub home: &'a Path,
    /// Relative paths start here.
    pub cwd: &'a Path,
    /// The whole environment of `git`, and where proxies and `SKILLYARD_*` settings are read.
    pub env: &'a BTreeMap<String, String>,
    /// An existing folder in which temporary folders are made.
    pub scratch: &'a Path,
    /// Called with the bytes received so far and, when it is known, their total.
    pub progress: &'a (dyn Fn(u64, Option<u64>) + Sync),
    pub cancelled: &'a AtomicBool,
}

/// A source on disk. Whatever was downloaded or unpacked is deleted when this is dropped.
#[derive(Debug)]
pub struct Fetched {
    pub location: Location,
    /// A folder, or the file itself for a single Markdown file. Absolute, with links resolved.
    /// A local folder is not copied.
    pub root: PathBuf,
    /// The name for a skill at the root that declares none.
    pub root_name: String,
    /// The folder or file inside `root` that the user pointed at.
    pub subpath: Option<String>,
    /// The names asked for with `@skill` or `--skill`. Empty means all.
    pub skills: Vec<String>,
    /// The commit of a repository. Plugins kept in other repositories can change while it does not.
    pub commit: Option<String>,
    /// When that commit was made, in seconds since 1970.
    pub committed: Option<i64>,
    /// Folders under `root` and their plugins. A skill belongs to the longest that contains or equals it.
    pub groups: Vec<(String, String)>,
    /// Paths under `root` that were left out, and why.
    pub notes: Vec<(String, skillyard_skill::Quote)>,
    /// The files under `root` that a repository keeps in Git LFS.
    pub large_files: Vec<lfs::LargeFile>,
    temp: Option<TempDir>,
}

impl Fetched {
    fn new(location: Location, root: PathBuf, root_name: String, temp: Option<TempDir>) -> Self {
        let (subpath, skills, commit, committed, groups, notes, large_files) = Default::default();
        Self {
            location,
            root,
            root_name,
            subpath,
            skills,
            commit,
            committed,
            groups,
            notes,
            large_files,
            temp,
        }
    }
}

/// Fetches whatever the user typed or pasted.
pub fn fetch(source: &str, context: &Context) -> Result<Fetched, Error> {
    let job = Job::start(context)?;
    let request = source::parse(source, context)?;
    let mut fetched = match request.target {
        Target::Local(path) => local::fetch(&path, &job)?,
        Target::Git(repository) => git::fetch(&repository, &job)?,
        Target::Web { url, or_repository } => web::fetch(&url, or_repository.as_ref(), &job)?,
    };
    fetched.skills.extend(request.skills);
    plugins::group(&mut fetched, &job)?;
    Ok(fetched)
}

/// An HTTP client in the making, with the user's proxies, certificates and time limit.
pub fn client_builder(context: &Context) -> Result<reqwest::blocking::ClientBuilder, Error> {
    http::builder(&Job::start(context)?)
}

/// Fetches a recorded source again, with the same paths under `root` as the first time.
pub fn fetch_location(location: &Location, context: &Context) -> Result<Fetched, Error> {
    fetch_again(location, Job::start(context)?)
}

/// As [`fetch_location`], but Git LFS files stay pointers. Those are enough to tell whether a file has changed.
pub fn fetch_with_pointers(location: &Location, context: &Context) -> Result<Fetched, Error> {
    let mut job = Job::start(context)?;
    job.fetches_large_files = false;
    fetch_again(location, job)
}

fn fetch_again(location: &Location, job: Job) -> Result<Fetched, Error> {
    let context = job.context;
    let mut fetched = match location {
        Location::Local { path } => local::fetch(path, &job)?,
        Location::Git { url, reference } => {
            let repository = source::repository(url, reference.as_deref(), context.env);
            git::fetch(&repository.ok_or_else(|| source::not_understood(url))?, &job)?
        }
        Location::Download { url } => web::download(&source::web_url(url)?, &job)?,
        Location::Index { url } => index::fetch_recorded(&source::web_url(url)?, &job)?,
    };
    fetched.location = location.clone();
    plugins::group(&mut fetched, &job)?;
    Ok(fetched)
}

/// Fetches a repository's whole history, for folders of which only the tree ids are known. Each that it has is in
/// the returned folder, under its id.
pub fn fetch_trees(url: &str, trees: &[String], context: &Context) -> Result<TempDir, Error> {
    let repository = source::repository(url, None, context.env).ok_or_else(|| source::not_understood(url))?;
    git::fetch_trees(&repository, trees, &Job::start(context)?)
}

/// The ids of all of a repository's commits, each after those that it builds on.
pub fn fetch_history(url: &str, context: &Context) -> Result<Vec<String>, Error> {
    let repository = source::repository(url, None, context.env).ok_or_else(|| source::not_understood(url))?;
    git::fetch_history(&repository, &Job::start(context)?)
}

/// For each trail, the commits of a repository that changed it, up to the commit `tip` and newest first.
pub fn fetch_commits(
    location: &Location,
    tip: &str,
    trails: &[Trail],
    context: &Context,
) -> Result<Vec<Vec<Commit>>, Error> {
    let Location::Git { url, reference } = location else { return Ok(Vec::new()) };
    let repository = source::repository(url, reference.as_deref(), context.env);
    git::log::fetch(
        &repository.ok_or_else(|| source::not_understood(url))?,
        tip,
        trails,
        &Job::start(context)?,
    )
}

/// For a skill that another tool took from an index, of which it knows the `site` or the skill's own `file`.
/// Contacts nothing.
pub fn index_location(site: Option<&str>, file: Option<&str>) -> Option<Location> {
    let [site, file] = [site, file].map(|url| source::web_url(url?).ok());
    // Where it can be told, this is what adding the site records, so the two are one source.
    let is_the_sites =
        |index: &url::Url| site.as_ref().is_none_or(|it| index.as_str().starts_with(it.as_str()));
    let url = file.as_ref().and_then(index::beside).filter(is_the_sites).or(site).or(file)?;
    Some(Location::Index { url: secrets::public(&url).to_string() })
}

/// What [`fetch`] would record for `owner/repo` or a repository's URL. Contacts nothing.
pub fn git_location(
    source: &str,
    reference: Option<&str>,
    env: &BTreeMap<String, String>,
) -> Option<Location> {
    let repository = source::repository(source, reference, env)?;
    // Only the remote knows where the branch ends and the path begins in a page's URL.
    if repository.from_page {
        return None;
    }
    let reference = repository.readings.last().and_then(|reading| git::short_name(&reading.reference));
    Some(Location::Git { url: repository.remote.url, reference })
}
