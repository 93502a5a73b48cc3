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

#[macro_use]
mod error;

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));
        &*PATTERN
    }};
}

pub mod api;
pub mod run;

mod agents;
mod builtin;
mod bundles;
mod catalog;
mod config;
mod connections;
mod diff;
mod drafts;
mod files;
mod folders;
mod follow;
mod health;
mod index;
mod jsonc;
mod lock;
mod login_path;
mod lookout;
mod manifest;
mod matching;
mod memory;
mod merge;
mod ops;
mod permissions;
mod pins;
mod present;
mod privacy;
mod provenance;
mod recovery;
mod remotes;
mod repo;
mod restore;
mod rights;
mod rows;
mod scan;
mod servers;
mod service;
mod sight;
mod state;
mod tools;
mod unmanaged;
mod upgrade;
mod upkeep;
mod upstream;
mod user_git;
mod valid;
mod watch;
mod whole;
mod write;
mod yard;

#[cfg(fuzzing)]
pub mod fuzzing {
    pub use crate::lock::{LOCK, read as read_lock};
    pub use crate::manifest::{Declared, MANIFEST, read, read_json, write};
}

#[cfg(test)]
mod tests;

pub use config::Config;
pub use error::{Error, Result};
pub use manifest::{MANIFEST_SCHEMA, nearest_project};
pub use servers::Relay;
pub use service::Service;
#[doc(hidden)]
pub use yard::Call;
pub use yard::{Options, Yard};
