//! `skillyard run`, with the real agents.

use crate::support::*;
use crate::tool;
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;

fn publish(user: &User, version: &str) {
    let text = format!("---\nname: rota\ndescription: Plans rota {version}.\n---\nFollow plan {version}.\n");
    user.write(user.draft("rota"), text);
    user.ok("publish rota");
}

/// The project `app` has rota 1 in the stage `gather`, and translate in the stage `write`. pdf-extract is global.
fn user() -> User {
    let mut user = User::new();
    user.set("PATH", format!("{}:/usr/bin:/bin", tool("rivals/bin").display()));
    user.ok("new rota");
    publish(&user, "one");
    user.ok("global rota off");
    user.ok("install pdf-extract");
    let manifest = json!({
        "resources": { "skills": ["rota", "translate"] },
        "inputs": ["topic"],
        "stages": [
            { "id": "gather", "goal": "Find {{topic}}.", "skills": ["rota"] },
            { "id": "write", "goal": "Write up {{gather.sources}}.", "skills": ["translate"] },
        ],
    });
    user.write("app/skillyard.json", manifest.to_string());
    user.commit("app");
    user.ok("project sync --project app");
    user
}

/// `more` is for scripts/agent-sees.
fn through_run(user: &User, options: &str, agent: &str, more: &str) -> Command {
    let arguments = format!("{agent} --no-builtin --cwd app {more}");
    let mut command = user.program(Path::new(REPOSITORY).join("scripts/agent-sees"), &arguments);
    command.arg("--bin-dir").arg(tool("agents/bin")).arg("--home").arg(&user.home);
    command.arg(format!("--env=SKILLYARD_HOME={}/yard", user.home.display()));
    command.arg(format!("--through={} run {options} --", shell_words::quote(SKILLYARD)));
    command
}

#[track_caller]
fn sees(user: &User, options: &str, agent: &str, more: &str) -> String {
    Ran::of(&mut through_run(user, options, agent, more)).exits(0).stdout
}

/// Of the skills that these tests are about.
fn listed(prompt: &str) -> Vec<&str> {
    let names = prompt.lines().filter_map(|line| line.strip_prefix("- ").unwrap_or(line).split(": ").next());
    let mut names: Vec<_> =
        names.filter(|it| ["pdf-extract", "rota", "rota@1", "stray", "translate"].contains(it)).collect();
    names.sort();
    names.dedup();
    names
}

