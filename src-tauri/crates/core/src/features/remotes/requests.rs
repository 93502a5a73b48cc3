//! Asking a team for a withdrawal, a mark or a rule.

use super::contact::{finish, try_now};
use super::membership::{self, valid_groups};
use super::team::{WHOLE_TEAM, send};
use crate::Result;
use crate::api::{self, Code, Operation, Outcome, Wording};
use crate::library::privacy::{self};
use crate::library::teams::pulls::{self, Pull, PullState};
use crate::library::teams::{
    self, EVERYONE, Listed, Request, Sharing, TeamSkill, Wish, Withdrawn, entry_id, team_of,
};
use crate::storage::state::SkillRecord;
use crate::write::{Call, Transaction};
use skillyard_skill::link_name;

/// Asks a team for one change to each of `skills`. `by_review` asks for the same by pull request, and
/// `wording` may use `{team}`.
fn request(
    call: &Call,
    (team, review): (Option<&str>, Option<bool>),
    by_review: impl Operation,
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
    let mut made = None;
    let mut sent = Vec::new();
    let mut pull = None;
    let contact = try_now(call, &remote, (&names, review), |session| {
        session.offer_review(by_review);
        let mut requests = Vec::new();
        let mut there = Vec::new();
        for name in &names {
            let listed = session.catalogue.skills.get(name).cloned();
            if listed.is_some() {
                there.push(name.clone());
            } else if !pulls::is_under_review(library, &key, name)? {
                return Err(send::not_in_team(name, &remote.id).into());
            }
            requests.extend(make(name, listed.unwrap_or_default())?);
        }
        let ready: Vec<_> = requests.iter().filter(|it| there.contains(&it.name)).cloned().collect();
        made = Some(requests);
        session.request(&there, &ready)?;
        (sent, pull) = (there, session.pull.take());
        Ok(())
    })?;

    let mut transaction = call.begin()?;
    let mut as_last_seen = Vec::new();
    for name in names.iter().filter(|_| made.is_none()) {
        let id = entry_id(&key, name);
        let is_coming = library.state.get::<Sharing>(&id)?.is_some();
        let known = library.state.get::<TeamSkill>(&id)?.map(|skill| skill.listed);
        let listed =
            known.or(is_coming.then(Listed::default)).ok_or_else(|| send::not_in_team(name, &remote.id))?;
        as_last_seen.extend(make(name, listed)?);
    }
    for request in made.unwrap_or(as_last_seen) {
        if !sent.contains(&request.name) {
            transaction.put(&request)?;
        } else if pull.is_none() {
            // It is logged although it has gone, so that an undo can ask for the opposite.
            transaction.put(&request)?;
            library.state.delete_unlogged(&request)?;
        }
    }
    let wording = match pull {
        Some(pull) => for_review(&mut transaction, &pull),
        None if contact.is_ok() && sent.is_empty() => {
            wording!("That goes to {team} once the skill is merged there")
        }
        None if contact.is_err() && teams::team(library, &remote.url)?.is_reviewed(&names) => {
            wording!("That waits to be sent to {team} for review")
        }
        None => wording(&names),
    };
    finish(transaction, wording.with("team", &remote.id), contact)
}

/// No undo takes a branch back.
fn for_review(transaction: &mut Transaction, pull: &Pull) -> Wording {
    transaction.irreversible();
    match &pull.changes[..] {
        [only] => wording!("Sent to {team} for review: {change}", change = *only),
        all => wording!("Sent {count} changes to {team} for review", count = all.len()),
    }
}

