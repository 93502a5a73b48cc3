//! The rules in the user's own settings of Claude Code and OpenCode.

use crate::Result;
use crate::agents::{Agent, ManualOnly, Profile, kind_of};
use crate::api::Code;
use crate::deploy::folders::Scopes;
use crate::deploy::name_rules::{self, Key, rule_of, rules_in, set_rule, take_back, unusable};
use crate::library::Library;
use crate::storage::files;
use serde::{Deserialize, Serialize};
use skillyard_skill::Quotable;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// What Skillyard has done to one file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    agent: String,
    pub file: PathBuf,
    made_file: bool,
    keys: Vec<Key>,
}

pub struct Edit {
    pub rules: Rules,
    /// None if the file needs no change. Empty if it is to go.
    text: Option<String>,
}

/// Those that are `recorded`, and each agent's present file. Its folder may have moved since.
pub fn all(library: &Library, scopes: &Scopes, mut recorded: Vec<Rules>) -> Vec<Rules> {
    for agent in &scopes.roster.agents {
        if let Some(file) = scopes.roster.manual_only_file(&library.config, agent)
            && recorded.iter().all(|rules| rules.file != file)
        {
            recorded.push(Rules {
                agent: agent.id.clone(),
                made_file: !file.exists(),
                file,
                keys: Vec::new(),
            });
        }
    }
    recorded
}

impl Rules {
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// What may be in the file while it is being changed to `next`.
    pub fn on_the_way_to(&self, next: &Self) -> Self {
        let going = self.keys.iter().filter(|key| !next.keys.contains(key));
        Self { keys: going.chain(&next.keys).cloned().collect(), ..next.clone() }
    }

    /// `wanted` has the names for each agent.
    pub fn edit(
        &self,
        library: &Library,
        scopes: &Scopes,
        wanted: &BTreeMap<String, BTreeSet<String>>,
    ) -> Result<Edit> {
        let unchanged = Edit { rules: self.clone(), text: None };
        let Some(ManualOnly::Rule { hiding, rule, .. }) = &Profile::of(kind_of(&self.agent)).manual_only
        else {
            return Ok(unchanged);
        };
        let agent = scopes.roster.agents.iter().find(|agent| agent.id == self.agent);
        if agent.is_some_and(Agent::is_away) {
            return Ok(unchanged);
        }
        let file = agent.and_then(|agent| scopes.roster.manual_only_file(&library.config, agent));
        let is_in_use = file.as_ref() == Some(&self.file);
        let names = wanted.get(&self.agent).filter(|_| is_in_use).cloned().unwrap_or_default();
        if names.is_empty() && self.keys.is_empty() {
            return Ok(unchanged);
        }
        let root = name_rules::open(&self.file)?;
        let before = root.to_serde_value();
        let top = root
            .object_value_or_create()
            .ok_or_else(|| unusable(&self.file, &phrase!("it is not an object")))?;
        let (mut keys, going): (Vec<_>, Vec<_>) =
            self.keys.iter().cloned().partition(|key| names.contains(&key.name));
        if !going.is_empty() {
            take_back(&top, hiding.section, &going);
        }
        if !names.is_empty() {
            let not_an_object = wording!("{key} is not an object", key = hiding.section[0]).quote();
            let rules = rules_in(&top, hiding.section).ok_or_else(|| unusable(&self.file, &not_an_object))?;
            // A skill that the user has turned off stays off.
            for name in names
                .iter()
                .filter(|name| rule_of(&rules, name).is_none_or(|it| it != *rule && it != hiding.rule))
            {
                keys.retain(|key| key.name != *name);
                let before = rule_of(&rules, name);
                // Of OpenCode's rules for a name, the last one holds.
                if let Some(earlier) = rules.get(name).filter(|_| rules.get("*").is_some()) {
                    earlier.remove();
                }
                keys.push(Key { before, ..set_rule(&rules, name, rule) });
            }
        }
        let text = match root.to_serde_value() {
            _ if name_rules::is_bare(&top) && (self.made_file || !self.file.exists()) => {
                self.file.exists().then(String::new)
            }
            after if after == before => None,
            _ => Some(root.to_string()),
        };
        if text.is_some() && self.file.metadata().is_ok_and(|found| found.permissions().readonly()) {
            refuse!(Code::InvalidSettings, "{path} is read-only.", "", path = self.file.display());
        }
        Ok(Edit { rules: Self { keys, ..self.clone() }, text })
    }
}

impl Edit {
    pub fn is_due(&self) -> bool {
        self.text.is_some()
    }

    pub fn save(&self) -> Result<()> {
        match self.text.as_deref() {
            None => Ok(()),
            Some("") => Ok(files::remove_file(&self.rules.file)?),
            Some(text) => files::rewrite_file(&self.rules.file, text.as_bytes()),
        }
    }
}
