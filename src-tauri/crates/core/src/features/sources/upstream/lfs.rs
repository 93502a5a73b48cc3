//! Files that a source keeps in Git LFS, and of which a skill has only the pointer.

use crate::Result;
use crate::api::{Code, Problem, Wording};
use crate::features::skills::{pointer_in, pointers};
use crate::features::sources::scan::{Candidate, ROOT};
use crate::library::Library;
use crate::storage::files::{Blob, is_within};
use crate::storage::repo;
use crate::storage::state::Offer;
use sha2::{Digest, Sha256};
use skillyard_fetch::Fetched;
use skillyard_fetch::lfs::{Fate, Pointer};
use std::collections::{BTreeMap, HashMap};

/// Up to this many files, every mix of pointers and contents is tried against a lock.
const MIXED_AT_MOST: usize = 6;

/// `fate` is None where no repository was fetched.
fn notice(name: &str, file: &str, fate: Option<&Fate>) -> Problem {
    let (hint, cause) = match fate {
        Some(Fate::NoGitLfs) => (phrase!("Install git-lfs, then update the skill."), ""),
        Some(Fate::Failed(cause)) if !cause.is_empty() => {
            (phrase!("{cause} Update the skill once `git lfs pull` works in a clone."), &**cause)
        }
        _ => (phrase!("Add the skill from its repository, or from a clone after `git lfs pull`."), ""),
    };
    let message = phrase!("{file} of {name} is kept in Git LFS, and only its pointer is here.");
    problem!(Code::LfsPointer, message, hint, name = name, file = file, cause = cause)
        .warning()
        .about(name)
        .at(file)
}

pub fn warnings_of(offer: &Offer) -> Vec<Problem> {
    let warning = |(file, wording): (&String, &Wording)| {
        Problem::new(Code::LfsPointer, wording.clone()).warning().about(&offer.name).at(file)
    };
    offer.pointers.iter().map(warning).collect()
}

/// Gives each candidate a warning for each of its pointers. Archives and clones have them too.
pub fn name_pointers(library: &Library, fetched: &Fetched, candidates: &mut [Candidate]) -> Result<()> {
    if fetched.commit.is_some() && fetched.large_files.iter().all(|it| it.fate == Fate::Fetched) {
        return Ok(());
    }
    let found = library.repo.in_parallel(candidates, |repo, candidate| {
        let files = repo.listing(&candidate.tree)?;
        Ok(Vec::from_iter(pointers(repo, &files).map(|(file, pointer)| (file.clone(), pointer))))
    })?;
    for (candidate, pointers) in candidates.iter_mut().zip(found) {
        let folder = candidate.path.as_str();
        for (file, pointer) in pointers {
            // By content, since a link may have led to it.
            let same = fetched
                .large_files
                .iter()
                .filter(|it| Pointer::parse(&it.committed).as_ref() == Some(&pointer));
            let same = same.max_by_key(|it| folder == ROOT || is_within(&it.path, folder));
            candidate.warnings.push(notice(&candidate.name, &file, same.map(|it| &it.fate)));
        }
    }
    Ok(())
}

/// `tree` with each pointer replaced by its file, where `known` has that.
pub fn with_known_contents(library: &Library, tree: &str, known: &str) -> Result<String> {
    let (mut files, Ok(known)) = (library.repo.listing(tree)?, library.repo.listing(known)) else {
        return Ok(tree.to_owned());
    };
    let is_meant = |blob: &&Blob, pointer: &Pointer| {
        let mut hasher = Sha256::new();
        library.repo.size(&blob.id).is_ok_and(|size| size == pointer.size)
            && library.repo.copy_to(&blob.id, &mut hasher).is_ok()
            && format!("{:x}", hasher.finalize()) == pointer.sha256
    };
    for blob in files.values_mut() {
        let pointer = pointer_in(&library.repo, blob);
        if let Some(content) = pointer.and_then(|it| known.values().find(|blob| is_meant(blob, &it))) {
            blob.id = content.id.clone();
        }
    }
    library.repo.write_tree(&files)
}

fn pointer_paths(library: &Library, tree: &str) -> Result<Vec<String>> {
    Ok(pointers(&library.repo, &library.repo.listing(tree)?).map(|(path, _)| path.clone()).collect())
}

/// The candidate's warnings about the pointers that `tree`, which was made of it, still has.
pub fn pointer_notices(
    library: &Library,
    candidate: &Candidate,
    tree: &str,
) -> Result<BTreeMap<String, Wording>> {
    let notices = candidate.warnings.iter().filter(|warning| warning.code == Code::LfsPointer);
    let by_file = |it: &Problem| Some((it.wording.values.get("file")?.clone(), it.wording.clone()));
    let mut notices: BTreeMap<_, _> = notices.filter_map(by_file).collect();
    if !notices.is_empty() {
        let left = pointer_paths(library, tree)?;
        notices.retain(|file, _| left.contains(file));
    }
    Ok(notices)
}

/// The offer's warnings about files that the skill has in full now, and would lose.
pub fn would_lose(library: &Library, offer: &Offer) -> Vec<Problem> {
    if offer.pointers.is_empty() {
        return Vec::new();
    }
    let files = library.repo.listing(&offer.from).unwrap_or_default();
    let is_whole =
        |file: &String| files.get(file).is_some_and(|blob| pointer_in(&library.repo, blob).is_none());
    offer
        .pointers
        .keys()
        .zip(warnings_of(offer))
        .filter(|(file, _)| is_whole(file))
        .map(|(_, it)| it)
        .collect()
}

/// Adds to `trees` what they come to with pointers: earlier releases fetched no contents, nor does a machine
/// without git-lfs, and their locks say so. Fails if `locked` is none of them, and a pointer may be why.
pub fn add_trees_with_pointers(
    library: &Library,
    fetched: &Fetched,
    name: &str,
    locked: &str,
    trees: &mut Vec<String>,
) -> Result<()> {
    let mut committed = HashMap::new();
    for file in fetched.large_files.iter().filter(|file| file.fate == Fate::Fetched) {
        let pointer = library.repo.write(&file.committed, false)?.id;
        committed.insert(repo::hash_file(&fetched.root.join(&file.path))?, pointer);
    }
    let found = trees.clone();
    for tree in found.iter().filter(|_| !committed.is_empty()) {
        let files = library.repo.listing(tree)?;
        let large = files.values().filter(|blob| committed.contains_key(&blob.id)).count();
        let mixes = if large <= MIXED_AT_MOST { 1_usize << large } else { 2 };
        // Each bit of a mix says that one file is a pointer.
        for mix in 1..mixes {
            let mut files = files.clone();
            let blobs = files.values_mut().filter_map(|blob| Some((committed.get(&blob.id)?, blob)));
            for (at, (pointer, blob)) in blobs.enumerate() {
                if large > MIXED_AT_MOST || mix >> at & 1 == 1 {
                    blob.id = pointer.clone();
                }
            }
            trees.push(library.repo.write_tree(&files)?);
        }
    }
    let Some(tree) = found.first().filter(|_| trees.iter().all(|tree| tree != locked)) else {
        return Ok(());
    };
    let Some(file) = pointer_paths(library, tree)?.into_iter().next() else { return Ok(()) };
    let message = phrase!("{file} of {name} is kept in Git LFS, and only its pointer is here.");
    refuse!(
        Code::LfsPointer,
        message,
        "Check that git-lfs is installed and can reach the source.",
        name = name,
        file = file
    )
}
