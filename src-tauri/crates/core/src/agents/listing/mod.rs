//! A listing while an agent's rules build it.

pub mod generic;
pub mod yaml;

mod fault;
mod rules;
mod search;

pub use fault::Fault;
pub use rules::{Longest, Rules, verbatim};
pub use search::{Search, is_dotted};

use crate::api::{Budget, Fit, Problem};
use crate::config::paths;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Stands for text that is inside an agent's program.
pub const UNKNOWN: &str = "[…]";

/// What an agent makes of a SKILL.md that it accepts.
#[derive(Debug, Clone, Default)]
pub struct Reading {
    pub name: String,
    /// Shown beside the name.
    pub alias: Option<String>,
    pub description: String,
    pub faults: Vec<Fault>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Builtin,
    System,
    Project,
    #[default]
    Global,
}

/// What a skill that ships inside an agent's program was measured to cost. Its text is the agent's maker's.
#[derive(Debug, Clone, Copy)]
pub struct Measured {
    pub name: &'static str,
    /// Of its description, as the agent's budget counts length.
    pub length: usize,
    /// What its entry has beyond the same entry with [`UNKNOWN`] in it.
    pub tokens: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Entry {
    pub name: String,
    pub alias: Option<String>,
    pub description: String,
    pub faults: Vec<Fault>,
    pub place: Place,
    /// The folder that was searched, and the file below it, as the agent finds them.
    pub root: PathBuf,
    pub file: PathBuf,
    /// Its folder as Skillyard would record a link there.
    pub link: PathBuf,
    /// Where the file really is, while the stage in use leaves its link out.
    pub stored: Option<PathBuf>,
    pub content: String,
    pub measured: Option<Measured>,
    pub text: String,
    /// None while the description is whole.
    pub fit: Option<Fit>,
    pub cost: usize,
}

impl Entry {
    pub fn builtin(measured: Measured) -> Self {
        let name = measured.name.to_owned();
        let description = UNKNOWN.to_owned();
        Self { name, description, place: Place::Builtin, measured: Some(measured), ..Self::default() }
    }

    pub fn on_disk(&self) -> &Path {
        self.stored.as_ref().unwrap_or(&self.file)
    }

    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    pub fn lose(&mut self, fit: Fit, fault: Fault) {
        self.fit = Some(fit);
        self.faults.push(fault);
    }
}

#[derive(Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    /// The first fault of each says why it is not listed.
    pub unlisted: Vec<Entry>,
    pub folders: Vec<PathBuf>,
    pub text: String,
    pub budget: Option<Budget>,
    pub model: Option<String>,
    /// About the listing as a whole.
    pub problems: Vec<Problem>,
    /// Those that bear on every skill in it.
    pub caveats: Vec<Problem>,
}

impl Listing {
    pub fn refuse(&mut self, mut entry: Entry, fault: Fault) {
        entry.faults = vec![fault];
        self.unlisted.push(entry);
    }

    /// Takes out each entry that `fault` finds one in.
    pub fn hide(&mut self, mut fault: impl FnMut(&Entry) -> Option<Fault>) {
        for entry in std::mem::take(&mut self.entries) {
            match fault(&entry) {
                Some(fault) => self.refuse(entry, fault),
                None => self.entries.push(entry),
            }
        }
    }

    /// Of the ways to one file, keeps the first.
    pub fn keep_each_file_once(&mut self) {
        let mut seen = std::collections::HashSet::new();
        self.hide(|entry| {
            (entry.measured.is_none() && !seen.insert(paths::resolve(entry.on_disk())))
                .then_some(Fault::Repeat)
        });
    }

    /// Of the entries with one name, keeps one, in the place of the first.
    pub fn keep_each_name_once(&mut self, winner: Winner) {
        let mut places = HashMap::new();
        for mut entry in std::mem::take(&mut self.entries) {
            let place = *places.entry(entry.name.clone()).or_insert(self.entries.len());
            let Some(kept) = self.entries.get_mut(place) else {
                self.entries.push(entry);
                continue;
            };
            if winner != Winner::First {
                std::mem::swap(kept, &mut entry);
            }
            let fault = if entry.content == kept.content {
                Fault::Repeat
            } else if winner == Winner::Any && entry.place != Place::Builtin {
                Fault::Races { with: kept.folder().to_owned() }
            } else {
                Fault::Overridden { by: kept.folder().to_owned() }
            };
            self.refuse(entry, fault);
        }
    }

    /// The form that the Agent Skills specification suggests, with nothing escaped.
    pub fn write_as_xml(&mut self, location: impl Fn(&Entry) -> String) {
        for entry in &mut self.entries {
            let name = &entry.name;
            let description = &entry.description;
            let location = location(entry);
            entry.text = format!(
                "  <skill>\n    <name>{name}</name>\n    <description>{description}</description>\n    \
                 <location>{location}</location>\n  </skill>"
            );
        }
        if !self.entries.is_empty() {
            self.text = format!("<available_skills>\n{}\n</available_skills>", self.lines());
        }
    }

    pub fn lines(&self) -> String {
        self.entries.iter().map(|entry| entry.text.as_str()).collect::<Vec<_>>().join("\n")
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Winner {
    First,
    Last,
    /// Mostly the last, but not in every run.
    Any,
}

/// By name, as JavaScript's `localeCompare` orders in an English locale.
pub fn sort_as_javascript(entries: &mut [Entry]) {
    let mut collator = feruca::Collator::new(feruca::Tailoring::default(), false, true);
    entries.sort_by(|a, b| collator.collate(&a.name, &b.name));
}
