//! Connects an agent to the run's tools, for this run alone and without touching its files.

use super::plan::Plan;
use super::questions::LONGEST_WAIT;
use super::{HOME_VARIABLE, RUN_VARIABLE};
use crate::Result;
use crate::agents::{Addition, ToolServer};
use serde_json::{Value, json};
use std::time::Duration;

/// The name that the user would register, so that this entry takes the place of that one.
const SERVER: &str = "skillyard";

const NAMES: [&str; 4] = ["get_task", "update_task", "get_asset_content", "ask_question"];

/// An entry that starts `skillyard` with these words.
pub fn server(plan: &Plan, words: &[&str]) -> Value {
    let env = json!({ RUN_VARIABLE: plan.id, HOME_VARIABLE: plan.library.config.home.to_string_lossy() });
    json!({ "command": plan.library.config.program.to_string_lossy(), "args": words, "env": env })
}

pub fn connect(plan: &mut Plan) -> Result<()> {
    let Some(connect_tools) = plan.agent.as_ref().and_then(|agent| agent.profile.connect_tools) else {
        return Ok(());
    };
    match connect_tools(&plan.library.config, own_server(plan))? {
        Addition::Argument(argument) => plan.arguments.insert(0, argument.into()),
        Addition::Variable { name, value } => drop(plan.variables.insert(name.to_owned(), value)),
    }
    Ok(())
}

pub fn own_server(plan: &Plan) -> ToolServer {
    let patience = LONGEST_WAIT + Duration::from_secs(60);
    ToolServer { name: SERVER, entry: server(plan, &["mcp"]), tools: &NAMES, patience }
}
