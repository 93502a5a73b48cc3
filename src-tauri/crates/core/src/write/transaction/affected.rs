//! The skills that a transaction bears on, and what it needs of each.

use std::collections::{BTreeMap, BTreeSet};

/// Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// Its folders may change.
    Replan,
    /// The user asked for its folders, so a new place that is blocked refuses the whole operation.
    Link,
    /// The user asked for a version of it, so one that waits for approval refuses the whole operation.
    Approved,
}

#[derive(Default)]
pub struct Affected(BTreeMap<String, Need>);

impl Affected {
    pub fn add(&mut self, name: &str, need: Need) {
        let known = self.0.entry(name.to_owned()).or_insert(need);
        *known = need.max(*known);
    }

    pub fn add_all(&mut self, names: BTreeSet<String>) {
        for name in names {
            self.0.entry(name).or_insert(Need::Replan);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, name: &str, need: Need) -> bool {
        self.0.get(name).is_some_and(|known| *known >= need)
    }

    pub fn with(&self, need: Need) -> BTreeSet<String> {
        self.0.keys().filter(|name| self.has(name, need)).cloned().collect()
    }

    pub fn all(&self) -> BTreeSet<String> {
        self.0.keys().cloned().collect()
    }

    /// Those that the user asked for, or if there are none, all.
    pub fn subjects(&self) -> BTreeSet<String> {
        let asked_for = self.with(Need::Link);
        if asked_for.is_empty() { self.all() } else { asked_for }
    }
}
