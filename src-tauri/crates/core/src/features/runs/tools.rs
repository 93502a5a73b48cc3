//! Connects an agent to the run's tools, for this run alone and without touching its files.

use super::plan::Plan;
use super::questions::LONGEST_WAIT;
use super::{HOME_VARIABLE, RUN_VARIABLE};
use crate::Result;
use crate::agents::{Addition, ToolServer};
use serde_json::{Value, json};
use std::time::Duration;

/// The name that the user would register, so that this entry takes the place of that one.
pub const SERVER: &str = "skillyard";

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
    let addition = connect_tools(&plan.library.config, own_server(plan))?;
    add(plan, addition);
    Ok(())
}

pub fn add(plan: &mut Plan, addition: Addition) {
    match addition {
        Addition::Argument(argument) => plan.arguments.insert(0, argument.into()),
        Addition::Variable { name, value } => drop(plan.variables.insert(name.to_owned(), value)),
    }
}

/// A call may wait for the user.
pub const PATIENCE: Duration = LONGEST_WAIT.saturating_add(Duration::from_secs(60));

pub fn own_server(plan: &Plan) -> ToolServer {
    let names = NAMES.into_iter().chain(plan.oversight.makes_images.then_some("generate_image"));
    let tools = names.map(String::from).collect();
    ToolServer { name: SERVER.to_owned(), entry: server(plan, &["mcp"]), tools, patience: PATIENCE }
}
