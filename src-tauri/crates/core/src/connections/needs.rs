//! Which skills and projects need which connections.

use super::{Connected, PRESETS, Standing, normalised, valid_name};
use crate::api::Problem;
use crate::links::{Plan, Scopes, Target, assignments};
use crate::state::{Edit, Install, Link, Placement, Scope};
use crate::{Result, Yard};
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
struct Use {
    name: String,
    tree: String,
    project: Scope,
}

/// By connection.
fn needs_of(yard: &Yard, uses: &[Use]) -> Result<BTreeMap<String, Needs>> {
    let keys: Vec<_> = uses.iter().map(|it| (it.tree.as_str(), it.name.as_str())).collect();
    let mut needs = BTreeMap::<_, Needs>::new();
    for (used, card) in uses.iter().zip(yard.index.cards(&yard.repo, &keys)?) {
        for connection in normalised(card.rights.connects) {
            let needs = needs.entry(connection).or_default();
            needs.skills.insert(used.name.clone());
            needs.projects.extend(used.project.clone());
        }
    }
    Ok(needs)
}

fn latest(yard: &Yard, name: &str) -> Result<Option<Use>> {
    let head = yard.holder(name)?.and_then(|holder| holder.head);
    Ok(head.map(|head| Use { name: name.to_owned(), tree: head.tree, project: None }))
}

fn uses(yard: &Yard, scopes: &Scopes, name: &str) -> Result<Vec<Use>> {
    let mut uses = Vec::new();
    for assignment in assignments(yard, scopes, name)? {
        let tree = match assignment.target {
            Some(Target::Version(version)) => Some(version.tree),
            Some(Target::Draft) => yard.draft_tree(name).ok(),
            None => None,
        };
        uses.extend(tree.map(|tree| Use { name: name.to_owned(), tree, project: assignment.scope }));
    }
    if uses.is_empty() && yard.state.get::<Install>(name)?.is_some_and(|install| install.enabled) {
        uses.extend(latest(yard, name)?);
    }
    Ok(uses)
}

/// Every connection that an enabled skill or a known project names.
pub fn needs(yard: &Yard, scopes: &Scopes) -> Result<BTreeMap<String, Needs>> {
    let mut all = Vec::new();
    for name in yard.linkable_names()? {
        all.extend(uses(yard, scopes, &name)?);
    }
    let mut needs = needs_of(yard, &all)?;
    for (project, manifest) in scopes.manifests() {
        for connection in normalised(&manifest.connects) {
            needs.entry(connection).or_default().projects.insert(project.clone());
        }
    }
    Ok(needs)
}

/// Those that a project's manifest names, and those of the versions that it gets.
pub fn of_project(yard: &Yard, scopes: &Scopes, project: &Path) -> Result<BTreeSet<String>> {
    let Some(Ok(manifest)) = scopes.projects.get(project) else { return Ok(BTreeSet::new()) };
    let mut own = Vec::new();
    for name in manifest.skills.keys() {
        own.extend(uses(yard, scopes, name)?.into_iter().filter(|it| it.project.as_deref() == Some(project)));
    }
    Ok(needs_of(yard, &own)?.into_keys().chain(normalised(&manifest.connects)).collect())
}

/// The variable that carries one connection's secret.
pub fn variable(yard: &Yard, name: &str) -> Result<String> {
    Ok(Standing::of(yard, &valid_name(name)?)?.connected.variable())
}

/// Every variable that may carry a connection's secret.
pub fn variables(yard: &Yard) -> Result<BTreeSet<String>> {
    let mut known = yard.state.all::<Connected>()?;
    let named = needs(yard, &Scopes::load(yard)?)?.into_keys().chain(PRESETS.map(|it| it.id.to_owned()));
    known.extend(named.map(|name| Connected::implied(&yard.config, &name)));
    Ok(known.iter().flat_map(Connected::variables).collect())
}

/// One warning for each connection that is needed and not there.
pub fn unmet(yard: &Yard, needs: BTreeMap<String, Needs>) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (name, Needs { skills, projects }) in needs {
        let skill = skills.first().filter(|_| skills.len() == 1).cloned();
        let mut users: Vec<_> = skills.into_iter().collect();
        if users.is_empty() {
            users.extend(projects.iter().map(|project| crate::manifest::folder_name(project)));
        }
        if users.len() > NAMED {
            users.splice(NAMED.., ["…".to_owned()]);
        }
        let problem = Standing::of(yard, &name)?.problem(&users);
        problems.extend(problem.map(|problem| Problem { skill, ..problem.warning() }));
    }
    Ok(problems)
}

impl Plan {
    /// Warnings for the missing connections that an operation brings the need of: by turning a skill on, by
    /// giving it to a scope, or by moving it to a version that names another.
    pub(crate) fn unmet_needs(&self, yard: &Yard, installs: Vec<Edit<Install>>) -> Result<Vec<Problem>> {
        let changed: BTreeSet<_> =
            self.create.iter().chain(&self.replace).map(|it| (&it.name, &it.scope)).collect();
        let (mut new, mut old) = (Vec::new(), Vec::new());
        for Placement { name, scope, version } in &self.placements {
            if !changed.contains(&(name, scope)) {
                continue;
            }
            new.push(Use { name: name.clone(), tree: version.tree.clone(), project: None });
            if yard.state.named::<Link>(name)?.iter().any(|link| link.scope == *scope)
                && let Some(before) = yard.state.get::<Placement>(&Placement::key_of(name, scope))?
            {
                old.push(Use { name: name.clone(), tree: before.version.tree, project: None });
            }
        }
        let placed: BTreeSet<_> = self.placements.iter().map(|placement| &placement.name).collect();
        for Edit { before, after } in installs {
            let turned_on = after.filter(|it| it.enabled && before.is_none_or(|before| !before.enabled));
            if let Some(install) = turned_on.filter(|install| !placed.contains(&install.name)) {
                new.extend(latest(yard, &install.name)?);
            }
        }
        let (mut needs, known) = (needs_of(yard, &new)?, needs_of(yard, &old)?);
        needs.retain(|name, it| known.get(name).is_none_or(|known| !it.skills.is_subset(&known.skills)));
        unmet(yard, needs)
    }
}
