//! Working folders that are written before they have their places.

use super::checkout::files_of;
use super::plan::{Action, Plan, Task};
use crate::api::Phase;
use crate::library::Library;
use crate::storage::contents::builds::as_built;
use crate::storage::files::{Flush, move_path};
use crate::storage::state::Work;
use crate::{Options, Result};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, JoinHandle};
use tempfile::TempDir;

const MANY: usize = 32;
/// The disk takes the first folders while the later ones are written. Only on Linux does that flush no file twice.
const FLUSHES_AHEAD: usize = if cfg!(target_os = "linux") { 3 } else { 1 };

/// New working folders, written before the commit. A full disk then refuses the whole operation.
#[derive(Default)]
pub struct Staged {
    /// By the path that each is for.
    folders: HashMap<PathBuf, (Work, PathBuf)>,
    /// The flushes of many, which go on while the records are written.
    flushing: RefCell<Vec<JoinHandle<io::Result<()>>>>,
    has_failed: Cell<bool>,
    scratch: Vec<TempDir>,
}

/// Folders that an import is about to need. Another core writes them while this one makes the records and the plan.
#[derive(Default)]
pub struct Ahead {
    /// Gives each tree's folder, and their flushes.
    writing: Option<JoinHandle<Result<WrittenAhead>>>,
    scratch: Option<TempDir>,
}

type WrittenAhead = (HashMap<String, PathBuf>, Vec<JoinHandle<io::Result<()>>>);

fn start_flushing(folder: PathBuf) -> io::Result<JoinHandle<io::Result<()>>> {
    thread::Builder::new().spawn(move || Flush::all_of(&folder))
}

impl Ahead {
    pub fn start(library: &Library, trees: Vec<String>) -> Result<Self> {
        if trees.len() <= MANY {
            return Ok(Self::default());
        }
        let scratch = tempfile::tempdir_in(library.config.scratch())?;
        let top = scratch.path().to_owned();
        let repo = library.repo.for_another_thread()?;
        let write = move || {
            let mut folders = HashMap::new();
            let mut flushes = Vec::new();
            let share = trees.len().div_ceil(FLUSHES_AHEAD);
            for (number, tree) in trees.into_iter().enumerate() {
                if number > 0 && number % share == 0 {
                    flushes.push(start_flushing(top.clone())?);
                }
                let folder = top.join(number.to_string());
                repo.write_out(&as_built(repo.listing(&tree)?, None), &folder)?;
                folders.insert(tree, folder);
            }
            flushes.push(start_flushing(top)?);
            Ok((folders, flushes))
        };
        Ok(Self { writing: Some(thread::Builder::new().spawn(write)?), scratch: Some(scratch) })
    }

    /// What failed here is written again, and reported then.
    fn finish(&mut self) -> Option<WrittenAhead> {
        self.writing.take()?.join().ok()?.ok()
    }
}

impl Drop for Ahead {
    /// Or the thread would go on writing into a folder that is being deleted.
    fn drop(&mut self) {
        self.finish();
    }
}

impl Staged {
    pub fn for_plan(library: &Library, plan: &Plan, mut ahead: Ahead, options: &Options) -> Result<Self> {
        let mut staged = Self::default();
        let (mut ready, flushing) = ahead.finish().unzip();
        staged.flushing.get_mut().extend(flushing.into_iter().flatten());
        staged.scratch.extend(ahead.scratch.take_if(|_| ready.is_some()));
        drop(ahead);
        let mut new = Vec::new();
        for Task { place, .. } in plan.tasks.iter().filter(|task| matches!(task.action, Action::Bring { .. }))
        {
            let Some(work) = &place.work else { continue };
            match ready.as_mut().filter(|_| work.build.is_none()).and_then(|it| it.remove(&work.base.tree)) {
                Some(folder) => drop(staged.folders.insert(place.path.clone(), (work.clone(), folder))),
                None => new.push((new.len(), &place.path, work)),
            }
        }
        if new.is_empty() {
            return Ok(staged);
        }
        let scratch = tempfile::tempdir_in(library.config.scratch())?;
        let done = AtomicU64::new(0);
        staged.folders.extend(library.repo.in_parallel(&new, |repo, (number, path, work)| {
            options.stop_if_cancelled()?;
            let folder = scratch.path().join(number.to_string());
            repo.write_out(&files_of(repo, work)?, &folder)?;
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            options.report(Phase::Unpacking, done, Some(new.len() as u64));
            Ok(((*path).clone(), ((*work).clone(), folder)))
        })?);
        // Beside a large flush, a small one would wait just as long.
        if staged.folders.len() > MANY {
            staged.flushing.get_mut().push(start_flushing(scratch.path().to_owned())?);
        } else {
            Flush::all_of(scratch.path())?;
        }
        staged.scratch.push(scratch);
        Ok(staged)
    }

    fn is_on_disk(&self) -> bool {
        for flushing in self.flushing.take() {
            self.has_failed.update(|has_failed| has_failed | !matches!(flushing.join(), Ok(Ok(()))));
        }
        !self.has_failed.get()
    }

    /// The folder appears whole or not at all.
    pub fn put(&self, library: &Library, work: &Work, path: &Path) -> Result<()> {
        let is_same = |staged: &Work| staged.base.tree == work.base.tree && staged.build == work.build;
        if let Some((_, folder)) =
            self.folders.get(path).filter(|(staged, _)| is_same(staged) && self.is_on_disk())
        {
            return move_path(folder, path);
        }
        let scratch = tempfile::tempdir_in(library.config.scratch())?;
        let folder = scratch.path().join("new");
        library.repo.write_out(&files_of(&library.repo, work)?, &folder)?;
        Flush::all_of(&folder)?;
        move_path(&folder, path)
    }
}
