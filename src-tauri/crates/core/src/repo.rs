//! `library.git`: the content of every version and snapshot.

mod batch;
mod commits;
mod pack;
mod repack;

pub use batch::hash_tree;
pub use commits::Item;
pub use repack::Piece;

use crate::files::{Blob, Listing, execute_bit};
use crate::{Config, Result, write::Lock};
use git2::{ObjectType, Oid, Repository, RepositoryInitOptions, Tree};
use rayon::prelude::*;
use sha1::{Digest, Sha1};
use skillyard_skill::{MAX_SKILL_FILE_BYTES, Reading, SKILL_FILE};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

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
        refuse!("too_many_files", "The skill has more than 20,000 files.", "Move what it does not need out.");
    }
    let metadata = paths.map(fs_err::metadata).collect::<Result<Vec<_>, _>>()?;
    if metadata.iter().map(|metadata| metadata.len()).sum::<u64>() > MAX_BYTES {
        refuse!("skill_too_large", "The skill is larger than 500 MiB.", "Move what it does not need out.");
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
    files.get_mut(SKILL_FILE).ok_or_else(|| crate::health::no_skill_file().into())
}

/// In a batch, it has the pack that new objects go to.
pub struct Repo(Repository, Option<Arc<pack::Pack>>);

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
            crate::files::rename(staging.path().join("git"), path)?;
        }
        let repo = Self(Repository::open_bare(path)?, None);
        if let Some(id) = repo.find(VERSIONS, "format")?
            && !String::from_utf8_lossy(&repo.read(&id)?)
                .trim()
                .parse()
                .is_ok_and(|format: u32| format <= FORMAT)
        {
            return Err(crate::state::too_new(path));
        }
        Ok(repo)
    }

    /// Another repository, to read trees from.
    pub fn around(repository: Repository) -> Self {
        Self(repository, None)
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
        let (path, pack, next) = (self.0.path(), &self.1, AtomicUsize::new(0));
        // Opening a handle costs as much as an item does, so each thread opens one and takes items in turn.
        let share = |_| {
            let repo = Self(Repository::open_bare(path)?, pack.clone());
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

    pub fn has(&self, id: &str) -> bool {
        Oid::from_str(id).is_ok_and(|id| self.0.find_object(id, None).is_ok())
    }

    /// The one tree whose id starts so.
    pub fn tree_by_prefix(&self, prefix: &str) -> Option<String> {
        Some(self.0.find_object_by_prefix(prefix, Some(ObjectType::Tree)).ok()?.id().to_string())
    }

    pub fn read(&self, id: &str) -> Result<Vec<u8>> {
        Ok(self.0.find_blob(Oid::from_str(id)?)?.content().to_vec())
    }

    pub fn write(&self, bytes: &[u8], executable: bool) -> Result<Blob> {
        Ok(Blob { id: self.write_object(ObjectType::Blob, bytes)?.to_string(), executable })
    }

    /// Stores files, given by their paths in the skill and on disk. Bytes go in as they are: no filter runs.
    pub fn write_files(&self, files: Vec<(String, PathBuf)>) -> Result<Listing> {
        self.write_files_with(files, drop)
    }

    /// Hands on each file as [`Self::contents`] would give it.
    pub fn write_files_with(
        &self,
        files: Vec<(String, PathBuf)>,
        mut take: impl FnMut(Content),
    ) -> Result<Listing> {
        let metadata = within_limits(files.iter().map(|(_, path)| path))?;
        let store = |((name, path), metadata): ((String, PathBuf), _)| {
            let bytes = fs_err::read(&path)?;
            let known = execute_bit(&metadata).or_else(|| skillyard_fetch::noted_execute_bit(&path));
            let executable = known.unwrap_or_else(|| bytes.starts_with(b"#!"));
            let blob = self.write(&bytes, executable)?;
            take((name.clone(), bytes, executable));
            Ok((name, blob))
        };
        files.into_iter().zip(metadata).map(store).collect()
    }

    /// Writes files into a new folder.
    pub fn write_out(&self, files: &Listing, to: &Path) -> Result<()> {
        crate::files::require_fit(files)?;
        fs_err::create_dir(to)?;
        let mut made = "";
        for (path, blob) in files {
            let target = to.join(path);
            if let Some((folder, _)) = path.rsplit_once('/').filter(|(folder, _)| *folder != made) {
                crate::files::create_parent(&target)?;
                made = folder;
            }
            crate::files::create_file(&target, blob.executable, None)?.write_all(&self.read(&blob.id)?)?;
        }
        Ok(())
    }

    /// Reads a skill's `SKILL.md`, and repairs it in `files` if agents would miss it as it is.
    pub fn mend(&self, files: &mut Listing, fallback_name: &str) -> Result<Reading> {
        let blob = skill_file_in(files)?;
        let reading = skillyard_skill::read(&self.read(&blob.id)?, fallback_name)?;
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
            for entry in &self.0.find_tree(id)? {
                let path = format!("{prefix}{}", entry.name()?);
                if entry.kind() == Some(ObjectType::Tree) {
                    folders.push((path + "/", entry.id()));
                } else {
                    files.insert(
                        path,
                        Blob { id: entry.id().to_string(), executable: entry.filemode() == EXECUTABLE },
                    );
                }
            }
        }
        Ok(files)
    }

    pub fn contents(&self, files: &Listing) -> Result<Vec<Content>> {
        files.iter().map(|(path, blob)| Ok((path.clone(), self.read(&blob.id)?, blob.executable))).collect()
    }

    /// The bytes of a tree's `SKILL.md`; none if it has no such file.
    pub fn skill_file(&self, tree: &str) -> Result<Vec<u8>> {
        self.root_file(tree, SKILL_FILE)
    }

    pub fn root_file(&self, tree: &str, name: &str) -> Result<Vec<u8>> {
        let tree = self.0.find_tree(Oid::from_str(tree)?)?;
        let id = tree.get_name(name).filter(|entry| entry.filemode() != FOLDER).map(|entry| entry.id());
        id.map_or(Ok(Vec::new()), |id| self.read(&id.to_string()))
    }

    pub fn write_tree(&self, files: &Listing) -> Result<String> {
        let entries = files.iter().map(|(path, blob)| (path.as_str(), blob.id.as_str(), mode_of(blob)));
        Ok(self.graft(None, entries.collect())?.to_string())
    }

    fn graft(&self, onto: Option<&Tree>, entries: Vec<(&str, &str, i32)>) -> Result<Oid> {
        let (mut own, mut folders) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (path, id, mode) in entries {
            match path.split_once('/') {
                Some((folder, rest)) => folders.entry(folder).or_default().push((rest, id, mode)),
                None => own.push((path, Oid::from_str(id)?, mode)),
            }
        }
        for (folder, entries) in folders {
            let existing =
                onto.and_then(|tree| tree.get_name(folder)).map(|entry| self.0.find_tree(entry.id()));
            own.push((folder, self.graft(existing.transpose()?.as_ref(), entries)?, FOLDER));
        }
        self.write_folder(onto, own)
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
        Ok(tip.tree()?.get_path(Path::new(path)).ok().map(|entry| entry.id().to_string()))
    }

    /// Adds a commit to `reference`, unless it would change nothing.
    pub fn commit(
        &self,
        _: &Lock,
        config: &Config,
        reference: &str,
        message: &str,
        grafts: &[Graft],
    ) -> Result<()> {
        let parent = self.tip(reference)?;
        let old_tree = parent.as_ref().map(git2::Commit::tree).transpose()?;
        let format = self.write(format!("{FORMAT}\n").as_bytes(), false)?;
        let entries = grafts.iter().map(|(path, id, mode)| (path.as_str(), id.as_str(), *mode));
        let entries = entries.chain([("format", format.id.as_str(), FILE)]).collect();
        let tree = self.batch(grafts.len(), |repo| repo.graft(old_tree.as_ref(), entries))?;
        if old_tree.is_some_and(|old| old.id() == tree) {
            return Ok(());
        }
        // We hold the lock that every writer takes, so git's own can only be left from a crash.
        let stale_lock = self.0.path().join(format!("{reference}.lock"));
        if stale_lock.exists() {
            fs_err::remove_file(stale_lock)?;
        }
        let author = commits::signature(config)?;
        let parents: Vec<_> = parent.iter().collect();
        let message = message.replace('\0', "");
        self.0.commit(Some(reference), &author, &author, &message, &self.0.find_tree(tree)?, &parents)?;
        Ok(())
    }
}
