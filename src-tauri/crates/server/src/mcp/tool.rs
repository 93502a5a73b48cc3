//! What a tool is: its listing, and the function that answers it.

use rmcp::RoleServer;
use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ToolAnnotations};
use rmcp::service::RequestContext;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use skillyard_core::api::{Permission, Problem};
use skillyard_core::{Options, Result, Runnable, Service};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::Ordering;

type Answering = Pin<Box<dyn Future<Output = Result<CallToolResponse>> + Send>>;

pub struct Tool {
    pub(super) listing: rmcp::model::Tool,
    /// It is listed only while the user allows this. The core checks the call itself.
    pub(super) permission: Option<Permission>,
    run: Box<dyn Fn(ToolCall) -> Answering + Send + Sync>,
}

/// What a client is told of a tool, to decide whether to ask its user first.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Reads,
    /// Takes nothing away.
    Adds,
    /// May replace or remove something.
    Changes,
}

pub struct ToolCall {
    pub service: Arc<Service>,
    pub context: RequestContext<RoleServer>,
    pub request: CallToolRequestParams,
}

impl ToolCall {
    /// Stops the operation if the client cancels the call.
    pub async fn run<O: Runnable>(&self, request: O) -> Result<O::Output> {
        let options = Options::default();
        let cancelled = options.cancelled.clone();
        let mut running = pin!(self.service.run(request, options));
        tokio::select! {
            output = &mut running => return output,
            () = self.context.ct.cancelled() => cancelled.store(true, Ordering::Relaxed),
        }
        running.await
    }
}

impl Tool {
    pub fn new<A, F>(
        name: &'static str,
        title: &str,
        description: &'static str,
        effect: Effect,
        run: impl Fn(ToolCall, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        F: Future<Output = Result<CallToolResponse>> + Send + 'static,
    {
        let annotations = ToolAnnotations::with_title(title)
            .read_only(effect == Effect::Reads)
            .destructive(effect == Effect::Changes)
            .idempotent(effect == Effect::Reads)
            .open_world(false);
        let listing = rmcp::model::Tool::new(name, description, Arc::new(input_schema::<A>()));
        let run = move |call: ToolCall| -> Answering {
            let given = Value::Object(call.request.arguments.clone().unwrap_or_default());
            match crate::input::parse(given) {
                Ok(arguments) => Box::pin(run(call, arguments)),
                Err(error) => Box::pin(async { Err(error) }),
            }
        };
        Self {
            listing: listing.with_title(title).annotate(annotations),
            permission: None,
            run: Box::new(run),
        }
    }

    pub(super) fn needing(self, permission: Permission) -> Self {
        Self { permission: Some(permission), ..self }
    }

    /// A refusal is a result, not a protocol error, so that the model reads it and can try again.
    pub(super) async fn call(&self, call: ToolCall) -> CallToolResponse {
        (self.run)(call).await.unwrap_or_else(|error| {
            CallToolResult::structured_error(json!({ "error": brief(error.problem()) })).into()
        })
    }
}

/// In the plain subset of JSON Schema that every vendor's models take.
fn input_schema<A: JsonSchema>() -> serde_json::Map<String, Value> {
    let simplify = |schema: &mut Schema| {
        schema.remove("format");
        if schema.get("default").is_some_and(Value::is_null) {
            schema.remove("default");
        }
        if let Some(kinds) = schema.get_mut("type")
            && let Some([kind, null]) = kinds.as_array().map(Vec::as_slice)
            && null == "null"
        {
            *kinds = kind.clone();
        }
    };
    let settings =
        SchemaSettings::draft2020_12().with(|it| (it.inline_subschemas, it.meta_schema) = (true, None));
    let generator = settings.with_transform(RecursiveTransform(simplify)).into_generator();
    let mut schema = generator.into_root_schema_for::<A>().ensure_object().clone();
    schema.shift_remove("title");
    schema.entry("properties").or_insert(json!({}));
    schema
}

/// A JSON object, as text and as structured content.
pub fn answer(value: Value) -> CallToolResponse {
    CallToolResult::structured(value).into()
}

pub fn text(text: impl Into<String>) -> CallToolResponse {
    CallToolResult::success(vec![ContentBlock::text(text)]).into()
}

/// A problem without what only the window uses. Its fixes are the user's to choose.
pub fn brief(problem: &Problem) -> Value {
    let Problem { code, severity, message, hint, line, details, .. } = problem;
    let mut brief = json!({ "code": code, "severity": severity, "message": message, "hint": hint });
    if let Some(line) = line {
        brief["line"] = json!(line);
    }
    if !details.is_empty() {
        brief["details"] = details.iter().map(self::brief).collect();
    }
    brief
}
