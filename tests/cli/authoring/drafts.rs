use crate::git_host::publish;
use crate::support::*;
use serde_json::json;

#[test]
fn an_earlier_state_comes_back_also_after_a_discard() {
    let user = User::new();
    user.ok("new rota --description 'Plans chores. Use when asked.'");
    let file = user.draft("rota");
    user.replace(&file, "Do the work.", "Weekly.");
    user.ok("publish rota");
    user.replace(&file, "Weekly.", "Daily.");
    user.write(file.with_file_name("more.md"), "More.");
    user.write(file.with_file_name(".env"), "KEY=1");

    let states = user.json("drafts rota")["states"].take();
    assert_eq!((states.as_array().unwrap().len(), &states[0]["version"]), (2, &json!("1")));
    let first = states[1]["id"].as_str().unwrap();
    assert_has(user.ok(&format!("diff rota draft:{first} draft")), &["Do the work.", "Daily.", "more.md"]);
    user.ok(&format!("drafts rota --restore {first}"));
    assert_has(user.read(&file), &["Do the work."]);
    assert_eq!(
        (file.with_file_name("more.md").exists(), user.read(file.with_file_name(".env"))),
        (false, "KEY=1".into())
    );

    user.ok("remove rota --yes");
    let replaced = user.json("drafts rota")["states"][1]["id"].take();
    user.ok(&format!("drafts rota --restore {}", replaced.as_str().unwrap()));
    assert_has(user.read(&file), &["Daily."]);
    assert_eq!(user.refused("drafts rota --restore 0000000")["code"], "unknown_version");
}

#[test]
fn each_template_is_a_sound_skill_and_new_scripts_are_executable() {
    let user = User::new();
    for template in ["steps", "reference", "script", "review", "blank"] {
        user.ok(&format!("new {template} --template {template} --description 'Counts. Use when asked to.'"));
        assert_eq!(user.json(&format!("lint {template}"))["problems"], json!([]), "{template}");
    }
    user.write("yard/drafts/script/greet", "#!/bin/sh\necho hello\n");
    user.ok("publish script");
    let run =
        |path: &str, arguments| Ran::of(&mut user.program(user.home.join(path), arguments)).exits(0).stdout;
    assert_eq!(run(".claude/skills/script/greet", ""), "hello\n");
    assert_eq!(run(".claude/skills/script/scripts/run.py", "yard/drafts/script/greet"), "2\n");
    assert_eq!(user.refused("publish script")["code"], "unchanged");
}

#[test]
fn a_duplicate_is_a_draft_that_leaves_its_original_alone() {
    let user = User::new();
    publish(&user, "rota", "Weekly.");
    user.replace(user.draft("rota"), "Weekly.", "Daily.");
    user.ok("duplicate rota chores");
    assert_eq!(user.linked("", "chores"), None);
    user.ok("publish chores");
    assert_has(user.linked("", "chores").unwrap(), &["name: chores", "Daily."]);
    assert_has(user.linked("", "rota").unwrap(), &["name: rota", "Weekly."]);
    assert_eq!(user.refused("duplicate rota chores")["code"], "name_in_use");
}

#[test]
fn saved_requests_go_by_what_agents_are_shown() {
    let user = User::new();
    publish(&user, "rota", "Who washes the dishes on Tuesday? Dishes, Tuesday, washes.");
    user.replace(user.draft("rota"), "---\nWho", "metadata:\n  triggers: dishes\n---\nWho");
    user.run("requests rota --should 'who washes the dishes on Tuesday'");
    let passes = || user.run("requests rota --json").document()["requests"][0]["to"]["passed"].take();
    assert_eq!(passes(), false);
    user.replace(user.draft("rota"), "Helps.", "Says who washes the dishes on each day, such as Tuesday.");
    assert_eq!(passes(), true);
}

#[test]
fn gits_own_folders_are_no_projects() {
    let user = User::new();
    user.git("", "init --quiet app");
    user.git("", "init --quiet --bare shared.git");
    for folder in ["app/.git", "app/.git/refs", "shared.git"] {
        assert_eq!(user.refused(&format!("project init --project {folder}"))["code"], "invalid_project");
        assert!(!user.home.join(folder).join("skillyard.json").exists());
    }
}
