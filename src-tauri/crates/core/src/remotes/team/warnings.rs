//! What a member should know of their teams. Nothing here writes.

use super::catalogue::{Release, Withdrawn};
use super::records::{Provided, Sharing, TeamSkill};
use crate::api::{self, FixKind, Origin, Problem};
use crate::folders::{Scopes, assignments};
use crate::remotes::Remote;
use crate::state::{Entry, Install, Record, Version};
use crate::{Result, Yard};

impl Yard {
    /// The team and its version, if a team has withdrawn these files and none stands by them.
    pub(crate) fn withdrawal(&self, name: &str, tree: &str) -> Result<Option<(String, Release)>> {
        let mut found = None;
        for skill in self.state.named::<TeamSkill>(name)? {
            match skill.listed.with_tree(tree) {
                Some(release) if release.withdrawn.is_none() => return Ok(None),
                Some(release) => found = Some((skill.team.clone(), release.clone())),
                None => {}
            }
        }
        Ok(found)
    }

    /// A team's version goes by its number, and any other by its files.
    pub(crate) fn withdrawal_of(&self, version: &Version) -> Result<Option<api::Withdrawal>> {
        let release = match self.state.get::<TeamSkill>(&version.entry)? {
            Some(skill) => skill.listed.numbered(version.order).cloned(),
            None => self.withdrawal(&version.name, &version.tree)?.map(|(_, release)| release),
        };
        let withdrawn = release.and_then(|release| release.withdrawn);
        Ok(withdrawn.map(|Withdrawn { reason, by, time }| api::Withdrawal { reason, by, time }))
    }
}

pub fn all_withdrawn(name: &str) -> Problem {
    let hint = "Its history says why. Only a pin still gets one.";
    problem!("withdrawn", "Its team has withdrawn every version of {name}.", hint, name = name).about(name)
}

/// Tells a member why they no longer get a version.
pub fn moved_off(name: &str, release: &Release) -> Option<Problem> {
    let Withdrawn { by, reason, .. } = release.withdrawn.as_ref()?;
    let message = "{by} withdrew version {version} of {name}: {reason}";
    let told =
        problem!("moved_off", message, "", by = by, version = release.number, name = name, reason = reason);
    Some(told.note().about(name))
}

/// One warning for each scope that still has a withdrawn version. A project's has its path.
pub fn withdrawn_in_use(yard: &Yard, scopes: &Scopes, name: &str) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    if yard.state.named::<TeamSkill>(name)?.is_empty() {
        return Ok(problems);
    }
    for assignment in assignments(yard, scopes, name)? {
        let Some(tree) = assignment.target.as_ref().and_then(|target| target.tree()) else { continue };
        let Some((team, Release { number, withdrawn: Some(withdrawn), .. })) = yard.withdrawal(name, tree)?
        else {
            continue;
        };
        let message = match assignment.scope {
            Some(_) => {
                "{project} keeps version {version} of {name}, which {by} withdrew from {team}: {reason}"
            }
            None => {
                "The global link keeps version {version} of {name}, which {by} withdrew from {team}: {reason}"
            }
        };
        let project = assignment.scope.as_deref().map(|it| scopes.project_id(it)).unwrap_or_default();
        let (team, by, reason) = (yard.team_name(&team)?, withdrawn.by, withdrawn.reason);
        let mut problem = problem!(
            "withdrawn",
            message,
            "",
            project = project,
            version = number,
            name = name,
            by = by,
            team = team,
            reason = reason
        )
        .warning()
        .about(name);
        let latest = yard.holder(name)?.filter(|it| !it.is_withdrawn() && it.tree() != Some(tree));
        problem.path = assignment.scope.clone();
        problems.push(match (assignment.pin, assignment.scope) {
            _ if latest.is_none() => problem,
            (Some(_), project) => {
                problem.with_fix(FixKind::Unpin, api::Pin { skill: name.to_owned(), version: None, project })
            }
            (None, Some(project)) => problem.with_fix(
                FixKind::LeaveWithdrawn,
                api::UpdateProject { project, skills: vec![name.to_owned()] },
            ),
            (None, None) => problem,
        });
    }
    Ok(problems)
}

