//! Records in the agents' forms, for cases that the real ones in `tests/interop/usage.rs` do not reach.

use crate::support::*;
use serde_json::{Value, json};
use std::io::Write;

pub const LONG_AGO: &str = "2020-01-06T10:00:00Z";

pub fn now() -> String {
    let printed = Ran::of(&mut User::new().program("date", "-u +%FT%TZ"));
    printed.exits(0).stdout.trim().to_owned()
}

pub fn append(user: &User, record: &str, text: &str) {
    let path = user.home.join(record);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::File::options()
        .create(true)
        .append(true)
        .open(path)
        .unwrap()
        .write_all(text.as_bytes())
        .unwrap();
}

/// One session of Claude Code's.
pub struct Claude<'a> {
    pub user: &'a User,
    pub session: &'a str,
    pub project: &'a str,
    pub time: &'a str,
}

impl Claude<'_> {
    pub fn record(&self) -> String {
        format!(".claude/projects/slug/{}.jsonl", self.session)
    }

    pub fn line(&self, kind: &str, turn: &str, content: Value, more: Value) -> String {
        let cwd = self.user.home.join(self.project);
        let mut row = json!({ "type": kind, "promptId": turn, "timestamp": self.time, "cwd": cwd });
        row["message"] = json!({ "content": content });
        row.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        format!("{row}\n")
    }

    pub fn row(&self, kind: &str, turn: &str, content: Value, more: Value) {
        append(self.user, &self.record(), &self.line(kind, turn, content, more));
    }

    pub fn tool(&self, id: &str, name: &str, input: Value) {
        self.row(
            "assistant",
            "",
            json!([{ "type": "tool_use", "id": id, "name": name, "input": input }]),
            json!({}),
        );
    }

    pub fn loaded(&self, skill: &str, body: &str) -> Value {
        let folder = self.user.home.join(".claude/skills").join(skill);
        json!(format!("Base directory for this skill: {}\n\n{body}\n", folder.display()))
    }

    pub fn uses(&self, id: &str, skill: &str, body: &str) {
        self.row("user", id, json!(format!("A private request, {id}")), json!({}));
        self.tool(id, "Skill", json!({ "skill": skill, "args": "for two" }));
        self.row("user", id, self.loaded(skill, body), json!({ "isMeta": true, "sourceToolUseID": id }));
        self.row(
            "assistant",
            "",
            json!([{ "type": "text", "text": format!("A private answer, {id}") }]),
            json!({}),
        );
    }
}

pub fn codex(user: &User, thread: &str, items: &[(&str, Value)]) {
    let meta =
        json!({ "type": "session_meta", "payload": { "cwd": user.home, "history_mode": "paginated" } });
    let row = |(turn, item): &(&str, Value)| {
        let payload = json!({ "type": "item_completed", "turn_id": turn, "item": item });
        format!("{}\n", json!({ "timestamp": LONG_AGO, "type": "event_msg", "payload": payload }))
    };
    let rows: String = items.iter().map(row).collect();
    append(user, &format!(".codex/sessions/2020/01/06/{thread}.jsonl"), &format!("{meta}\n{rows}"));
}

pub fn codex_reads(id: &str, file: &str) -> Value {
    let parsed = json!([{ "type": "read", "path": file }]);
    json!({ "type": "CommandExecution", "id": id, "command": ["sh", "-c", "cat"], "parsed_cmd": parsed, "status": "completed" })
}
