//! The user's own repositories. Their `git` is asked, since libgit2 opens neither reftable nor SHA-256 repositories,
//! and drops the parts of an index that it does not know.

mod index;

pub use index::{change_index, release_own_lock};

use crate::api::Code;
use crate::config::paths::{resolve, with_slashes};
use crate::storage::files::{Blob, Listing, read_settings};
use crate::storage::repo::{Repo, hash_file, hash_tree};
use crate::{Config, Result};
use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

fn command(config: &Config, folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    // A partial clone would otherwise contact its remote for an object that it lacks.
    command.env_clear().envs(&config.env).env("GIT_NO_LAZY_FETCH", "1").current_dir(folder);
    // A hook that calls Skillyard has these set for its own repository.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(variable);
    }
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, skillyard_fetch::CREATE_NO_WINDOW);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn finish(command: &mut Command, mut input: impl Read + Send) -> io::Result<Output> {
    let mut child = command.spawn()?;
    let pipe = child.stdin.take();
    std::thread::scope(|scope| {
        // Git may answer as it reads, and fill its pipe. If it ends early, its status says why.
        scope.spawn(move || pipe.map(|mut pipe| io::copy(&mut input, &mut pipe)));
        child.wait_with_output()
    })
}

fn with_nuls(paths: &[String]) -> io::Cursor<String> {
    io::Cursor::new(paths.iter().flat_map(|path| [path, "\0"]).collect())
}

fn entries(output: &Output) -> Vec<String> {
    String::from_utf8_lossy(&output.stdout).split_terminator('\0').map(String::from).collect()
}

/// `paths` go to its input, and its output is split, both as `-z` has it.
pub fn git(config: &Config, folder: &Path, arguments: &[&str], paths: &[String]) -> Result<Vec<String>> {
    let arguments = [&["--literal-pathspecs"], arguments].concat();
    checked(&mut command(config, folder, &arguments), folder, paths)
}

fn checked(command: &mut Command, folder: &Path, paths: &[String]) -> Result<Vec<String>> {
    let output = finish(command, with_nuls(paths))?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        let path = folder.display();
        let cause = cause.lines().next().unwrap_or_default();
        refuse!(
            Code::GitFailed,
            "Git failed in {path}: {cause}",
            "Fix that, and try again.",
            path = path,
            cause = cause
        );
    }
    Ok(entries(&output))
}

/// The path that one of git's small files holds, which may be relative to that file.
pub fn path_in(file: &Path, prefix: &str) -> io::Result<Option<PathBuf>> {
    let bytes = match read_settings(file) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        read => read?,
    };
    let text = str::from_utf8(&bytes).ok().and_then(|text| text.strip_prefix(prefix));
    Ok(text.map(|path| resolve(&file.with_file_name("").join(path.trim_end_matches(['\r', '\n'])))))
}

/// A work tree, and where git keeps what it knows of it.
pub struct WorkTree {
    pub top: PathBuf,
    own: PathBuf,
    /// What it shares with the repository's other worktrees: objects, and `info/exclude`.
    pub common: PathBuf,
}

impl WorkTree {
    /// Every write asks, so this reads the few files that all formats have in common, and starts no git.
    pub fn around(folder: &Path) -> Result<Option<Self>> {
        for top in folder.ancestors() {
            let dot_git = top.join(".git");
            let own = match fs_err::metadata(&dot_git) {
                Ok(found) if found.is_dir() => Some(resolve(&dot_git)),
                Ok(found) if found.is_file() => path_in(&dot_git, "gitdir: ")?,
                // A read that failed may work next time.
                Err(error) if !is_lasting(&error) => return Err(error.into()),
                _ => None,
            };
            if let Some(own) = own.filter(|own| !matches!(own.join("HEAD").try_exists(), Ok(false))) {
                let common = path_in(&own.join("commondir"), "")?.unwrap_or_else(|| own.clone());
                return Ok(Some(Self { top: resolve(top), own, common }));
            }
        }
        Ok(None)
    }

    pub fn is_locked(&self) -> bool {
        self.own.join("index.lock").exists()
    }

    /// Whether a merge, a rebase or the like is under way.
    pub fn is_midway(&self, config: &Config) -> bool {
        let files = ["rebase-merge", "rebase-apply", "sequencer", "MERGE_HEAD", "BISECT_LOG"];
        // Reftable has no files for these.
        let refs = ["CHERRY_PICK_HEAD", "REVERT_HEAD"];
        files.iter().any(|file| self.own.join(file).exists())
            || refs
                .iter()
                .any(|it| git(config, &self.top, &["rev-parse", "--verify", "--quiet", it], &[]).is_ok())
    }

    fn inside(&self, path: &Path) -> Option<String> {
        path.strip_prefix(&self.top).ok().map(|inside| format!("./{}", with_slashes(inside)))
    }

    /// Whether git's index has this file just as it is.
    pub fn is_as_staged(&self, config: &Config, file: &Path) -> bool {
        let Some(inside) = self.inside(file) else { return false };
        let status = [
            "--no-optional-locks",
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--ignored",
            "-uall",
            "--",
        ];
        let lines = git(config, &self.top, &[&status[..], &[&inside]].concat(), &[]);
        lines.is_ok_and(|lines| lines.iter().all(|line| line.get(1..2) == Some(" ")))
    }

