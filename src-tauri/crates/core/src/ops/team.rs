//! Seeing one's teams, and choosing what their lists may install.

use crate::api::{self, Outcome, SharedSkill, TeamRequest, Teams};
use crate::catalog::valid_name;
use crate::remotes::Remote;
use crate::remotes::team::{EVERYONE, Membership, Request, Sharing, TeamSkill, warnings};
use crate::state::Record;
use crate::{Call, Result, Yard};
use std::collections::BTreeSet;

impl Yard {
    /// The team of this name, or without one the only team that `fits`, or else the only team.
    pub(crate) fn chosen_team(&self, name: Option<&str>, fits: impl Fn(&Remote) -> bool) -> Result<Remote> {
        if let Some(remote) = name.map(|name| self.remote(name)).transpose()? {
            if !remote.team {
                let message = "{name} keeps your own machines alike, and is no team's.";
                let hint = "Add a team's remote with `skillyard remote add NAME URL --team`.";
                refuse!("not_a_team", message, hint, name = remote.id);
            }
            return Ok(remote);
        }
        let mut teams = self.team_remotes()?;
        if teams.iter().any(&fits) {
            teams.retain(fits);
        }
        let names: Vec<_> = teams.iter().map(|remote| remote.id.clone()).collect();
        match teams.pop() {
            Some(only) if teams.is_empty() => Ok(only),
            Some(_) => refuse!(
                "ambiguous_team",
                "You are in several teams.",
                "Name one of {names}.",
                names = names.join(", ")
            ),
            None => refuse!(
                "no_team",
                "You are in no team.",
                "Join one with `skillyard remote add NAME URL --team`."
            ),
        }
    }
}

fn show(yard: &Yard, remote: Remote) -> Result<api::Team> {
    let team = yard.team(&remote.url)?;
    let (membership, mut skills) = (yard.membership(&team.key)?, yard.team_skills(&team.key)?);
    skills.sort_by(|a, b| a.name.cmp(&b.name));
    let marked =
        skills.iter().flat_map(|skill| &skill.listed.installed_for).filter(|group| *group != EVERYONE);
    let groups: BTreeSet<_> = marked.chain(&membership.groups).cloned().collect();
    let show_skill = |skill: &TeamSkill| {
        let (listed, standing) = (&skill.listed, skill.listed.standing());
        api::TeamSkill {
            id: skill.key(),
            name: skill.name.clone(),
            version: standing.map(|release| release.number.to_string()),
            author: standing
                .or(listed.versions.last())
                .map(|release| release.author.clone())
                .unwrap_or_default(),
            installed_for: listed.installed_for.iter().cloned().collect(),
            for_me: membership.is_meant_by(listed),
        }
    };
    let show_sharing = |sharing: Sharing| {
        Ok(SharedSkill {
            unsent: yard.unsent(&sharing)?,
            held: warnings::held_back(yard, &sharing)?,
            name: sharing.name,
        })
    };
    let show_request = |Request { name, wish, .. }| {
        let wording = wish.wording(&name);
        TeamRequest { name, summary: wording.fill(&wording.message), wording }
    };
    let passed_over = team.passed_over.into_values().map(api::Problem::warning);
    Ok(api::Team {
        accepted: membership.accepted,
        my_groups: membership.groups.iter().cloned().collect(),
        groups: groups.into_iter().collect(),
        skills: skills.iter().map(show_skill).collect(),
        sharing: yard.sharings(&team.key)?.into_iter().map(show_sharing).collect::<Result<_>>()?,
        waiting: yard.requests(&team.key)?.into_iter().map(show_request).collect(),
        problems: passed_over.chain(warnings::unaccepted(yard, &remote)?).collect(),
        name: remote.id,
        url: remote.url,
    })
}

pub fn list(call: &Call, request: api::ListTeams) -> Result<Teams> {
    let remotes = match request.team {
        Some(name) => vec![call.chosen_team(Some(&name), |_| true)?],
        None => call.team_remotes()?,
    };
    Ok(Teams { teams: remotes.into_iter().map(|remote| show(call, remote)).collect::<Result<_>>()? })
}

pub fn valid_groups(typed: &[String]) -> Result<BTreeSet<String>> {
    typed.iter().map(|group| valid_name(group)).collect()
}

pub fn set_membership(call: &Call, request: api::SetMembership) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let remote = transaction.chosen_team(request.team.as_deref(), |_| true)?;
    let old = transaction.membership(&remote.team_key())?;
    let mut groups = request.groups.as_deref().map_or(Ok(old.groups.clone()), valid_groups)?;
    groups.remove(EVERYONE);
    let skills = transaction.team_skills(&old.team)?;
    for group in groups.difference(&old.groups) {
        if skills.iter().all(|skill| !skill.listed.installed_for.contains(group)) {
            let message = "So far, {team} installs nothing for the group {group}.";
            transaction.warn(problem!("unknown_group", message, "", team = remote.id, group = group).note());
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
    transaction.follow_list(&remote)?;
    if request.accept.is_none() {
        warnings::unaccepted(&transaction, &remote)?.into_iter().for_each(|note| transaction.warn(note));
    }
    transaction.commit(wording.with("team", remote.id))
}
