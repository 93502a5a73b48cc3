//! What an agent is started with, so that it has a run's tools without a change to its files.

use serde_json::Value;
use std::time::Duration;

pub struct ToolServer {
    pub name: &'static str,
    /// Its `command`, `args` and `env`.
    pub entry: Value,
    pub tools: &'static [&'static str],
    /// How long a call may take.
    pub patience: Duration,
}

pub enum Addition {
    /// It goes before the user's own.
    Argument(String),
    Variable {
        name: &'static str,
        value: String,
    },
}
