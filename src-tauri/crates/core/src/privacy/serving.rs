//! What agents and scripts are told. Whatever they read may go anywhere.

use super::leaving::{Secret, held_in};
use super::{blanked, notices};
use crate::api::{self, Actor, Diff, Operation};
use crate::catalog::DRAFT;
use crate::files::{Listing, resolve};
use crate::state::Head;
use crate::{Call, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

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

impl Call<'_> {
    pub(crate) fn is_served(&self) -> bool {
        matches!(self.config.actor, Actor::Agent | Actor::Http)
    }

    /// Every answer passes here, since descriptions, notes and messages quote skills too.
    pub(crate) fn fit_for_caller<T: Serialize + DeserializeOwned>(&self, answer: T) -> Result<T> {
        if !self.is_served() || CHECK_FILES.contains(&self.action) {
            return Ok(answer);
        }
        // One that cannot be written fails when it is sent.
        let Ok(mut value) = serde_json::to_value(&answer) else { return Ok(answer) };
        let before = value.clone();
        blank_tokens(&mut value);
        Ok(if value == before { answer } else { serde_json::from_value(value)? })
    }

    fn hidden_from_caller(&self, name: &str, tree: &str) -> Result<Vec<Secret>> {
        if self.is_served() { held_in(self, name, tree) } else { Ok(Vec::new()) }
    }

    pub(crate) fn files_for_caller(&self, name: &str, tree: &str) -> Result<Listing> {
        let mut files = self.repo.listing(tree)?;
        for secret in self.hidden_from_caller(name, tree)? {
            files.remove(&secret.path);
        }
        Ok(files)
    }

    pub(crate) fn require_readable(&self, name: &str, version: &Head, path: &str) -> Result<()> {
        if version.label == DRAFT {
            self.require_public_draft_file(name, path)?;
        }
        let mut secrets = self.hidden_from_caller(name, &version.tree)?;
        secrets.retain(|secret| secret.path.eq_ignore_ascii_case(path));
        if secrets.is_empty() {
            return Ok(());
        }
        Err(notices::held_back(name, &version.label, &secrets).into())
    }

    /// By the file on disk, which a link or another spelling may lead to.
    pub(crate) fn require_public_draft_file(&self, name: &str, path: &str) -> Result<()> {
        if !self.is_served() {
            return Ok(());
        }
        let folder = self.config.draft(name);
        let file = resolve(&folder.join(path));
        if self.draft_paths(name)?.private.keys().any(|private| resolve(&folder.join(private)) == file) {
            return Err(notices::not_served(name, path).into());
        }
        Ok(())
    }

    pub(crate) fn diff_for_caller(&self, name: &str, from: Option<Head>, to: Head) -> Result<Diff> {
        let mut hidden = Vec::new();
        for side in from.iter().chain([&to]) {
            hidden.extend(self.hidden_from_caller(name, &side.tree)?);
        }
        let mut diff = self.diff(from, to)?;
        for file in diff.files.iter_mut().filter(|file| hidden.iter().any(|it| it.path == file.path)) {
            file.hunks.clear();
            file.held_back = true;
        }
        Ok(diff)
    }
}
