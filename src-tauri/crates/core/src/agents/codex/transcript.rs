//! Codex's records: a file for each thread. It has no tool for skills, so its model reads them through the shell.

use crate::agents::transcript::rows::{Reading, Rows, Said, signs};
use crate::agents::transcript::{
    Call, Sighting, Transcripts, edits_in, is_writing, text, text_of_parts, time_of,
};
use crate::storage::tally::Manner;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub const TRANSCRIPTS: Transcripts = Transcripts {
    folders: |environment| {
        ["sessions", "archived_sessions"].map(|it| environment.path(super::HOME, ".codex").join(it)).into()
    },
    // Those that Codex has compressed are found too, so that they are reported.
    is_record: |file| file.to_string_lossy().contains(".jsonl"),
    depth: 4,
    read: |record, cursor| ROWS.read(record, cursor),
    exchange: |wanted| ROWS.exchange(wanted),
};

const ROWS: Rows = Rows {
    signs: signs!(r#"SKILL\.md\\?"|<skill>\\n<name>|"session_meta"|"UserMessage"|"turn_context""#),
    is_opening: |row| row["type"] == "session_meta",
    sightings,
    said,
};

fn sightings(row: &Value, reading: &mut Reading) -> Option<Vec<Sighting>> {
    let payload = &row["payload"];
    let item = &payload["item"];
    let mut found = Vec::new();
    match (text(&row["type"]), text(&payload["type"]), text(&item["type"])) {
        // A forked thread repeats its parent's.
        ("session_meta", ..) if reading.memory.is_null() => {
            let in_subagent = payload["parent_thread_id"].is_string();
            let has_items = payload["history_mode"] == "paginated";
            *reading.memory =
                json!({ "cwd": payload["cwd"], "in_subagent": in_subagent, "has_items": has_items });
        }
        ("turn_context", ..) if payload["cwd"].is_string() => reading.memory["cwd"] = payload["cwd"].clone(),
        (_, "item_completed", "UserMessage") => reading.memory["has_items"] = true.into(),
        (_, "item_completed", "FileChange") => {
            let files = item["changes"].as_object().into_iter().flat_map(|changes| changes.keys());
            found.extend(files.flat_map(|file| edits_in(file, &reading.session)));
        }
        (_, "item_completed", "CommandExecution") => found = command(item, reading)?,
        ("response_item", "message", _) if payload["role"] == "user" => found.extend(mention(row)),
        ("response_item", "function_call" | "custom_tool_call", _) => {
            let call = [&payload["input"], &payload["arguments"]].map(text).concat();
            if payload["name"] == "apply_patch" || call.contains("*** Begin Patch") {
                found = edits_in(&call, &reading.session);
            } else if reading.memory["has_items"] != true && reading.memory["has_turns"] == true {
                return None;
            }
        }
        _ => {}
    }
    // Older releases recorded their turns, and no items.
    if row["type"] == "turn_context" {
        reading.memory["has_turns"] = true.into();
    }
    for sighting in &mut found {
        if let Sighting::Call(call) = sighting {
            let turn =
                [&payload["turn_id"], &payload["internal_chat_message_metadata_passthrough"]["turn_id"]];
            call.facts.turn = turn.map(text).concat();
            call.facts.time = time_of(&row["timestamp"])?;
            call.facts.project = reading.memory["cwd"].as_str().map(Into::into);
            call.facts.in_subagent = reading.memory["in_subagent"] == true;
        }
    }
    Some(found)
}

fn command(item: &Value, reading: &Reading) -> Option<Vec<Sighting>> {
    let line = item["command"].as_array().and_then(|words| words.last()).map_or("", text);
    if is_writing(line) {
        return Some(edits_in(line, &reading.session));
    }
    let id = item["id"].as_str()?;
    let output = text(&item["aggregated_output"]);
    let folder = reqwest::Url::parse(text(&item["cwd"])).ok().and_then(|url| url.to_file_path().ok());
    let folder = folder.unwrap_or_else(|| PathBuf::from(text(&reading.memory["cwd"])));
    let reads = item["parsed_cmd"].as_array()?.iter().filter(|part| part["type"] == "read");
    let call = |(number, part): (usize, &Value)| {
        let file = folder.join(text(&part["path"]));
        let call = Call::reading(format!("{id}/{number}"), &file.to_string_lossy())?;
        let call = Call { arguments: Some(line.to_owned()), ..call };
        Some(Sighting::Call(if item["status"] == "failed" {
            call.failed(output)
        } else {
            call.given(output)
        }))
    };
    Some(reads.enumerate().filter_map(call).collect())
}

/// The user wrote `$NAME`.
fn mention(row: &Value) -> Option<Sighting> {
    let given = text_of_parts(&row["payload"]["content"]);
    let (_, [name, file]) =
        pattern!(r"\A<skill>\n<name>(.+)</name>\n<path>(.+)</path>").captures(&given)?.extract();
    let id = row["payload"]["id"].as_str().unwrap_or(text(&row["timestamp"]));
    let call = Call::new(format!("{id}/{name}"), name, Manner::Command);
    Some(Sighting::Call(Call { folder: Path::new(file).parent().map(Into::into), ..call }.given(&given)))
}

fn said(row: &Value) -> Option<Said> {
    let item = &row["payload"]["item"];
    match text(&item["type"]) {
        "UserMessage" => Some(Said::Request(text_of_parts(&item["content"]))),
        "AgentMessage" => Some(Said::Answer(text_of_parts(&item["content"]))),
        _ => None,
    }
}
