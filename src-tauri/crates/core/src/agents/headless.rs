//! Starting an agent on one prompt, with the user's login and only chosen skills, and reading what it then does.

use super::AgentEnvironment;
use crate::Result;
use crate::api::{Code, RunStep};
use crate::storage::{files, jsonc};
use serde_json::{Map, Value, json};
use skillyard_skill::Phrase;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Skillyard's own MCP server would show the agent every version, and the expected answers.
pub const OWN_SERVER: &str = "skillyard";

#[derive(Debug)]
pub struct Headless {
    /// Where it finds skills in the folder that it works in.
    pub skills_folder: &'static str,
    /// The prompt goes to its standard input.
    pub launch: fn(&Errand) -> Result<Launch>,
    /// Takes in one line of its output.
    pub read: fn(&Value, &mut Account),
    /// What limits a task there.
    pub limits: fn() -> Phrase,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Liberty {
    /// It has no tools.
    Answer,
    /// It can look around and ask for a skill, and changes nothing.
    Choose,
    /// It can write in its folder, and run what its sandbox and the user's rules allow.
    Work,
}

pub struct Errand<'a> {
    pub environment: &'a AgentEnvironment,
    pub liberty: Liberty,
    /// An empty folder for its settings, which only the user can read.
    pub private: &'a Path,
    /// The skill under test.
    pub skill: &'a str,
    pub with_builtins: bool,
    pub with_servers: bool,
    /// Each `SKILL.md` that it would find outside its folder.
    pub global_skills: &'a [PathBuf],
    /// Folders that it must not read.
    pub closed: &'a [PathBuf],
}

#[derive(Default)]
pub struct Launch {
    pub arguments: Vec<String>,
    pub variables: Vec<(&'static str, OsString)>,
    /// By its settings, for an agent whose output names none.
    pub model: Option<String>,
}

/// What has happened so far.
#[derive(Default)]
pub struct Account {
    pub model: Option<String>,
    pub steps: Vec<RunStep>,
    pub tokens: Option<u64>,
    pub refused: usize,
    pub error: Option<String>,
    pub is_finished: bool,
    step_by_id: HashMap<String, usize>,
}

impl Account {
    pub fn said(&mut self, text: &str) {
        match self.steps.last_mut() {
            Some(step) if step.tool.is_none() => step.output.push_str(text),
            _ => self.steps.push(RunStep { output: text.to_owned(), ..RunStep::default() }),
        }
    }

    /// `skill` is given for the agent's own tool for skills. Reading a `SKILL.md` loads one too.
    pub fn called(&mut self, id: &str, tool: &str, input: &Value, skill: Option<&str>) {
        if self.step_by_id.contains_key(id) {
            return;
        }
        let input = input.as_str().map_or_else(|| input.to_string(), String::from);
        let read = pattern!(r#"skills[/\\]+(?:\.system[/\\]+)?([^/\\\s'"*]+)"#).captures(&input);
        let is_reading =
            input.contains(skillyard_skill::SKILL_FILE) && matches!(family_of(tool), "read" | "shell");
        let skill = skill.map(String::from).or(read.filter(|_| is_reading).map(|found| found[1].to_owned()));
        self.step_by_id.insert(id.to_owned(), self.steps.len());
        self.steps.push(RunStep { tool: Some(tool.to_owned()), skill, input, ..RunStep::default() });
    }

    pub fn answered(&mut self, id: &str, output: &str, failed: bool) {
        if let Some(&at) = self.step_by_id.get(id) {
            self.steps[at].output = output.to_owned();
            self.steps[at].failed = failed;
        }
    }

    pub fn answer(&self) -> &str {
        self.steps.iter().rfind(|step| step.tool.is_none()).map_or("", |step| step.output.trim())
    }
}

/// One name for the tools that do the same in each agent.
pub fn family_of(tool: &str) -> &str {
    match tool.to_lowercase().as_str() {
        "bash" | "powershell" | "run_shell_command" | "command_execution" => "shell",
        "read" | "read_file" | "read_many_files" => "read",
        "write" | "edit" | "write_file" | "replace" | "apply_patch" | "file_change" => "write",
        "websearch" | "webfetch" | "web_search" | "web_fetch" | "google_web_search" => "web",
        _ => tool,
    }
}

pub fn sum_of(counts: &Value, keys: &[&str]) -> u64 {
    keys.iter().filter_map(|key| counts.pointer(key)?.as_u64()).sum()
}

/// A settings file of the user's, without these keys. Going without it could lose their login or their rules.
pub fn settings_without(file: &Path, keys: &[&str]) -> Result<Value> {
    if !file.exists() {
        return Ok(json!({}));
    }
    let bytes = files::read_settings(file)?;
    let mut settings = if bytes.trim_ascii().is_empty() { Ok(json!({})) } else { jsonc::read(&bytes) }
        .map_err(|cause| {
            let hint = phrase!("Fix it: the agent is started with a copy of it.");
            problem!(
                Code::UnreadableSettings,
                "{path} cannot be read: {cause}.",
                hint,
                path = file.display(),
                cause = cause
            )
            .at(file)
        })?;
    object_in(&mut settings).retain(|key, _| !keys.contains(&key.as_str()));
    Ok(settings)
}

/// Anything else becomes an empty object.
pub fn object_in(value: &mut Value) -> &mut Map<String, Value> {
    if !value.is_object() {
        *value = json!({});
    }
    value.as_object_mut().expect("it was just made one")
}

/// The object under a key, which is made if need be.
pub fn section<'a>(settings: &'a mut Value, key: &str) -> &'a mut Map<String, Value> {
    object_in(&mut settings[key])
}

/// Fills `to` with copies of the files in `from`, so that the agent changes none, and with links to its folders.
pub fn mirror(from: &Path, to: &Path, except: &[&str]) -> Result<()> {
    fs_err::create_dir_all(to)?;
    for child in files::children(from) {
        let Some(name) = child.file_name().filter(|name| except.iter().all(|it| name != it)) else {
            continue;
        };
        if child.is_dir() {
            files::link_folder(&child, &to.join(name))?;
        } else if child.is_file() && fs_err::File::open(&child).is_ok() {
            fs_err::copy(&child, to.join(name))?;
        }
    }
    Ok(())
}
