//! Starts and ends a run. The caller starts the process in between.

use super::blanking::Blanking;
use super::plan::Plan;
use super::records::{RunRecord, TaskRecord};
use super::{Request, assets, live, scope};
use crate::api::{Direction, Problem, Run, RunPlan, RunState};
use crate::state::{Changes, Heading};
use crate::write::{Lock, Report, announce, finish_pending};
use crate::{Result, Yard};
use std::fs::File;
use std::process::Command;
use std::time::Instant;

/// Stands for the number of a run that has none yet.
const UNNUMBERED: &str = "N";

/// A run that is ready for its process. If it is dropped unfinished, the next write ends it as lost.
pub struct Launch<'a> {
    pub id: i64,
    pub plan: RunPlan,
    /// Its environment holds secrets.
    pub command: Command,
    yard: &'a Yard,
    began: Instant,
    alive: File,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut,
    NotStarted,
}

impl Yard {
    /// What [`Self::start_run`] would start. Changes nothing, and reads no secret.
    pub fn plan_run(&self, request: &Request) -> Result<RunPlan> {
        Plan::new(self, request, UNNUMBERED)?.shown()
    }

    pub fn start_run(&self, request: &Request) -> Result<Launch<'_>> {
        // The keyring and a refresh can take long, so they come before the lock.
        let connections = Plan::new(self, request, UNNUMBERED)?.connections;
        let secrets = connections.fetch(self)?;
        let lock = Lock::take(&self.config)?;
        let earlier = finish_pending(self, &lock, true)?;

        let transaction = self.state.begin()?;
        let id = self.state.operations(i64::MAX, 1)?.pop().map_or(1, |last| last.id + 1);
        let mut plan = Plan::new(self, request, id)?;
        plan.connections = connections;
        let mut shown = plan.shown()?;
        self.state.log(&self.heading(&shown), &Changes::default())?;
        let alive = live::claim(&self.config, id)?;
        let blanking = Blanking::of(secrets.values());
        if let Err(error) = self.furnish(&plan, id).and_then(|()| blanking.save(&self.config, id)) {
            drop(alive);
            live::clear(&self.config, id, &mut Report::default())?;
            return Err(error);
        }
        let relinks = plan.relinks();
        self.state.put_unlogged(&RunRecord { run: self.running(id, &shown), relinks })?;
        let task = plan.connections.in_environment(&self.config).hide_in(&blanking.hide_in(&plan.task)?)?;
        let global_skills = shown.global_skills.clone();
        self.state.put_unlogged(&TaskRecord { run: id, task, global_skills })?;
        if relinks {
            live::relink_soon(self, self.names_in(&plan.project)?)?;
        }
        transaction.commit()?;
        let linking = finish_pending(self, &lock, true)?;
        drop(lock);
        announce(self);

        let mut command = Command::new(&plan.program);
        command.args(&plan.arguments).current_dir(&plan.folder);
        if plan.folder != crate::files::resolve(&self.config.cwd) {
            command.env("PWD", &plan.folder);
        }
        for variable in &plan.connections.known {
            command.env_remove(variable);
        }
        command.envs(&plan.variables).envs(&secrets);
        let (unlinked, other): (Vec<_>, _) = linking.failures.into_iter().partition(|it| it.skill.is_some());
        let heard = [earlier.warnings, earlier.failures, linking.warnings, other].concat();
        shown.warnings.extend(heard.into_iter().filter(is_news).map(Problem::warning));
        let launch = Launch { id, plan: shown, command, yard: self, began: Instant::now(), alive };
        match unlinked.into_iter().next() {
            Some(failure) => launch.finish(Ending::NotStarted).and(Err(failure.into())),
            None => Ok(launch),
        }
    }

    fn furnish(&self, plan: &Plan, id: i64) -> Result<()> {
        if !plan.relinks() {
            scope::write(plan)?;
        }
        plan.files.iter().try_for_each(|(path, text)| fs_err::write(path, text))?;
        assets::copy_in(&self.config, id, &plan.assets)
    }

    fn heading(&self, plan: &RunPlan) -> Heading {
        let wording = match &plan.stage {
            Some(stage) => wording!("Ran {agent} in {project}, stage {stage}", stage = stage),
            None => wording!("Ran {agent} in {project}"),
        };
        Heading {
            time: (self.config.clock)(),
            action: "run".to_owned(),
            actor: self.config.actor,
            wording: wording.with("agent", &plan.agent).with("project", &plan.project_id),
            direction: Direction::Did,
            skills: plan.skills.iter().map(|skill| skill.name.clone()).collect(),
            undoable: false,
        }
    }

    fn running(&self, id: i64, plan: &RunPlan) -> Run {
        let RunPlan { project, project_id, stage, agent, skills, connections, .. } = plan.clone();
        Run {
            id,
            project,
            project_id,
            stage,
            agent,
            started: (self.config.clock)(),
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
}

impl Launch<'_> {
    /// Records the end, puts the links back and clears up. Gives the run, and what went wrong in that.
    pub fn finish(self, ending: Ending) -> Result<(Run, Vec<Problem>)> {
        let Self { id, yard, began, alive, .. } = self;
        let duration_ms = Some(began.elapsed().as_millis() as u64);
        let lock = Lock::take(&yard.config)?;
        live::close(yard, &lock, id, |run| {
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
        let Report { warnings, failures } = finish_pending(yard, &lock, true)?;
        let troubles = warnings.into_iter().filter(is_news).chain(failures.into_iter().map(Problem::warning));
        Ok((yard.run_record(id)?.run, troubles.collect()))
    }
}

/// That a stage sets folders aside is none: they are back when the run ends.
fn is_news(problem: &Problem) -> bool {
    problem.code != "set_aside" || problem.severity != crate::api::Severity::Note
}
