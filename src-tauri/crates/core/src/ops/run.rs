//! Looking at runs, and answering their questions. Starting one is no operation: see [`crate::run`].

use crate::api::{self, Question, Questions, RunCommands, RunDetail};
use crate::{Call, Result, run};

pub fn get(call: &Call, request: api::GetRun) -> Result<RunDetail> {
    call.run_detail(request.run)
}

pub fn commands(call: &Call, request: api::GetRunCommands) -> Result<RunCommands> {
    run::commands(call, &request.project, request.stage.as_deref())
}

pub fn questions(call: &Call, _: api::ListQuestions) -> Result<Questions> {
    Ok(Questions { questions: call.open_questions()? })
}

pub fn answer(call: &Call, request: api::AnswerQuestion) -> Result<Question> {
    call.answer(request.question, request.answer, call.options.dry_run)
}
