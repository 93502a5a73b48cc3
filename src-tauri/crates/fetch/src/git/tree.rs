//! Writes the files of a commit or a tree exactly as they are stored, and those in Git LFS as they are there.

use crate::Code;
use std::path::Path;

use git2::{ObjectType, Oid};

use super::lfs::{self, LargeFile, Origin, Pointers};
use super::objects_in;
use super::program::Git;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::output::{Notes, Output, damaged};

/// libgit2 would hold a larger file in memory, where git streams it.
const LARGE_BYTES: usize = 4 << 20;

const LINK_MODE: i32 = 0o120000;
const EXECUTABLE_MODE: i32 = 0o100755;

/// What there is to tell of the files.
#[derive(Default)]
pub struct Written {
    pub notes: Notes,
    pub large_files: Vec<LargeFile>,
}

pub fn write(origin: &Origin, commit: &str, folder: &str, to: &Path, job: &Job) -> Result<Written> {
    let Origin { git_dir, source, .. } = *origin;
    let unreadable = |cause: git2::Error| damaged(source, cause.message());
    let repository = objects_in(git_dir).map_err(unreadable)?;
    let objects = repository.odb().map_err(unreadable)?;
    let root = commit
        .parse::<Oid>()
        .and_then(|id| repository.find_object(id, None)?.peel_to_tree())
        .map_err(unreadable)?;
    let start = match folder {
        "" => root.id(),
        _ => {
            let entry =
                root.get_path(Path::new(folder)).ok().filter(|entry| entry.kind() == Some(ObjectType::Tree));
            entry.ok_or_else(|| no_such_path(source, folder))?.id()
        }
    };

    let mut output = Output::create(to, source, job)?;
    let mut pointers = Pointers::default();
    let mut folders = vec![(String::new(), start)];
    while let Some((prefix, id)) = folders.pop() {
        for entry in &repository.find_tree(id).map_err(unreadable)? {
            let path = format!("{prefix}{}", String::from_utf8_lossy(entry.name_bytes()));
            match entry.kind() {
                Some(ObjectType::Tree) => {
                    output.pass(&path, 0)?;
                    folders.push((format!("{path}/"), entry.id()));
                }
                Some(ObjectType::Blob) => {
                    // Checked before the blob is loaded into memory.
                    let (size, _) = objects.read_header(entry.id()).map_err(unreadable)?;
                    job.check_room(source, size as u64)?;
                    if size > LARGE_BYTES {
                        let git = Git::open(git_dir, source, job);
                        let content = git.output(&["cat-file", "blob", &entry.id().to_string()])?;
                        output.file(&path, size as u64, entry.filemode() == EXECUTABLE_MODE, content)?;
                        continue;
                    }
                    let blob = objects.read(entry.id()).map_err(unreadable)?;
                    let executable = entry.filemode() == EXECUTABLE_MODE;
                    if entry.filemode() == LINK_MODE {
                        let target = String::from_utf8_lossy(blob.data());
                        pointers.note_link(&path, &target);
                        output.link(&path, &target)?;
                    } else if !pointers.hold(&path, entry.id(), blob.data(), executable) {
                        output.file(&path, size as u64, executable, blob.data())?;
                    }
                }
                _ => output.leave_out(
                    &path,
                    0,
                    phrase!("it is a submodule; add its repository as a source"),
                )?,
            }
        }
    }
    let settings = root.get_name(lfs::SETTINGS_FILE).map(|entry| entry.id());
    let large_files = pointers.write(&mut output, to, origin, settings, job)?;
    Ok(Written { notes: output.finish()?, large_files })
}

pub fn no_such_path(source: &str, path: &str) -> Error {
    Error::new(
        Code::NoSuchPath,
        wording!("{source} holds nothing at {path}.", source = source, path = format!("{path:?}")),
        phrase!("Check the path and the branch, or leave the path out to search the whole repository."),
    )
}
