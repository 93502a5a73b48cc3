//! Three-way merges into drafts. Markers are never written: a conflicted file keeps the user's side,
//! and the other side stays in the state until they choose.

use crate::Result;
use crate::storage::contents::builds::{BUILDS, counterpart};
use crate::storage::files::{Blob, Listing, clashes, is_within};
use crate::storage::repo::Repo;
use crate::storage::state::Conflict;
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
    merge_strings(path, base, mine, theirs).map(Some)
}

pub fn merge_strings(path: &str, base: String, mine: String, theirs: String) -> Result<Sides> {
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
    Ok(Sides { mine: favouring(FileFavor::Ours)?, theirs: favouring(FileFavor::Theirs)? })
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
            conflicts
                .insert(path.clone(), Conflict { base, theirs: theirs.get(path).cloned(), is_typing: false });
        }
    }
    Ok(())
}

/// An edit must reach every agent. One in a build stays there only if it is in lines where that build differs.
/// One in the general file wins over such lines.
pub fn carry_edits(repo: &Repo, before: &Listing, after: &mut Listing) -> Result<()> {
    let spares: BTreeSet<_> = after.keys().filter(|path| is_within(path, BUILDS)).cloned().collect();
    for spare in spares.iter().filter(|spare| before.contains_key(*spare)) {
        if let Some((_, own)) = counterpart(spare).filter(|(_, own)| after.contains_key(*own))
            && let (Some(merged), true) =
                merge_file(repo, own, [before.get(spare), after.get(own), after.get(spare)])?
        {
            after.insert(own.to_owned(), merged);
        }
    }
    for spare in &spares {
        let Some((_, own)) = counterpart(spare) else { continue };
        match merge_file(repo, own, [before.get(own), after.get(own), after.get(spare)])?.0 {
            Some(merged) => after.insert(spare.clone(), merged),
            None => after.remove(spare),
        };
    }
    Ok(())
}
