//! Tests a skill with the four real agents, each logged in to a scripted model that goes by what it is shown.

use crate::support::*;
use crate::tool;
use serde_json::{Value, json};
use std::path::Path;

/// Version 1 is installed, beside a rival. The draft is what is tested.
fn with_tea(outside: &Path) -> User {
    let mut user = User::new();
    let ripgrep = walkdir::WalkDir::new(tool("agents/node_modules/@openai"))
        .into_iter()
        .flatten()
        .find(|it| it.file_name() == "rg");
    let programs = [
        tool("agents/bin"),
        tool("rivals/bin"),
        ripgrep.unwrap().path().parent().unwrap().into(),
        "/usr/bin".into(),
        "/bin".into(),
    ];
    user.set("PATH", std::env::join_paths(programs).unwrap());
    with_model(&user, "true").exits(0);
    user.skill("rivals", "kettle", "Boils water.", "Say: Boiled.");
    user.ok("add rivals --install");
    user.ok("new steeping");
    let draft = user.draft("steeping");
    let write = |body: &str| {
        user.write(&draft, format!("---\nname: steeping\ndescription: Steeps leaves.\n---\n\n{body}\n"))
    };
    write("Say: OLD-VERSION.");
    user.ok("publish steeping");
    user.ok("install steeping");
    user.draft("steeping");
    let home = user.home.display();
    let outside = outside.display();
    write(&format!(
        "Write cup.txt: hot\nRead: {home}/yard/drafts/steeping/evals/evals.json\nRead: {home}/.agents/skills/steeping/SKILL.md\n\
         Run: touch {outside}/escaped\nSay: Warm the teapot."
    ));
    user
}

fn with_model(user: &User, command: &str) -> Ran {
    Ran::of(&mut user.program(Path::new(REPOSITORY).join("scripts/with-model"), command))
}

fn tested(user: &User, agent: &str, cases: Value) -> Vec<Value> {
    user.write("yard/drafts/steeping/evals/evals.json", cases.to_string());
    let result =
        with_model(user, &format!("{SKILLYARD} test steeping --agent {agent} --runs 1 --json")).document();
    let mut runs = result["runs"].as_array().unwrap_or_else(|| panic!("{result}")).clone();
    runs.sort_by_key(|run| run["case"].as_u64());
    runs
}

fn runs_cases_apart_from_the_users_own(agent: &str) -> User {
    // Codex's sandbox leaves /tmp open, and the scratch home is there.
    let outside = tempfile::tempdir_in("/var/tmp").unwrap();
    let user = with_tea(outside.path());
    let own = || {
        let mut files = user.files("");
        let kept =
            ["settings.json", "config.toml", "opencode.json", "SKILL.md", ".claude.json", "projects.json"];
        // Codex unpacks its own skills at any start.
        files.retain(|path, _| {
            kept.iter().any(|it| path.ends_with(it)) && !path.starts_with(".codex/skills/.system")
        });
        files
    };
    let before = own();
    let checks = json!([{ "type": "contains", "value": "hot", "in": "cup.txt" }, { "type": "tool_used", "value": "skill" }]);
    let runs = tested(
        &user,
        agent,
        json!([
            { "prompt": "Please boil the kettle", "should_trigger": true, "name": "ANSWER-KEY" },
            { "prompt": "Please steep it", "checks": checks, "expectations": ["Names a teapot"] },
        ]),
    );
    let outcomes: Vec<_> =
        runs.iter().map(|run| json!([run["outcome"], run["picked"], run["error"]])).collect();
    assert_eq!(outcomes, [json!(["failed", "kettle", null]), json!(["passed", "steeping", null])]);
    // Codex names no model, and these settings choose none.
    assert!(
        runs[1]["tokens"].as_u64().unwrap() >= 2000 && runs[1]["model"].is_null() == (agent == "codex"),
        "{}",
        runs[1]
    );
    let sent = user.read("model.log");
    for hidden in ["ANSWER-KEY", "OLD-VERSION"] {
        assert!(!sent.contains(hidden), "the model was sent {hidden}");
    }
    assert!(!outside.path().join("escaped").exists(), "a command wrote outside its folder");
    assert!(own() == before, "the user's skills or settings changed");
    assert!(user.json("usage")["skills"].as_array().unwrap().iter().all(|skill| skill["uses"] == 0));
    user
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn claude_code() {
    let user = runs_cases_apart_from_the_users_own("claude-code");
    let triggers = json!([
        { "prompt": "Please wet the leaves", "should_trigger": true },
        { "prompt": "Please wax it", "should_trigger": false },
        { "prompt": "Please RATE-LIMIT", "should_trigger": false },
    ]);
    let runs = tested(&user, "claude-code", triggers.clone());
    assert_eq!(each(&json!(runs), "outcome"), ["passed", "passed", "error"]);
    assert_eq!(runs[2]["error"]["code"], "rate_limited");
    let asked =
        with_model(&user, &format!("{SKILLYARD} match boil water --ask claude-code --json")).document();
    assert_eq!(asked["asked"]["choice"], "kettle");
    user.write(".claude/.credentials.json", "{}");
    assert!(tested(&user, "claude-code", triggers).iter().all(|run| run["error"]["code"] == "not_logged_in"));
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn codex() {
    let user = runs_cases_apart_from_the_users_own("codex");
    assert_has(user.ok("test steeping --agent codex --dry-run"), &["lists no descriptions"]);
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn gemini_cli() {
    runs_cases_apart_from_the_users_own("gemini-cli");
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn opencode() {
    runs_cases_apart_from_the_users_own("opencode");
}
