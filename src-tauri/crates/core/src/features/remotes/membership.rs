//! Seeing one's teams, and choosing what their lists may install.

use super::team::send;
use crate::Result;
use crate::api::{self, Code, Outcome, SharedSkill, TeamRequest, Teams, Wording};
use crate::features::skills;
use crate::library::remotes::{self, Remote};
use crate::library::teams::pulls::{self, Pull, PullState};
use crate::library::teams::{self, EVERYONE, Membership, Request, Sharing, TeamSkill, lineage};
use crate::library::{Library, valid_name};
use crate::storage::state::{Record, SkillRecord};
use crate::write::{Call, team_list};
use skillyard_fetch::bucket::Address;
use std::collections::BTreeSet;

/// The team of this name, or without one the only team that `fits`, or else the only team.
pub fn chosen_team(library: &Library, name: Option<&str>, fits: impl Fn(&Remote) -> bool) -> Result<Remote> {
    if let Some(remote) = name.map(|name| remotes::remote(library, name)).transpose()? {
        if !remote.team {
            let message = phrase!("{name} syncs your own machines. It is not a team's remote.");
            let hint = phrase!("Add a team's remote with `skillyard remote add NAME URL --team`.");
            refuse!(Code::NotATeam, message, hint, name = remote.id);
        }
        return Ok(remote);
    }
    let mut teams = teams::team_remotes(library)?;
    if teams.iter().any(&fits) {
        teams.retain(fits);
    }
    let names: Vec<_> = teams.iter().map(|remote| remote.id.clone()).collect();
    match teams.pop() {
        Some(only) if teams.is_empty() => Ok(only),
        Some(_) => refuse!(
            Code::AmbiguousTeam,
            "You are in several teams.",
            "Name one of {names}.",
            names = names.join(", ")
        ),
        None => {
            refuse!(
                Code::NoTeam,
                "You are in no team.",
                "Join one with `skillyard remote add NAME URL --team`."
            )
        }
    }
}

fn show(library: &Library, remote: Remote) -> Result<api::Team> {
    let team = teams::team(library, &remote.url)?;
    let membership = teams::membership(library, &team.key)?;
    let mut skills = teams::team_skills(library, &team.key)?;
    skills.sort_by(|a, b| a.name.cmp(&b.name));
    let marked =
        skills.iter().flat_map(|skill| &skill.listed.installed_for).filter(|group| *group != EVERYONE);
    let groups: BTreeSet<_> = marked.chain(&membership.groups).cloned().collect();
    let show_skill = |skill: &TeamSkill| {
        let listed = &skill.listed;
        let standing = skill.listed.standing();
        api::TeamSkill {
            id: skill.key(),
            name: skill.name.clone(),
            version: standing.map(|release| release.number.to_string()),
            author: standing
                .or(listed.versions.last())
                .map(|release| release.author.clone())
                .unwrap_or_default(),
            installed_for: listed.installed_for.iter().cloned().collect(),
            required: listed.required,
            for_me: membership.is_meant_by(listed),
        }
    };
    let show_sharing = |sharing: Sharing| {
        let entry = library.state.get::<SkillRecord>(&sharing.entry)?;
        Ok(SharedSkill {
            reviewed: entry
                .map_or(Ok(None), |entry| pulls::proposing(library, &sharing.team, &entry))?
                .is_some(),
            unsent: lineage::unsent(library, &sharing)?,
            held: skills::held_back(library, &sharing)?,
            name: sharing.name,
        })
    };
    let show_request = |Request { name, wish, .. }| {
        let wording = send::wording_of(&wish, &name);
        TeamRequest { name, summary: wording.english(), wording }
    };
    let pulls = pulls::pulls(library, &team.key)?;
    let off = skills::required_but_off(library, &remote)?;
    let passed_over = team.passed_over.into_values().map(api::Problem::warning);
    Ok(api::Team {
        accepted: membership.accepted,
        my_groups: membership.groups.iter().cloned().collect(),
        groups: groups.into_iter().collect(),
        skills: skills.iter().filter(|skill| skill.listed.renamed_to.is_none()).map(show_skill).collect(),
        sharing: teams::sharings(library, &team.key)?.into_iter().map(show_sharing).collect::<Result<_>>()?,
        waiting: teams::requests(library, &team.key)?.into_iter().map(show_request).collect(),
        problems: passed_over.chain(skills::unaccepted(library, &remote)?).chain(off).collect(),
        can_review: !Address::is_meant(&remote.url),
        review: team.review,
        pull_requests: pulls
            .into_iter()
            .filter(|it| it.state != PullState::Dismissed)
            .map(show_pull)
            .collect(),
        name: remote.id,
        url: remote.url,
    })
}

pub fn show_pull(Pull { branch, url, changes, state, .. }: Pull) -> api::PullRequest {
    let summary = changes.iter().map(Wording::english).collect::<Vec<_>>().join("; ");
    api::PullRequest { branch, url, summary, changes, closed: state != PullState::Open }
}

pub fn list(call: &Call, request: api::ListTeams) -> Result<Teams> {
    let library = call.library();
    let remotes = match request.team {
        Some(name) => vec![chosen_team(library, Some(&name), |_| true)?],
        None => teams::team_remotes(library)?,
    };
    Ok(Teams { teams: remotes.into_iter().map(|remote| show(library, remote)).collect::<Result<_>>()? })
}

pub fn valid_groups(typed: &[String]) -> Result<BTreeSet<String>> {
    typed.iter().map(|group| valid_name(group)).collect()
}

pub fn set_membership(call: &Call, request: api::SetMembership) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let remote = chosen_team(library, request.team.as_deref(), |_| true)?;
    let old = teams::membership(library, &remote.team_key())?;
    let mut groups = request.groups.as_deref().map_or(Ok(old.groups.clone()), valid_groups)?;
    groups.remove(EVERYONE);
    let skills = teams::team_skills(library, &old.team)?;
    for group in groups.difference(&old.groups) {
        if skills.iter().all(|skill| !skill.listed.installed_for.contains(group)) {
            let message = phrase!("So far, {team} installs nothing for the group {group}.");
            transaction
                .warn(problem!(Code::UnknownGroup, message, "", team = remote.id, group = group).note());
        }
    }
    let wording = match request.accept {
        Some(true) => wording!("Accepted the list of {team}"),
        Some(false) => wording!("Stopped following the list of {team}"),
        None if groups.is_empty() => wording!("You are in no group of {team}"),
        None => {
            wording!("Your groups in {team} are {groups}", groups = Vec::from_iter(groups.clone()).join(", "))
        }
    };
    transaction.put(&Membership {
        accepted: request.accept.unwrap_or(old.accepted),
        groups,
        team: old.team,
    })?;
    team_list::follow_list(&mut transaction, &remote)?;
    if request.accept.is_none() {
        skills::unaccepted(library, &remote)?.into_iter().for_each(|note| transaction.warn(note));
    }
    transaction.commit(wording.with("team", &remote.id))
}
