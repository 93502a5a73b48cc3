//! Sharing skills with a team, and ceasing to.

use super::contact::{finish, try_now};
use super::membership::{self};
use super::team::Change;
use crate::api::{self, Code, Origin, Outcome, Problem, SentSkill, Shared, Wording};
use crate::features::skills;
use crate::library::privacy::leaving;
use crate::library::remotes::Remote;
use crate::library::teams::pulls::{self, PullState};
use crate::library::teams::{self, Request, Sharing, TeamSkill, entry_id, lineage, team_of};
use crate::library::{Library, names_of, siblings};
use crate::storage::state::{Record, SkillRecord};
use crate::write::{Call, Transaction, team_undo};
use crate::{Result, write};
use std::collections::BTreeSet;

/// The user's skill that `typed` stands for. After it was shared, the team's copy may hold its name.
fn to_share(library: &Library, typed: &str, remote: &Remote) -> Result<SkillRecord> {
    let found = library.find(typed)?;
    let name = &found.name;
    let key = remote.team_key();
    if found.head.is_none() {
        refuse!(Code::NotPublished, "{name} is only a draft.", "Publish it first.", name = name);
    }
    let Some(team) = team_of(&found.id) else { return Ok(found) };
    let entries = library.entries(name)?;
    let shared = library.state.get::<Sharing>(&entry_id(&key, name))?.map(|sharing| sharing.entry);
    let own: Vec<_> = entries.into_iter().filter(|entry| entry.origin != Origin::Team).collect();
    let original = found.tree().map_or(Ok(None), |tree| library.owner(&own, tree))?;
    let message = phrase!("{name} is a skill of {team}, and you have no version of your own.");
    let hint = phrase!("To share a change, edit it and publish first.");
    let refusal =
        problem!(Code::TeamSkill, message, hint, name = name, team = teams::team_name(library, team)?);
    Ok(own.iter().find(|entry| shared.as_ref() == Some(&entry.id)).or(original).cloned().ok_or(refusal)?)
}

pub fn share(call: &Call, request: api::Share) -> Result<Shared> {
    let library = call.library();
    let remote = membership::chosen_team(library, request.team.as_deref(), |_| true)?;
    let key = remote.team_key();
    let named =
        library.find_all(&request.skills)?.into_iter().map(|entry| to_share(library, &entry.id, &remote));
    let entries = named.collect::<Result<Vec<_>>>()?;
    let names = names_of(&entries);
    // At once, also without a network.
    for entry in &entries {
        entry.head.iter().try_for_each(|latest| leaving::require_clear(library, &entry.name, latest))?;
    }
    let (mut sent, mut behind, mut pull) = (Vec::new(), Vec::new(), None);
    let contact = try_now(call, &remote, (&names, request.review), |session| {
        session.offer_review(api::Share { review: Some(true), ..request.clone() });
        let mut unsent = Vec::new();
        for entry in &entries {
            match pulls::proposing(library, &key, entry)?.filter(|it| it.state == PullState::Open) {
                Some(open) if request.review != Some(false) => session.told.push(pull.insert(open).notice()),
                _ => unsent.push(entry.clone()),
            }
        }
        (sent, behind) = session.share(&unsent)?;
        pull = session.pull.take().or(pull.take());
        Ok(())
    })?;

    let mut transaction = call.begin()?;
    let mut skills = Vec::new();
    let mut held = Vec::new();
    for entry in &entries {
        let sharing = Sharing { team: key.clone(), name: entry.name.clone(), entry: entry.id.clone() };
        let mut skill = what_went(library, &entry.name, &sent)?;
        let known = skills::held_back(library, &sharing)?.filter(|_| skill.sent.is_empty());
        let waits = match known.map(|problem| Problem { severity: api::Severity::Error, ..problem }) {
            Some(refusal) if refusal.code != Code::BehindTeam => return Err(refusal.into()),
            // A dry run has not kept what it received.
            known => known.or(behind.iter().find(|it| it.skill.as_ref() == Some(&entry.name)).cloned()),
        };
        transaction.put(&sharing)?;
        warn_of_unshared_siblings(&mut transaction, entry, &remote, &names)?;
        if contact.is_err() || waits.is_some() {
            skill.unsent = lineage::unsent(library, &sharing)?;
        }
        held.extend(waits);
        skills.push(skill);
    }
    write::locks::point_at_teams(&mut transaction, &names.iter().cloned().collect(), None)?;
    let (one, many) = if contact.is_err() || held.len() == names.len() {
        (
            phrase!("{name} waits to be shared with {team}"),
            phrase!("{count} skills wait to be shared with {team}"),
        )
    } else if pull.is_some() {
        (phrase!("Sent {name} to {team} for review"), phrase!("Sent {count} skills to {team} for review"))
    } else if sent.is_empty() {
        (
            phrase!("{team} has the latest version of {name}, and gets later ones"),
            phrase!("{team} has the latest versions of {count} skills, and gets later ones"),
        )
    } else {
        (phrase!("Shared {name} with {team}"), phrase!("Shared {count} skills with {team}"))
    };
    let mut told = names.clone();
    told.retain(|name| held.len() == names.len() || held.iter().all(|it| it.skill.as_ref() != Some(name)));
    let mut outcome =
        finish(transaction, Wording::counted(&told, one, many).with("team", &remote.id), contact)?;
    outcome.changed |= !sent.is_empty();
    outcome.failures.extend(held);
    Ok(Shared { team: remote.id, skills, pull_request: pull.map(membership::show_pull), outcome })
}

