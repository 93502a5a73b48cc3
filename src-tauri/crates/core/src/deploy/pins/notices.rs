//! What the user is told when a project's version starts to differ from the global one.

use super::contests::Copies;
use super::stand_in::StandIn;
use super::wanted::alias;
use crate::api::{Code, Problem, repairable};
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::{Assignment, Target, with_worktrees};
use crate::library::Library;
use crate::storage::state::VersionRef;
use crate::{Error, Result};
use std::path::Path;

/// What changes for agents when the folders of this skill come to be as the records say.
pub fn news(library: &Library, scopes: &Scopes, name: &str) -> Result<Vec<Problem>> {
    if !scopes.is_in_a_project(library, name) {
        return Ok(Vec::new());
    }
    told_of(library, scopes, name, &with_worktrees(library, scopes, name)?)
}

/// The same, for when the scopes that follow the latest version get `next`.
pub fn after_publish(
    library: &Library,
    scopes: &Scopes,
    name: &str,
    next: &VersionRef,
) -> Result<Vec<Problem>> {
    let mut assignments = with_worktrees(library, scopes, name)?;
    for assignment in assignments.iter_mut().filter(|assignment| assignment.pin.is_none()) {
        assignment.target = Some(Target::Version(next.clone()));
    }
    told_of(library, scopes, name, &assignments)
}

fn told_of(
    library: &Library,
    scopes: &Scopes,
    name: &str,
    assignments: &[Assignment],
) -> Result<Vec<Problem>> {
    let now = Copies::on_disk(library, scopes, name)?;
    let next = Copies::assigned(library, scopes, name, assignments);
    let mut renamed = Vec::<(&Path, String, Vec<&str>)>::new();
    let mut notes = Vec::new();
    for agent in next.agents()? {
        if agent.profile.turns_off_global() {
            if !next.lost_to_codex(agent)?.is_empty() && now.lost_to_codex(agent)?.is_empty() {
                let message = phrase!(
                    "While a project has another version of {name}, Codex gets the skill in each known project instead of globally."
                );
                notes.push(problem!(Code::CodexPerProject, message, "", name = name));
            }
            continue;
        }
        let before = now.contested(agent)?;
        for copy in next.contested(agent)? {
            let is_new = !before.iter().any(|it| it.scope == copy.scope && it.version == copy.version);
            let Some(project) =
                copy.scope.as_deref().filter(|it| is_new && scopes.projects.contains_key(*it))
            else {
                continue;
            };
            match renamed.iter_mut().find(|(other, ..)| *other == project) {
                Some((.., agents)) => agents.push(&agent.title),
                None => renamed.push((project, alias(name, copy.version.as_ref()), vec![&agent.title])),
            }
        }
    }
    for (project, listed_as, agents) in renamed {
        let message =
            phrase!("{project} keeps its own version of {name}. In {agents} it is called {listed_as} there.");
        let project = scopes.project_id(project);
        let agents = agents.join(", ");
        let note = problem!(Code::ListedAs, message, "", project = project, name = name, agents = agents);
        notes.push(note.with("listed_as", &listed_as));
    }
    Ok(notes.into_iter().map(|note| note.note().about(name)).collect())
}

pub fn not_held(name: &str, project: &Path, error: &Error) -> Problem {
    let message = phrase!("Agents may get the wrong version of {name} in {path}. {cause}");
    let hint = phrase!("Correct that, then run `skillyard doctor --fix`.");
    let cause = error.problem().cause();
    let problem =
        problem!(Code::PinOverridden, message, hint, name = name, path = project.display(), cause = cause);
    repairable(problem.about(name).at(project))
}

pub fn outdated(name: &str, project: &Path) -> Problem {
    let message = phrase!("What agents get of {name} in {path} is out of date.");
    let problem = problem!(Code::PinOverridden, message, "Skillyard can fix this for you.", name = name);
    repairable(problem.with("path", project.display()).warning().about(name).at(project))
}

pub fn backed_up(stand_in: &StandIn, file: &Path, backup: &Path) -> Problem {
    let message = phrase!("{path} was written, but so was the same file in {folder}. It is now at {backup}.");
    let problem = problem!(Code::MovedAside, message, "Copy what you need from it.", path = file.display());
    let problem = problem.with("folder", stand_in.folder.display()).with("backup", backup.display());
    problem.warning().about(&stand_in.name).at(backup)
}

pub fn overlooked(file: &Path) -> Problem {
    let message = phrase!(
        "The project's git tracks {path}. Git ignores changes to that file while Skillyard uses it to keep a pin."
    );
    let hint = phrase!(
        "Until then, git refuses a checkout that changes the file. It is meant for one computer, so it is best taken out of git."
    );
    problem!(Code::SettingsTracked, message, hint, path = file.display()).warning().at(file)
}

/// Says why, if Codex has lost a global skill to a project's version.
pub fn codex_goes_without(library: &Library, scopes: &Scopes, name: &str) -> Result<Option<Problem>> {
    let copies = Copies::on_disk(library, scopes, name)?;
    let Some(codex) = copies.agents()?.into_iter().find(|agent| agent.profile.turns_off_global()) else {
        return Ok(None);
    };
    let contested = copies.contested(codex)?;
    let Some(project) = contested.iter().find_map(|copy| copy.scope.as_deref()) else { return Ok(None) };
    let message =
        phrase!("{project} has another version of {name}, so Codex gets the skill only in known projects.");
    let hint = phrase!("Make this folder a project, or have {project} follow the latest version.");
    let problem =
        problem!(Code::CodexPerProject, message, hint, name = name, project = scopes.project_id(project));
    Ok(Some(problem.warning().about(name))
        .filter(|_| copies.lost_to_codex(codex).is_ok_and(|it| !it.is_empty())))
}