/// Why a shared skill's latest version cannot go, as of the last sync.
pub fn held_back(yard: &Yard, sharing: &Sharing) -> Result<Option<Problem>> {
    let known = yard.state.get::<Entry>(&sharing.entry)?.zip(yard.state.get::<TeamSkill>(&sharing.key())?);
    let Some((entry, skill)) = known else { return Ok(None) };
    let refusal = yard.sendable(&entry, &skill.listed, &yard.team_name(&sharing.team)?).err();
    Ok(refusal.map(|error| error.into_problem().warning()))
}

/// Publishing and sharing work that is based on a withdrawn version would bring its content back.
pub fn built_on_withdrawn(yard: &Yard, name: &str) -> Result<Option<Problem>> {
    let withdrawal = yard.own_base(name)?.map_or(Ok(None), |base| yard.withdrawal(name, &base.tree))?;
    let Some((_, Release { number, withdrawn: Some(Withdrawn { by, reason, .. }), .. })) = withdrawal else {
        return Ok(None);
    };
    let message = "Your {name} builds on version {version}, which {by} withdrew: {reason}";
    let hint = "Mend that before you share it, or merge the team's latest to take those changes out.";
    let problem =
        problem!("base_withdrawn", message, hint, name = name, version = number, by = by, reason = reason);
    Ok(Some(problem.warning().about(name)))
}

/// An imported skill that was shared once has moved on, and agents still get the team's copy.
pub fn hidden_update(yard: &Yard, name: &str) -> Result<Option<Problem>> {
    let entries = yard.entries(name)?;
    let Some((holder, others)) = entries.split_first().filter(|(holder, _)| holder.origin == Origin::Team)
    else {
        return Ok(None);
    };
    let original = holder.tree().map_or(Ok(None), |tree| yard.owner(others, tree))?;
    let is_hidden = original.is_some_and(|it| it.origin == Origin::Imported && it.tree() != holder.tree())
        && yard.state.named::<Sharing>(name)?.is_empty();
    let message = "The source of {name} has a newer version, but agents get the team's copy.";
    let problem = problem!("shadowed", message, "Share it again, or pin that version.", name = name);
    Ok(is_hidden.then(|| problem.warning().about(name)))
}

pub fn of_skill(yard: &Yard, scopes: &Scopes, name: &str) -> Result<Vec<Problem>> {
    let mut problems = withdrawn_in_use(yard, scopes, name)?;
    if yard.state.named::<TeamSkill>(name)?.is_empty() {
        return Ok(problems);
    }
    if yard.state.get::<Install>(name)?.is_some() && yard.holder(name)?.is_some_and(|it| it.is_withdrawn()) {
        problems.push(all_withdrawn(name).note());
    }
    if problems.iter().all(|problem| problem.code != "withdrawn") {
        problems.extend(built_on_withdrawn(yard, name)?);
    }
    problems.extend(hidden_update(yard, name)?);
    for sharing in yard.state.named::<Sharing>(name)? {
        problems.extend(held_back(yard, &sharing)?);
    }
    Ok(problems)
}

/// A note if the team's list would install something, were it accepted.
pub fn unaccepted(yard: &Yard, remote: &Remote) -> Result<Option<Problem>> {
    let (membership, mut names) = (yard.membership(&remote.team_key())?, Vec::new());
    for skill in yard.team_skills(&membership.team)?.into_iter().filter(|_| !membership.accepted) {
        if membership.is_meant_by(&skill.listed)
            && skill.listed.standing().is_some()
            && yard.state.get::<Install>(&skill.name)?.is_none()
            && yard.state.get::<Provided>(&skill.key())?.is_none()
        {
            names.push(skill.name);
        }
    }
    let accept = api::SetMembership { team: Some(remote.id.clone()), accept: Some(true), groups: None };
    let (message, hint) = (
        "{team} would install {names} for you.",
        "Once you accept its list, later additions install by themselves.",
    );
    let problem = problem!("team_list", message, hint, team = remote.id, names = names.join(", "));
    Ok((!names.is_empty()).then(|| problem.note().with_fix(FixKind::AcceptList, accept)))
}
