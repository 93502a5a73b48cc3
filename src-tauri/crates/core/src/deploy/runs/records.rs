//! What `state.db` keeps of runs. An undo leaves all of it alone, and the agent's arguments are no part of it.

use super::live;
use crate::Result;
use crate::api::{self, Code, Question, RunCall, RunDetail, RunSkill, RunState, Task, TaskStatus};
use crate::library::Library;
use crate::library::noticing::announce;
use crate::storage::state::Record;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunRecord {
    pub run: api::Run,
    /// Whether the project's links follow this run's stage. If not, it has a folder of its own.
    pub relinks: bool,
    #[serde(default)]
    pub oversight: Oversight,
}

/// What a run asks the user, in the place of an agent that cannot.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Oversight {
    /// The relay holds each write of an MCP skill that is not among `allowed`.
    pub holds_writes: bool,
    /// The agent puts its questions about permission to a tool of ours.
    pub prompts: bool,
    /// Tools, by the name that [`Self::name_of`] gives.
    pub allowed: BTreeSet<String>,
    pub wait_seconds: u64,
    /// Then nothing waits.
    pub is_unattended: bool,
    pub makes_images: bool,
}

impl Oversight {
    /// As Claude Code spells it.
    pub fn name_of(server: &str, tool: &str) -> String {
        format!("mcp__{server}__{tool}")
    }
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

fn of_run<R: Record>(library: &Library, id: i64) -> Result<R> {
    let hint = phrase!("`skillyard log` shows the numbers.");
    let unknown = || problem!(Code::UnknownRun, "There is no run {id}.", hint, id = id).into();
    library.state.get(&id.to_string())?.ok_or_else(unknown)
}

pub fn run_record(library: &Library, id: i64) -> Result<RunRecord> {
    of_run(library, id)
}

pub fn task_record(library: &Library, id: i64) -> Result<TaskRecord> {
    of_run(library, id)
}

/// The run that this line of the log started, if it started one.
pub fn logged_run(library: &Library, id: i64) -> Result<Option<api::Run>> {
    // Asked first, so that a run that ends in between is not taken for lost.
    let is_alive = live::is_alive(&library.config, id);
    Ok(library.state.get::<RunRecord>(&id.to_string())?.map(|RunRecord { run, .. }| match run.state {
        RunState::Running if !is_alive => api::Run { state: RunState::Lost, ..run },
        // An agent exits with 0 once it has answered, whatever it has answered.
        RunState::Succeeded if matches!(run.status, Some(TaskStatus::Failed | TaskStatus::Blocked)) => {
            api::Run { state: RunState::Failed, ..run }
        }
        _ => run,
    }))
}

pub fn run(library: &Library, id: i64) -> Result<api::Run> {
    logged_run(library, id)?.map_or_else(|| run_record(library, id).map(|it| it.run), Ok)
}

pub fn run_detail(library: &Library, id: i64) -> Result<RunDetail> {
    let TaskRecord { task, global_skills, .. } = task_record(library, id)?;
    let run = run(library, id)?;
    let calls = library.state.named::<CallRecord>(&id.to_string())?.into_iter().map(|it| it.call).collect();
    Ok(RunDetail { run, task, global_skills, calls, skill_calls: Vec::new() })
}

/// Changes records as one, without the write lock: an agent's tool must not wait for an import.
pub fn keep_books<T>(library: &Library, change: impl FnOnce() -> Result<T>) -> Result<T> {
    let transaction = library.state.begin()?;
    let result = change()?;
    transaction.commit()?;
    announce(library);
    Ok(result)
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Answered(String),
    Declined,
    /// Nobody answered in time.
    Unanswered,
    /// The agent stopped waiting, or its run ended.
    Cancelled,
}

#[derive(Serialize, Deserialize)]
pub struct Asked {
    pub run: String,
    pub question: Question,
    /// Seconds since 1970. Whoever asked may be killed before it can take the question back.
    pub lapses: i64,
    pub reply: Option<Reply>,
}

impl Record for Asked {
    const KIND: &'static str = "question";

    fn key(&self) -> String {
        self.question.id.to_string()
    }

    fn name(&self) -> &str {
        &self.run
    }
}

pub fn drop_questions(library: &Library, run: i64) -> Result<()> {
    library
        .state
        .named::<Asked>(&run.to_string())?
        .iter()
        .try_for_each(|it| library.state.delete_unlogged(it))
}
