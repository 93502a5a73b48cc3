//! What an agent is started with, so that it has a run's tools without a change to its files.

use super::{Format, Layers};
use crate::{Config, Result};
use serde_json::Value;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

pub struct ToolServer {
    pub name: String,
    /// Its `command`, `args` and `env`.
    pub entry: Value,
    /// Those that the agent is to call without asking.
    pub tools: Vec<String>,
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

/// How an agent that runs headless, and so cannot ask, lets a write through to the relay, which can.
#[derive(Debug)]
pub struct Unwatched {
    pub is_headless: fn(&Start) -> bool,
    /// Whether the user has a rule of their own for a server's tool. That is then left to hold.
    pub has_rule: fn(&Start, &str, &str) -> bool,
    pub let_through: fn(&Start, Vec<ToolServer>) -> Result<Vec<Addition>>,
}

/// How an agent is about to be started.
pub struct Start<'a> {
    pub config: &'a Config,
    pub project: &'a Path,
    pub arguments: &'a [OsString],
    /// Those that the run adds.
    pub variables: &'a BTreeMap<String, String>,
    pub is_at_terminal: bool,
}

impl Start<'_> {
    /// Those before a `--`.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter_map(|word| word.to_str()).take_while(|word| *word != "--")
    }

    /// Whether one of these is there, alone or with `=VALUE`.
    pub fn has_any(&self, options: &[&str]) -> bool {
        self.words().any(|word| options.contains(&word.split('=').next().unwrap_or(word)))
    }

    /// Whether a word is this value, alone or after an option's `=`.
    pub fn has_value(&self, value: &str) -> bool {
        self.words().any(|word| word.rsplit('=').next().is_some_and(|it| it.trim_matches('"') == value))
    }

    /// The user's file of MCP servers and the project's, which hold an agent's other settings too.
    pub fn settings(&self, format: &Format) -> Layers {
        let places = [None, Some(self.project)];
        Layers::read(places.map(|project| format.path(self.config, &self.config.env, project)))
    }
}