pub fn set_review(call: &Call, asked: api::SetReview) -> Result<Outcome> {
    let remote = membership::chosen_team(call.library(), asked.team.as_deref(), |_| true)?;
    let (mut is_changed, mut pull) = (false, None);
    let contact = try_now(call, &remote, (&[WHOLE_TEAM.to_owned()], asked.review), |session| {
        session.offer_review(api::SetReview { review: Some(true), ..asked.clone() });
        is_changed = session.set_review(asked.on)?;
        pull = session.pull.take();
        Ok(())
    })?;
    let received = contact.map_err(|offline| {
        problem!(
            Code::Offline,
            "{cause}",
            "Nothing was changed. Try again once it can be reached.",
            cause = offline.cause()
        )
    })?;
    let mut transaction = call.begin()?;
    if is_changed {
        transaction.irreversible();
    }
    let wording = match pull {
        Some(pull) => for_review(&mut transaction, &pull),
        None if asked.on => wording!("Every change to {team} goes by pull request"),
        None => wording!("Members of {team} may push changes without review"),
    };
    finish(transaction, wording.with("team", &remote.id), Ok(received))
}

pub fn dismiss_pull(call: &Call, asked: api::DismissPull) -> Result<Outcome> {
    let Some(pull) = call.library().state.all::<Pull>()?.into_iter().find(|pull| pull.branch == asked.branch)
    else {
        let hint = phrase!("`skillyard team` shows those that wait.");
        refuse!(Code::UnknownBranch, "You have sent no branch called {branch}.", hint, branch = asked.branch);
    };
    let message = phrase!("The branch stays on the git host.");
    let stays = problem!(Code::ReviewEnded, message, "Close its pull request there, if it is open.").note();
    let warnings = Vec::from_iter((pull.state == PullState::Open).then_some(stays));
    call.commit_irreversible(
        wording!("Stopped waiting for {branch}", branch = pull.branch),
        warnings,
        |state| match pull.versions.is_empty() {
            true => state.delete_unlogged(&pull),
            false => state.put_unlogged(&Pull { state: PullState::Dismissed, ..pull.clone() }),
        },
    )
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
    let by_review = api::Withdraw { review: Some(true), ..asked.clone() };
    request(
        call,
        (asked.team.as_deref(), asked.review),
        by_review,
        std::slice::from_ref(&asked.skill),
        wish,
        |names| {
            wording!(
                "Withdrew version {version} of {name} from {team}",
                version = asked.version,
                name = names[0]
            )
        },
    )
}

pub fn restore(call: &Call, asked: api::RestoreWithdrawn) -> Result<Outcome> {
    let wish =
        |name: &str, listed: &Listed| Ok(Wish::Restore { number: number(name, listed, &asked.version)? });
    let by_review = api::RestoreWithdrawn { review: Some(true), ..asked.clone() };
    request(
        call,
        (asked.team.as_deref(), asked.review),
        by_review,
        std::slice::from_ref(&asked.skill),
        wish,
        |names| {
            wording!(
                "Restored version {version} of {name} in {team}",
                version = asked.version,
                name = names[0]
            )
        },
    )
}

pub fn mark(call: &Call, asked: api::MarkSkills) -> Result<Outcome> {
    let mut groups = valid_groups(&asked.groups)?;
    if asked.on && groups.is_empty() && asked.required.is_none() {
        groups.insert(EVERYONE.to_owned());
    }
    let wish = |_: &str, listed: &Listed| {
        let mut named = if groups.is_empty() { listed.installed_for.clone() } else { groups.clone() };
        if asked.required == Some(false) {
            named = groups.clone();
        } else if asked.on && named.is_empty() {
            named.insert(EVERYONE.to_owned());
        }
        let (add, remove) = if asked.on { (named, [].into()) } else { ([].into(), named) };
        Ok(Wish::Mark { add, remove, required: asked.required })
    };
    let by_review = api::MarkSkills { review: Some(true), ..asked.clone() };
    request(call, (asked.team.as_deref(), asked.review), by_review, &asked.skills, wish, |names| {
        let (one, many) = match (asked.on, groups.is_empty()) {
            (true, _) if asked.required == Some(true) => {
                (phrase!("{team} requires {name}"), phrase!("{team} requires {count} skills"))
            }
            (true, true) => (
                phrase!("{team} no longer requires {name}"),
                phrase!("{team} no longer requires {count} skills"),
            ),
            (true, false) => (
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
