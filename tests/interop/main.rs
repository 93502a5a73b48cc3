//! Skillyard beside the real agents and other skill managers. `make interop` installs them and runs these.
#![cfg(target_os = "linux")]

mod agents;
mod arrangements;
mod bucket;
mod odd_skills;
mod overseeing;
mod preview;
mod rivals;
mod running;
#[path = "../../src-tauri/crates/fetch/tests/support/servers.rs"]
mod servers;
mod serving;
mod sourcing;
#[path = "../support/mod.rs"]
mod support;
mod testing;
mod usage;
mod validator;

use std::path::PathBuf;

fn tool(path: &str) -> PathBuf {
    let tools = std::env::var_os("SKILLYARD_TOOLS").expect("SKILLYARD_TOOLS is not set: run `make interop`");
    PathBuf::from(tools).join(path)
}
