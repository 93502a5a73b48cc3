//! An agent puts a question to the user, and waits.

use super::Assignment;
use crate::api::Question;
use crate::deploy::runs::records::{self, Asked, Reply};
use crate::features::runs::questions::LONGEST_WAIT;
use crate::storage::state::{Mark, Record};
use crate::{Error, Result};
use std::time::{Duration, Instant};

impl Assignment {
    /// Blocks until there is a reply, for an hour at most.
    pub fn ask(
        &self,
        text: &str,
        options: &[String],
        wait: Duration,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<Reply> {
        let state = &self.library.state;
        let wait = wait.min(LONGEST_WAIT);
        let deadline = Instant::now() + wait;
        let lapses = (self.library.config.clock)() + wait.as_secs() as i64;
        let asked = records::keep_books(&self.library, || {
            let run = self.running()?.run;
            let id = state.get::<Mark>(LAST_NUMBER)?.and_then(|it| it.value.parse().ok()).unwrap_or(0) + 1;
            state.put_unlogged(&Mark { key: LAST_NUMBER.to_owned(), value: format!("{id}") })?;
            let text = self.for_the_record(text);
            let options = options.iter().map(|option| self.for_the_record(option)).collect();
            let agent = run.agent;
            let project_id = run.project_id;
            let stage = run.stage;
            let question = Question { id, run: run.id, agent, project_id, stage, text, options };
            let asked = Asked { run: run.id.to_string(), question, lapses, reply: None };
            state.put_unlogged(&asked)?;
            Ok(asked)
        })?;
        let reply = || Ok::<_, Error>(state.get::<Asked>(&asked.key())?.and_then(|it| it.reply));
        while reply()?.is_none() && Instant::now() < deadline && !is_cancelled() && self.is_running()? {
            std::thread::sleep(LOOK_EVERY);
        }
        // Once more as it is withdrawn, so that no answer is accepted and then lost.
        records::keep_books(&self.library, || {
            let without =
                if is_cancelled() || !self.is_running()? { Reply::Cancelled } else { Reply::Unanswered };
            let reply = reply()?.unwrap_or(without);
            state.delete_unlogged(&asked)?;
            Ok(reply)
        })
    }
}

const LOOK_EVERY: Duration = Duration::from_millis(100);

/// No number is given out twice, so that a late answer never goes to another question.
const LAST_NUMBER: &str = "last_question";
