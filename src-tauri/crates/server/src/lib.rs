//! HTTP and MCP, as thin layers on the core's API.
