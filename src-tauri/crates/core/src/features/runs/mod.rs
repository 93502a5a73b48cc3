//! Starting an agent with a project's skills, and the task that it is given.

pub mod inspect;
pub mod unattended;

mod added_folder;
mod assets;
mod assignment;
mod blanking;
mod command;
mod goal;
mod images;
mod launch;
mod linked;
mod oversight;
mod plan;
mod questions;
mod secrets;
mod series;
mod skills;
mod tools;

pub use assets::AssetContent;
pub use assignment::{Assignment, Cleared};
pub use blanking::Blanking;
pub use images::ImageOrder;
pub use launch::{Ending, Launch, plan_run, start_run};
pub use oversight::{PROMPT_TOOL, USUAL_WAIT};
pub use questions::{LONGEST_WAIT, YES};
pub use series::Series;

use crate::Config;
use crate::agents::GEMINI_RUN_VARIABLE;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

/// The variable that gives the agent, and any `skillyard mcp` that it starts, the run's number.
pub const RUN_VARIABLE: &str = "SKILLYARD_RUN";

const HOME_VARIABLE: &str = "SKILLYARD_HOME";

#[derive(Debug, Clone, Default)]
pub struct Request {
    pub project: PathBuf,
    /// Without one, the stage in use, if any.
    pub stage: Option<String>,
    pub inputs: Vec<(String, String)>,
    pub assets: Vec<PathBuf>,
    pub program: OsString,
    pub arguments: Vec<OsString>,
    /// The agent's standard input is a terminal.
    pub is_at_terminal: bool,
    pub is_unattended: bool,
    /// How long a write waits for the user, if not [`USUAL_WAIT`].
    pub wait: Option<Duration>,
    /// By stage, the runs whose outputs it gets. Without it, each stage's latest that was finished.
    pub earlier: Option<BTreeMap<String, i64>>,
}

/// The run that started this process, if one did.
pub fn run_around(config: &Config) -> Option<i64> {
    [RUN_VARIABLE, GEMINI_RUN_VARIABLE].into_iter().find_map(|name| config.env.get(name)?.parse().ok())
}
