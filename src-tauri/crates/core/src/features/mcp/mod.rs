//! MCP servers as skills.
//!
//! A version's `mcp-server.json` says how to reach the server and which of its tools were chosen. That file
//! counts only once its digest was approved on this machine. Agents are never given the server itself, but
//! a relay that serves those tools.

pub mod access;
pub mod manage;
pub mod served;

mod contact;
mod launch;
mod own;
mod relay;
mod skill;
mod views;

pub use relay::Relay;
