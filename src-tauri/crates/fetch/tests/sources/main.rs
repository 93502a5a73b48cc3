#![cfg(unix)]

#[path = "../support/servers.rs"]
mod servers;

mod access;
mod addresses;
mod archives;
mod downloads;
mod indexes;
mod local;
mod machine;
mod plugins;
mod repositories;
