//! The tools that exist during `skillyard run`.

mod permission;
mod question;

use super::tool::{Effect, Tool, ToolCall, answer};
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock, ResourceContents};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use skillyard_core::api::{Code, Problem, TaskStatus};
use skillyard_core::run::{AssetContent, Assignment, ImageOrder};
use skillyard_core::{Config, Result};
use std::collections::BTreeMap;

#[derive(Clone)]
pub(crate) struct Run {
    config: Config,
    id: i64,
}

impl Run {
    /// The one that started this process.
    pub(crate) fn around(config: Config) -> Option<Self> {
        Some(Self { id: skillyard_core::run::run_around(&config)?, config })
    }

    pub(crate) fn id(&self) -> i64 {
        self.id
    }

    pub(crate) async fn with<T: Send + 'static>(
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

/// None outside a run.
pub fn run_tools(config: Config) -> Vec<Tool> {
    let Some(run) = Run::around(config) else { return Vec::new() };
    let assignment =
        skillyard_core::Yard::open(run.config.clone()).and_then(|yard| Assignment::open(yard, run.id));
    // If the run cannot be read, each of the usual tools says why.
    let oversight = assignment.and_then(|it| it.oversight()).unwrap_or_default();
    let mut tools = vec![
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
    ];
    tools.extend(oversight.prompts.then(|| permission::tool(&run)));
    tools.extend(oversight.makes_images.then(|| {
        let description = "Make an image from a description, with Gemini, at the user's cost. It becomes an asset of \
            this run, and the answer gives the path of its file.";
        tool(&run, ("generate_image", "Make an image", Effect::Adds), description, generate_image)
    }));
    tools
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

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Draw {
    /// What the image is to show, and in what style.
    prompt: String,
    /// A short name for its file.
    name: Option<String>,
    /// Width to height: 1:1, 2:3, 3:2, 3:4, 4:3, 4:5, 5:4, 9:16, 16:9 or 21:9.
    aspect_ratio: Option<String>,
}

fn generate_image(assignment: &Assignment, Draw { prompt, name, aspect_ratio }: Draw) -> Result<Answer> {
    Ok(json!(assignment.generate_image(ImageOrder { prompt, name, aspect_ratio })?).into())
}
