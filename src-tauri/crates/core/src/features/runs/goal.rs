//! A run's task: the stage's goal, filled in from the inputs and from what earlier stages made.

use super::plan::Plan;
use crate::Result;
use crate::api::{Code, RunState, StageOutputs, Task, TaskStatus};
use crate::deploy::runs::records::{self, RunRecord};
use crate::storage::manifest::{Manifest, Reference};
use crate::storage::state::path_key;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub fn set_task(plan: &mut Plan, manifest: &Manifest) -> Result<()> {
    let assets = plan.assets.iter().map(|given| given.asset.clone()).collect();
    let mut task = Task { inputs: inputs(plan, manifest)?, assets, ..Task::default() };
    if let Some(stage) = &plan.stage {
        let runs = plan.library.state.named::<RunRecord>(&path_key(&plan.project))?;
        for earlier in manifest.stages.iter().take_while(|other| other.id != stage.id) {
            task.earlier_stages.push(outputs_of(plan, &runs, &earlier.id)?);
        }
        let mut done = 0;
        for (place, meaning) in manifest.references(stage) {
            let written = &stage.goal[place.clone()];
            let value = meaning.and_then(|meaning| value_of(&task, meaning));
            if value.is_none() && !task.unresolved.iter().any(|other| other == written) {
                let (hint, name) = match meaning {
                    Some(Reference::Input(input)) => {
                        (phrase!("Give it with --input {name}=VALUE."), input.id.as_str())
                    }
                    Some(Reference::Outputs(stage, _)) => {
                        (phrase!("Run the stage {name} first."), stage.id.as_str())
                    }
                    None => (phrase!("It is neither an input nor an earlier stage."), ""),
                };
                let message = phrase!("{text} in the goal has no value, so it stays as written.");
                plan.problems
                    .push(problem!(Code::Unresolved, message, hint, text = written, name = name).warning());
                task.unresolved.push(written.to_owned());
            }
            task.goal.extend([&stage.goal[done..place.start], value.as_deref().unwrap_or(written)]);
            done = place.end;
        }
        task.goal += &stage.goal[done..];
    }
    plan.task = task;
    Ok(())
}

fn inputs(plan: &Plan, manifest: &Manifest) -> Result<BTreeMap<String, String>> {
    let defaults =
        manifest.inputs.iter().filter_map(|input| Some((input.id.clone(), input.default.clone()?)));
    let mut inputs: BTreeMap<_, _> = defaults.collect();
    for (name, value) in &plan.request.inputs {
        if manifest.inputs.iter().all(|input| input.id != *name) {
            let known: Vec<_> = manifest.inputs.iter().map(|input| input.id.as_str()).collect();
            let hint = if known.is_empty() {
                phrase!("Add it to \"inputs\" in skillyard.json.")
            } else {
                phrase!("Its inputs are {inputs}.")
            };
            let message = phrase!("The project has no input \"{name}\".");
            refuse!(Code::UnknownInput, message, hint, name = name, inputs = known.join(", "));
        }
        // As in a copied command that was not filled in.
        if !value.is_empty() {
            inputs.insert(name.clone(), value.clone());
        }
    }
    Ok(inputs)
}

/// Those of the stage's latest run that was finished.
fn outputs_of(plan: &Plan, runs: &[RunRecord], stage: &str) -> Result<StageOutputs> {
    if let Some(earlier) = &plan.request.earlier {
        let run = earlier.get(stage).copied();
        let task = run.map(|run| records::task_record(plan.library, run)).transpose()?;
        return Ok(StageOutputs {
            stage: stage.to_owned(),
            run,
            outputs: task.map(|it| it.task.outputs).unwrap_or_default(),
        });
    }
    for run in runs.iter().rev().map(|it| &it.run).filter(|run| run.stage.as_deref() == Some(stage)) {
        let outputs = records::task_record(plan.library, run.id)?.task.outputs;
        let is_finished = match run.status {
            Some(TaskStatus::Done) => true,
            Some(TaskStatus::Blocked | TaskStatus::Failed) => false,
            Some(TaskStatus::InProgress) | None => run.state == RunState::Succeeded && !outputs.is_empty(),
        };
        if is_finished {
            return Ok(StageOutputs { stage: stage.to_owned(), run: Some(run.id), outputs });
        }
    }
    Ok(StageOutputs { stage: stage.to_owned(), run: None, outputs: BTreeMap::new() })
}

fn value_of(task: &Task, meaning: Reference) -> Option<String> {
    let (stage, output) = match meaning {
        Reference::Input(input) => return task.inputs.get(&input.id).cloned(),
        Reference::Outputs(stage, output) => (stage, output),
    };
    let outputs = &task.earlier_stages.iter().find(|it| it.stage == stage.id && it.run.is_some())?.outputs;
    Some(match output.map_or(Some(json!(outputs)), |output| outputs.get(output).cloned())? {
        Value::String(text) => text,
        other => other.to_string(),
    })
}
