//! Versions that a team has withdrawn.

use super::TeamSkill;
use super::catalogue::{Release, Withdrawn};
use crate::Result;
use crate::api::{self, Code, Problem};
use crate::library::Library;
use crate::storage::state::Version;

/// The team and its version, if a team has withdrawn these files and none stands by them.
pub fn withdrawal(library: &Library, name: &str, tree: &str) -> Result<Option<(String, Release)>> {
    let mut found = None;
    for skill in library.state.named::<TeamSkill>(name)? {
        match skill.listed.with_tree(tree) {
            Some(release) if release.withdrawn.is_none() => return Ok(None),
            Some(release) => found = Some((skill.team.clone(), release.clone())),
            None => {}
        }
    }
    Ok(found)
}

/// A team's version goes by its number, and any other by its files.
pub fn withdrawal_of(library: &Library, version: &Version) -> Result<Option<api::Withdrawal>> {
    let release = match library.state.get::<TeamSkill>(&version.entry)? {
        Some(skill) => skill.listed.numbered(version.order).cloned(),
        None => withdrawal(library, &version.name, &version.tree)?.map(|(_, release)| release),
    };
    let withdrawn = release.and_then(|release| release.withdrawn);
    Ok(withdrawn.map(|Withdrawn { reason, by, time }| api::Withdrawal { reason, by, time }))
}

pub fn all_withdrawn(name: &str) -> Problem {
    let hint = phrase!("Its history says why. You can still pin one of them.");
    problem!(Code::Withdrawn, "Its team has withdrawn every version of {name}.", hint, name = name)
        .about(name)
}

/// Publishing and sharing work that is based on a withdrawn version would bring its content back.
pub fn built_on_withdrawn(library: &Library, name: &str) -> Result<Option<Problem>> {
    // After a rollback to one that stands, nothing of the withdrawn one is left.
    if let Some(own) = library.own_version(name)?
        && library
            .state
            .named::<TeamSkill>(name)?
            .iter()
            .any(|it| it.listed.standing().is_some_and(|it| it.tree == own.tree))
    {
        return Ok(None);
    }
    let withdrawal =
        library.own_base(name)?.map_or(Ok(None), |base| withdrawal(library, name, &base.tree))?;
    let Some((_, Release { number, withdrawn: Some(Withdrawn { by, reason, .. }), .. })) = withdrawal else {
        return Ok(None);
    };
    let message = phrase!("Your {name} builds on version {version}, which {by} withdrew: {reason}");
    let hint = phrase!("Fix that before you share it, or merge the team's latest to take those changes out.");
    let problem =
        problem!(Code::BaseWithdrawn, message, hint, name = name, version = number, by = by, reason = reason);
    Ok(Some(problem.warning().about(name)))
}
