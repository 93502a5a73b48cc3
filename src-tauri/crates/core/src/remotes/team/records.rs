//! What is stored about teams. A team is known by its address, so that it is the same on every machine.

use super::catalogue::{Listed, Release, Withdrawn};
use crate::api::{Origin, Problem};
use crate::remotes::Remote;
use crate::state::{Base, Entry, Head, Record, records};
use crate::{Result, Yard};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};

/// A team as last seen. It is not logged.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Team {
    pub key: String,
    pub url: String,
    /// None until a sync has read a catalogue there. A project's lock does not count.
    pub revision: Option<u64>,
    /// By name, why the last sync left a skill as it was.
    pub passed_over: BTreeMap<String, Problem>,
}

/// A skill as its team's catalogue last listed it. It is not logged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TeamSkill {
    pub team: String,
    pub name: String,
    pub listed: Listed,
}

/// While this exists, each sync sends the team the new versions of `entry`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sharing {
    pub team: String,
    pub name: String,
    pub entry: String,
}

/// What the user wants changed in a catalogue. It is deleted, past the log, once that is done.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Request {
    pub id: String,
    pub team: String,
    pub name: String,
    pub wish: Wish,
    /// What takes it back.
    pub opposite: Wish,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Wish {
    Withdraw { number: u64, withdrawn: Withdrawn },
    Restore { number: u64 },
    Mark { add: BTreeSet<String>, remove: BTreeSet<String> },
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Membership {
    pub team: String,
    pub accepted: bool,
    pub groups: BTreeSet<String>,
}

/// The team's list has had its say on this name, so what the user does with it later stays.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Provided {
    pub team: String,
    pub name: String,
    /// The list installed it, and so may uninstall it.
    pub by_list: bool,
}

records! {
    Team "team" |it| it.key.clone(), "";
    TeamSkill "team_skill" |it| entry_id(&it.team, &it.name), &it.name;
    Sharing "team_sharing" |it| entry_id(&it.team, &it.name), &it.name;
    Request "team_request" |it| it.id.clone(), &it.name;
    Membership "team_membership" |it| it.team.clone(), "";
    Provided "team_provided" |it| entry_id(&it.team, &it.name), &it.name;
}

pub fn team_key(url: &str) -> String {
    let url = url.trim_end_matches('/');
    let hash = Sha256::digest(url.strip_suffix(".git").unwrap_or(url));
    hash[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The id of a team's skill in the Library, and the key of the records about it.
pub fn entry_id(team: &str, name: &str) -> String {
    format!("team:{team}:{name}")
}

pub fn team_of(entry_id: &str) -> Option<&str> {
    entry_id.strip_prefix("team:")?.split(':').next()
}

impl Request {
    pub fn new(team: &str, name: &str, wish: Wish, opposite: Wish) -> Self {
        let id = format!("{:016x}", fastrand::u64(..));
        Self { id, team: team.to_owned(), name: name.to_owned(), wish, opposite }
    }
}

impl Release {
    pub fn head(&self) -> Head {
        Head { label: self.number.to_string(), tree: self.tree.clone() }
    }
}

impl TeamSkill {
    pub fn new_entry(&self) -> Entry {
        Entry::new(self.key(), &self.name, Origin::Team)
    }

    pub fn as_base(&self, release: &Release) -> Base {
        Base { entry: self.key(), label: release.number.to_string(), tree: release.tree.clone() }
    }
}

impl Entry {
    /// A team's skill of which no version stands. It is there for pins alone.
    pub fn is_withdrawn(&self) -> bool {
        self.origin == Origin::Team && self.gone_upstream
    }
}

impl Remote {
    pub fn team_key(&self) -> String {
        team_key(&self.url)
    }
}

impl Yard {
    pub(crate) fn team(&self, url: &str) -> Result<Team> {
        let key = team_key(url);
        Ok(self.state.get(&key)?.unwrap_or_else(|| Team { key, url: url.to_owned(), ..Team::default() }))
    }

    pub(crate) fn team_remotes(&self) -> Result<Vec<Remote>> {
        Ok(self.remotes()?.into_iter().filter(|remote| remote.team).collect())
    }

    /// None for a team that only a project's lock points to.
    pub(crate) fn team_remote(&self, key: &str) -> Result<Option<Remote>> {
        Ok(self.team_remotes()?.into_iter().find(|remote| remote.team_key() == key))
    }

    /// The name of its remote, or else the end of its address.
    pub(crate) fn team_name(&self, key: &str) -> Result<String> {
        if let Some(remote) = self.team_remote(key)? {
            return Ok(remote.id);
        }
        let label = |team: Team| skillyard_fetch::Location::Git { url: team.url, reference: None }.label();
        Ok(self.state.get(key)?.map_or_else(|| key.to_owned(), label))
    }

    pub(crate) fn team_address(&self, key: &str) -> Result<Option<String>> {
        Ok(self.state.get::<Team>(key)?.map(|team| team.url))
    }

    pub(crate) fn team_skills(&self, key: &str) -> Result<Vec<TeamSkill>> {
        Ok(self.state.all::<TeamSkill>()?.into_iter().filter(|skill| skill.team == key).collect())
    }

    /// In the order in which they were made.
    pub(crate) fn requests(&self, key: &str) -> Result<Vec<Request>> {
        Ok(self.state.all::<Request>()?.into_iter().filter(|request| request.team == key).collect())
    }

    pub(crate) fn sharings(&self, key: &str) -> Result<Vec<Sharing>> {
        Ok(self.state.all::<Sharing>()?.into_iter().filter(|sharing| sharing.team == key).collect())
    }

    pub(crate) fn membership(&self, key: &str) -> Result<Membership> {
        Ok(self
            .state
            .get(key)?
            .unwrap_or_else(|| Membership { team: key.to_owned(), ..Membership::default() }))
    }
}
