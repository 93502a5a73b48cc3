//! What an agent's own records say of its use of skills.

pub mod rows;

use super::AgentEnvironment;
use crate::Result;
use crate::storage::tally::{Cursor, Manner, Use};
use serde_json::Value;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

#[derive(Debug)]
pub struct Transcripts {
    pub folders: fn(&AgentEnvironment) -> Vec<PathBuf>,
    pub is_record: fn(&Path) -> bool,
    /// How deep in those folders records lie.
    pub depth: usize,
    /// Reads on from the cursor, and moves it. Unless it then `is_at_end`, there is more to read.
    pub read: fn(&Path, &mut Cursor) -> Result<Vec<Sighting>>,
    pub exchange: fn(&Use) -> Result<Exchange>,
}

impl Transcripts {
    /// With the folders that cannot be looked into.
    pub fn records(&self, environment: &AgentEnvironment) -> (Vec<PathBuf>, Vec<walkdir::Error>) {
        let mut records = Vec::new();
        let mut closed = Vec::new();
        for entry in
            (self.folders)(environment).into_iter().flat_map(|it| WalkDir::new(it).max_depth(self.depth))
        {
            match entry {
                Ok(entry) if entry.file_type().is_file() && (self.is_record)(entry.path()) => {
                    records.push(entry.into_path())
                }
                Err(error) if error.io_error().is_some_and(|it| it.kind() != ErrorKind::NotFound) => {
                    closed.push(error)
                }
                _ => {}
            }
        }
        (records, closed)
    }
}

pub enum Sighting {
    Call(Call),
    /// More about the call with this id. Its other fields are empty unless they are news.
    Sequel(Call),
    /// A session wrote to a skill's `SKILL.md`.
    Edit {
        session: String,
        skill: String,
    },
}

#[derive(Default)]
pub struct Call {
    pub facts: Use,
    /// The skill's folder, as the agent found it.
    pub folder: Option<PathBuf>,
    /// The lines of the skill that the model was given, each as its [`fingerprint`].
    pub lines: Vec<u64>,
    /// These two are shown, and never stored.
    pub arguments: Option<String>,
    pub error: Option<String>,
}

/// What was said around one call.
#[derive(Default)]
pub struct Exchange {
    pub request: Option<String>,
    pub arguments: Option<String>,
    /// Why it failed, or else the agent's last answer to the request.
    pub result: Option<String>,
}

impl Call {
    pub fn new(id: String, skill: &str, manner: Manner) -> Self {
        Self { facts: Use { id, skill: skill.to_owned(), manner, ..Use::default() }, ..Self::default() }
    }

    /// None unless `file` is a `SKILL.md`.
    pub fn reading(id: String, file: &str) -> Option<Self> {
        let folder = skill_folder(file)?;
        let call = Self::new(id, last_part(folder), Manner::Read);
        Some(Self { folder: Some(folder.into()), arguments: Some(file.to_owned()), ..call })
    }

    pub fn given(self, text: &str) -> Self {
        let unnumbered = text.lines().map(|line| pattern!(r"\A\s*\d+(?:\t|: |→)").replace(line, ""));
        Self { lines: unnumbered.filter_map(|line| fingerprint(&line)).collect(), ..self }
    }

    pub fn failed(mut self, error: &str) -> Self {
        self.facts.failed = true;
        Self { error: Some(error.to_owned()), lines: Vec::new(), ..self }
    }
}

/// None for a blank line.
pub fn fingerprint(line: &str) -> Option<u64> {
    let line = Some(line.trim()).filter(|line| !line.is_empty())?;
    let mut hasher = DefaultHasher::new();
    line.hash(&mut hasher);
    Some(hasher.finish())
}

/// Claude Code and OpenCode put this before the folder of a skill that they load.
pub const BASE: &str = "Base directory for this skill: ";

pub fn base_folder(text: &str) -> Option<&str> {
    text.split_once(BASE)?.1.lines().next()
}

pub fn last_part(path: &str) -> &str {
    path.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or(path)
}

fn skill_folder(file: &str) -> Option<&str> {
    file.strip_suffix(skillyard_skill::SKILL_FILE)?.strip_suffix(['/', '\\'])
}

/// The skills whose `SKILL.md` a path, a patch or a command names.
pub fn edits_in(text: &str, session: &str) -> Vec<Sighting> {
    let named = pattern!(r#"([^/\\\s'"]+)[/\\]+SKILL\.md"#).captures_iter(text);
    named.map(|found| Sighting::Edit { session: session.to_owned(), skill: found[1].to_owned() }).collect()
}

pub fn is_writing(command: &str) -> bool {
    pattern!(r"\b(?:sed|perl) +(?:-\w+ +)*-\w*i|\b(?:tee|apply_patch)\b|>\s*\S*SKILL\.md").is_match(command)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A message's content is a text, or a list of parts that may have one each.
pub fn text_of_parts(content: &Value) -> String {
    match content.as_array() {
        Some(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n"),
        None => text(content).to_owned(),
    }
}

/// Seconds since 1970.
pub fn time_of(value: &Value) -> Option<i64> {
    Some(value.as_str()?.parse::<jiff::Timestamp>().ok()?.as_second())
}
