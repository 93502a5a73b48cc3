//! HTTP and MCP, as thin layers on the core's API.

mod http;
mod input;
mod mcp;

pub use http::{Listening, serve_http};
pub use mcp::{Tool, serve_mcp};
