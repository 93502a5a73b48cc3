//! A server on loopback in the place of a service, and what every script that holds a token must do.

use crate::{GMAIL, SLACK, Scratch, assert_refused, skills};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::{Command, Output};
use std::sync::{Arc, Mutex};
use std::thread;

pub const TOKEN: &str = "stand-in-token";

#[derive(Clone, Debug)]
pub struct Request {
    /// The method and the path with its query.
    pub line: String,
    pub authorization: Option<String>,
    pub body: String,
}

pub fn answer(status: u16, headers: &[&str], body: impl AsRef<[u8]>) -> Vec<u8> {
    let (body, headers) = (body.as_ref(), headers.iter().map(|it| format!("{it}\r\n")).collect::<String>());
    let head = format!("HTTP/1.0 {status} -\r\n{headers}Content-Length: {}\r\n\r\n", body.len());
    [head.as_bytes(), body].concat()
}

pub fn ok(body: Value) -> Vec<u8> {
    answer(200, &["Content-Type: application/json"], body.to_string())
}

pub struct StandIn {
    pub url: String,
    pub scratch: Scratch,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl StandIn {
    /// Gives these answers in order, and then status 500.
    pub fn new(answers: impl Into<Vec<Vec<u8>>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let (seen, mut answers) = (requests.clone(), answers.into().into_iter());
        thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let mut reader = BufReader::new(&stream);
                let head: Vec<_> =
                    reader.by_ref().lines().map(Result::unwrap).take_while(|it| !it.is_empty()).collect();
                let header = |name| head.iter().find_map(|it| it.strip_prefix(name)).map(String::from);
                let length = header("Content-Length: ").map_or(0, |it| it.parse().unwrap());
                let mut body = String::new();
                reader.take(length).read_to_string(&mut body).unwrap();
                let line = head[0].rsplit_once(' ').unwrap().0.to_owned();
                seen.lock().unwrap().push(Request { line, authorization: header("Authorization: "), body });
                stream.write_all(&answers.next().unwrap_or_else(|| answer(500, &[], ""))).unwrap();
            }
        });
        Self { url, scratch: Scratch::new(), requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn command(&self, script: &str, args: &[&str]) -> Command {
        let mut command = self.scratch.command(skills().join(script), args);
        command.env("TZ", "UTC").envs([("SLACK_TOKEN", TOKEN), ("GOOGLE_TOKEN", TOKEN)]);
        command.envs([("SLACK_API_URL", &self.url), ("GMAIL_API_URL", &self.url)]);
        command
    }

    pub fn run(&self, script: &str, args: &[&str]) -> Output {
        output(&mut self.command(script, args))
    }

    #[track_caller]
    pub fn json(&self, script: &str, args: &[&str]) -> Value {
        let output = self.run(script, args);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }
}

/// Whatever else a test is about, the token must not be printed.
fn output(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    for printed in [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it)) {
        assert!(!printed.contains(TOKEN), "{printed}");
    }
    output
}

/// Each script, a command that makes one request, and its variables for the token and the address.
const SERVICES: [(&str, &[&str], &str, &str); 2] = [
    (SLACK, &["channels"], "SLACK_TOKEN", "SLACK_API_URL"),
    (GMAIL, &["search", "rent"], "GOOGLE_TOKEN", "GMAIL_API_URL"),
];

fn nothing_found() -> Vec<u8> {
    ok(json!({"ok": true, "channels": []}))
}

#[test]
fn nothing_is_asked_without_a_token_and_a_safe_address() {
    for (script, args, token, address) in SERVICES {
        let server = StandIn::new([]);
        let command = || server.command(script, args);
        assert_refused(output(command().env_remove(token)), "skillyard connect");
        assert_refused(output(command().env(token, format!("{TOKEN}\nmore"))), "holds no token");
        // These only start like loopback. If one were tried, it would be through the stand-in as a proxy.
        for url in ["http://localhost.invalid", "http://127.0.0.1@service.invalid"] {
            assert_refused(
                output(command().env(address, url).env("http_proxy", &server.url)),
                "must be https",
            );
        }
        assert!(server.requests().is_empty());
    }
}

#[test]
fn a_token_follows_no_redirect_and_passes_no_proxy_unencrypted() {
    for (script, args, ..) in SERVICES {
        let elsewhere = StandIn::new([]);
        let server = StandIn::new([answer(302, &[&format!("Location: {}", elsewhere.url)], "")]);
        assert_refused(output(server.command(script, args).env("http_proxy", &elsewhere.url)), "redirect");
        assert_eq!(server.requests()[0].authorization, Some(format!("Bearer {TOKEN}")));
        assert!(elsewhere.requests().is_empty());
    }
}

#[test]
fn a_short_rate_limit_is_waited_out_and_a_long_one_reported() {
    let limited = |seconds: u32| answer(429, &[&format!("Retry-After: {seconds}")], "");
    for (script, args, ..) in SERVICES {
        StandIn::new([limited(0), limited(0), nothing_found()]).json(script, args);
        assert_refused(StandIn::new([limited(900), nothing_found()]).run(script, args), "900 seconds");
        let endless = StandIn::new(vec![limited(0); 9]);
        assert_refused(endless.run(script, args), "rate limit");
        assert_eq!(endless.requests().len(), 4);
    }
}

#[test]
fn an_answer_that_is_no_json_names_its_server() {
    for (script, args, ..) in SERVICES {
        let server = StandIn::new([answer(200, &[], "<html>")]);
        assert_refused(server.run(script, args), "No usable answer from 127.0.0.1");
    }
}
