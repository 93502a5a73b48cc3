//! Seeing what was changed in place, and taking it back.

use super::*;
use serde_json::json;

#[test]
fn status_lists_changed_and_new_folders_with_the_next_step() {
    let user = user_with_rota();
    let clean = user.json("status");
    assert_eq!((&clean["changed"], &clean["new"]), (&json!([]), &json!([])));

    user.replace(SKILL, "Share them.", "Split them.");
    user.write(format!("{FOLDER}/state.db"), "local");
    user.skill(".claude/skills", "notes", "Takes notes.", "Briefly.");
    let status = user.json("status");
    assert_eq!(each(&status["changed"], "name"), ["rota"]);
    assert_eq!(status["changed"][0]["folder"], json!(user.home.join(FOLDER)));
    assert_eq!(status["changed"][0]["files"], json!(["SKILL.md"]));
    assert_eq!(each(&status["new"], "name"), ["notes"]);
    assert_eq!(status["problems"], json!([]), "a change is no problem");
    assert_eq!(user.json("changes")["changed"], status["changed"]);
    assert_has(user.ok("list").lines().find(|line| line.contains("rota")).unwrap(), &["changed"]);

    let printed = user.ok("status");
    assert_has(paste(&user, &printed, "Review, then publish or revert:"), &["-Share them.", "+Split them."]);
    paste(&user, &printed, "Manage it:");
    assert_eq!(user.json("status")["new"], json!([]));
}

#[test]
fn status_counts_the_new_folders_that_it_does_not_list() {
    let user = User::new();
    for number in 0..10 {
        user.skill(".claude/skills", &format!("skill-{number}"), "Helps.", "Help.");
    }
    assert_has(user.ok("status"), &["and 2 more that are new"]);
    assert_eq!(each(&user.json("status")["new"], "name").len(), 10);
}

#[test]
fn changes_shows_a_diff_by_name_by_path_and_against_another_folder() {
    let user = user_with_rota();
    assert_has(user.ok("changes"), &["Nothing is changed"]);
    assert_has(user.ok("changes rota"), &["has no changes"]);
    assert_eq!(user.refused("changes rotta")["hint"], "Did you mean rota?");

    user.replace(SKILL, "Share them.", "Split them.");
    for target in ["rota", FOLDER, ".agents/skills/rota", &format!("{FOLDER} --against upstream/rota")] {
        assert_has(user.ok(&format!("changes {target}")), &["-Share them.", "+Split them."]);
        assert_eq!(each(&user.json(&format!("changes {target}"))["diffs"][0]["files"], "path"), ["SKILL.md"]);
    }
    assert!(!user.ok("changes rota --stat").contains("Split them."));
    user.refused(&format!("changes {FOLDER} --against nowhere"));
    assert_has(user.refused("changes ./nowhere")["message"].to_string(), &["./nowhere"]);
}

#[test]
fn each_step_that_changes_offers_works() {
    for (purpose, text) in [("Publish them:", "Split them."), ("Revert them:", "Share them.")] {
        let user = user_with_rota();
        user.replace(SKILL, "Share them.", "Split them.");
        paste(&user, &user.ok("changes rota"), purpose);
        assert_has(user.linked("", "rota").unwrap(), &[text]);
        assert_has(user.ok("show rota"), &[text]);
        assert_eq!(user.json("changes")["changed"], json!([]));
    }
    for purpose in ["Manage it:", "As your own version 1:", "Leave it alone:"] {
        let user = User::new();
        user.skill(".claude/skills", "notes", "Takes notes.", "Briefly.");
        let printed = user.ok("changes notes");
        assert_has(&printed, &["+Briefly."]);
        paste(&user, &printed, purpose);
        assert_eq!(user.json("changes")["new"], json!([]));
        assert_eq!(user.run("show notes").code == Some(0), purpose != "Leave it alone:");
    }
}

#[test]
fn diff_shows_the_folder_unless_the_draft_is_changed() {
    let user = user_with_rota();
    user.replace(SKILL, "Share them.", "Split them.");
    assert_has(user.ok("diff rota"), &["+Split them."]);
    let draft = user.draft("rota");
    assert_eq!(user.json("diff rota")["folder"], json!(user.home.join(FOLDER)));

    user.replace(draft, "Print the plan.", "Mail the plan.");
    let printed = user.ok("diff rota");
    assert_has(&printed, &["+Mail the plan.", "skillyard changes rota"]);
    assert!(!printed.contains("Split them."));
}

