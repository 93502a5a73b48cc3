use crate::git_host::publish;
use crate::support::*;
use serde_json::json;
use std::fs;

const ROTA: &str = "code/skills/rota/SKILL.md";

fn author() -> User {
    let user = User::new();
    user.skill("code/skills", "rota", "Plans a rota. Use for chores.", "Weekly.");
    user.write("code/.gitignore", "*.tmp\n");
    user.commit("code");
    user.ok("edit --folder code");
    user
}

#[test]
fn it_is_tried_and_published_from_there_and_nothing_deletes_or_commits_in_it() {
    let user = author();
    user.write("code/skills/rota/scratch.tmp", "Mine.");
    user.ok("try rota --global");
    user.replace(ROTA, "Weekly.", "Daily.");
    let before = user.files("code");
    assert_has(user.linked("", "rota").unwrap(), &["Daily."]);
    assert_eq!(user.json("publish rota")["added"], json!(["SKILL.md"]));
    for command in [
        "try rota --global --off",
        "discard rota",
        "undo",
        "remove rota --yes",
        "undo",
        "doctor --fix",
        "clean",
    ] {
        user.ok(command);
        assert_eq!(user.files("code"), before, "{command}");
    }
    assert_eq!(user.draft("rota"), user.home.join(ROTA));
    assert_eq!(user.json("drafts rota")["states"].as_array().unwrap().len(), 2);
}

#[test]
fn a_new_skill_beside_it_is_offered_until_it_is_taken_or_left_alone() {
    let user = author();
    for name in ["menu", "notes"] {
        user.skill("code/skills", name, "Helps. Use when asked.", "Text.");
    }
    assert_has(user.ok("status"), &["skillyard edit --folder", "code/skills/menu"]);
    user.ok("edit --folder code/skills/menu");
    assert_eq!(each(&user.json("changes")["new"], "name"), ["notes"]);
    user.ok("forget code/skills/notes");
    assert_eq!(user.json("changes")["new"], json!([]));
}

#[test]
fn a_draft_moves_there_and_no_undo_takes_the_files_back() {
    let user = author();
    publish(&user, "notes", "Short.");
    user.replace(user.draft("notes"), "Short.", "Unpublished.");
    user.ok("edit notes --folder code/skills");
    assert_eq!(user.draft("notes"), user.home.join("code/skills/notes/SKILL.md"));
    user.ok("undo");
    assert_has(user.read("code/skills/notes/SKILL.md"), &["Unpublished."]);
    assert_has(user.read("yard/drafts/notes/SKILL.md"), &["Unpublished."]);

    user.ok("new menu --template script --folder code/skills");
    user.ok("undo");
    assert!(user.home.join("code/skills/menu/scripts/run.py").is_file());
    assert_eq!(user.refused("edit notes --folder code/skills/rota")["code"], "name_mismatch");
    assert_eq!(user.refused("edit --folder .claude/skills/notes")["code"], "invalid_path");
}

#[test]
fn a_folder_that_is_gone_is_not_made_again() {
    let user = author();
    user.ok("publish rota");
    fs::rename(user.home.join("code"), user.home.join("away")).unwrap();
    assert_eq!(user.refused("edit rota --path")["code"], "draft_missing");
    user.ok("doctor --fix");
    assert_has(user.read(user.draft("rota")), &["Weekly."]);
    assert!(!user.home.join("code").exists());
}

#[test]
fn a_rename_and_its_undo_change_only_its_header() {
    let user = author();
    user.ok("publish rota");
    let before = user.files("code");
    user.ok("rename rota chores");
    assert_eq!(user.draft("chores"), user.home.join(ROTA));
    assert_has(user.read(ROTA), &["name: chores"]);
    user.ok("undo");
    assert_eq!(user.files("code"), before);
}

#[test]
fn an_ignored_file_stays_private_when_a_version_has_one_of_its_name() {
    let user = author();
    user.write("code/skills/rota/local.md", "For all.");
    user.ok("publish rota");
    fs::remove_file(user.home.join("code/skills/rota/local.md")).unwrap();
    user.ok("publish rota");
    user.write("code/.gitignore", "local.md\n");
    user.write("code/skills/rota/local.md", "Mine.");
    assert_has(user.run("rollback rota 1").exits(0).stderr, &["local.md of rota is private here"]);
    user.replace(ROTA, "Weekly.", "Daily.");
    user.ok("publish rota");
    assert_eq!(user.read(".claude/skills/rota/local.md"), "For all.");
    assert_eq!(user.read("code/skills/rota/local.md"), "Mine.");
    user.ok("publish rota --include local.md");
    assert_eq!(user.read(".claude/skills/rota/local.md"), "Mine.");
}

#[test]
fn a_folder_that_another_branch_has_emptied_is_missing() {
    let user = author();
    user.write("code/skills/rota/scratch.tmp", "Mine.");
    user.ok("publish rota");
    fs::remove_file(user.home.join(ROTA)).unwrap();
    assert_eq!(user.refused("publish rota")["code"], "draft_missing");
    user.ok("doctor --fix");
    assert_has(user.read(user.draft("rota")), &["Weekly."]);
    assert!(!user.home.join(ROTA).exists());
}
