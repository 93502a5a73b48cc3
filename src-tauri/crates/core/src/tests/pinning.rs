//! A project's version of a skill against the global one.

use super::*;
use crate::api;
use serde_json::{Value, json};

const SETTINGS: &str = "app/.claude/settings.local.json";

/// `app` is a repository, pinned to version 1, and `other` a project without the skill.
fn pinned() -> World {
    let world = World::with_rota();
    world.run(api::ChooseAgents { agents: names(&["claude-code", "codex", "gemini-cli", "opencode"]) });
    world.edit("rota");
    world.write("yard/drafts/rota/scripts/plan.sh", "echo one\n");
    world.publish_body("rota", "One.");
    world.write("app/README.md", "");
    world.git("app", &["init", "--quiet"]);
    world.declare("app", "rota@1");
    world.write("other/README.md", "");
    world.run(api::InitProject { project: "other".into() });
    world.commit("app");
    world
}

fn json_in(world: &World, path: &str) -> Value {
    serde_json::from_str(&world.read(path)).unwrap()
}

fn follow_latest(world: &World) {
    world.run(api::Pin { skill: "rota".into(), version: None, project: Some("app".into()) });
}

#[test]
fn a_pin_is_held_only_while_the_versions_differ() {
    let world = pinned();
    let before = world.files("app/.claude");
    world.write(world.edit("rota"), skill_text("rota", "Two."));
    let preview = world.run(api::PreviewPublish { name: "rota".into(), ..Default::default() });
    assert_eq!(codes(&preview.problems), ["codex_per_project", "listed_as"]);
    assert_eq!(codes(&world.publish("rota").outcome.warnings), ["codex_per_project", "listed_as"]);

    assert_eq!(json_in(&world, SETTINGS), json!({ "skillOverrides": { "rota": "off" } }));
    assert_eq!(
        json_in(&world, "app/.opencode/opencode.json"),
        json!({ "permission": { "skill": { "rota": "deny" } } })
    );
    assert_eq!(["rota", "rota@1"].map(|name| world.seen("app", name).unwrap()), ["One.", "One."]);
    assert_eq!(world.read("app/.claude/skills/rota@1/scripts/plan.sh"), "echo one\n");
    assert!(world.read("other/.codex/skills/rota/SKILL.md").contains("Two."));
    assert_eq!((world.git("app", &["status", "--porcelain"]), world.doctor()), (String::new(), vec![]));

    world.undo();
    assert_eq!(world.files("app/.claude"), before);
    assert!(["app/.opencode", "other/.codex"].iter().all(|folder| !world.at(folder).exists()));
}

