//! The core through its API, on real files, git and SQLite in a scratch home.

mod adopting;
mod agents;
mod builtins;
mod crashes;
mod drafts;
mod importing;
mod linking;
mod projects;
mod searching;
mod undoing;
mod updating;
mod watching;
mod world;

pub use crashes::crash_if_due;
pub use world::*;
