//! Headless, Gemini CLI offers its model only the tools that are allowed.

use super::{HOME, MCP, RUN_VARIABLE};
use crate::Result;
use crate::agents::settings::home_of;
use crate::agents::{Addition, Start, ToolServer, Unwatched};
use crate::storage::files;

pub const UNWATCHED: Unwatched = Unwatched {
    is_headless: |start| start.has_any(&["-p", "--prompt"]) || !start.is_at_terminal,
    has_rule,
    let_through,
};

const ALLOWED: [&str; 2] = ["tools", "allowed"];

fn has_rule(start: &Start, server: &str, tool: &str) -> bool {
    let settings = start.settings(&MCP);
    let names =
        [format!("mcp_{server}_{tool}"), format!("mcp_{server}_*"), "mcp_*".to_owned(), tool.to_owned()];
    let allowed = settings.items(&ALLOWED).filter_map(|(name, _)| name.as_str());
    let mut named = allowed.chain(start.words().flat_map(|word| word.split([',', '='])));
    let folders = [home_of(start.config, HOME, ""), start.project.to_owned()];
    let mut policies = folders.iter().flat_map(|folder| files::children(&folder.join(".gemini/policies")));
    let speaks_of_it =
        |text: &str| text.contains(&format!("\"{server}\"")) || names.iter().any(|it| text.contains(it));
    start.has_any(&["-y", "--yolo", "--policy"])
        || start.has_value("yolo")
        || settings.get(&[MCP.section, server, "trust"]) == true
        || named.any(|word| names.iter().any(|name| name == word))
        || policies.any(|file| {
            files::read_settings(&file).is_ok_and(|it| speaks_of_it(&skillyard_skill::decode(&it).text))
        })
}

fn let_through(start: &Start, servers: Vec<ToolServer>) -> Result<Vec<Addition>> {
    let settings = start.settings(&MCP);
    // The option takes the place of the setting.
    let own = settings.items(&ALLOWED).filter_map(|(name, _)| name.as_str().map(String::from));
    let own = own.filter(|_| !start.has_any(&["--allowed-tools"]));
    let ours = servers
        .iter()
        .flat_map(|server| server.tools.iter().map(|tool| format!("mcp_{}_{tool}", server.name)));
    let mut additions: Vec<_> =
        own.chain(ours).map(|name| Addition::Argument(format!("--allowed-tools={name}"))).collect();
    let run = start.variables.get("SKILLYARD_RUN").cloned().unwrap_or_default();
    additions.push(Addition::Variable { name: RUN_VARIABLE, value: run });
    Ok(additions)
}
