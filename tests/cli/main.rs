//! The real `skillyard` binary, in one test binary because linking is slow.
#![cfg(unix)]

mod authoring;
mod cases;
mod chinese;
mod commands;
// They need gnome-keyring, and must not meet the user's keychain.
#[cfg(target_os = "linux")]
mod connections;
mod contract;
mod dry_runs;
mod everyday;
// They need strace, namespaces and a cap on memory.
#[cfg(target_os = "linux")]
mod faults;
mod fixes;
mod folders;
mod git_host;
mod http;
mod large_files;
mod machines;
mod manual;
mod matching;
mod mcp_client;
mod mcp_skills;
mod mcp_tools;
mod organising;
mod output;
mod projects;
mod remote;
mod run;
mod run_images;
mod run_process;
mod run_stages;
mod run_tools;
mod secrets;
#[path = "../../src-tauri/crates/fetch/tests/support/servers.rs"]
mod servers;
mod shell;
mod sight;
mod site;
mod snapshots;
mod sourcing;
#[path = "../support/mod.rs"]
mod support;
mod team_locks;
mod team_review;
mod teams;
mod terminal;
mod testing;
mod updates;
mod usage;
