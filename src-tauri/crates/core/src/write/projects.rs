//! Making a folder a known project, and declaring skills in it.

use super::transaction::Transaction;
use super::{Need, folders, install};
use crate::api::Code;
use crate::config::paths::resolve;
use crate::library::teams::{self, withdrawals};
use crate::storage::manifest::{Declared, MANIFEST, STAGES};
use crate::storage::state::{Project, SkillRecord, path_key};
use crate::{Error, Result};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Makes a folder a known project unless it is one, and returns the path that it is known by.
pub fn enlist(transaction: &mut Transaction, typed: &Path) -> Result<PathBuf> {
    let library = transaction.library();
    let path = resolve(&library.config.absolute(typed));
    transaction.project = Some(path.clone());
    if library.state.get::<Project>(&path_key(&path))?.is_some() {
        return Ok(path);
    }
    if !path.is_dir() {
        refuse!(
            Code::NotAFolder,
            "{path} is not a folder.",
            "Give the project's folder.",
            path = path.display()
        );
    }
    let is_bare = path.join("HEAD").is_file() && path.join("objects").is_dir();
    if is_bare || path.iter().any(|part| part.eq_ignore_ascii_case(".git")) {
        let hint = phrase!("Choose the folder that your work is in.");
        refuse!(
            Code::InvalidProject,
            "{path} is git's own, and cannot be a project.",
            hint,
            path = path.display()
        );
    }
    if path.starts_with(&library.config.home) || path.to_str().is_none() {
        let hint = phrase!("Choose a folder outside Skillyard's home, with a name in Unicode.");
        refuse!(Code::InvalidProject, "{path} cannot be a project.", hint, path = path.display());
    }
    transaction.put(&Project {
        made_manifest: !path.join(MANIFEST).exists(),
        path: path.clone(),
        stage: None,
    })?;
    transaction.manifest(&path)?;
    folders::claim_folders(transaction, &path)?;
    Ok(path)
}

/// Like [`enlist`], for a folder that must have a manifest.
pub fn enlist_existing(transaction: &mut Transaction, typed: &Path) -> Result<PathBuf> {
    let folder = transaction.library().config.absolute(typed);
    if !folder.join(MANIFEST).exists() {
        return Err(not_a_project(&folder));
    }
    enlist(transaction, &folder)
}

pub fn add_to_project(
    transaction: &mut Transaction,
    project: &Path,
    entry: &SkillRecord,
    pin: Option<String>,
) -> Result<()> {
    if teams::is_withdrawn(entry) && pin.is_none() {
        return Err(withdrawals::all_withdrawn(&entry.name).into());
    }
    install::install_for_projects(transaction, entry)?;
    transaction.affect(&entry.name, Need::Approved);
    transaction.declare(project, &entry.name, Some(Declared { pin }))
}

pub fn note_if_global(transaction: &mut Transaction, name: &str) -> Result<()> {
    if transaction.library().is_global_name(name)? {
        let message = phrase!("{name} is global, so agents still see it in this project.");
        transaction.warn(problem!(Code::StillGlobal, message, "", name = name).note().about(name));
    }
    Ok(())
}

pub fn require_declared(transaction: &Transaction, project: &Path, name: &str) -> Result<()> {
    if !transaction.manifest(project)?.skills.contains_key(name) {
        let path = project.join(MANIFEST);
        refuse!(
            Code::NotDeclared,
            "{path} does not declare {name}.",
            "Nothing was changed.",
            path = path.display(),
            name = name
        );
    }
    Ok(())
}

pub fn not_a_project(path: &Path) -> Error {
    let hint = phrase!("Add it as a project, or run `skillyard project init` there.");
    problem!(Code::NoProject, "{path} is not a project.", hint, path = path.display()).at(path).into()
}

/// Edits the stages as they are written, so that keys unknown to us stay.
pub fn edit_stages(
    transaction: &mut Transaction,
    project: &Path,
    edit: impl FnOnce(&mut Vec<Value>),
) -> Result<()> {
    let written = match transaction.manifest_value(project)?["stages"].take() {
        Value::Array(stages) => stages,
        Value::Null => Vec::new(),
        _ => return Err(transaction.manifest(project)?.faults().remove(0).into()),
    };
    let mut stages = written.clone();
    edit(&mut stages);
    if stages == written {
        return Ok(());
    }
    transaction.set_part(project, STAGES, (!stages.is_empty()).then_some(&Value::Array(stages)))
}
