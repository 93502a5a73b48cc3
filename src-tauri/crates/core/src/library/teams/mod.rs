//! What is stored about teams. A team is known by its address, so that it is the same on every machine.

pub mod lineage;
pub mod locks;
pub mod pulls;
pub mod withdrawals;

mod catalogue;

pub use catalogue::{CATALOGUE, Catalogue, EVERYONE, Listed, MAX_NUMBER, Release, Withdrawn};

use crate::Result;
use crate::api::{Origin, Problem};
use crate::library::Library;
use crate::library::remotes::{self, Remote};
use crate::storage::state::{Base, Record, SkillRecord};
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
    #[serde(default)]
    pub recorded: Recorded,
    /// The team has every change go by pull request.
    #[serde(default)]
    pub review: bool,
    /// The skills whose changes the user sends that way, rule or not.
    #[serde(default)]
    pub reviewed: BTreeSet<String>,
    /// By name, the latest version that a check for updates saw and no sync has brought.
    #[serde(default)]
    pub ahead: BTreeMap<String, Release>,
}

/// How much of what a team has stands in its catalogue's file. The rest is in the history after that.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Recorded {
    /// The file's id.
    pub file: String,
    /// For each skill that has more versions, how many the file lists.
    pub versions: BTreeMap<String, usize>,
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
    Withdraw {
        number: u64,
        withdrawn: Withdrawn,
    },
    Restore {
        number: u64,
    },
    Mark {
        add: BTreeSet<String>,
        remove: BTreeSet<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        required: Option<bool>,
    },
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

crate::storage::state::records! {
    Team "team" |it| it.key.clone(), "";
}

crate::storage::state::records! {
    TeamSkill "team_skill" |it| entry_id(&it.team, &it.name), &it.name;
}

crate::storage::state::records! {
    Sharing "team_sharing" |it| entry_id(&it.team, &it.name), &it.name;
}

crate::storage::state::records! {
    Request "team_request" |it| it.id.clone(), &it.name;
}

crate::storage::state::records! {
    Membership "team_membership" |it| it.team.clone(), "";
}

crate::storage::state::records! {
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

impl Team {
    pub fn is_reviewed(&self, names: &[String]) -> bool {
        self.review || names.iter().any(|name| self.reviewed.contains(name))
    }

    /// Without a choice, these skills go the way that they last went.
    pub fn choose_review(&mut self, names: &[String], review: Option<bool>) {
        match review {
            Some(true) => self.reviewed.extend(names.iter().cloned()),
            Some(false) => self.reviewed.retain(|name| !names.contains(name)),
            None => {}
        }
    }
}

impl Request {
    pub fn new(team: &str, name: &str, wish: Wish, opposite: Wish) -> Self {
        let id = format!("{:016x}", fastrand::u64(..));
        Self { id, team: team.to_owned(), name: name.to_owned(), wish, opposite }
    }
}

impl TeamSkill {
    pub fn new_entry(&self) -> SkillRecord {
        SkillRecord::new(self.key(), &self.name, Origin::Team)
    }

    pub fn as_base(&self, release: &Release) -> Base {
        Base::new(self.key(), release.number.to_string(), release.tree.clone())
    }
}

/// A team's skill of which no version stands. It is there for pins alone.
pub fn is_withdrawn(entry: &SkillRecord) -> bool {
    entry.origin == Origin::Team && entry.gone_upstream
}

pub fn team(library: &Library, url: &str) -> Result<Team> {
    let key = team_key(url);
    Ok(library.state.get(&key)?.unwrap_or_else(|| Team { key, url: url.to_owned(), ..Team::default() }))
}

pub fn team_remotes(library: &Library) -> Result<Vec<Remote>> {
    Ok(remotes::remotes(library)?.into_iter().filter(|remote| remote.team).collect())
}

/// None for a team that only a project's lock points to.
pub fn team_remote(library: &Library, key: &str) -> Result<Option<Remote>> {
    Ok(team_remotes(library)?.into_iter().find(|remote| remote.team_key() == key))
}

/// The name of its remote, or else the end of its address.
pub fn team_name(library: &Library, key: &str) -> Result<String> {
    if let Some(remote) = team_remote(library, key)? {
        return Ok(remote.id);
    }
    let label = |team: Team| skillyard_fetch::Location::Git { url: team.url, reference: None }.label();
    Ok(library.state.get(key)?.map_or_else(|| key.to_owned(), label))
}

pub fn team_address(library: &Library, key: &str) -> Result<Option<String>> {
    Ok(library.state.get::<Team>(key)?.map(|team| team.url))
}

pub fn team_skills(library: &Library, key: &str) -> Result<Vec<TeamSkill>> {
    Ok(library.state.all::<TeamSkill>()?.into_iter().filter(|skill| skill.team == key).collect())
}

/// In the order in which they were made.
pub fn requests(library: &Library, key: &str) -> Result<Vec<Request>> {
    Ok(library.state.all::<Request>()?.into_iter().filter(|request| request.team == key).collect())
}

pub fn sharings(library: &Library, key: &str) -> Result<Vec<Sharing>> {
    Ok(library.state.all::<Sharing>()?.into_iter().filter(|sharing| sharing.team == key).collect())
}

pub fn membership(library: &Library, key: &str) -> Result<Membership> {
    Ok(library
        .state
        .get(key)?
        .unwrap_or_else(|| Membership { team: key.to_owned(), ..Membership::default() }))
}

impl Membership {
    pub fn is_meant_by(&self, listed: &Listed) -> bool {
        listed.installed_for.iter().any(|group| group == EVERYONE || self.groups.contains(group))
    }
}
