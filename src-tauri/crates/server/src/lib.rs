//! HTTP and MCP, as thin layers on the core's API.

mod http;
mod input;
mod mcp;
mod relay;

pub use http::{Listening, serve_http};
pub use mcp::{Tool, run_tools, serve_mcp};
pub use relay::serve_relay;
