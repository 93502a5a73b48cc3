//! The run's MCP tools, spoken to line by line. `make interop` drives them with the official client.

use crate::run::{Running, latest_run, manifest, user};
use crate::support::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

pub const WAITING: &str = "-- sh -c 'echo ready; read line'";

pub struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
    /// For revision 2026-07-28, which says in each request what `initialize` says once.
    meta: Option<Value>,
}

impl Client {
    /// Of the latest run.
    fn start(user: &User, revision: &str, capabilities: Value) -> Self {
        let mut command = user.program(SKILLYARD, "mcp");
        command.env("SKILLYARD_RUN", latest_run(user)["id"].to_string());
        // As Gemini CLI does.
        command.env_remove("GITHUB_TOKEN");
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Self { output: BufReader::new(server.stdout.take().unwrap()), server, meta: None };
        let info = json!({ "name": "test", "version": "1" });
        if revision == "2026-07-28" {
            client.meta = Some(json!({
                "io.modelcontextprotocol/protocolVersion": revision,
                "io.modelcontextprotocol/clientInfo": info,
                "io.modelcontextprotocol/clientCapabilities": capabilities,
            }));
        } else {
            let params =
                json!({ "protocolVersion": revision, "capabilities": capabilities, "clientInfo": info });
            client.send(json!({ "id": 0, "method": "initialize", "params": params }));
            client.receive();
            client.send(json!({ "method": "notifications/initialized" }));
        }
        client
    }

