//! From changes to a skill as the Library has it to changes to its source.
//!
//! An import may have renamed it, mended its header, brought in other files and rewritten paths. None of that is sent.

use crate::Result;
use crate::api::Code;
use crate::config::paths::{resolve, with_slashes};
use crate::library::{Library, merge};
use crate::storage::contents::as_written::{NOTE, as_written};
use crate::storage::contents::builds::BUILDS;
use crate::storage::contents::mentions::joined;
use crate::storage::contents::{BROUGHT, is_markdown};
use crate::storage::files::{Blob, Listing, is_within};
use crate::storage::repo::Repo;
use crate::storage::state::SkillRecord;
use skillyard_fetch::{Fetched, Location};
use skillyard_skill::SKILL_FILE;
use std::collections::{BTreeSet, HashMap, HashSet};

/// The source's files that differ, before and after, by their paths in its repository.
pub fn changes(
    library: &Library,
    entry: &SkillRecord,
    fetched: &Fetched,
    [base, work]: [&Listing; 2],
) -> Result<[Listing; 2]> {
    let repo = &library.repo;
    if let Some(path) =
        entry.path.as_ref().filter(|path| fetched.root.is_dir() && !fetched.root.join(path).exists())
    {
        let message = phrase!("The source no longer has {name} at {path}.");
        let hint = phrase!("Update it, which follows a move, then send your change.");
        refuse!(Code::ChangedUpstream, message, hint, path = path, name = entry.name);
    }
    let written = as_written(repo, base).unwrap_or_default();
    let mut before = Listing::new();
    let mut after = Listing::new();
    let paths: BTreeSet<_> = base.keys().chain(work.keys()).collect();
    for path in paths.into_iter().filter(|path| base.get(*path) != work.get(*path)) {
        let Some(in_source) = path_in_source(entry, path)? else { continue };
        let file = if fetched.root.is_file() { fetched.root.clone() } else { fetched.root.join(&in_source) };
        let theirs = if file.is_file() {
            repo.write_files(vec![(path.clone(), file.clone())])?.remove(path)
        } else {
            None
        };
        let mut sides = [base.get(path).cloned(), work.get(path).cloned()];
        let was_rewritten = written.get(path) != base.get(path) && !written.is_empty();
        if let ([Some(old), Some(new)], Some(theirs)) =
            (&mut sides, theirs.as_ref().filter(|_| was_rewritten))
        {
            unrewrite(repo, theirs, [old, new])?;
        }
        let (merged, is_clean) =
            merge::merge_file(repo, path, [sides[0].as_ref(), theirs.as_ref(), sides[1].as_ref()])?;
        if !is_clean {
            let message = phrase!("The source has changed {path} of {name} in the same place as you.");
            let hint = phrase!("Update it and resolve that, then send your change.");
            refuse!(Code::ChangedUpstream, message, hint, path = path, name = entry.name);
        }
        if merged != theirs {
            let in_repository = path_in_repository(fetched, &file).unwrap_or(in_source);
            before.extend(theirs.map(|blob| (in_repository.clone(), blob)));
            after.extend(merged.map(|blob| (in_repository, blob)));
        }
    }
    Ok([before, after])
}

/// None for Skillyard's own files.
fn path_in_source(entry: &SkillRecord, path: &str) -> Result<Option<String>> {
    let folder = entry.path.as_deref().unwrap_or_default();
    if path == NOTE || is_within(path, BUILDS) {
        return Ok(None);
    }
    if is_within(path, BROUGHT) {
        return Ok(Some(path[BROUGHT.len()..].trim_start_matches('/').to_owned()));
    }
    if !is_markdown(folder) {
        return Ok(Some(joined(folder, path)));
    }
    if path != SKILL_FILE {
        let message = phrase!("{name} is a single file in its source, which has no place for {path}.");
        refuse!(Code::InvalidPath, message, "Send that file yourself.", name = entry.name, path = path);
    }
    Ok(Some(folder.to_owned()))
}

/// A folder on this machine may lie deep in its repository.
fn path_in_repository(fetched: &Fetched, file: &std::path::Path) -> Option<String> {
    let Location::Local { .. } = fetched.location else { return None };
    let top = fetched.root.ancestors().find(|folder| folder.join(".git").exists())?;
    Some(with_slashes(resolve(file).strip_prefix(top).ok()?))
}

/// Puts the author's own paths back into both sides. A rewrite changes single words, so lines that the source has
/// with only other paths show what became of each.
fn unrewrite(repo: &Repo, theirs: &Blob, [old, new]: [&mut Blob; 2]) -> Result<()> {
    let (Some(theirs), Some(base), Some(work)) =
        (repo.text(&theirs.id)?, repo.text(&old.id)?, repo.text(&new.id)?)
    else {
        return Ok(());
    };
    let path = pattern!(r"(?:<this skill's folder>)?[\w.~$@+%{}-]*/[\w./~$@+%{}-]*");
    let shape = |line: &str| path.replace_all(line.trim_end(), "/").into_owned();
    let in_source: HashSet<_> = theirs.lines().collect();
    let in_base: HashSet<_> = base.lines().collect();
    let mut originals = HashMap::<String, Vec<&str>>::new();
    for line in theirs.lines().rev().filter(|line| !in_base.contains(line)) {
        originals.entry(shape(line)).or_default().push(line);
    }
    let mut lines = HashMap::new();
    let mut paths = HashMap::new();
    for line in base.lines().filter(|line| !in_source.contains(line) && path.is_match(line)) {
        let Some(original) = originals.get_mut(&shape(line)).and_then(Vec::pop) else { continue };
        lines.insert(line, original);
        let words = |line| path.find_iter(line).map(|found| found.as_str().trim_end_matches('.'));
        paths.extend(words(line).zip(words(original)));
    }
    let restored_path = |found: &regex::Captures| {
        let word = found[0].trim_end_matches('.');
        format!("{}{}", paths.get(word).unwrap_or(&word), &found[0][word.len()..])
    };
    let restored_line = |whole: &str| {
        let line = whole.trim_end_matches(['\r', '\n']);
        match lines.get(line) {
            Some(original) => format!("{original}{}", &whole[line.len()..]),
            None if in_source.contains(line) => whole.to_owned(),
            None => path.replace_all(whole, restored_path).into_owned(),
        }
    };
    for (blob, text) in [(old, &base), (new, &work)] {
        *blob = repo.write(
            text.split_inclusive('\n').map(restored_line).collect::<String>().as_bytes(),
            blob.executable,
        )?;
    }
    Ok(())
}
