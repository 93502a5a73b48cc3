//! A write waits for the user, with the real agents running headless and a scripted model.

use crate::support::*;
use crate::tool;
use serde_json::json;
use std::path::Path;

/// Answers each write that waits with `$ANSWER`, and notes it.
const WATCHED_RUN: &str = r#"skillyard run --project app "$@" & run=$!
while kill -0 $run 2>/dev/null; do
  id=$(skillyard answer --json | tee question | sed -n 's/.*"id": *\([0-9]*\).*/\1/p' | head -1)
  [ -n "$id" ] && cat question >>asked && skillyard answer "$id" "$ANSWER"
  sleep 0.3
done; wait $run"#;

/// With the MCP skill `notes`, whose tool `append` writes, in the project `app`.
fn user(agent: &str) -> User {
    let mut user = User::new();
    let folders = [tool("agents/bin"), tool("rivals/bin"), Path::new(SKILLYARD).with_file_name("")];
    user.set("PATH", format!("{}:/usr/bin:/bin", std::env::join_paths(folders).unwrap().display()));
    user.set("GEMINI_CLI_TRUST_WORKSPACE", "true");
    user.write("mcp_server.py", include_str!("../support/mcp_server.py"));
    let schema = json!({ "type": "object", "properties": { "text": { "type": "string" } } });
    user.write("script.json", json!({ "tools": [{ "name": "append", "inputSchema": schema }] }).to_string());
    // It writes the agents' settings first.
    with_model(&user, &["true"]).exits(0);
    user.replace(".codex/config.toml", "danger-full-access", "workspace-write");
    user.ok(&format!("agents use {agent}"));
    user.ok("server add notes --tool append -- python3 mcp_server.py script.json");
    user.project("app");
    user.ok("project add notes --approve --project app");
    user.commit("app");
    user
}

fn with_model(user: &User, command: &[&str]) -> Ran {
    Ran::of(user.program(Path::new(REPOSITORY).join("scripts/with-model"), "").args(command))
}

/// Gives what the user was asked, and what the model was sent.
fn run(user: &mut User, arguments: &[&str], answer: &str) -> (String, String) {
    user.set("ANSWER", answer);
    user.write("asked", "");
    user.write("model.log", "");
    with_model(user, &[&["sh", "-c", WATCHED_RUN, "sh"], arguments].concat()).exits(0);
    (user.read("asked"), user.read("model.log"))
}

fn calls(user: &User) -> usize {
    user.read("script.json.log").matches("call append").count()
}

const APPEND: &str = "Do this.\nCall notes append: {\"text\": \"Original\"}\nThanks.";

#[test]
#[ignore = "needs the tools of `make interop`"]
fn each_headless_agent_makes_the_write_as_the_user_changed_it() {
    let agents: [(&str, &[&str]); 4] = [
        ("claude-code", &["claude", "-p"]),
        ("codex", &["codex", "exec"]),
        ("gemini-cli", &["gemini", "-p"]),
        ("opencode", &["opencode", "run"]),
    ];
    for (agent, command) in agents {
        let mut user = user(agent);
        let (asked, sent) = run(&mut user, &[&["--"], command, &[APPEND]].concat(), r#"{"text": "Changed"}"#);
        assert_has(&asked, &["mcp__notes__append", "Original"]);
        assert_eq!(asked.matches("\"write\"").count(), 1, "{agent} asked twice");
        assert!(sent.contains("Changed") && calls(&user) == 1, "{agent}");
    }
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn claude_code_asks_about_its_own_tools_and_not_about_what_is_allowed() {
    let mut user = user("claude-code");
    let prompt = format!("{APPEND}\nWrite out.txt: Hello");
    let (asked, sent) = run(&mut user, &["--", "claude", "--allowedTools=mcp__notes", "-p", &prompt], "no");
    assert!(asked.contains("out.txt") && !asked.contains("append"), "{asked}");
    assert!(sent.contains("The user refused") && !user.home.join("app/out.txt").exists());
    assert_eq!(calls(&user), 1);

    let (asked, sent) = run(&mut user, &["--unattended", "--approve", "--", "claude", "-p", &prompt], "yes");
    assert!(asked.is_empty() && sent.contains("not allowed in this unattended run"));
    assert_eq!(calls(&user), 2);
}
