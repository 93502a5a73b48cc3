//! Files that a repository keeps in Git LFS. The user's git-lfs fetches them, with their logins, and checks them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use git2::{Oid, Repository, Signature, Time};

use super::program::Git;
use crate::error::{Error, Result, cannot};
use crate::job::Job;
use crate::output::{Output, damaged};

/// Git LFS takes no larger file for a pointer.
pub const MAX_POINTER_BYTES: u64 = 1024;

const VERSIONS: [&str; 2] = ["https://git-lfs.github.com/spec/v1", "https://hawser.github.com/spec/v1"];
/// A repository names its LFS server in this file, if that is not its own host.
pub const SETTINGS_FILE: &str = ".lfsconfig";

/// What git stores in a large file's place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pointer {
    /// Of the content, in lower-case hex.
    pub sha256: String,
    pub size: u64,
}

impl Pointer {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        if !bytes.starts_with(b"version ") || bytes.len() as u64 > MAX_POINTER_BYTES {
            return None;
        }
        let text = str::from_utf8(bytes).ok()?;
        let value = |key: &str| text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(' '));
        let is_hash =
            |hash: &&str| hash.len() == 64 && hash.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'));
        value("version").filter(|version| VERSIONS.contains(version))?;
        let sha256 = value("oid")?.strip_prefix("sha256:").filter(is_hash)?.to_owned();
        Some(Self { sha256, size: value("size")?.parse().ok()? })
    }
}

/// A file of a fetched repository that is kept in Git LFS.
#[derive(Debug, Clone)]
pub struct LargeFile {
    pub path: String,
    /// The pointer, as it was committed.
    pub committed: Vec<u8>,
    pub fate: Fate,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fate {
    Fetched,
    /// No skill seemed to need it, or the caller wanted pointers.
    NotAsked,
    NoGitLfs,
    /// With the reason.
    Failed(String),
}

/// The pointers of a tree, which are written after its other files.
#[derive(Default)]
pub struct Pointers {
    held: Vec<Held>,
    /// Those outside every skill are fetched only if a skill leads to them.
    skill_folders: Vec<String>,
    documents: Vec<String>,
    links: Vec<(String, String)>,
}

struct Held {
    path: String,
    blob: Oid,
    committed: Vec<u8>,
    pointer: Pointer,
    executable: bool,
}

/// The repository that the pointers are in, and where it was fetched from.
pub struct Origin<'a> {
    pub git_dir: &'a Path,
    /// As git is given it. Without one, pointers stay as they are.
    pub url: Option<&'a str>,
    pub source: &'a str,
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn is_within(path: &str, folder: &str) -> bool {
    Path::new(path).starts_with(folder)
}

/// Whether a text has the file's name, or a path that ends at one of its folders.
fn names(text: &str, path: &str) -> bool {
    let (folders, name) = split(path);
    let ends_here = |rest: &str| {
        !rest.trim_start_matches(['/', '.']).starts_with(|c: char| c.is_alphanumeric() || "-_".contains(c))
    };
    let has_folder = |folder: &str| text.split(&format!("/{folder}")).skip(1).any(ends_here);
    text.contains(name) || folders.split('/').any(|folder| !folder.is_empty() && has_folder(folder))
}

impl Pointers {
    /// Notes a file of the tree. True if it is a pointer, which [`Self::write`] then writes.
    pub fn hold(&mut self, path: &str, blob: Oid, bytes: &[u8], executable: bool) -> bool {
        let (folder, name) = split(path);
        if name.eq_ignore_ascii_case("SKILL.md") {
            self.skill_folders.push(folder.to_owned());
        }
        if crate::local::markdown_stem(name).is_some() {
            self.documents.push(path.to_owned());
        }
        let Some(pointer) = Pointer::parse(bytes) else { return false };
        self.held.push(Held { path: path.to_owned(), blob, committed: bytes.to_vec(), pointer, executable });
        true
    }

    pub fn note_link(&mut self, path: &str, target: &str) {
        let mut parts: Vec<_> = split(path).0.split('/').filter(|part| !part.is_empty()).collect();
        for part in target.split('/').filter(|part| !["", "."].contains(part)) {
            match part {
                ".." => parts.truncate(parts.len().saturating_sub(1)),
                _ => parts.push(part),
            }
        }
        self.links.push((path.to_owned(), parts.join("/")));
    }

    /// A repository may keep gigabytes beside its skills. `root` has its other files already.
    fn needed(&self, root: &Path) -> Vec<&Held> {
        let is_in_skill = |path: &str| self.skill_folders.iter().any(|folder| is_within(path, folder));
        let linked: Vec<_> = self.links.iter().filter(|(link, _)| is_in_skill(link)).collect();
        let (mut needed, mut others): (Vec<_>, Vec<_>) =
            self.held.iter().partition(|Held { path, .. }| {
                is_in_skill(path)
                    || linked.iter().any(|(_, target)| is_within(path, target))
                    || self.skill_folders.is_empty() && self.documents.contains(path)
            });
        for document in self.documents.iter().filter(|path| is_in_skill(path)) {
            if others.is_empty() {
                break;
            }
            let text = fs::read_to_string(root.join(document)).unwrap_or_default();
            needed.extend(others.extract_if(.., |held| names(&text, &held.path)));
        }
        needed
    }

