//! The branches that the user has pushed for review. Only the git host knows of the pull requests themselves.

use super::{TeamSkill, entry_id};
use crate::Result;
use crate::api::{Code, Problem, Wording};
use crate::library::Library;
use crate::storage::state::{Record, SkillRecord};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// It is not logged, and goes once it is merged.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Pull {
    pub team: String,
    pub branch: String,
    /// The page that opens the request.
    pub url: Option<String>,
    pub changes: Vec<Wording>,
    /// By name, the tree of each version in it.
    pub versions: BTreeMap<String, String>,
    /// By name, the team's last number when that was sent.
    pub follows: BTreeMap<String, u64>,
    /// The commit of the main branch that it started from.
    pub base: String,
    /// A path that only it changes. A squash or a rebase leaves no other trace.
    pub evidence: String,
    pub state: PullState,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PullState {
    Open,
    /// Its branch was deleted.
    Closed,
    /// It is kept so that a sync does not send its versions again.
    Dismissed,
}

crate::storage::state::records! {
    Pull "team_pull" |it| format!("{}:{}", it.team, it.branch), "";
}

pub fn pulls(library: &Library, team: &str) -> Result<Vec<Pull>> {
    Ok(library.state.all::<Pull>()?.into_iter().filter(|pull| pull.team == team).collect())
}

/// The one that has the skill's latest version, unless the team has moved on since.
pub fn proposing(library: &Library, team: &str, entry: &SkillRecord) -> Result<Option<Pull>> {
    let has_latest =
        |pull: &Pull| pull.versions.get(&entry.name).is_some_and(|tree| entry.tree() == Some(tree));
    let last =
        library.state.get::<TeamSkill>(&entry_id(team, &entry.name))?.map_or(0, |it| it.listed.last_number());
    let is_current = |pull: &Pull| pull.follows.get(&entry.name).is_some_and(|number| last <= *number);
    Ok(pulls(library, team)?.into_iter().find(|pull| has_latest(pull) && is_current(pull)))
}

pub fn is_under_review(library: &Library, team: &str, name: &str) -> Result<bool> {
    Ok(pulls(library, team)?
        .iter()
        .any(|pull| pull.state == PullState::Open && pull.versions.contains_key(name)))
}

impl Pull {
    pub fn notice(&self) -> Problem {
        let hint = match self.url {
            Some(_) => phrase!("Open its pull request at {url}"),
            None => phrase!("Open a pull request for it on your git host."),
        };
        let url = self.url.clone().unwrap_or_default();
        problem!(
            Code::AwaitsReview,
            "The branch {branch} waits for review.",
            hint,
            branch = self.branch,
            url = url
        )
        .note()
    }
}
