//! Skills that are MCP servers, and their entries in agents' settings.

pub mod launches;
pub mod notices;
pub mod wanted;

mod definition;
mod entries;
mod records;

pub use definition::{Definition, SERVER_FILE, Tool, approved, lint, server_name};
pub use entries::{Plan, is_registered_tool, register};
pub use records::{Check, OwnEntry, ServerApproval, digest_key};
