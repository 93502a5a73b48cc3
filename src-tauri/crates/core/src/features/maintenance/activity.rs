//! The operation log, and undoing what is in it.

use crate::Result;
use crate::api::{self, Code, Direction, Log, LoggedOperation, Operation, Outcome};
use crate::deploy::runs::records;
use crate::library::Library;
use crate::storage::state::{Heading, Logged};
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
        Ok(LoggedOperation {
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
            "Undo the undo to do it again.",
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
