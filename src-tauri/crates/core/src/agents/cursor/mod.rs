//! Cursor, by its docs alone.

use super::Profile;
use super::mcp_files::Format;

const ID: &str = "cursor";

pub const PROFILE: Profile = Profile {
    id: ID,
    program: Some("cursor-agent"),
    other_project_folder: Some(".cursor/skills"),
    borrows: &[".claude", ".codex", ".agents"],
    borrows_in_project: &[".claude", ".codex"],
    mcp: Some(&MCP),
    ..Profile::PLAIN
};

const MCP: Format = Format {
    agent: ID,
    global: ".cursor/mcp.json",
    project: ".cursor/mcp.json",
    project_placeholder: Some("${workspaceFolder}"),
    ..Format::USUAL
};
