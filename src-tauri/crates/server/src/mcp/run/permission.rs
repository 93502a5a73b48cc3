//! The tool that Claude Code calls in place of its own dialog, when it runs headless.

use super::Run;
use crate::mcp::tool::{Effect, Tool, ToolCall, text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use skillyard_core::run::PROMPT_TOOL;

/// Later releases of Claude Code may send more.
#[derive(Deserialize, JsonSchema)]
struct Prompt {
    tool_name: String,
    input: Map<String, Value>,
}

pub(super) fn tool(run: &Run) -> Tool {
    let description = "Claude Code asks the user for permission through this. It is not for a model to call.";
    let run = run.clone();
    Tool::new(
        PROMPT_TOOL,
        "Ask for permission",
        description,
        Effect::Reads,
        move |call: ToolCall, it: Prompt| {
            let run = run.clone();
            async move {
                let deny = |message: String| json!({ "behavior": "deny", "message": message });
                // A yes would give it no answers.
                if it.tool_name == "AskUserQuestion" {
                    return Ok(text(deny("Use the tool ask_question instead.".to_owned()).to_string()));
                }
                let cancellation = call.context.ct;
                let cleared = run.with(move |run| {
                    run.clear_write(&it.tool_name, it.input, || cancellation.is_cancelled())
                });
                let decision = match cleared.await? {
                    Ok(input) => json!({ "behavior": "allow", "updatedInput": input }),
                    Err(refusal) => deny(format!("{} {}", refusal.message, refusal.hint)),
                };
                Ok(text(decision.to_string()))
            }
        },
    )
}
