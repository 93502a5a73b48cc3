//! Gemini CLI. It prefers a project's skill by itself, and takes no MCP server for one run.

mod headless;
mod listing;
mod transcript;
mod unwatched;

use super::Profile;
use super::mcp_files::{Command, Format};
use super::settings::{home_of, keys_in};
use crate::Config;
use serde_json::{Value, json};

const ID: &str = "gemini-cli";
/// The run's number once more. It keeps other variables from its servers in CI, and whenever the user says so.
pub const RUN_VARIABLE: &str = "GEMINI_CLI_SKILLYARD_RUN";
const HOME: &str = "GEMINI_CLI_HOME";

pub const PROFILE: Profile = Profile {
    id: ID,
    program: Some("gemini"),
    prompt_option: Some("-p"),
    other_project_folder: Some(".gemini/skills"),
    borrows: &[".agents"],
    listing: Some(&listing::RULES),
    transcripts: Some(&transcript::TRANSCRIPTS),
    headless: Some(&headless::HEADLESS),
    unwatched: Some(&unwatched::UNWATCHED),
    mcp: Some(&MCP),
    worked_in,
    ..Profile::PLAIN
};

const MCP: Format = Format {
    agent: ID,
    home_variable: HOME,
    global: ".gemini/settings.json",
    project: ".gemini/settings.json",
    launch,
    ..Format::USUAL
};

/// It gets no `$TOKEN`: it would write the token itself back when it next saves its settings.
fn launch(command: &Command) -> Value {
    json!({ "command": command.program, "args": command.arguments })
}

fn worked_in(config: &Config) -> Vec<String> {
    let own = home_of(config, HOME, "").join(".gemini");
    [keys_in(&own.join("projects.json"), "/projects"), keys_in(&own.join("trustedFolders.json"), "")].concat()
}
