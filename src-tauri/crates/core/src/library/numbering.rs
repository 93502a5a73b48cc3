//! The number that a skill's next version gets.

use crate::Result;
use crate::library::Library;
use crate::library::teams::{TeamSkill, team_of};
use crate::storage::state::LastNumber;

/// The number that the user's next version gets. Work on a team's skill goes on from the team's numbers.
pub fn number_for(library: &Library, name: &str, tree: &str) -> Result<u64> {
    let next = next_number(library, name)?;
    let base = library.own_base(name)?.filter(|base| team_of(&base.entry).is_some());
    let Some(skill) = base.map_or(Ok(None), |base| library.state.get::<TeamSkill>(&base.entry))? else {
        return Ok(next);
    };
    let same = skill.listed.standing().filter(|release| release.tree == tree && release.number >= next);
    Ok(same.map_or(next.max(skill.listed.last_number() + 1), |release| release.number))
}

pub fn next_number(library: &Library, name: &str) -> Result<u64> {
    Ok(library.state.get::<LastNumber>(name)?.map_or(0, |last| last.number) + 1)
}
