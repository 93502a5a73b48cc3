//! Listing a draft's earlier states, and going back to one.

use crate::Result;
use crate::api::{self, DraftState, DraftStates, Outcome};
use crate::library::drafts::{self, snapshots, states};
use crate::library::{Library, diff, former_names};
use crate::storage::files::{self, Listing};
use crate::storage::repo::Snapshot;
use crate::storage::state::{Draft, SkillRecord, Version};
use crate::write::{Call, approvals, versions};
use skillyard_skill::{SKILL_FILE, link_name};

const USUAL_LIMIT: usize = 100;

/// A skill that was discarded before its first version is known by its snapshots alone.
fn name_of(library: &Library, typed: &str) -> Result<String> {
    let unknown = match library.find(typed) {
        Ok(entry) => return Ok(entry.name),
        Err(unknown) => unknown,
    };
    let name = link_name(typed).unwrap_or_default();
    if !name.is_empty() && snapshots::last_snapshot(library, &name)?.is_some() {
        Ok(name)
    } else {
        Err(unknown)
    }
}

pub fn list(call: &Call, request: api::ListDraftStates) -> Result<DraftStates> {
    let library = call.library();
    let name = name_of(library, &request.name)?;
    let limit = request.limit.unwrap_or(USUAL_LIMIT);
    let found = states::latest(library, &name, limit.saturating_add(1))?;
    let versions = library.state.named::<Version>(&name)?;
    let now = library.state.get::<Draft>(&name)?.and_then(|_| drafts::read_draft(library, &name).ok());
    let describe = |(at, state): (usize, &Snapshot)| {
        let files = library.repo.listing(&state.tree)?;
        let earlier = found.get(at + 1).map(|earlier| library.repo.listing(&earlier.tree)).transpose()?;
        let changes = diff::between(&library.repo, &earlier.unwrap_or_default(), &files)?;
        let version = versions.iter().rfind(|version| version.tree == state.tree);
        Ok(DraftState {
            id: states::id_of(state).to_owned(),
            time: state.time,
            added: changes.iter().map(|file| file.added).sum(),
            removed: changes.iter().map(|file| file.removed).sum(),
            files: changes.into_iter().map(|file| file.path).collect(),
            version: version.map(|version| version.label.clone()),
            current: now.as_ref().is_some_and(|(now, _)| *now == files),
        })
    };
    let states = found.iter().take(limit).enumerate().map(describe).collect::<Result<_>>()?;
    Ok(DraftStates { states, more: found.len() > limit })
}

pub fn restore(call: &Call, request: api::RestoreDraft) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let name = name_of(library, &request.name)?;
    let state = states::find(library, &name, &request.state)?;
    let entry = library.active_skill(&name)?.unwrap_or_else(|| SkillRecord::custom(&name));
    let mut draft = versions::open_draft(&mut transaction, &entry)?;
    let mut before = transaction.draft_files(&name)?;
    let mut files = library.repo.listing(&state.tree)?;
    if has_former_name(library, &name, &files)? {
        versions::set_name(&library.repo, &mut files, &name)?;
    }
    // No snapshot has these, so their absence from this one says nothing.
    for path in files::walk(&library.config.spares(&name), "", &library.config.home).files {
        if let Some(blob) = before.get(&path).filter(|_| files::clashes(&files, &path).is_empty()) {
            files.entry(path).or_insert(blob.clone());
        }
    }
    // A file that has become private since holds what no snapshot has.
    for path in drafts::draft_paths(library, &name)?.private.keys() {
        files.remove(path);
        before.remove(path);
    }
    transaction.change_draft(&name, &before, &files);
    approvals::stop_trying_if_it_gained(&mut transaction, &mut draft, &before)?;
    transaction.commit(wording!("Restored an earlier state of the draft of {name}", name = name))
}

/// Any other name in the header is the user's own typing.
fn has_former_name(library: &Library, name: &str, files: &Listing) -> Result<bool> {
    let Some(blob) = files.get(SKILL_FILE) else { return Ok(false) };
    let former = former_names::of(library, name)?;
    Ok(skillyard_skill::read(&library.repo.read(&blob.id)?, name)
        .is_ok_and(|it| former.contains(&it.skill.name)))
}
