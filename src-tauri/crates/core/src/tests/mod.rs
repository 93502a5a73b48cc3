//! The core through its API, on real files, git and SQLite in a scratch home.

mod adopting;
mod agents;
mod approving;
mod builds;
mod builtins;
mod changing;
mod checkouts;
mod collecting;
mod connections;
mod converging;
mod crashes;
mod drafts;
mod following;
mod git_formats;
mod importing;
#[cfg(windows)]
mod junctions;
mod layers;
mod leaving;
mod linking;
mod local_files;
mod locking;
mod model;
mod pinning;
mod portability;
mod projects;
mod reading;
mod searching;
mod sharing;
mod shortcuts;
mod siblings;
mod snapshots;
mod staging;
mod streaming;
mod syncing;
mod team;
mod undoing;
mod updating;
mod upstream;
mod vendoring;
mod watching;
mod whole;
mod worktrees;
mod world;

pub use team::*;
pub use world::*;
