//! Counts the uses in records that the four real agents wrote.

use crate::support::*;
use crate::tool;
use serde_json::json;
use std::path::Path;

fn with_tea() -> User {
    let user = User::new();
    for folder in [".gemini", ".config/opencode", "app"] {
        std::fs::create_dir_all(user.home.join(folder)).unwrap();
    }
    user.ok("new tea");
    publish(&user, "Warm the pot before you add the leaves.");
    user
}

fn publish(user: &User, body: &str) {
    user.write(
        user.draft("tea"),
        format!("---\nname: tea\ndescription: Brews tea. Use when asked.\n---\n\n{body}\n"),
    );
    user.ok("publish tea");
}

/// Gives what the model was sent.
fn use_tea(user: &User, agent: &str, how: &str) -> String {
    let arguments = format!("{agent} --skill tea --how {how} --cwd app --requests sent.json");
    let mut command = user.program(Path::new(REPOSITORY).join("scripts/agent-uses"), &arguments);
    command.arg("--bin-dir").arg(tool("agents/bin")).arg("--home").arg(&user.home);
    command.env("PATH", format!("{}:/usr/bin:/bin", tool("rivals/bin").display()));
    Ran::of(&mut command).exits(0);
    user.read("sent.json")
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn each_use_is_counted_once_and_a_manual_only_skill_can_still_be_called() {
    let user = with_tea();
    let agents = ["claude", "codex", "gemini", "opencode"];
    for agent in agents {
        use_tea(&user, agent, "subagent");
    }
    assert_eq!(user.json("usage tea")["skills"][0]["by_version"], json!({ "1": 4 }));
    publish(&user, "Boil fresh water, and pour it slowly.");
    use_tea(&user, "claude", "read");
    user.ok("manual tea on");
    for agent in ["claude", "codex", "opencode"] {
        let sent = use_tea(&user, agent, "command");
        assert!(
            !sent.contains("- tea:") && !sent.contains("<description>Brews tea"),
            "{agent} still lists it"
        );
    }

    let found = user.json("usage tea --calls");
    let tea = &found["skills"][0];
    assert_eq!(tea["by_agent"], json!({ "claude-code": 3, "codex": 2, "gemini-cli": 1, "opencode": 2 }));
    assert_eq!((&tea["by_version"], &tea["by_user"]), (&json!({ "1": 4, "2": 4 }), &json!(3)));
    assert_eq!(tea["by_project"], json!({ user.home.join("app").to_str().unwrap(): 8 }));
    assert_eq!(found["problems"], json!([]));
    let calls = found["calls"].as_array().unwrap();
    assert_eq!(calls.iter().filter(|call| call["in_subagent"] == true).count(), 4);
    for call in calls.iter().filter(|call| call["in_subagent"] == false) {
        assert!(call["detail"]["request"].is_string() && call["detail"]["result"] == "Done.", "{call}");
    }
}
