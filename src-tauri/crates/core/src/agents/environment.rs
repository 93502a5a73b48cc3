//! Where an agent is started, and the settings that it finds there.

use super::Agent;
use crate::api::{Code, Problem};
use crate::storage::files;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;
use serde_json::Value;
use skillyard_skill::{Quotable, Quote, decode};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Default, Clone)]
pub struct AgentEnvironment {
    pub home: PathBuf,
    pub env: BTreeMap<String, String>,
    /// The agent's working folder; None for one that has no skills in or above it.
    pub project: Option<PathBuf>,
    /// A stage's id, and the project's links that it leaves out.
    pub stage: Option<(String, BTreeSet<PathBuf>)>,
    /// The links that only the stage in use keeps off the disk, each with its target.
    pub unlinked: BTreeMap<PathBuf, PathBuf>,
    /// The names that Skillyard's own settings hide for a stand-in which the stage leaves out.
    pub unhidden: BTreeSet<String>,
    pub model: Option<String>,
    pub budget: Option<usize>,
    /// Seconds since 1970.
    pub now: i64,
}

impl AgentEnvironment {
    /// The same, unless the agent is in another home folder.
    pub fn of(&self, agent: &Agent) -> Cow<'_, Self> {
        match agent.home.clone() {
            Some(home) => Cow::Owned(Self { home, env: BTreeMap::new(), ..self.clone() }),
            None => Cow::Borrowed(self),
        }
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.env.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn is_on(&self, variable: &str) -> bool {
        self.variable(variable).is_some_and(|value| value == "1" || value.eq_ignore_ascii_case("true"))
    }

    /// The path in `variable`, or else `in_home`.
    pub fn path(&self, variable: &str, in_home: &str) -> PathBuf {
        self.variable(variable).map_or_else(|| self.home.join(in_home), PathBuf::from)
    }

    /// From the project up to the root of its git repository; None if it is in none.
    pub fn up_to_repository(&self) -> Option<Vec<&Path>> {
        let mut folders = self.up_to_top();
        folders.truncate(folders.iter().position(|folder| folder.join(".git").exists())? + 1);
        Some(folders)
    }

    pub fn up_to_top(&self) -> Vec<&Path> {
        self.project.iter().flat_map(|project| project.ancestors()).collect()
    }
}

/// An agent's settings files, the one that wins last.
#[derive(Default)]
pub struct Layers {
    /// Each with the file or variable that it is from.
    layers: Vec<(String, Value)>,
    pub problems: Vec<Problem>,
}

impl Layers {
    /// Files that are not there are passed over.
    pub fn read(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut layers = Self::default();
        files.into_iter().for_each(|file| layers.add_file(&file));
        layers
    }

    pub fn add_file(&mut self, file: &Path) {
        if file.is_file() {
            let bytes = files::read_settings(file).map_err(|cause| cause.quote());
            let text = bytes
                .and_then(|bytes| decode(&bytes).valid().ok_or(phrase!("it is not saved as UTF-8").into()));
            self.add(file.display().to_string(), text);
        }
    }

    pub fn add(&mut self, place: String, text: Result<String, Quote>) {
        let value = text.and_then(|text| {
            if place.ends_with(".toml") {
                toml::from_str(&text).map_err(|cause| cause.message().quote())
            } else {
                CstRootNode::parse(&text, &ParseOptions::default())
                    .map(|root| root.to_serde_value().unwrap_or_default())
                    .map_err(|cause| cause.quote())
            }
        });
        match value {
            Ok(value) => self.layers.push((place, value)),
            Err(cause) => {
                let message = phrase!("{path} cannot be read, so the preview goes without it: {cause}.");
                let hint = phrase!("Fix it: the agent may ignore it, or refuse to start.");
                let problem = problem!(Code::UnreadableSettings, message, hint, path = place, cause = cause);
                self.problems.push(problem.warning().at(place));
            }
        }
    }

    /// Each value at `keys`, with where it is from, the one that wins last.
    pub fn all<'a>(&'a self, keys: &[&str]) -> impl Iterator<Item = (&'a Value, &'a String)> {
        self.layers.iter().filter_map(move |(place, layer)| {
            Some((keys.iter().try_fold(layer, |value, key| value.get(key))?, place))
        })
    }

    pub fn find(&self, keys: &[&str]) -> Option<(&Value, &String)> {
        self.all(keys).last()
    }

    pub fn get(&self, keys: &[&str]) -> &Value {
        self.find(keys).map_or(&Value::Null, |(value, _)| value)
    }

    /// Where the setting is turned off, if it is.
    pub fn turned_off(&self, keys: &[&str]) -> Option<String> {
        self.find(keys).filter(|(value, _)| **value == false).map(|(_, place)| place.clone())
    }

    /// The items of every layer's list.
    pub fn items<'a>(&'a self, keys: &[&str]) -> impl Iterator<Item = (&'a Value, &'a String)> {
        self.all(keys)
            .flat_map(|(list, place)| list.as_array().into_iter().flatten().map(move |it| (it, place)))
    }
}
