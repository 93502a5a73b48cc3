//! Where each agent keeps its MCP servers, and how it spells one.

use crate::Config;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const AGENTS: [&str; 5] =
    [FORMATS[0].agent, FORMATS[1].agent, FORMATS[2].agent, FORMATS[3].agent, FORMATS[4].agent];

pub const CODEX: &Format = &FORMATS[1];

pub struct Format {
    pub agent: &'static str,
    pub section: &'static str,
    /// The variable that moves the user's file, what it stands for if unset, and the file below that.
    global: (&'static str, &'static str, &'static str),
    project: &'static str,
}

const FORMATS: [Format; 5] = [
    Format {
        agent: "claude-code",
        section: "mcpServers",
        global: ("CLAUDE_CONFIG_DIR", "", ".claude.json"),
        project: ".mcp.json",
    },
    Format {
        agent: "codex",
        section: "mcp_servers",
        global: ("CODEX_HOME", ".codex", "config.toml"),
        project: ".codex/config.toml",
    },
    Format {
        agent: "gemini-cli",
        section: "mcpServers",
        global: ("GEMINI_CLI_HOME", "", ".gemini/settings.json"),
        project: ".gemini/settings.json",
    },
    Format {
        agent: "opencode",
        section: "mcp",
        global: ("XDG_CONFIG_HOME", ".config", "opencode/opencode.json"),
        project: "opencode.json",
    },
    Format {
        agent: "cursor",
        section: "mcpServers",
        global: ("", "", ".cursor/mcp.json"),
        project: ".cursor/mcp.json",
    },
];

/// What Skillyard needs to find its library, the keyring and the network. Codex passes on none unasked.
const NEEDED: [&str; 9] = [
    "SKILLYARD_HOME",
    "XDG_DATA_HOME",
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
    "HTTPS_PROXY",
    "https_proxy",
    "NO_PROXY",
    "no_proxy",
    "SSL_CERT_FILE",
];

pub fn format_of(agent: &str) -> Option<&'static Format> {
    FORMATS.iter().find(|format| format.agent == agent)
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
    pub fn is_toml(&self) -> bool {
        self.project.ends_with(".toml")
    }

    /// `moved` has the variables that move agents' folders.
    pub fn path(&self, config: &Config, moved: &BTreeMap<String, String>, project: Option<&Path>) -> PathBuf {
        let (variable, usual, file) = self.global;
        let path = match project {
            Some(project) => project.join(self.project),
            None => moved.get(variable).map_or(config.user_home.join(usual), PathBuf::from).join(file),
        };
        let with_comments = path.with_extension("jsonc");
        if self.agent == "opencode" && with_comments.exists() { with_comments } else { path }
    }

    /// Gemini CLI gets no `$TOKEN`: it would write the token itself back when it next saves its settings.
    pub fn entry(&self, command: &Command) -> Value {
        let Command { program, arguments, home, forwarded } = command;
        let mut entry = match self.agent {
            "codex" => {
                let names: Vec<_> = NEEDED.into_iter().chain(forwarded.iter().map(String::as_str)).collect();
                json!({ "command": program, "args": arguments, "env_vars": names })
            }
            "gemini-cli" => json!({ "command": program, "args": arguments }),
            "opencode" => {
                json!({ "type": "local", "command": ([program].into_iter().chain(arguments).collect::<Vec<_>>()) })
            }
            _ => json!({ "type": "stdio", "command": program, "args": arguments }),
        };
        if let Some(home) = home {
            entry[if self.agent == "opencode" { "environment" } else { "env" }] =
                json!({ "SKILLYARD_HOME": home });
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
