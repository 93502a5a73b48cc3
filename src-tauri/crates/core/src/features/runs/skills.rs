//! Which version of each of the project's skills a run gets, and what keeps it from one.

use super::plan::Plan;
use crate::Result;
use crate::api::{Code, Problem, Severity};
use crate::deploy::folders::wanted::{self, Target, assignments};
use crate::deploy::servers::{self, Definition, notices};
use crate::features::projects;
use crate::storage::manifest::Manifest;

/// One of the project's skills, as the run is to have it.
pub struct Needed {
    pub name: String,
    pub target: Target,
    /// Another version of it is global.
    pub differs_globally: bool,
    pub is_server: bool,
    pub listed_as: Option<String>,
}

pub fn choose(plan: &mut Plan, manifest: &Manifest) -> Result<()> {
    let library = plan.library;
    let scope = Some(plan.project.clone());
    let mut problems = troubles(plan, manifest)?;
    for name in wanted::names_in(library, &plan.project)? {
        let all = assignments(library, &plan.scopes, &name)?;
        let Some(own) = all.iter().find(|it| it.scope == scope && plan.is_in_stage(&name)) else { continue };
        // Links make do with an older version while one waits for approval. A run does not.
        let Some(target) = own.target.clone().filter(|_| own.held.is_none()) else {
            if !problems.iter().any(|it| it.is_error() && it.skill.as_ref() == Some(&name)) {
                let message = phrase!("{name} is not available.");
                let hint = phrase!("`skillyard project check` says why.");
                problems.push(problem!(Code::VersionUnavailable, message, hint, name = name).about(&name));
            }
            continue;
        };
        let is_server = servers::approved(library, &name, &target)?.is_some();
        if !is_server && Definition::of(library, &name, &target).is_ok_and(|it| it.is_some()) {
            problems
                .push(Problem { severity: Severity::Error, ..notices::not_approved(&name, target.label()) });
        }
        let global = all.iter().find(|it| it.scope.is_none()).and_then(|it| it.target.as_ref());
        plan.skills.push(Needed {
            differs_globally: global.is_some_and(|global| *global != target),
            is_server,
            listed_as: None,
            name,
            target,
        });
    }
    plan.problems.extend(problems);
    Ok(())
}

/// What `project check` says of the stage's skills. Only a skill that cannot be had is an error here.
fn troubles(plan: &Plan, manifest: &Manifest) -> Result<Vec<Problem>> {
    let library = plan.library;
    let scopes = &plan.scopes;
    let project = &plan.project;
    let stage = plan.stage.as_ref().map(|stage| &stage.id);
    let undeclared = manifest.faults().into_iter().filter(|it| it.wording.values.get("stage") == stage);
    let unmet = projects::of_manifest(library, scopes, project)?.into_iter();
    let unmet = unmet.chain(undeclared).map(|problem| Problem { severity: Severity::Error, ..problem });
    let changed =
        projects::changed_files(library, scopes, project, manifest)?.into_iter().map(Problem::warning);
    let all = unmet.chain(projects::unapproved(library, scopes, project)?).chain(changed);
    Ok(all.filter(|it| it.skill.as_ref().is_some_and(|name| plan.is_in_stage(name))).collect())
}
