//! Connects an agent to the run's tools, for this run alone and without touching its files.

use super::plan::Plan;
use super::questions::LONGEST_WAIT;
use super::{HOME_VARIABLE, RUN_VARIABLE};
use crate::Result;
use serde_json::{Value, json};
use std::ffi::OsString;

/// The name that the user would register, so that this entry takes the place of that one.
pub const SERVER: &str = "skillyard";
pub const NAMES: [&str; 4] = ["get_task", "update_task", "get_asset_content", "ask_question"];
const OPENCODE_CONFIG: &str = "OPENCODE_CONFIG_CONTENT";

/// An entry that starts `skillyard` with these words.
pub fn server(plan: &Plan, words: &[&str]) -> Value {
    let env = json!({ RUN_VARIABLE: plan.id, HOME_VARIABLE: plan.yard.config.home.to_string_lossy() });
    json!({ "command": plan.yard.config.program.to_string_lossy(), "args": words, "env": env })
}

/// For any agent but Claude Code. Those that have no means for it find the run by its variable, if Skillyard is
/// among their servers.
pub fn connect(plan: &mut Plan) -> Result<()> {
    let mut server = server(plan, &["mcp"]);
    let patience = LONGEST_WAIT.as_secs() + 60;
    match plan.agent.as_ref().map(|agent| agent.id.as_str()) {
        Some("codex") => {
            server["tool_timeout_sec"] = json!(patience);
            server["enabled"] = json!(true);
            server["tools"] =
                NAMES.into_iter().map(|name| (name, json!({ "approval_mode": "approve" }))).collect();
            let table = toml::Value::try_from(server).map_err(std::io::Error::other)?;
            plan.arguments.insert(0, OsString::from(format!("--config=mcp_servers.{SERVER}={table}")));
        }
        Some("opencode") => {
            let own = plan.yard.config.env.get(OPENCODE_CONFIG).map_or("", String::as_str);
            let root = jsonc_parser::cst::CstRootNode::parse(own, &Default::default());
            let config = root.ok().map(|root| root.to_serde_value().unwrap_or_else(|| json!({})));
            let is_sound = |it: &Value| it.is_object() && (it["mcp"].is_null() || it["mcp"].is_object());
            let Some(mut config) = config.filter(is_sound) else {
                let hint = "Mend or unset it. This run adds its tools to it.";
                refuse!(
                    "invalid_settings",
                    "{name} does not hold a JSON object.",
                    hint,
                    name = OPENCODE_CONFIG
                );
            };
            config["mcp"][SERVER] = json!({
                "type": "local",
                "command": [server["command"], "mcp"],
                "environment": server["env"],
                "enabled": true,
                "timeout": patience * 1000,
            });
            plan.variables.insert(OPENCODE_CONFIG.to_owned(), config.to_string());
        }
        _ => {}
    }
    Ok(())
}
