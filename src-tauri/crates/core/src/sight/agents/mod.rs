//! Each agent's rules, a file for each. `make interop` holds them against the real programs.

mod claude;
mod codex;
mod gemini;
pub mod generic;
mod opencode;

use super::fault::Fault;
use super::listing::{Listing, Reading};
use super::search::Search;
use super::setting::Setting;

pub struct Rules {
    pub id: &'static str,
    pub title: &'static str,
    /// The version that they were checked against.
    pub version: &'static str,
    /// The models whose budgets were measured, the default one first.
    pub models: &'static [&'static str],
    /// What raises its budget, if it has one.
    pub budget_setting: Option<&'static str>,
    pub search: Search,
    pub list: fn(&Setting) -> Listing,
}

pub const KNOWN: [&Rules; 4] = [&claude::RULES, &codex::RULES, &gemini::RULES, &opencode::RULES];

pub fn rules_of(agent: &str) -> Option<&'static Rules> {
    KNOWN.into_iter().find(|rules| rules.id == agent)
}

/// For the agents that take a description as it is, even an empty one.
fn verbatim(name: String, description: String) -> Reading {
    let faults = description.trim().is_empty().then_some(Fault::EmptyDescription).into_iter().collect();
    Reading { name, description, faults, alias: None }
}

fn is_utf16(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8)
}
