//! Adding and removing remotes, and syncing with them.

use super::{Exchange, checked_url, is_syncing, personal, sync_one, team};
use crate::api::{self, Code, Outcome, Problem, RemoteSynced, Remotes, Synced};
use crate::deploy::folders::Scopes;
use crate::features::skills;
use crate::library::remotes::{self, Contact, Remote};
use crate::library::{Library, valid_name};
use crate::write::{Call, team_undo};
use crate::{Result, features};
use std::collections::BTreeSet;

pub fn list(call: &Call, _: api::ListRemotes) -> Result<Remotes> {
    let library = call.library();
    let show = |remote: Remote| {
        let contact = remotes::contact(library, &remote)?;
        let warnings = still_true(library, &remote, &contact)?;
        let Contact { synced_at, problem, .. } = contact;
        let unsent = if remote.team {
            team::has_unsent(library, &remote)?
        } else {
            personal::has_unsent(library, &remote)?
        };
        let paused = personal::is_paused(library, &remote)?;
        let Remote { id: name, url, team, background } = remote;
        Ok(api::Remote { name, url, team, background, paused, unsent, synced_at, problem, warnings })
    };
    let remotes = remotes::remotes(library)?.into_iter().map(show).collect::<Result<_>>()?;
    Ok(Remotes { remotes, syncing: is_syncing(&library.config)? })
}

/// The last sync's warnings, but for those that have been mended since.
fn still_true(library: &Library, remote: &Remote, contact: &Contact) -> Result<Vec<Problem>> {
    let mut warnings = contact.warnings.clone();
    // The team's page has the branches that wait.
    warnings.retain(|warning| warning.code != Code::AwaitsReview);
    let mendable: Vec<_> = warnings.iter().filter(|warning| !warning.fixes.is_empty()).collect();
    if mendable.is_empty() || contact.operation == library.state.latest_operation()? {
        return Ok(warnings);
    }
    let names: BTreeSet<_> = mendable.iter().filter_map(|warning| warning.skill.clone()).collect();
    let mut now = skills::of_skills(library, &Scopes::load(library)?, &names)?;
    now.extend(skills::unaccepted(library, remote)?);
    for name in &names {
        now.extend(skills::secrets_of_skill(library, name)?);
    }
    let is_true = |told: &Problem| {
        now.iter().any(|it| (it.code, &it.skill, &it.path) == (told.code, &told.skill, &told.path))
    };
    warnings.retain(|warning| warning.fixes.is_empty() || is_true(warning));
    Ok(warnings)
}

pub fn add(call: &Call, request: api::AddRemote) -> Result<Outcome> {
    let library = call.library();
    let id = valid_name(&request.name)?;
    let url = checked_url(&library.config, request.url.trim(), request.team)?;
    let remote = Remote { id, url, team: request.team, background: !request.manual };
    let mut transaction = call.begin()?;
    let wording = wording!("Added the remote {name}", name = remote.id);
    for other in remotes::remotes(library)? {
        let (message, hint) = match &other {
            _ if other == remote => return transaction.commit(wording),
            _ if other.id == remote.id => (
                phrase!("There is a remote called {name}, at {url}."),
                phrase!("Choose another name, or remove it."),
            ),
            _ if other.url == remote.url => {
                (phrase!("{url} is the remote {name} already."), phrase!("Remove that one first."))
            }
            Remote { team: false, .. } if !remote.team => (
                phrase!("Your machines already sync through {name}, and can use only one remote for that."),
                phrase!("Remove it first, or add this one as a team's."),
            ),
            _ => continue,
        };
        refuse!(Code::RemoteExists, message, hint, name = other.id, url = other.url);
    }
    if pattern!("(?i)^(git\\+)?https?://[^/]*@").is_match(request.url.trim()) {
        let hint = phrase!("Store the login with a git credential helper, or use an ssh address.");
        transaction.warn(problem!(Code::LoginDropped, "The login in the address is not kept.", hint));
    }
    if !remote.team {
        let message = phrase!("A sync sends your whole Library to {url}, private skills too.");
        let hint = phrase!("If others can read it, remove it and add it as a team's.");
        transaction.warn(problem!(Code::PersonalRemote, message, hint, url = remote.url).note());
        personal::start_afresh(library, &remote)?;
    }
    library.state.delete_unlogged(&remotes::contact(library, &remote)?)?;
    transaction.put(&remote)?;
    transaction.commit(wording)
}

pub fn set(call: &Call, request: api::SetRemote) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let remote =
        Remote { background: request.background, ..remotes::remote(transaction.library(), &request.name)? };
    transaction.put(&remote)?;
    transaction.commit(if remote.background {
        wording!("{name} is synced in the background", name = remote.id)
    } else {
        wording!("{name} is synced by hand only", name = remote.id)
    })
}

pub fn remove(call: &Call, request: api::RemoveRemote) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let remote = remotes::remote(transaction.library(), &request.name)?;
    if remote.team {
        team_undo::leave(&mut transaction, &remote)?;
    }
    transaction.delete::<Remote>(&remote.id)?;
    transaction.commit(wording!("Removed the remote {name}", name = remote.id))
}

pub fn sync(call: &Call, request: api::SyncRemotes) -> Result<Synced> {
    let library = call.library();
    let chosen = request
        .remotes
        .iter()
        .map(|name| Ok(remotes::remote(library, name)?.id))
        .collect::<Result<Vec<_>>>()?;
    if remotes::remotes(library)?.is_empty() {
        refuse!(
            Code::NoRemote,
            "There is no remote to sync with.",
            "Add one with `skillyard remote add NAME URL`. For a project's skills, run `skillyard project sync`."
        );
    }
    let mut synced = Vec::<RemoteSynced>::new();
    features::remotes::for_each_remote(library, |remote| {
        if !chosen.is_empty() && !chosen.contains(&remote.id) {
            return Ok(());
        }
        if request.review && remote.team && !call.options.dry_run {
            team::choose_review_for_unsent(library, &remote)?;
        }
        let (Exchange { outcome, received, sent }, problem) = match sync_one(call, &remote) {
            Ok(exchange) => (exchange, None),
            Err(error) => (Exchange::default(), Some(error.into_problem())),
        };
        synced.push(RemoteSynced { name: remote.id, received, sent, outcome, problem });
        Ok(())
    })?;
    match &synced[..] {
        [RemoteSynced { problem: Some(problem), .. }] => Err(problem.clone().into()),
        _ => Ok(Synced { remotes: synced }),
    }
}
