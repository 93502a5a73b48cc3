//! The operation log, and undoing what is in it.

use crate::Result;
use crate::api::{self, Code, Direction, Log, LoggedOperation, Operation, Outcome, TeamChange};
use crate::deploy::runs::records;
use crate::library::Library;
use crate::library::teams::{Release, TeamSkill};
use crate::storage::state::{Heading, Logged, Record, SkillRecord};
use crate::write::{Call, revert};

const PAGE: u32 = 50;

pub fn log(call: &Call, request: api::GetLog) -> Result<Log> {
    let library = call.library();
    let limit = request.limit.unwrap_or(PAGE);
    let mut logged = library.state.operations(request.before.unwrap_or(i64::MAX), limit.saturating_add(1))?;
    let more = logged.len() > limit as usize;
    logged.truncate(limit as usize);
    let show = |Logged { id, undone, heading }| {
        let Heading { time, action, actor, wording, direction, skills, undoable } = heading;
        let summary = wording.summary(direction).text;
        let undoable = undoable && !undone;
        let run = if undoable || undone { None } else { records::logged_run(library, id)? };
        let from_team = match direction == Direction::Did && wording.values.contains_key("team") {
            true => team_changes(library, id)?,
            false => Vec::new(),
        };
        Ok(LoggedOperation {
            from_team,
            id,
            time,
            action,
            actor,
            summary,
            wording,
            direction,
            skills,
            undone,
            undoable,
            run,
        })
    };
    Ok(Log { operations: logged.into_iter().map(show).collect::<Result<_>>()?, more })
}

/// Each move that an operation made to the latest version of a team's skill.
fn team_changes(library: &Library, operation: i64) -> Result<Vec<TeamChange>> {
    let mut found = Vec::new();
    for edit in library
        .state
        .changes_of(operation)?
        .records
        .remove(SkillRecord::KIND)
        .unwrap_or_default()
        .into_values()
    {
        let [before, after] =
            [edit.before, edit.after].map(|it| serde_json::from_value::<SkillRecord>(it?).ok());
        let Some(after) = after else { continue };
        let Some(TeamSkill { listed, .. }) = library.state.get(&after.id)? else { continue };
        let release = |entry: &SkillRecord| listed.numbered(entry.head.as_ref()?.label.parse().ok()?);
        let (mut from, Some(to)) = (before.as_ref().and_then(release), release(&after)) else { continue };
        let change = |from: Option<&Release>, to: &Release| TeamChange {
            id: after.id.clone(),
            name: after.name.clone(),
            from: from.map(|release| release.number.to_string()),
            version: to.number.to_string(),
            author: to.author.clone(),
            notes: to.notes.clone(),
            withdrew: false,
        };
        if let Some(left) = from.filter(|left| left.number > to.number) {
            let (author, notes) = left.withdrawn.clone().map(|it| (it.by, it.reason)).unwrap_or_default();
            found.push(TeamChange { author, notes, withdrew: true, ..change(from, to) });
            continue;
        }
        let first = from.map_or(to.number, |from| from.number + 1);
        for next in listed.versions.iter().filter(|it| (first..=to.number).contains(&it.number)) {
            found.push(change(from.replace(next), next));
        }
    }
    Ok(found)
}

/// What a plain undo takes back. Repeating it goes further into the past, and never redoes.
fn latest(library: &Library) -> Result<Logged> {
    let mut before = i64::MAX;
    while let Some(logged) = library.state.operations(before, 1)?.pop() {
        let heading = &logged.heading;
        if heading.undoable
            && heading.actor != api::Actor::Skillyard
            && !logged.undone
            && heading.direction != Direction::Undid
        {
            return Ok(logged);
        }
        before = logged.id;
    }
    refuse!(Code::NothingToUndo, "There is nothing to undo.", "");
}

fn numbered(library: &Library, id: i64) -> Result<Logged> {
    let Some(logged) =
        library.state.operations(id.saturating_add(1), 1)?.pop().filter(|logged| logged.id == id)
    else {
        refuse!(
            Code::UnknownOperation,
            "The log has no operation {id}.",
            "`skillyard log` shows the numbers.",
            id = id
        );
    };
    let summary = logged.heading.wording.summary(logged.heading.direction);
    if logged.undone {
        refuse!(
            Code::AlreadyUndone,
            "\"{summary}\" is undone already.",
            "To do it again, undo the entry that undid it.",
            summary = summary
        );
    }
    if !logged.heading.undoable {
        refuse!(
            Code::NotUndoable,
            "\"{summary}\" changed nothing that an undo could put back.",
            "",
            summary = summary
        );
    }
    Ok(logged)
}

pub fn undo(call: &Call, request: api::Undo) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let Logged { id, heading, .. } =
        request.operation.map_or_else(|| latest(library), |id| numbered(library, id))?;
    // A sync follows a lock that git or a teammate moved. Taking it back must not move the lock too.
    transaction.keeps_locks = heading.action == api::SyncProject::NAME;
    transaction.spares_committed_locks =
        heading.action == api::SyncRemotes::NAME || heading.actor == api::Actor::Skillyard;
    revert::revert(
        &mut transaction,
        library.state.changes_of(id)?,
        heading.wording.summary(heading.direction),
    )?;
    library.state.mark_undone(id)?;
    transaction.direction =
        if heading.direction == Direction::Undid { Direction::Redid } else { Direction::Undid };
    transaction.commit(heading.wording)
}
