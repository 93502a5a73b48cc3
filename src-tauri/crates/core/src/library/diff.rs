//! What differs between two sets of files.

use crate::Result;
use crate::api::{DiffLine, FileChange, FileDiff, Hunk};
use crate::library::merge::text_of;
use crate::storage::files::{Blob, Listing};
use crate::storage::repo::{MAX_TEXT_BYTES, MAX_TEXT_LINES, Repo};
use similar::{ChangeTag, TextDiff};
use std::collections::BTreeSet;
use std::time::Duration;

pub fn change(old: Option<&Blob>, new: Option<&Blob>) -> Option<FileChange> {
    match (old, new) {
        _ if old == new => None,
        (None, _) => Some(FileChange::Added),
        (_, None) => Some(FileChange::Removed),
        _ => Some(FileChange::Changed),
    }
}

pub fn between(repo: &Repo, old: &Listing, new: &Listing) -> Result<Vec<FileDiff>> {
    let mut files = Vec::new();
    // Of all files together, since the whole answer is in memory.
    let mut bytes_left = 2 * MAX_TEXT_BYTES as usize;
    let mut lines_left = MAX_TEXT_LINES;
    for path in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let old = old.get(path);
        let new = new.get(path);
        let Some(change) = change(old, new) else { continue };
        let text = |blob: Option<&Blob>| blob.map_or(Ok(Some(String::new())), |blob| text_of(repo, blob));
        let texts = text(old)?.zip(text(new)?);
        let binary = texts.is_none() && (is_binary(repo, old)? || is_binary(repo, new)?);
        let hunks = texts.map(|(old, new)| hunks(&old, &new)).filter(|hunks| {
            let lines = || hunks.iter().flat_map(|hunk| &hunk.lines);
            let bytes = lines().map(|line| line.text.len()).sum::<usize>();
            let count = lines().count();
            let fits = bytes <= bytes_left && count <= lines_left;
            if fits {
                bytes_left -= bytes;
                lines_left -= count;
            }
            fits || path == skillyard_skill::SKILL_FILE
        });
        let too_large = hunks.is_none() && !binary;
        let hunks = hunks.unwrap_or_default();
        let lines = || hunks.iter().flat_map(|hunk| &hunk.lines);
        files.push(FileDiff {
            path: path.clone(),
            change,
            binary,
            too_large,
            held_back: false,
            executable: new
                .map(|new| new.executable)
                .filter(|&now| now != old.is_some_and(|old| old.executable)),
            added: lines().filter(|line| line.old.is_none()).count(),
            removed: lines().filter(|line| line.new.is_none()).count(),
            hunks,
        });
    }
    Ok(files)
}

/// A large file is judged by its start, which may end within a character.
fn is_binary(repo: &Repo, blob: Option<&Blob>) -> Result<bool> {
    let Some(blob) = blob else { return Ok(false) };
    let start = repo.read_up_to(&blob.id, MAX_TEXT_BYTES)?;
    let is_cut = start.len() as u64 > MAX_TEXT_BYTES;
    Ok(start.contains(&0) || str::from_utf8(&start).is_err_and(|it| it.error_len().is_some() || !is_cut))
}

pub fn hunks(old: &str, new: &str) -> Vec<Hunk> {
    // Past the time limit the diff is still right, only longer than it need be.
    let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(old, new);
    let number = |index: Option<usize>| index.map(|index| index as u32 + 1);
    let line = |change: similar::Change<&str>| DiffLine {
        old: number(change.old_index()).filter(|_| change.tag() != ChangeTag::Insert),
        new: number(change.new_index()).filter(|_| change.tag() != ChangeTag::Delete),
        text: change.value().trim_end_matches('\n').to_owned(),
    };
    let unified = diff.unified_diff();
    let hunks = unified.iter_hunks();
    hunks
        .map(|hunk| Hunk {
            header: hunk.header().to_string(),
            lines: hunk.iter_changes().map(line).collect(),
        })
        .collect()
}
