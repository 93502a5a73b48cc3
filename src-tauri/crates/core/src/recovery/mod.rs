//! Making the databases again when they are lost or damaged, also while they are open, and mending the repository.

pub mod repository;

mod flags;
mod moved;
mod reopenable;
mod state;

pub use reopenable::Reopenable;
pub use repository::unless_damaged;
pub use state::Recovery;

use crate::index::Index;
use crate::repo::Repo;
use crate::state::State;
use crate::write::Lock;
use crate::{Config, Result, Yard, builtin};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub const DAMAGED: &str = "database_damaged";
pub const STATE: &str = "state.db";
pub const INDEX: &str = "index.db";

/// Fails if one of these databases is damaged, which has it made anew.
pub fn check(config: &Config, names: &[&str]) -> Result<()> {
    names.iter().try_for_each(|name| crate::state::check(&config.home.join(name)))
}

pub fn open_state(config: &Config, repo: &Repo) -> Result<Reopenable<State>> {
    open_or_make(config, STATE, State::open, |lock| state::make(config, repo, lock))
}

pub fn open_index(config: &Config) -> Result<Reopenable<Index>> {
    open_or_make(config, INDEX, Index::open, |_| make_index(config))
}

fn open_or_make<T>(
    config: &Config,
    name: &str,
    open: fn(&Path) -> Result<T>,
    make: impl FnOnce(&Lock) -> Result<()>,
) -> Result<Reopenable<T>> {
    let path = config.home.join(name);
    if let Some(opened) = Reopenable::open(&path, open)? {
        return Ok(opened);
    }
    let lock = Lock::take(config)?;
    // Whoever had the lock may have made it.
    if let Some(opened) = Reopenable::open(&path, open)? {
        return Ok(opened);
    }
    make(&lock)?;
    Reopenable::open(&path, open)?.ok_or_else(|| {
        let message = "{path} was made anew, and is damaged again.";
        problem!("disk_faulty", message, "Check the disk.", path = path.display()).into()
    })
}

fn make_index(config: &Config) -> Result<()> {
    let staging = tempfile::tempdir_in(config.scratch())?;
    let staged = staging.path().join(INDEX);
    drop(Index::open(&staged)?);
    put_in_place(&staged, &config.home.join(INDEX))
}

/// SQLite keeps the latest changes, and its locks, in files beside the database.
fn companion(database: &Path, suffix: &str) -> PathBuf {
    let mut path = database.to_owned();
    path.as_mut_os_string().push(suffix);
    path
}

/// The old companions must go, or SQLite would take them for the new database's. The old database goes first,
/// so that nobody who opens it meanwhile makes new ones.
fn put_in_place(staged: &Path, database: &Path) -> Result<()> {
    // Closing a database folds its log in, and keeps quiet if it cannot.
    if companion(staged, "-wal").metadata().is_ok_and(|log| log.len() > 0) {
        refuse!(
            "io",
            "{path} could not be written.",
            "Check that the disk has room.",
            path = database.display()
        );
    }
    for suffix in ["", "-wal", "-shm", "-journal"] {
        match fs_err::remove_file(companion(database, suffix)) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
            _ => {}
        }
    }
    Ok(crate::files::put_in_place(staged, database)?)
}

impl Yard {
    /// Does `work` on sound databases. If it meets damage, that is mended, and it is tried again.
    pub(crate) fn mending<T>(&self, work: impl Fn() -> Result<T>) -> Result<T> {
        self.reconnect()?;
        for _ in [STATE, INDEX] {
            let commits = self.commits.get();
            match work() {
                Err(error) if error.is_damage() => {}
                done => return done,
            }
            let has_committed = self.commits.get() != commits;
            self.mend()?;
            if has_committed {
                let message = "The change was saved, but a damaged database kept Skillyard from answering.";
                refuse!("answer_lost", message, "That is mended now. The log shows the change.");
            }
        }
        work()
    }

    /// Follows databases that were deleted or replaced since this was opened.
    pub(crate) fn reconnect(&self) -> Result<()> {
        if self.index.is_stale() {
            self.index.go_on_with(open_index(&self.config)?);
        }
        if self.state.is_stale() {
            self.state.go_on_with(open_state(&self.config, &self.repo)?);
            self.is_settled.set(false);
        }
        if !self.is_settled.get() {
            match self.settle_in() {
                Err(error) if error.is_damage() => self.mend()?,
                done => done?,
            }
        }
        Ok(())
    }

    fn settle_in(&self) -> Result<()> {
        moved::follow(self)?;
        self.accept_what_is_installed()?;
        flags::restore(self)?;
        builtin::bring_in(self)?;
        self.is_settled.set(true);
        Ok(())
    }

    /// Call it with the lock held: nobody replaces the state without that.
    pub(crate) fn refuse_stale_state(&self) -> Result<()> {
        if self.state.is_stale() {
            refuse!(DAMAGED, "The library's database was replaced just now.", "Try again.");
        }
        Ok(())
    }

    /// An error does not say which database it came from. If the state is sound, it was the index.
    fn mend(&self) -> Result<()> {
        let lock = Lock::take(&self.config)?;
        if !self.state.is_stale() && !self.index.is_stale() {
            match State::is_sound(&self.config.home.join(STATE))? {
                true => make_index(&self.config)?,
                false => state::make(&self.config, &self.repo, &lock)?,
            }
        }
        drop(lock);
        self.state.go_on_with(open_state(&self.config, &self.repo)?);
        self.index.go_on_with(open_index(&self.config)?);
        self.is_settled.set(false);
        self.settle_in()
    }
}
