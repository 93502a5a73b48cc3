//! Renaming a skill. It stands with the remotes because a shared skill is renamed for its teams first.

use super::hold_syncs;
use super::team::{self, TeamSession};
use crate::Result;
use crate::api::{self, Code, Origin, Outcome, Renamed};
use crate::library::remotes::Remote;
use crate::library::teams::{self, Sharing, TeamSkill};
use crate::library::{Library, siblings, valid_name};
use crate::storage::state::{Record, SkillRecord};
use crate::write::{Call, Need, Transaction, permissions, renaming};

pub fn rename(call: &Call, request: api::Rename) -> Result<Renamed> {
    let library = call.library();
    let name = valid_name(&request.to)?;
    let mut transaction = call.begin()?;
    let holder = library.find(&request.skill)?;
    let old = holder.name.clone();
    let teams = teams_with(library, &old)?;
    refuse_unfit(&transaction, &holder, &name, !teams.is_empty())?;
    let wording = wording!("Renamed {old} to {name}", old = old, name = name);
    let own = match teams.first().filter(|_| holder.origin == Origin::Team) {
        Some((_, shared)) => shared.clone(),
        None => holder,
    };
    renaming::rename(&mut transaction, &renaming::with_original(library, own)?, &name)?;
    transaction.affect(&name, Need::Link);
    if teams.is_empty() || call.options.dry_run {
        return Ok(Renamed { name, outcome: transaction.commit(wording)? });
    }
    // Nothing refuses it here, so the teams can be told.
    transaction.rehearse()?;
    let outcome = rename_in_teams(call, &teams, &old, &name)?;
    let (name, wording) = match outcome.warnings.iter().any(|warning| warning.code == Code::AwaitsReview) {
        true => {
            (old.clone(), wording!("{old} becomes {name} once your team merges that", old = old, name = name))
        }
        false => (name, wording),
    };
    Ok(Renamed { name, outcome: Outcome { operation: None, summary: wording.english(), wording, ..outcome } })
}

/// The teams that have versions of the user's under this name, each with the skill that is shared.
fn teams_with(library: &Library, name: &str) -> Result<Vec<(Remote, SkillRecord)>> {
    let mut found = Vec::new();
    for sharing in library.state.named::<Sharing>(name)? {
        if library.state.get::<TeamSkill>(&sharing.key())?.is_some() {
            let entry =
                library.state.get::<SkillRecord>(&sharing.entry)?.filter(|it| it.origin != Origin::Builtin);
            found.extend(teams::team_remote(library, &sharing.team)?.zip(entry));
        }
    }
    Ok(found)
}

fn refuse_unfit(transaction: &Transaction, entry: &SkillRecord, new: &str, is_shared: bool) -> Result<()> {
    let library = transaction.library();
    let name = &entry.name;
    if new == name {
        refuse!(Code::Unchanged, "{name} has that name already.", "Choose another name.", name = name);
    }
    let is_others = entry.origin == Origin::Builtin || entry.origin == Origin::Team && !is_shared;
    if is_others || !library.holds_its_name(entry)? {
        let message = phrase!(
            "Only your own skills, and imported ones that are in use, can be renamed. {name} is neither."
        );
        refuse!(Code::NotAllowed, message, "Duplicate it, or install it under another name.", name = name);
    }
    if library.active_skill(new)?.is_some() {
        return Err(renaming::name_in_use(new).into());
    }
    if let Some(other) = siblings::needed_by(library, name)?.first() {
        let message = phrase!("{other} reads files of {name} by that name, and would stop working.");
        let hint = phrase!("Disable {other} first, and fix its paths afterwards.");
        refuse!(Code::SiblingNeeded, message, hint, other = other, name = name);
    }
    renaming::obstacle(transaction, name, new)?.map_or(Ok(()), |problem| Err(problem.into()))
}

/// This Library then follows as every member's does, also at the next sync if this is cut short.
fn rename_in_teams(call: &Call, teams: &[(Remote, SkillRecord)], old: &str, new: &str) -> Result<Outcome> {
    permissions::require_permission_early(call)?;
    let _no_sync = hold_syncs(&call.library().config)?;
    let mut sessions = Vec::new();
    for (remote, _) in teams {
        let session = TeamSession::begin(call, remote).map_err(|error| {
            let message =
                phrase!("{name} is shared with {team}, and can be renamed only together with that. {cause}");
            let hint = phrase!("Nothing was changed. Try again once it can be reached.");
            problem!(
                error.problem().code,
                message,
                hint,
                name = old,
                team = remote.id,
                cause = error.problem().cause()
            )
        })?;
        session.outbox().require_free(old, new)?;
        sessions.push(session);
    }
    sessions.iter_mut().try_for_each(|session| session.rename(old, new))?;
    let mut outcome = Outcome::default();
    for session in &mut sessions {
        outcome.add_earlier(team::receive(session, Vec::new())?.0);
    }
    outcome
        .warnings
        .retain(|warning| warning.code != Code::Renamed || warning.severity != api::Severity::Note);
    Ok(outcome)
}
