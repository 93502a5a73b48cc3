//! The connections that a run gets, and keeping their secrets out of all that is shown or stored.

use super::skills::Needed;
use crate::api::{self, FixKind, Problem};
use crate::connections::{self, Standing, normalised};
use crate::folders::Target;
use crate::manifest::Manifest;
use crate::{Config, Result, Yard};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const HIDDEN: &str = "[hidden]";
/// Anything shorter would be found in ordinary text.
const SHORTEST_SECRET: usize = 6;

pub struct Connections {
    /// Those that the project declares.
    pub names: Vec<String>,
    /// Their variables.
    pub handed: BTreeSet<String>,
    /// The variables of all connections.
    pub known: BTreeSet<String>,
}

impl Connections {
    pub fn of(yard: &Yard, manifest: &Manifest) -> Result<Self> {
        let names: Vec<_> = normalised(&manifest.connects).into_iter().collect();
        let mut handed = BTreeSet::new();
        for name in &names {
            handed.extend(Standing::of(yard, name)?.connected.variables());
        }
        Ok(Self { known: &connections::variables(yard)? | &handed, names, handed })
    }

    /// Those that are declared and missing, and those that a skill names and does not get.
    pub fn problems(&self, yard: &Yard, project: &Path, skills: &[Needed]) -> Result<Vec<Problem>> {
        let mut problems = connections::missing(yard, &self.names)?;
        for Needed { name, target, .. } in skills {
            let tree = match target {
                Target::Version(version) => version.tree.clone(),
                Target::Draft => yard.draft_tree(name)?,
            };
            let named = normalised(yard.index.card(&yard.repo, &tree, name)?.rights.connects);
            for connection in named.into_iter().filter(|it| !self.names.contains(it)) {
                let message =
                    "{name} uses {connection}, which the project does not declare, so the run goes without.";
                let problem =
                    problem!("connection_withheld", message, "", name = name, connection = connection);
                let declare = api::DeclareConnections {
                    project: project.to_owned(),
                    connections: vec![connection],
                    on: true,
                };
                problems.push(problem.warning().about(name).with_fix(FixKind::DeclareConnection, declare));
            }
        }
        Ok(problems)
    }

    /// The variables that are set here, and that the agent does not inherit.
    pub fn withheld(&self, config: &Config) -> Vec<String> {
        self.known.difference(&self.handed).filter(|it| config.env.contains_key(*it)).cloned().collect()
    }

    pub fn in_environment(&self, config: &Config) -> Secrets {
        Secrets::in_environment(config, &self.known)
    }

    pub fn fetch(&self, yard: &Yard) -> Result<Secrets> {
        let handover = connections::handover(yard, &self.names)?;
        if let Some(problem) = handover.problems.into_iter().next() {
            return Err(problem.into());
        }
        Ok(Secrets(handover.variables.into_iter().map(|(name, it)| (name, it.expose().to_owned())).collect()))
    }
}

/// Values by variable.
pub struct Secrets(BTreeMap<String, String>);

impl Secrets {
    pub fn in_environment<'a>(config: &Config, variables: impl IntoIterator<Item = &'a String>) -> Self {
        let set = |name: &String| Some((name.clone(), config.env.get(name)?.trim().to_owned()));
        Self(variables.into_iter().filter_map(set).collect())
    }

    pub fn names(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    pub fn variables(&self) -> &BTreeMap<String, String> {
        &self.0
    }

    pub fn hide(&self, text: &str) -> String {
        let secrets = self.0.values().filter(|secret| secret.len() >= SHORTEST_SECRET);
        secrets.fold(text.to_owned(), |text, secret| text.replace(secret, HIDDEN))
    }

    /// In each of its texts.
    pub fn hide_in<T: Serialize + DeserializeOwned>(&self, value: &T) -> Result<T> {
        Ok(serde_json::from_value(self.hide_in_json(serde_json::to_value(value)?))?)
    }

    fn hide_in_json(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.hide(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.hide_in_json(item)).collect(),
            Value::Object(fields) => {
                fields.into_iter().map(|(key, it)| (self.hide(&key), self.hide_in_json(it))).collect()
            }
            other => other,
        }
    }
}
