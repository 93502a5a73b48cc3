//! What a running agent asks the user. The question waits in the state, where any front end can answer it.

use super::Assignment;
use super::live::is_alive;
use crate::api::Question;
use crate::state::{Mark, Record};
use crate::{Result, Yard};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

pub const LONGEST_WAIT: Duration = Duration::from_secs(3600);
const LOOK_EVERY: Duration = Duration::from_millis(100);
/// No number is given out twice, so that a late answer never goes to another question.
const LAST_NUMBER: &str = "last_question";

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
struct Asked {
    run: String,
    question: Question,
    /// Seconds since 1970. Whoever asked may be killed before it can take the question back.
    lapses: i64,
    reply: Option<Reply>,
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

impl Assignment {
    /// Blocks until there is a reply, for an hour at most.
    pub fn ask(
        &self,
        text: &str,
        options: &[String],
        wait: Duration,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<Reply> {
        let (state, wait) = (&self.yard.state, wait.min(LONGEST_WAIT));
        let (deadline, lapses) = (Instant::now() + wait, (self.yard.config.clock)() + wait.as_secs() as i64);
        let asked = self.yard.keep_books(|| {
            let run = self.running()?.run;
            let id = state.get::<Mark>(LAST_NUMBER)?.and_then(|it| it.value.parse().ok()).unwrap_or(0) + 1;
            state.put_unlogged(&Mark { key: LAST_NUMBER.to_owned(), value: format!("{id}") })?;
            let text = self.for_the_record(text);
            let options = options.iter().map(|option| self.for_the_record(option)).collect();
            let (agent, project_id, stage) = (run.agent, run.project_id, run.stage);
            let question = Question { id, run: run.id, agent, project_id, stage, text, options };
            let asked = Asked { run: run.id.to_string(), question, lapses, reply: None };
            state.put_unlogged(&asked)?;
            Ok(asked)
        })?;
        let reply = || Ok::<_, crate::Error>(state.get::<Asked>(&asked.key())?.and_then(|it| it.reply));
        while reply()?.is_none() && Instant::now() < deadline && !is_cancelled() && self.is_running()? {
            std::thread::sleep(LOOK_EVERY);
        }
        // Once more as it is withdrawn, so that no answer is accepted and then lost.
        self.yard.keep_books(|| {
            let without =
                if is_cancelled() || !self.is_running()? { Reply::Cancelled } else { Reply::Unanswered };
            let reply = reply()?.unwrap_or(without);
            state.delete_unlogged(&asked)?;
            Ok(reply)
        })
    }
}

impl Yard {
    /// Oldest first.
    pub(crate) fn open_questions(&self) -> Result<Vec<Question>> {
        Ok(self.unanswered()?.into_iter().map(|asked| asked.question).collect())
    }

    fn unanswered(&self) -> Result<Vec<Asked>> {
        let (mut all, now) = (self.state.all::<Asked>()?, (self.config.clock)());
        all.retain(|it| it.reply.is_none() && it.lapses >= now && is_alive(&self.config, it.question.run));
        Ok(all)
    }

    /// Without an answer, declines. An option may be given by its number.
    pub(crate) fn answer(&self, id: i64, answer: Option<String>, dry_run: bool) -> Result<Question> {
        self.keep_books(|| {
            let Some(mut asked) = self.unanswered()?.into_iter().find(|it| it.question.id == id) else {
                let hint = "It was answered, the agent stopped waiting, or its run ended.";
                refuse!("unknown_question", "Question {id} is not waiting for an answer.", hint, id = id);
            };
            let reply = answer.map(|answer| among(&asked.question.options, answer)).transpose()?;
            if !dry_run {
                asked.reply = Some(reply.map_or(Reply::Declined, Reply::Answered));
                self.state.put_unlogged(&asked)?;
            }
            Ok(asked.question)
        })
    }

    pub(super) fn drop_questions(&self, run: i64) -> Result<()> {
        self.state.named::<Asked>(&run.to_string())?.iter().try_for_each(|it| self.state.delete_unlogged(it))
    }
}

fn among(options: &[String], answer: String) -> Result<String> {
    if options.is_empty() || options.contains(&answer) {
        return Ok(answer);
    }
    let numbered = answer.parse::<usize>().ok().and_then(|number| options.get(number.checked_sub(1)?));
    numbered.cloned().ok_or_else(|| {
        let (message, hint) = ("\"{answer}\" is not one of the choices.", "They are {options}.");
        problem!("invalid_answer", message, hint, answer = answer, options = options.join(", ")).into()
    })
}
