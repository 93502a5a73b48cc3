//! The real `skillyard` binary, in one test binary because linking is slow.
#![cfg(unix)]

mod cases;
mod commands;
mod contract;
mod dry_runs;
mod everyday;
mod fixes;
mod matching;
mod output;
mod remote;
#[path = "../../src-tauri/crates/fetch/tests/support/servers.rs"]
mod servers;
mod sight;
#[path = "../support/mod.rs"]
mod support;
mod terminal;
mod updates;
