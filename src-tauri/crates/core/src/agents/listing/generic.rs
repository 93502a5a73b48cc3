//! Any other agent: an estimate, by what the Agent Skills specification advises.

use super::fault::Fault;
use super::search::Search;
use super::{Listing, Place, Reading, Winner};
use crate::agents::environment::AgentEnvironment;
use crate::agents::listing::is_dotted;
use crate::agents::roster::Agent;
use crate::api::Code;

const SEARCH: Search = Search { depth: 1, takes_root: false, skips: is_dotted, read };

fn read(bytes: &[u8], folder: &str) -> Result<Reading, Fault> {
    let broken = |problem: skillyard_skill::Problem| Fault::BrokenHeader { line: problem.line.unwrap_or(1) };
    let skill = skillyard_skill::read(bytes, folder).map_err(broken)?.skill;
    if skill.description.is_empty() {
        return Err(Fault::NoDescription);
    }
    Ok(Reading { name: skill.name, description: skill.description, ..Reading::default() })
}

pub fn list(environment: &AgentEnvironment, agent: &Agent) -> Listing {
    let project = environment.project.as_deref().map(|project| (Some(project), Place::Project));
    let mut listing = Listing::default();
    for (scope, place) in [(None, Place::Global)].into_iter().chain(project) {
        let shared = agent.borrowed_folders(scope);
        for root in shared.chain(agent.other_folder_in(scope)).chain(agent.folder_in(scope)) {
            let found = listing.search(environment, root, place, SEARCH);
            listing.entries.extend(found);
        }
    }
    listing.keep_each_name_once(Winner::Last);
    listing.entries.sort_by(|a, b| a.name.cmp(&b.name));
    listing.write_as_xml(|entry| entry.file.display().to_string());
    let message = phrase!("This is an estimate: how {agent} reads and lists skills was not checked.");
    listing.problems.push(problem!(Code::Estimate, message, "", agent = agent.title).note());
    listing
}
