//! The connections that a run gets, and their secrets.

use super::blanking::Blanking;
use super::skills::Needed;
use crate::api::{self, Code, FixKind, Problem};
use crate::deploy::connections::{self, ConnectionStatus, normalised};
use crate::deploy::folders::wanted::Target;
use crate::library::{Library, drafts};
use crate::storage::manifest::Manifest;
use crate::{Config, Result, features};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub struct Connections {
    /// Those that the project declares.
    pub names: Vec<String>,
    /// Their variables.
    pub handed: BTreeSet<String>,
    /// The variables of all connections.
    pub known: BTreeSet<String>,
}

impl Connections {
    pub fn of(library: &Library, manifest: &Manifest) -> Result<Self> {
        let names: Vec<_> = normalised(&manifest.connects).into_iter().collect();
        let mut handed = BTreeSet::new();
        for name in &names {
            handed.extend(ConnectionStatus::of(library, name)?.connected.variables());
        }
        Ok(Self { known: &connections::variables(library)? | &handed, names, handed })
    }

    /// Those that are declared and missing, and those that a skill names and does not get.
    pub fn problems(&self, library: &Library, project: &Path, skills: &[Needed]) -> Result<Vec<Problem>> {
        let mut problems = connections::missing(library, &self.names)?;
        for Needed { name, target, .. } in skills {
            let tree = match target {
                Target::Version(version) => version.tree.clone(),
                Target::Draft => drafts::shown_draft_tree(library, name)?,
            };
            let named = normalised(library.index.summary(&library.repo, &tree, name)?.rights.connects);
            for connection in named.into_iter().filter(|it| !self.names.contains(it)) {
                let message = phrase!(
                    "{name} uses {connection}, which the project does not declare, so the run goes without."
                );
                let problem =
                    problem!(Code::ConnectionWithheld, message, "", name = name, connection = connection);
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

    pub fn in_environment(&self, config: &Config) -> Blanking {
        let set = self.known.iter().filter_map(|name| Some(config.env.get(name)?.trim().to_owned()));
        Blanking::of(&set.collect::<Vec<_>>())
    }

    /// Values by variable.
    pub fn fetch(&self, library: &Library) -> Result<BTreeMap<String, String>> {
        let handover = features::connections::handover(library, &self.names)?;
        if let Some(problem) = handover.problems.into_iter().next() {
            return Err(problem.into());
        }
        Ok(handover.variables.into_iter().map(|(name, it)| (name, it.expose().to_owned())).collect())
    }
}
