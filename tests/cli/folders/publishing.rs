//! Publishing what was changed in place.

use super::*;
use crate::terminal::Terminal;
use serde_json::json;

/// Has added a step that needs a new file, beside state and a secret that the step names too.
fn user_with_a_new_step() -> User {
    let user = user_with_rota();
    user.replace(SKILL, "Share them.", "Share them as in shifts.md, with the key in .env.");
    for (file, content) in [("shifts.md", "Early, late."), ("state.db", "rows"), (".env", "KEY=mine")] {
        user.write(format!("{FOLDER}/{file}"), content);
    }
    user
}

#[test]
fn it_needs_no_draft_and_says_what_goes_in_and_what_stays_out() {
    let user = user_with_a_new_step();
    let before = user.files(FOLDER);
    let told =
        ["Changes from  ~/.claude/skills/rota", "New files     shifts.md\n", "Stay local    .env, state.db"];
    assert_has(user.ok("publish rota --dry-run"), &told);
    assert_has(user.ok("publish rota"), &told);
    assert_eq!(user.json("show rota")["files"], json!(["SKILL.md", "memory.md", "shifts.md"]));
    assert_eq!(user.files(FOLDER), before);
}

#[test]
fn include_and_exclude_overrule_what_is_mentioned() {
    let user = user_with_a_new_step();
    let published = user.json("publish rota --exclude shifts.md --include state.db");
    assert_eq!(published["added"], json!(["state.db"]));
    assert_eq!(published["left_out"], json!([".env", "shifts.md"]));
    assert_eq!(published["taken_from"], json!([user.home.join(FOLDER)]));
    user.refused("publish rota --include nowhere.md");
}

#[test]
fn a_refusal_names_the_local_files_that_could_go_in() {
    let user = user_with_rota();
    user.write(format!("{FOLDER}/shifts.md"), "Early, late.");
    assert_has(user.refused("publish rota")["hint"].to_string(), &["--include", "shifts.md"]);
    assert_eq!(user.json("publish rota --include shifts.md")["added"], json!(["shifts.md"]));
}

#[test]
fn the_draft_and_the_folder_are_merged_unless_only_the_draft_is_asked_for() {
    for (flag, has_folders) in [("", true), ("--draft-only", false)] {
        let user = user_with_rota();
        user.replace(user.draft("rota"), "List the chores.", "List my chores.");
        user.replace(SKILL, "Print the plan.", "Mail the plan.");
        user.ok(&format!("publish rota {flag}"));
        let version = user.ok("show rota --file SKILL.md");
        assert_has(&version, &["List my chores."]);
        assert_eq!(version.contains("Mail the plan."), has_folders);
        assert_has(user.linked("", "rota").unwrap(), &["List my chores.", "Mail the plan."]);
    }
}

#[test]
fn from_chooses_among_folders() {
    let user = user_with_rota();
    user.project("app");
    user.ok("project add rota --project app");
    user.replace(SKILL, "List the chores.", "List my chores.");
    user.replace(format!("app/{SKILL}"), "Print the plan.", "Mail the plan.");
    assert_has(
        user.ok("publish rota --dry-run"),
        &["The changes in ~/app/.claude/skills/rota are left out of this version."],
    );
    user.ok(&format!("publish rota --from app/{FOLDER}"));
    assert_has(user.ok("show rota --file SKILL.md"), &["List the chores.", "Mail the plan."]);
    assert_eq!(each(&user.json("changes")["changed"], "folder"), [user.home.join(FOLDER).to_str().unwrap()]);
}

#[test]
fn a_folder_that_changed_after_it_was_shown_is_refused() {
    let user = user_with_a_new_step();
    let mut terminal = Terminal::run(&user, "publish rota");
    assert_has(terminal.sees("as version 1?"), &["+Early, late.", ".env, state.db"]);
    user.replace(SKILL, "Print the plan.", "Never seen.");
    terminal.types(&["y"]);
    terminal.exits(1);
    assert_eq!(user.json("show rota")["origin"], "imported");
}
