//! Three-way merges into drafts. Markers are never written: a conflicted file keeps the user's side,
//! and the other side stays in the state until they choose.

use crate::Result;
use crate::files::{Blob, Listing, clashes};
use crate::repo::Repo;
use crate::state::{Conflict, Draft, Entry};
use crate::write::Transaction;
use git2::{FileFavor, MergeFileInput, MergeFileOptions};
use skillyard_skill::{SKILL_FILE, merge_headers};
use std::collections::{BTreeMap, BTreeSet};

/// A text merged twice. The two agree everywhere but in the conflicts.
pub struct Sides {
    pub mine: String,
    pub theirs: String,
}

pub fn text_of(repo: &Repo, blob: &Blob) -> Result<Option<String>> {
    repo.text(&blob.id)
}

/// `None` if a side is not text.
pub fn merge_text(
    repo: &Repo,
    path: &str,
    base: Option<&Blob>,
    mine: &Blob,
    theirs: &Blob,
) -> Result<Option<Sides>> {
    let base = base.map_or(Ok(Some(String::new())), |base| text_of(repo, base))?;
    let (Some(base), Some(mine), Some(theirs)) = (base, text_of(repo, mine)?, text_of(repo, theirs)?) else {
        return Ok(None);
    };
    // An editor that changes line endings would make every line a conflict.
    let is_crlf = mine.contains("\r\n");
    let like_mine = |text: String| match (is_crlf, text.contains("\r\n")) {
        (true, false) => text.replace('\n', "\r\n"),
        (false, true) => text.replace("\r\n", "\n"),
        _ => text,
    };
    let mut texts = [like_mine(base), mine, like_mine(theirs)];
    if path == SKILL_FILE {
        texts = merge_headers(&texts[0], &texts[1], &texts[2]);
    }
    let [base, mine, theirs] = texts.each_ref().map(|text| {
        let mut input = MergeFileInput::new();
        input.content(text.as_bytes());
        input
    });
    let favouring = |side| -> Result<String> {
        let merged = git2::merge_file(&base, &mine, &theirs, Some(MergeFileOptions::new().favor(side)))?;
        Ok(String::from_utf8_lossy(merged.content()).into_owned())
    };
    Ok(Some(Sides { mine: favouring(FileFavor::Ours)?, theirs: favouring(FileFavor::Theirs)? }))
}

/// The merged file, and whether it is free of conflicts.
pub fn merge_file(
    repo: &Repo,
    path: &str,
    [base, mine, theirs]: [Option<&Blob>; 3],
) -> Result<(Option<Blob>, bool)> {
    if mine == theirs || theirs == base {
        return Ok((mine.cloned(), true));
    }
    if mine == base {
        return Ok((theirs.cloned(), true));
    }
    let (Some(mine), Some(theirs)) = (mine, theirs) else { return Ok((mine.cloned(), false)) };
    let is_my_mode = base.is_some_and(|base| base.executable != mine.executable);
    let executable = if is_my_mode { mine.executable } else { theirs.executable };
    let is_base = |side: &Blob| base.is_some_and(|base| base.id == side.id);
    if mine.id == theirs.id || is_base(mine) || is_base(theirs) {
        let id = if is_base(mine) { &theirs.id } else { &mine.id };
        return Ok((Some(Blob { id: id.clone(), executable }), true));
    }
    Ok(match merge_text(repo, path, base, mine, theirs)? {
        Some(sides) => (Some(repo.write(sides.mine.as_bytes(), executable)?), sides.mine == sides.theirs),
        None => (Some(mine.clone()), false),
    })
}

/// Merges what changed from `base` to `theirs` into `files`.
pub fn into_files(
    repo: &Repo,
    files: &mut Listing,
    conflicts: &mut BTreeMap<String, Conflict>,
    [base, theirs]: [&Listing; 2],
) -> Result<()> {
    let paths: BTreeSet<_> =
        base.keys().chain(theirs.keys()).filter(|path| base.get(*path) != theirs.get(*path)).collect();
    // Deletions first, since a file may take the place of a folder.
    let (deleted, kept): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| !theirs.contains_key(*path));
    for path in deleted.into_iter().chain(kept) {
        // An unsettled conflict has not taken in `base` yet, so it goes on from its own.
        let base = conflicts.remove(path).map_or_else(|| base.get(path).cloned(), |conflict| conflict.base);
        let (merged, is_clean) = merge_file(repo, path, [base.as_ref(), files.get(path), theirs.get(path)])?;
        let fits = merged.is_none() || clashes(files, path).is_empty();
        match merged {
            Some(blob) if fits => files.insert(path.clone(), blob),
            _ => files.remove(path),
        };
        if !(is_clean && fits) {
            conflicts.insert(path.clone(), Conflict { base, theirs: theirs.get(path).cloned() });
        }
    }
    Ok(())
}

/// Merges what changed from `base` to `theirs` into a draft, and saves the draft's record.
pub fn into_draft(
    transaction: &mut Transaction,
    draft: &mut Draft,
    base: &Listing,
    theirs: &Listing,
) -> Result<()> {
    let before = transaction.draft_files(&draft.name)?;
    let mut files = before.clone();
    // As it would be published, so that a byte order mark is no edit. If it cannot be read, lines merge as they are.
    let _ = transaction.repo.mend(&mut files, &draft.name);
    into_files(&transaction.repo, &mut files, &mut draft.conflicts, [base, theirs])?;
    transaction.change_draft(&draft.name, &before, &files);
    transaction.put(draft)
}

/// Brings `original`'s latest version into the user's own work that is based on an older one, if there is any.
pub fn into_own(transaction: &mut Transaction, original: &Entry) -> Result<Option<Draft>> {
    let (Some(base), Some(latest)) = (transaction.own_base(&original.name)?, original.as_base()) else {
        return Ok(None);
    };
    if base.entry != original.id || base.tree == latest.tree {
        return Ok(None);
    }
    let mut draft = transaction.open_draft(original)?;
    // The base of an adopted copy may never have been seen. Then every difference is the user's to judge.
    let base = transaction.surviving(&original.name, &base.tree)?;
    let base =
        if transaction.repo.seems_intact(&base) { transaction.repo.listing(&base)? } else { Listing::new() };
    let theirs = transaction.repo.listing(&latest.tree)?;
    draft.base = Some(latest);
    let before = transaction.draft_files(&draft.name)?;
    into_draft(transaction, &mut draft, &base, &theirs)?;
    transaction.stop_trying_if_it_gained(&mut draft, &before)?;
    Ok(Some(draft))
}
