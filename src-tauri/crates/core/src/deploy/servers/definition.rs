//! `mcp-server.json`: the file that makes a skill a server.

use super::launches;
use super::records::{ServerApproval, digest_key};
use super::wanted::OWN;
use crate::Result;
use crate::api::{Code, Problem, ServerLaunch, unless_damaged};
use crate::deploy::folders::wanted::Target;
use crate::library::{Library, drafts};
use crate::storage::{files, jsonc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use skillyard_skill::{Quotable, decode, link_name};

pub const SERVER_FILE: &str = "mcp-server.json";

const FORMAT: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Definition {
    /// Also tells the file from others of its name.
    skillyard_server: u32,
    pub launch: ServerLaunch,
    pub tools: Vec<Tool>,
    /// Seen and not chosen, so they do not count as new.
    #[serde(default)]
    pub declined: Vec<String>,
}

/// A tool's definition, as the protocol spells it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Tool(pub Value);

impl Tool {
    pub fn name(&self) -> &str {
        self.0["name"].as_str().unwrap_or_default()
    }

    pub fn description(&self) -> &str {
        self.0["description"].as_str().or(self.0["title"].as_str()).unwrap_or_default()
    }

    pub fn writes(&self) -> bool {
        self.0["annotations"]["readOnlyHint"] != true
    }

    pub fn is_safe_to_repeat(&self) -> bool {
        !self.writes() || self.0["annotations"]["idempotentHint"] == true
    }

    pub fn is_destructive(&self) -> bool {
        self.writes() && self.0["annotations"]["destructiveHint"] != false
    }
}

impl Definition {
    pub fn new(launch: ServerLaunch, tools: Vec<Tool>) -> Self {
        Self { skillyard_server: FORMAT, launch, tools, declined: Vec::new() }
    }

    /// None if the file is something else that happens to have this name.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Option<Self>> {
        let text = decode(bytes).valid().unwrap_or_default();
        if is_foreign(&text) {
            return Ok(None);
        }
        let message = phrase!("{file} of {name} cannot be read: {cause}.");
        let hint =
            phrase!("Fix it, or go back to an earlier version. Agents do not get the server from this one.");
        let cause = match serde_json::from_str::<Self>(&text) {
            Ok(definition) if definition.skillyard_server <= FORMAT => return Ok(Some(definition)),
            Ok(_) => phrase!("it was written by a newer Skillyard").quote(),
            Err(cause) => cause.quote(),
        };
        Err(problem!(Code::InvalidServer, message, hint, file = SERVER_FILE, name = name, cause = cause)
            .about(name)
            .into())
    }

    pub fn text(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    /// The same however the file is laid out.
    pub fn digest(&self) -> String {
        let mut approved = serde_json::json!([self.launch, self.tools]);
        approved.sort_all_objects();
        format!("{:x}", Sha256::digest(approved.to_string()))
    }

    pub fn tool(&self, name: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.name() == name)
    }

    pub fn is_approved(&self, library: &Library, name: &str) -> Result<bool> {
        Ok(library.state.get::<ServerApproval>(&digest_key(name, &self.digest()))?.is_some())
    }

    pub fn of(library: &Library, name: &str, target: &Target) -> Result<Option<Self>> {
        let bytes = match target {
            Target::Version(version) => {
                unless_damaged(library.repo.root_file(&version.tree, SERVER_FILE))?.unwrap_or_default()
            }
            Target::Draft => files::read_up_to(
                &drafts::folder(library, name).join(SERVER_FILE),
                skillyard_skill::MAX_SKILL_FILE_BYTES,
            )
            .unwrap_or_default(),
        };
        if bytes.is_empty() { Ok(None) } else { Self::parse(name, &bytes) }
    }
}

/// Only sound JSON that says something else is another program's. Anything less may be ours, damaged.
fn is_foreign(text: &str) -> bool {
    let value = jsonc::read(text.as_bytes()).ok();
    let fields = value.as_ref().and_then(Value::as_object).filter(|fields| !fields.is_empty());
    fields
        .is_some_and(|it| !["skillyard_server", "launch", "declined"].iter().any(|key| it.contains_key(*key)))
}

/// What would keep a skill with this file from being a server.
pub fn lint(name: &str, bytes: &[u8]) -> Option<Problem> {
    let checked =
        Definition::parse(name, bytes).and_then(|it| it.map_or(Ok(()), |it| launches::validate(&it.launch)));
    Some(checked.err()?.into_problem())
}

/// The server that a version stands for, if it is one and may run here.
pub fn approved(library: &Library, name: &str, target: &Target) -> Result<Option<Definition>> {
    match Definition::of(library, name, target) {
        Ok(Some(definition)) if definition.is_approved(library, name)? => Ok(Some(definition)),
        _ => Ok(None),
    }
}

/// Codex takes no other characters in a server's name.
pub fn server_name(typed: &str) -> Result<String> {
    match link_name(typed) {
        Some(name) if name.is_ascii() && name != OWN => Ok(name),
        _ => refuse!(
            Code::InvalidName,
            "\"{name}\" cannot be the name of a server.",
            "Use the letters a to z, digits and hyphens, and not \"skillyard\".",
            name = typed,
        ),
    }
}
