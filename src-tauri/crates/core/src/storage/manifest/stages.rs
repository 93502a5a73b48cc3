//! A project's stages and inputs, and the references between them.

use super::{Manifest, field, parse_entry};
use crate::Result;
use crate::api::{Code, Problem};
use serde_json::Value;
use skillyard_skill::Phrase;
use std::collections::BTreeSet;
use std::ops::Range;

/// A step of a project, which narrows its skills.
#[derive(Debug, Clone, Default)]
pub struct Stage {
    pub id: String,
    pub goal: String,
    pub skills: BTreeSet<String>,
    pub timeout_ms: Option<u64>,
}

/// A value that is given when the project is run.
#[derive(Debug, Clone, Default)]
pub struct Input {
    pub id: String,
    pub description: String,
    pub default: Option<String>,
}

/// What a `{{ref}}` in a goal stands for.
#[derive(Debug, Clone, Copy)]
pub enum Reference<'a> {
    /// `{{topic}}` or `{{inputs.topic}}`.
    Input(&'a Input),
    /// `{{gather}}` for all of an earlier stage's outputs, or `{{gather.sources}}` for one.
    Outputs(&'a Stage, Option<&'a str>),
}

/// An id must fit in a `{{ref}}`, and after `--stage`.
pub fn is_valid_id(id: &str) -> bool {
    id.starts_with(char::is_alphanumeric) && id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
}

const ID_RULE: Phrase = phrase!("its \"id\" must be letters, digits, - and _");

fn id_of(written: &Value) -> Result<String, Phrase> {
    written["id"].as_str().filter(|id| is_valid_id(id)).map(String::from).ok_or(ID_RULE)
}

fn read_stage(written: &Value) -> Result<Stage, Phrase> {
    let skills: Vec<String> =
        field(&written["skills"]).ok_or(phrase!("its \"skills\" must be a list of names"))?;
    let timeout_ms = field::<Option<f64>>(&written["timeout_ms"])
        .filter(|it| it.is_none_or(|it| it >= 1.0 && it.fract() == 0.0));
    Ok(Stage {
        id: id_of(written)?,
        goal: field(&written["goal"]).ok_or(phrase!("its \"goal\" must be text"))?,
        skills: skills.iter().map(|text| parse_entry(text).0).collect(),
        timeout_ms: timeout_ms
            .ok_or(phrase!("its \"timeout_ms\" must be a whole number above 0"))?
            .map(|it| it as u64),
    })
}

fn read_input(written: &Value) -> Result<Input, Phrase> {
    if let Some(id) = written.as_str() {
        return is_valid_id(id).then(|| Input { id: id.to_owned(), ..Input::default() }).ok_or(ID_RULE);
    }
    Ok(Input {
        id: id_of(written)?,
        description: field(&written["description"]).ok_or(phrase!("its \"description\" must be text"))?,
        default: field(&written["default"]).ok_or(phrase!("its \"default\" must be text"))?,
    })
}

/// An item's id, or else its number.
fn label(written: &Value, index: usize) -> String {
    let id = written["id"].as_str().or(written.as_str()).filter(|id| !id.is_empty());
    id.map_or_else(|| (index + 1).to_string(), String::from)
}

