//! A listing's faults in words, with the operations that would mend them.

use super::Preview;
use crate::Result;
use crate::agents::listing::{Entry, Fault, Listing, Place};
use crate::agents::{self, Agent};
use crate::api::{self, Code, FixKind, Problem};
use crate::config::paths::resolve;
use crate::deploy::folders::codex;
use crate::deploy::pins;
use crate::features::projects;
use crate::storage::manifest::folder_name;
use crate::storage::state::{self, path_key};
use std::collections::HashSet;
use std::path::Path;

impl Preview<'_> {
    /// Gravest first. What strikes many skills alike is said once.
    pub(super) fn problems(&self, agent: &Agent, listing: &Listing) -> Result<Vec<Problem>> {
        let mut problems = Vec::from_iter(over_budget(agent, listing));
        for entry in listing.entries.iter().chain(&listing.unlisted).filter(|it| it.place != Place::Builtin) {
            for fault in &entry.faults {
                problems.push(match fault {
                    Fault::Repeat
                    | Fault::ManualOnly
                    | Fault::DescriptionDropped
                    | Fault::DescriptionShortened
                    | Fault::LeftOut => continue,
                    Fault::AwaitsTrust => {
                        let message = phrase!(
                            "{agent} will list this project's skills only once you trust the project."
                        );
                        let hint = phrase!("It asks when you first start it there.");
                        problem!(Code::UntrustedProject, message, hint, agent = agent.title).warning()
                    }
                    _ => self.problem(agent, entry, fault)?,
                });
            }
        }
        if let Some(project) = &self.project {
            problems.extend(projects::of_manifest(self.library, &self.scopes, project)?);
            problems.extend(self.manifest().into_iter().flat_map(|it| it.faults()).map(Problem::warning));
        }
        problems.extend(listing.caveats.iter().chain(&listing.problems).cloned());
        problems.sort_by_key(|problem| problem.severity);
        Ok(each_once(problems))
    }

    pub(super) fn problem(&self, agent: &Agent, entry: &Entry, fault: &Fault) -> Result<Problem> {
        let problem = fault.problem(&agent.title, &entry.name).at(path_key(&entry.file));
        let problem = Problem { line: fault.line(&entry.content), ..problem };
        let is_ours = self.link_at(&entry.link).is_some();
        if let Some(outdated) = self.outdated_switch(agent, entry, fault)? {
            return Ok(outdated);
        }
        Ok(match fault {
            // The project gets the version that it asked for.
            Fault::Overridden { by } if is_ours && entry.place == Place::Global && self.is_in_project(by) => {
                Problem {
                    hint: String::new(),
                    wording: api::Wording { hint: String::new(), ..problem.wording.clone() },
                    ..problem.note()
                }
            }
            Fault::Overridden { by: rival }
            | Fault::Races { with: rival }
            | Fault::ListedTwice { with: rival } => {
                self.with_rivalry_settled(problem, [entry.folder(), rival])?
            }
            Fault::DanglingLink if is_ours => problem.with_fix(FixKind::Repair, api::Repair {}),
            _ => problem,
        })
    }

    /// If Codex lists a skill of ours twice, or not at all, because of our own entry in its settings.
    fn outdated_switch(&self, agent: &Agent, entry: &Entry, fault: &Fault) -> Result<Option<Problem>> {
        let Some(place) = self.link_at(&entry.link).filter(|_| agent.id == agents::codex::ID) else {
            return Ok(None);
        };
        let folder = match fault {
            Fault::TurnedOff { .. } => resolve(entry.folder()),
            Fault::ListedTwice { with } => resolve(with),
            _ => return Ok(None),
        };
        let problems = codex::problems(self.library, &self.scopes, &[place.name.clone()].into())?;
        match problems.into_iter().find(|problem| problem.path.as_ref() == Some(&folder)) {
            None if place.scope.is_none() && matches!(fault, Fault::TurnedOff { .. }) => {
                pins::codex_goes_without(self.library, &self.scopes, &place.name)
            }
            outdated => Ok(outdated),
        }
    }

    fn is_in_project(&self, folder: &Path) -> bool {
        self.link_in(folder).is_some_and(|link| link.scope.is_some())
    }

    fn link_in(&self, folder: &Path) -> Option<&state::Place> {
        self.link_at(&resolve(folder.parent()?).join(folder_name(folder)))
    }

    /// Of two skills with one name, a global one of ours can make way.
    fn with_rivalry_settled(&self, mut problem: Problem, rivals: [&Path; 2]) -> Result<Problem> {
        let global =
            rivals.iter().find_map(|folder| self.link_in(folder).filter(|link| link.scope.is_none()));
        let (Some(global), Some(project)) = (global, &self.environment.project) else { return Ok(problem) };
        let is_mended = |(at, _): &(_, Problem)| self.project.as_ref() == Some(at);
        let outdated = pins::problems(self.library, &self.scopes, &[global.name.clone()].into())?.into_iter();
        if let Some((_, pin)) =
            outdated.filter(is_mended).find(|(_, it)| it.skill.as_ref() == Some(&global.name))
        {
            (problem.hint, problem.wording.hint, problem.fixes) = (pin.hint, pin.wording.hint, pin.fixes);
        } else if rivals.iter().any(|folder| folder.starts_with(project) && self.link_in(folder).is_none())
            && !self.library.is_core(&self.library.find(&global.name)?)?
        {
            let global_off = api::SetGlobal { skills: vec![global.name.clone()], on: false };
            problem = problem.with_fix(FixKind::TurnGlobalOff, global_off);
        }
        Ok(problem)
    }
}

/// A skill that is linked into several of an agent's folders has its fault in each.
pub fn each_once(mut problems: Vec<Problem>) -> Vec<Problem> {
    let mut said = HashSet::new();
    problems.retain(|problem| said.insert(problem.message.clone()));
    problems
}

pub fn over_budget(agent: &Agent, listing: &Listing) -> Option<Problem> {
    let all = || listing.entries.iter().chain(&listing.unlisted);
    let [left_out, dropped, cut] = [Fault::LeftOut, Fault::DescriptionDropped, Fault::DescriptionShortened]
        .map(|fault| all().filter(|entry| entry.faults.contains(&fault)).count());
    let message = match (left_out, dropped, cut) {
        (0, 0, 0) => return None,
        (0, _, 0) => {
            phrase!("The listing is over budget, so {agent} drops descriptions: {count} of {total}.")
        }
        (0, ..) => {
            phrase!("The listing is over budget, so {agent} cuts descriptions short: {count} of {total}.")
        }
        _ => phrase!("The listing is over budget, so {agent} leaves skills out: {count} of {total}."),
    };
    let hint = phrase!("Tidy brings it within the budget. Or raise {setting} in its settings.");
    let count = if left_out > 0 { left_out } else { dropped + cut };
    let total = listing.entries.len() + left_out;
    let setting = agent.profile.listing?.budget_setting?;
    Some(
        problem!(
            Code::OverBudget,
            message,
            hint,
            agent = agent.title,
            count = count,
            total = total,
            setting = setting
        )
        .warning(),
    )
}
