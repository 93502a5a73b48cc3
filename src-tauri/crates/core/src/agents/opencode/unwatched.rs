//! `opencode run` calls any tool that has no rule, and refuses one whose rule is to ask.

use super::listing::matching;
use super::{MCP, SETTINGS_VARIABLE, add_server, given_settings};
use crate::Result;
use crate::agents::headless::section;
use crate::agents::{Addition, Start, ToolServer, Unwatched};

pub const UNWATCHED: Unwatched =
    Unwatched { is_headless: |start| start.has_any(&["run"]), has_rule, let_through };

fn has_rule(start: &Start, server: &str, tool: &str) -> bool {
    let mut settings = start.settings(&MCP);
    for name in ["opencode.json", "opencode.jsonc"] {
        settings.add_file(&start.project.join(".opencode").join(name));
    }
    if let Some(file) = start.config.env.get("OPENCODE_CONFIG") {
        settings.add_file(file.as_ref());
    }
    if let Some(given) = start.config.env.get(SETTINGS_VARIABLE) {
        settings.add(SETTINGS_VARIABLE.to_owned(), Ok(given.clone()));
    }
    let name = format!("{server}_{tool}");
    let last_rule = |key| settings.all(&[key]).flat_map(|(rules, _)| matching(rules, &name)).last().cloned();
    start.has_any(&["--auto", "--dangerously-skip-permissions"])
        || last_rule("permission").or(last_rule("tools")).is_some_and(|rule| rule != "ask")
}

fn let_through(start: &Start, servers: Vec<ToolServer>) -> Result<Vec<Addition>> {
    let mut settings = given_settings(start.variables.get(SETTINGS_VARIABLE))?;
    for server in servers {
        add_server(&mut settings, &server);
        let rules = server.tools.iter().map(|tool| (format!("{}_{tool}", server.name), "allow".into()));
        section(&mut settings, "permission").extend(rules);
    }
    Ok(vec![Addition::Variable { name: SETTINGS_VARIABLE, value: settings.to_string() }])
}
