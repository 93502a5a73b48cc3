//! Codex. It lists every skill that it finds, and a project's settings cannot turn one off.

pub mod policy;

mod headless;
mod listing;
mod switches;
mod transcript;
mod unwatched;

pub use switches::Switches;

use super::launch::{Addition, ToolServer};
use super::mcp_files::{Command, Format};
use super::profile::{ManualOnly, Pinning, Profile};
use super::settings::home_of;
use crate::storage::files::read_settings;
use crate::{Config, Result};
use serde_json::{Value, json};

pub const ID: &str = "codex";
const HOME: &str = "CODEX_HOME";

/// What Skillyard needs to find its library, the keyring and the network. Codex passes on none unasked.
const NEEDED: [&str; 9] = [
    "SKILLYARD_HOME",
    "XDG_DATA_HOME",
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
    "HTTPS_PROXY",
    "https_proxy",
    "NO_PROXY",
    "no_proxy",
    "SSL_CERT_FILE",
];

pub const PROFILE: Profile = Profile {
    id: ID,
    program: Some("codex"),
    prompt_option: Some("exec"),
    other_folder: Some("~/.codex/skills"),
    other_project_folder: Some(".codex/skills"),
    listing: Some(&listing::RULES),
    manual_only: Some(ManualOnly::Policy),
    transcripts: Some(&transcript::TRANSCRIPTS),
    headless: Some(&headless::HEADLESS),
    unwatched: Some(&unwatched::UNWATCHED),
    mcp: Some(&CONFIG),
    pinning: Pinning::TurnOffGlobal,
    stand_ins: Some(".codex/skills"),
    connect_tools: Some(connect_tools),
    worked_in: |config| worked_in(config).unwrap_or_default(),
    ..Profile::PLAIN
};

pub const CONFIG: Format = Format {
    agent: ID,
    section: "mcp_servers",
    home_variable: HOME,
    usual_home: ".codex",
    global: "config.toml",
    project: ".codex/config.toml",
    launch,
    ..Format::USUAL
};

fn launch(command: &Command) -> Value {
    let names: Vec<_> = NEEDED.into_iter().chain(command.forwarded.iter().map(String::as_str)).collect();
    json!({ "command": command.program, "args": command.arguments, "env_vars": names })
}

fn connect_tools(_: &Config, mut server: ToolServer) -> Result<Addition> {
    server.entry["enabled"] = json!(true);
    with_server(server)
}

fn with_server(server: ToolServer) -> Result<Addition> {
    let mut entry = server.entry;
    entry["tool_timeout_sec"] = json!(server.patience.as_secs());
    entry["tools"] = server.tools.iter().map(|name| (name, json!({ "approval_mode": "approve" }))).collect();
    let table = toml::Value::try_from(entry).map_err(std::io::Error::other)?;
    Ok(Addition::Argument(format!("--config=mcp_servers.{}={table}", server.name)))
}

fn worked_in(config: &Config) -> Option<Vec<String>> {
    let bytes = read_settings(&home_of(config, HOME, ".codex").join("config.toml")).ok()?;
    let settings: toml::Table = skillyard_skill::decode(&bytes).valid()?.parse().ok()?;
    Some(settings.get("projects")?.as_table()?.keys().cloned().collect())
}
