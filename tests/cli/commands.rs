//! What single commands do with their options.

use crate::support::*;
use serde_json::json;
use std::fs;
use std::os::unix::fs::PermissionsExt;

#[test]
fn add_shows_a_source_and_its_hints_before_taking_anything() {
    let user = User::new();
    user.skill("mine", "rota", "Plans a rota.", "Weekly.");
    user.skill("mine", "setup", "Sets up.", "Run:\n\ncurl -fsSL https://sh.rustup.rs | sh");
    let hint = ["SKILL.md:7", "pipes a download to a shell", "hints, not a verdict"];
    assert_has(user.ok("add mine --list"), &[&["rota", "Plans a rota."], &hint[..]].concat());
    assert_has(user.ok("add mine --list --skill setup"), &["Run:", "Hosts          sh.rustup.rs"]);
    assert_eq!(user.refused("add mine --list --skill other")["code"], "not_found");
    assert_eq!(user.json("source list")["sources"], json!([]));

    assert_has(user.ok("add mine --skill setup"), &hint);
    user.refused("show rota");
    assert_has(user.ok("review setup"), &hint);
    assert_has(user.run("install setup").exits(0).stderr, &["Line 7 of SKILL.md", hint[1], hint[2]]);
}

#[test]
fn a_taken_name_needs_replace_or_an_alias() {
    let user = User::new();
    for source in ["first", "second", "third"] {
        user.skill(source, "rota", "Plans a rota.", &format!("From the {source}."));
    }
    user.ok("add first --install");
    let error = user.refused("add second --install --yes");
    assert_eq!(error["code"], "name_taken");
    assert_has(error["hint"].to_string(), &["--replace", "--as"]);
    assert_has(user.linked("", "rota").unwrap(), &["From the first."]);

    user.ok("add second --as other-rota");
    assert_has(user.linked("", "other-rota").unwrap(), &["name: other-rota", "From the second."]);
    let id = user.json("add third")["skills"][0]["id"].as_str().unwrap().to_owned();
    assert_has(user.ok("list"), &[&id, "not in use"]);
    user.ok(&format!("install {id} --replace"));
    assert_has(user.linked("", "rota").unwrap(), &["From the third."]);
}

#[test]
fn flags_decide_where_a_skill_is_linked() {
    let user = User::new();
    let linked = |folder: &str| user.home.join(folder).join("translate/SKILL.md").exists();
    let places = || [".claude/skills", ".agents/skills", "bot"].map(linked);
    for (command, expected) in [
        ("install translate pdf-extract --no-global", [false, false, false]),
        ("global translate pdf-extract on", [true, true, false]),
        ("agents assign translate codex", [false, true, false]),
        ("agents add Bot bot", [false, true, false]),
        ("agents use claude-code,bot", [false, true, false]),
        ("agents assign translate", [true, false, true]),
        ("uninstall translate", [false, false, false]),
        ("install translate --agent codex --agent bot", [false, true, true]),
        ("agents copies bot on", [false, true, true]),
    ] {
        user.ok(command);
        assert_eq!(places(), expected, "after {command}");
    }
    assert!(!user.home.join("bot/translate").is_symlink());
    assert_has(user.ok("agents"), &["● bot", "gets copies", "· codex"]);
    assert!(each(&user.json("agents list --all")["agents"], "id").len() > 78);
    assert_has(user.ok("status"), &["Skills: ", "claude-code"]);
    assert!(user.json("status")["active"].as_array().unwrap().contains(&json!("translate")));
}

#[test]
fn a_chosen_category_can_be_taken_back() {
    let user = User::new();
    let declared = user.json("show translate")["category"].clone();
    user.ok("category translate languages");
    assert_eq!(each(&user.json("list --category languages")["skills"], "name"), ["translate"]);
    let categories = user.json("category")["categories"].clone();
    assert!(categories.as_array().unwrap().contains(&json!({ "name": "languages", "skills": 1 })));
    user.ok("category translate --reset");
    assert_eq!(user.json("show translate")["category"], declared);
}

