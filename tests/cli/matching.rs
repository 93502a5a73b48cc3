//! Matching requests, saved requests, and lint.

use crate::servers::{Http, Response};
use crate::support::*;
use serde_json::json;

#[test]
fn match_ranks_the_enabled_skills_or_the_library_and_says_why() {
    let user = User::new();
    user.ok("install pdf-extract weekly-report");
    let names = |command: &str| each(&user.json(command)["matches"], "name").join(" ");
    let best = &user.json("match 'Pull the tables out of these scanned pages'")["matches"][0];
    assert_eq!(best["name"], "pdf-extract");
    assert!(best["score"].as_f64().unwrap() < 1.0);
    assert_has(best["reason"].as_str().unwrap(), &["tables", "scanned"]);
    assert_has(user.ok("match 帮我写周报"), &["1.00", "weekly-report", "Trigger: 周报", "estimates"]);
    assert_eq!(names("match 'Translate my letter'"), "");
    assert_eq!(names("match 'Translate my letter' --library --limit 1"), "translate");
    assert_eq!(names("match 'How long do I boil an egg?' --library"), "");
    user.ok("disable weekly-report");
    assert_eq!(names("match 帮我写周报"), "");
}

#[test]
fn saved_requests_show_what_a_draft_would_change() {
    let user = User::new();
    user.ok("new rota --description 'Shares household chores. Use when planning the cleaning.'");
    user.ok("publish rota");
    user.ok("requests rota --should 'Who does which   chores?'");
    user.ok("requests rota --should-not 'Sort my holiday photos'");
    assert_has(user.ok("requests rota"), &["✓ first", "✓ no match"]);

    user.replace(user.draft("rota"), "Shares household chores.", "Sorts holiday photos.");
    assert_has(user.ok("publish rota --dry-run"), &["✗ no match", "✗ first", "Who does which chores?"]);
    user.ok("publish rota");
    let results = user.run("requests rota 1 2 --json").exits(1).document();
    let passed =
        |side| results["requests"].as_array().unwrap().iter().map(move |it| it[side]["passed"] == true);
    assert!(passed("from").eq([true, true]) && passed("to").eq([false, false]));

    user.ok("requests rota --forget 'Sort my holiday photos'");
    assert_eq!(user.refused("requests rota --forget other")["code"], "unknown_request");
    user.ok("undo");
    assert_eq!(each(&user.json("requests rota 2 1")["requests"], "text").len(), 2);
}

#[test]
fn a_model_that_cannot_be_had_changes_nothing() {
    let mut user = User::new();
    let hub = Http::start(|_| Response::ok("<html>Log in to use this network</html>"));
    user.set("HF_ENDPOINT", &hub.url);
    user.ok("model on --dry-run");
    assert!(hub.requests().is_empty());
    assert_eq!(user.refused("model on")["code"], "invalid_model");
    assert_has(user.refused("model on --folder .claude")["message"].to_string(), &[".claude/config.json"]);
    let model = user.json("model");
    assert_eq!((&model["folder"], &model["downloaded"]), (&json!(null), &json!(false)));
}

#[test]
fn active_skills_are_checked_together() {
    let user = User::new();
    user.skill("mine", "first", "Plans the weekly chores.\ntriggers: rota\nrequired_tools: git, Read", "A.");
    user.skill("mine", "second", "Plan weekly chores\ntriggers: Rota\nrequired_tools: calendar", "B.");
    user.ok("add mine --install");
    let found = user.json("lint --active");
    assert_eq!(each(&found["problems"], "code"), ["shared_trigger", "similar_description", "missing_tool"]);
    assert_has(
        each(&found["problems"], "message").join("\n"),
        &["first, second", "calendar is required by second"],
    );
    assert_eq!(user.json("prompt")["missing_tools"], json!(["calendar"]));
    assert_eq!(user.json("prompt --activate first --tools git")["missing_tools"], json!(["Read"]));

    user.replace(user.draft("second"), "triggers", "priority: 1\ntriggers");
    user.ok("publish second");
    assert_has(user.ok("lint --active"), &["second comes first"]);
    user.ok("disable second");
    assert_eq!(user.json("lint --active --strict")["problems"], json!([]));
}

#[test]
fn lint_checks_a_repository_and_strictly_on_request() {
    let user = User::new();
    user.skill("repository/skills", "fine", "Plans a rota. Use for chores.", "Weekly.");
    let header = format!("{}\ntriggers: [chores]", "Plans. ".repeat(200));
    user.skill("repository/skills", "rota", &header, "Run scripts/plan.py.");
    let found = user.json("lint repository");
    let codes = each(&found["problems"], "code");
    for code in
        ["description_too_long", "no_occasion", "misplaced_key", "unseen_triggers", "broken_reference"]
    {
        assert!(codes.contains(&code), "{code} is not in {codes:?}");
    }
    assert_has(each(&found["problems"], "message").join("\n"), &["Codex"]);
    assert!(each(&found["problems"], "path").iter().all(|path| path.ends_with("rota/SKILL.md")));
    assert_has(user.run("lint repository --strict").exits(1).stdout, &["rota/SKILL.md:6"]);
    user.ok("lint repository/skills/fine --strict");
}
