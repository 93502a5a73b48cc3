//! Problems of agents' folders.

use crate::Result;
use crate::agents::{overrides, refuse_overlap};
use crate::api::{Code, Problem};
use crate::deploy::folders::Scopes;
use crate::library::Library;

pub fn of_agents(library: &Library, scopes: &Scopes) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for scope in scopes.all() {
        let overlaps = scopes
            .folders(&scope, &[])
            .into_iter()
            .filter_map(|folder| refuse_overlap(&library.config, &folder).err());
        problems.extend(overlaps.map(|error| error.into_problem()));
    }
    for (variable, value) in overrides(&library.config) {
        if scopes.roster.settings.env.get(&variable) != Some(&value) {
            let message = phrase!(
                "{variable} is now {value}, and skills still go to where it pointed when the agents were chosen."
            );
            let hint = phrase!("Choose the agents again to move them.");
            problems.push(
                problem!(Code::AgentFolderMoved, message, hint, variable = variable, value = value).warning(),
            );
        }
    }
    Ok(problems)
}
