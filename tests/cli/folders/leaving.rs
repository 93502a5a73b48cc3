//! Taking skills away, and no longer managing them.

use super::*;
use crate::terminal::Terminal;
use serde_json::json;
use std::fs;
use std::path::PathBuf;

/// With the path of the folder that is set aside.
fn user_with_a_folder_set_aside() -> (User, PathBuf) {
    let user = user_with_rota();
    user.write(format!("{FOLDER}/state.db"), "rows");
    user.ok("disable rota");
    let path = user.json("show rota")["set_aside"][0]["path"].as_str().unwrap().into();
    (user, path)
}

#[test]
fn clean_lists_a_folder_that_is_set_aside_and_it_returns_whole() {
    let (user, path) = user_with_a_folder_set_aside();
    assert_eq!(user.linked("", "rota"), None);
    for command in ["clean", "clean --yes", "show rota"] {
        assert_has(user.ok(command), &["Set aside", "from ~/.claude/skills/rota"]);
    }
    assert_eq!(user.json("clean")["set_aside"][0]["path"], json!(path));
    user.ok("enable rota");
    assert_eq!(user.read(format!("{FOLDER}/state.db")), "rows");
    assert_eq!(user.json("clean")["set_aside"], json!([]));
}

#[test]
fn a_script_deletes_one_only_with_yes() {
    for by_path in [false, true] {
        let (user, path) = user_with_a_folder_set_aside();
        let delete = format!("clean --delete {}", if by_path { path.to_str().unwrap() } else { "rota" });
        assert_eq!(user.refused(&delete)["code"], "confirmation_needed");
        user.ok(&format!("{delete} --dry-run --yes"));
        user.refused("clean --delete translate --yes");
        user.refused("clean --delete upstream/rota --yes");
        assert!(path.join("state.db").exists());
        assert_eq!(user.json(&format!("{delete} --yes"))["folders"], json!([path]));
        assert!(!path.exists());
    }
}

#[test]
fn a_person_is_asked_before_one_is_deleted() {
    let (user, path) = user_with_a_folder_set_aside();
    for (answer, code) in [("\r", 1), ("y", 0)] {
        let mut terminal = Terminal::run(&user, "clean --delete rota");
        terminal.sees("It cannot be undone.");
        terminal.types(&[answer]);
        terminal.exits(code);
        assert_eq!(path.exists(), code == 1);
    }
}

#[test]
fn a_forgotten_skill_stays_and_is_no_longer_updated() {
    let user = user_with_rota();
    user.replace(SKILL, "Share them.", "Split them.");
    let before = user.files(FOLDER);
    user.ok("forget rota");
    assert!(!each(&user.json("list --installed")["skills"], "name").contains(&"rota"));
    let changes = user.json("changes");
    assert_eq!((&changes["changed"], &changes["new"]), (&json!([]), &json!([])));
    user.replace(UPSTREAM, "Print the plan.", "Mail the plan.");
    user.ok("update");
    user.ok("doctor --fix");
    assert_eq!(user.files(FOLDER), before);
    assert!(user.linked("", "rota").is_some());
}

#[test]
fn agents_keep_everything_when_all_is_forgotten_and_the_library_is_deleted() {
    let user = user_with_rota();
    user.project("app");
    user.ok("project add translate --project app");
    let seen =
        || [("", "rota"), ("", "skill-writer"), ("app", "translate")].map(|(at, name)| user.linked(at, name));
    let before = seen();
    assert!(before.iter().all(Option::is_some));
    user.run("forget").exits(2);
    user.ok("forget --all");
    assert_eq!(user.json("list --installed")["skills"], json!([]));
    fs::remove_dir_all(user.home.join("yard")).unwrap();
    assert_eq!(seen(), before);
}

#[test]
fn a_lost_database_learns_from_the_folders_which_agents_get_copies() {
    for gets_copies in [false, true] {
        let user = user_with_rota();
        user.ok(if gets_copies { "agents copies codex on" } else { "agents copies codex off" });
        fs::remove_file(user.home.join("yard/state.db")).unwrap();
        user.ok("install translate");
        assert_eq!(user.home.join(".agents/skills/translate").is_symlink(), !gets_copies);
    }
}
