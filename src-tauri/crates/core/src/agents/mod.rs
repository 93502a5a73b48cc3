//! What is known of each agent. `agents.tsv` has the folders of all, and a [`Profile`] has the rest.

pub mod claude;
pub mod codex;
pub mod headless;
pub mod listing;
pub mod opencode;
pub mod transcript;

mod cursor;
mod environment;
mod gemini;
mod launch;
mod lint;
mod mcp_files;
mod others;
mod profile;
mod roster;
mod settings;
mod tokens;

pub use environment::{AgentEnvironment, Layers};
pub use gemini::RUN_VARIABLE as GEMINI_RUN_VARIABLE;
pub use launch::{Addition, Start, ToolServer, Unwatched};
pub use lint::{description_lengths, lint};
pub use mcp_files::{Command, ConfigFile, Format, Found, Splice};
pub use profile::{ManualOnly, NameHiding, PROFILES, Pinning, Profile};
pub use roster::{
    Agent, Roster, has_project_folder, in_home, is_unmounted, kind_of, overrides, refuse_overlap,
};
pub use tokens::{TOKENIZER, count_tokens};

pub fn format_of(agent: &str) -> Option<&'static Format> {
    Profile::of(agent).mcp
}

/// The ids of the agents whose MCP servers can be edited.
pub fn with_mcp() -> Vec<&'static str> {
    PROFILES.iter().filter(|profile| profile.mcp.is_some()).map(|profile| profile.id).collect()
}
