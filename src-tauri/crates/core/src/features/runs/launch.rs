//! Starts and ends a run. The caller starts the process in between.

use super::blanking::Blanking;
use super::images::{self, ImageDesk};
use super::plan::Plan;
use super::{Request, added_folder, assets};
use crate::Result;
use crate::api::{self, Code, Direction, Problem, Run, RunPlan, RunState};
use crate::config::paths;
use crate::deploy::folders::wanted;
use crate::deploy::runs::live;
use crate::deploy::runs::records::{self, RunRecord, TaskRecord};
use crate::library::Library;
use crate::library::noticing::announce;
use crate::storage::state::{Changes, Heading};
use crate::storage::steps::Report;
use crate::storage::write_lock::WriteLock;
use crate::write::pending::finish_pending;
use std::fs::File;
use std::process::{Command, Stdio};
use std::time::Instant;

/// Stands for the number of a run that has none yet.
const UNNUMBERED: &str = "N";

/// A run that is ready for its process. If it is dropped unfinished, the next write ends it as lost.
pub struct Launch<'a> {
    pub id: i64,
    pub plan: RunPlan,
    /// Its environment holds secrets.
    pub command: Command,
    library: &'a Library,
    began: Instant,
    alive: File,
    _images: Option<ImageDesk>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut,
    NotStarted,
}

/// What [`start_run`] would start. Changes nothing, and reads no secret.
pub fn plan_run(library: &Library, request: &Request) -> Result<RunPlan> {
    Plan::new(library, request, UNNUMBERED)?.shown()
}

pub fn start_run<'a>(library: &'a Library, request: &Request) -> Result<Launch<'a>> {
    // The keyring and a refresh can take long, so they come before the lock.
    let Plan { connections, oversight, .. } = Plan::new(library, request, UNNUMBERED)?;
    let secrets = connections.fetch(library)?;
    let image_key = oversight.makes_images.then(|| images::key(library));
    let lock = WriteLock::take(&library.config)?;
    let earlier = finish_pending(library, &lock, true)?;

    let transaction = library.state.begin()?;
    let id = library.state.operations(i64::MAX, 1)?.pop().map_or(1, |last| last.id + 1);
    let mut plan = Plan::new(library, request, id)?;
    plan.connections = connections;
    let mut shown = plan.shown()?;
    let image_key = image_key
        .and_then(|key| key.map_err(|error| shown.warnings.push(error.into_problem().warning())).ok());
    plan.oversight.makes_images = image_key.is_some();
    library.state.log(&heading(library, &shown), &Changes::default())?;
    let alive = live::claim(&library.config, id)?;
    let blanking = Blanking::of(secrets.values());
    if let Err(error) = furnish(library, &plan, id).and_then(|()| blanking.save(&library.config, id)) {
        drop(alive);
        live::clear(&library.config, id, &mut Report::default())?;
        return Err(error);
    }
    let relinks = plan.relinks();
    library.state.put_unlogged(&RunRecord {
        run: running(library, id, &shown),
        relinks,
        oversight: plan.oversight.clone(),
    })?;
    let task = plan.connections.in_environment(&library.config).hide_in(&blanking.hide_in(&plan.task)?)?;
    let global_skills = shown.global_skills.clone();
    library.state.put_unlogged(&TaskRecord { run: id, task, global_skills })?;
    if relinks {
        live::relink_soon(library, wanted::names_in(library, &plan.project)?)?;
    }
    transaction.commit()?;
    let linking = finish_pending(library, &lock, true)?;
    drop(lock);
    announce(library);

    let mut command = Command::new(&plan.program);
    command.args(&plan.arguments).current_dir(&plan.folder);
    if plan.folder != paths::resolve(&library.config.cwd) {
        command.env("PWD", &plan.folder);
    }
    for variable in &plan.connections.known {
        command.env_remove(variable);
    }
    command.envs(&plan.variables).envs(&secrets);
    let (unlinked, other): (Vec<_>, _) = linking.failures.into_iter().partition(|it| it.skill.is_some());
    let heard = [earlier.warnings, earlier.failures, linking.warnings, other].concat();
    shown.warnings.extend(heard.into_iter().filter(is_news).map(Problem::warning));
    if request.is_unattended {
        command.stdin(Stdio::null());
    }
    let _images = image_key.map(|key| ImageDesk::open(library.config.clone(), id, key));
    let launch = Launch { id, plan: shown, command, library, began: Instant::now(), alive, _images };
    match unlinked.into_iter().next() {
        Some(failure) => launch.finish(Ending::NotStarted).and(Err(failure.into())),
        None => Ok(launch),
    }
}

fn furnish(library: &Library, plan: &Plan, id: i64) -> Result<()> {
    if !plan.relinks() {
        added_folder::write(plan)?;
    }
    plan.files.iter().try_for_each(|(path, text)| fs_err::write(path, text))?;
    assets::copy_in(&library.config, id, &plan.assets)
}

fn heading(library: &Library, plan: &RunPlan) -> Heading {
    let wording = match &plan.stage {
        Some(stage) => wording!("Ran {agent} in {project}, stage {stage}", stage = stage),
        None => wording!("Ran {agent} in {project}"),
    };
    Heading {
        time: (library.config.clock)(),
        action: "run".to_owned(),
        actor: library.config.actor,
        wording: wording.with("agent", &plan.agent).with("project", &plan.project_id),
        direction: Direction::Did,
        skills: plan.skills.iter().map(|skill| skill.name.clone()).collect(),
        undoable: false,
    }
}

fn running(library: &Library, id: i64, plan: &RunPlan) -> Run {
    let RunPlan { project, project_id, stage, agent, skills, connections, .. } = plan.clone();
    Run {
        id,
        project,
        project_id,
        stage,
        agent,
        started: (library.config.clock)(),
        duration_ms: None,
        state: RunState::Running,
        exit_code: None,
        signal: None,
        skills,
        connections,
        status: None,
        call_count: 0,
    }
}

impl Launch<'_> {
    /// Records the end, puts the links back and clears up. Gives the run, and what went wrong in that.
    pub fn finish(self, ending: Ending) -> Result<(Run, Vec<Problem>)> {
        let Self { id, library, began, alive, .. } = self;
        let duration_ms = Some(began.elapsed().as_millis() as u64);
        let lock = WriteLock::take(&library.config)?;
        live::close(library, &lock, id, |run| {
            run.duration_ms = duration_ms;
            (run.state, run.exit_code, run.signal) = match ending {
                Ending::Exited(0) => (RunState::Succeeded, Some(0), None),
                Ending::Exited(code) => (RunState::Failed, Some(code), None),
                Ending::Signalled(signal) => (RunState::Stopped, None, Some(signal)),
                Ending::TimedOut => (RunState::TimedOut, None, None),
                Ending::NotStarted => (RunState::Failed, None, None),
            };
        })?;
        // With its lock gone, its folder is swept like that of any run that is over.
        drop(alive);
        let Report { warnings, failures } = finish_pending(library, &lock, true)?;
        let troubles = warnings.into_iter().filter(is_news).chain(failures.into_iter().map(Problem::warning));
        Ok((records::run(library, id)?, troubles.collect()))
    }
}

/// That a stage sets folders aside is none: they are back when the run ends.
fn is_news(problem: &Problem) -> bool {
    problem.code != Code::SetAside || problem.severity != api::Severity::Note
}
