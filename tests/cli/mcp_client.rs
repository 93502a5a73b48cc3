//! An MCP client that speaks to the real `skillyard mcp` line by line, so that any stray output fails a test.

use crate::support::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Client {
    child: Child,
    output: BufReader<ChildStdout>,
    notices: Vec<String>,
    sent: u64,
}

impl Client {
    pub fn of(user: &User) -> Self {
        Self::start(&mut user.program(SKILLYARD, "mcp"))
    }

    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut client = Self { child, output, notices: Vec::new(), sent: 0 };
        let identity = json!({ "name": "test", "version": "1" });
        client.ok(
            "initialize",
            json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": identity }),
        );
        client.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn send(&mut self, line: impl std::fmt::Display) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        let message: Value = serde_json::from_str(&line).unwrap_or_else(|cause| panic!("{cause}: {line:?}"));
        self.notices.extend(message["method"].as_str().map(String::from));
        message
    }

    /// The whole response, with its `result` or `error`.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let id = self.sent;
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == id).unwrap()
    }

    #[track_caller]
    pub fn ok(&mut self, method: &str, params: Value) -> Value {
        let response = self.request(method, params);
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    pub fn awaits(&mut self, notice: &str) {
        while !self.notices.iter().any(|other| other == notice) {
            self.receive();
        }
        self.notices.clear();
    }

    pub fn tools(&mut self) -> Vec<String> {
        each(&self.ok("tools/list", json!({}))["tools"], "name").into_iter().map(String::from).collect()
    }

    #[track_caller]
    fn text(&mut self, tool: &str, arguments: Value, is_error: bool) -> String {
        let result = self.ok("tools/call", json!({ "name": tool, "arguments": arguments }));
        assert_eq!(result["isError"], is_error, "{result}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn read(&mut self, arguments: Value) -> String {
        self.text("read_skill", arguments, false)
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        serde_json::from_str(&self.text(tool, arguments, false)).unwrap()
    }

    /// The error of a call that must fail.
    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value) -> Value {
        serde_json::from_str::<Value>(&self.text(tool, arguments, true)).unwrap()["error"].take()
    }
}

impl Drop for Client {
    /// Waiting closes its input, which must be enough to end it.
    fn drop(&mut self) {
        let status = self.child.wait().unwrap();
        assert!(status.success() || std::thread::panicking(), "{status}");
    }
}
