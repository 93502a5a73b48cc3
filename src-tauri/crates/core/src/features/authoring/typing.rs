//! What is being typed in an editor, beside what other programs do to the same files.

use crate::Result;
use crate::api::{self, DraftText, MergedTyping, Outcome};
use crate::library::diff;
use crate::library::drafts::{self, snapshots, valid_path};
use crate::library::merge::{Sides, merge_strings};
use crate::storage::state::Conflict;
use crate::write::Call;

/// All of them are in the window's memory at once.
const MAX_SEARCHED_BYTES: usize = 32 << 20;

pub fn merge(_: &Call, request: api::MergeTyping) -> Result<MergedTyping> {
    let Sides { mine, theirs } = merge_strings(&request.path, request.base, request.typed, request.outside)?;
    Ok(MergedTyping { conflicts: diff::hunks(&theirs, &mine), typed: mine, outside: theirs })
}

/// The file stays as the other program left it.
pub fn keep(call: &Call, request: api::KeepTyping) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let mut draft = drafts::require_draft(library, &request.name)?;
    let name = draft.name.clone();
    let path = valid_path(&request.path)?;
    let mut files = transaction.draft_files(&name)?;
    let executable = files.get(&path).is_some_and(|blob| blob.executable);
    let base = library.repo.write(request.base.as_bytes(), executable)?;
    let typed = library.repo.write(request.typed.as_bytes(), executable)?;
    // A file has one conflict at a time. If it has one already, the typing becomes an earlier state.
    if draft.conflicts.contains_key(&path) && !transaction.is_dry_run() {
        files.insert(path.clone(), typed.clone());
        snapshots::snapshot_as(library, &transaction.lock, &name, &files)?;
        snapshots::snapshot(library, &transaction.lock, &name)?;
    }
    let conflict = Conflict { base: Some(base), theirs: Some(typed), is_typing: true };
    draft.conflicts.entry(path.clone()).or_insert(conflict);
    transaction.put(&draft)?;
    transaction.commit(wording!(
        "Kept your typing in {path} of {name}, beside an outside edit",
        path = path,
        name = name
    ))
}

pub fn texts(call: &Call, request: api::GetDraftTexts) -> Result<Vec<DraftText>> {
    let library = call.library();
    let name = drafts::require_draft(library, &request.name)?.name;
    let mut texts = Vec::new();
    let mut room = MAX_SEARCHED_BYTES;
    for (path, blob) in drafts::read_draft(library, &name)?.0 {
        if let Some(text) = library.repo.text(&blob.id)?.filter(|text| text.len() <= room) {
            room -= text.len();
            texts.push(DraftText { path, text });
        }
    }
    Ok(texts)
}
