//! How one agent comes to its listing. `make interop` holds each agent's rules against the real program.

use super::fault::Fault;
use super::search::Search;
use super::{Listing, Reading};
use crate::agents::environment::AgentEnvironment;

#[derive(Debug)]
pub struct Rules {
    pub title: &'static str,
    /// The version that they were checked against.
    pub version: &'static str,
    /// The models whose budgets were measured, the default one first.
    pub models: &'static [&'static str],
    /// What raises its budget, if it has one.
    pub budget_setting: Option<&'static str>,
    pub longest_description: Option<Longest>,
    pub search: Search,
    pub list: fn(&AgentEnvironment) -> Listing,
}

/// Where an agent cuts a text, and how it counts.
#[derive(Debug)]
pub struct Longest {
    pub limit: usize,
    pub length_of: fn(&str) -> usize,
}

/// For the agents that take a description as it is, even an empty one.
pub fn verbatim(name: String, description: String) -> Reading {
    let faults = description.trim().is_empty().then_some(Fault::EmptyDescription).into_iter().collect();
    Reading { name, description, faults, alias: None }
}
