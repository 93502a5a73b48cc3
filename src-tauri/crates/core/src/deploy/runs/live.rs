//! The runs that are going on, and what they ask of links. A run lasts as long as its process holds a lock in
//! its folder, so a crash ends its claims by itself.

use super::added_folder;
use super::records::{self, RunRecord};
use crate::api::{Code, Problem, Run, RunState};
use crate::deploy::folders::wanted::{self, Assignment, Target};
use crate::library::Library;
use crate::library::noticing::announce;
use crate::storage::files::{self, children};
use crate::storage::manifest::folder_name;
use crate::storage::state::{Scope, VersionRef};
use crate::storage::steps::{Report, Selection, Step};
use crate::storage::write_lock::WriteLock;
use crate::{Config, Result};
use skillyard_skill::Phrase;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

const LOCK: &str = "lock";

pub fn folder(config: &Config, id: impl ToString) -> PathBuf {
    config.home.join("runs").join(id.to_string())
}

fn with_folders(config: &Config) -> Vec<i64> {
    children(&config.home.join("runs")).iter().filter_map(|path| folder_name(path).parse().ok()).collect()
}

/// The run is alive until the file is dropped.
pub fn claim(config: &Config, id: i64) -> Result<File> {
    files::create_private_folder(&folder(config, id))?;
    let file = fs_err::File::create(folder(config, id).join(LOCK))?.into_parts().0;
    file.lock()?;
    Ok(file)
}

pub fn is_alive(config: &Config, id: i64) -> bool {
    File::open(folder(config, id).join(LOCK))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

#[derive(Clone, Default)]
pub struct Live(Vec<RunRecord>);

impl Live {
    pub fn load(library: &Library) -> Result<Self> {
        let mut runs = Vec::new();
        for id in with_folders(&library.config).into_iter().filter(|id| is_alive(&library.config, *id)) {
            let record = library.state.get::<RunRecord>(&id.to_string())?;
            runs.extend(record.filter(|record| record.run.state == RunState::Running));
        }
        runs.sort_by_key(|record| record.run.id);
        Ok(Self(runs))
    }

    /// Whether Claude Code is using a project's folder of this skill, wherever that lies.
    pub fn uses(&self, name: &str, scope: &Scope) -> bool {
        self.with_own_folders()
            .any(|run| Some(&run.project) == scope.as_ref() && run.skills.iter().any(|it| it.name == name))
    }

    fn with_own_folders(&self) -> impl Iterator<Item = &Run> {
        self.0.iter().filter(|it| !it.relinks).map(|it| &it.run)
    }

    /// Such a run keeps its skills when their folders are set aside, or come back.
    pub fn follow_folders(&self, library: &Library, names: &BTreeSet<String>) -> Result<()> {
        for run in self.with_own_folders() {
            let mut skills = run.skills.iter().filter(|skill| names.contains(&skill.name));
            skills.try_for_each(|skill| added_folder::follow(library, run, skill))?;
        }
        Ok(())
    }

    /// A run whose stage the project's links follow.
    pub fn relinking(&self, project: &Path) -> Option<&Run> {
        self.0.iter().find(|it| it.relinks && it.run.project == project).map(|it| &it.run)
    }

    /// Puts the stages of such runs in place of those that the user chose.
    pub fn narrow(&self, stages: &mut BTreeMap<PathBuf, String>) {
        for run in self.0.iter().filter(|it| it.relinks).map(|it| &it.run) {
            stages.remove(&run.project);
            stages.extend(run.stage.clone().map(|stage| (run.project.clone(), stage)));
        }
    }

    /// For a change of stage that has to wait.
    pub fn stage_waits(&self, project: &Path) -> Option<Problem> {
        let run = self.relinking(project)?;
        let message = phrase!("{agent} is running in {project}, so the folders change when run {id} ends.");
        Some(about_run(Code::StageWaits, message, Phrase::NONE, run).note())
    }

    /// The version that Claude Code is using under this name, in a project or with None in any.
    pub fn held(&self, name: &str, project: Option<&Path>) -> Option<(&Run, VersionRef)> {
        self.with_own_folders().filter(|run| project.is_none_or(|project| run.project == project)).find_map(
            |run| {
                let skill = run.skills.iter().find(|it| it.name == name && it.listed_as.is_none())?;
                Some((run, VersionRef { label: skill.version.clone(), tree: skill.tree.clone()? }))
            },
        )
    }

    /// Claude Code prefers any link to its run's folder, and follows one that moves. So links wait for it.
    pub fn hold(&self, name: &str, assignment: &mut Assignment) -> Option<Problem> {
        let (run, held) = self.held(name, assignment.scope.as_deref())?;
        let Some(Target::Version(wanted)) = &mut assignment.target else { return None };
        if *wanted == held || assignment.places.is_empty() {
            return None;
        }
        let message =
            phrase!("{agent} is using {name} in {project}, so its folders change when run {id} ends.");
        let problem = problem!(
            Code::HeldByRun,
            message,
            "",
            agent = run.agent,
            name = name,
            project = run.project_id,
            id = run.id
        );
        *wanted = held;
        Some(problem.note().about(name))
    }
}

pub fn about_run(code: Code, message: Phrase, hint: Phrase, run: &Run) -> Problem {
    let stage = run.stage.clone().unwrap_or_default();
    problem!(code, message, hint, agent = run.agent, project = run.project_id, id = run.id, stage = stage)
}

/// Records how a run ended, and leaves the links that it had a say in to be made anew.
pub fn close(library: &Library, _: &WriteLock, id: i64, end: impl FnOnce(&mut Run)) -> Result<()> {
    records::keep_books(library, || {
        let record = library.state.get::<RunRecord>(&id.to_string())?;
        let Some(mut record) = record.filter(|it| it.run.state == RunState::Running) else { return Ok(()) };
        end(&mut record.run);
        library.state.put_unlogged(&record)?;
        records::drop_questions(library, id)?;
        let names = if record.relinks {
            wanted::names_in(library, &record.run.project)?
        } else {
            record.run.skills.into_iter().map(|skill| skill.name).collect()
        };
        relink_soon(library, names)
    })
}

/// Leaves these skills' links, and their entries as MCP servers, to [`crate::write::finish_pending`].
pub fn relink_soon(library: &Library, names: BTreeSet<String>) -> Result<()> {
    let servers = Selection::of(names.iter().map(String::as_str));
    [Step::Relink { names }, Step::Register(servers)]
        .iter()
        .try_for_each(|step| library.state.add_pending(step))
}

pub fn clear(config: &Config, id: i64, report: &mut Report) -> Result<()> {
    added_folder::remove(config, id, report)?;
    Ok(fs_err::remove_dir_all(folder(config, id))?)
}

/// Ends the runs whose process is gone.
pub fn sweep(library: &Library, lock: &WriteLock, report: &mut Report) -> Result<()> {
    for id in with_folders(&library.config).into_iter().filter(|id| !is_alive(&library.config, *id)) {
        close(library, lock, id, |run| run.state = RunState::Lost)?;
        if let Err(error) = clear(&library.config, id, report) {
            report.warnings.push(error.into_problem().warning());
        }
        announce(library);
    }
    Ok(())
}
