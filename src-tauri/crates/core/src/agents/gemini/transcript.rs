//! Gemini CLI's records: a file for each session and each sub-agent. A message is written again at each change.

use crate::agents::transcript::rows::{Reading, Rows, Said, signs};
use crate::agents::transcript::{
    Call, Sighting, Transcripts, edits_in, is_writing, text, text_of_parts, time_of,
};
use crate::storage::files::read_settings;
use crate::storage::tally::Manner;
use serde_json::Value;
use std::path::{Path, PathBuf};

const CHATS: &str = "chats";

pub const TRANSCRIPTS: Transcripts = Transcripts {
    folders: |environment| vec![environment.path(super::HOME, "").join(".gemini/tmp")],
    // Older releases wrote `.json`. Those are found too, so that they are reported.
    is_record: |file| {
        file.ancestors().take(3).any(|above| above.ends_with(CHATS))
            && file.extension().is_some_and(|it| it == "jsonl" || it == "json")
    },
    depth: 4,
    read: |record, cursor| ROWS.read(record, cursor),
    exchange: |wanted| ROWS.exchange(wanted),
};

const ROWS: Rows = Rows {
    signs: signs!(r#""activate_skill"|SKILL\.md""#),
    is_opening: |row| row["sessionId"].is_string(),
    sightings,
    said,
};

const UNFINISHED: [&str; 4] = ["validating", "scheduled", "awaiting_approval", "executing"];

fn sightings(row: &Value, reading: &mut Reading) -> Option<Vec<Sighting>> {
    let mut found = Vec::new();
    let tool_calls = row["toolCalls"].as_array().into_iter().flatten();
    for tool in tool_calls.filter(|tool| !UNFINISHED.contains(&text(&tool["status"]))) {
        let id = format!("{}/{}", text(&row["id"]), tool["id"].as_str()?);
        let arguments = &tool["args"];
        let call = match text(&tool["name"]) {
            "activate_skill" => {
                let manner = if row["model"].is_null() { Manner::Command } else { Manner::Tool };
                let loaded = pattern!(r"loaded from `(.+)`").captures(text(&tool["resultDisplay"]));
                let folder = loaded.map(|found| found[1].into());
                Some(Call { folder, ..Call::new(id, arguments["name"].as_str()?, manner) })
            }
            "read_file" => Call::reading(id, &in_project(reading.record, text(&arguments["file_path"]))),
            "replace" | "write_file" => {
                found.extend(edits_in(text(&arguments["file_path"]), &reading.session));
                None
            }
            "run_shell_command" if is_writing(text(&arguments["command"])) => {
                found.extend(edits_in(text(&arguments["command"]), &reading.session));
                None
            }
            _ => None,
        };
        let Some(mut call) = call else { continue };
        call.facts.time = time_of(&tool["timestamp"]).or(time_of(&row["timestamp"]))?;
        call.facts.project = project_of(reading.record);
        call.facts.in_subagent = !reading.record.parent()?.ends_with(CHATS);
        let response = &tool["result"][0]["functionResponse"]["response"];
        found.push(Sighting::Call(match text(&tool["status"]) {
            "success" => call.given(text(&response["output"])),
            _ => call.failed(text(&response["error"])),
        }));
    }
    Some(found)
}

fn project_of(record: &Path) -> Option<PathBuf> {
    let chats = record.ancestors().find(|above| above.ends_with(CHATS))?;
    let bytes = read_settings(&chats.with_file_name(".project_root")).ok()?;
    Some(skillyard_skill::decode(&bytes).valid()?.trim().into())
}

fn in_project(record: &Path, file: &str) -> String {
    project_of(record).unwrap_or_default().join(file).to_string_lossy().into_owned()
}

fn said(row: &Value) -> Option<Said> {
    let words = Some(text_of_parts(&row["content"])).filter(|words| !words.is_empty())?;
    match text(&row["type"]) {
        "user" if !words.starts_with("<session_context>") => Some(Said::Request(words)),
        "gemini" => Some(Said::Answer(words)),
        _ => None,
    }
}
