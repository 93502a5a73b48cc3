//! A run that nobody watches needs an approval of its own, for exactly the versions that may write.

use super::plan::Plan;
use crate::Result;
use crate::api::{self, Access, Code, FixKind, Outcome, Problem, Unattended, WriteSkill};
use crate::config::paths::resolve;
use crate::deploy::connections::normalised;
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::{self, Target, assignments};
use crate::deploy::servers::Definition;
use crate::library::{Library, drafts, rights};
use crate::storage::manifest;
use crate::storage::state::{Record, path_key};
use crate::write::{Call, projects};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Default, Serialize, Deserialize)]
struct Approved {
    project: PathBuf,
    /// By name.
    trees: BTreeMap<String, String>,
    connections: BTreeSet<String>,
}

crate::storage::state::records! {
    Approved "unattended_approval" |it| path_key(&it.project), "";
}

fn of_project(library: &Library, project: &Path) -> Result<Unattended> {
    let connections = normalised(&manifest::read(project)?.connects);
    let given = library.state.get::<Approved>(&path_key(project))?.unwrap_or_default();
    let is_covered = connections.is_subset(&given.connections);
    let mut scopes = Scopes::load(library)?;
    scopes.include(project);
    let mut skills = Vec::new();
    for name in wanted::names_in(library, project)? {
        let own =
            assignments(library, &scopes, &name)?.into_iter().find(|it| it.scope.as_deref() == Some(project));
        let Some(target) = own.and_then(|it| it.target) else { continue };
        let tree = match &target {
            Target::Version(version) => version.tree.clone(),
            Target::Draft => drafts::shown_draft_tree(library, &name)?,
        };
        let rights = rights::rights(library, &name, &tree)?;
        let tools =
            Definition::of(library, &name, &target).unwrap_or_default().into_iter().flat_map(|it| it.tools);
        let tools: Vec<_> = tools.filter(|tool| tool.writes()).map(|tool| tool.name().to_owned()).collect();
        if rights.access != Access::Read || !tools.is_empty() {
            let approved = is_covered && given.trees.get(&name) == Some(&tree);
            skills.push(WriteSkill {
                version: target.label().to_owned(),
                name,
                tree,
                rights,
                tools,
                approved,
            });
        }
    }
    let approved = skills.iter().all(|skill| skill.approved);
    Ok(Unattended { skills, connections: connections.into_iter().collect(), approved })
}

pub(super) fn refusal(plan: &Plan) -> Result<Option<Problem>> {
    let mut skills = of_project(plan.library, &plan.project)?.skills;
    skills.retain(|skill| !skill.approved && plan.is_in_stage(&skill.name));
    let names: Vec<_> = skills.iter().map(|skill| format!("{}@{}", skill.name, skill.version)).collect();
    let message =
        phrase!("These skills may write, and are not approved to do so with nobody watching: {names}.");
    let hint = phrase!("An approval holds until one of them, or the project's connections, change.");
    let approve = api::ApproveUnattended { project: plan.project.clone(), ..Default::default() };
    let problem = problem!(Code::NeedsUnattended, message, hint, names = names.join(", "));
    Ok((!names.is_empty()).then(|| problem.with_fix(FixKind::ApproveUnattended, approve)))
}

pub fn get(call: &Call, request: api::GetUnattended) -> Result<Unattended> {
    of_project(call.library(), &resolve(&call.library().config.absolute(&request.project)))
}

pub fn approve(call: &Call, request: api::ApproveUnattended) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let project = projects::enlist_existing(&mut transaction, &request.project)?;
    let id = transaction.scopes()?.project_id(&project);
    if request.off {
        transaction.delete::<Approved>(&path_key(&project))?;
        return transaction
            .commit(wording!("Took back the approval of unattended runs of {project}", project = id));
    }
    let Unattended { skills, connections, .. } = of_project(call.library(), &project)?;
    if let Some(other) =
        skills.iter().find(|it| request.seen.as_ref().is_some_and(|seen| !seen.contains(&it.tree)))
    {
        let message = phrase!("Another version of {name} waits now than the one you looked at.");
        refuse!(Code::ChangedSince, message, "Look at it again.", name = other.name);
    }
    let trees = skills.into_iter().map(|skill| (skill.name, skill.tree)).collect();
    transaction.put(&Approved { project, trees, connections: connections.into_iter().collect() })?;
    transaction.commit(wording!("Approved unattended runs of {project}", project = id))
}
