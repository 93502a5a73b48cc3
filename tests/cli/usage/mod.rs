//! Counting uses.

pub mod records;

use crate::git_host::publish;
use crate::support::*;
use records::{Claude, LONG_AGO, append, codex, codex_reads, now};
use serde_json::{Value, json};
use std::fs;

fn author() -> User {
    let user = User::new();
    publish(&user, "tea", "Warm the pot.");
    publish(&user, "tea", "Warm the pot.\nPour slowly.");
    user
}

fn session<'a>(user: &'a User, session: &'a str) -> Claude<'a> {
    Claude { user, session, project: "app", time: LONG_AGO }
}

fn of(user: &User, name: &str) -> Value {
    user.json(&format!("usage {name}"))["skills"][0].take()
}

#[test]
fn each_use_counts_once_for_its_version_and_outlives_its_record() {
    let user = author();
    for copy in ["first", "forked"] {
        session(&user, copy).uses("a", "tea", "Warm the pot.");
    }
    let time = now();
    let later = Claude { time: &time, ..session(&user, "later") };
    later.uses("b", "tea", "Warm the pot.\nPour slowly.");
    later.uses("c", "tea@1", "Warm the pot.");
    later.uses("d", "stranger", "Other words.");
    later.row("user", "e", later.loaded("tea", "Warm the pot.\nPour slowly."), json!({ "isMeta": true }));
    later.tool("f", "Skill", json!({ "skill": "tea" }));
    later.row("user", "f", json!([{ "tool_use_id": "f", "is_error": true, "content": "Denied" }]), json!({}));
    let before = user.files(".claude/projects");

    let tea = of(&user, "tea");
    assert_eq!([&tea["uses"], &tea["by_user"], &tea["failed"]], [4, 1, 1]);
    assert_eq!(
        (&tea["by_version"], &tea["by_agent"]),
        (&json!({ "1": 2, "2": 2 }), &json!({ "claude-code": 4 }))
    );
    assert_eq!(user.json("usage tea --days 7")["skills"][0]["uses"], 3);
    assert_eq!(of(&user, "stranger")["managed"], false);
    assert_eq!(each(&user.json("list --sort uses")["skills"], "name")[0], "tea");
    assert!(!each(&user.json("list --unused")["skills"], "name").contains(&"tea"));
    assert_has(
        user.ok("usage tea --calls"),
        &["A private request, b", "for two", "A private answer, b", "Denied"],
    );
    assert_eq!(user.files(".claude/projects"), before);
    assert!(!user.files("yard").values().any(|bytes| String::from_utf8_lossy(bytes).contains("A private")));

    fs::remove_dir_all(user.home.join(".claude/projects")).unwrap();
    user.ok("rename tea chai");
    assert_eq!(of(&user, "chai")["by_version"], tea["by_version"]);
    assert_has(user.ok("usage chai --calls"), &["has deleted its record"]);
}

#[test]
fn an_edit_a_second_reading_and_the_other_half_of_a_fork_are_no_uses() {
    let user = author();
    let file = user.home.join(".agents/skills/tea/SKILL.md").display().to_string();
    let editing = session(&user, "editing");
    editing.tool("a", "Read", json!({ "file_path": file }));
    assert_eq!(of(&user, "tea")["uses"], 1);
    editing.tool("b", "Edit", json!({ "file_path": file }));
    let change = json!({ "type": "FileChange", "changes": { &file: {} } });
    codex(&user, "editing", &[("1", codex_reads("a", &file)), ("1", change)]);
    codex(&user, "authoring", &[("2", codex_reads("b", "code/skills/tea/SKILL.md"))]);
    assert_eq!(of(&user, "tea")["uses"], 0);

    let reads = [("3", "c"), ("3", "d"), ("4", "e")].map(|(turn, id)| (turn, codex_reads(id, &file)));
    codex(&user, "in-parts", &reads);
    let parent = session(&user, "parent");
    parent.tool("g", "Skill", json!({ "skill": "tea" }));
    parent.row(
        "user",
        "5",
        json!([{ "tool_use_id": "g" }]),
        json!({ "toolUseResult": { "commandName": "tea" } }),
    );
    let fork = session(&user, "parent/subagents/fork");
    fork.row(
        "user",
        "5",
        fork.loaded("tea", "Warm the pot."),
        json!({ "isMeta": true, "isSidechain": true }),
    );
    let tea = of(&user, "tea");
    assert_eq!(
        (&tea["by_agent"], &tea["by_version"]),
        (&json!({ "claude-code": 1, "codex": 2 }), &json!({ "1": 1 }))
    );
}

#[test]
fn a_half_written_row_waits_and_a_strange_form_is_reported() {
    let user = author();
    let claude = session(&user, "one");
    claude.uses("a", "tea", "Warm the pot.");
    let call = json!([{ "type": "tool_use", "id": "b", "name": "Skill", "input": { "skill": "tea" } }]);
    let line = claude.line("assistant", "", call, json!({}));
    let (start, rest) = line.split_at(line.len() - 9);
    append(&user, &claude.record(), &format!("{{\"type\":\"new\",\"a\":\"SKILL.md\"}}\r\nnot JSON\n{start}"));
    let found = user.json("usage tea");
    assert_eq!((&found["skills"][0]["uses"], &found["problems"]), (&json!(1), &json!([])));
    append(&user, &claude.record(), rest);
    assert_eq!(of(&user, "tea")["uses"], 2);

    claude.tool("c", "Skill", json!({ "skill_name": "tea" }));
    append(&user, ".codex/sessions/new.jsonl", "{\"kind\":\"opening\"}\n");
    user.write(".local/share/opencode/opencode.db", "");
    for _ in 0..2 {
        assert_eq!(each(&user.json("usage")["problems"], "code"), ["unknown_records"; 3]);
    }
}

#[test]
fn what_was_read_is_not_read_again() {
    let user = author();
    let claude = session(&user, "long");
    claude.uses("a", "tea", "Warm the pot.");
    append(&user, &claude.record(), &format!("\"{}\"\n", "x".repeat(9 << 20)).repeat(2));
    claude.uses("b", "tea", "Warm the pot.");
    assert_eq!(of(&user, "tea")["uses"], 2);
    user.replace(claude.record(), r#""id":"a""#, r#""id":"z""#);
    claude.uses("c", "tea", "Warm the pot.");
    assert_eq!(of(&user, "tea")["uses"], 3);
}

#[test]
fn other_agents_are_unknown_and_the_switch_erases_the_tally() {
    let user = author();
    user.ok("install translate --agent cursor");
    let translate = of(&user, "translate");
    assert_eq!((&translate["uses"], &translate["unknown_for"]), (&Value::Null, &json!(["Cursor"])));
    assert!(!each(&user.json("usage --unused")["skills"], "name").contains(&"translate"));

    session(&user, "old").uses("a", "tea", "Warm the pot.");
    assert_has(user.ok("usage"), &["Read from the local records of Claude Code", "usage --off"]);
    user.ok("usage --off --dry-run");
    assert!(user.home.join("yard/usage.db").exists());
    user.ok("usage --off");
    assert_eq!(user.json("usage")["counting"], false);
    assert!(!user.home.join("yard/usage.db").exists());
    user.ok("usage --on");
    assert_eq!(of(&user, "tea")["uses"], 1);

    user.write("yard/usage.db", "damaged".repeat(1000));
    let found = user.json("usage tea");
    assert_eq!(
        (&found["skills"][0]["uses"], &found["problems"][0]["code"]),
        (&json!(1), &json!("kept_in_backup"))
    );
}
