//! Skillyard's library, state and working folders, behind one typed [`api`].
//!
//! The core is given its home, environment, clock and identity in a [`Config`], and prints nothing.
//!
//! ```no_run
//! use skillyard_core::{Config, Yard, api};
//!
//! let yard = Yard::open(Config::of_this_process(api::Actor::CommandLine)?)?;
//! yard.run(api::Install { skills: vec!["translate".into()], ..Default::default() })?;
//! # Ok::<(), skillyard_core::Error>(())
//! ```

#[macro_use(as_phrase, phrase)]
extern crate skillyard_skill;

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));
        &*PATTERN
    }};
}

// The layers. Each uses only those before it.
#[macro_use]
pub mod api;
mod config;

mod storage;

mod agents;

mod library;

mod deploy;

mod write;

mod features;

mod app;

#[cfg(test)]
mod tests;

pub use crate::app::{Runnable, Service, Yard};
pub use crate::features::mcp::Relay;
pub use crate::library::Library;
pub use crate::storage::manifest::{MANIFEST_SCHEMA, nearest_project};
pub use api::{Error, Options, Result};
pub use config::Config;

/// Starting an agent. None of this is an operation, since the servers offer those to others: a
/// [`Launch`](run::Launch) holds secrets, and an [`Assignment`](run::Assignment) reads the user's files.
pub mod run {
    pub use crate::deploy::runs::records::{Oversight, Reply};
    pub use crate::features::runs::{
        AssetContent, Assignment, Cleared, Ending, ImageOrder, LONGEST_WAIT, Launch, PROMPT_TOOL, Request,
        Series, USUAL_WAIT, YES, plan_run, run_around, start_run,
    };
}

#[cfg(fuzzing)]
pub mod fuzzing {
    pub use crate::storage::lockfile::{LOCK, read as read_lock};
    pub use crate::storage::manifest::{Declared, MANIFEST, read, read_json, write};
}
