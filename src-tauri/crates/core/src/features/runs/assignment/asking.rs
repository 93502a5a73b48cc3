//! An agent puts a question to the user, and waits.

use super::Assignment;
use crate::api::{Code, Problem, Question, WaitingWrite};
use crate::deploy::runs::records::{self, Asked, Reply};
use crate::features::runs::YES;
use crate::features::runs::questions::LONGEST_WAIT;
use crate::storage::state::{Mark, Record};
use crate::{Error, Result};
use serde_json::{Map, Value, json};
use std::time::{Duration, Instant};

/// The arguments to call a tool with, or what to tell the agent instead.
pub type Cleared = Result<Map<String, Value>, Problem>;

impl Assignment {
    /// Blocks until the user allows, changes or refuses a write. No answer means no.
    pub fn clear_write(
        &self,
        tool: &str,
        arguments: Map<String, Value>,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<Cleared> {
        let oversight = self.oversight()?;
        if oversight.allowed.contains(tool) {
            return Ok(Ok(arguments));
        }
        let shown = self.secrets.hide_in(&arguments)?;
        let number = self.called(tool, &Value::Object(arguments.clone()))?;
        let write = WaitingWrite { tool: tool.to_owned(), arguments: serde_json::to_string_pretty(&shown)? };
        let wait = Duration::from_secs(oversight.wait_seconds);
        let refused =
            |message| problem!(Code::WriteRefused, message, "Do not try it another way.", tool = tool);
        let cleared =
            match self.put_to_user(&format!("Allow {tool}?"), &[], Some(write), wait, is_cancelled)? {
                Reply::Answered(answer) if answer == YES => Ok(arguments),
                Reply::Answered(changed) => {
                    let mut changed: Map<String, Value> = serde_json::from_str(&changed)?;
                    // What the user left as it was shown keeps the secret that was blanked in it.
                    for (key, value) in
                        changed.iter_mut().filter(|(key, value)| shown.get(*key) == Some(value))
                    {
                        *value = arguments[key].clone();
                    }
                    Ok(changed)
                }
                Reply::Declined => Err(refused(phrase!("The user refused this call of {tool}."))),
                _ if oversight.is_unattended => {
                    Err(refused(phrase!("{tool} is not allowed in this unattended run.")))
                }
                _ => {
                    Err(refused(phrase!("Nobody approved this call of {tool} in time, so it was not made.")))
                }
            };
        let allowed = cleared.as_ref().map(|arguments| json!({ "allowed": arguments }));
        self.answered(number, allowed.as_ref().map_err(|problem| problem.message.as_str()))?;
        Ok(cleared)
    }

    /// Blocks until there is a reply, for an hour at most.
    pub fn ask(
        &self,
        text: &str,
        options: &[String],
        wait: Duration,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<Reply> {
        self.put_to_user(text, options, None, wait, is_cancelled)
    }

    fn put_to_user(
        &self,
        text: &str,
        options: &[String],
        write: Option<WaitingWrite>,
        wait: Duration,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<Reply> {
        if self.oversight()?.is_unattended {
            return Ok(Reply::Unanswered);
        }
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
            let question = Question { id, run: run.id, agent, project_id, stage, text, options, write };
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
