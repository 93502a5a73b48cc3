//! Writing more of a manifest than its skills.

use super::declare;
use crate::Result;
use crate::api::{self, Code, Outcome};
use crate::storage::manifest::{self, CONNECTS, MANIFEST, Manifest};
use crate::storage::{files, jsonc};
use crate::write::{Call, approvals, projects, siblings};
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub fn get(call: &Call, request: api::GetManifest) -> Result<api::ManifestJson> {
    Ok(api::ManifestJson {
        manifest: manifest::read_json(&call.library().config.absolute(&request.project))?,
    })
}

pub fn set_connects(call: &Call, request: api::DeclareConnections) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let project = projects::enlist_existing(&mut transaction, &request.project)?;
    let mut connects = transaction.manifest(&project)?.connects;
    for name in request.connections.iter().map(|name| name.trim()).filter(|name| !name.is_empty()) {
        let at = connects.iter().position(|other| other.eq_ignore_ascii_case(name));
        match (at, request.on) {
            (None, true) => connects.push(name.to_owned()),
            (Some(at), false) => drop(connects.remove(at)),
            _ => {}
        }
    }
    transaction.set_part(&project, CONNECTS, (!connects.is_empty()).then_some(&json!(connects)))?;
    let message = if request.on {
        phrase!("Let {project} use {connections}")
    } else {
        phrase!("Took {connections} out of {project}")
    };
    declare::commit_in(transaction, &project, wording!(message, connections = request.connections.join(", ")))
}

/// All but the skills, which are edited one by one, and the format, which is ours to say.
fn parts(manifest: &Value) -> BTreeMap<String, &Value> {
    let top = manifest.as_object().into_iter().flatten().map(|(key, value)| (format!("/{key}"), value));
    let resources = manifest["resources"].as_object().into_iter().flatten();
    top.chain(resources.map(|(key, value)| (format!("resources/{key}"), value)))
        .filter(|(part, value)| {
            !["/format", "/resources", "resources/skills"].contains(&&**part) && !value.is_null()
        })
        .collect()
}

pub fn save(call: &Call, request: api::SaveProject) -> Result<Outcome> {
    let library = call.library();
    let folder = library.config.absolute(&request.project);
    let written = jsonc::read(request.manifest.as_bytes()).map_err(|cause| {
        problem!(
            Code::InvalidManifest,
            "The project's skillyard.json cannot be read: {cause}.",
            "Nothing was changed.",
            cause = cause
        )
    })?;
    let wanted = Manifest::from_value(&folder, &written)?;
    let faults = wanted.faults();
    if let Some((first, rest)) = faults.split_first() {
        return Err(first.clone().with_details(rest.to_vec()).into());
    }

    let mut transaction = call.begin()?;
    if request.create && folder.join(MANIFEST).exists() {
        let hint = phrase!("Change that project, or choose another folder.");
        refuse!(Code::ProjectExists, "{path} is a project already.", hint, path = folder.display());
    }
    let mut made = None;
    if request.create && !folder.exists() && folder.parent().is_some_and(|parent| parent.is_dir()) {
        files::before_changing(&folder)?;
        fs_err::create_dir(&folder)?;
        made = Some(EmptyFolder(&folder));
    }
    let project = if request.create {
        projects::enlist(&mut transaction, &folder)?
    } else {
        projects::enlist_existing(&mut transaction, &folder)?
    };
    let old = transaction.manifest_value(&project)?;
    let declared = transaction.manifest(&project)?.skills;
    let old = parts(&old);
    let new = parts(&written);
    for part in old.keys().filter(|part| *part != "/id").chain(new.keys()) {
        transaction.set_part(&project, part, new.get(part).copied())?;
    }
    for name in declared.keys().filter(|name| !wanted.skills.contains_key(*name)) {
        transaction.declare(&project, name, None)?;
        approvals::forget_approvals_in(&mut transaction, &project, Some(name))?;
    }
    let mut added = Vec::new();
    for (name, wish) in wanted.skills.iter().filter(|(name, wish)| declared.get(*name) != Some(wish)) {
        let entry = library.find(name)?;
        let pin = wish.pin.as_ref().map(|label| library.require_version(&entry, label)).transpose()?;
        let manifest = transaction.manifest(&project)?;
        let pin = pin.map(|version| library.pin_for(version, Some(&manifest))).transpose()?;
        projects::add_to_project(&mut transaction, &project, &entry, pin)?;
        added.push(entry.name);
    }
    siblings::supply_siblings(&mut transaction, &added, &[])?;
    declare::warn_of_declared(&mut transaction, &project, &added)?;
    let message = if request.create {
        phrase!("Made the project {project}")
    } else {
        phrase!("Changed the project {project}")
    };
    let outcome = declare::commit_in(transaction, &project, wording!(message))?;
    if !outcome.dry_run {
        // If the manifest could not be written, the next try needs its folder.
        std::mem::forget(made);
    }
    Ok(outcome)
}

/// Removed again after a refusal or a dry run.
struct EmptyFolder<'a>(&'a std::path::Path);

impl Drop for EmptyFolder<'_> {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir(self.0);
    }
}