    /// Writes each file's content, or else its pointer. `settings` is the repository's [`SETTINGS_FILE`].
    pub fn write(
        &self,
        output: &mut Output,
        root: &Path,
        origin: &Origin,
        settings: Option<Oid>,
        job: &Job,
    ) -> Result<Vec<LargeFile>> {
        let needed =
            if origin.url.is_some() && !self.held.is_empty() { self.needed(root) } else { Vec::new() };
        let mut fitting = Vec::new();
        let mut bytes = 0_u64;
        for held in &needed {
            let with_it = bytes.saturating_add(held.pointer.size);
            if job.check_room(origin.source, with_it).is_ok() {
                fitting.push(*held);
                bytes = with_it;
            }
        }
        let fate_of_missing = match origin.url.filter(|_| !fitting.is_empty()) {
            Some(url) => download(origin, url, &fitting, settings, job)?,
            None => Fate::NotAsked,
        };
        let [needed, fitting] =
            [needed, fitting].map(|all| BTreeSet::from_iter(all.into_iter().map(|it| &it.path)));
        let mut written = Vec::new();
        for Held { path, committed, pointer, executable, .. } in &self.held {
            let stored = stored_at(origin.git_dir, pointer);
            let is_whole = fs::metadata(&stored).is_ok_and(|found| found.len() == pointer.size);
            let fate = match (needed.contains(path), fitting.contains(path)) {
                (false, _) => Fate::NotAsked,
                (true, false) => {
                    Fate::Failed(Error::too_large(origin.source, phrase!("2 GiB unpacked")).message)
                }
                (true, true) if is_whole => Fate::Fetched,
                (true, true) => fate_of_missing.clone(),
            };
            if fate == Fate::Fetched {
                let content = File::open(&stored).map_err(|cause| Error::io(cannot::READ, path, cause))?;
                output.file(path, pointer.size, *executable, content)?;
            } else {
                output.file(path, committed.len() as u64, *executable, &committed[..])?;
            }
            written.push(LargeFile { path: path.clone(), committed: committed.clone(), fate });
        }
        Ok(written)
    }
}

fn stored_at(git_dir: &Path, Pointer { sha256, .. }: &Pointer) -> PathBuf {
    git_dir.join("lfs/objects").join(&sha256[..2]).join(&sha256[2..4]).join(sha256)
}

/// Returns the fate of those that have not arrived. It fails only if it is cancelled.
fn download(origin: &Origin, url: &str, files: &[&Held], settings: Option<Oid>, job: &Job) -> Result<Fate> {
    let git = Git::open(origin.git_dir, origin.source, job).measuring("lfs");
    if git.run(&["lfs", "version"]).is_err() {
        return job.check_cancelled().map(|()| Fate::NoGitLfs);
    }
    let fetched =
        commit_of(origin.git_dir, files, settings).map_err(|it| damaged(origin.source, it.message()));
    let fetched = fetched.and_then(|commit| {
        let remote = format!("remote.origin.url={url}");
        // The user's own store and filters are for their clones. Eight retries would take a minute.
        let settings =
            [&remote, "lfs.storage=lfs", "lfs.fetchrecentalways=false", "lfs.transfer.maxretries=2"];
        let mut arguments: Vec<_> = settings.into_iter().flat_map(|setting| ["-c", setting]).collect();
        arguments.extend(["lfs", "fetch", "--include=", "--exclude=", "origin", &commit]);
        git.run(&arguments)
    });
    job.check_cancelled()?;
    Ok(Fate::Failed(fetched.map_or_else(|error| error.message, |_| String::new())))
}

/// Makes HEAD a commit of just these files, since git-lfs chooses files by patterns, which cannot spell every name.
fn commit_of(git_dir: &Path, files: &[&Held], settings: Option<Oid>) -> Result<String, git2::Error> {
    let repository = Repository::open_bare(git_dir)?;
    let mut tree = repository.treebuilder(None)?;
    let files = files.iter().map(|held| (held.pointer.sha256.as_str(), held.blob));
    for (name, blob) in files.chain(settings.map(|blob| (SETTINGS_FILE, blob))) {
        tree.insert(name, blob, git2::FileMode::Blob.into())?;
    }
    let tree = repository.find_tree(tree.write()?)?;
    let nobody = Signature::new("Skillyard", "skillyard@invalid", &Time::new(0, 0))?;
    let commit = repository.commit(None, &nobody, &nobody, "", &tree, &[])?;
    repository.set_head_detached(commit)?;
    Ok(commit.to_string())
}
