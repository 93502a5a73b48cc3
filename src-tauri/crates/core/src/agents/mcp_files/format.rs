//! Where an agent keeps its MCP servers, and how it spells one.

use crate::Config;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct Format {
    pub agent: &'static str,
    pub section: &'static str,
    /// The variable that moves the user's file.
    pub home_variable: &'static str,
    /// What that stands for if it is unset, in the home folder.
    pub usual_home: &'static str,
    /// The user's file, below that.
    pub global: &'static str,
    pub project: &'static str,
    /// A `.jsonc` beside either file is read in its place.
    pub prefers_jsonc: bool,
    /// What stands for the project in an argument, if it does not start servers there.
    pub project_placeholder: Option<&'static str>,
    pub variables_key: &'static str,
    /// An entry without its variables.
    pub launch: fn(&Command) -> Value,
}

pub struct Command {
    pub program: String,
    pub arguments: Vec<String>,
    /// Skillyard's home, if the entry has to name it.
    pub home: Option<String>,
    /// The variables that may hold its tokens. Only their names are written.
    pub forwarded: Vec<String>,
}

impl Format {
    pub const USUAL: Self = Self {
        agent: "",
        section: "mcpServers",
        home_variable: "",
        usual_home: "",
        global: "",
        project: "",
        prefers_jsonc: false,
        project_placeholder: None,
        variables_key: "env",
        launch: |command| json!({ "type": "stdio", "command": command.program, "args": command.arguments }),
    };

    pub fn is_toml(&self) -> bool {
        self.project.ends_with(".toml")
    }

    /// `moved` has the variables that move agents' folders.
    pub fn path(&self, config: &Config, moved: &BTreeMap<String, String>, project: Option<&Path>) -> PathBuf {
        let home =
            moved.get(self.home_variable).map_or(config.user_home.join(self.usual_home), PathBuf::from);
        let path = match project {
            Some(project) => project.join(self.project),
            None => home.join(self.global),
        };
        let with_comments = path.with_extension("jsonc");
        if self.prefers_jsonc && with_comments.exists() { with_comments } else { path }
    }

    pub fn entry(&self, command: &Command) -> Value {
        let mut entry = (self.launch)(command);
        if let Some(home) = &command.home {
            entry[self.variables_key] = json!({ "SKILLYARD_HOME": home });
        }
        entry
    }

    /// The program and its arguments.
    pub fn words<'a>(&self, entry: &'a Value) -> Vec<&'a str> {
        let list = |value: &'a Value| value.as_array().into_iter().flatten().filter_map(Value::as_str);
        entry["command"]
            .as_str()
            .into_iter()
            .chain(list(&entry["command"]))
            .chain(list(&entry["args"]))
            .collect()
    }
}
