//! What the user is told of skills' flags.

use crate::api::{self, Code, FixKind, Problem};
use std::path::Path;

pub fn disabled(name: &str) -> Problem {
    let enable = api::SetEnabled { skills: vec![name.to_owned()], on: true };
    let problem = problem!(Code::Disabled, "{name} is disabled, so no agent gets it.", "", name = name);
    problem.warning().about(name).with_fix(FixKind::Enable, enable)
}

pub fn syncable(problem: Problem, project: &Path) -> Problem {
    problem.with_fix(FixKind::SyncProject, api::SyncProject { project: project.to_owned(), frozen: false })
}
