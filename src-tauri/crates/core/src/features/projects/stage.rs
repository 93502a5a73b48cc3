//! Stages: editing them, and choosing the one that a project's links are narrowed to.

use super::{declare, restore};
use crate::Result;
use crate::api::{self, Code, Outcome};
use crate::library::Library;
use crate::storage::manifest::{is_valid_id, parse_entry};
use crate::storage::state::{Project, path_key};
use crate::write::projects::edit_stages;
use crate::write::{Call, Need, Transaction, projects};
use serde_json::{Value, json};
use std::path::Path;

fn stage_in_use(library: &Library, project: &Path) -> Result<Option<String>> {
    Ok(library.state.get::<Project>(&path_key(project))?.and_then(|known| known.stage))
}

pub fn use_stage(transaction: &mut Transaction, project: &Path, stage: Option<String>) -> Result<()> {
    let known = transaction.library().state.get::<Project>(&path_key(project))?;
    known.map_or(Ok(()), |known| transaction.put(&Project { stage, ..known }))
}

pub fn take_out_of_stages(transaction: &mut Transaction, project: &Path, name: &str) -> Result<()> {
    if transaction.manifest(project)?.stages.iter().all(|stage| !stage.skills.contains(name)) {
        return Ok(());
    }
    edit_stages(transaction, project, |stages| {
        for skills in stages.iter_mut().filter_map(|stage| stage.get_mut("skills")?.as_array_mut()) {
            skills.retain(|it| it.as_str().is_none_or(|text| parse_entry(text).0 != name));
        }
    })
}

fn warn_of_stages(transaction: &mut Transaction, project: &Path) -> Result<()> {
    transaction.manifest(project)?.faults().into_iter().for_each(|fault| transaction.warn(fault));
    Ok(())
}

pub fn switch(call: &Call, request: api::UseStage) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let project = projects::enlist_existing(&mut transaction, &request.project)?;
    restore::admit_vendored(&mut transaction, &project)?;
    let manifest = transaction.manifest(&project)?;
    let wording = match &request.stage {
        Some(id) => {
            let names: Vec<_> = manifest.stage(id)?.skills.iter().cloned().collect();
            declare::warn_of_declared(&mut transaction, &project, &names)?;
            let left_out = manifest.skills.keys().filter(|name| !names.contains(name));
            left_out.into_iter().try_for_each(|name| projects::note_if_global(&mut transaction, name))?;
            wording!("{project} now uses only the skills of the stage {stage}", stage = id)
        }
        None => wording!("{project} uses all its skills again"),
    };
    use_stage(&mut transaction, &project, request.stage)?;
    transaction.scopes()?.runs.stage_waits(&project).into_iter().for_each(|note| transaction.warn(note));
    manifest.skills.keys().for_each(|name| transaction.affect(name, Need::Replan));
    declare::commit_in(transaction, &project, wording)
}

pub fn set(call: &Call, request: api::SetStage) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let project = projects::enlist_existing(&mut transaction, &request.project)?;
    let manifest = transaction.manifest(&project)?;
    let old_id = &request.stage;
    let id = request.rename.as_ref().unwrap_or(&request.stage);
    if !is_valid_id(id) {
        let message = phrase!("\"{stage}\" cannot be a stage's id.");
        let hint = phrase!("Use letters, digits, - and _.");
        refuse!(Code::InvalidStage, message, hint, stage = id);
    }
    if id != old_id {
        manifest.stage(old_id)?;
    }
    if id != old_id && manifest.stage(id).is_ok() || manifest.inputs.iter().any(|input| input.id == *id) {
        let message = phrase!("The project has a stage or an input called {stage}.");
        refuse!(Code::RepeatedStage, message, "Choose another id.", stage = id);
    }
    let skills: Option<Vec<_>> =
        request.skills.map(|typed| typed.iter().map(|it| parse_entry(it).0).collect());
    let had = |name: &&String| manifest.stage(old_id).is_ok_and(|stage| stage.skills.contains(*name));
    for name in skills.iter().flatten().filter(|name| !had(name)) {
        if !manifest.skills.contains_key(name) {
            let message = phrase!("The project does not declare {name}.");
            let hint = phrase!("Add it to the project first.");
            refuse!(Code::UndeclaredInStage, message, hint, name = name);
        }
    }
    let mut is_new = false;
    edit_stages(&mut transaction, &project, |stages| {
        let at = stages.iter().position(|stage| stage["id"] == **old_id);
        is_new = at.is_none();
        let mut stage =
            at.map_or_else(|| json!({ "id": id, "goal": "", "skills": [] }), |at| stages.remove(at));
        stage["id"] = json!(id);
        if let Some(goal) = request.goal {
            stage["goal"] = json!(goal);
        }
        if let Some(skills) = skills {
            stage["skills"] = json!(skills);
        }
        match (request.timeout_ms, stage.as_object_mut()) {
            (Some(0), Some(fields)) => drop(fields.shift_remove("timeout_ms")),
            (Some(timeout), _) => stage["timeout_ms"] = json!(timeout),
            (None, _) => {}
        }
        stages.insert(request.position.or(at).unwrap_or(usize::MAX).min(stages.len()), stage);
        if id != old_id {
            stages.iter_mut().for_each(|stage| rename_references(stage, old_id, id));
        }
    })?;
    if stage_in_use(transaction.library(), &project)?.as_ref() == Some(old_id) {
        use_stage(&mut transaction, &project, Some(id.clone()))?;
    }
    warn_of_stages(&mut transaction, &project)?;
    let message = if is_new {
        phrase!("Added the stage {stage} to {project}")
    } else {
        phrase!("Changed the stage {stage} of {project}")
    };
    declare::commit_in(transaction, &project, wording!(message, stage = id))
}

fn rename_references(stage: &mut Value, old: &str, new: &str) {
    if let Some(Value::String(goal)) = stage.get_mut("goal") {
        let rename = |found: &regex::Captures| {
            if &found[2] == old { format!("{}{new}{}", &found[1], &found[3]) } else { found[0].to_owned() }
        };
        *goal = pattern!(r"(\{\{\s*)([^{}.\s]+)(\.|\s*\}\})").replace_all(goal, rename).into_owned();
    }
}

pub fn remove(call: &Call, request: api::RemoveStage) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let project = projects::enlist_existing(&mut transaction, &request.project)?;
    let id = transaction.manifest(&project)?.stage(&request.stage)?.id.clone();
    edit_stages(&mut transaction, &project, |stages| stages.retain(|stage| stage["id"] != id))?;
    if stage_in_use(transaction.library(), &project)?.as_ref() == Some(&id) {
        use_stage(&mut transaction, &project, None)?;
    }
    warn_of_stages(&mut transaction, &project)?;
    declare::commit_in(
        transaction,
        &project,
        wording!("Removed the stage {stage} from {project}", stage = id),
    )
}
