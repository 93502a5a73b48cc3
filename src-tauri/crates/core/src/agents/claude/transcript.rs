//! Claude Code's records: a file for each session and each sub-agent.

use crate::agents::transcript::rows::{Reading, Rows, Said, signs};
use crate::agents::transcript::{
    BASE, Call, Sighting, Transcripts, base_folder, edits_in, is_writing, last_part, text, text_of_parts,
    time_of,
};
use crate::storage::tally::Manner;
use serde_json::Value;

pub const TRANSCRIPTS: Transcripts = Transcripts {
    folders: |environment| vec![environment.path(super::HOME, super::FOLDER).join("projects")],
    is_record: |file| file.extension().is_some_and(|it| it == "jsonl"),
    depth: 6,
    read: |record, cursor| ROWS.read(record, cursor),
    exchange: |wanted| ROWS.exchange(wanted),
};

/// No sign may be in the descriptions of its tools, which fill most of a record.
const ROWS: Rows = Rows {
    signs: signs!(
        r#""Skill", ?"(?:input|id)"|"commandName"|"is_error": ?true|SKILL\.md"|Base directory for|command-name>/"#
    ),
    is_opening: |row| KNOWN_ROWS.contains(&text(&row["type"])),
    sightings,
    said,
};

const KNOWN_ROWS: [&str; 7] =
    ["user", "assistant", "system", "attachment", "summary", "queue-operation", "file-history-snapshot"];

const EDITING_TOOLS: [&str; 3] = ["Edit", "MultiEdit", "Write"];

fn sightings(row: &Value, reading: &mut Reading) -> Option<Vec<Sighting>> {
    let content = &row["message"]["content"];
    let blocks = content.as_array().into_iter().flatten();
    let mut found = Vec::new();
    match text(&row["type"]) {
        "assistant" => {
            for block in blocks.filter(|block| block["type"] == "tool_use") {
                found.extend(tool_use(block, reading)?);
            }
        }
        "user" if row["isMeta"] == true => found.extend(loaded(row, reading)),
        "user" if content.is_string() => {
            *reading.memory =
                tagged(text(content), "command-name").map(|it| it.trim_start_matches('/')).into();
        }
        "user" => found.extend(blocks.filter_map(|block| tool_result(row, block))),
        _ => {}
    }
    for sighting in &mut found {
        if let Sighting::Call(call) | Sighting::Sequel(call) = sighting {
            call.facts.time = time_of(&row["timestamp"])?;
            call.facts.project = row["cwd"].as_str().map(Into::into);
            call.facts.turn = text(&row["promptId"]).to_owned();
            call.facts.in_subagent = row["isSidechain"] == true;
        }
    }
    Some(found)
}

fn tool_use(block: &Value, reading: &Reading) -> Option<Vec<Sighting>> {
    let input = &block["input"];
    let id = block["id"].as_str()?.to_owned();
    Some(match text(&block["name"]) {
        "Skill" => {
            let call = Call::new(id, input["skill"].as_str()?.trim_start_matches('/'), Manner::Tool);
            vec![Sighting::Call(Call { arguments: input["args"].as_str().map(String::from), ..call })]
        }
        "Read" => Vec::from_iter(Call::reading(id, text(&input["file_path"])).map(Sighting::Call)),
        "Bash" if is_writing(text(&input["command"])) => edits_in(text(&input["command"]), &reading.session),
        tool if EDITING_TOOLS.contains(&tool) => edits_in(text(&input["file_path"]), &reading.session),
        _ => Vec::new(),
    })
}

fn tool_result(row: &Value, block: &Value) -> Option<Sighting> {
    let call = Call::new(block["tool_use_id"].as_str()?.to_owned(), "", Manner::Tool);
    Some(Sighting::Sequel(if block["is_error"] == true {
        call.failed(&text_of_parts(&block["content"]))
    } else {
        call.given(text(&row["toolUseResult"]["file"]["content"]))
    }))
}

/// The row that hands the model a skill's text. No tool call comes before it if the user named the skill.
fn loaded(row: &Value, reading: &mut Reading) -> Option<Sighting> {
    let given = Some(text_of_parts(&row["message"]["content"])).filter(|given| given.starts_with(BASE))?;
    let folder = base_folder(&given)?;
    let name = last_part(folder);
    let call = Call { folder: Some(folder.into()), ..Call::default() }.given(&given);
    if let Some(id) = row["sourceToolUseID"].as_str() {
        return Some(Sighting::Sequel(Call {
            facts: Call::new(id.to_owned(), "", Manner::Tool).facts,
            ..call
        }));
    }
    // A plugin's skill is called PLUGIN:NAME.
    let command = reading.memory.take();
    let name = command.as_str().filter(|typed| typed.ends_with(&format!(":{name}"))).unwrap_or(name);
    let manner = if row["isSidechain"] == true { Manner::Forked } else { Manner::Command };
    // A forked session copies the row, with its time.
    let id = format!("{}/{name}", text(&row["timestamp"]));
    let arguments = given.rsplit_once("\nARGUMENTS: ").map(|(_, arguments)| arguments.to_owned());
    Some(Sighting::Call(Call { facts: Call::new(id, name, manner).facts, arguments, ..call }))
}

fn tagged<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{tag}>"))?.1.split_once(&format!("</{tag}>"))?.0)
}

fn said(row: &Value) -> Option<Said> {
    let words = Some(text_of_parts(&row["message"]["content"])).filter(|words| !words.is_empty())?;
    match text(&row["type"]) {
        "assistant" => Some(Said::Answer(words)),
        "user" if row["isMeta"] != true => Some(Said::Request(match tagged(&words, "command-name") {
            Some(command) => format!("{command} {}", tagged(&words, "command-args").unwrap_or_default()),
            None => words,
        })),
        _ => None,
    }
}
