#![cfg(unix)]

#[path = "../support/servers.rs"]
mod servers;

mod access;
mod addresses;
mod archives;
mod buckets;
mod downloads;
mod indexes;
mod local;
mod machine;
mod plugins;
mod repositories;
