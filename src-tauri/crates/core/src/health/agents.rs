//! Problems of agents' folders.

use super::skills::repairable;
use crate::agents::{overrides, refuse_overlap};
use crate::api::Problem;
use crate::links::{Scopes, strays};
use crate::{Result, Yard};

pub fn of_agents(yard: &Yard, scopes: &Scopes) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for link in strays(yard, scopes)? {
        let (message, hint) = (
            "{path} leads into the Library, but nothing asks for it.",
            "Install that skill, or mend the links to remove it.",
        );
        let problem = problem!("stray_link", message, hint, path = link.path.display()).warning();
        problems.push(repairable(problem.about(&link.name).at(link.path)));
    }
    for scope in scopes.all() {
        let overlaps = scopes
            .folders(&scope, &[])
            .into_keys()
            .filter_map(|folder| refuse_overlap(&yard.config, &folder).err());
        problems.extend(overlaps.map(|error| error.into_problem()));
    }
    for (variable, value) in overrides(&yard.config) {
        if scopes.roster.settings.env.get(&variable) != Some(&value) {
            let message = "{variable} is now {value}, and links still go to where it pointed when the agents were chosen.";
            let hint = "Choose the agents again to move the links.";
            problems.push(
                problem!("agent_folder_moved", message, hint, variable = variable, value = value).warning(),
            );
        }
    }
    Ok(problems)
}
