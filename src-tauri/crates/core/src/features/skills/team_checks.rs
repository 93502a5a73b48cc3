//! What a member should know of their teams. Nothing here writes.

use crate::Result;
use crate::api::{self, Code, FixKind, Origin, Problem};
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::assignments;
use crate::library::Library;
use crate::library::remotes::Remote;
use crate::library::teams::withdrawals::{self, all_withdrawn, built_on_withdrawn};
use crate::library::teams::{self, Provided, Release, Sharing, TeamSkill, Withdrawn, lineage};
use crate::storage::state::{Install, Record, SkillRecord};
use crate::write::sendable;
use skillyard_skill::Phrase;

/// Tells a member why they no longer get a version.
pub fn moved_off(name: &str, release: &Release) -> Option<Problem> {
    let Withdrawn { by, reason, .. } = release.withdrawn.as_ref()?;
    let message = phrase!("{by} withdrew version {version} of {name}: {reason}");
    let told = problem!(
        Code::MovedOff,
        message,
        "",
        by = by,
        version = release.number,
        name = name,
        reason = reason
    );
    Some(told.note().about(name))
}

/// One warning for each scope that still has a withdrawn version. A project's has its path.
pub fn withdrawn_in_use(library: &Library, scopes: &Scopes, name: &str) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    if library.state.named::<TeamSkill>(name)?.is_empty() {
        return Ok(problems);
    }
    for assignment in assignments(library, scopes, name)? {
        let Some(tree) = assignment.target.as_ref().and_then(|target| target.tree()) else { continue };
        let Some((team, Release { number, withdrawn: Some(withdrawn), .. })) =
            withdrawals::withdrawal(library, name, tree)?
        else {
            continue;
        };
        let message = match assignment.scope {
            Some(_) => {
                phrase!(
                    "{project} keeps version {version} of {name}, which {by} withdrew from {team}: {reason}"
                )
            }
            None => {
                phrase!(
                    "Your global pin keeps version {version} of {name}, which {by} withdrew from {team}: {reason}"
                )
            }
        };
        let project = assignment.scope.as_deref().map(|it| scopes.project_id(it)).unwrap_or_default();
        let team = teams::team_name(library, &team)?;
        let by = withdrawn.by;
        let reason = withdrawn.reason;
        let mut problem = problem!(
            Code::Withdrawn,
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
        let latest =
            library.active_skill(name)?.filter(|it| !teams::is_withdrawn(it) && it.tree() != Some(tree));
        problem.path = assignment.scope.clone();
        problems.push(match (assignment.pin, assignment.scope) {
            _ if latest.is_none() && built_on_withdrawn(library, name)?.is_some() => problem
                .with_hint(phrase!(
                    "It is your own version too. Merge the team's latest and publish, or remove yours."
                ))
                .with_fix(FixKind::MergeOriginal, api::MergeOriginal { name: name.to_owned() }),
            _ if latest.is_none() => problem,
            (Some(_), project) => {
                problem.with_fix(FixKind::Unpin, api::Pin { skill: name.to_owned(), version: None, project })
            }
            (None, Some(project)) => problem
                .with_fix(FixKind::TakeLatest, api::UpdateProject { project, skills: vec![name.to_owned()] }),
            (None, None) => problem,
        });
    }
    Ok(problems)
}

/// Why a shared skill's latest version cannot go, as of the last sync.
pub fn held_back(library: &Library, sharing: &Sharing) -> Result<Option<Problem>> {
    let known = library
        .state
        .get::<SkillRecord>(&sharing.entry)?
        .zip(library.state.get::<TeamSkill>(&sharing.key())?);
    let Some((entry, skill)) = known else { return Ok(None) };
    let refusal =
        sendable::sendable(library, &entry, &skill.listed, &teams::team_name(library, &sharing.team)?).err();
    Ok(refusal.map(|error| error.into_problem().warning()))
}

