use crate::support::*;
use serde_json::json;
use std::fs;

const POLICY: &str = ".claude/skills/tea/agents/openai.yaml";

fn with_tea() -> User {
    let user = User::new();
    fs::create_dir_all(user.home.join(".config/opencode")).unwrap();
    user.skill("kitchen", "tea", "Brews tea.", "Warm the pot.");
    user.ok("add kitchen --install");
    user
}

fn listing(user: &User, agent: &str) -> String {
    user.json(&format!("prompt --agent {agent}"))["text"].as_str().unwrap().to_owned()
}

#[test]
fn it_is_no_change_and_leaves_no_trace() {
    let user = with_tea();
    user.write(".claude/settings.json", "{\r\n  // Mine\r\n  \"model\": \"opus\"\r\n}\r\n");
    let before = [".claude", ".config", ".codex"].map(|folder| user.files(folder));
    assert_has(user.run("lint tea").stdout, &["when to use"]);
    user.ok("manual tea on");
    for agent in ["claude-code", "codex", "opencode"] {
        assert!(
            !listing(&user, agent).contains("Brews tea") && !listing(&user, agent).contains("- tea"),
            "{agent}"
        );
        assert_eq!(
            user.json(&format!("why tea --agent {agent}"))["agents"][0]["problems"][0]["code"],
            "manual_only"
        );
    }
    assert_eq!(user.json("status")["changed"], json!([]));
    assert_eq!(user.json("show tea")["folders"][0]["local"], json!([]));
    assert_eq!(user.json("lint tea")["problems"], json!([]));
    assert!(!user.ok("prompt").contains("Warm the pot."));
    user.ok("disable tea");
    assert_eq!(user.json("clean")["set_aside"], json!([]));
    user.ok("enable tea");
    assert_has(user.read(POLICY), &["allow_implicit_invocation: false"]);

    fs::remove_file(user.home.join(POLICY)).unwrap();
    assert_eq!(user.json("doctor")["problems"][0]["code"], "manual_only");
    user.ok("doctor --fix");
    assert_eq!(user.json("doctor")["problems"], json!([]));
    user.ok("manual tea off");
    assert_eq!([".claude", ".config", ".codex"].map(|folder| user.files(folder)), before);
}

#[test]
fn the_skills_own_policy_is_updated_and_published_as_its_author_has_it() {
    let user = with_tea();
    user.ok("manual tea on");
    for policy in ["policy:\n  allow_implicit_invocation: true\n", "interface:\n  display_name: Tea\n"] {
        user.write("kitchen/tea/agents/openai.yaml", policy);
        user.ok("update");
        assert!(!listing(&user, "codex").contains("- tea"));
        assert_eq!(user.json("status")["changed"], json!([]));
    }
    user.replace(POLICY, "display_name: Tea", "display_name: Chai");
    user.ok("publish tea");
    assert_eq!(user.ok("show tea --file agents/openai.yaml"), "interface:\n  display_name: Chai\n");
    user.ok("forget tea");
    assert_eq!(user.read(POLICY), "interface:\n  display_name: Chai\n");
}

#[test]
fn it_says_where_there_is_no_means() {
    let user = with_tea();
    user.ok("agents give gemini tea");
    assert_has(
        user.json("manual tea on")["warnings"][0]["message"].as_str().unwrap(),
        &["Gemini CLI has no setting"],
    );
    user.skill(".claude/skills", "stray", "Was here first.", "Stray.");
    user.ok("manual stray on");
    assert!(!listing(&user, "claude-code").contains("stray"));
    assert_eq!(user.refused("manual translate on")["code"], "not_installed");

    user.write(".claude/settings.json", "{ broken");
    assert_has(user.run("manual tea off").exits(1).stderr, &["settings.json cannot be read"]);
    assert_eq!(user.read(".claude/settings.json"), "{ broken");
}

#[test]
fn its_rule_goes_last_and_one_of_the_users_that_overrules_it_is_named() {
    let user = with_tea();
    user.write(
        ".config/opencode/opencode.jsonc",
        r#"{"permission": {"skill": {"tea": "ask", "*": "allow"}}}"#,
    );
    user.write(".claude/settings.json", r#"{"skillOverrides": {"tea": "off"}}"#);
    assert_eq!(user.json("manual tea on")["warnings"], json!([]));
    assert!(!listing(&user, "opencode").contains("Brews tea"));
    assert_has(user.run("manual tea off").exits(0).stderr, &["Claude Code still does not list tea"]);
    user.write(".config/opencode/opencode.jsonc", r#"{"permission": {"skill": {}, "*": "ask"}}"#);
    assert_has(user.run("manual tea on").exits(0).stderr, &["OpenCode still lists tea"]);
}
