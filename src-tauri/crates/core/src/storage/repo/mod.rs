//! `library.git`: the content of every version and snapshot.

mod bundles;
mod commits;
mod damage;
mod erasing;
mod pack;
mod pack_index;
mod repack;
mod rewriting;
mod save;
mod snapshots;
mod stream;
mod trees;
mod unpack;
mod unsaved;
mod writing_out;

pub use commits::{Item, anonymous_author};
pub use damage::{Checked, Remains, Stamps, Supplies, Walk, Whole, mend_frame, trees_in};
pub use repack::Piece;
pub use save::NewTip;
pub use snapshots::Snapshot;
pub use stream::{MAX_TEXT_BYTES, MAX_TEXT_LINES};
pub use trees::hash_tree;

pub use save::ReadyRef;

use crate::api::{Code, Problem};
use crate::storage::files::{self, Blob, Flush, Listing, execute_bit};
use crate::storage::state;
use crate::storage::write_lock::WriteLock;
use crate::{Config, Result};
use git2::{ObjectType, Oid, Repository, RepositoryInitOptions};
use rayon::prelude::*;
use sha1::{Digest, Sha1};
use skillyard_skill::{MAX_SKILL_FILE_BYTES, Reading, SKILL_FILE};
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;
use stream::LARGE;
use unsaved::Unsaved;

const FORMAT: u32 = 1;

pub const VERSIONS: &str = "refs/heads/main";

/// Not a branch, so that `git log` shows versions alone and a plain clone leaves drafts behind.
pub const SNAPSHOTS: &str = "refs/snapshots/drafts";

pub const FOLDER: i32 = 0o040000;

pub const FILE: i32 = 0o100644;

const EXECUTABLE: i32 = 0o100755;

const MAX_FILES: usize = 20_000;

const MAX_BYTES: u64 = 500 * 1024 * 1024;

/// A path, the id of what goes there, and its mode.
pub type Graft = (String, String, i32);

/// A file's path, bytes and execute bit.
pub type Content = (String, Vec<u8>, bool);

fn mode_of(blob: &Blob) -> i32 {
    if blob.executable { EXECUTABLE } else { FILE }
}

/// The metadata of a skill's files, unless they are too many or too large.
pub fn within_limits<'a>(
    paths: impl ExactSizeIterator<Item = &'a PathBuf>,
) -> Result<Vec<std::fs::Metadata>> {
    if paths.len() > MAX_FILES {
        refuse!(
            Code::TooManyFiles,
            "The skill has more than 20,000 files.",
            "Move what it does not need out."
        );
    }
    let metadata = paths.map(fs_err::metadata).collect::<Result<Vec<_>, _>>()?;
    if metadata.iter().map(|metadata| metadata.len()).sum::<u64>() > MAX_BYTES {
        refuse!(Code::SkillTooLarge, "The skill is larger than 500 MiB.", "Move what it does not need out.");
    }
    Ok(metadata)
}

/// The id that these bytes have, or would have, in the repository.
pub fn hash(bytes: &[u8]) -> Result<String> {
    Ok(Oid::hash_object(ObjectType::Blob, bytes)?.to_string())
}