/// An imported skill that was shared once has moved on, and agents still get the team's copy.
pub fn hidden_update(library: &Library, name: &str) -> Result<Option<Problem>> {
    let entries = library.entries(name)?;
    let Some((holder, others)) = entries.split_first().filter(|(holder, _)| holder.origin == Origin::Team)
    else {
        return Ok(None);
    };
    let original = holder.tree().map_or(Ok(None), |tree| library.owner(others, tree))?;
    let is_hidden = original.is_some_and(|it| it.origin == Origin::Imported && it.tree() != holder.tree())
        && library.state.named::<Sharing>(name)?.is_empty();
    let message = phrase!("The source of {name} has a newer version, but agents get the team's copy.");
    let problem = problem!(Code::Shadowed, message, "Share it again, or pin that version.", name = name);
    Ok(is_hidden.then(|| problem.warning().about(name)))
}

pub fn of_skill(library: &Library, scopes: &Scopes, name: &str) -> Result<Vec<Problem>> {
    let mut problems = withdrawn_in_use(library, scopes, name)?;
    if library.state.named::<TeamSkill>(name)?.is_empty() {
        return Ok(problems);
    }
    if library.state.get::<Install>(name)?.is_some()
        && library.active_skill(name)?.is_some_and(|it| teams::is_withdrawn(&it))
    {
        problems.push(all_withdrawn(name).note());
    }
    if problems.iter().all(|problem| problem.code != Code::Withdrawn) {
        problems.extend(built_on_withdrawn(library, name)?);
    }
    problems.extend(hidden_update(library, name)?);
    for sharing in library.state.named::<Sharing>(name)? {
        problems.extend(held_back(library, &sharing)?);
    }
    Ok(problems)
}

/// A note if the team's list would install something, were it accepted.
pub fn unaccepted(library: &Library, remote: &Remote) -> Result<Option<Problem>> {
    let membership = teams::membership(library, &remote.team_key())?;
    let mut names = Vec::new();
    for skill in teams::team_skills(library, &membership.team)?.into_iter().filter(|_| !membership.accepted) {
        if membership.is_meant_by(&skill.listed)
            && skill.listed.standing().is_some()
            && library.state.get::<Install>(&skill.name)?.is_none()
            && library.state.get::<Provided>(&skill.key())?.is_none()
        {
            names.push(skill.name);
        }
    }
    let accept = api::SetMembership { team: Some(remote.id.clone()), accept: Some(true), groups: None };
    let message = phrase!("{team} would install {names} for you.");
    let hint = phrase!("Once you accept its list, later additions install by themselves.");
    let problem = problem!(Code::TeamList, message, hint, team = remote.id, names = names.join(", "));
    Ok((!names.is_empty()).then(|| problem.note().with_fix(FixKind::AcceptList, accept)))
}

/// One warning for each skill that the team requires of the user, and that their agents do not get.
pub fn required_but_off(library: &Library, remote: &Remote) -> Result<Vec<Problem>> {
    let membership = teams::membership(library, &remote.team_key())?;
    let mut problems = Vec::new();
    for skill in teams::team_skills(library, &membership.team)? {
        let TeamSkill { name, listed, .. } = &skill;
        let is_required = listed.required && listed.renamed_to.is_none() && membership.is_meant_by(listed);
        let Some(holder) = library.active_skill(name)?.filter(|_| is_required && listed.standing().is_some())
        else {
            continue;
        };
        let off = |message, hint| problem!(Code::RequiredOff, message, hint, team = remote.id, name = name);
        let skills = vec![name.clone()];
        let problem = match library.state.get::<Install>(name)? {
            None => off(phrase!("{team} requires {name}, which is not installed."), Phrase::NONE)
                .with_fix(FixKind::Install, api::Install { skills, ..Default::default() }),
            Some(install) if !install.enabled => {
                off(phrase!("{team} requires {name}, which is disabled."), Phrase::NONE)
                    .with_fix(FixKind::Enable, api::SetEnabled { skills, on: true })
            }
            Some(install) if !library.is_global(&install)? => {
                off(phrase!("{team} requires {name}, which only some projects have."), Phrase::NONE)
                    .with_fix(FixKind::TurnGlobalOn, api::SetGlobal { skills, on: true })
            }
            Some(_)
                if holder.id != skill.key() && lineage::lineage(library, &holder, listed)?.builds_on == 0 =>
            {
                off(
                    phrase!("{team} requires {name}, and your agents get another skill of that name."),
                    phrase!("Rename that one."),
                )
            }
            Some(_) => continue,
        };
        problems.push(problem.warning().about(name));
    }
    Ok(problems)
}
