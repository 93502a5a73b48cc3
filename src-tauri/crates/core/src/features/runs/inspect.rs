//! Looking at runs, and answering their questions. Starting one is no operation: see [`crate::run`].

use super::{command, questions};
use crate::Result;
use crate::api::{self, Question, Questions, RunCommands, RunDetail};
use crate::deploy::runs::records;
use crate::features::usage;
use crate::write::Call;

pub fn get(call: &Call, request: api::GetRun) -> Result<RunDetail> {
    let detail = records::run_detail(call.library(), request.run)?;
    Ok(RunDetail { skill_calls: usage::of_run(call.library(), &detail.run)?, ..detail })
}

pub fn commands(call: &Call, request: api::GetRunCommands) -> Result<RunCommands> {
    command::commands(call.library(), &request)
}

pub fn questions(call: &Call, _: api::ListQuestions) -> Result<Questions> {
    Ok(Questions { questions: questions::open_questions(call.library())? })
}

pub fn answer(call: &Call, request: api::AnswerQuestion) -> Result<Question> {
    questions::answer(call.library(), request.question, request.answer, call.options.dry_run)
}
