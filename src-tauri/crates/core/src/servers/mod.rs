//! MCP servers as skills.
//!
//! A version's `mcp-server.json` says how to reach the server and which of its tools were chosen. That file
//! counts only once its digest was approved on this machine. Agents are never given the server itself, but
//! a relay that serves those tools.

mod configs;
mod contact;
mod definition;
mod entries;
mod launch;
mod own;
mod present;
mod problems;
mod records;
mod relay;
mod secrets;
mod skill;
mod wanted;

pub use configs::{AGENTS, CODEX, ConfigFile, Found, Switches};
pub use contact::{list_tools, record_check};
pub use definition::{Definition, SERVER_FILE, Tool, approved, lint};
pub use entries::{Plan, is_registered_tool, register};
pub use launch::{amended_launch, checked_launch};
pub use own::own_entries;
pub use present::{review_tools, server};
pub use problems::{left_behind, not_approved, of_links, of_servers};
pub use records::ServerApproval;
pub use relay::Relay;
pub use secrets::looks_secret;
pub use skill::{described, notes, server_name, stronger_tools, suggested_name};
pub use wanted::Selection;
