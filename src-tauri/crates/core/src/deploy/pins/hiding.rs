//! The keys in a project's own settings that hide a skill's name from Claude Code and OpenCode.

use super::stand_in::StandIn;
use crate::agents::claude::Permission;
use crate::agents::{Agent, Layers, NameHiding};
use crate::deploy::name_rules::{self, Key, rules_in, set_rule, take_back};
use crate::storage::files;
use crate::storage::user_git::tracked_files;
use crate::{Config, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillyard_skill::Quotable;
use std::path::{Path, PathBuf};

/// What Skillyard has done to one file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Hiding {
    pub agent: String,
    pub file: PathBuf,
    made_file: bool,
    /// The project's git has the file, and is told to pass over these changes.
    pub is_tracked: bool,
    keys: Vec<Key>,
    permissions: Vec<Permission>,
}

/// A file as it is to be.
pub struct Edit {
    pub hiding: Hiding,
    /// None if it needs no change. Empty if it is to go.
    text: Option<String>,
}

fn own_files(way: &NameHiding, project: &Path) -> Vec<PathBuf> {
    way.own_files.iter().map(|file| project.join(file)).collect()
}

fn other_files(way: &NameHiding, agent: &Agent, project: &Path) -> Vec<PathBuf> {
    (way.other_files)(agent.folder.as_deref().and_then(Path::parent).unwrap_or(project), project)
}

fn values_of(files: Vec<PathBuf>) -> Vec<Value> {
    Layers::read(files).all(&[]).map(|(value, _)| value.clone()).collect()
}

/// All of an agent's settings that hold in a project.
pub fn settings_in(agent: &Agent, project: &Path) -> Vec<Value> {
    let Some(way) = agent.profile.name_hiding() else { return Vec::new() };
    values_of([other_files(way, agent, project), own_files(way, project)].concat())
}

impl Hiding {
    /// Before any edit. It takes a file that the project's git does not have, if there is one.
    pub fn begin(config: &Config, way: &NameHiding, agent: &str, project: &Path) -> Self {
        let files = own_files(way, project);
        let untracked = files.iter().find(|file| tracked_files(config, project, file).is_empty());
        let file = untracked.unwrap_or(&files[0]).clone();
        let made_file = !file.exists();
        let is_tracked = untracked.is_none();
        Self {
            agent: agent.to_owned(),
            file,
            made_file,
            is_tracked,
            keys: Vec::new(),
            permissions: Vec::new(),
        }
    }

    /// For a stand-in whose record was lost.
    pub fn assume(&mut self, way: &NameHiding, name: &str) {
        if self.keys.iter().all(|key| key.name != name) {
            let value = way.rule.to_owned();
            self.keys.push(Key { name: name.to_owned(), value, before: None });
            // With nothing else in it, the file is of no use to anyone.
            self.made_file |= !self.is_tracked;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// What may be in the file while it is being changed to `next`.
    pub fn on_the_way_to(&self, next: &Self) -> Self {
        let going = self.keys.iter().filter(|key| !next.keys.contains(key));
        let permissions = [&self.permissions[..], &next.permissions].concat();
        Self { keys: going.chain(&next.keys).cloned().collect(), permissions, ..next.clone() }
    }

    /// Takes back all earlier keys, and sets those that these stand-ins need.
    pub fn edit(
        &self,
        way: &NameHiding,
        agent: &Agent,
        project: &Path,
        stand_ins: &[&StandIn],
    ) -> Result<Edit> {
        let unusable = |cause: &dyn Quotable| name_rules::unusable(&self.file, cause);
        let root = name_rules::open(&self.file)?;
        let before = root.to_serde_value();
        let top = root.object_value_or_create().ok_or_else(|| unusable(&phrase!("it is not an object")))?;
        let keys = way.section;
        take_back(&top, keys, &self.keys);
        for permission in &self.permissions {
            permission.take_from(&top);
        }

        let others =
            Layers::read(other_files(way, agent, project).into_iter().filter(|file| *file != self.file));
        let mut set = Vec::new();
        if !stand_ins.is_empty() {
            let rules = rules_in(&top, keys)
                .ok_or_else(|| unusable(&wording!("{key} is not an object", key = keys[0]).quote()))?;
            // An object here would replace another file's one rule for all skills.
            if let Some(for_all) = others.get(keys).as_str().filter(|_| rules.properties().is_empty()) {
                set.push(set_rule(&rules, "*", for_all));
            }
            for StandIn { name, listed_as, rivals, .. } in stand_ins {
                set.extend(rivals.iter().map(|rival| set_rule(&rules, rival, way.rule)));
                let key = set_rule(&rules, name, way.rule);
                // What the user has said of the skill holds for it under its other name too.
                let elsewhere = others.get(&[keys, &[name]].concat()).as_str().map(String::from);
                set.extend(key.before.clone().or(elsewhere).map(|rule| set_rule(&rules, listed_as, &rule)));
                set.push(key);
            }
        }
        let mut permissions = Vec::new();
        let settings =
            [values_of(other_files(way, agent, project)), Vec::from_iter(root.to_serde_value())].concat();
        for StandIn { name, listed_as, .. } in stand_ins {
            for permission in (way.carried_over)(&settings, name, listed_as) {
                let was_missing = permission
                    .add_to(&top)
                    .ok_or_else(|| unusable(&phrase!("its permissions are not lists")))?;
                permissions.extend(was_missing.then_some(permission));
            }
        }
        let text = match root.to_serde_value() {
            _ if name_rules::is_bare(&top) && (self.made_file || !self.file.exists()) => {
                self.file.exists().then(String::new)
            }
            after if after == before => None,
            _ => Some(root.to_string()),
        };
        Ok(Edit { hiding: Self { keys: set, permissions, ..self.clone() }, text })
    }
}

impl Edit {
    pub fn is_due(&self) -> bool {
        self.text.is_some()
    }

    pub fn save(&self, project: &Path) -> Result<()> {
        let file = &self.hiding.file;
        match self.text.as_deref() {
            None => Ok(()),
            Some("") => {
                files::remove_file(file)?;
                Ok(files::remove_empty_parents(file, project)?)
            }
            Some(text) => files::rewrite_file(file, text.as_bytes()),
        }
    }
}
