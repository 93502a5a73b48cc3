//! Working folders that are written before they have their places.

use super::checkout::files_of;
use super::plan::{Action, Plan};
use crate::api::Phase;
use crate::library::Library;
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

/// New working folders, written on all cores before the commit. A full disk then refuses the whole operation.
#[derive(Default)]
pub struct Staged {
    /// By the path that each is for.
    folders: HashMap<PathBuf, (Work, PathBuf)>,
    /// The flush of many, which goes on while the records are written.
    flushing: RefCell<Option<JoinHandle<io::Result<()>>>>,
    has_failed: Cell<bool>,
    _scratch: Option<TempDir>,
}

impl Staged {
    pub fn for_plan(library: &Library, plan: &Plan, options: &Options) -> Result<Self> {
        let brought = plan.tasks.iter().filter(|task| matches!(task.action, Action::Bring { .. }));
        let new: Vec<_> = brought.filter_map(|it| Some((&it.place.path, it.place.work.as_ref()?))).collect();
        if new.is_empty() {
            return Ok(Self::default());
        }
        let scratch = tempfile::tempdir_in(library.config.scratch())?;
        let done = AtomicU64::new(0);
        let numbered: Vec<_> = new.into_iter().enumerate().collect();
        let folders = library.repo.in_parallel(&numbered, |repo, (number, (path, work))| {
            options.stop_if_cancelled()?;
            let folder = scratch.path().join(number.to_string());
            repo.write_out(&files_of(repo, work)?, &folder)?;
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            options.report(Phase::Unpacking, done, Some(numbered.len() as u64));
            Ok(((*path).clone(), ((*work).clone(), folder)))
        })?;
        let mut flushing = None;
        if folders.len() > MANY {
            let path = scratch.path().to_owned();
            flushing = Some(thread::Builder::new().spawn(move || Flush::all_of(&path))?);
        } else {
            Flush::all_of(scratch.path())?;
        }
        let folders = folders.into_iter().collect();
        let flushing = flushing.into();
        Ok(Self { folders, flushing, has_failed: Cell::default(), _scratch: Some(scratch) })
    }

    fn is_on_disk(&self) -> bool {
        if let Some(flushing) = self.flushing.take() {
            self.has_failed.set(!matches!(flushing.join(), Ok(Ok(()))));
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
