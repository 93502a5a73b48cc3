//! MCP servers as a source of skills, against the scripted server in `support/mcp_server.py`.

mod approving;
mod entries;
mod overseeing;
mod pinging;
mod relaying;

use crate::support::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

const SERVER: &str = "python3 mcp_server.py script.json";
const TOKEN: &str = "s3cret-of-notes";

fn tool(name: &str, annotations: Value) -> Value {
    json!({ "name": name, "description": format!("Does {name}."), "inputSchema": { "type": "object" }, "annotations": annotations })
}

/// One with `skillyard` on the PATH, and a server whose tools are `find`, `append` and `wipe`.
fn user() -> User {
    let mut user = User::new();
    user.set("PATH", format!("{}:/usr/bin:/bin", Path::new(SKILLYARD).parent().unwrap().display()));
    user.write("mcp_server.py", include_str!("../../support/mcp_server.py"));
    let tools = [
        tool("find", json!({ "readOnlyHint": true })),
        tool("append", json!({ "destructiveHint": false })),
        tool("wipe", Value::Null),
    ];
    user.write("script.json", json!({ "tools": tools }).to_string());
    user
}

/// The same, with `find` and `append` approved as the skill `notes`.
fn with_notes() -> User {
    let user = user();
    user.ok(&format!("server add notes --tool find --tool append -- {SERVER}"));
    user
}

fn script(user: &User, change: impl FnOnce(&mut Value)) {
    let mut script = serde_json::from_str(&user.read("script.json")).unwrap();
    change(&mut script);
    user.write("script.next", script.to_string());
    std::fs::rename(user.home.join("script.next"), user.home.join("script.json")).unwrap();
}

fn noted(user: &User, kind: &str) -> Vec<String> {
    let log = std::fs::read_to_string(user.home.join("script.json.log")).unwrap_or_default();
    log.lines().filter_map(|line| Some(line.strip_prefix(kind)?.trim().to_owned())).collect()
}

#[track_caller]
fn assert_nothing_runs(user: &User) {
    let started = noted(user, "pid");
    assert!(!started.is_empty());
    let is_running = |pid: &String| {
        let state = Ran::of(&mut user.program("ps", &format!("-o stat= -p {pid}"))).stdout;
        !state.trim().is_empty() && !state.trim().starts_with('Z')
    };
    // A killed process takes a moment to go.
    for _ in 0..200 {
        if !started.iter().any(is_running) {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    panic!("still running: {started:?}");
}

/// The library included.
#[track_caller]
fn assert_token_is_nowhere(user: &User) {
    assert_eq!(
        Ran::of(&mut user.program("grep", &format!("-rl {TOKEN} . --exclude=script.json*"))).exits(1).stdout,
        ""
    );
    let objects =
        Ran::of(&mut user.program(
            "sh",
            "-c 'git -C yard/library.git cat-file --batch-all-objects --batch | tr -cd \" -~\"'",
        ));
    let objects = objects.exits(0).stdout;
    assert!(objects.contains("skillyard_server") && !objects.contains(TOKEN));
}

/// A process that is talked to line by line, and killed when dropped.
pub struct Peer {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Peer {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// The scripted server over HTTP, and its URL.
    pub fn http(user: &User, script: &str) -> (Self, String) {
        let mut server = Self::start(&mut user.program("python3", &format!("mcp_server.py {script} --http")));
        let url = format!("http://127.0.0.1:{}/mcp", server.lines.next().unwrap().unwrap());
        (server, url)
    }

    /// As an agent in `folder` starts it.
    pub fn relay(user: &User, folder: &str) -> Self {
        let mut relay =
            Self::start(user.program(SKILLYARD, "server relay notes").current_dir(user.home.join(folder)));
        let client = json!({ "name": "test", "version": "1" });
        let hello = relay.ask(
            "initialize",
            json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client }),
        );
        assert_eq!(hello["result"]["instructions"], Value::Null);
        relay.send(json!({ "method": "notifications/initialized" }));
        relay
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        writeln!(self.child.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn next(&mut self) -> Value {
        serde_json::from_str(&self.lines.next().expect("it has ended").unwrap()).unwrap()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        loop {
            let message = self.next();
            if message["id"] == 1 {
                return message;
            }
        }
    }

    pub fn tools(&mut self) -> Vec<String> {
        each(&self.ask("tools/list", json!({}))["result"]["tools"], "name")
            .into_iter()
            .map(String::from)
            .collect()
    }

    fn call(&mut self, tool: &str) -> Value {
        self.ask("tools/call", json!({ "name": tool, "arguments": { "text": "é" } }))
    }

    /// What the scripted server says of a call and of itself.
    fn seen(&mut self, tool: &str) -> Value {
        let answer = self.call(tool);
        serde_json::from_str(answer["result"]["content"][0]["text"].as_str().unwrap_or_default())
            .unwrap_or_else(|_| panic!("{answer}"))
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // A relay needs the chance to stop its server.
        if self.child.try_wait().unwrap().is_none() {
            Command::new("kill").arg(self.child.id().to_string()).status().unwrap();
        }
        self.child.wait().unwrap();
    }
}
