//! The routes about MCP servers that are skills. None adds or approves one, as that would run a command.

use super::route::{Nothing, Route};
use axum::http::Method;
use skillyard_core::api;

pub fn routes() -> Vec<Route> {
    vec![
        Route::new(
            (Method::GET, "/api/mcp/servers"),
            "listServers",
            "List the MCP servers, each with its last known status",
            |call, _, Nothing {}| call.run(api::ListServers {}),
        ),
        Route::new(
            (Method::POST, "/api/mcp/servers/{key}/ping"),
            "pingServer",
            "Contact an MCP server; its status says how that went",
            |call, name, Nothing {}| call.run(api::PingServer { name, version: None }),
        ),
    ]
}
