//! The versions that teams have and the user does not get yet, each with the way to get it.

use super::team::TeamSession;
use crate::Result;
use crate::api::{self, Code, FixKind, Origin, Problem, TeamUpdate, TeamUpdates};
use crate::deploy::folders::Scopes;
use crate::library::locks::latest;
use crate::library::remotes::Remote;
use crate::library::teams::{self, Release, TeamSkill, entry_id};
use crate::library::{Library, noticing};
use crate::storage::state::{Install, Record, SkillRecord};
use crate::write::{Call, locks, purge};

pub fn list(call: &Call, _: api::ListTeamUpdates) -> Result<TeamUpdates> {
    let library = call.library();
    let remotes = teams::team_remotes(library)?;
    let mut updates = Vec::new();
    for remote in &remotes {
        updates.extend(of_team(library, &Scopes::load(library)?, remote)?);
    }
    Ok(TeamUpdates { updates, problems: Vec::new() })
}

pub fn check(call: &Call, _: api::CheckTeams) -> Result<TeamUpdates> {
    let mut problems = Vec::new();
    for remote in teams::team_remotes(call.library())? {
        problems.extend(look_ahead(call, &remote).err().map(|error| error.into_problem().warning()));
        call.options.stop_if_cancelled()?;
    }
    Ok(TeamUpdates { problems, ..list(call, api::ListTeamUpdates {})? })
}

/// Notes what a sync would bring, and brings none of it.
fn look_ahead(call: &Call, remote: &Remote) -> Result<()> {
    let library = call.library();
    let _no_sync = super::hold_syncs(&library.config)?;
    let skills = TeamSession::begin(call, remote)?.skills();
    let mut team = teams::team(library, &remote.url)?;
    team.ahead.clear();
    for skill in skills.iter().filter(|skill| skill.listed.renamed_to.is_none()) {
        let head = library.state.get::<SkillRecord>(&skill.key())?.and_then(|entry| entry.head);
        let latest = skill.listed.standing().filter(|latest| Some(latest.head()) != head);
        team.ahead.extend(latest.map(|latest| (skill.name.clone(), latest.clone())));
    }
    if !call.options.dry_run {
        library.state.put_unlogged(&team)?;
        purge::erase_what_came_back(library)?;
        noticing::announce(library);
    }
    Ok(())
}

fn of_team(library: &Library, scopes: &Scopes, remote: &Remote) -> Result<Vec<TeamUpdate>> {
    let team = teams::team(library, &remote.url)?;
    let update = |name: &str, release: &Release, from: Option<String>, offer: Problem| TeamUpdate {
        id: entry_id(&team.key, name),
        name: name.to_owned(),
        team: remote.id.clone(),
        version: release.number.to_string(),
        author: release.author.clone(),
        notes: release.notes.clone(),
        time: release.time,
        from,
        tree: release.tree.clone(),
        offer: offer.note().about(name),
    };
    let mut updates = Vec::new();
    for (name, release) in &team.ahead {
        let sync = api::SyncRemotes { remotes: vec![remote.id.clone()], review: false };
        let offer =
            problem!(Code::TeamAhead, "It comes with the next sync.", "").with_fix(FixKind::Sync, sync);
        updates.push(update(name, release, None, offer));
    }
    for skill in teams::team_skills(library, &team.key)? {
        let Some(release) = skill.listed.standing().filter(|_| !team.ahead.contains_key(&skill.name)) else {
            continue;
        };
        for (from, offer) in not_taken(library, scopes, &skill, release)? {
            updates.push(update(&skill.name, release, Some(from), offer));
        }
    }
    Ok(updates)
}

/// Each place that has another tree than the team's latest, and could have that.
fn not_taken(
    library: &Library,
    scopes: &Scopes,
    skill: &TeamSkill,
    release: &Release,
) -> Result<Vec<(String, Problem)>> {
    let name = &skill.name;
    let mut found = Vec::new();
    let Some(holder) = library.active_skill(name)? else { return Ok(found) };
    for (project, manifest) in scopes.manifests() {
        if let Some(locked) =
            manifest.locked(name).filter(|locked| !locked.pinned && locked.tree != release.tree)
            && let Some(next) = latest::resolve_anew(library, name, None, Some(locked))?
            && next.tree == release.tree
        {
            found.push((locked.tree.clone(), locks::offer_latest(scopes, project, locked, &next)));
        }
    }
    let pin = library.state.get::<Install>(name)?.and_then(|install| install.pin);
    if let Some(pinned) = pin.map_or(Ok(None), |pin| library.labelled(name, &pin))?
        && holder.tree() == Some(&release.tree)
        && pinned.tree != release.tree
    {
        let offer =
            problem!(Code::TeamAhead, "You have pinned version {version}.", "", version = pinned.label);
        found.push((
            pinned.tree,
            offer.with_fix(FixKind::Unpin, api::Pin { skill: name.clone(), ..Default::default() }),
        ));
    }
    if let Some(own) = holder.tree().filter(|_| holder.origin == Origin::Custom) {
        let builds_on = teams::lineage::lineage(library, &holder, &skill.listed)?.builds_on;
        if (1..release.number).contains(&builds_on) {
            let offer = problem!(Code::TeamAhead, "You have changes of your own, which lack it.", "");
            let offer = match library.own_base(name)?.is_some_and(|base| base.tree == release.tree) {
                true => offer
                    .with_hint(phrase!("Your draft has both sets of changes."))
                    .with_fix(FixKind::Publish, api::Publish { name: name.clone(), ..Default::default() }),
                false => offer.with_fix(FixKind::MergeOriginal, api::MergeOriginal { name: name.clone() }),
            };
            found.push((own.to_owned(), offer));
        }
    }
    Ok(found)
}
