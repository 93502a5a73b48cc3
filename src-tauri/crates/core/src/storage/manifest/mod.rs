//! `skillyard.json`: what a project wants.

mod edit;
mod stages;

pub use edit::{CONNECTS, STAGES, open_or_blank, place_of, with_parts, write};
pub use stages::{Input, Reference, Stage, is_valid_id};

use crate::api::{Code, Problem};
use crate::storage::lockfile::{self, Entries, Locked};
use crate::storage::{files, jsonc, state};
use crate::{Error, Result};
use jsonc_parser::cst::CstRootNode;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillyard_skill::{Quotable, link_name};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const MANIFEST: &str = "skillyard.json";

const FORMAT: u64 = 1;

/// The manifest's JSON Schema.
pub const MANIFEST_SCHEMA: &str = include_str!("../../../../../../docs/skillyard.schema.json");

/// The nearest folder, from `from` upward, that has a `skillyard.json`.
pub fn nearest_project(from: &Path) -> Option<PathBuf> {
    from.ancestors().find(|folder| folder.join(MANIFEST).is_file()).map(Path::to_owned)
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Declared {
    pub pin: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Manifest {
    pub path: PathBuf,
    pub id: Option<String>,
    pub skills: BTreeMap<String, Declared>,
    pub connects: Vec<String>,
    pub inputs: Vec<Input>,
    pub stages: Vec<Stage>,
    /// What `skillyard.lock` says.
    pub lock: Entries,
    /// The stages and inputs that were left out. A fault costs only the one that has it.
    ignored: Vec<Problem>,
}

/// Splits `NAME` or `NAME@VERSION`.
pub fn split_pin(text: &str) -> (&str, Option<&str>) {
    match text.split_once('@') {
        Some((name, pin)) => {
            (name.trim(), Some(pin.trim()).filter(|pin| !pin.is_empty() && *pin != "latest"))
        }
        None => (text.trim(), None),
    }
}

pub fn parse_entry(text: &str) -> (String, Declared) {
    let (name, pin) = split_pin(text);
    (link_name(name).unwrap_or_else(|| name.to_owned()), Declared { pin: pin.map(String::from) })
}

pub fn folder_name(project: &Path) -> String {
    project.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn blank(project: &Path) -> String {
    let id = link_name(&folder_name(project)).unwrap_or_else(|| "project".to_owned());
    format!("{:#}\n", serde_json::json!({ "format": FORMAT, "id": id, "resources": { "skills": [] } }))
}

fn invalid(path: &Path, cause: impl Quotable) -> Error {
    let message = phrase!("{path} cannot be read: {cause}.");
    let hint = phrase!("Fix the file. Until then, the project's links stay as they are.");
    problem!(Code::InvalidManifest, message, hint, path = path.display(), cause = cause).at(path).into()
}

/// An absent key gives the default.
fn field<T: DeserializeOwned + Default>(value: &Value) -> Option<T> {
    Option::<T>::deserialize(value).ok().map(Option::unwrap_or_default)
}

impl Manifest {
    pub fn from_value(project: &Path, value: &Value) -> Result<Self> {
        let path = project.join(MANIFEST);
        if value["format"].as_f64().is_some_and(|format| format > FORMAT as f64) {
            return Err(state::too_new(&path));
        }
        let resources = &value["resources"];
        if !value.is_object() || !resources.is_object() && !resources.is_null() {
            return Err(invalid(&path, phrase!("it must be an object, with an object as its \"resources\"")));
        }
        let id = field(&value["id"]).ok_or_else(|| invalid(&path, phrase!("\"id\" must be text")))?;
        let names = |key: &str| {
            field::<Vec<String>>(&resources[key]).ok_or_else(|| {
                invalid(&path, wording!("\"resources.{key}\" must be a list of names", key = key).quote())
            })
        };
        let mut skills = BTreeMap::new();
        for (name, declared) in names("skills")?.iter().map(|text| parse_entry(text)) {
            if skills.insert(name.clone(), declared.clone()).is_some_and(|other| other != declared) {
                return Err(invalid(
                    &path,
                    wording!("it lists {name} twice, at different versions", name = name).quote(),
                ));
            }
        }
        let connects = names("connects")?;
        let mut manifest = Self { path, id, skills, connects, ..Self::default() };
        manifest.take_inputs(&value["inputs"]);
        manifest.take_stages(&value["stages"]);
        Ok(manifest)
    }

    /// The lock's entry for a declared skill, unless the manifest now asks for another version.
    pub fn locked(&self, name: &str) -> Option<&Locked> {
        self.lock.get(name).filter(|locked| self.skills.get(name).is_some_and(|it| locked.serves(it)))
    }
}

/// The file as it is written.
pub fn open(project: &Path) -> Result<CstRootNode> {
    let path = project.join(MANIFEST);
    if !path.exists() {
        let hint = phrase!("If the project has moved, add its new folder and forget this one.");
        return Err(problem!(Code::ProjectMissing, "{path} is missing.", hint, path = path.display())
            .at(path)
            .into());
    }
    jsonc::parse(&files::read_settings(&path)?).map_err(|cause| invalid(&path, cause))
}

pub fn read(project: &Path) -> Result<Manifest> {
    let manifest = Manifest::from_value(project, &read_json(project)?)?;
    Ok(Manifest { lock: lockfile::read(project)?, ..manifest })
}

pub fn read_json(project: &Path) -> Result<Value> {
    Ok(open(project)?.to_serde_value().unwrap_or_default())
}
