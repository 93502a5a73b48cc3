//! What makes a folder a repository. None of it holds anything of the user's, so it is made anew unasked.

use crate::storage::backups;
use crate::storage::files::{self, read_up_to};
use crate::storage::repo::VERSIONS;
use crate::{Config, Result};
use git2::Repository;
use std::io::ErrorKind;
use std::path::Path;

const SETTINGS: &str = "[core]\n\tbare = true\n\trepositoryformatversion = 0\n[gc]\n\tpruneExpire = never\n";

/// Nothing if it is missing.
fn text_of(file: &Path) -> Result<String> {
    match read_up_to(file, 1 << 20) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        bytes => Ok(String::from_utf8_lossy(&bytes?).into_owned()),
    }
}

fn is_head(text: &str) -> bool {
    let branch = text.strip_prefix("ref: ").and_then(|rest| rest.strip_suffix('\n'));
    branch.is_some_and(|it| {
        it.is_ascii() && it.starts_with("refs/heads/") && git2::Reference::is_valid_name(it)
    })
}

/// Git is stricter than libgit2, and the user may have added settings of their own.
fn are_settings(text: &str) -> bool {
    text.contains("repositoryformatversion")
        && text.ends_with('\n')
        && !text.contains(|c: char| c.is_control() && !c.is_whitespace())
        && (text.contains("pruneExpire") || text.contains("pruneexpire"))
}

/// Each step is one rename, so it needs no lock.
pub fn mend_frame(config: &Config, repository: &Path) -> Result<()> {
    let renew = |name: &str, text: &str| -> Result<()> {
        let file = repository.join(name);
        if file.exists() {
            let backup = backups::backup_for(config, repository).join(name);
            files::create_parent(&backup)?;
            fs_err::copy(&file, backup)?;
        }
        files::rewrite_file(&file, text.as_bytes())
    };
    for folder in ["objects", "refs"].map(|name| repository.join(name)) {
        if !folder.exists() {
            fs_err::create_dir_all(folder)?;
        }
    }
    if !is_head(&text_of(&repository.join("HEAD"))?) {
        renew("HEAD", &format!("ref: {VERSIONS}\n"))?;
    }
    let settings = text_of(&repository.join("config"))?;
    let is_refused = |error: git2::Error| error.class() == git2::ErrorClass::Config;
    let is_usual = settings.lines().all(|line| {
        let key = line.split('=').next().unwrap_or_default().trim();
        ["[core]", "[gc]", "bare", "repositoryformatversion", "filemode", "pruneExpire"].contains(&key)
    });
    if !are_settings(&settings) || !is_usual && Repository::open_bare(repository).is_err_and(is_refused) {
        renew("config", SETTINGS)?;
    }
    Ok(())
}
