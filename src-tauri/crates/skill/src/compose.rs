//! One system prompt, for agents that load no skills themselves.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::Skill;

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Composed {
    /// The parts, joined by one blank line.
    pub text: String,
    /// The union over the skills, in the order of the prompt.
    pub required_tools: Vec<String>,
    /// An empty base or body has no part.
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// `None` for the base prompt.
    pub skill: Option<String>,
    pub text: String,
}

/// The base prompt, then each skill's body: higher priority first, then in the order given.
pub fn compose(base: &str, skills: &[&Skill]) -> Composed {
    let mut skills = skills.to_vec();
    skills.sort_by_key(|skill| Reverse(skill.priority));
    let bodies = skills.iter().map(|skill| (Some(skill.name.clone()), skill.body.as_str()));
    let parts: Vec<Part> = std::iter::once((None, base))
        .chain(bodies)
        .map(|(skill, text)| Part { skill, text: without_blank_ends(text) })
        .filter(|part| !part.text.is_empty())
        .collect();
    let mut seen = HashSet::new();
    let tools = skills.iter().flat_map(|skill| &skill.required_tools).filter(|tool| seen.insert(*tool));
    Composed {
        text: parts.iter().map(|part| part.text.as_str()).collect::<Vec<_>>().join("\n\n"),
        required_tools: tools.cloned().collect(),
        parts,
    }
}

/// Keeps the first line's indentation, and gives one prompt whichever line endings a file has.
fn without_blank_ends(text: &str) -> String {
    text.trim_end().lines().skip_while(|line| line.trim().is_empty()).collect::<Vec<_>>().join("\n")
}
