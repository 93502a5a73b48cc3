//! The commands that are printed under a problem can be pasted into a shell, and mend it.

use crate::support::*;
use serde_json::{Value, json};
use std::fs;

fn commands(problems: &Value, kind: &str) -> Vec<String> {
    match problems {
        Value::Object(fix) if fix.get("kind") == Some(&json!(kind)) => {
            vec![fix["command"].as_str().unwrap().into()]
        }
        Value::Object(fields) => fields.values().flat_map(|value| commands(value, kind)).collect(),
        Value::Array(items) => items.iter().flat_map(|value| commands(value, kind)).collect(),
        _ => Vec::new(),
    }
}

/// Pastes the fix of this kind that `check` offers, after which it must offer it no more.
#[track_caller]
fn apply(user: &User, check: &str, kind: &str) {
    let offered = || commands(&user.run(&format!("{check} --json")).document(), kind);
    let command = offered()
        .first()
        .unwrap_or_else(|| panic!("no {kind} in {:#?}", user.run(check)))
        .replace(" --json", "");
    let printed = user.run(check);
    assert_has(printed.stdout + &printed.stderr, &[&command]);
    user.ok(command.strip_prefix("skillyard ").unwrap());
    assert_eq!(offered(), Vec::<String>::new());
}

#[test]
fn for_a_folder_in_the_way() {
    let user = User::new();
    user.skill(".claude/skills", "translate", "My own.", "Mine.");
    user.skill(".claude/skills", "pdf-extract", "My own.", "Mine too.");
    let before = user.files("");
    user.run("install translate --yes").exits(1);
    assert_eq!(user.files(""), before);

    apply(&user, "install translate --agent claude-code", "move_aside");
    assert_eq!(user.read(".claude/skills/translate/SKILL.md"), user.ok("show translate --file SKILL.md"));
    assert!(user.files("yard/backups").values().any(|content| content.ends_with(b"Mine.\n")));
    assert!(!user.home.join(".agents/skills/translate").exists());

    apply(&user, "install pdf-extract", "adopt");
    assert_has(user.read(".claude/skills/pdf-extract/SKILL.md"), &["Mine too."]);
}

#[test]
fn for_nested_skills() {
    let user = User::new();
    user.skill("it's mine", "suite", "Holds others.", "");
    user.skill("it's mine/suite", "audit", "Audits.", "");
    let added = user.json("add \"it's mine\" --install");
    user.ok(commands(&added, "add")[0].strip_prefix("skillyard ").unwrap());
    assert!(user.linked("", "audit").is_some());
}

#[test]
fn for_a_project_that_has_drifted() {
    let user = User::new();
    user.project("app");
    user.write("app/skillyard.json", r#"{"resources": {"skills": ["translate", "nowhere"]}}"#);
    apply(&user, "project check --project app", "undeclare");
    apply(&user, "project check --project app", "sync_project");
    assert!(user.linked("app", "translate").is_some());
    user.ok("disable translate");
    apply(&user, "project check --project app", "enable");
    fs::remove_dir_all(user.home.join("app")).unwrap();
    apply(&user, "doctor", "forget_project");
    assert_eq!(user.json("project list")["projects"], json!([]));
}

#[test]
fn for_changes_that_conflict_with_a_new_version() {
    for (kind, kept) in [("keep_edits", true), ("discard_edits", false)] {
        let user = User::new();
        user.skill("mine", "rota", "Plans a rota.", "Weekly.");
        user.ok("add mine --install");
        user.replace(".claude/skills/rota/SKILL.md", "Weekly.", "Daily.");
        user.replace("mine/rota/SKILL.md", "Weekly.", "Monthly.");
        user.ok("update");
        user.ok("discard rota");
        apply(&user, "doctor", kind);
        assert_eq!(user.read(user.draft("rota")).contains("Daily."), kept);
    }
}
