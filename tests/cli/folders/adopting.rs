//! Adopting folders where they are.

use super::*;
use crate::terminal::{DOWN, ENTER, Terminal};
use serde_json::json;

fn user_with_copies_that_differ() -> User {
    let user = User::new();
    user.skill(".claude/skills", "rota", "Plans a rota.", "Weekly.");
    user.skill(".agents/skills", "rota", "Plans a rota.", "Daily.");
    user.skill(".claude/skills", "notes", "Takes notes.", "Briefly.");
    user
}

/// Claude Code has worked in `app`, which has a skill and is no project.
fn user_with_a_folder_to_find() -> User {
    let user = User::new();
    user.skill(".claude/skills", "notes", "Takes notes.", "Briefly.");
    user.skill("app/.claude/skills", "deploy", "Ships it.", "Carefully.");
    user.write(
        ".claude.json",
        json!({ "projects": { user.home.join("app").to_str().unwrap(): {} } }).to_string(),
    );
    user
}

#[test]
fn it_says_what_it_found_and_changes_no_file() {
    let user = User::new();
    user.skill(".claude/skills", "rota", "Plans a rota.", "Weekly.");
    user.write(format!("{FOLDER}/.env"), "KEY=mine");
    let before = user.files(FOLDER);
    assert_has(user.ok("adopt"), &["Found 1 skill", "out of its version: .env", "changes no file"]);
    assert_has(user.ok("adopt --all"), &["out of its version: .env", "stay where they are"]);
    assert_eq!(user.json("show rota")["files"], json!(["SKILL.md"]));
    assert_eq!(user.files(FOLDER), before);
    assert!(!user.home.join(FOLDER).is_symlink());
}

#[test]
fn own_makes_it_version_1() {
    let user = User::new();
    user.skill(".claude/skills", "rota", "Plans a rota.", "Weekly.");
    let skill = &user.json("adopt rota --own")["skills"][0];
    assert_eq!((&skill["origin"], &skill["version"]), (&json!("custom"), &json!("1")));
}

#[test]
fn a_folder_that_equals_a_sources_skill_gets_its_updates() {
    let user = User::new();
    for folder in ["upstream", ".claude/skills"] {
        user.skill(folder, "rota", "Plans a rota.", "Weekly.");
    }
    user.ok("add upstream");
    assert_has(user.ok("adopt"), &["the same as", "from ~/upstream"]);
    user.ok("adopt --all");
    user.replace(UPSTREAM, "Weekly.", "Daily.");
    user.ok("update");
    assert_has(user.read(SKILL), &["Daily."]);
    assert!(!user.ok("list").contains("shadowed"));
}

#[test]
fn a_script_enlists_only_the_projects_that_it_names() {
    for command in ["adopt --all", "adopt --yes", "adopt --all --yes"] {
        let user = user_with_a_folder_to_find();
        assert_eq!(
            user.json("adopt")["projects"],
            json!([{ "path": user.home.join("app"), "skills": ["deploy"] }])
        );
        let before = user.files("app");
        let printed = user.ok(command);
        assert_eq!(user.json("project list")["projects"], json!([]));
        assert_eq!(user.files("app"), before);
        paste(&user, &printed, "Make it a project:");
        assert_eq!(each(&user.json("project check --project app")["skills"], "name"), ["deploy"]);
    }
}

#[test]
fn a_person_is_offered_the_projects_unticked() {
    for (keys, projects) in [(&[ENTER][..], 0), (&[" ", ENTER], 1)] {
        let user = user_with_a_folder_to_find();
        let mut terminal = Terminal::run(&user, "adopt");
        terminal.sees("~/app  deploy");
        terminal.types(keys);
        terminal.sees("notes");
        terminal.types(&[ENTER]);
        terminal.exits(0);
        user.ok("show notes");
        assert_eq!(each(&user.json("project list")["projects"], "path").len(), projects);
    }
}

#[test]
fn a_script_gets_the_commands_for_copies_that_differ() {
    for command in ["adopt", "adopt --all"] {
        let user = user_with_copies_that_differ();
        let printed = user.ok(command);
        user.refused("show rota");
        assert_has(paste(&user, &printed, "Compare:"), &["Weekly.", "Daily."]);
        paste(&user, &printed, "Choose this one:");
        assert_eq!(each(&user.json("changes")["changed"], "name"), ["rota"]);
        assert_has(user.read(SKILL), &["Weekly."]);
        assert_has(user.read(".agents/skills/rota/SKILL.md"), &["Daily."]);
    }
    let refusal = user_with_copies_that_differ().run("adopt rota").exits(1).stderr;
    assert_has(refusal, &["skillyard changes", "--against", "skillyard adopt"]);
}

#[test]
fn a_person_sees_the_diff_and_chooses_a_copy() {
    for command in ["adopt rota", "adopt --all"] {
        let user = user_with_copies_that_differ();
        let second = user.json("adopt")["skills"][2]["paths"][0].as_str().unwrap().to_owned();
        let mut terminal = Terminal::run(&user, command);
        assert_has(terminal.sees("Which rota goes into your Library?"), &["Weekly.", "Daily."]);
        terminal.types(&[DOWN, ENTER]);
        terminal.exits(0);
        assert_eq!(user.ok("show rota --file SKILL.md"), user.read(format!("{second}/SKILL.md")));
        assert_eq!(user.run("show notes").code == Some(0), command == "adopt --all");
    }
}

#[test]
fn a_copy_of_an_installed_skill_becomes_changes_to_it() {
    let user = user_with_rota();
    user.ok("agents assign rota claude-code");
    user.skill(".agents/skills", "rota", "Plans a rota.", "Daily.");
    assert_has(paste(&user, &user.ok("adopt"), "Compare:"), &["-Share them.", "+Daily."]);
    let mut terminal = Terminal::run(&user, "adopt rota");
    terminal.sees("as changes to that one");
    terminal.types(&[DOWN, ENTER]);
    terminal.exits(0);
    assert_eq!(user.json("changes")["changed"][0]["folder"], json!(user.home.join(".agents/skills/rota")));
}
