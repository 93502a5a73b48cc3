//! Changing the index of a user's repository so that a crash or a power cut harms nothing.
//!
//! Git does not flush its index, and nobody can tell whose the lock is that it leaves. So git changes a copy, while
//! Skillyard holds that lock with its name in it.

use super::{WorkTree, checked, command};
use crate::api::Code;
use crate::storage::files::{self, Flush, Staging};
use crate::{Config, Result};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Runs a git command that changes the index. Call it with the Library's lock held.
pub fn change_index(config: &Config, folder: &Path, arguments: &[&str], paths: &[String]) -> Result<()> {
    let Some(repository) = WorkTree::around(folder)? else { return Ok(()) };
    release_own_lock(config, &repository)?;
    let lock = IndexLock::take(config, &repository.own)?;
    let index = repository.own.join("index");
    let copy = lock.workspace.join("index");
    if index.exists() {
        fs_err::copy(&index, &copy)?;
        // Git reads again each file that is as new as its index.
        let written = fs_err::metadata(&index)?.modified()?;
        fs_err::File::options().write(true).open(&copy)?.file().set_modified(written)?;
    }
    let mut git = command(config, folder, &[&["--literal-pathspecs"], arguments].concat());
    checked(git.env("GIT_INDEX_FILE", &copy), folder, paths)?;
    if copy.exists() {
        Flush::all_of(&copy)?;
        files::put_in_place(&copy, &index)?;
    }
    lock.release()
}

struct IndexLock {
    file: PathBuf,
    workspace: Staging,
}

impl IndexLock {
    fn take(config: &Config, git_folder: &Path) -> Result<Self> {
        let file = git_folder.join("index.lock");
        let workspace = files::Staging::beside(&file)?;
        fs_err::create_dir(&*workspace)?;
        let mut marked = tempfile::NamedTempFile::new_in(&*workspace)?;
        marked.write_all(mark(config).as_bytes())?;
        marked.as_file().sync_all()?;
        files::before_changing(&file)?;
        match marked.persist_noclobber(&file) {
            Ok(_) => Ok(Self { file, workspace }),
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => refuse!(
                Code::GitFailed,
                "Another git command holds {path}.",
                "Try again when it has ended. If none is running, delete that file.",
                path = file.display()
            ),
            Err(failure) => Err(failure.error.into()),
        }
    }

    fn release(mut self) -> Result<()> {
        self.workspace.clear()?;
        files::remove_file(std::mem::take(&mut self.file))?;
        Ok(files::flush_names()?)
    }
}

impl Drop for IndexLock {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.file);
    }
}

/// Frees an index that a crash left locked, also when nothing in it is left to change.
pub fn release_own_lock(config: &Config, repository: &WorkTree) -> Result<()> {
    let file = repository.own.join("index.lock");
    let mark = mark(config);
    if files::read_up_to(&file, mark.len() as u64).is_ok_and(|text| text == mark.as_bytes()) {
        files::Staging::beside(&file)?;
        files::remove_file(file)?;
    }
    Ok(())
}

fn mark(config: &Config) -> String {
    format!("Held by the Skillyard in {}\n", config.home.display())
}