#[test]
fn revert_takes_back_one_file_or_one_folder_and_can_be_undone() {
    let user = user_with_rota();
    user.project("app");
    user.ok("project add rota --project app");
    for folder in [FOLDER, "app/.claude/skills/rota"] {
        user.replace(format!("{folder}/SKILL.md"), "Share them.", "Split them.");
        user.write(format!("{folder}/memory.md"), "Learnt.\n");
        user.write(format!("{folder}/state.db"), "local");
    }
    user.ok(&format!("revert rota SKILL.md --folder {FOLDER}"));
    assert_has(user.read(SKILL), &["Share them."]);
    assert_eq!(user.read(format!("{FOLDER}/memory.md")), "Learnt.\n");
    assert_has(user.linked("app", "rota").unwrap(), &["Split them."]);

    let before = user.files("");
    user.ok("revert rota");
    assert_eq!(user.json("changes")["changed"], json!([]));
    assert_eq!(user.read(format!("{FOLDER}/state.db")), "local");
    user.ok("undo");
    assert_eq!(user.files(""), before);
}

#[test]
fn edits_go_into_the_draft_or_are_reverted() {
    let user = user_with_rota();
    user.replace(SKILL, "Share them.", "Split them.");
    user.ok("edits discard rota");
    assert_has(user.read(SKILL), &["Share them."]);

    user.replace(SKILL, "Share them.", "Swap them.");
    user.ok("edits keep rota");
    assert_has(user.read(user.draft("rota")), &["Swap them."]);
    paste(&user, &user.ok("status"), "They are in your draft:");
    assert_eq!(user.json("changes")["changed"], json!([]));
    assert_has(user.ok("show rota@1"), &["Swap them."]);
}

#[test]
fn a_file_marked_local_stops_showing_and_outlives_an_update() {
    let user = user_with_rota();
    let memory = format!("{FOLDER}/memory.md");
    user.write(&memory, "Learnt.\n");
    user.ok("local rota memory.md");
    assert_eq!(user.json("changes")["changed"], json!([]));
    assert_eq!(user.json("show rota")["marked_local"], json!(["memory.md"]));

    user.write("upstream/rota/memory.md", "Still nothing.\n");
    user.ok("update");
    assert_eq!(user.read(&memory), "Learnt.\n");
    user.ok("local rota memory.md --off");
    assert_eq!(user.json("changes")["changed"][0]["files"], json!(["memory.md"]));
}

#[test]
fn show_lists_folders_and_local_files_and_open_names_the_nearest() {
    let user = user_with_rota();
    user.write(format!("{FOLDER}/node_modules/left-pad/index.js"), [b'x'; 2048]);
    assert_has(
        user.ok("show rota"),
        &["~/.claude/skills/rota", "~/.agents/skills/rota", "node_modules/ (2.00 KiB)"],
    );
    let local = json!([{ "path": "node_modules", "is_folder": true, "bytes": 2048 }]);
    assert_eq!(user.json("show rota")["folders"][0]["local"], local);

    user.project("app");
    user.ok("project add rota --project app");
    assert_eq!(user.ok("open rota"), format!("{}\n", user.home.join(FOLDER).display()));
    assert_eq!(user.json("open rota --project app")["path"], json!(user.home.join("app").join(FOLDER)));
    assert_eq!(user.refused("open translate")["code"], "no_folder");
}

#[test]
fn an_update_merges_with_changes_made_in_place() {
    let user = user_with_rota();
    user.replace(SKILL, "List the chores.", "List my chores.");
    user.replace(UPSTREAM, "Print the plan.", "Mail the plan.");
    assert_has(user.ok("update"), &["✓"]);
    assert_has(user.linked("", "rota").unwrap(), &["List my chores.", "Mail the plan."]);
}

#[test]
fn an_update_that_agents_do_not_get_is_no_success() {
    let user = user_with_rota();
    user.replace(SKILL, "Share them.", "Split them.");
    user.replace(UPSTREAM, "Share them.", "Swap them.");
    let before = user.files(FOLDER);
    let printed = user.ok("update");
    assert_has(&printed, &["! Fetched a new version of rota", "skillyard resolve rota"]);
    assert!(!printed.contains('✓'), "{printed}");
    assert_eq!(user.files(FOLDER), before);

    paste(&user, &user.ok("status"), "Resolve that, then publish:");
    user.ok("resolve rota --theirs");
    user.replace(user.draft("rota"), "Swap them.", "Split and swap them.");
    user.ok("publish rota");
    assert_has(user.linked("", "rota").unwrap(), &["Split and swap them."]);
}
