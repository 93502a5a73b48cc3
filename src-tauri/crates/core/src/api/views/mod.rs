//! What operations answer with. Field names are part of the command line's JSON.

/// Declares types that front ends receive. Any of them may gain fields or variants.
macro_rules! views {
    ($($item:item)*) => {
        $(
            #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
            #[derive(schemars::JsonSchema, ts_rs::TS)]
            #[serde(rename_all = "snake_case")]
            #[cfg_attr(not(feature = "in-step"), non_exhaustive)]
            $item
        )*
    };
}

mod access;
mod activity;
mod agent;
mod code;
mod connection;
mod draft;
mod folder;
mod handoff;
mod matching;
mod organising;
mod problem;
mod project;
mod remote;
mod rights;
mod run;
mod server;
mod sight;
mod site;
mod skill;
mod source;
mod team;
mod testing;
mod usage;
mod version;
mod wording;

pub use access::*;
pub use activity::*;
pub use agent::*;
pub use code::*;
pub use connection::*;
pub use draft::*;
pub use folder::*;
pub use handoff::*;
pub use matching::*;
pub use organising::*;
pub use problem::*;
pub use project::*;
pub use remote::*;
pub use rights::*;
pub use run::*;
pub use server::*;
pub use sight::*;
pub use site::*;
pub use skill::*;
pub use source::*;
pub use team::*;
pub use testing::*;
pub use usage::*;
pub use version::*;
pub use wording::*;