fn what_went(library: &Library, name: &str, sent: &[Change]) -> Result<SentSkill> {
    let releases: Vec<_> = sent.iter().filter(|it| it.name == name).flat_map(|it| &it.added).collect();
    let mut files = BTreeSet::new();
    for release in &releases {
        files.extend(library.repo.listing(&release.tree)?.into_keys());
    }
    Ok(SentSkill {
        name: name.to_owned(),
        sent: releases.iter().map(|release| release.number.to_string()).collect(),
        files: files.into_iter().collect(),
        unsent: Vec::new(),
    })
}

fn warn_of_unshared_siblings(
    transaction: &mut Transaction,
    entry: &SkillRecord,
    team: &Remote,
    along: &[String],
) -> Result<()> {
    let library = transaction.library();
    let Some(tree) = entry.tree() else { return Ok(()) };
    for sibling in siblings::needed_siblings(library, &entry.name, tree)? {
        if !along.contains(&sibling)
            && library.state.get::<SkillRecord>(&entry_id(&team.team_key(), &sibling))?.is_none()
        {
            let message = phrase!("{name} needs {other}, which {team} does not have.");
            let hint = phrase!("Share that too.");
            let problem = problem!(
                Code::SiblingNeeded,
                message,
                hint,
                name = entry.name,
                other = sibling,
                team = team.id
            );
            transaction.warn(problem.about(&entry.name));
        }
    }
    Ok(())
}

pub fn stop(call: &Call, request: api::StopSharing) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let names = names_of(&library.find_all(&request.skills)?);
    names.iter().try_for_each(|name| stop_one(&mut transaction, name, request.team.as_deref()))?;
    team_undo::warn_of_what_has_left(&mut transaction)?;
    transaction.commit(Wording::counted(
        &names,
        phrase!("Stopped sharing {name}"),
        phrase!("Stopped sharing {count} skills"),
    ))
}

fn stop_one(transaction: &mut Transaction, name: &str, team: Option<&str>) -> Result<()> {
    let library = transaction.library();
    let mut sharings = library.state.named::<Sharing>(name)?;
    if team.is_some() {
        let key = membership::chosen_team(library, team, |_| true)?.team_key();
        sharings.retain(|sharing| sharing.team == key);
    }
    if sharings.is_empty() {
        refuse!(
            Code::NotShared,
            "You are not sharing {name}.",
            "`skillyard team` shows what you share.",
            name = name
        );
    }
    for sharing in sharings {
        transaction.delete::<Sharing>(&sharing.key())?;
        // Marks that waited for a skill that never arrived have nothing to fall on.
        let known = library.state.get::<TeamSkill>(&sharing.key())?;
        if known.is_none()
            || skills::held_back(library, &sharing)?.is_some_and(|it| it.code != Code::BehindTeam)
        {
            for request in
                teams::requests(library, &sharing.team)?.iter().filter(|request| request.name == name)
            {
                transaction.delete::<Request>(&request.id)?;
            }
        }
    }
    Ok(())
}