    /// Those of `paths` that git's rules ignore, tracked or not. None if git cannot say.
    pub fn ignored(&self, config: &Config, paths: &[&PathBuf]) -> Option<BTreeSet<PathBuf>> {
        let paths: Vec<_> = paths.iter().filter_map(|path| self.inside(path)).collect();
        if paths.is_empty() {
            return Some(BTreeSet::new());
        }
        let mut check = command(config, &self.top, &["check-ignore", "--no-index", "-z", "--stdin"]);
        // 1 means that none is.
        let output = finish(&mut check, with_nuls(&paths))
            .ok()
            .filter(|it| matches!(it.status.code(), Some(0 | 1)))?;
        Some(
            entries(&output)
                .iter()
                .map(|path| self.top.join(path.strip_prefix("./").unwrap_or(path)))
                .collect(),
        )
    }

    /// Whether the content of one of the Library's blobs was ever added here.
    pub fn has_blob(&self, config: &Config, library: &Repo, blob: &str) -> bool {
        let has = |id: &str| git(config, &self.top, &["cat-file", "-e", id], &[]).is_ok();
        // With SHA-256 it has another id.
        let id_here = || {
            let mut hash = command(config, &self.top, &["hash-object", "--no-filters", "--stdin"]);
            entries(&finish(&mut hash, library.reader(blob).ok()?).ok()?).pop()
        };
        has(blob) || id_here().is_some_and(|id| id.trim() != blob && has(id.trim()))
    }

    /// Gives the Library the folder as the latest commit has it, if that is exactly `tree`.
    pub fn copy_committed(&self, config: &Config, folder: &Path, tree: &str, library: &Repo) -> Result<bool> {
        let Some(committed) = self.inside(folder).map(|inside| format!("HEAD:{inside}")) else {
            return Ok(false);
        };
        let ask = |arguments: &[&str]| git(config, &self.top, arguments, &[]).unwrap_or_default();
        // A SHA-256 id says nothing, so there the files are hashed.
        let may_be_it = |id: &String| id.trim() == tree || id.trim().len() != tree.len();
        if !ask(&["rev-parse", "--verify", "--quiet", &committed]).iter().any(may_be_it) {
            return Ok(false);
        }
        let lines = ask(&["ls-tree", "-r", "-z", &committed]);
        let rows: Vec<_> = lines.iter().filter_map(|line| line.split_once('\t')).collect();
        let ids: String =
            rows.iter().filter_map(|row| row.0.rsplit(' ').next()).flat_map(|id| [id, "\n"]).collect();
        let temp = tempfile::tempdir_in(config.scratch())?;
        let mut batch = tempfile::tempfile_in(temp.path())?;
        finish(
            command(config, &self.top, &["cat-file", "--batch"]).stdout(batch.try_clone()?),
            ids.as_bytes(),
        )?;
        batch.rewind()?;
        let mut batch = BufReader::new(batch);
        let mut files = Listing::new();
        let mut copies = Vec::new();
        for (facts, path) in rows {
            let mut header = String::new();
            batch.read_line(&mut header)?;
            let Some(Ok(size)) = header.trim_end().split_once(" blob ").map(|it| it.1.parse()) else {
                return Ok(false);
            };
            let copy = temp.path().join(copies.len().to_string());
            io::copy(&mut batch.by_ref().take(size), &mut fs_err::File::create(&copy)?)?;
            batch.skip_until(b'\n')?;
            files.insert(
                path.to_owned(),
                Blob { id: hash_file(&copy)?, executable: facts.starts_with("100755") },
            );
            copies.push(copy);
        }
        if hash_tree(&files)? != tree {
            return Ok(false);
        }
        for copy in copies {
            library.write_from(fs_err::File::open(copy)?)?;
        }
        Ok(library.write_tree(&files)? == tree)
    }
}

fn is_lasting(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::PermissionDenied)
}

pub fn is_in_git(folder: &Path) -> bool {
    folder.ancestors().any(|above| above.join(".git").exists())
}

/// The files at or under `path` that git tracks, relative to `top`. None if no git can say.
pub fn tracked_files(config: &Config, top: &Path, path: &Path) -> Vec<String> {
    let Some(inside) = path.strip_prefix(top).ok().filter(|_| is_in_git(top)) else { return Vec::new() };
    let inside = format!("./{}", with_slashes(inside));
    git(config, top, &["ls-files", "-z", "--", &inside], &[]).unwrap_or_default()
}

/// The top of the repository that a folder is in. For a worktree, that of the checkout which it belongs to.
pub fn main_checkout(folder: &Path) -> Option<PathBuf> {
    let top = folder.ancestors().find(|above| above.join(".git").exists())?;
    let Ok(pointer) = std::fs::read_to_string(top.join(".git")) else { return Some(top.to_owned()) };
    let git_folder = resolve(&top.join(pointer.strip_prefix("gitdir:")?.trim()));
    let is_worktree = git_folder.parent()?.ends_with(".git/worktrees");
    Some(if is_worktree { git_folder.ancestors().nth(3)? } else { top }.to_owned())
}

/// `NAME <ADDRESS>` as the user's git signs commits. None unless they have told it both.
pub fn identity(config: &Config, repository: &Path) -> Option<String> {
    let asked = git(config, repository, &["-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT"], &[]);
    let line = asked.ok()?.pop()?;
    Some(line[..=line.rfind('>')?].to_owned())
}

/// Where a folder of a worktree is in the checkout which that belongs to, or else in the bare repository.
pub fn in_main_checkout(folder: &Path) -> Option<PathBuf> {
    let tree = WorkTree::around(folder).ok()?.filter(|tree| tree.own != tree.common)?;
    let main = if tree.common.ends_with(".git") { tree.common.parent()? } else { &tree.common };
    Some(main.components().chain(folder.strip_prefix(&tree.top).ok()?.components()).collect())
}
