//! Making the databases again when they are lost or damaged, also while they are open, and mending the repository.

mod flags;
mod moved;
mod state;

use super::yard::Yard;
use crate::api::Code;
use crate::features::skills;
use crate::library::rights::accepted;
use crate::storage::databases::{INDEX, STATE};
use crate::storage::files;
use crate::storage::index::Index;
use crate::storage::reopenable::Reopenable;
use crate::storage::repo::Repo;
use crate::storage::state::State;
use crate::storage::write_lock::WriteLock;
use crate::{Config, Result};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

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
    make: impl FnOnce(&WriteLock) -> Result<()>,
) -> Result<Reopenable<T>> {
    let path = config.home.join(name);
    if let Some(opened) = Reopenable::open(&path, open)? {
        return Ok(opened);
    }
    let lock = WriteLock::take(config)?;
    // Whoever had the lock may have made it.
    if let Some(opened) = Reopenable::open(&path, open)? {
        return Ok(opened);
    }
    make(&lock)?;
    Reopenable::open(&path, open)?.ok_or_else(|| {
        let message = phrase!("{path} was rebuilt, and is damaged again.");
        problem!(Code::DiskFaulty, message, "Check the disk.", path = path.display()).into()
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
            Code::Io,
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
    Ok(files::put_in_place(staged, database)?)
}

/// Does `work` on sound databases. If it meets damage, that is mended, and it is tried again.
pub fn with_recovery<T>(yard: &Yard, work: impl Fn() -> Result<T>) -> Result<T> {
    reconnect(yard)?;
    for _ in [STATE, INDEX] {
        let commits = yard.library.attempts.commits.get();
        match work() {
            Err(error) if error.is_damage() => {}
            done => return done,
        }
        let has_committed = yard.library.attempts.commits.get() != commits;
        mend(yard)?;
        if has_committed {
            let message =
                phrase!("The change was saved, but a damaged database kept Skillyard from answering.");
            refuse!(Code::AnswerLost, message, "That is fixed now. The log shows the change.");
        }
    }
    work()
}

/// Follows databases that were deleted or replaced since this was opened.
pub fn reconnect(yard: &Yard) -> Result<()> {
    if yard.library.index.is_stale() {
        yard.library.index.go_on_with(open_index(&yard.library.config)?);
    }
    if yard.library.state.is_stale() {
        yard.library.state.go_on_with(open_state(&yard.library.config, &yard.library.repo)?);
        yard.is_initialized.set(false);
    }
    if !yard.is_initialized.get() {
        match initialize(yard) {
            Err(error) if error.is_damage() => mend(yard)?,
            done => done?,
        }
    }
    Ok(())
}

fn initialize(yard: &Yard) -> Result<()> {
    moved::follow(&yard.library)?;
    accepted::accept_what_is_installed(&yard.library)?;
    flags::restore(&yard.library)?;
    skills::bring_in(&yard.library)?;
    yard.is_initialized.set(true);
    Ok(())
}

/// An error does not say which database it came from. If the state is sound, it was the index.
fn mend(yard: &Yard) -> Result<()> {
    let lock = WriteLock::take(&yard.library.config)?;
    if !yard.library.state.is_stale() && !yard.library.index.is_stale() {
        if State::is_sound(&yard.library.config.home.join(STATE))? {
            make_index(&yard.library.config)?
        } else {
            state::make(&yard.library.config, &yard.library.repo, &lock)?
        }
    }
    drop(lock);
    yard.library.state.go_on_with(open_state(&yard.library.config, &yard.library.repo)?);
    yard.library.index.go_on_with(open_index(&yard.library.config)?);
    yard.is_initialized.set(false);
    initialize(yard)
}
