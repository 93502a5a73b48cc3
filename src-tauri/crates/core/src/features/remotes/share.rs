//! Changing a team's library. Each change is tried at once; without a network it goes with the next sync.

use super::membership::{self, valid_groups};
use super::team::{self, TeamSession, send};
use super::{Exchange, exchange_with};
use crate::api::{self, Code, Origin, Outcome, Problem, Shared, Wording};
use crate::features::skills;
use crate::library::privacy::{self, leaving};
use crate::library::remotes::Remote;
use crate::library::teams::{
    self, EVERYONE, Listed, Request, Sharing, TeamSkill, Wish, Withdrawn, entry_id, lineage, team_of,
};
use crate::library::{Library, siblings};
use crate::storage::state::{Record, SkillRecord};
use crate::write::{Call, Transaction, team_undo};
use crate::{Error, Result};
use skillyard_skill::link_name;
use std::collections::BTreeSet;

/// Does `work` at the team's store, and then receives. Without a network, answers with a warning.
fn try_now(
    call: &Call,
    remote: &Remote,
    work: impl FnOnce(&mut TeamSession) -> Result<()>,
) -> Result<Result<Outcome, Problem>> {
    let mut refusal = None;
    let exchange = exchange_with(call, remote, || {
        let mut session = TeamSession::begin(call, remote)?;
        match work(&mut session) {
            Err(error) if team::is_offline(&error) => return Err(error),
            // That says nothing against the remote, so it is kept out of its status.
            done => refusal = done.err(),
        }
        let (outcome, received) = team::receive(&mut session, Vec::new())?;
        Ok(Exchange { outcome: Some(outcome), received, sent: Vec::new() })
    });
    match (refusal, exchange) {
        (Some(error), _) => Err(error),
        (None, Err(error)) if team::is_offline(&error) => {
            let cause = error.problem().cause();
            Ok(Err(problem!(Code::Unsent, "{cause}", "It goes with the next sync.", cause = cause).warning()))
        }
        (None, exchange) => Ok(Ok(exchange?.outcome.unwrap_or_default())),
    }
}

/// Commits the user's own operation, and tells with it of what the contact brought.
fn finish(transaction: Transaction, wording: Wording, contact: Result<Outcome, Problem>) -> Result<Outcome> {
    let mut outcome = transaction.commit(wording)?;
    match contact {
        Ok(received) => {
            outcome.changed |= received.changed;
            outcome.links.extend(received.links);
            outcome.entries.extend(received.entries);
            let mut warnings = received.warnings;
            warnings.retain(|warning| outcome.warnings.iter().all(|told| told.message != warning.message));
            outcome.warnings.extend(warnings);
            outcome.failures.extend(received.failures);
        }
        Err(offline) => outcome.warnings.push(offline),
    }
    Ok(outcome)
}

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
    let entry = to_share(library, &request.skill, &remote)?;
    let name = entry.name.clone();
    let mut sent = Vec::new();
    let mut held = None;
    // At once, also without a network.
    entry.head.iter().try_for_each(|latest| leaving::require_clear(library, &name, latest))?;
    let mut files = BTreeSet::new();
    let contact = try_now(call, &remote, |session| {
        match session.share(&entry) {
            Err(error) if error.problem().code == Code::BehindTeam && entry.origin == Origin::Custom => {
                held = Some(error)
            }
            numbers => {
                for number in numbers? {
                    let release =
                        session.catalogue.skills.get(&name).and_then(|listed| listed.numbered(number));
                    files.extend(
                        release
                            .map(|it| library.repo.listing(&it.tree))
                            .transpose()?
                            .unwrap_or_default()
                            .into_keys(),
                    );
                    sent.push(number.to_string());
                }
            }
        }
        Ok(())
    })?;
    let mut transaction = call.begin()?;
    let sharing = Sharing { team: remote.team_key(), name: name.clone(), entry: entry.id.clone() };
    let known = skills::held_back(library, &sharing)?.filter(|_| sent.is_empty());
    let held = match known.map(|problem| Problem { severity: api::Severity::Error, ..problem }) {
        Some(refusal) if refusal.code != Code::BehindTeam => return Err(refusal.into()),
        // A dry run has not kept what it received.
        known => known.or(held.map(Error::into_problem)),
    };
    transaction.put(&sharing)?;
    warn_of_unshared_siblings(&mut transaction, &entry, &remote)?;
    let is_done = contact.is_ok() && held.is_none();
    let unsent = if is_done { Vec::new() } else { lineage::unsent(library, &sharing)? };
    let wording = match is_done {
        true if sent.is_empty() => wording!("{team} has the latest version of {name}, and gets later ones"),
        true => wording!("Shared {name} with {team}"),
        false => wording!("{name} waits to be shared with {team}"),
    };
    let mut outcome = finish(transaction, wording.with("name", &name).with("team", &remote.id), contact)?;
    outcome.changed |= !sent.is_empty();
    outcome.failures.extend(held);
    Ok(Shared { name, team: remote.id, sent, files: files.into_iter().collect(), unsent, outcome })
}