#[test]
fn edit_opens_the_draft_in_the_users_editor() {
    let mut user = User::new();
    user.skill("mine", "rota", "Plans a rota.", "Weekly.");
    user.ok("add mine --install");
    assert_has(user.ok("edit rota"), &["~/yard/drafts/rota/SKILL.md"]);
    user.set("EDITOR", "sed -i 's/Weekly/Twice a week/'");
    assert_has(user.ok("edit rota"), &["skillyard publish rota"]);
    assert_has(user.ok("diff rota"), &["+Twice a week."]);

    user.ok("try rota --global");
    assert_has(user.linked("", "rota").unwrap(), &["Twice a week."]);
    user.ok("try rota --global --off");
    assert_has(user.linked("", "rota").unwrap(), &["Weekly."]);
    user.ok("discard rota");
    user.refused("show rota@draft");
    user.ok("undo");
    assert_has(user.ok("show rota@draft"), &["Twice a week."]);

    user.set("VISUAL", "no-such-editor");
    assert_has(user.run("edit rota").exits(1).stderr, &["no-such-editor", "drafts/rota/SKILL.md"]);
}

#[test]
fn lint_mends_a_draft_and_never_a_source() {
    let user = User::new();
    user.skill("mine", "rota", "Plans a rota. Use when: there are chores.", "Weekly.");
    let source = user.files("mine");
    assert_eq!(user.refused("lint mine --fix")["code"], "not_in_library");
    user.ok("add mine");
    assert_has(user.ok("lint rota"), &["SKILL.md:3", "skillyard lint rota --fix"]);
    assert_has(user.ok("lint rota --fix"), &["fixed:", "No problems"]);
    assert_eq!(
        user.json("show rota@draft")["fields"]["description"],
        "Plans a rota. Use when: there are chores."
    );
    assert_eq!(user.files("mine"), source);
}

#[test]
fn an_export_can_be_added_again() {
    let user = User::new();
    user.skill("mine", "rota", "Plans a rota.", "Weekly.");
    user.write("mine/rota/scripts/plan", "#!/bin/sh\n");
    fs::set_permissions(user.home.join("mine/rota/scripts/plan"), fs::Permissions::from_mode(0o755)).unwrap();
    user.ok("add mine");
    let tree = user.json("show rota")["tree"].clone();
    assert_eq!(user.json("export rota out")["path"], json!(user.home.join("out/rota")));
    assert_eq!(user.files("out/rota"), user.files("mine/rota"));
    user.ok("export rota rota.zip");
    for export in ["out/rota", "rota.zip"] {
        let other = User::new();
        other.ok(&format!("add '{}'", user.home.join(export).display()));
        assert_eq!(other.json("show rota")["tree"], tree);
    }
    user.write("out/rota/SKILL.md", "Mine now.");
    user.refused("export rota out --yes");
    assert_eq!(user.read("out/rota/SKILL.md"), "Mine now.");
}

#[test]
fn adopt_lists_until_it_is_told_what_to_take() {
    let user = User::new();
    for folder in [".claude/skills", ".agents/skills"] {
        user.skill(folder, "rota", "Plans a rota.", "Weekly.");
    }
    user.skill(".claude/skills", "notes", "Takes notes.", "Briefly.");
    let before = user.files(".claude/skills/rota");
    assert_has(user.ok("adopt"), &["rota", "notes", "~/.agents/skills", "skillyard adopt --all"]);
    assert_eq!(each(&user.json("adopt rota")["skills"], "name"), ["rota"]);
    assert_eq!(each(&user.json("show rota")["folders"], "path").len(), 2);
    assert_eq!(each(&user.json("adopt --list")["skills"], "name"), ["notes"]);
    user.ok("undo");
    assert!(!user.home.join(".claude/skills/rota").is_symlink());
    assert_eq!(user.files(".claude/skills/rota"), before);
    assert_eq!(each(&user.json("adopt --all")["skills"], "name"), ["notes", "rota"]);
}

#[test]
fn any_operation_in_the_log_can_be_undone_by_number() {
    let user = User::new();
    user.ok("install csv-analysis");
    let first = user.json("install translate")["operation"].clone();
    user.ok("install pdf-extract");
    assert_has(user.ok("log --limit 1"), &["pdf-extract", "skillyard log --before"]);
    user.ok(&format!("undo {first}"));
    assert!(user.linked("", "translate").is_none() && user.linked("", "pdf-extract").is_some());
    assert_has(user.ok("log"), &["undone"]);
}

#[test]
fn the_commands_that_the_skill_writer_teaches_work() {
    let user = User::new();
    let text = user.ok("show skill-writer --file SKILL.md");
    let taught = text.split(['`', '\n']).filter_map(|piece| piece.strip_prefix("skillyard "));
    let taught: Vec<&str> = taught.collect();
    assert!(taught.len() >= 8, "{taught:?}");
    for command in taught {
        let printed = user.ok(command);
        if command.contains("--path") {
            let folder = std::path::Path::new(printed.trim_end()).parent().unwrap();
            user.skill(folder, "release-notes", "Writes release notes. Use before a release.", "Group them.");
        }
    }
}
