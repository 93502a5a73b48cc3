//! OpenCode. Of two skills with one name it takes either, by chance.

mod headless;
mod listing;
mod transcript;
mod unwatched;

use super::launch::{Addition, ToolServer};
use super::mcp_files::{Command, Format};
use super::profile::{ManualOnly, NameHiding, Pinning, Profile};
use crate::api::Code;
use crate::{Config, Result};
use jsonc_parser::cst::CstRootNode;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub const ID: &str = "opencode";
const SETTINGS_VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";

pub const PROFILE: Profile = Profile {
    id: ID,
    program: Some("opencode"),
    prompt_option: Some("run"),
    other_folder: Some("~/.opencode/skills"),
    other_project_folder: Some(".opencode/skills"),
    borrows: &[".claude", ".agents"],
    borrows_in_project: &[".claude"],
    stops_borrowing: &[
        ("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS", &[".claude"]),
        ("OPENCODE_DISABLE_EXTERNAL_SKILLS", &[".claude", ".agents"]),
    ],
    listing: Some(&listing::RULES),
    // Its commands take no heed of this permission.
    manual_only: Some(ManualOnly::Rule {
        file: |config, moved| MCP.path(config, moved, None),
        hiding: &HIDING,
        rule: "deny",
        hides: |settings, name| listing::denied(settings, name).is_some(),
    }),
    transcripts: Some(&transcript::TRANSCRIPTS),
    headless: Some(&headless::HEADLESS),
    unwatched: Some(&unwatched::UNWATCHED),
    mcp: Some(&MCP),
    pinning: Pinning::HideName(&HIDING),
    stand_ins: Some(".opencode/skills"),
    connect_tools: Some(connect_tools),
    ..Profile::PLAIN
};

const MCP: Format = Format {
    agent: ID,
    section: "mcp",
    home_variable: "XDG_CONFIG_HOME",
    usual_home: ".config",
    global: "opencode/opencode.json",
    project: "opencode.json",
    prefers_jsonc: true,
    variables_key: "environment",
    launch,
    ..Format::USUAL
};

const HIDING: NameHiding = NameHiding {
    section: &["permission", "skill"],
    rule: "deny",
    own_files: &[".opencode/opencode.json", ".opencode/opencode.jsonc"],
    other_files,
    carried_over: |_, _, _| Vec::new(),
};

fn launch(command: &Command) -> Value {
    let words: Vec<_> = [&command.program].into_iter().chain(&command.arguments).collect();
    json!({ "type": "local", "command": words })
}

fn other_files(global: &Path, project: &Path) -> Vec<PathBuf> {
    let folders = [global, project, &project.join(".opencode")];
    folders.iter().flat_map(|folder| [folder.join("opencode.json"), folder.join("opencode.jsonc")]).collect()
}

fn connect_tools(config: &Config, server: ToolServer) -> Result<Addition> {
    let mut settings = given_settings(config.env.get(SETTINGS_VARIABLE))?;
    add_server(&mut settings, &server);
    settings["mcp"][&server.name]["enabled"] = json!(true);
    Ok(Addition::Variable { name: SETTINGS_VARIABLE, value: settings.to_string() })
}

fn given_settings(given: Option<&String>) -> Result<Value> {
    let given = given.map_or("", String::as_str);
    let root = CstRootNode::parse(given, &Default::default()).ok();
    let settings = root.map(|root| root.to_serde_value().unwrap_or_else(|| json!({})));
    let is_sound = |it: &Value| it.is_object() && (it["mcp"].is_null() || it["mcp"].is_object());
    let Some(settings) = settings.filter(is_sound) else {
        let hint = phrase!("Fix or unset it. This run adds its tools to it.");
        refuse!(Code::InvalidSettings, "{name} does not hold a JSON object.", hint, name = SETTINGS_VARIABLE);
    };
    Ok(settings)
}

fn add_server(settings: &mut Value, server: &ToolServer) {
    settings["mcp"][&server.name] = json!({
        "type": "local",
        "command": MCP.words(&server.entry),
        "environment": server.entry["env"],
        "timeout": server.patience.as_secs() * 1000,
    });
}
