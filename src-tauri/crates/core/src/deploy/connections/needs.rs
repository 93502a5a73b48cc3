//! Which skills and projects need which connections.

use super::names::normalised;
use super::presets::PRESETS;
use super::record::Connected;
use super::status::ConnectionStatus;
use crate::Result;
use crate::api::Problem;
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::{self, Target, versions};
use crate::library::{Library, drafts, valid_name};
use crate::storage::manifest;
use crate::storage::state::{Install, Scope};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// How many skills and projects a warning names.
const NAMED: usize = 8;

#[derive(Default)]
pub struct Needs {
    pub skills: BTreeSet<String>,
    pub projects: BTreeSet<PathBuf>,
}

/// A version of a skill, and the project that gets it.
pub struct Use {
    pub name: String,
    pub tree: String,
    pub project: Scope,
}

/// By connection.
pub fn needs_of(library: &Library, uses: &[Use]) -> Result<BTreeMap<String, Needs>> {
    let keys: Vec<_> = uses.iter().map(|it| (it.tree.as_str(), it.name.as_str())).collect();
    let mut needs = BTreeMap::<_, Needs>::new();
    for (used, summary) in uses.iter().zip(library.index.summaries(&library.repo, &keys)?) {
        for connection in normalised(summary.rights.connects) {
            let needs = needs.entry(connection).or_default();
            needs.skills.insert(used.name.clone());
            needs.projects.extend(used.project.clone());
        }
    }
    Ok(needs)
}

pub fn latest(library: &Library, name: &str) -> Result<Option<Use>> {
    let head = library.active_skill(name)?.and_then(|holder| holder.head);
    Ok(head.map(|head| Use { name: name.to_owned(), tree: head.tree, project: None }))
}

fn uses(library: &Library, scopes: &Scopes, name: &str) -> Result<Vec<Use>> {
    let mut uses = Vec::new();
    for assignment in versions(library, scopes, name)? {
        let tree = match assignment.target {
            Some(Target::Version(version)) => Some(version.tree),
            Some(Target::Draft) => drafts::shown_draft_tree(library, name).ok(),
            None => None,
        };
        uses.extend(tree.map(|tree| Use { name: name.to_owned(), tree, project: assignment.scope }));
    }
    if uses.is_empty() && library.state.get::<Install>(name)?.is_some_and(|install| install.enabled) {
        uses.extend(latest(library, name)?);
    }
    Ok(uses)
}

/// Every connection that an enabled skill or a known project names.
pub fn needs(library: &Library, scopes: &Scopes) -> Result<BTreeMap<String, Needs>> {
    needs_among(library, scopes, &wanted::linkable_names(library)?)
}

/// Of the skills, only these count.
pub fn needs_among(
    library: &Library,
    scopes: &Scopes,
    names: &BTreeSet<String>,
) -> Result<BTreeMap<String, Needs>> {
    let mut all = Vec::new();
    for name in names {
        all.extend(uses(library, scopes, name)?);
    }
    let mut needs = needs_of(library, &all)?;
    for (project, manifest) in scopes.manifests() {
        for connection in normalised(&manifest.connects) {
            needs.entry(connection).or_default().projects.insert(project.clone());
        }
    }
    Ok(needs)
}

/// Those that a project's manifest names, and those of the versions that it gets.
pub fn of_project(library: &Library, scopes: &Scopes, project: &Path) -> Result<BTreeSet<String>> {
    let Some(Ok(manifest)) = scopes.projects.get(project) else { return Ok(BTreeSet::new()) };
    let mut own = Vec::new();
    for name in manifest.skills.keys() {
        own.extend(
            uses(library, scopes, name)?.into_iter().filter(|it| it.project.as_deref() == Some(project)),
        );
    }
    Ok(needs_of(library, &own)?.into_keys().chain(normalised(&manifest.connects)).collect())
}

/// The variable that carries one connection's secret.
pub fn variable(library: &Library, name: &str) -> Result<String> {
    Ok(ConnectionStatus::of(library, &valid_name(name)?)?.connected.variable())
}

/// Every variable that may carry a connection's secret.
pub fn variables(library: &Library) -> Result<BTreeSet<String>> {
    let mut known = library.state.all::<Connected>()?;
    let named =
        needs(library, &Scopes::load(library)?)?.into_keys().chain(PRESETS.map(|it| it.id.to_owned()));
    known.extend(named.map(|name| Connected::implied(&library.config, &name)));
    Ok(known.iter().flat_map(Connected::variables).collect())
}

/// One warning for each connection that is needed and not there.
pub fn unmet(library: &Library, needs: BTreeMap<String, Needs>) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (name, Needs { skills, projects }) in needs {
        let skill = skills.first().filter(|_| skills.len() == 1).cloned();
        let mut users: Vec<_> = skills.into_iter().collect();
        if users.is_empty() {
            users.extend(projects.iter().map(|project| manifest::folder_name(project)));
        }
        if users.len() > NAMED {
            users.splice(NAMED.., ["…".to_owned()]);
        }
        let problem = ConnectionStatus::of(library, &name)?.problem(&users);
        problems.extend(problem.map(|problem| Problem { skill, ..problem.warning() }));
    }
    Ok(problems)
}
