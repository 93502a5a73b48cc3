//! Outside validators: that of the Agent Skills specification, and one for JSON Schema.

use crate::support::*;
use crate::tool;

#[test]
#[ignore = "needs the tools of `make interop`"]
fn accepts_the_built_in_skills_and_a_new_one() {
    let user = User::new();
    user.ok("new 'Release Notes' --description 'Writes release notes. Use when: a release is near.'");
    user.ok("publish release-notes");
    // Lint's fixes must satisfy it too.
    let header =
        "Plans a rota. Use when: asked.\ncategory: home\ntriggers: [chores, 值日]\nallowed-tools: [Read]";
    user.skill("mine", "rota", header, "Weekly.");
    for command in ["add mine", "lint rota --fix", "publish rota"] {
        user.ok(command);
    }
    let library = user.json("list");
    let names = each(&library["skills"], "name");
    assert!(names.len() > 12);
    user.ok(&format!("install {}", names.join(" ")));
    for name in names {
        // Through the link, as the folder must be called what the skill is.
        let link = format!("validate .claude/skills/{name}");
        Ran::of(&mut user.program(tool("python/bin/agentskills"), &link)).exits(0);
    }
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn the_manifests_schema_agrees_with_project_check() {
    let user = User::new();
    user.write("schema.json", user.ok("project schema"));
    let script =
        "import json, jsonschema, sys; jsonschema.validate(*(json.load(open(it)) for it in sys.argv[1:]))";
    let page = std::fs::read_to_string(format!("{REPOSITORY}/skills/project-builder/SKILL.md")).unwrap();
    let example = page.split_once("```json").unwrap().1.split_once("```").unwrap().0;
    for (old, new, is_valid) in [
        ("", "", true),
        ("\"id\": \"write\"", "\"id\": \"写作\", \"colour\": 1", true),
        ("\"id\": \"write\"", "\"id\": \"write up\"", false),
        ("\"id\": \"write\",", "", false),
        ("900000", "0", false),
        ("[\"formal-tone\"]", "\"formal-tone\"", false),
        ("\"the last 7 days\"", "7", false),
        ("\"format\": 1", "\"format\": 2", false),
    ] {
        user.write("app/skillyard.json", example.replace(old, new));
        let mut validator = user.program(tool("python/bin/python"), "-c");
        let verdict = Ran::of(validator.args([script, "app/skillyard.json", "schema.json"]));
        user.run("project sync --project app");
        let check = user.run("project check --project app");
        assert_eq!([verdict.code == Some(0), check.code == Some(0)], [is_valid; 2], "{new}: {verdict:?}");
    }
}