    pub fn plain(user: &User) -> Self {
        Self::start(user, "2025-11-25", json!({}))
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        if let Some(meta) = &self.meta {
            message["params"]["_meta"] = meta.clone();
        }
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    pub fn begin(&mut self, tool: &str, arguments: Value) {
        self.send(
            json!({ "id": 1, "method": "tools/call", "params": { "name": tool, "arguments": arguments } }),
        );
    }

    fn result(&mut self) -> Value {
        self.receive()["result"]["structuredContent"].take()
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.begin(tool, arguments);
        self.result()
    }

    fn asset(&mut self, arguments: Value) -> Value {
        self.begin("get_asset_content", arguments);
        self.receive()["result"]["content"].take()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

/// Waits until there are so many.
pub fn questions(user: &User, count: usize) -> Value {
    let mut looks = (0..3000).map(|_| user.json("answer")["questions"].take());
    looks.find(|found| found.as_array().unwrap().len() == count).expect("that many questions")
}

fn detail(user: &User) -> Value {
    user.json(&format!("log --run {}", latest_run(user)["id"]))
}

#[test]
fn a_stage_gets_its_goal_filled_in_from_inputs_and_earlier_stages() {
    let mut user = user();
    manifest(&user, |manifest| manifest["resources"]["connects"] = json!(["github"]));
    user.set("GITHUB_TOKEN", "github-secret");
    let early = Running::start(&user, &format!("--stage write {WAITING}"));
    assert_eq!(Client::plain(&user).call("get_task", json!({}))["unresolved"], json!(["{{gather.sources}}"]));
    assert_has(early.finish("").stderr, &["Run the stage gather first."]);

    let gather = Running::start(&user, &format!("--stage gather --input 'topic=a={{{{tone}}}}' {WAITING}"));
    let mut client = Client::plain(&user);
    let task = client.call("get_task", json!({}));
    assert_eq!(
        [&task["project"], &task["stage"], &task["goal"]],
        ["app", "gather", "Find a={{tone}} in a plain tone."]
    );
    client.call(
        "update_task",
        json!({ "status": "in_progress", "outputs": { "draft": 1, "key": "github-secret" } }),
    );
    let saved = client.call(
        "update_task",
        json!({ "status": "done", "outputs": { "draft": null, "sources": "two books" } }),
    );
    assert_eq!(saved, json!({ "status": "done", "outputs": ["key", "sources"] }));
    for (arguments, code) in [
        (json!({ "status": "perfect" }), "invalid_request"),
        (json!({ "outputs": { "a.b": 1 } }), "invalid_output"),
        (json!({ "status": "failed", "outputs": { "all": "x".repeat(300_000) } }), "outputs_too_large"),
    ] {
        assert_eq!(client.call("update_task", arguments)["error"]["code"], code);
    }
    gather.finish("").exits(0);
    assert_eq!(client.call("get_task", json!({}))["error"]["code"], "run_ended");

    let kept = detail(&user);
    assert_eq!((&kept["status"], each(&kept["calls"], "tool").len()), (&json!("done"), 6));
    assert_eq!([&kept["calls"][2]["failed"], &kept["calls"][3]["failed"]], [false, true]);
    assert!(!kept.to_string().contains("github-secret") && kept.to_string().len() < 20_000);
    assert_has(user.ok(&format!("log --run {}", kept["id"])), &["get_task {}", r#"sources="two books""#]);

    let failed = Running::start(&user, &format!("--stage gather {WAITING}"));
    Client::plain(&user).call("update_task", json!({ "status": "failed", "outputs": { "sources": "none" } }));
    failed.finish("");
    let write = Running::start(&user, &format!("--stage write {WAITING}"));
    let task = Client::plain(&user).call("get_task", json!({}));
    assert_eq!(task["goal"], "Write up two books.");
    let outputs = json!({ "key": "[hidden]", "sources": "two books" });
    assert_eq!(task["earlier_stages"], json!([{ "stage": "gather", "run": kept["id"], "outputs": outputs }]));
    write.finish("");
}

#[test]
fn only_the_runs_own_assets_can_be_read() {
    let user = user();
    user.write("theirs.txt", "Of another run.");
    user.write("long.txt", "é".repeat(40_000) + "The end.");
    user.write("more/long.txt", b"\xff\xfeH\0i\0");
    user.write("dot.png", b"\x89PNG\0");
    user.write("data.bin", [0, 1]);
    let other = Running::start(&user, &format!("--asset theirs.txt {WAITING}"));
    let assets = "--asset long.txt --asset more/long.txt --asset dot.png --asset data.bin";
    let running = Running::start(&user, &format!("{assets} {WAITING}"));
    let mut client = Client::plain(&user);
    assert_eq!(
        each(&client.call("get_task", json!({}))["assets"], "name"),
        ["long.txt", "2-long.txt", "dot.png", "data.bin"]
    );

    std::fs::remove_file(user.home.join("long.txt")).unwrap();
    std::os::unix::fs::symlink("theirs.txt", user.home.join("long.txt")).unwrap();
    let first = client.asset(json!({ "name": "long.txt" }));
    assert_has(first[0]["text"].as_str().unwrap(), &[r#""next_offset":40000"#]);
    assert_eq!(first[1]["text"], "é".repeat(40_000));
    assert_eq!(client.asset(json!({ "name": "long.txt", "offset": 40_000 }))[1]["text"], "The end.");
    assert_eq!(client.asset(json!({ "name": "2-long.txt" }))[1]["text"], "Hi");
    assert_eq!(
        client.asset(json!({ "name": "dot.png" }))[1],
        json!({ "type": "image", "data": "iVBORwA=", "mimeType": "image/png" })
    );
    assert_eq!(client.asset(json!({ "name": "data.bin" }))[1]["resource"]["blob"], "AAE=");

    let copy = user.home.join(format!("yard/runs/{}/asset-3", latest_run(&user)["id"]));
    std::fs::remove_file(&copy)
        .and_then(|()| std::os::unix::fs::symlink(user.home.join("theirs.txt"), copy))
        .unwrap();
    for name in
        ["theirs.txt", "../theirs.txt", user.home.join("dot.png").to_str().unwrap(), "lock", "", "data.bin"]
    {
        assert_eq!(
            client.call("get_asset_content", json!({ "name": name }))["error"]["code"],
            "unknown_asset"
        );
    }
    running.finish("");
    other.finish("");
}

#[test]
fn a_question_waits_for_the_command_line_when_the_client_cannot_ask() {
    let user = user();
    let mut running = Running::start(&user, WAITING);
    let mut client = Client::plain(&user);
    let ask = json!({ "question": "Which one?", "options": ["Red", "Blue"] });
    client.begin("ask_question", ask.clone());
    let mut told = BufReader::new(running.child.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
    assert!(told.any(|line| line.contains("skillyard answer 1 ANSWER")));
    assert_has(user.ok("answer"), &["sh asks, in app:", "Which one?", "2.  Blue"]);
    assert_eq!(detail(&user)["calls"][0]["result"], Value::Null);
    assert_eq!(user.refused("answer 1 Green")["code"], "invalid_answer");
    user.ok("answer 1 Red --dry-run");
    user.ok("answer 1 2");
    assert_eq!(client.result(), json!({ "answered": true, "answer": "Blue" }));
    assert_eq!(user.refused("answer 1 Red")["code"], "unknown_question");
    assert_has(detail(&user)["calls"][0]["result"].as_str().unwrap(), &["Blue"]);

    client.begin("ask_question", ask.clone());
    user.ok(&format!("answer {} --decline", questions(&user, 1)[0]["id"]));
    assert_eq!(client.result()["reason"], "declined");
    assert_eq!(
        client.call("ask_question", json!({ "question": "There?", "wait_seconds": 0 }))["reason"],
        "nobody_there"
    );
    assert_eq!(client.call("ask_question", json!({ "question": " " }))["error"]["code"], "invalid_request");

    let mut impatient = Client::plain(&user);
    impatient.begin("ask_question", ask.clone());
    questions(&user, 1);
    impatient.send(json!({ "method": "notifications/cancelled", "params": { "requestId": 1 } }));
    questions(&user, 0);

    client.begin("ask_question", ask);
    questions(&user, 1);
    running.finish("");
    assert_eq!(client.result()["reason"], "cancelled");
    assert_eq!(user.json("answer")["questions"], json!([]));
}

#[test]
fn a_client_that_can_ask_does_so_in_either_revision() {
    let user = user();
    let running = Running::start(&user, WAITING);
    let (ask, accepted) =
        (json!({ "question": "Why?" }), json!({ "action": "accept", "content": { "answer": "So." } }));
    let mut client = Client::start(&user, "2025-06-18", json!({ "elicitation": {} }));
    let mut reply_with = |result: &Value| {
        client.begin("ask_question", ask.clone());
        let request = client.receive();
        assert_eq!([&request["method"], &request["params"]["message"]], ["elicitation/create", "Why?"]);
        client.send(json!({ "id": request["id"], "result": result }));
        if result["action"] == "cancel" {
            user.ok(&format!("answer {} Here.", questions(&user, 1)[0]["id"]));
        }
        client.result()
    };
    assert_eq!(reply_with(&accepted)["answer"], "So.");
    assert_eq!(reply_with(&json!({ "action": "decline" }))["reason"], "declined");
    assert_eq!(reply_with(&json!({ "action": "cancel" }))["answer"], "Here.");

    let mut client = Client::start(&user, "2026-07-28", json!({ "elicitation": { "form": {} } }));
    client.begin("ask_question", ask.clone());
    let first = client.receive()["result"].take();
    assert_eq!(
        [&first["resultType"], &first["inputRequests"]["ask_question"]["params"]["message"]],
        ["input_required", "Why?"]
    );
    let params = json!({
        "name": "ask_question", "arguments": ask,
        "inputResponses": { "ask_question": accepted }, "requestState": first["requestState"],
    });
    client.send(json!({ "id": 2, "method": "tools/call", "params": params }));
    assert_eq!(client.result()["answer"], "So.");
    assert_eq!(each(&detail(&user)["calls"], "result").len(), 4);
    running.finish("");
}
