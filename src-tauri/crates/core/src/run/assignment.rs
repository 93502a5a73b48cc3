//! A run as its agent sees it: the task, the assets, and a record of each use of the tools.

use super::blanking::Blanking;
use super::records::{CallRecord, RunRecord};
use super::{AssetContent, assets};
use crate::api::{Asset, Run, RunCall, RunState, Task, TaskStatus};
use crate::manifest::is_valid_id;
use crate::{Config, Result, Yard};
use serde_json::Value;
use std::collections::BTreeMap;

/// Of a task's outputs, as JSON. Later stages get them in their prompts.
const LARGEST_OUTPUTS: usize = 256 << 10;
/// In characters, of a note, and of a call's arguments or result in the record.
const LONGEST_TEXT: usize = 8_000;

pub struct Assignment {
    pub(super) yard: Yard,
    pub(super) id: i64,
    pub(super) secrets: Blanking,
}

impl Assignment {
    /// Refused unless the run is going on.
    pub fn open(config: Config, id: i64) -> Result<Self> {
        let mut assignment = Self { yard: Yard::open(config)?, id, secrets: Blanking::default() };
        assignment.yard.run_record(id)?;
        assignment.running()?;
        assignment.secrets = Blanking::load(&assignment.yard.config, id)?;
        Ok(assignment)
    }

    pub(super) fn is_running(&self) -> Result<bool> {
        Ok(self.yard.logged_run(self.id)?.is_some_and(|run| run.state == RunState::Running))
    }

    pub(super) fn running(&self) -> Result<RunRecord> {
        if !self.is_running()? {
            let hint = "These tools work only during `skillyard run`.";
            refuse!("run_ended", "Run {id} has ended.", hint, id = self.id);
        }
        self.yard.run_record(self.id)
    }

    pub fn task(&self) -> Result<(Run, Task)> {
        Ok((self.running()?.run, self.yard.task_record(self.id)?.task))
    }

    /// Outputs are added to those that there are; null takes one away.
    pub fn update(
        &self,
        status: Option<TaskStatus>,
        note: Option<&str>,
        outputs: BTreeMap<String, Value>,
    ) -> Result<()> {
        if let Some(name) = outputs.keys().find(|name| !is_valid_id(name)) {
            let hint = "Use letters, digits, - and _, so that a later stage's goal can name it.";
            refuse!("invalid_output", "\"{name}\" cannot be an output's name.", hint, name = name);
        }
        self.yard.keep_books(|| {
            let (mut record, mut kept) = (self.running()?, self.yard.task_record(self.id)?);
            record.run.status = status.or(record.run.status);
            kept.task.note = note.map_or(kept.task.note, |note| self.for_the_record(note));
            kept.task.outputs.extend(self.secrets.hide_in(&outputs)?);
            kept.task.outputs.retain(|_, value| !value.is_null());
            if serde_json::to_string(&kept.task.outputs)?.len() > LARGEST_OUTPUTS {
                let hint = "Write long results to a file in the project, and give its path.";
                let message = "The outputs would be larger than {limit} KiB, so nothing was changed.";
                refuse!("outputs_too_large", message, hint, limit = LARGEST_OUTPUTS >> 10);
            }
            self.yard.state.put_unlogged(&record)?;
            self.yard.state.put_unlogged(&kept)
        })
    }

    /// `offset` counts the characters of a text.
    pub fn asset(&self, name: &str, offset: usize) -> Result<(Asset, AssetContent)> {
        assets::read(&self.yard.config, self.id, &self.task()?.1.assets, name, offset)
    }

    /// Notes that a tool was called, and gives the call's number.
    pub fn called(&self, tool: &str, arguments: &Value) -> Result<usize> {
        let (time, arguments) = ((self.yard.config.clock)(), self.json_for_the_record(arguments)?);
        let call = RunCall { time, tool: tool.to_owned(), arguments, result: None, failed: false };
        self.yard.keep_books(|| {
            let mut record = self.running()?;
            record.run.call_count += 1;
            let number = record.run.call_count;
            self.yard.state.put_unlogged(&record)?;
            self.yard.state.put_unlogged(&CallRecord { run: self.id.to_string(), number, call })?;
            Ok(number)
        })
    }

    pub fn answered(&self, number: usize, result: Result<&Value, &str>) -> Result<()> {
        let text =
            result.map_or_else(|error| Ok(self.for_the_record(error)), |it| self.json_for_the_record(it))?;
        self.yard.keep_books(|| {
            let record =
                self.yard.state.get::<CallRecord>(&CallRecord::key_of(&self.id.to_string(), number))?;
            let Some(mut record) = record.filter(|it| it.call.result.is_none()) else { return Ok(()) };
            (record.call.result, record.call.failed) = (Some(text), result.is_err());
            self.yard.state.put_unlogged(&record)
        })
    }

    fn json_for_the_record(&self, value: &Value) -> Result<String> {
        Ok(self.for_the_record(&self.secrets.hide_in(value)?.to_string()))
    }

    pub(super) fn for_the_record(&self, text: &str) -> String {
        let text = self.secrets.hide(text);
        match text.char_indices().nth(LONGEST_TEXT) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text,
        }
    }
}
