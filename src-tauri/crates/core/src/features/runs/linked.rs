//! Any other program reads the project's own links, which follow the run's stage until it ends.

use super::plan::Plan;
use super::skills::Needed;
use crate::Result;
use crate::agents::Agent;
use crate::api::{self, Code, FixKind, Problem};
use crate::deploy::folders;
use crate::deploy::folders::notices::left_in_the_way;
use crate::deploy::folders::wanted::{Target, assignments};
use crate::deploy::runs::live::about_run;
use crate::features::preview::Found;
use crate::storage::state::{Project, path_key};

pub fn check(plan: &mut Plan) -> Result<()> {
    let library = plan.library;
    let project = plan.project.clone();
    let stage = plan.stage.as_ref().map(|stage| stage.id.clone());
    if let Some(other) = plan.scopes.runs.relinking(&project).filter(|other| other.stage != stage) {
        let message = match other.stage {
            Some(_) => {
                phrase!("{agent} is using the folders of {project} for the stage {stage}, in run {id}.")
            }
            None => phrase!("{agent} is using the folders of {project} for all its skills, in run {id}."),
        };
        let hint = phrase!("Wait until it ends. Only Claude Code can run beside it at another stage.");
        return Err(about_run(Code::StageBusy, message, hint, other).into());
    }
    if !plan.skills.is_empty() && library.state.get::<Project>(&path_key(&project))?.is_none() {
        let message = phrase!("The skills of {path} are not installed on this machine yet.");
        let problem = problem!(Code::NotSynced, message, "Sync the project.", path = project.display());
        plan.problems
            .push(problem.with_fix(FixKind::SyncProject, api::SyncProject { project, frozen: false }));
        return Ok(());
    }
    plan.scopes.stages.remove(&project);
    plan.scopes.stages.extend(stage.map(|stage| (project.clone(), stage)));
    let names = plan.skills.iter().map(|skill| skill.name.clone()).collect();
    let blocked = folders::Plan::new(library, &plan.scopes, &names)?.blocked;
    let blocked = blocked.iter().filter(|link| link.scope.as_ref() == Some(&project));
    let mut problems: Vec<_> =
        blocked.filter(|link| is_read(plan, &link.path)).map(left_in_the_way).collect();
    for skill in &plan.skills {
        problems.extend(held_otherwise(plan, skill));
        if let Some(agent) = &plan.agent {
            problems.extend(not_given(plan, agent, skill)?);
            // The folders that the run starts with are made to win over a global skill.
            let rival = plan.rivals(skill).find(|rival| !rival.is_global && !is_projects_link(plan, rival));
            problems.extend(rival.map(|rival| in_doubt(agent, skill, rival)));
        }
    }
    plan.problems.extend(problems);
    Ok(())
}

/// Whether the program reads a link of the project's at this path.
fn is_read(plan: &Plan, link: &std::path::Path) -> bool {
    plan.agent.as_ref().is_none_or(|agent| plan.scopes.reads(agent, &Some(plan.project.clone()), link))
}

/// It is about to be made anew, or is reported as being in the way.
fn is_projects_link(plan: &Plan, found: &Found) -> bool {
    let folders = plan.scopes.folders(&Some(plan.project.clone()), &[]);
    found.is_ours() || folders.iter().any(|folder| folder.join(&found.name) == found.link)
}

fn held_otherwise(plan: &Plan, skill: &Needed) -> Option<Problem> {
    let (run, held) = plan.scopes.runs.held(&skill.name, Some(&plan.project))?;
    let message = phrase!("The folders of {project} stay at an earlier version until {agent} ends run {id}.");
    (matches!(&skill.target, Target::Version(wanted) if *wanted != held))
        .then(|| about_run(Code::HeldByRun, message, phrase!("Wait until it ends."), run).about(&skill.name))
}

fn not_given(plan: &Plan, agent: &Agent, skill: &Needed) -> Result<Option<Problem>> {
    let name = &skill.name;
    let scope = Some(plan.project.clone());
    let all = assignments(plan.library, &plan.scopes, name)?;
    let is_linked =
        all.iter().filter(|it| it.scope == scope).flat_map(|it| it.paths()).any(|it| is_read(plan, it));
    if is_linked || plan.found.iter().any(|it| it.is_global && it.name == *name && it.is(&skill.target)) {
        return Ok(None);
    }
    let give = api::GiveToAgent { skills: vec![name.clone()], agent: agent.id.clone(), on: true };
    let message = phrase!("{name} is not in a folder that {agent} reads.");
    let problem = problem!(Code::NotForAgent, message, "", name = name, agent = agent.title).about(name);
    Ok(Some(problem.with_fix(FixKind::GiveToAgent, give)))
}

/// For a skill of the same name that the user keeps in another of the project's folders.
fn in_doubt(agent: &Agent, skill: &Needed, rival: &Found) -> Problem {
    let message = phrase!("{agent} may prefer {path} to version {version} of {name}.");
    let hint = phrase!("Adopt that skill, or move it away.");
    let problem =
        problem!(Code::PinOverridden, message, hint, agent = agent.title, path = rival.link.display());
    let adopt = api::Adopt { skills: vec![path_key(&rival.link)], ..Default::default() };
    let problem = problem.with("version", skill.target.label()).with("name", &skill.name);
    problem.warning().about(&skill.name).with_fix(FixKind::Adopt, adopt)
}