impl Manifest {
    fn items<'a>(&mut self, written: &'a Value, code: Code, key: &str) -> &'a [Value] {
        if !written.is_array() && !written.is_null() {
            let hint = phrase!("Make it a list of objects, each with its own \"id\".");
            self.ignored.push(problem!(code, "\"{key}\" is not a list, so it is ignored.", hint, key = key));
        }
        written.as_array().map(Vec::as_slice).unwrap_or_default()
    }

    pub(super) fn take_inputs(&mut self, written: &Value) {
        for (index, written) in self.items(written, Code::InvalidInput, "inputs").iter().enumerate() {
            let id = label(written, index);
            match read_input(written) {
                Err(cause) => {
                    let message = phrase!("Input {id} is ignored: {cause}.");
                    let hint = phrase!("Fix it in skillyard.json.");
                    self.ignored.push(problem!(Code::InvalidInput, message, hint, id = id, cause = cause));
                }
                Ok(_) if self.inputs.iter().any(|other| other.id == id) => {
                    let message = phrase!("Two inputs are called {id}; the second is ignored.");
                    self.ignored.push(problem!(
                        Code::RepeatedInput,
                        message,
                        "Give each its own id.",
                        id = id
                    ));
                }
                Ok(input) => self.inputs.push(input),
            }
        }
    }

    pub(super) fn take_stages(&mut self, written: &Value) {
        for (index, written) in self.items(written, Code::InvalidStage, "stages").iter().enumerate() {
            let id = label(written, index);
            match read_stage(written) {
                Err(cause) => {
                    let message = phrase!("Stage {stage} is ignored: {cause}.");
                    let hint = phrase!("Fix it in skillyard.json.");
                    self.ignored.push(problem!(Code::InvalidStage, message, hint, stage = id, cause = cause));
                }
                Ok(_) if self.stages.iter().any(|other| other.id == id) => {
                    let message = phrase!("Two stages are called {stage}; the second is ignored.");
                    self.ignored.push(problem!(
                        Code::RepeatedStage,
                        message,
                        "Give each its own id.",
                        stage = id
                    ));
                }
                Ok(stage) => self.stages.push(stage),
            }
        }
    }

    pub fn stage(&self, id: &str) -> Result<&Stage> {
        let unknown = || {
            let ids: Vec<_> = self.stages.iter().map(|stage| stage.id.as_str()).collect();
            let hint = if ids.is_empty() {
                phrase!("Add it to \"stages\" in skillyard.json.")
            } else {
                phrase!("Its stages are {stages}.")
            };
            let message = phrase!("The project has no stage \"{stage}\".");
            problem!(Code::UnknownStage, message, hint, stage = id, stages = ids.join(", "))
                .with_details(self.ignored.clone())
        };
        Ok(self.stages.iter().find(|stage| stage.id == id).ok_or_else(unknown)?)
    }

    /// Each `{{ref}}` in a stage's goal: where it is, braces included, and what it stands for, if anything.
    pub fn references<'a>(&'a self, stage: &'a Stage) -> Vec<(Range<usize>, Option<Reference<'a>>)> {
        let input = |id: &str| self.inputs.iter().find(|input| input.id == id).map(Reference::Input);
        let outputs = |id: &str, output| {
            let mut earlier = self.stages.iter().take_while(|other| other.id != stage.id);
            earlier.find(|other| other.id == id).map(|other| Reference::Outputs(other, output))
        };
        let meaning = |text: &'a str| match text.split_once('.') {
            Some(("inputs", id)) => input(id),
            Some((id, output)) => outputs(id, Some(output)).filter(|_| is_valid_id(output)),
            None => input(text).or_else(|| outputs(text, None)),
        };
        let found = pattern!(r"\{\{([^{}]*)\}\}").find_iter(&stage.goal);
        found.map(|it| (it.range(), meaning(it.as_str()[2..it.len() - 2].trim()))).collect()
    }

    /// What is wrong with the stages and inputs.
    pub fn faults(&self) -> Vec<Problem> {
        let mut faults = self.ignored.clone();
        for stage in &self.stages {
            let id = &stage.id;
            if self.inputs.iter().any(|input| input.id == *id) {
                let message = phrase!("An input and a stage are both called {stage}.");
                faults.push(problem!(Code::RepeatedStage, message, "Give each its own id.", stage = id));
            }
            for name in stage.skills.iter().filter(|name| !self.skills.contains_key(*name)) {
                let message = phrase!("Stage {stage} names {name}, which the project does not declare.");
                let hint = phrase!("Add it to the project, or take it out of the stage.");
                faults.push(
                    problem!(Code::UndeclaredInStage, message, hint, stage = id, name = name).about(name),
                );
            }
            for (place, _) in self.references(stage).into_iter().filter(|(_, meaning)| meaning.is_none()) {
                let message = phrase!(
                    "The goal of {stage} has {text}, which is neither an input nor an earlier stage."
                );
                let hint = phrase!("Add it to \"inputs\", or name a stage that comes before this one.");
                faults.push(problem!(
                    Code::UnknownReference,
                    message,
                    hint,
                    stage = id,
                    text = &stage.goal[place]
                ));
            }
        }
        faults.into_iter().map(|fault| fault.at(&self.path)).collect()
    }
}
