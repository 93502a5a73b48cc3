//! In a run whose agent cannot ask, a write waits for the user.

use super::*;
use crate::run::{Running, latest_run};
use crate::run_tools::{WAITING, questions};
use crate::terminal::{ENTER, Terminal};

/// With a run of the project `app`, which has `notes`, and a relay inside it.
fn start(user: &mut User, options: &str) -> (Running, Peer) {
    let running = Running::start(user, options);
    user.set("SKILLYARD_RUN", latest_run(user)["id"].to_string());
    (running, Peer::relay(user, "app"))
}

fn in_project() -> User {
    let user = with_notes();
    user.project("app");
    user.ok("project add notes --approve --project app");
    user
}

fn begin_append(relay: &mut Peer, text: &str) {
    relay.send(json!({ "id": 7, "method": "tools/call", "params": { "name": "append", "arguments": { "text": text } } }));
}

fn told(relay: &mut Peer) -> String {
    let answer = std::iter::repeat_with(|| relay.next()).find(|message| message["id"] == 7).unwrap();
    answer["result"]["content"][0]["text"].as_str().unwrap().to_owned()
}

#[test]
fn the_user_sees_all_arguments_and_allows_changes_or_refuses() {
    let mut user = in_project();
    let (running, mut relay) = start(&mut user, WAITING);
    relay.seen("find");
    let long = "word ".repeat(3000) + "end";
    let mut answered = |answer: &str| {
        let calls = noted(&user, "call").len();
        begin_append(&mut relay, &long);
        let question = questions(&user, 1)[0].take();
        assert_has(question["write"]["arguments"].as_str().unwrap(), &[&long]);
        assert_eq!(noted(&user, "call").len(), calls);
        assert_eq!(user.refused(&format!("answer {} maybe", question["id"]))["code"], "invalid_answer");
        user.ok(&format!("answer {} {answer}", question["id"]));
        told(&mut relay)
    };
    assert_has(answered("yes"), &[&long]);
    assert_has(answered(r#"'{"text": "Shorter"}'"#), &[r#""text": "Shorter""#]);
    assert_has(answered("no"), &["The user refused"]);
    assert_eq!(noted(&user, "call"), ["find", "append", "append"]);

    running.finish("");
    begin_append(&mut relay, "Late");
    assert_has(told(&mut relay), &["has ended"]);
}

#[test]
fn no_answer_means_no() {
    let mut user = in_project();
    let (running, mut relay) = start(&mut user, &format!("--wait 0 {WAITING}"));
    begin_append(&mut relay, "Unseen");
    assert_has(told(&mut relay), &["Nobody approved"]);
    assert_eq!(noted(&user, "call"), [""; 0]);
    assert_has(user.ok(&format!("log --run {}", latest_run(&user)["id"])), &["mcp__notes__append", "Unseen"]);
    running.finish("");
}

#[test]
fn an_unattended_run_writes_only_through_the_projects_approved_servers() {
    let sleeping = "--unattended --approve -- sh -c 'echo ready; while [ ! -e ~/done ]; do sleep 0.05; done'";
    for (is_declared, expected) in [(true, "Alone"), (false, "not allowed in this unattended run")] {
        let mut user = in_project();
        if !is_declared {
            user.ok("project remove notes --project app");
        }
        let (mut running, mut relay) = start(&mut user, sleeping);
        begin_append(&mut relay, "Alone");
        assert_has(told(&mut relay), &[expected]);
        user.write("done", "");
        assert!(running.child.wait().unwrap().success());
    }
}

#[test]
fn at_a_terminal_the_answer_is_typed_there() {
    let mut user = in_project();
    user.write("bin/opencode", "#!/bin/sh\necho ready; while [ ! -e ~/done ]; do sleep 0.05; done\n");
    Ran::of(&mut user.program("chmod", "+x bin/opencode")).exits(0);
    let mut terminal = Terminal::run(&user, "run --project app -- bin/opencode run Go");
    terminal.sees("ready");
    user.set("SKILLYARD_RUN", latest_run(&user)["id"].to_string());
    let mut relay = Peer::relay(&user, "app");
    for (typed, expected) in [("y", "First"), (r#"{"text": "Mine"}"#, "Mine"), ("", "The user refused")] {
        begin_append(&mut relay, "First");
        assert_has(terminal.sees("Allow it?"), &["mcp__notes__append", r#""text": "First""#]);
        terminal.types(&[typed, ENTER]);
        assert_has(told(&mut relay), &[expected]);
    }
    user.write("done", "");
}

#[test]
fn a_call_that_times_out_is_repeated_once_and_only_if_that_is_safe() {
    let mut user = user();
    script(&user, |script| script["tools"][2] = tool("put", json!({ "idempotentHint": true })));
    user.ok(&format!("server add notes --tool find --tool append --tool put -- {SERVER}"));
    user.set("SKILLYARD_FETCH_TIMEOUT", "3");
    script(&user, |script| script["fault"] = json!("slow"));
    let expected =
        [("find", "find of notes timed out twice"), ("put", "twice"), ("append", "was not tried again")];
    std::thread::scope(|scope| {
        for (name, words) in expected {
            let user = &user;
            scope.spawn(move || assert_has(Peer::relay(user, "").call(name).to_string(), &[words]));
        }
    });
    let mut ignored = noted(&user, "ignored");
    ignored.sort();
    assert_eq!(ignored, ["append", "find", "find", "put", "put"]);
}

#[test]
fn a_skills_page_shows_its_inputs() {
    let user = user();
    let properties = json!({ "text": { "type": "string", "description": "What to add" }, "at": { "enum": ["top", "end"] } });
    script(&user, |script| {
        script["tools"][1]["inputSchema"] =
            json!({ "type": "object", "properties": properties, "required": ["text"] })
    });
    user.ok(&format!("server add notes --tool append -- {SERVER}"));
    assert_has(user.ok("show notes"), &["What to add", "required", "top | end"]);

    for (header, hint) in
        [("[file] [format]", "[file] [format]"), ("[file]", "[file]"), ("\"<file>\"", "<file>")]
    {
        let text = format!(
            "---\r\nname: fix\r\ndescription: Mends. Use when asked.\r\nargument-hint: {header}\r\narguments: [file, format]\r\n---\r\n"
        );
        user.run("new fix");
        user.write(user.draft("fix"), text);
        assert_eq!(
            user.json("show fix@draft")["inputs"],
            json!({ "hint": hint, "arguments": ["file", "format"], "tools": [] })
        );
    }
}