fn first_question(user: &User) -> Value {
    let mut looks = (0..3000).map(|_| user.json("answer")["questions"][0].clone());
    looks.find(Value::is_object).expect("a question")
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn claude_code_runs_two_stages_at_once_whatever_the_links_are() {
    let user = user();
    user.ok("stage use write --project app");
    user.skill(".claude/skills", "stray", "Is not managed.", "Stray.");
    let calls = r#"--prompt --call 'mcp__skillyard__get_task={}'
        --call 'mcp__skillyard__ask_question={"question": "Go on?"}' --call 'Skill={"skill": "rota"}'"#;
    let mut first = through_run(&user, "--stage gather --input topic=bees", "claude", calls);
    let first = std::thread::spawn(move || Ran::of(&mut first));
    // It now waits for the answer, which is how the two overlap.
    let question = first_question(&user);
    assert_eq!(listed(&sees(&user, "", "claude", "")), ["pdf-extract", "stray", "translate"]);
    assert!(user.linked("app", "rota").is_none());

    user.ok("stage clear --project app");
    publish(&user, "two");
    user.ok(&format!("answer {} 'By all means.'", question["id"]));
    let prompt = first.join().unwrap().exits(0).stdout;
    assert_eq!(listed(&prompt), ["pdf-extract", "rota", "stray"]);
    assert_has(&prompt, &["Find bees.", "By all means.", "Follow plan one."]);
    assert!(!prompt.contains("rota two"));
    assert_has(user.linked("app", "rota").unwrap(), &["Follow plan two."]);
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn claude_code_keeps_a_pin_against_a_global_skill_and_keeps_the_users_settings() {
    let user = user();
    user.ok("pin rota@1 --project app");
    publish(&user, "two");
    user.ok("global rota on");
    let using = r#"--prompt --call 'Skill={"skill": "rota@1"}' --call 'Skill={"skill": "rota"}'"#;
    let prompt = sees(&user, "", "claude", using);
    assert_has(&prompt, &["- rota@1: Plans rota one.", "Follow plan one.", "- translate: "]);
    assert!(!prompt.contains("rota two") && !prompt.contains("plan two"));

    user.ok("global rota off");
    user.skill(".claude/skills", "rota", "Plans rota three.", "Is not managed.");
    user.skill("theirs/.claude/skills", "stray", "Is in a folder of the user's.", "Stray.");
    user.write(".claude/CLAUDE.md", "The user's own memory.");
    user.write(".claude/settings.json", r#"{"skillOverrides": {"pdf-extract": "off"}}"#);
    user.write("app/conf/mine.json", r#"{"permissions": {"deny": ["Read(/keys/**)"]}}"#);
    user.write("app/conf/keys/key.txt", "The locked-away text.");
    let read = json!({ "file_path": user.home.join("app/conf/keys/key.txt") });
    let own = format!("--prompt --add-dir theirs --arg=--settings=conf/mine.json --call 'Read={read}'");
    let prompt = sees(&user, "--stage gather", "claude", &own);
    assert_has(&prompt, &["- rota@1: Plans rota one.", "- stray: ", "The user's own memory.", "denied"]);
    for unwanted in ["rota three", "- pdf-extract", "- translate", "locked-away"] {
        assert!(!prompt.contains(unwanted), "{unwanted}");
    }
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn claude_code_at_a_terminal_takes_the_scope_without_asking() {
    let mut user = user();
    user.ok("stage use write --project app");
    user.set("ANTHROPIC_API_KEY", "dummy");
    user.set("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    let returning_user = json!({
        "hasCompletedOnboarding": true,
        "customApiKeyResponses": { "approved": ["dummy"] },
        "projects": { user.home.join("app").to_str().unwrap(): { "hasTrustDialogAccepted": true } },
    });
    user.write(".claude.json", returning_user.to_string());
    let mut offline = user.program("unshare", "--map-root-user --net");
    offline
        .args([SKILLYARD, "run", "--project", "app", "--stage", "gather", "--"])
        .arg(tool("agents/bin/claude"));
    let mut terminal = rexpect::session::spawn_command(offline, Some(90_000)).unwrap();
    assert_ne!(terminal.exp_regex(r"shift\+tab|shortcuts|Adding").unwrap().1, "Adding");
    terminal.send("/rot").and_then(|_| terminal.flush()).unwrap();
    terminal.exp_string("Plans").unwrap();
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn the_other_agents_get_the_stage_and_the_tools() {
    let user = user();
    user.ok("stage use write --project app");
    assert_eq!(listed(&sees(&user, "--stage gather", "codex", "")), ["pdf-extract", "rota"]);
    // It takes no server for one run.
    user.ok("mcp register gemini-cli");
    for (agent, more) in [("gemini", "--prompt --arg=--yolo"), ("opencode", "--prompt")] {
        let prompt = sees(&user, "--stage gather", agent, more);
        assert_has(&prompt, &["<name>rota</name>", "skillyard_get_task", "skillyard_ask_question"]);
        assert!(!prompt.contains("<name>translate</name>") && user.linked("app", "translate").is_some());
    }

    let mut offline = user.program("unshare", "--map-root-user --net");
    offline.args([SKILLYARD, "run", "--project", "app", "--"]).arg(tool("agents/bin/codex"));
    let server = Ran::of(offline.args(["mcp", "get", "skillyard", "--json"])).exits(0).document();
    assert_eq!(server["transport"]["command"], SKILLYARD);
    assert_eq!(
        server["transport"]["env"]["SKILLYARD_RUN"],
        user.json("log")["operations"][0]["id"].to_string()
    );
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn the_official_sdk_drives_the_runs_tools() {
    let user = user();
    user.write("notes.txt", "Bees dance.");
    user.write("a dot.png", [137, 0, 255]);
    user.write("周 #1.bin", [0, 255]);
    // Node finds packages beside the script.
    user.write("client.mjs", include_str!("run_client.mjs"));
    std::os::unix::fs::symlink(tool("mcp/node_modules"), user.home.join("node_modules")).unwrap();
    for revision in ["2025-11-25", "2026-07-28"] {
        let run = "run --project app --stage gather --input topic=bees \
            --asset notes.txt --asset 'a dot.png' --asset '周 #1.bin' -- node ../client.mjs";
        let mut offline = user.program("unshare", &format!("--map-root-user --net {SKILLYARD} {run}"));
        Ran::of(offline.args([SKILLYARD, revision])).exits(0);
        let run = user.json(&format!("log --run {}", user.json("log")["operations"][0]["id"]));
        assert_eq!((&run["status"], each(&run["calls"], "result").len()), (&json!("done"), 8));
    }
}
