//! What `state.db` keeps of runs. An undo leaves all of it alone, and the agent's arguments are no part of it.

use super::live;
use crate::api::{self, RunCall, RunDetail, RunSkill, RunState, Task};
use crate::state::Record;
use crate::write::announce;
use crate::{Result, Yard};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunRecord {
    pub run: api::Run,
    /// Whether the project's links follow this run's stage. If not, it has a folder of its own.
    pub relinks: bool,
}

/// The part of a run that is too large to read for each line of the log.
#[derive(Serialize, Deserialize)]
pub struct TaskRecord {
    pub run: i64,
    pub task: Task,
    pub global_skills: Vec<RunSkill>,
}

#[derive(Serialize, Deserialize)]
pub struct CallRecord {
    pub run: String,
    pub number: usize,
    pub call: RunCall,
}

impl Record for RunRecord {
    const KIND: &'static str = "run";

    fn key(&self) -> String {
        self.run.id.to_string()
    }

    fn name(&self) -> &str {
        self.run.project.to_str().unwrap_or_default()
    }
}

impl Record for TaskRecord {
    const KIND: &'static str = "run_task";

    fn key(&self) -> String {
        self.run.to_string()
    }

    fn name(&self) -> &str {
        ""
    }
}

impl CallRecord {
    pub fn key_of(run: &str, number: usize) -> String {
        format!("{run}/{number}")
    }
}

impl Record for CallRecord {
    const KIND: &'static str = "run_call";

    fn key(&self) -> String {
        Self::key_of(&self.run, self.number)
    }

    fn name(&self) -> &str {
        &self.run
    }
}

impl Yard {
    fn of_run<R: Record>(&self, id: i64) -> Result<R> {
        let hint = "`skillyard log` shows the numbers.";
        let unknown = || problem!("unknown_run", "There is no run {id}.", hint, id = id).into();
        self.state.get(&id.to_string())?.ok_or_else(unknown)
    }

    pub(super) fn run_record(&self, id: i64) -> Result<RunRecord> {
        self.of_run(id)
    }

    pub(super) fn task_record(&self, id: i64) -> Result<TaskRecord> {
        self.of_run(id)
    }

    /// The run that this line of the log started, if it started one.
    pub(crate) fn logged_run(&self, id: i64) -> Result<Option<api::Run>> {
        // Asked first, so that a run that ends in between is not taken for lost.
        let is_alive = live::is_alive(&self.config, id);
        Ok(self.state.get::<RunRecord>(&id.to_string())?.map(|RunRecord { run, .. }| match run.state {
            RunState::Running if !is_alive => api::Run { state: RunState::Lost, ..run },
            _ => run,
        }))
    }

    pub(crate) fn run_detail(&self, id: i64) -> Result<RunDetail> {
        let TaskRecord { task, global_skills, .. } = self.task_record(id)?;
        let run = self.logged_run(id)?.map_or_else(|| self.run_record(id).map(|it| it.run), Ok)?;
        let calls = self.state.named::<CallRecord>(&id.to_string())?.into_iter().map(|it| it.call).collect();
        Ok(RunDetail { run, task, global_skills, calls })
    }

    /// Changes records as one, without the write lock: an agent's tool must not wait for an import.
    pub(super) fn keep_books<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction = self.state.begin()?;
        let result = change()?;
        transaction.commit()?;
        announce(self);
        Ok(result)
    }
}