/// Reads the file piece by piece.
pub fn hash_file(path: &Path) -> Result<String> {
    let mut file = fs_err::File::open(path)?;
    let mut hasher = Sha1::new_with_prefix(format!("blob {}\0", file.metadata()?.len()));
    std::io::copy(&mut file, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

/// Gives it its name in capitals first, if need be.
fn skill_file_in(files: &mut Listing) -> Result<&mut Blob> {
    if !files.contains_key(SKILL_FILE)
        && let Some(path) = files.keys().find(|path| path.eq_ignore_ascii_case(SKILL_FILE)).cloned()
        && let Some(blob) = files.remove(&path)
    {
        files.insert(SKILL_FILE.to_owned(), blob);
    }
    files.get_mut(SKILL_FILE).ok_or_else(|| no_skill_file().into())
}

/// A file's execute bit. Where the system has none, a script has it.
pub fn is_executable(path: &Path, metadata: &std::fs::Metadata) -> Result<bool> {
    match execute_bit(metadata).or_else(|| skillyard_fetch::noted_execute_bit(path)) {
        Some(known) => Ok(known),
        None => Ok(files::read_up_to(path, 1)? == b"#!"),
    }
}

/// libgit2's handle, what is not saved yet, and when the packs last changed as far as the handle knows.
/// Write through this type only: libgit2 would store at once, and flush nothing.
pub struct Repo(Repository, Arc<Unsaved>, Cell<Option<SystemTime>>);

impl Repo {
    pub fn open_or_create(path: &Path, scratch: &Path) -> Result<Self> {
        if !path.exists() {
            let staging = tempfile::tempdir_in(scratch)?;
            let mut options = RepositoryInitOptions::new();
            options.bare(true).external_template(false).initial_head(VERSIONS);
            let new = Repository::init_opts(staging.path().join("git"), &options)?;
            // The log needs objects that no ref reaches, and a `git gc` would delete them.
            new.config()?.set_str("gc.pruneExpire", "never")?;
            drop(new);
            Flush::all_of(&staging.path().join("git"))?;
            files::put_in_place(staging.path().join("git"), path)?;
            files::flush_names()?;
        }
        let repo = Self(Repository::open_bare(path)?, Arc::new(Unsaved::new(scratch)), Cell::default());
        // What cannot be read is damage, which must not keep the Library shut.
        if let Ok(Some(id)) = repo.find(VERSIONS, "format")
            && let Ok(text) = repo.read(&id)
            && !String::from_utf8_lossy(&text).trim().parse().is_ok_and(|format: u32| format <= FORMAT)
        {
            return Err(state::too_new(path));
        }
        Ok(repo)
    }

    /// A handle that sees what this one has written. It must be done before that is saved.
    pub fn for_another_thread(&self) -> Result<Self> {
        let attached = self.1.held().attached.clone();
        Ok(Self(save::handle_on(self.0.path(), &attached)?, self.1.clone(), Cell::default()))
    }

    /// Maps `items` on all cores, each with a handle of its own.
    pub fn in_parallel<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&Repo, &I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        if items.len() < 4 {
            return items.iter().map(|item| work(self, item)).collect();
        }
        let path = self.0.path();
        let unsaved = &self.1;
        let next = AtomicUsize::new(0);
        let attached = unsaved.held().attached.clone();
        // Opening a handle costs as much as an item does, so each thread opens one and takes items in turn.
        let share = |_| {
            let repo = Self(save::handle_on(path, &attached)?, unsaved.clone(), Cell::default());
            let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let done = places.map_while(|at| Some(work(&repo, items.get(at)?).map(|done| (at, done))));
            done.collect::<Result<Vec<_>>>().inspect_err(|_| next.store(items.len(), Ordering::Relaxed))
        };
        let threads = 0..rayon::current_num_threads().min(items.len());
        let shares = threads.into_par_iter().map(share).collect::<Result<Vec<_>>>()?;
        let mut done: Vec<_> = shares.into_iter().flatten().collect();
        done.sort_by_key(|(at, _)| *at);
        Ok(done.into_iter().map(|(_, done)| done).collect())
    }

    /// The one tree whose id starts so.
    pub fn tree_by_prefix(&self, prefix: &str) -> Option<String> {
        Some(self.0.find_object_by_prefix(prefix, Some(ObjectType::Tree)).ok()?.id().to_string())
    }

    pub fn write(&self, bytes: &[u8], executable: bool) -> Result<Blob> {
        Ok(Blob { id: self.write_object(ObjectType::Blob, bytes)?.to_string(), executable })
    }

    /// Stores files, given by their paths in the skill and on disk. Bytes go in as they are: no filter runs.
    pub fn write_files(&self, files: Vec<(String, PathBuf)>) -> Result<Listing> {
        let metadata = within_limits(files.iter().map(|(_, path)| path))?;
        let store = |((name, path), metadata): ((String, PathBuf), _)| {
            Ok((name, Blob { id: self.write_file(&path)?, executable: is_executable(&path, &metadata)? }))
        };
        files.into_iter().zip(metadata).map(store).collect()
    }

    /// Hands on each file's content too, unless they are large together.
    pub fn write_files_with(
        &self,
        files: Vec<(String, PathBuf)>,
        mut take: impl FnMut(Content),
    ) -> Result<Listing> {
        let metadata = within_limits(files.iter().map(|(_, path)| path))?;
        if metadata.iter().map(|it| it.len()).sum::<u64>() > LARGE {
            return self.write_files(files);
        }
        let store = |((name, path), metadata): ((String, PathBuf), _)| {
            let bytes = fs_err::read(&path)?;
            let executable = is_executable(&path, &metadata)?;
            let blob = self.write(&bytes, executable)?;
            take((name.clone(), bytes, executable));
            Ok((name, blob))
        };
        files.into_iter().zip(metadata).map(store).collect()
    }

    /// Reads a skill's `SKILL.md`, and repairs it in `files` if agents would miss it as it is.
    pub fn mend(&self, files: &mut Listing, fallback_name: &str) -> Result<Reading> {
        let blob = skill_file_in(files)?;
        let reading =
            skillyard_skill::read(&self.read_up_to(&blob.id, MAX_SKILL_FILE_BYTES)?, fallback_name)?;
        self.mend_as_read(files, &reading)?;
        Ok(reading)
    }

    pub fn mend_as_read(&self, files: &mut Listing, reading: &Reading) -> Result<()> {
        let blob = skill_file_in(files)?;
        if let Some(text) = reading.repaired.as_ref().filter(|text| text.len() as u64 <= MAX_SKILL_FILE_BYTES)
        {
            *blob = self.write(text.as_bytes(), blob.executable)?;
        }
        Ok(())
    }

    pub fn listing(&self, tree: &str) -> Result<Listing> {
        let mut files = Listing::new();
        let mut folders = vec![(String::new(), Oid::from_str(tree)?)];
        while let Some((prefix, id)) = folders.pop() {
            for (name, (id, mode)) in self.tree(id)? {
                let name = str::from_utf8(&name).map_err(git2::Error::from)?;
                if mode == FOLDER {
                    folders.push((format!("{prefix}{name}/"), id));
                } else {
                    let blob = Blob { id: id.to_string(), executable: mode == EXECUTABLE };
                    files.insert(format!("{prefix}{name}"), blob);
                }
            }
        }
        Ok(files)
    }

    /// The bytes of a tree's `SKILL.md`; none if it has no such file.
    pub fn skill_file(&self, tree: &str) -> Result<Vec<u8>> {
        self.root_file(tree, SKILL_FILE)
    }

    pub fn root_file(&self, tree: &str, name: &str) -> Result<Vec<u8>> {
        match self.descend(Oid::from_str(tree)?, name)? {
            Some((id, mode)) if mode != FOLDER => self.read_up_to(&id.to_string(), LARGE),
            _ => Ok(Vec::new()),
        }
    }

    pub fn write_tree(&self, files: &Listing) -> Result<String> {
        let entries = files.iter().map(|(path, blob)| (path.as_str(), blob.id.as_str(), mode_of(blob)));
        Ok(self.graft(None, entries.collect())?.to_string())
    }

    fn tip(&self, reference: &str) -> Result<Option<git2::Commit<'_>>> {
        match self.0.find_reference(reference) {
            Err(error) if error.code() == git2::ErrorCode::NotFound => Ok(None),
            found => Ok(Some(found?.peel_to_commit()?)),
        }
    }

    /// The id of what is at `path` in the latest commit of `reference`.
    pub fn find(&self, reference: &str, path: &str) -> Result<Option<String>> {
        let Some(tip) = self.tip(reference)? else { return Ok(None) };
        Ok(self.descend(tip.tree_id(), path).ok().flatten().map(|(id, _)| id.to_string()))
    }

    /// Adds a commit to `reference`, unless it would change nothing, and saves.
    pub fn commit(
        &self,
        lock: &WriteLock,
        config: &Config,
        reference: &str,
        message: &str,
        grafts: &[Graft],
    ) -> Result<()> {
        self.save_with(self.next_commit(lock, config, reference, message, grafts)?)
    }

    /// A commit on top of `reference`, to be saved while the lock is still held. None if it would change nothing.
    pub fn next_commit(
        &self,
        _: &WriteLock,
        config: &Config,
        reference: &str,
        message: &str,
        grafts: &[Graft],
    ) -> Result<Option<NewTip>> {
        let parent = self.tip(reference)?;
        let old_tree = parent.as_ref().map(git2::Commit::tree_id);
        let format = self.write(format!("{FORMAT}\n").as_bytes(), false)?;
        let entries = grafts.iter().map(|(path, id, mode)| (path.as_str(), id.as_str(), *mode));
        let tree = self.graft(old_tree, entries.chain([("format", format.id.as_str(), FILE)]).collect())?;
        if old_tree == Some(tree) {
            return Ok(None);
        }
        let parent = parent.map(|parent| parent.id().to_string());
        let commit = self.commit_onto(config, parent.as_deref(), &tree.to_string(), message)?;
        Ok(Some(NewTip { reference: reference.to_owned(), commit: Oid::from_str(&commit)? }))
    }
}

pub fn no_skill_file() -> Problem {
    problem!(Code::NoSkillFile, "There is no SKILL.md.", "Add one: it is what makes a folder a skill.")
}
