//! `skillyard.json`: what a project wants. It is the user's file, so an edit changes only its own entry.

use crate::Result;
use crate::api::Problem;
use crate::files::{decode, rewrite_file};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillyard_skill::link_name;
use std::collections::{BTreeMap, BTreeSet};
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
    pub stages: Vec<Stage>,
    /// A fault in `stages` costs only the stage that has it.
    pub stage_problems: Vec<Problem>,
}

/// A step of a project, which narrows its skills.
#[derive(Debug, Clone, Deserialize)]
pub struct Stage {
    pub id: String,
    #[serde(default)]
    pub skills: BTreeSet<String>,
}

#[derive(Deserialize)]
struct Written {
    id: Option<String>,
    #[serde(default)]
    resources: Resources,
    #[serde(default)]
    stages: Value,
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
    let mut manifest = Manifest { id: written.id, skills, ..Manifest::default() };
    manifest.take_stages(written.stages, &path);
    Ok((root, manifest))
}

impl Manifest {
    fn take_stages(&mut self, written: Value, path: &Path) {
        let fault = |message, stage: &str| {
            let hint =
                "Give \"stages\" a list of objects, each with its own \"id\" and a list of \"skills\".";
            problem!("invalid_stage", message, hint, stage = stage).warning().at(path)
        };
        let stages = match written {
            Value::Null => return,
            Value::Array(stages) => stages,
            _ => {
                return self
                    .stage_problems
                    .push(fault("The stages are not a list, so they are ignored.", ""));
            }
        };
        for (index, written) in stages.iter().enumerate() {
            let label = written["id"].as_str().map_or_else(|| (index + 1).to_string(), String::from);
            let stage =
                Stage::deserialize(written).ok().filter(|it| written.is_object() && !it.id.is_empty());
            let Some(Stage { id, skills }) = stage else {
                self.stage_problems.push(fault("Stage {stage} cannot be read, so it is ignored.", &label));
                continue;
            };
            if self.stages.iter().any(|other| other.id == id) {
                self.stage_problems.push(fault("Two stages are called {stage}; the second is ignored.", &id));
                continue;
            }
            let skills: BTreeSet<_> = skills.iter().map(|text| parse_entry(text).0).collect();
            for name in skills.iter().filter(|name| !self.skills.contains_key(*name)) {
                let message = "Stage {stage} names {name}, which the project does not declare.";
                let hint = "Add it to the project, or take it out of the stage.";
                let problem = problem!("undeclared_in_stage", message, hint, stage = id, name = name);
                self.stage_problems.push(problem.warning().about(name).at(path));
            }
            self.stages.push(Stage { id, skills });
        }
    }

    pub fn stage(&self, id: &str) -> Result<&Stage> {
        let unknown = || {
            let ids: Vec<_> = self.stages.iter().map(|stage| stage.id.as_str()).collect();
            let hint = match ids.is_empty() {
                true => "Add it to \"stages\" in skillyard.json.",
                false => "Its stages are {stages}.",
            };
            let message = "The project has no stage \"{stage}\".";
            problem!("unknown_stage", message, hint, stage = id, stages = ids.join(", "))
                .with_details(self.stage_problems.clone())
        };
        Ok(self.stages.iter().find(|stage| stage.id == id).ok_or_else(unknown)?)
    }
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