fn warn_of_unshared_siblings(
    transaction: &mut Transaction,
    entry: &SkillRecord,
    team: &Remote,
) -> Result<()> {
    let library = transaction.library();
    let Some(tree) = entry.tree() else { return Ok(()) };
    for sibling in siblings::needed_siblings(library, &entry.name, tree)? {
        if library.state.get::<SkillRecord>(&entry_id(&team.team_key(), &sibling))?.is_none() {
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
    let name = library.find(&request.skill)?.name;
    let mut sharings = library.state.named::<Sharing>(&name)?;
    if request.team.is_some() {
        let key = membership::chosen_team(library, request.team.as_deref(), |_| true)?.team_key();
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
    team_undo::warn_of_what_has_left(&mut transaction)?;
    transaction.commit(wording!("Stopped sharing {name}", name = name))
}

/// Asks a team for one change to each of `skills`. `wording` may use `{team}`.
fn request(
    call: &Call,
    team: Option<&str>,
    skills: &[String],
    wish: impl Fn(&str, &Listed) -> Result<Wish>,
    wording: impl Fn(&[String]) -> Wording,
) -> Result<Outcome> {
    let library = call.library();
    let found: Vec<_> = skills.iter().map(|skill| library.find(skill).ok()).collect();
    // It may be one that only the next look at the team brings.
    let name_of = |(typed, entry): (&String, &Option<SkillRecord>)| match entry {
        Some(entry) => entry.name.clone(),
        None => link_name(typed).unwrap_or_else(|| typed.clone()),
    };
    let mut names: Vec<_> = skills.iter().zip(&found).map(name_of).collect();
    names.dedup();
    let Some(first) = names.first() else {
        refuse!(Code::NothingChosen, "No skill was named.", "Name at least one.");
    };
    let remote = membership::chosen_team(library, team, |remote| match team_of(&skills[0]) {
        Some(key) => key == remote.team_key(),
        None => matches!(library.state.get::<TeamSkill>(&entry_id(&remote.team_key(), first)), Ok(Some(_))),
    })?;
    let key = remote.team_key();
    let make = |name: &String, mut listed: Listed| -> Result<Option<Request>> {
        teams::requests(library, &key)?
            .iter()
            .filter(|it| it.name == *name)
            .for_each(|it| send::apply_wish(&it.wish, &mut listed));
        let wish = wish(name, &listed)?;
        let opposite = send::opposite_of(&wish, &listed);
        let before = listed.clone();
        send::apply_wish(&wish, &mut listed);
        Ok((listed != before).then(|| Request::new(&key, name, wish, opposite)))
    };
    let mut made = Vec::new();
    let mut sent = Vec::new();
    let contact = try_now(call, &remote, |session| {
        for name in &names {
            let listed =
                session.catalogue.skills.get(name).ok_or_else(|| send::not_in_team(name, &remote.id))?;
            made.push((name.clone(), make(name, listed.clone())?));
        }
        for (name, request) in &made {
            session.request(name, request.as_slice())?;
            sent.push(name.clone());
        }
        Ok(())
    })?;
    let mut transaction = call.begin()?;
    for name in &names[made.len()..] {
        let id = entry_id(&key, name);
        let is_coming = library.state.get::<Sharing>(&id)?.is_some();
        let known = library.state.get::<TeamSkill>(&id)?.map(|skill| skill.listed);
        let listed =
            known.or(is_coming.then(Listed::default)).ok_or_else(|| send::not_in_team(name, &remote.id))?;
        made.push((name.clone(), make(name, listed)?));
    }
    for request in made.into_iter().filter_map(|(_, request)| request) {
        // It is logged even if it has gone, so that an undo can ask for the opposite.
        transaction.put(&request)?;
        if sent.contains(&request.name) {
            library.state.delete_unlogged(&request)?;
        }
    }
    finish(transaction, wording(&names).with("team", &remote.id), contact)
}

/// The team's number for a label or a tree id.
fn number(name: &str, listed: &Listed, version: &str) -> Result<u64> {
    let numbered =
        version.strip_prefix('v').unwrap_or(version).parse().ok().and_then(|it| listed.numbered(it));
    let numbers: Vec<_> = listed.versions.iter().rev().take(10).map(|it| it.number.to_string()).collect();
    let hint =
        if numbers.is_empty() { phrase!("Sync first.") } else { phrase!("Its versions there are {labels}.") };
    let message = phrase!("The team has no version \"{label}\" of {name}.");
    let unknown = problem!(
        Code::UnknownVersion,
        message,
        hint,
        label = version,
        name = name,
        labels = numbers.join(", ")
    );
    Ok(numbered.or(listed.with_tree(version)).ok_or(unknown)?.number)
}

pub fn withdraw(call: &Call, asked: api::Withdraw) -> Result<Outcome> {
    let library = call.library();
    let reason = asked.reason.trim().to_owned();
    if reason.is_empty() {
        refuse!(
            Code::NoReason,
            "A withdrawal needs a reason.",
            "Say what is wrong: those who keep the version see it."
        );
    }
    privacy::refuse_tokens_in(&reason)?;
    let withdrawn = Withdrawn { reason, by: library.config.author.clone(), time: (library.config.clock)() };
    let wish = |name: &str, listed: &Listed| {
        Ok(Wish::Withdraw { number: number(name, listed, &asked.version)?, withdrawn: withdrawn.clone() })
    };
    request(call, asked.team.as_deref(), std::slice::from_ref(&asked.skill), wish, |names| {
        wording!("Withdrew version {version} of {name} from {team}", version = asked.version, name = names[0])
    })
}

pub fn restore(call: &Call, asked: api::RestoreWithdrawn) -> Result<Outcome> {
    let wish =
        |name: &str, listed: &Listed| Ok(Wish::Restore { number: number(name, listed, &asked.version)? });
    request(call, asked.team.as_deref(), std::slice::from_ref(&asked.skill), wish, |names| {
        wording!("Restored version {version} of {name} in {team}", version = asked.version, name = names[0])
    })
}

pub fn mark(call: &Call, asked: api::MarkSkills) -> Result<Outcome> {
    let mut groups = valid_groups(&asked.groups)?;
    if asked.on && groups.is_empty() {
        groups.insert(EVERYONE.to_owned());
    }
    let wish = |_: &str, listed: &Listed| {
        let named = if groups.is_empty() { listed.installed_for.clone() } else { groups.clone() };
        let (add, remove) = if asked.on { (named, [].into()) } else { ([].into(), named) };
        Ok(Wish::Mark { add, remove })
    };
    request(call, asked.team.as_deref(), &asked.skills, wish, |names| {
        let (one, many) = match (asked.on, groups.is_empty()) {
            (true, _) => (
                phrase!("{team} installs {name} for {groups}"),
                phrase!("{team} installs {count} skills for {groups}"),
            ),
            (false, true) => (
                phrase!("{team} no longer installs {name}"),
                phrase!("{team} no longer installs {count} skills"),
            ),
            (false, false) => (
                phrase!("{team} no longer installs {name} for {groups}"),
                phrase!("{team} no longer installs {count} skills for {groups}"),
            ),
        };
        Wording::counted(names, one, many).with("groups", &Vec::from_iter(groups.clone()).join(", "))
    })
}
