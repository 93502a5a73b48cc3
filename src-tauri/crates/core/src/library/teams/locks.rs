//! Projects' locks that point at a team.

use super::{Team, TeamSkill, team_of};
use crate::Result;
use crate::library::Library;
use crate::storage::lockfile::{Locked, Provider};
use crate::storage::state::Version;

/// A team that has this version's files: its own team, or one that it was shared with.
pub fn team_provider(library: &Library, version: &Version) -> Result<Option<Provider>> {
    let mut skills = library.state.named::<TeamSkill>(&version.name)?;
    skills.sort_by_key(|skill| team_of(&version.entry) != Some(&skill.team));
    let holding = skills.into_iter().find(|skill| skill.listed.with_tree(&version.tree).is_some());
    let team = holding.map_or(Ok(None), |skill| library.state.get::<Team>(&skill.team))?;
    Ok(team.map(|team| Provider::of_team(&library.config, team.url)))
}

/// Whether a team has `locked` as a standing version, and `version` as an earlier one.
pub fn is_ahead_in_team(library: &Library, locked: &Locked, version: &Version) -> Result<bool> {
    Ok(library.state.named::<TeamSkill>(&version.name)?.iter().any(|TeamSkill { listed, .. }| {
        let pair = listed.with_tree(&locked.tree).zip(listed.with_tree(&version.tree));
        pair.is_some_and(|(theirs, ours)| theirs.withdrawn.is_none() && theirs.number > ours.number)
    }))
}
