//! A run as its agent sees it: the task, the assets, and a record of each use of the tools.

mod asking;
mod drawing;

pub use asking::Cleared;

use super::assets::{self, AssetContent};
use super::blanking::Blanking;
use crate::Result;
use crate::api::{Asset, Code, Run, RunCall, RunState, Task, TaskStatus};
use crate::deploy::runs::records::{self, CallRecord, Oversight, RunRecord};
use crate::library::Library;
use crate::storage::manifest::is_valid_id;
use serde_json::Value;
use std::collections::BTreeMap;

/// Of a task's outputs, as JSON. Later stages get them in their prompts.
const LARGEST_OUTPUTS: usize = 256 << 10;

/// In characters, of a note, and of a call's arguments or result in the record.
const LONGEST_TEXT: usize = 8_000;

pub struct Assignment {
    pub(super) library: Library,
    pub(super) id: i64,
    pub(super) secrets: Blanking,
}

impl Assignment {
    /// Refused unless the run is going on.
    pub fn open(library: impl Into<Library>, id: i64) -> Result<Self> {
        let mut assignment = Self { library: library.into(), id, secrets: Blanking::default() };
        records::run_record(&assignment.library, id)?;
        assignment.running()?;
        assignment.secrets = Blanking::load(&assignment.library.config, id)?;
        Ok(assignment)
    }

    pub(super) fn is_running(&self) -> Result<bool> {
        Ok(records::logged_run(&self.library, self.id)?.is_some_and(|run| run.state == RunState::Running))
    }

    pub(super) fn running(&self) -> Result<RunRecord> {
        if !self.is_running()? {
            let hint = phrase!("These tools work only during `skillyard run`.");
            refuse!(Code::RunEnded, "Run {id} has ended.", hint, id = self.id);
        }
        records::run_record(&self.library, self.id)
    }

    pub fn oversight(&self) -> Result<Oversight> {
        Ok(self.running()?.oversight)
    }

    pub fn task(&self) -> Result<(Run, Task)> {
        Ok((self.running()?.run, records::task_record(&self.library, self.id)?.task))
    }

    /// Outputs are added to those that there are; null takes one away.
    pub fn update(
        &self,
        status: Option<TaskStatus>,
        note: Option<&str>,
        outputs: BTreeMap<String, Value>,
    ) -> Result<()> {
        if let Some(name) = outputs.keys().find(|name| !is_valid_id(name)) {
            let hint = phrase!("Use letters, digits, - and _, so that a later stage's goal can name it.");
            refuse!(Code::InvalidOutput, "\"{name}\" cannot be an output's name.", hint, name = name);
        }
        records::keep_books(&self.library, || {
            let mut record = self.running()?;
            let mut kept = records::task_record(&self.library, self.id)?;
            record.run.status = status.or(record.run.status);
            kept.task.note = note.map_or(kept.task.note, |note| self.for_the_record(note));
            kept.task.outputs.extend(self.secrets.hide_in(&outputs)?);
            kept.task.outputs.retain(|_, value| !value.is_null());
            if serde_json::to_string(&kept.task.outputs)?.len() > LARGEST_OUTPUTS {
                let hint = phrase!("Write long results to a file in the project, and give its path.");
                let message =
                    phrase!("The outputs would be larger than {limit} KiB, so nothing was changed.");
                refuse!(Code::OutputsTooLarge, message, hint, limit = LARGEST_OUTPUTS >> 10);
            }
            self.library.state.put_unlogged(&record)?;
            self.library.state.put_unlogged(&kept)
        })
    }

    /// `offset` counts the characters of a text.
    pub fn asset(&self, name: &str, offset: usize) -> Result<(Asset, AssetContent)> {
        assets::read(&self.library.config, self.id, &self.task()?.1.assets, name, offset)
    }

    /// Notes that a tool was called, and gives the call's number.
    pub fn called(&self, tool: &str, arguments: &Value) -> Result<usize> {
        let time = (self.library.config.clock)();
        let arguments = self.json_for_the_record(arguments)?;
        let call = RunCall { time, tool: tool.to_owned(), arguments, result: None, failed: false };
        records::keep_books(&self.library, || {
            let mut record = self.running()?;
            record.run.call_count += 1;
            let number = record.run.call_count;
            self.library.state.put_unlogged(&record)?;
            self.library.state.put_unlogged(&CallRecord { run: self.id.to_string(), number, call })?;
            Ok(number)
        })
    }

    pub fn answered(&self, number: usize, result: Result<&Value, &str>) -> Result<()> {
        let text =
            result.map_or_else(|error| Ok(self.for_the_record(error)), |it| self.json_for_the_record(it))?;
        records::keep_books(&self.library, || {
            let record =
                self.library.state.get::<CallRecord>(&CallRecord::key_of(&self.id.to_string(), number))?;
            let Some(mut record) = record.filter(|it| it.call.result.is_none()) else { return Ok(()) };
            (record.call.result, record.call.failed) = (Some(text), result.is_err());
            self.library.state.put_unlogged(&record)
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
