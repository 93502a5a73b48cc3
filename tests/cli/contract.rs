//! The JSON fields and exit statuses that scripts rely on.

use crate::support::*;
use serde_json::{Value, json};

#[track_caller]
fn assert_fields(found: &Value, expected: Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(found.get(field), Some(value), "{field} of {found:#}");
    }
}

#[test]
fn a_skill_has_the_same_fields_everywhere() {
    let user = User::new();
    let header = "Plans a rota.\ntitle: Rota\ncategory: home\ntriggers: [chores]\nrequired_tools: calendar";
    user.skill("mine", "rota", header, "List the chores.");
    let added = user.json("add mine --install --no-global");
    assert_fields(&added, json!({ "skipped": [], "warnings": [] }));
    let shown = user.json("show rota");
    assert_fields(&shown, json!({ "body": "List the chores.\n", "files": ["SKILL.md"] }));
    assert!(shown["version"].is_string());
    let [listed, found] = ["list --category home", "search rota --limit 1"].map(|command| user.json(command));
    for skill in [&added["skills"][0], &shown, &listed["skills"][0], &found["skills"][0]] {
        let expected = json!({
            "name": "rota", "title": "Rota", "description": "Plans a rota.", "category": "home",
            "category_inferred": false, "origin": "imported", "source": user.home.join("mine"),
            "version": shown["version"], "installed": true, "enabled": true, "global": false,
            "triggers": ["chores"], "required_tools": ["calendar"],
        });
        assert_fields(skill, expected);
    }
}

#[test]
fn drafts_and_versions() {
    let user = User::new();
    let folder = user.json("new rota --description 'Plans a rota. Use for chores.'")["path"].clone();
    assert_eq!(folder, json!(user.home.join("yard/drafts/rota")));
    assert_eq!(user.json("edit rota")["path"], folder);
    assert_eq!(user.ok("edit rota --path"), format!("{}\n", folder.as_str().unwrap()));
    assert_fields(&user.json("publish rota --notes First --yes"), json!({ "name": "rota", "version": "1" }));
    assert_eq!(user.refused("publish rota")["code"], "unchanged");
    user.write(user.draft("rota").with_file_name("extra.md"), "More.\n");
    user.ok("publish rota --notes Second");
    assert_fields(&user.json("rollback rota 1 --notes Back"), json!({ "name": "rota", "version": "3" }));
    let versions = &user.json("history rota")["versions"];
    assert_eq!(each(versions, "version"), ["3", "2", "1"]);
    assert_eq!(each(versions, "notes"), ["Back", "Second", "First"]);
    assert_eq!(user.json("show rota@2")["files"], json!(["SKILL.md", "extra.md"]));
    assert_eq!(user.json("diff rota 1 3")["files"], json!([]));
    assert_has(user.ok("diff rota 2 3"), &["extra.md", "deleted", "-More."]);
}

#[test]
fn a_prompt_is_the_base_and_then_each_active_skill() {
    let user = User::new();
    user.skill("mine", "low", "Low.\nrequired_tools: [mail, calendar]", "Low body.");
    user.skill("mine", "high", "High.\npriority: 5\nrequired_tools: [calendar, maps]", "High body.");
    user.ok("add mine --install");
    user.write("base.md", "\u{feff}You help.\n");
    let command = "prompt --base base.md --activate low --activate high";
    let prompt = user.json(command);
    assert_eq!(prompt["text"].as_str().unwrap().trim_end(), "You help.\n\nHigh body.\n\nLow body.");
    assert_eq!(prompt["required_tools"], json!(["calendar", "maps", "mail"]));
    assert!((5..20).contains(&prompt["tokens"].as_u64().unwrap()));
    assert_eq!(user.ok(command), "You help.\n\nHigh body.\n\nLow body.\n");

    user.ok("disable high");
    let prompt = user.ok("prompt --base base.md");
    assert!(prompt.contains("Low body.") && !prompt.contains("High body."));
    assert_has(user.refused("prompt --base missing.md")["message"].to_string(), &["missing.md"]);
}

