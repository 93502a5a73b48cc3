//! What differs between two sets of files.

use crate::Result;
use crate::api::{DiffLine, FileChange, FileDiff, Hunk};
use crate::files::{Blob, Listing};
use crate::merge::text_of;
use crate::repo::Repo;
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
    for path in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let (old, new) = (old.get(path), new.get(path));
        let Some(change) = change(old, new) else { continue };
        let text = |blob: Option<&Blob>| blob.map_or(Ok(Some(String::new())), |blob| text_of(repo, blob));
        let texts = text(old)?.zip(text(new)?);
        let hunks = texts.as_ref().map(|(old, new)| hunks(old, new)).unwrap_or_default();
        let lines = || hunks.iter().flat_map(|hunk| &hunk.lines);
        files.push(FileDiff {
            path: path.clone(),
            change,
            binary: texts.is_none(),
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
