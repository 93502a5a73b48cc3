//! Why an agent does not see a skill.

use super::Preview;
use super::report::{each_once, over_budget};
use crate::Result;
use crate::agents::Agent;
use crate::agents::listing::{Entry, Fault, Listing, Place};
use crate::api::{self, AgentVisibility, Code, FixKind, Problem, Visibility};
use crate::deploy::folders::wanted::assignments;
use crate::deploy::pins::{self, is_stand_in};
use crate::features::{projects, skills};
use crate::library::notices;
use crate::library::teams::{self, withdrawals};
use crate::storage::files;
use crate::storage::manifest::folder_name;
use crate::storage::state::{self, Install, SkillRecord, path_key};
use skillyard_skill::{Phrase, link_name};
use std::path::{Path, PathBuf};

impl Preview<'_> {
    pub fn visibility(&self, typed: &str, agents: &[&Agent]) -> Result<Visibility> {
        let known = self.library.find(typed);
        let name = known.as_ref().map_or(typed, |skill| &skill.name);
        let elsewhere = self.unmanaged_called(name)?;
        let mut answers = Vec::new();
        for agent in agents {
            answers.push(self.answer(agent, name, known.as_ref().ok(), &elsewhere)?);
        }
        if let Err(unknown) = &known
            && answers.iter().all(|answer| !answer.seen && answer.problems.is_empty())
        {
            return Err(unknown.clone());
        }
        for answer in answers.iter_mut().filter(|answer| !answer.seen && answer.problems.is_empty()) {
            let message = phrase!("{name} is in none of the folders that {agent} reads.");
            let problem = problem!(Code::WrongFolder, message, "", name = name, agent = answer.agent_name);
            answer.problems.push(problem.warning().about(name));
        }
        Ok(Visibility {
            name: name.to_owned(),
            project: self.environment.project.clone(),
            stage: self.environment.stage.as_ref().map(|(id, _)| id.clone()),
            agents: answers,
        })
    }

    fn answer(
        &self,
        agent: &Agent,
        name: &str,
        known: Option<&SkillRecord>,
        elsewhere: &[PathBuf],
    ) -> Result<AgentVisibility> {
        let listing = self.listing(agent);
        let is_called = |entry: &&Entry| {
            let names = [Some(&entry.name), entry.alias.as_ref(), Some(&folder_name(&entry.link))]
                .map(|it| it.cloned());
            names.iter().flatten().any(|other| is_same_name(other, name))
                || self.link_at(&entry.link).is_some_and(|link| link.name == name)
        };
        let listed: Vec<_> = listing.entries.iter().filter(is_called).collect();
        let unlisted: Vec<_> = listing.unlisted.iter().filter(is_called).collect();
        let all = || listed.iter().chain(&unlisted).copied();

        // The copy that the question is about: ours before others', and a project's before a global one.
        let is_ours = |entry: &Entry| self.link_at(&entry.link).is_some_and(|link| link.name == name);
        let rank = |entry: &&Entry| {
            let is_staged_out = matches!(entry.faults.first(), Some(Fault::NotInStage(_)));
            let is_elsewhere = entry.place != Place::Project;
            (
                !is_ours(entry),
                entry.place == Place::Builtin,
                is_staged_out,
                is_elsewhere,
                !is_stand_in(&entry.link),
            )
        };
        let mut subject = all().min_by_key(rank);
        let mut problems = Vec::new();
        if let Some(skill) = known {
            let shadowed = self.shadowed(skill)?;
            let is_installed = self.library.state.get::<Install>(name)?.is_some();
            // With nothing installed, an unmanaged skill of the name is the one that the user has in mind.
            let is_unmanaged = !is_installed && subject.is_some_and(|it| it.place != Place::Builtin);
            if shadowed.is_some() || !(subject.is_some_and(is_ours) || is_unmanaged) {
                subject = None;
                problems = shadowed.map_or_else(|| self.unlinked(agent, skill), |it| Ok(vec![it]))?;
            }
        }
        if subject.is_none()
            && listed.is_empty()
            && (known.is_none() || problems.iter().all(|it| it.code == Code::NotInstalled))
        {
            problems.splice(..0, elsewhere.iter().map(|path| self.wrong_folder(agent, name, path)));
        }

        let is_subject = |entry: &Entry| {
            subject.is_some_and(|it| {
                std::ptr::eq(it, entry) || (!it.content.is_empty() && it.content == entry.content)
            })
        };
        let entry = listed.iter().find(|entry| is_subject(entry)).or(listed.first()).copied();
        let seen = entry.is_some_and(is_subject);
        if let Some(subject) = subject {
            let copies = [subject].into_iter().chain(all().filter(|it| it.place != Place::Builtin));
            problems = self.problems_of(agent, &listing, copies, seen)?;
        }
        // The stand-in may be listed, and the global skill beside it.
        if listed.len() > 1 && listed.iter().any(|entry| is_stand_in(&entry.link)) {
            let outdated = pins::problems(self.library, &self.scopes, &[name.to_owned()].into())?.into_iter();
            let here = outdated
                .filter(|(at, it)| self.project.as_ref() == Some(at) && it.skill.as_deref() == Some(name));
            problems.extend(here.map(|(_, problem)| problem));
        }
        Ok(AgentVisibility {
            agent: agent.id.clone(),
            agent_name: agent.title.clone(),
            estimate: agent.profile.listing.is_none(),
            seen,
            entry: entry.and_then(|entry| self.shown(std::slice::from_ref(entry)).pop()),
            problems,
        })
    }

    /// What is wrong with the copies of one skill, the first copy's faults first.
    fn problems_of<'a>(
        &self,
        agent: &Agent,
        listing: &Listing,
        copies: impl Iterator<Item = &'a Entry>,
        seen: bool,
    ) -> Result<Vec<Problem>> {
        let mut faults: Vec<_> =
            copies.flat_map(|copy| copy.faults.iter().map(move |fault| (copy, fault))).collect();
        faults.retain(|(_, fault)| !(seen && matches!(fault, Fault::NotInStage(_))));
        if seen || faults.iter().any(|(_, fault)| **fault != Fault::Repeat) {
            faults.retain(|(_, fault)| **fault != Fault::Repeat);
        }
        let mut problems = faults
            .iter()
            .map(|(copy, fault)| self.problem(agent, copy, fault))
            .collect::<Result<Vec<_>>>()?;
        if faults.iter().any(|(_, fault)| fault.is_over_budget()) {
            problems.extend(over_budget(agent, listing).map(Problem::note));
        }
        problems.extend(listing.caveats.iter().filter(|_| seen).cloned());
        Ok(each_once(problems))
    }

    fn shadowed(&self, skill: &state::SkillRecord) -> Result<Option<Problem>> {
        let Some(holder) = self.library.active_skill(&skill.name)?.filter(|holder| holder.id != skill.id)
        else {
            return Ok(None);
        };
        let message = phrase!("This {name} is not in use. Your agents have another {name}: {other}.");
        let shadowed = |hint| {
            problem!(Code::Shadowed, message, hint, name = skill.name, other = holder.id)
                .warning()
                .about(&skill.name)
        };
        Ok(Some(if holder.origin == skill.origin {
            let install =
                api::Install { skills: vec![skill.id.clone()], replace: true, ..Default::default() };
            shadowed(phrase!("Install this one in its place.")).with_fix(FixKind::Install, install)
        } else {
            shadowed(phrase!("Remove that one, or install this one under another name."))
        }))
    }

    /// Why none of the agent's folders has a link to a skill of the Library.
    fn unlinked(&self, agent: &Agent, skill: &state::SkillRecord) -> Result<Vec<Problem>> {
        let library = self.library;
        let name = &skill.name;
        let project = self.project.as_ref().map(|path| self.scopes.project_id(path)).unwrap_or_default();
        let reason = |code, message, hint| {
            problem!(code, message, hint, name = name, agent = agent.title, project = project)
                .warning()
                .about(name)
        };
        let skills = vec![name.clone()];
        let is_here = |scope: &Option<PathBuf>| scope.is_none() || *scope == self.project;
        let assigned: Vec<_> =
            assignments(library, &self.scopes, name)?.into_iter().filter(|it| is_here(&it.scope)).collect();
        let install = library.state.get::<Install>(name)?;
        let in_project = self.project.as_ref().map(|path| projects::of_project(library, &self.scopes, path));
        let mut in_project = in_project.transpose()?.unwrap_or_default();
        in_project.retain(|problem| problem.skill.as_ref().is_none_or(|skill| skill == name));

        let problem = match &install {
            None if assigned.is_empty() && skill.head.is_none() => reason(
                Code::Unpublished,
                phrase!("{name} is only a draft, and agents get published versions."),
                phrase!("Publish it, or try the draft."),
            )
            .with_fix(FixKind::Publish, api::Publish { name: name.clone(), ..Default::default() }),
            None if assigned.is_empty() => reason(
                Code::NotInstalled,
                phrase!("{name} is in the Library, but not installed."),
                phrase!("Install it."),
            )
            .with_fix(FixKind::Install, api::Install { skills, ..Default::default() }),
            Some(install) if !install.enabled => notices::disabled(name),
            _ if teams::is_withdrawn(skill) => withdrawals::all_withdrawn(name).warning(),
            _ if assigned.is_empty() && !in_project.is_empty() => return Ok(in_project),
            _ if assigned.is_empty() => match self.project.clone() {
                Some(project) => {
                    let message = phrase!("{name} is not global, and {project} does not declare it.");
                    reason(Code::NotDeclared, message, phrase!("Add it to the project, or make it global."))
                        .with_fix(FixKind::Declare, api::DeclareSkills { project, skills: skills.clone() })
                }
                None => {
                    let message =
                        phrase!("{name} is not global, so only the projects that declare it get it.");
                    reason(Code::NotGlobal, message, phrase!("Make it global, or add it to a project."))
                }
            }
            .with_fix(FixKind::TurnGlobalOn, api::SetGlobal { skills, on: true }),
            _ => {
                let own = install.map(|install| install.agents).unwrap_or_default();
                let agents: Vec<_> = self.scopes.roster.chosen(&own).map(|it| it.id.clone()).collect();
                if agents.contains(&agent.id) || assigned.iter().all(|it| it.target.is_none()) {
                    let mut problems = in_project;
                    if problems.is_empty() {
                        problems = skills::of_skills(library, &self.scopes, &[name.clone()].into())?;
                        problems.retain(Problem::is_error);
                    }
                    if problems.is_empty() {
                        let message =
                            phrase!("{name} is installed, but not in a folder that {agent} reads from here.");
                        let hint =
                            phrase!("If a variable has moved the agent's folder, choose the agents again.");
                        problems.push(reason(Code::WrongFolder, message, hint));
                    }
                    return Ok(problems);
                }
                let give = api::GiveToAgent { skills: vec![name.clone()], agent: agent.id.clone(), on: true };
                reason(Code::WrongFolder, phrase!("{name} is not given to {agent}."), Phrase::NONE)
                    .with_fix(FixKind::GiveToAgent, give)
            }
        };
        Ok(vec![problem])
    }

    /// The unmanaged skills of this name in any agent's folder, globally or in a project.
    fn unmanaged_called(&self, name: &str) -> Result<Vec<PathBuf>> {
        let mut folders: Vec<_> = self.scopes.readable_folders().into_keys().collect();
        folders.extend(self.scopes.readable_folders_in(&self.environment.project));
        folders.sort();
        folders.dedup();
        let is_called =
            |path: &PathBuf| is_same_name(&folder_name(path), name) && self.link_at(path).is_none();
        let paths = folders.iter().flat_map(|folder| files::children(folder));
        Ok(paths.filter(is_called).filter(|path| path.is_dir()).collect())
    }

    fn wrong_folder(&self, agent: &Agent, name: &str, path: &Path) -> Problem {
        let message = phrase!("{name} is in {folder}, which {agent} does not read from here.");
        let folder = path.parent().unwrap_or(path).display();
        problem!(
            Code::WrongFolder,
            message,
            "Adopt it, and then give it to that agent.",
            name = name,
            folder = folder,
            agent = agent.title
        )
        .warning()
        .about(name)
        .at(path_key(path))
        .with_fix(FixKind::Adopt, api::Adopt { skills: vec![path_key(path)], ..Default::default() })
    }
}

fn is_same_name(one: &str, other: &str) -> bool {
    one == other || link_name(one).is_some_and(|one| Some(one) == link_name(other))
}