#[test]
fn checks_fail_on_errors_only() {
    let user = User::new();
    user.skill(".", "fine", "Plans a rota. Use for chores.", "List the chores.");
    user.skill(".", "odd", "Plans a rota. Use when: there are chores.", "List the chores.");
    user.write("broken/SKILL.md", "---\nname: broken\n");
    assert_eq!(user.json("lint fine"), json!({ "problems": [] }));
    assert_eq!(each(&user.json("lint odd")["problems"], "severity"), ["warning"]);
    let problems = &user.run("lint broken --json").exits(1).document()["problems"];
    assert_eq!((each(problems, "code").len(), each(problems, "message").len()), (1, 1));

    assert_eq!(user.json("doctor"), json!({ "problems": [] }));
    user.ok("install translate");
    std::fs::remove_dir_all(user.home.join(".claude/skills/translate")).unwrap();
    assert_has(user.run("doctor").exits(1).stdout, &["translate", "skillyard doctor --fix"]);
    assert_eq!(user.json("doctor --fix")["problems"], json!([]));
    assert!(user.linked("", "translate").is_some());

    user.project("app");
    assert_eq!(user.json("project check --project app")["problems"], json!([]));
    user.write("app/skillyard.json", r#"{"format": 1, "resources": {"skills": ["nowhere"]}}"#);
    assert_has(user.run("project check --project app").exits(1).stdout, &["nowhere"]);
}

#[test]
fn a_failure_is_one_error_object() {
    let user = User::new();
    let commands = ["install transalte", "add ./nowhere", "show translate@9", "pin translate@1", "undo 999"];
    for command in commands {
        let document = user.run(&format!("{command} --json")).exits(1).document();
        assert_eq!(document.as_object().unwrap().len(), 1);
        assert!(["code", "message", "hint"].iter().all(|field| document["error"][field].is_string()));
        let in_words = user.run(command).exits(1);
        assert_eq!(in_words.stdout, "");
        assert_has(in_words.stderr, &["error:", document["error"]["message"].as_str().unwrap()]);
    }
    assert_eq!(user.refused("install transalte")["hint"], "Did you mean translate?");
}

#[test]
fn wrong_usage_exits_with_2_and_touches_nothing() {
    let user = User::new();
    let commands =
        ["", "instal x", "install", "list --loud", "global x maybe", "pin x", "pin x@1 --global --project ."];
    for command in commands {
        assert_eq!(user.run(command).exits(2).stdout, "");
        let error = &user.run(&format!("{command} --json")).exits(2).document()["error"];
        assert_eq!(error["code"], "usage");
        assert!(error["message"] != "" && error["hint"] != "", "{error}");
    }
    assert_has(user.ok("--help"), &["Examples:", "publish"]);
    assert_has(user.ok("--version"), &[env!("CARGO_PKG_VERSION")]);
    assert!(!user.home.join("yard").exists());
}

#[test]
fn documents_hold_no_translation_templates() {
    let user = User::new();
    for command in ["install translate", "log", "install nothing", "new rota", "undo"] {
        assert!(!user.run(&format!("{command} --json")).stdout.contains("\"wording\""), "{command}");
    }
}

#[test]
fn the_project_is_the_nearest_one_upward() {
    let user = User::new();
    assert_eq!(user.refused("project add translate")["code"], "no_project");
    user.write("app/src/deep/notes.txt", "");
    let run_in =
        |folder, command| Ran::of(user.program(SKILLYARD, command).current_dir(user.home.join(folder)));
    run_in("app", "project init").exits(0);
    run_in("app/src/deep", "project add translate").exits(0);
    assert!(user.linked("app", "translate").is_some());
    assert_eq!(user.linked("", "translate"), None);
    run_in("app/src", "project remove translate").exits(0);
    assert_eq!(user.linked("app", "translate"), None);
}
