//! Tools that change the Library. Each call is one operation in Activity, which the user can undo.

use super::tool::{Effect, Tool, ToolCall, answer, brief};
use rmcp::model::{CallToolResponse, CallToolResult, SKILL_MD};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use skillyard_core::Result;
use skillyard_core::api::{self, Outcome, Permission, Problem};

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "install_skills",
            "Install skills",
            "Install skills that are in the library, or enable disabled ones, so that the user's agents get them in every project.",
            Effect::Adds,
            install,
        )
        .needing(Permission::Install),
        Tool::new(
            "uninstall_skills",
            "Uninstall skills",
            "Take skills away from the user's agents, and forget their settings. They stay in the library.",
            Effect::Changes,
            uninstall,
        )
        .needing(Permission::Install),
        Tool::new(
            "create_skill",
            "Create a skill",
            "Start a new skill as a draft. No agent gets it until it is published. Answers with the draft's problems.",
            Effect::Adds,
            create,
        )
        .needing(Permission::Edit),
        Tool::new(
            "edit_skill",
            "Edit a skill",
            "Write or change one file in a skill's draft, starting the draft if need be. Published versions stay as they are. Answers with the draft's problems.",
            Effect::Changes,
            edit,
        )
        .needing(Permission::Edit),
        Tool::new(
            "publish_skill",
            "Publish a skill",
            "Make a skill's draft, with any changes made in its installed folder, its next version. Every project that is not pinned moves to it.",
            Effect::Changes,
            publish,
        )
        .needing(Permission::Publish),
    ]
}

/// `fields` with what was done, and what the model should tell the user.
fn done(outcome: &Outcome, problems: &[Problem], mut fields: Value) -> CallToolResponse {
    fields["summary"] = json!(if outcome.changed { &outcome.summary } else { "Nothing needed changing" });
    let problems: Vec<_> =
        [&outcome.failures, &outcome.warnings, problems].concat().iter().map(brief).collect();
    if !problems.is_empty() {
        fields["problems"] = json!(problems);
    }
    if outcome.failures.is_empty() { answer(fields) } else { CallToolResult::structured_error(fields).into() }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Names {
    names: Vec<String>,
}

async fn install(call: ToolCall, Names { names }: Names) -> Result<CallToolResponse> {
    Ok(done(&call.run(api::Install { skills: names, ..Default::default() }).await?, &[], json!({})))
}

async fn uninstall(call: ToolCall, Names { names }: Names) -> Result<CallToolResponse> {
    Ok(done(&call.run(api::Uninstall { skills: names }).await?, &[], json!({})))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Create {
    /// In lower case with hyphens, such as release-notes.
    name: String,
    /// The whole SKILL.md: a YAML header between --- lines with this name and a description of what the skill does and when to use it, then the instructions.
    text: String,
}

async fn create(call: ToolCall, Create { name, text }: Create) -> Result<CallToolResponse> {
    write(call, api::WriteFile { name, path: SKILL_MD.to_owned(), text, replace: None, create: true }).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Edit {
    name: String,
    /// A path inside the skill, such as scripts/run.py. SKILL.md by default.
    path: Option<String>,
    /// The exact text to replace, which must occur once. Without it, text becomes the whole file.
    replace: Option<String>,
    text: String,
}

async fn edit(call: ToolCall, Edit { name, path, replace, text }: Edit) -> Result<CallToolResponse> {
    let path = path.filter(|path| !path.is_empty()).unwrap_or_else(|| SKILL_MD.to_owned());
    write(call, api::WriteFile { name, path, text, replace, create: false }).await
}

async fn write(call: ToolCall, request: api::WriteFile) -> Result<CallToolResponse> {
    let written = call.run(request).await?;
    Ok(done(&written.outcome, &written.problems, json!({ "name": written.name })))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Publish {
    name: String,
    /// What changed, in a sentence, for the skill's history.
    notes: Option<String>,
}

async fn publish(call: ToolCall, Publish { name, notes }: Publish) -> Result<CallToolResponse> {
    let published =
        call.run(api::Publish { name, notes: notes.unwrap_or_default(), ..Default::default() }).await?;
    let api::Published { name, version, added, outcome, .. } = published;
    Ok(done(&outcome, &[], json!({ "name": name, "version": version, "new_files": added })))
}
