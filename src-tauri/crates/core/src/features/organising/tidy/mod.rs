//! Brings an agent's listing within its budget. Nothing is removed or disabled.

mod candidates;
mod choosing;

use super::{clashes, manual};
use crate::Result;
use crate::api::{self, Code, Problem, Tidied, TidyPlan, Uses};
use crate::features::preview::Preview;
use crate::features::{projects, usage};
use crate::library::Library;
use crate::storage::state::Install;
use crate::write::Call;
use choosing::Choice;
use std::collections::BTreeMap;

/// With less than either, the least used says little.
const ENOUGH_DAYS: i64 = 14;
const ENOUGH_USES: u64 = 20;

pub fn plan(call: &Call, request: api::PlanTidy) -> Result<TidyPlan> {
    let library = call.library();
    let api::PlanTidy { agent, project, model, budget, keep } = request;
    let preview = Preview::new(library, &api::GetSight { agent: None, project, stage: None, model, budget })?;
    let agent = preview.agents(agent.as_ref())?[0].clone();
    let mut plan = TidyPlan {
        agent: agent.id.clone(),
        agent_name: agent.title.clone(),
        budget: None,
        after: 0,
        steps: Vec::new(),
        problems: Vec::new(),
    };
    let Some((budget, demands)) = preview.demands(&agent) else { return Ok(plan) };
    plan.after = budget.wanted;
    if budget.wanted > budget.limit {
        let uses = usage::count(library)?;
        let mut candidates = candidates::of(library, &agent, demands, &uses)?;
        for typed in keep.iter().filter(|typed| candidates.iter().all(|it| it.name != **typed)) {
            library.find(typed)?;
        }
        candidates.iter_mut().for_each(|candidate| candidate.is_kept |= keep.contains(&candidate.name));
        let skills = clashes::offered(library)?;
        let alike = skillyard_skill::look_alikes(&skills.iter().collect::<Vec<_>>());
        let alike = alike.iter().map(|group| group.iter().map(|at| skills[*at].name.as_str()).collect());
        let choice = Choice::make(&candidates, &alike.collect::<Vec<_>>(), &budget);
        (plan.after, plan.steps) = (choice.after(), choice.into_steps());
        plan.problems.extend((plan.after > budget.limit).then(|| still_over(&agent.title)));
        plan.problems.extend(little_history(library, &uses));
        plan.problems.extend(uses.problems);
    }
    Ok(TidyPlan { budget: Some(budget), ..plan })
}

fn still_over(agent: &str) -> Problem {
    let message =
        phrase!("{agent} stays over its budget with only the skills that Tidy cannot or may not change.");
    let hint = phrase!(
        "Let Tidy change more skills, turn plugins off, adopt the skills that Skillyard does not manage, or raise the budget."
    );
    problem!(Code::OverBudget, message, hint, agent = agent).warning()
}

fn little_history(library: &Library, uses: &Uses) -> Option<Problem> {
    let days = uses.since.map_or(0, |since| ((library.config.clock)() - since).max(0) / 86_400);
    let count: u64 = uses.skills.iter().filter_map(|skill| skill.uses).sum();
    let message = phrase!("There is little history to go on. Uses: {count}. Days of records: {days}.");
    let hint = phrase!("Look through the list for the skills that a model should still choose.");
    let note = problem!(Code::LittleHistory, message, hint, count = count, days = days).note();
    (days < ENOUGH_DAYS || count < ENOUGH_USES).then_some(note)
}

pub fn carry_out(call: &Call, request: api::Tidy) -> Result<Tidied> {
    let library = call.library();
    let api::Tidy { agent, project, model, budget, keep } = request;
    // Reading agents' records may take a while, so it comes before the lock.
    let plan = plan(call, api::PlanTidy { agent, project, model, budget, keep })?;
    let mut transaction = call.begin()?;
    let mut by_project = BTreeMap::<_, Vec<_>>::new();
    plan.steps.iter().for_each(|step| by_project.entry(&step.project).or_default().push(step.skill.clone()));
    for (project, names) in by_project {
        let Some(project) = project else {
            manual::make_manual(&mut transaction, &names)?;
            continue;
        };
        projects::declare_in(&mut transaction, project, &names)?;
        for name in &names {
            if let Some(install) = library.state.get::<Install>(name)? {
                transaction.put(&Install { global: false, ..install })?;
            }
        }
    }
    plan.problems.iter().for_each(|problem| transaction.warn(problem.clone()));
    let wording = match &plan.budget {
        None => wording!("{agent} sets no limit on its listing"),
        Some(_) if plan.steps.is_empty() => wording!("There is nothing to tidy for {agent}"),
        Some(_) => wording!("Tidied the skills of {agent}"),
    };
    let outcome = transaction.commit(wording.with("agent", &plan.agent_name))?;
    Ok(Tidied { plan, outcome })
}
