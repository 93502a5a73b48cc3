//! The tools that exist during `skillyard run`.

mod question;

use super::tool::{Effect, Tool, ToolCall, answer};
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock, ResourceContents};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use skillyard_core::api::{Code, Problem, TaskStatus};
use skillyard_core::run::{AssetContent, Assignment};
use skillyard_core::{Config, Result};
use std::collections::BTreeMap;

#[derive(Clone)]
struct Run {
    config: Config,
    id: i64,
}

impl Run {
    async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Assignment) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let Self { config, id } = self.clone();
        let working = tokio::task::spawn_blocking(move || {
            work(&Assignment::open(skillyard_core::Yard::open(config)?, id)?)
        });
        working
            .await
            .map_err(|cause| Problem::error(Code::Internal, cause.to_string(), "Please report it."))?
    }
}

/// What a client gets, and what Activity keeps of it.
struct Answer {
    response: CallToolResponse,
    kept: Value,
}

impl From<Value> for Answer {
    fn from(kept: Value) -> Self {
        Self { response: answer(kept.clone()), kept }
    }
}

/// Takes anything, so that a call with wrong arguments is recorded too, and is described as `A`.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent, bound = "")]
#[schemars(with = "A", bound = "A: JsonSchema")]
struct Unchecked<A>(Value, #[serde(skip)] std::marker::PhantomData<A>);

impl<A: DeserializeOwned> Unchecked<A> {
    fn checked(self) -> Result<A> {
        crate::input::parse(self.0)
    }
}

/// Records the call's result, and passes it on.
fn conclude(assignment: &Assignment, number: usize, result: Result<Answer>) -> Result<CallToolResponse> {
    match &result {
        Ok(answer) => assignment.answered(number, Ok(&answer.kept))?,
        Err(error) => assignment.answered(number, Err(&error.to_string()))?,
    }
    Ok(result?.response)
}

fn tool<A: DeserializeOwned + JsonSchema + Send + 'static>(
    run: &Run,
    (name, title, effect): (&'static str, &str, Effect),
    description: &'static str,
    work: fn(&Assignment, A) -> Result<Answer>,
) -> Tool {
    let run = run.clone();
    Tool::new(name, title, description, effect, move |_: ToolCall, arguments: Unchecked<A>| {
        let run = run.clone();
        let recorded = move |assignment: &Assignment| {
            let number = assignment.called(name, &arguments.0)?;
            conclude(assignment, number, arguments.checked().and_then(|it| work(assignment, it)))
        };
        async move { run.with(recorded).await }
    })
}

/// For the run with this number.
pub fn run_tools(config: Config, id: i64) -> Vec<Tool> {
    let run = Run { config, id };
    vec![
        tool(
            &run,
            ("get_task", "Get the task", Effect::Reads),
            "Get the task that this session was started for: project, stage, goal, inputs, assets, and the \
            outputs of earlier stages. Call it first when asked to do the task or the stage.",
            get_task,
        ),
        tool(
            &run,
            ("update_task", "Report on the task", Effect::Changes),
            "Report the task's status, and save its outputs for later stages. Set the status to done when the \
            goal is reached.",
            update_task,
        ),
        tool(
            &run,
            ("get_asset_content", "Read an asset", Effect::Reads),
            "Read one of the files that the user gave to this run. get_task lists them.",
            get_asset_content,
        ),
        question::tool(&run),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Nothing {}

fn get_task(assignment: &Assignment, _: Nothing) -> Result<Answer> {
    let (run, task) = assignment.task()?;
    let mut about = json!({
        "run": run.id,
        "project": run.project_id,
        "folder": run.project,
        "stage": run.stage,
        "skills": run.skills.iter().map(|it| it.listed_as.as_ref().unwrap_or(&it.name)).collect::<Vec<_>>(),
        "status": run.status,
    });
    if let (Some(about), Value::Object(task)) = (about.as_object_mut(), json!(task)) {
        about.extend(task);
    }
    Ok(about.into())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Update {
    #[serde(default)]
    #[schemars(with = "TaskStatus", skip_serializing_if = "Option::is_none")]
    status: Option<TaskStatus>,
    /// A line for the user: what is done, or what is in the way.
    note: Option<String>,
    /// Results by name, such as {"sources": ["a.pdf"]}. They add to those saved before; null takes one away.
    #[serde(default)]
    outputs: BTreeMap<String, Value>,
}

fn update_task(assignment: &Assignment, Update { status, note, outputs }: Update) -> Result<Answer> {
    assignment.update(status, note.as_deref(), outputs)?;
    let (run, task) = assignment.task()?;
    Ok(json!({ "status": run.status, "outputs": task.outputs.keys().collect::<Vec<_>>() }).into())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Read {
    /// The asset's name, as get_task gives it.
    name: String,
    /// Where to go on in a long text: the next_offset of the last answer.
    #[serde(default)]
    offset: usize,
}

fn get_asset_content(assignment: &Assignment, Read { name, offset }: Read) -> Result<Answer> {
    let (asset, content) = assignment.asset(&name, offset)?;
    let mut kept = json!(asset);
    let block = match content {
        AssetContent::Text { text, next_offset } => {
            kept["next_offset"] = json!(next_offset);
            ContentBlock::text(text)
        }
        // The kinds of picture that models take.
        AssetContent::Binary { base64 } => match asset.media_type.as_str() {
            "image/png" | "image/jpeg" | "image/gif" | "image/webp" => {
                ContentBlock::image(base64, asset.media_type)
            }
            _ => {
                let escaped: String = name.bytes().map(|byte| format!("%{byte:02X}")).collect();
                let blob = ResourceContents::blob(base64, format!("skillyard://asset/{escaped}"));
                ContentBlock::resource(blob.with_mime_type(asset.media_type))
            }
        },
    };
    // Not as structured content, which some clients show in place of the rest.
    let response = CallToolResult::success(vec![ContentBlock::text(kept.to_string()), block]).into();
    Ok(Answer { response, kept })
}
