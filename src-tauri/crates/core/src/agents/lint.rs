//! What each known agent would make of a skill's files, wherever they are put.

use super::listing::{Fault, Rules};
use crate::api::{DescriptionLength, Problem};
use skillyard_skill::{SKILL_FILE, decode};

/// What agents would refuse, hide or cut of the SKILL.md in the folder `name`, which holds `files`.
/// Agents that agree share one problem.
pub fn lint(bytes: &[u8], name: &str, files: &[&str]) -> Vec<Problem> {
    let mut shared = Vec::<(Fault, Vec<&str>)>::new();
    for rules in super::PROFILES.iter().filter_map(|profile| profile.listing) {
        let own = (rules.search.read)(bytes, name).map_or_else(|fault| vec![fault], |reading| reading.faults);
        let nested = files.iter().filter(|path| rules.search.reaches(path));
        for fault in own.into_iter().chain(nested.map(|path| Fault::ExtraSkill(path.to_string()))) {
            match shared.iter_mut().find(|(other, _)| *other == fault) {
                Some((_, agents)) => agents.push(rules.title),
                None => shared.push((fault, vec![rules.title])),
            }
        }
    }
    let text = decode(bytes).valid().unwrap_or_default();
    let problem = |(fault, agents): (Fault, Vec<&str>)| {
        let file = if let Fault::ExtraSkill(path) = &fault { path } else { SKILL_FILE };
        Problem { line: fault.line(&text), ..fault.problem(&agents.join(", "), name).at(file) }
    };
    shared.into_iter().map(problem).collect()
}

/// Of the description as each agent reads it, which may be more than the header's `description`.
pub fn description_lengths(bytes: &[u8], name: &str) -> Vec<DescriptionLength> {
    let length = |rules: &Rules| {
        let longest = rules.longest_description.as_ref()?;
        let length = (longest.length_of)(&(rules.search.read)(bytes, name).ok()?.description);
        Some(DescriptionLength { agent: rules.title.to_owned(), length, limit: longest.limit })
    };
    super::PROFILES.iter().filter_map(|profile| length(profile.listing?)).collect()
}
