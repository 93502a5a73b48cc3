//! Claude Code. It prefers global skills to a project's, and those to an added folder's, and can only hide a name in
//! all three.

pub mod launch;
pub mod launch_settings;

mod headless;
mod listing;
mod permissions;
mod transcript;

pub use permissions::Permission;

use super::mcp_files::Format;
use super::profile::{ManualOnly, NameHiding, Pinning, Profile};
use super::settings::{home_of, keys_in};

pub const ID: &str = "claude-code";

/// Its folder in a project, which also names its build of a skill.
pub const FOLDER: &str = ".claude";
const HOME: &str = "CLAUDE_CONFIG_DIR";

pub const PROFILE: Profile = Profile {
    id: ID,
    program: Some("claude"),
    prompt_option: Some("-p"),
    listing: Some(&listing::RULES),
    manual_only: Some(ManualOnly::Rule {
        file: |config, moved| {
            moved.get(HOME).map_or(config.user_home.join(FOLDER), Into::into).join("settings.json")
        },
        hiding: &HIDING,
        rule: "user-invocable-only",
        hides: |settings, name| {
            matches!(settings.get(&["skillOverrides", name]).as_str(), Some("off" | "user-invocable-only"))
        },
    }),
    transcripts: Some(&transcript::TRANSCRIPTS),
    headless: Some(&headless::HEADLESS),
    mcp: Some(&MCP),
    pinning: Pinning::HideName(&HIDING),
    stand_ins: Some(".claude/skills"),
    worked_in: |config| keys_in(&home_of(config, HOME, "").join(MCP.global), "/projects"),
    ..Profile::PLAIN
};

const MCP: Format =
    Format { agent: ID, home_variable: HOME, global: ".claude.json", project: ".mcp.json", ..Format::USUAL };

const HIDING: NameHiding = NameHiding {
    section: &["skillOverrides"],
    rule: "off",
    own_files: &[".claude/settings.local.json"],
    other_files: |global, project| vec![global.join("settings.json"), project.join(".claude/settings.json")],
    carried_over: permissions::carried_over,
};
