//! Files of which a skill has only the Git LFS pointer.

use crate::api::{Code, Problem};
use crate::storage::files::{Blob, Listing};
use crate::storage::repo::Repo;
use skillyard_fetch::lfs::{MAX_POINTER_BYTES, Pointer};

pub fn pointer_in(repo: &Repo, blob: &Blob) -> Option<Pointer> {
    repo.size(&blob.id).ok().filter(|size| (MIN_POINTER_BYTES..=MAX_POINTER_BYTES).contains(size))?;
    Pointer::parse(&repo.read(&blob.id).ok()?)
}

pub fn pointers<'a>(repo: &'a Repo, files: &'a Listing) -> impl Iterator<Item = (&'a String, Pointer)> {
    files.iter().filter_map(|(path, blob)| Some((path, pointer_in(repo, blob)?)))
}

/// Its three lines are no shorter.
const MIN_POINTER_BYTES: u64 = 120;

pub fn lint(repo: &Repo, name: &str, files: &Listing) -> Vec<Problem> {
    let hint = phrase!("Update the skill with git-lfs installed, or put the file itself there.");
    let message = phrase!("{file} of {name} is kept in Git LFS, and only its pointer is here.");
    let notice = |file: &String| {
        problem!(Code::LfsPointer, message, hint, name = name, file = file).warning().at(file)
    };
    pointers(repo, files).map(|(file, _)| notice(file)).collect()
}
