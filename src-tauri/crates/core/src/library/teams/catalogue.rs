//! A team's catalogue: its skills, their versions, and whom they are installed for.

use crate::Result;
use crate::api::Code;
use crate::storage::state::VersionRef;
use crate::storage::{jsonc, valid};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillyard_skill::{Quotable, Quote, link_name};
use std::collections::{BTreeMap, BTreeSet};

pub const CATALOGUE: &str = "skillyard-team.json";

/// Stands in `installed_for` beside the names of groups.
pub const EVERYONE: &str = "everyone";

const FORMAT: u64 = 1;

const MAX_BYTES: usize = 64 * 1024 * 1024;

pub const MAX_NUMBER: u64 = 999_999;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Catalogue {
    /// Rises with each write, which tells a store that was set back from one that moved on.
    pub revision: u64,
    pub skills: BTreeMap<String, Listed>,
    /// Every change goes by pull request. A repository keeps this in a file of its own.
    pub review: bool,
    /// The entries that make no sense, each with the cause. They are written back as they are.
    pub faulty: BTreeMap<String, (Value, Quote)>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub installed_for: BTreeSet<String>,
    /// Those whom it is installed for are told when it is off.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    /// The name under which the team has these versions, and all later ones. This one stays for locks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub renamed_to: Option<String>,
    /// Oldest first.
    pub versions: Vec<Release>,
}

/// A version as a team has it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Release {
    pub number: u64,
    pub tree: String,
    pub author: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub notes: String,
    pub time: i64,
    /// Who shared it, as a name that is safe in a path.
    pub user: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub builtin: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub withdrawn: Option<Withdrawn>,
    /// The tree that its author sent for review, if something else was merged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proposed: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Withdrawn {
    pub reason: String,
    pub by: String,
    pub time: i64,
}

#[derive(Serialize, Deserialize)]
struct Written {
    format: u64,
    revision: u64,
    skills: BTreeMap<String, Value>,
}

fn is_name(text: &str) -> bool {
    link_name(text).as_deref() == Some(text)
}

impl Catalogue {
    /// `place` names the store in errors.
    pub fn from_json(bytes: &[u8], place: &str) -> Result<Self> {
        let unreadable = |cause: Quote| {
            let message = phrase!("{file} in {place} cannot be read: {cause}.");
            let hint = phrase!("Nothing was changed. Put back its last good state there.");
            problem!(Code::InvalidRemote, message, hint, file = CATALOGUE, place = place, cause = cause)
        };
        if bytes.len() > MAX_BYTES {
            return Err(unreadable(phrase!("it is larger than 64 MiB").quote()).into());
        }
        let value = jsonc::read(bytes).map_err(unreadable)?;
        if value["format"].as_u64().is_some_and(|format| format > FORMAT) {
            let message = phrase!("{place} was written by a newer Skillyard.");
            refuse!(Code::NewerFormat, message, "Update Skillyard. Nothing was changed.", place = place);
        }
        let written: Written = serde_json::from_value(value).map_err(|error| unreadable(error.quote()))?;
        let mut catalogue = Self { revision: written.revision, ..Self::default() };
        for (name, value) in written.skills {
            match Listed::deserialize(&value).map_err(|error| error.quote()).and_then(|it| it.checked(&name))
            {
                Ok(listed) => drop(catalogue.skills.insert(name, listed)),
                Err(cause) => drop(catalogue.faulty.insert(name, (value, cause))),
            }
        }
        Ok(catalogue)
    }

    /// What the team calls a skill after all its renames.
    pub fn name_now<'a>(&'a self, name: &'a str) -> &'a str {
        let next = |name: &&'a str| self.skills.get(*name)?.renamed_to.as_deref();
        // A catalogue that was edited by hand may go round in a circle.
        std::iter::successors(Some(name), next).take(self.skills.len() + 1).last().unwrap_or(name)
    }

    pub fn to_json(&self) -> Result<Vec<u8>> {
        let mut skills: BTreeMap<_, _> =
            self.faulty.iter().map(|(name, (value, _))| (name.clone(), value.clone())).collect();
        for (name, listed) in &self.skills {
            skills.insert(name.clone(), serde_json::to_value(listed)?);
        }
        let text =
            serde_json::to_string_pretty(&Written { format: FORMAT, revision: self.revision, skills })?;
        Ok((text + "\n").into_bytes())
    }
}

impl Listed {
    /// It comes from other people, and its values go into paths and to git.
    pub fn checked(self, name: &str) -> Result<Self, Quote> {
        let versions = &self.versions;
        let is_in_order = versions.windows(2).all(|pair| pair[0].number < pair[1].number);
        let faults = [
            (
                !is_name(name) || self.renamed_to.iter().any(|new| !is_name(new)),
                phrase!("its name is not valid"),
            ),
            (versions.is_empty(), phrase!("it has no version")),
            (
                !is_in_order || versions.iter().any(|it| !(1..=MAX_NUMBER).contains(&it.number)),
                phrase!("its numbers do not rise from 1"),
            ),
            (versions.iter().any(|it| !valid::is_id(&it.tree)), phrase!("a tree id is not valid")),
            (versions.iter().any(|it| !is_name(&it.user)), phrase!("a user's name is not valid")),
            (self.installed_for.iter().any(|group| !is_name(group)), phrase!("a group's name is not valid")),
        ];
        faults.into_iter().find(|(is_faulty, _)| *is_faulty).map_or(Ok(self), |(_, cause)| Err(cause.quote()))
    }

    /// The latest version that is not withdrawn.
    pub fn standing(&self) -> Option<&Release> {
        self.versions.iter().rfind(|release| release.withdrawn.is_none())
    }

    pub fn numbered(&self, number: u64) -> Option<&Release> {
        self.versions.iter().find(|release| release.number == number)
    }

    /// Of the versions with these files, the latest that stands, or else the latest.
    pub fn with_tree(&self, tree: &str) -> Option<&Release> {
        let same = self.versions.iter().filter(|release| release.tree == tree);
        same.max_by_key(|release| (release.withdrawn.is_none(), release.number))
    }

    pub fn last_number(&self) -> u64 {
        self.versions.last().map_or(0, |release| release.number)
    }

    /// The version that would be buried by one that builds on `number`.
    pub fn standing_after(&self, number: u64) -> Option<&Release> {
        self.standing().filter(|release| release.number > number)
    }

    /// Whether it still has every version of `earlier`.
    pub fn continues(&self, earlier: &Listed) -> bool {
        let kept = |(now, then): (&Release, &Release)| (now.number, &now.tree) == (then.number, &then.tree);
        self.versions.len() >= earlier.versions.len() && self.versions.iter().zip(&earlier.versions).all(kept)
    }
}

impl Release {
    pub fn is_or_came_from(&self, tree: &str) -> bool {
        self.tree == tree || self.proposed.as_deref() == Some(tree)
    }

    pub fn head(&self) -> VersionRef {
        VersionRef { label: self.number.to_string(), tree: self.tree.clone() }
    }
}
