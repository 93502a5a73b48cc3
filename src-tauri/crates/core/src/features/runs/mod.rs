//! Starting an agent with a project's skills, and the task that it is given.

pub mod inspect;

mod added_folder;
mod assets;
mod assignment;
mod blanking;
mod command;
mod goal;
mod launch;
mod linked;
mod plan;
mod questions;
mod secrets;
mod skills;
mod tools;

pub use assets::AssetContent;
pub use assignment::Assignment;
pub use blanking::Blanking;
pub use launch::{Ending, Launch, plan_run, start_run};
pub use questions::LONGEST_WAIT;

use std::ffi::OsString;
use std::path::PathBuf;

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
}
