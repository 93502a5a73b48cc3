//! What agents and scripts are told. Whatever they read may go anywhere.

use super::call::Call;
use crate::Result;
use crate::api::{self, Actor, Diff, Operation};
use crate::config::paths::resolve;
use crate::deploy::folders::look;
use crate::library::privacy::leaving::{held_in, secrets_on_disk, still_held};
use crate::library::privacy::{blanked, notices};
use crate::library::{DRAFT, Library, comparing, drafts};
use crate::storage::files::Listing;
use crate::storage::index::Secret;
use crate::storage::state::VersionRef;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::path::Path;

/// They give whole files, which must arrive as they are, and so ask about each.
const CHECK_FILES: [&str; 7] = [
    api::Show::NAME,
    api::ReadFile::NAME,
    api::GetDiff::NAME,
    api::PreviewPublish::NAME,
    api::Compose::NAME,
    api::ListServed::NAME,
    api::ReadServed::NAME,
];

fn blank_tokens(value: &mut Value) {
    match value {
        Value::String(text) => *text = blanked(text),
        Value::Array(items) => items.iter_mut().for_each(blank_tokens),
        Value::Object(fields) => fields.values_mut().for_each(blank_tokens),
        _ => {}
    }
}

pub fn is_served(library: &Library) -> bool {
    matches!(library.config.actor, Actor::Agent | Actor::Http)
}

/// Every answer passes here, since descriptions, notes and messages quote skills too.
pub fn fit_for_caller<T: Serialize + DeserializeOwned>(call: &Call, answer: T) -> Result<T> {
    if !is_served(call.library()) || CHECK_FILES.contains(&call.action) {
        return Ok(answer);
    }
    // One that cannot be written fails when it is sent.
    let Ok(mut value) = serde_json::to_value(&answer) else { return Ok(answer) };
    let before = value.clone();
    blank_tokens(&mut value);
    Ok(if value == before { answer } else { serde_json::from_value(value)? })
}

fn hidden_from_caller(library: &Library, name: &str, tree: &str) -> Result<Vec<Secret>> {
    if is_served(library) { held_in(library, name, tree) } else { Ok(Vec::new()) }
}

pub fn files_for_caller(call: &Call, name: &str, tree: &str) -> Result<Listing> {
    let mut files = call.library().repo.listing(tree)?;
    for secret in hidden_from_caller(call.library(), name, tree)? {
        files.remove(&secret.path);
    }
    Ok(files)
}

pub fn require_readable(call: &Call, name: &str, version: &VersionRef, path: &str) -> Result<()> {
    if version.label == DRAFT {
        require_public_draft_file(call.library(), name, path)?;
    }
    let mut secrets = hidden_from_caller(call.library(), name, &version.tree)?;
    secrets.retain(|secret| secret.path.eq_ignore_ascii_case(path));
    if secrets.is_empty() {
        return Ok(());
    }
    Err(notices::held_back(name, &version.label, &secrets).into())
}

/// By the file on disk, which a link or another spelling may lead to.
pub fn require_public_draft_file(library: &Library, name: &str, path: &str) -> Result<()> {
    if !is_served(library) {
        return Ok(());
    }
    let folder = drafts::folder(library, name);
    let file = resolve(&folder.join(path));
    if drafts::draft_paths(library, name)?
        .private
        .keys()
        .any(|private| resolve(&folder.join(private)) == file)
    {
        return Err(notices::not_served(name, path).into());
    }
    Ok(())
}

pub fn diff_for_caller(call: &Call, name: &str, from: Option<VersionRef>, to: VersionRef) -> Result<Diff> {
    let mut hidden = Vec::new();
    for side in from.iter().chain([&to]) {
        hidden.extend(hidden_from_caller(call.library(), name, &side.tree)?);
    }
    let mut diff = comparing::compare(call.library(), from, to)?;
    for file in diff.files.iter_mut().filter(|file| hidden.iter().any(|it| it.path == file.path)) {
        file.hunks.clear();
        file.held_back = true;
    }
    Ok(diff)
}

/// Of the changes that were made in place in a project's folders.
pub fn require_clear_changes(library: &Library, name: &str, project: &Path) -> Result<()> {
    for look in
        look::looks(library, name, None)?.iter().filter(|it| it.place.scope.as_deref() == Some(project))
    {
        let mut secrets = Vec::new();
        for (path, _) in look.changed.iter().filter(|(_, blob)| blob.is_some()) {
            secrets.extend(secrets_on_disk(path, &look.place.path.join(path))?);
        }
        let secrets = still_held(library, name, secrets)?;
        if !secrets.is_empty() {
            return Err(notices::in_changes(&look.place, &secrets).into());
        }
    }
    Ok(())
}
