//! The two databases, by the names of their files.

use crate::storage::state;
use crate::{Config, Result};

/// Fails if one of these databases is damaged, which has it made anew.
pub fn check(config: &Config, names: &[&str]) -> Result<()> {
    names.iter().try_for_each(|name| state::check(&config.home.join(name)))
}

pub const STATE: &str = "state.db";

pub const INDEX: &str = "index.db";
