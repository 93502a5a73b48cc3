//! OpenCode's records: one SQLite database. Of its tables, only `part`, `message` and `session` are read.

use crate::Result;
use crate::agents::transcript::{
    BASE, Call, Exchange, Sighting, Transcripts, base_folder, edits_in, is_writing, last_part, text,
};
use crate::storage::tally::{Cursor, Manner, Use};
use rusqlite::{Connection, OpenFlags, OptionalExtension, params};
use serde_json::Value;
use std::path::Path;

pub const TRANSCRIPTS: Transcripts = Transcripts {
    folders: |environment| vec![environment.path("XDG_DATA_HOME", ".local/share").join("opencode")],
    is_record: |file| file.ends_with("opencode.db"),
    depth: 1,
    read,
    exchange,
};

/// A call's row is changed when it ends, so the last rows are read again.
const UNSETTLED_ROWS: i64 = 2000;

/// One reading stops after this many rows.
const STRETCH: i64 = 50_000;

const PARTS: &str = "SELECT part.rowid, part.data, message.data, part.message_id, part.time_created,
        session.id, session.directory, session.parent_id IS NOT NULL
    FROM part CROSS JOIN message ON message.id = part.message_id CROSS JOIN session ON session.id = part.session_id
    WHERE part.rowid BETWEEN ?1 AND ?2
        AND (instr(part.data, '\"skill\"') OR instr(part.data, 'SKILL.md') OR instr(part.data, ?3))";

/// With no log beside it nobody has it open, and SQLite would make one even to read.
fn open(record: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let address =
        reqwest::Url::from_file_path(record).ok().filter(|_| !record.with_extension("db-wal").exists());
    Ok(match address {
        Some(address) => Connection::open_with_flags(format!("{address}?immutable=1"), flags)?,
        None => Connection::open_with_flags(record, flags)?,
    })
}

fn read(record: &Path, cursor: &mut Cursor) -> Result<Vec<Sighting>> {
    let database = open(record)?;
    if database.prepare(PARTS).is_err_and(|error| error.to_string().contains("no such")) {
        (cursor.is_strange, cursor.is_at_end) = (true, true);
        return Ok(Vec::new());
    }
    let last_up_to = |limit: i64| {
        let sql = "SELECT rowid, id FROM part WHERE rowid <= ? ORDER BY rowid DESC LIMIT 1";
        database
            .query_row(sql, [limit], |row| Ok((row.get::<_, i64>(0)?, row.get::<_, String>(1)?)))
            .optional()
    };
    // The numbers of deleted rows are given out again.
    if last_up_to(cursor.position as i64)?.is_none_or(|(_, id)| cursor.memory != id) {
        cursor.start_again();
    }
    let from = cursor.position as i64;
    let found = sightings(&database, from - UNSETTLED_ROWS, from + STRETCH)?;
    cursor.is_at_end = last_up_to(i64::MAX)?.is_none_or(|(last, _)| last <= from + STRETCH);
    if let Some((last, id)) = last_up_to(from + STRETCH)? {
        cursor.position = if cursor.is_at_end { last } else { from + STRETCH } as u64;
        cursor.memory = id.into();
    } else {
        cursor.position += STRETCH as u64;
    }
    Ok(found)
}

fn sightings(database: &Connection, first: i64, last: i64) -> Result<Vec<Sighting>> {
    let mut statement = database.prepare(PARTS)?;
    let mut rows = statement.query(params![first, last, BASE])?;
    let mut found = Vec::new();
    while let Some(row) = rows.next()? {
        let json = |column| {
            row.get::<_, String>(column).map(|it| serde_json::from_str::<Value>(&it).unwrap_or_default())
        };
        let (part, message) = (json(1)?, json(2)?);
        let session: String = row.get(5)?;
        let milliseconds = message["time"]["created"].as_i64().unwrap_or(row.get(4)?);
        found.extend(edits(&part, &session));
        let Some(mut call) = tool_call(&part).or_else(|| command(&part, &message, milliseconds)) else {
            continue;
        };
        call.facts = Use {
            position: row.get::<_, i64>(0)? as u64,
            turn: message["parentID"].as_str().map_or(row.get(3)?, String::from),
            time: milliseconds / 1000,
            project: Some(row.get::<_, String>(6)?.into()),
            in_subagent: row.get(7)?,
            session,
            ..call.facts
        };
        found.push(Sighting::Call(call));
    }
    Ok(found)
}

fn edits(part: &Value, session: &str) -> Vec<Sighting> {
    let input = &part["state"]["input"];
    match text(&part["tool"]) {
        "edit" | "write" | "multiedit" => edits_in(text(&input["filePath"]), session),
        "apply_patch" | "patch" => edits_in(text(&input["patchText"]), session),
        "bash" if is_writing(text(&input["command"])) => edits_in(text(&input["command"]), session),
        _ => Vec::new(),
    }
}

/// A forked session copies its parts under other ids, so a call goes by its own id and time.
fn tool_call(part: &Value) -> Option<Call> {
    let state = &part["state"];
    let id = format!("{}/{}", part["callID"].as_str()?, state["time"]["start"]);
    let call = match text(&part["tool"]) {
        "skill" => {
            let folder = state["metadata"]["dir"].as_str().map(Into::into);
            Call { folder, ..Call::new(id, state["input"]["name"].as_str()?, Manner::Tool) }
        }
        "read" => Call::reading(id, text(&state["input"]["filePath"]))?,
        _ => return None,
    };
    match text(&state["status"]) {
        "completed" => Some(call.given(text(&state["output"]))),
        "error" => Some(call.failed(text(&state["error"]))),
        _ => None,
    }
}

fn command(part: &Value, message: &Value, milliseconds: i64) -> Option<Call> {
    let given = part["text"].as_str().filter(|_| message["role"] == "user")?;
    let folder = base_folder(given)?;
    let name = last_part(folder);
    let call = Call::new(format!("{milliseconds}/{name}"), name, Manner::Command);
    Some(Call { folder: Some(folder.into()), ..call }.given(given))
}

fn exchange(wanted: &Use) -> Result<Exchange> {
    let database = open(&wanted.record)?;
    let last_text = |condition: &str| -> Result<Option<String>> {
        let sql = format!(
            "SELECT part.data ->> 'text' FROM part JOIN message ON message.id = part.message_id
            WHERE part.session_id = ? AND {condition} = ? AND part.data ->> 'type' = 'text'
                AND part.data ->> 'synthetic' IS NOT 1 ORDER BY part.id DESC"
        );
        Ok(database.query_row(&sql, [&wanted.session, &wanted.turn], |row| row.get(0)).optional()?.flatten())
    };
    // OpenCode puts the skill's text in the place of a command.
    let request = match wanted.manner {
        Manner::Command => Some(format!("/{}", wanted.skill)),
        _ => last_text("message.id")?,
    };
    let mut exchange =
        Exchange { request, arguments: None, result: last_text("message.data ->> 'parentID'")? };
    for sighting in sightings(&database, wanted.position as i64, wanted.position as i64)? {
        if let Sighting::Call(call) = sighting
            && call.facts.id == wanted.id
        {
            exchange.arguments = call.arguments;
            exchange.result = call.error.or(exchange.result);
        }
    }
    Ok(exchange)
}