#[test]
fn the_users_settings_come_back_as_they_were_also_when_git_has_them() {
    let own = "{\r\n  // Mine\r\n  \"skillOverrides\": {\r\n    \"rota\": \"name-only\"\r\n  },\r\n  \"model\": \"opus\"\r\n}\r\n";
    for is_committed in [false, true] {
        let world = pinned();
        world.write(SETTINGS, own);
        if is_committed {
            world.git("app", &["add", "--force", ".claude/settings.local.json"]);
            world.git("app", &["commit", "--quiet", "--message", "Settings"]);
        }
        world.publish_body("rota", "Two.");
        let text = world.read(SETTINGS);
        assert!(
            ["// Mine", r#""rota": "off""#, r#""rota@1": "name-only""#].iter().all(|it| text.contains(it)),
            "{text}"
        );
        assert_eq!(world.git("app", &["status", "--porcelain"]), "");
        follow_latest(&world);
        assert_eq!(world.read(SETTINGS), own);
        assert!(!world.git("app", &["ls-files", "-t"]).contains("S "));
    }
}

#[test]
fn what_is_written_into_a_stand_in_reaches_the_working_folder() {
    let world = pinned();
    world.write("app/.claude/skills/rota/notes.db", "Before.");
    world.publish_body("rota", "Two.");
    assert_eq!(world.read("app/.claude/skills/rota@1/notes.db"), "Before.");
    world.write("app/.claude/skills/rota@1/cache/new.txt", "New.");
    world.replace("app/.claude/skills/rota@1/SKILL.md", "One.", "One, improved.");
    world.run(api::SetGlobal { skills: names(&["rota"]), on: false });
    assert!(!world.at("app/.claude/skills/rota@1").exists());
    assert_eq!(world.read("app/.claude/skills/rota/SKILL.md"), skill_text("rota", "One, improved."));
    assert_eq!(
        ["notes.db", "cache/new.txt"].map(|it| world.read(format!("app/.claude/skills/rota/{it}"))),
        ["Before.", "New."]
    );
}

#[test]
fn settings_that_cannot_be_read_are_left_alone_and_reported() {
    let world = pinned();
    world.write(SETTINGS, "{\"model\": ");
    assert_eq!(codes(&world.publish_body("rota", "Two.").outcome.failures), ["pin_overridden"]);
    assert_eq!(
        (world.read(SETTINGS), codes(&world.doctor())),
        ("{\"model\": ".into(), vec!["pin_overridden"])
    );
    assert_eq!(json_in(&world, "app/.opencode/opencode.json")["permission"]["skill"]["rota"], "deny");
    world.write(SETTINGS, "{}");
    world.run(api::Repair {});
    assert_eq!(
        (json_in(&world, SETTINGS)["skillOverrides"]["rota"].as_str(), world.doctor()),
        (Some("off"), vec![])
    );
}

#[test]
fn a_pin_holds_against_a_skill_that_is_not_managed() {
    let world = pinned();
    world.run(api::SetGlobal { skills: names(&["rota"]), on: false });
    world.skill(".claude/skills", "rota", "Not managed.");
    assert!(codes(&world.doctor()).contains(&"pin_overridden"));
    world.run(api::Repair {});
    assert_eq!(world.seen("app", "rota@1").unwrap(), "One.");
    assert_eq!(world.seen("", "rota").unwrap(), "Not managed.");
}

#[test]
fn forgetting_the_project_takes_it_all_back() {
    let world = pinned();
    world.publish_body("rota", "Two.");
    world.run(api::ForgetProject { project: "app".into() });
    assert!(
        ["app/.claude", "app/.opencode", "other/.codex"].iter().all(|folder| world.files(folder).is_empty())
    );
    assert!(!world.read("app/.git/info/exclude").contains("settings"));
}

#[test]
fn a_rule_against_the_skill_holds_under_its_other_name() {
    let world = pinned();
    world.write(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Skill(rota)"], "allow": ["Skill(rota)"]}}"#,
    );
    world.publish_body("rota", "Two.");
    assert_eq!(json_in(&world, SETTINGS)["permissions"], json!({ "deny": ["Skill(rota@1)"] }));
    assert_eq!(world.doctor(), []);
    follow_latest(&world);
    assert!(!world.at(SETTINGS).exists());
}

#[test]
fn an_edit_in_a_stand_in_shows_as_a_change_at_once() {
    let world = pinned();
    world.publish_body("rota", "Two.");
    world.replace("app/.claude/skills/rota@1/SKILL.md", "One.", "Better.");
    assert_eq!(world.changed_files(), ["SKILL.md"]);
    world.replace("app/.claude/skills/rota/SKILL.md", "Better.", "Best.");
    world.changes();
    assert_eq!(world.seen("app", "rota@1").unwrap(), "Best.");
}

#[test]
fn a_project_inside_another_gets_only_its_own_version() {
    let world = pinned();
    world.publish_body("rota", "Two.");
    world.declare("app/inner", "rota");
    let hidden = json!({ "rota": "off", "rota@1": "off" });
    assert_eq!(json_in(&world, "app/inner/.claude/settings.local.json")["skillOverrides"], hidden);
    assert_eq!(world.seen("app/inner", "rota@2").unwrap(), "Two.");

    // With no global one, OpenCode would still take either project's.
    world.run(api::SetGlobal { skills: names(&["rota"]), on: false });
    let denied = json!({ "permission": { "skill": { "rota": "deny" } } });
    assert_eq!(json_in(&world, "app/inner/.opencode/opencode.json"), denied);
    assert_eq!((world.at(SETTINGS).exists(), world.doctor()), (false, vec![]));
}

#[test]
fn claude_code_is_told_of_a_pin_where_its_settings_do_not_reach_subfolders() {
    let world = pinned();
    world.git("", &["init", "--quiet", "mono"]);
    world.declare("mono/site", "rota@1");
    world.declare("other", "rota@1");
    world.publish_body("rota", "Two.");
    let told = || ["app", "mono/site", "other"].map(|it| world.at(it).join(".claude/rules").exists());
    assert_eq!(told(), [false, true, true]);
    assert!(world.read("other/.claude/rules/skillyard-pins/versions.md").contains("`rota@1`"));
    assert!(!world.git("mono", &["status", "--porcelain", "--untracked-files"]).contains(".claude"));
    world.undo();
    assert_eq!((told(), world.doctor()), ([false; 3], vec![]));
}
