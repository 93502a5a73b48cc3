//! `skillyard.json`: what a project wants. It is the user's file, so an edit changes only its own entry.

use crate::Result;
use crate::files::{decode, rewrite_file};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde::{Deserialize, Serialize};
use skillyard_skill::link_name;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const MANIFEST: &str = "skillyard.json";
const FORMAT: u64 = 1;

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
    pub id: Option<String>,
    pub skills: BTreeMap<String, Declared>,
}

#[derive(Deserialize)]
struct Written {
    id: Option<String>,
    #[serde(default)]
    resources: Resources,
}

#[derive(Default, Deserialize)]
struct Resources {
    #[serde(default)]
    skills: Vec<String>,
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

fn parse_entry(text: &str) -> (String, Declared) {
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

fn parse(project: &Path) -> Result<(CstRootNode, Manifest)> {
    let path = project.join(MANIFEST);
    let invalid = |cause: &dyn std::fmt::Display| {
        let hint = "Mend the file. Until then, the project's links stay as they are.";
        problem!(
            "invalid_manifest",
            "{path} cannot be read: {cause}.",
            hint,
            path = path.display(),
            cause = cause
        )
        .at(&path)
    };
    let text = decode(&fs_err::read(&path)?).ok_or_else(|| invalid(&"it is not saved as UTF-8"))?;
    let root = CstRootNode::parse(&text, &ParseOptions::default()).map_err(|error| invalid(&error))?;
    let value = root.to_serde_value().filter(|value| value.is_object());
    let value = value.ok_or_else(|| invalid(&"it does not hold a JSON object"))?;
    if value.get("format").is_some_and(|format| format.as_f64().is_some_and(|format| format > FORMAT as f64))
    {
        return Err(crate::state::too_new(&path));
    }
    let written: Written = serde_json::from_value(value).map_err(|error| {
        invalid(&format!("\"id\" must be text and \"resources.skills\" a list of names ({error})"))
    })?;
    let mut skills = BTreeMap::new();
    for (name, declared) in written.resources.skills.iter().map(|text| parse_entry(text)) {
        if skills.insert(name.clone(), declared.clone()).is_some_and(|other| other != declared) {
            return Err(invalid(&format!("it lists {name} twice, at different versions")).into());
        }
    }
    Ok((root, Manifest { id: written.id, skills }))
}

pub fn read(project: &Path) -> Result<Manifest> {
    let path = project.join(MANIFEST);
    if !path.exists() {
        let hint = "If the project has moved, add its new folder and forget this one.";
        return Err(problem!("project_missing", "{path} is missing.", hint, path = path.display())
            .at(path)
            .into());
    }
    Ok(parse(project)?.1)
}

/// Sets or removes entries, writing a manifest first if there is none. Safe to repeat.
pub fn write(project: &Path, skills: &BTreeMap<String, Option<Declared>>) -> Result<()> {
    let path = project.join(MANIFEST);
    if !path.exists() && project.is_dir() {
        rewrite_file(&path, blank(project).as_bytes())?;
    }
    if skills.is_empty() {
        return Ok(());
    }
    let (root, _) = parse(project)?;
    let list = root.object_value_or_set().object_value_or_set("resources").array_value_or_set("skills");
    for (name, declared) in skills {
        let mut entry = declared.as_ref().map(|declared| match &declared.pin {
            Some(pin) => CstInputValue::String(format!("{name}@{pin}")),
            None => CstInputValue::String(name.clone()),
        });
        for literal in list.elements().iter().filter_map(|element| element.as_string_lit()) {
            if literal.decoded_value().is_ok_and(|text| parse_entry(&text).0 == *name) {
                match entry.take() {
                    Some(entry) => drop(literal.replace_with(entry)),
                    None => literal.remove(),
                }
            }
        }
        if let Some(entry) = entry {
            list.append(entry);
        }
    }
    rewrite_file(&path, root.to_string().as_bytes())
}
