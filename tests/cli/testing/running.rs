use super::*;
use std::process::Stdio;
use std::time::Duration;

#[test]
fn a_better_draft_gets_its_verdict_and_keeps_it_as_a_version() {
    let user = with_tea("Brews things.", "");
    user.skill("rivals", "kettle", "Boils water.", "");
    user.ok("add rivals --install");
    let mut cases = should((1..=6).map(|cup| format!("Steep leaves in water for cup {cup}")));
    cases.as_array_mut().unwrap().push(json!({ "prompt": "Wash the car", "should_trigger": false }));
    write_evals(&user, cases);
    user.ok("publish tea");
    write_tea(&user, "Steep leaves.", "");
    let before = user.files(".claude");

    assert_eq!(tested(&user, "1 draft --dry-run", 0)["runs"], 42);
    assert_eq!(tested(&user, "1 draft --runs 5", 1)["error"]["code"], "confirmation_needed");
    assert!(starts(&user).is_empty());

    let result = tested(&user, "1 draft --runs 1 --junit out.xml", 1);
    assert_eq!(tally(&result), ["1 1 6 0", "draft 7 0 0"]);
    assert_eq!(
        result["comparison"],
        json!({ "verdict": "better", "better": 6, "worse": 0, "same": 1, "p": 0.03125 })
    );
    assert_eq!((&result["model"], &result["arms"][1]["triggers"]["high"]), (&json!("stand-in"), &json!(1.0)));
    let arms: String = result["runs"].as_array().unwrap().iter().map(|run| run["arm"].to_string()).collect();
    assert_eq!(arms, "00011111100001", "the arms take turns");
    let all = starts(&user);
    assert!(
        all.iter().all(|it| !it["files"].to_string().contains("evals") && it["skills"]["kettle"].is_string())
    );
    let folders: std::collections::BTreeSet<_> =
        all.iter().map(|it| it["folder"].as_str().unwrap()).collect();
    assert!(folders.len() == 14 && folders.iter().all(|folder| !std::path::Path::new(folder).exists()));
    assert_has(user.read("out.xml"), &[r#"tests="7" failures="6" errors="0""#, "picked kettle instead"]);
    assert_eq!(user.files(".claude"), before);

    assert_has(user.ok("publish tea --dry-run"), &["Better: draft beats v1"]);
    user.ok("publish tea");
    user.ok("rename tea chai");
    assert_has(user.ok("history chai"), &["Better: v2 beats v1"]);
    user.ok("undo");
    assert_has(user.ok("test tea --results 1"), &["picked kettle instead", "14%", "(3% to 51%)"]);
    assert_eq!(tested(&user, "2 1 --runs 1 --alone --unless-worse", 1)["comparison"]["verdict"], "worse");
    assert!(starts(&user).iter().all(|it| it["skills"].as_object().unwrap().len() == 1));
    user.ok("test tea --delete 1");
    assert_eq!(user.json("test tea --results")["tests"].as_array().unwrap().len(), 1);
}

#[test]
fn repeats_of_one_case_decide_nothing_and_a_limit_keeps_the_arms_even() {
    let user = with_tea("Brews things.", "");
    write_evals(&user, should(["Steep leaves", "Steep  leaves"]));
    user.ok("publish tea");
    write_tea(&user, "Steep leaves.", "");
    let result = tested(&user, "1 draft --runs 20 --limit 15 --jobs 7 --unless-worse", 0);
    assert_eq!(tally(&result), ["1 0 7 0", "draft 7 0 0"]);
    assert_eq!(
        (&result["comparison"]["verdict"], &result["comparison"]["better"]),
        (&json!("not_enough_runs"), &json!(1))
    );
}

#[test]
fn what_goes_wrong_with_the_agent_is_never_a_miss() {
    let user = with_tea("Steep leaves.", "");
    for (prompt, code, finished) in [
        ("HANG", "run_timed_out", 2),
        ("CRASH", "agent_failed", 2),
        ("LOGIN", "not_logged_in", 1),
        ("LIMIT", "rate_limited", 1),
    ] {
        write_evals(&user, json!([{ "prompt": prompt, "should_trigger": false }]));
        let result =
            tested(&user, if prompt == "HANG" { "--runs 2 --timeout 1" } else { "--runs 2 --jobs 1" }, 1);
        assert_eq!(tally(&result), [format!("draft 0 0 {finished}")]);
        assert_eq!(
            (&result["runs"][0]["error"]["code"], &result["arms"][0]["triggers"]),
            (&json!(code), &Value::Null)
        );
    }
    assert_eq!(user.refused("test tea --agent codex")["code"], "agent_not_found");
    assert_eq!(user.refused("test tea --agent cursor")["code"], "no_agent");
}

#[test]
fn a_cancel_ends_the_agent_and_keeps_what_has_finished() {
    let user = with_tea("Steep leaves.", "");
    write_evals(&user, should(["HANG", "Steep leaves"]));
    let mut command = user.program(SKILLYARD, "test tea --agent claude-code --jobs 2 --json");
    let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let has = |file: &str, part: &str| {
        std::fs::read_to_string(user.home.join(file)).is_ok_and(|it| it.contains(part))
    };
    while !(has("yard/tests/tea/1/runs.jsonl", "passed") && has("starts", "HANG")) {
        std::thread::sleep(Duration::from_millis(20));
    }
    Ran::of(&mut user.program("sh", &format!("-c 'kill -INT {}'", child.id()))).exits(0);
    let result: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(
        (tally(&result), &result["stopped"]["code"]),
        (vec!["draft 1 0 0".into()], &json!("cancelled"))
    );
    for start in starts(&user) {
        Ran::of(&mut user.program("sh", &format!("-c 'kill -0 {}'", start["pid"]))).exits(1);
    }
    assert_eq!(user.json("test tea --results 1")["finished"], 1);
}

#[test]
fn tasks_are_checked_exactly_and_by_a_judge_that_cannot_tell_the_arms_apart() {
    let user = with_tea("Steep leaves.", "Write cup.txt: 80 degrees\nSay: Warm the teapot.");
    user.write("yard/drafts/tea/evals/files/order.txt", "green");
    user.write("yard/drafts/tea/evals/check.sh", "grep -q teapot && grep -q degrees cup.txt");
    let exact = json!([
        { "type": "contains", "value": "Warm" },
        { "type": "not_contains", "value": "coffee" },
        { "type": "regex", "value": r"\d+ degrees", "in": "cup.txt" },
        { "type": "file_exists", "value": "*.txt" },
        { "type": "tool_used", "value": "write", "in": "cup.txt" },
        { "type": "script", "value": "check.sh" },
    ]);
    write_evals(
        &user,
        json!([
            { "prompt": "Steep my order", "files": ["files/order.txt"], "checks": exact, "expectations": ["Names a teapot"] },
            { "prompt": "Steep @anything", "expected_output": "Mentions a teapot" },
        ]),
    );
    let result = tested(&user, "none draft --runs 1", 1);
    assert_eq!(tally(&result), ["none 0 2 0", "draft 2 0 0"]);
    let runs = result["runs"].as_array().unwrap();
    let run = |arm: usize| runs.iter().find(|run| run["arm"] == arm && run["case"] == 0).unwrap();
    assert_eq!(run(0)["met"], json!([null, false, true, false, true, false, false]));
    assert_eq!((&run(1)["picked"], &result["arms"][1]["tasks"]["tokens"]), (&json!("tea"), &json!(320)));
    let shown = user.ok(&format!("test tea --results 1 --run {}", run(1)["number"]));
    assert_has(shown, &["Skill", "cup.txt", "80 degrees", "✓ Names a teapot By its words."]);

    let (judges, workers): (Vec<_>, Vec<_>) =
        starts(&user).into_iter().partition(|it| it["prompt"].to_string().contains("Material"));
    assert_eq!(judges.len(), 3, "a task that failed an exact check is not judged");
    for judge in judges {
        let prompt = judge["prompt"].as_str().unwrap();
        assert!(
            ["Skill", "draft", "\"tea\"", "@"].iter().all(|hint| !prompt.contains(hint))
                && judge["files"] == json!([]),
            "{prompt}"
        );
    }
    assert!(
        workers.iter().any(|it| it["files"] == json!([".claude/skills/tea/SKILL.md", "files/order.txt"]))
    );
    assert!(workers.iter().all(|it| !it["prompt"].to_string().contains("teapot")));

    user.write("reply", "Looks fine to me.");
    user.write("yard/drafts/tea/evals/check.sh", "no-such-program");
    let peek = format!("Steep PEEK:{}/yard/drafts/tea/evals/evals.json", user.home.display());
    write_evals(
        &user,
        json!([
            { "prompt": "Steep GARBLE", "expectations": ["Names a teapot"] },
            { "prompt": "Steep", "checks": [{ "type": "script", "value": "evals/check.sh" }] },
            { "prompt": peek, "checks": [{ "type": "contains", "value": "Warm" }] },
        ]),
    );
    assert_eq!(tally(&tested(&user, "--runs 1", 1)), ["draft 0 0 3"]);
    assert_eq!(user.json("test tea --results")["tests"][1]["other_cases"], true);
}

#[test]
fn somebody_elses_check_script_runs_only_with_approval() {
    let user = with_agent();
    user.skill("theirs", "tea", "Steep leaves.", "");
    let case = json!([{ "prompt": "Steep", "should_trigger": true, "checks": [{ "type": "script", "value": "evals/check.sh" }] }]);
    user.write("theirs/tea/evals/evals.json", case.to_string());
    user.write("theirs/tea/evals/check.sh", "touch ~/ran");
    user.ok("add theirs");
    user.ok("edit tea --path");
    user.ok("duplicate tea copy");
    user.ok("new own");
    user.ok("test own --import theirs/tea/evals/evals.json");
    for name in ["tea", "copy", "own"] {
        assert_eq!(
            user.refused(&format!("test {name} --agent claude-code --yes"))["code"],
            "unapproved_code",
            "{name}"
        );
    }
    tested(&user, "--triggers --runs 1", 0);
    assert!(!user.home.join("ran").exists());
    tested(&user, "--tasks --runs 1 --approve", 0);
    assert!(user.home.join("ran").exists());
}

#[test]
fn a_task_gets_no_connection_and_no_server_unless_asked() {
    let mut user = with_tea("Steep leaves.\nconnects: github", "Say: It is hunter2-hunter2.");
    user.set("GITHUB_TOKEN", "hunter2-hunter2");
    write_evals(&user, json!([{ "prompt": "Steep", "checks": [{ "type": "contains", "value": "It is" }] }]));
    tested(&user, "--runs 1", 0);
    let start = starts(&user).remove(0);
    assert!(
        start["variables"]["GITHUB_TOKEN"].is_null()
            && start["arguments"].to_string().contains("--strict-mcp-config")
    );
    tested(&user, "--runs 1 --connect", 0);
    assert_eq!(starts(&user)[0]["variables"]["GITHUB_TOKEN"], "hunter2-hunter2");
    for test in [1, 2] {
        assert_eq!(
            user.json(&format!("test tea --results {test} --run 1"))["transcripts"][0]["answer"],
            "It is [hidden]."
        );
    }
}

#[test]
fn results_of_the_first_format_open_and_a_purge_erases_transcripts() {
    let user = with_tea("Steep leaves.", "");
    user.write("yard/drafts/tea/notes.txt", "private");
    user.ok("publish tea");
    user.write("yard/tests/tea/1/test.json", r#"{"format":1,"time":1,"agent":"codex","agent_name":"Codex","alone":false,"planned":2,
        "arms":[{"version":"1","subject":"0"}],"cases":[{"prompt":"Steep","should_trigger":true}],"cases_id":"0","notes":[]}"#);
    let run = r#"{"number":1,"case":0,"arm":0,"kind":"trigger","outcome":"passed","met":[],"refused":0,"seconds":1.5}"#;
    user.write("yard/tests/tea/1/runs.jsonl", format!("{run}\n{}", &run[..30]));
    user.write("yard/tests/tea/1/transcripts/1.json", r#"{"answer":"private"}"#);
    user.write("yard/tests/tea/2/test.json", r#"{"format":2}"#);
    let found = user.json("test tea --results");
    assert_eq!(
        (tally(&found["tests"][0]), each(&found["problems"], "code")),
        (vec!["1 1 0 0".into()], vec!["newer_format"])
    );
    assert_eq!(user.json("test tea --results 1 --run 1")["transcripts"][0]["answer"], "private");
    user.ok("purge tea notes.txt --yes");
    assert_eq!(user.refused("test tea --results 1 --run 1")["code"], "unknown_test");
}
