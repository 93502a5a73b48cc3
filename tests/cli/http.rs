//! `skillyard serve`, called byte by byte, as an HTTP library would correct a wrong header.

use crate::support::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

const ROTA: &str = "---\nname: rota\ndescription: Plans a rota. Use for chores.\n---\nWeekly.\n";
const PUBLISH: &str = "POST /api/user-skills/rota/publish";

pub struct Server {
    child: Child,
    /// Its first line.
    announced: Value,
    host: String,
    token: String,
}

impl Server {
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn of(user: &User) -> Self {
        Self::start(&mut user.program(SKILLYARD, "serve --port 0 --json"))
    }

    fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let announced: Value = serde_json::from_str(&line).unwrap();
        let host = announced["url"].as_str().unwrap().strip_prefix("http://").unwrap().to_owned();
        Self { token: announced["token"].as_str().unwrap_or_default().to_owned(), child, announced, host }
    }

    pub fn send(&self, target: &str, headers: &[String], body: &str) -> (u16, Value) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let (headers, length) = (headers.join("\r\n"), body.len());
        let request = format!(
            "{target} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        // A refusal may close the connection while the body is still on its way.
        let _ = stream.write_all(request.as_bytes());
        let mut response = Vec::new();
        let _ = stream.read_to_end(&mut response);
        let (head, body) = str::from_utf8(&response).unwrap().split_once("\r\n\r\n").unwrap();
        (
            head[9..12].parse().unwrap(),
            serde_json::from_str(body).unwrap_or_else(|_| panic!("{head}\n{body}")),
        )
    }

    pub fn headers(&self) -> Vec<String> {
        vec![format!("Host: {}", self.host), format!("Authorization: Bearer {}", self.token)]
    }

    #[track_caller]
    fn answers(&self, status: u16, target: &str, body: impl ToString) -> Value {
        let (found, answer) = self.send(target, &self.headers(), &body.to_string());
        assert_eq!(found, status, "{target}: {answer}");
        answer
    }

    #[track_caller]
    pub fn ok(&self, target: &str, body: impl ToString) -> Value {
        self.answers(200, target, body)
    }

    #[track_caller]
    pub fn refuses(&self, status: u16, code: &str, target: &str, body: impl ToString) -> String {
        let error = self.answers(status, target, body)["error"].take();
        assert!(error["code"] == code && error["hint"].is_string(), "{target}: {error}");
        error["message"].as_str().unwrap().to_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// They are commands, which mean nothing over HTTP.
fn without_fixes(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|key, _| key != "fixes" && key != "fixable");
        fields.values_mut().for_each(without_fixes);
    }
    value.as_array_mut().into_iter().flatten().for_each(without_fixes);
}

fn with_draft() -> User {
    let user = User::new();
    user.ok("new rota");
    user.write(user.draft("rota"), ROTA);
    user
}

#[test]
fn a_script_writes_publishes_pins_and_rolls_back() {
    let user = User::new();
    let server = Server::of(&user);
    server.answers(201, "POST /api/user-skills", json!({ "name": "rota", "text": ROTA }));
    assert_eq!(server.ok(PUBLISH, "")["version"], "1");
    server.refuses(409, "unchanged", PUBLISH, "");
    server.ok("POST /api/skills/rota/pin", json!({ "version": "1" }));

    let daily = ROTA.replace("Weekly", "Daily");
    server.ok("PUT /api/user-skills/rota/file", json!({ "path": "SKILL.md", "text": daily }));
    let preview = server.ok("GET /api/user-skills/rota/publish", "");
    server.refuses(409, "draft_changed", PUBLISH, json!({ "tree": "other" }));
    // As PowerShell saves it.
    server.ok(
        PUBLISH,
        format!("\u{feff}{}\r\n", json!({ "notes": "每天 \"daily\"", "tree": preview["tree"] })),
    );
    assert_eq!(user.linked("", "rota").unwrap(), ROTA);
    server.ok("POST /api/skills/rota/unpin", "");
    assert_eq!(user.linked("", "rota").unwrap(), daily);
    assert_eq!(server.ok("GET /api/skills/rota/file?path=SKILL.md&version=1", "")["text"], ROTA);
    assert_has(server.ok("GET /api/skills/rota/diff?from=1&to=2", "").to_string(), &["Daily."]);

    server.ok("POST /api/user-skills/rota/rollback", json!({ "version": "1", "notes": "Back" }));
    let versions = server.ok("GET /api/skills/rota/versions", "");
    assert_eq!(each(&versions["versions"], "notes"), ["Back", "每天 \"daily\"", ""]);
    server.ok("POST /api/undo", "");
    assert_eq!(user.linked("", "rota").unwrap(), daily);
    assert_eq!(each(&server.ok("GET /api/log?limit=2", "")["operations"], "actor"), ["http", "http"]);
}

#[test]
fn a_script_makes_a_project_and_replaces_its_manifest() {
    let user = with_draft();
    user.ok("publish rota");
    let server = Server::of(&user);
    let stages = json!([{ "id": "plan", "goal": "Plan.", "skills": ["rota"] }]);
    let app = json!({ "path": user.home.join("app"), "id": "家务", "resources": { "skills": ["rota@1"] }, "stages": stages });
    assert_eq!(server.answers(201, "POST /api/apps", &app)["id"], "家务");
    assert_eq!(user.linked("app", "rota").unwrap(), ROTA);
    user.ok("project check --project app");
    server.refuses(409, "project_exists", "POST /api/apps", json!({ "path": "~/app" }));
    server.refuses(409, "project_exists", "POST /api/apps", json!({ "path": "~/other", "id": "家务" }));
    server.refuses(400, "invalid_request", "POST /api/apps", json!({ "path": "other" }));
    let unknown = json!({ "path": "~/other", "resources": { "skills": ["nowhere"] } });
    server.refuses(422, "unknown_skill", "POST /api/apps", unknown);
    assert!(!user.home.join("other").exists());

    let text = format!("\u{feff}// Ours.\n{}", user.read("app/skillyard.json")).replace('\n', "\r\n");
    user.write("app/skillyard.json", &text);
    let [get, put] = ["GET", "PUT"].map(|method| format!("{method} /api/apps/%E5%AE%B6%E5%8A%A1"));
    let shown = server.ok(&get, "");
    assert_eq!(server.ok(&put, &app)["changed"], false);
    server.refuses(400, "invalid_request", &put, json!({ "id": "家务", "path": "~" }));
    for body in [json!({}), json!({ "resources": {} }), shown.clone()] {
        server.refuses(422, "invalid_manifest", &put, body);
    }
    for mut body in [
        json!({ "resorces": { "skills": ["rota"] } }),
        json!({ "resources": { "skils": ["rota"] } }),
        json!({ "resources": { "skills": ["rota"] }, "stages": [{ "id": "plan", "skils": ["rota"] }] }),
        json!({ "resources": { "skills": ["rota"] }, "inputs": [{ "id": "week", "defualt": "1" }] }),
    ] {
        server.refuses(422, "invalid_manifest", &put, &body);
        body["path"] = "~/other".into();
        server.refuses(422, "invalid_manifest", "POST /api/apps", body);
    }
    server.answers(422, &put, json!({ "resources": { "skills": [] }, "stages": stages }));
    server.refuses(404, "unknown_project", "PUT /api/apps/nowhere", &app);
    assert_eq!(user.read("app/skillyard.json"), text);

    user.replace("app/skillyard.json", "\"format\"", "\"team\": \"home\", \"format\"");
    let mut manifest = server.ok(&get, "")["manifest"].clone();
    manifest["resources"]["skills"] = json!(["rota@1", "translate"]);
    server.ok(&put, manifest);
    assert!(user.linked("app", "translate").is_some());
    assert_has(user.read("app/skillyard.json"), &["// Ours.\r\n", "translate"]);
    user.ok("undo");
    assert_eq!(user.linked("app", "translate"), None);
}

#[test]
fn rights_are_approved_only_when_the_request_says_so() {
    let user = with_draft();
    user.ok("publish rota");
    let server = Server::of(&user);
    let writing = ROTA.replace("rota\n", "rota\naccess: write\n");
    server.ok("PUT /api/user-skills/rota/file", json!({ "path": "SKILL.md", "text": writing }));
    assert!(each(&server.ok(PUBLISH, "")["warnings"], "code").contains(&"needs_approval"));
    assert_eq!(user.linked("", "rota").unwrap(), ROTA);
    server.ok("POST /api/skills/rota/approve", "");
    assert_eq!(user.linked("", "rota").unwrap(), writing);

    let app = json!({ "path": "~/app", "resources": { "skills": ["rota"] } });
    assert_has(server.answers(409, "POST /api/apps", &app).to_string(), &["needs_approval", "?approve=true"]);
    server.answers(201, "POST /api/apps?approve=true", &app);
    assert_eq!(user.linked("app", "rota").unwrap(), writing);
}

#[test]
fn a_ping_says_how_a_server_is_and_the_list_remembers() {
    let user = User::new();
    user.write("server.py", include_str!("../support/mcp_server.py"));
    user.write("script.json", r#"{"tools": [{"name": "find", "inputSchema": {"type": "object"}}]}"#);
    user.ok("server add notes --tool find -- python3 server.py script.json");
    let server = Server::of(&user);
    assert_eq!(server.ok("POST /api/mcp/servers/notes/ping", "")["status"], "ready");
    user.write("server.py", "raise SystemExit('Out of order')");
    assert_has(server.ok("POST /api/mcp/servers/notes/ping", "").to_string(), &["crashed", "Out of order"]);
    assert_eq!(each(&server.ok("GET /api/mcp/servers", "")["servers"], "status"), ["crashed"]);
    server.refuses(404, "unknown_skill", "POST /api/mcp/servers/nowhere/ping", "");
    server.refuses(404, "not_a_server", "POST /api/mcp/servers/translate/ping", "");
}

#[test]
fn reads_answer_as_the_command_line_does() {
    let user = User::new();
    user.skill("mine", "周报", "Writes a report. Use on Fridays.", "Write.");
    user.ok("add mine --install");
    user.ok("project init");
    let server = Server::of(&user);
    let same = [
        ("skills?installed=true", "list --installed"),
        ("search?text=pdf+tables&limit=1", "search pdf tables --limit 1"),
        ("match?text=report&library=true", "match report --library"),
        ("prompt?agent=codex&app=home", "prompt --agent codex --project ."),
        ("skills/%E5%91%A8%E6%8A%A5/why?app=home", "why 周报 --project ."),
        ("apps", "project list"),
    ];
    for (route, command) in same {
        let mut expected = user.json(command);
        without_fixes(&mut expected);
        assert_eq!(server.ok(&format!("GET /api/{route}"), ""), expected, "{route}");
    }
    assert_eq!(server.ok("GET /api/skills/%E5%91%A8%E6%8A%A5", "")["body"], "Write.\n");
    let composed = server.ok("POST /api/prompt", json!({ "base": "You help.", "activate": ["周报"] }));
    assert_eq!(composed["text"].as_str().unwrap().trim_end(), "You help.\n\nWrite.");
}

#[test]
fn every_write_has_a_dry_run_that_changes_nothing() {
    let user = User::new();
    user.skill("mine", "notes", "Takes notes.", "First.");
    user.project("app");
    let server = Server::of(&user);
    let writes = [
        ("POST /api/skills", json!({ "source": user.home.join("mine") })),
        ("POST /api/update", json!({})),
        ("POST /api/skills/{name}/install", json!({})),
        ("PUT /api/skills/{name}/global", json!({ "on": false })),
        ("PUT /api/skills/{name}/enabled", json!({ "on": false })),
        ("PUT /api/user-skills/{name}/file", json!({ "path": "more.md", "text": "More." })),
        ("POST /api/user-skills/{name}/publish", json!({})),
        ("POST /api/user-skills", json!({ "name": "rota", "text": ROTA })),
        ("POST /api/skills/{name}/pin", json!({ "version": "1", "app": "app" })),
        ("POST /api/skills/{name}/unpin", json!({ "app": "app" })),
        ("POST /api/apps", json!({ "path": "~/other", "resources": { "skills": ["notes"] } })),
        ("PUT /api/apps/other", json!({ "resources": { "skills": [] } })),
        ("DELETE /api/apps/app", json!({})),
        ("POST /api/skills/{name}/uninstall", json!({})),
        ("DELETE /api/skills/{name}", json!({})),
        ("POST /api/undo", json!({})),
    ];
    let state = || (server.ok("GET /api/log", ""), user.files(""), user.files("yard/drafts"));
    for (target, body) in writes {
        let (target, before) = (target.replace("{name}", "notes"), state());
        let (status, answer) =
            server.send(&format!("{target}?dry_run=true"), &server.headers(), &body.to_string());
        assert!(answer["dry_run"] == true && answer["changed"] == true, "{target}: {answer}");
        assert!(state() == before, "the dry run of {target} changed something");
        server.answers(status, &target, body);
        assert!(state() != before, "{target} changed nothing");
        user.skill("mine", "notes", "Takes notes.", "Second.");
    }
}

#[test]
fn without_the_token_every_route_answers_401_and_nothing_changes() {
    let user = with_draft();
    let mut server =
        Server::start(user.program(SKILLYARD, "serve --port 0 --json").env("SKILLYARD_TOKEN", "sesame\n"));
    assert_eq!(server.announced, json!({ "url": format!("http://{}", server.host) }));
    let before = (user.json("log"), user.files(""));
    let host = format!("Host: {}", server.host);
    let (_, document) = server.send("GET /openapi.json", std::slice::from_ref(&host), "");
    let paths = document["paths"].as_object().unwrap();
    assert!(paths.contains_key("/api/user-skills/{name}/publish"));
    for (path, methods) in paths {
        for method in methods.as_object().unwrap().keys() {
            let target = format!("{} {}", method.to_uppercase(), path.replace(['{', '}'], ""));
            assert_eq!(server.send(&target, std::slice::from_ref(&host), "").0, 401, "{target}");
        }
    }
    for sent in ["Bearer", "Bearer sesam", "Bearer sesame2", "Bearer SESAME", "Basic sesame", "sesame"] {
        let (status, answer) = server.send(PUBLISH, &[host.clone(), format!("Authorization: {sent}")], "");
        assert_eq!((status, &answer["error"]["code"]), (401, &json!("unauthorized")), "{sent}");
    }
    assert_eq!((user.json("log"), user.files("")), before);
    server.token = "sesame".into();
    server.ok(PUBLISH, "");
}

#[test]
fn a_web_page_is_refused_even_with_the_token() {
    let user = with_draft();
    let server = Server::of(&user);
    assert!(server.host.starts_with("127.0.0.1:"));
    let [host, token] = server.headers().try_into().unwrap();
    let local = server.host.replace("127.0.0.1", "localhost");
    for name in
        ["page.example", "localhost.page.example", "127.0.0.1.page.example:80", "localhost:page.example"]
    {
        assert_eq!(server.send(PUBLISH, &[format!("Host: {name}"), token.clone()], "").0, 403, "{name}");
    }
    assert_eq!(server.send(PUBLISH, std::slice::from_ref(&token), "").0, 403);
    for origin in ["https://page.example", "null", "http://127.0.0.1:1"] {
        let (status, answer) =
            server.send(PUBLISH, &[host.clone(), token.clone(), format!("Origin: {origin}")], "");
        assert_eq!((status, &answer["error"]["code"]), (403, &json!("wrong_origin")), "{origin}");
    }
    assert_eq!(user.linked("", "rota"), None);
    assert_eq!(server.send(PUBLISH, &[format!("Host: {local}"), token], "").0, 200);
}

#[test]
fn a_bad_request_gets_a_fitting_status_and_changes_nothing() {
    let user = with_draft();
    user.skill(".claude/skills", "translate", "Is the user's own.", "Mine.");
    let server = Server::of(&user);
    let before = (user.json("log"), user.files(""));
    for body in ["{", "[]", "null", "notes=x", r#"{"note": "x"}"#] {
        server.refuses(400, "invalid_request", PUBLISH, body);
    }
    assert_has(server.refuses(400, "invalid_request", PUBLISH, json!({ "notes": 1 })), &["notes"]);
    for query in ["dryrun=true", "dry_run", "dry_run=1"] {
        server.refuses(400, "invalid_request", &format!("{PUBLISH}?{query}"), "");
    }
    server.refuses(400, "invalid_request", "GET /api/skills/%FF", "");
    server.refuses(404, "unknown_skill", "POST /api/user-skills/nowhere/publish", "");
    server.refuses(404, "no_draft", "POST /api/user-skills/translate/publish", "");
    server.refuses(404, "unknown_project", "GET /api/apps/nowhere", "");
    server.refuses(404, "unknown_route", "POST /api/set_permissions", "");
    server.refuses(405, "wrong_method", "DELETE /api/log", "");
    server.refuses(409, "in_the_way", "POST /api/skills/translate/install", "");
    server.refuses(413, "body_too_large", PUBLISH, json!({ "notes": "x".repeat(4 << 20) }));
    server.refuses(422, "invalid_path", "GET /api/skills/rota/file?path=../../state.db", "");
    assert_eq!((user.json("log"), user.files("")), before);
}

#[test]
fn a_name_that_git_cannot_store_never_blocks_a_draft() {
    let user = with_draft();
    let server = Server::of(&user);
    for path in ["GIT~1", "git~1/config", ".Git. .", ".git:stream", &("deep/".repeat(1000) + "file")] {
        server.refuses(
            422,
            "invalid_path",
            "PUT /api/user-skills/rota/file",
            json!({ "path": path, "text": "" }),
        );
    }
    for file in ["GIT~1", ".git.", ".gitignore"] {
        user.write(user.draft("rota").with_file_name(file), "");
    }
    // Of several at once, one publishes and the others find nothing left to.
    let mut statuses = std::thread::scope(|scope| {
        [(); 4]
            .map(|()| scope.spawn(|| server.send(PUBLISH, &server.headers(), "").0))
            .map(|it| it.join().unwrap())
    });
    statuses.sort();
    assert_eq!(statuses, [200, 409, 409, 409]);
    assert_eq!(server.ok("GET /api/skills/rota", "")["files"], json!([".gitignore", "SKILL.md"]));
}

#[test]
fn it_says_why_it_cannot_start_and_a_signal_ends_it() {
    let user = User::new();
    let servers = [Server::of(&user), Server::of(&user)];
    assert!(servers[0].token.len() >= 32 && servers[0].token != servers[1].token);
    let port = servers[0].host.rsplit(':').next().unwrap();
    assert_eq!(user.refused(&format!("serve --port {port}"))["code"], "port_unavailable");
    let odd_token =
        Ran::of(user.program(SKILLYARD, "serve --port 0").env("SKILLYARD_TOKEN", "two words")).exits(1);
    assert!(odd_token.stderr.contains("SKILLYARD_TOKEN") && !odd_token.stderr.contains("two words"));

    // One that never finishes its request must not keep the server alive.
    let mut stalled = TcpStream::connect(&servers[0].host).unwrap();
    write!(
        stalled,
        "{PUBLISH} HTTP/1.1\r\n{}\r\nContent-Length: 9\r\n\r\n",
        servers[0].headers().join("\r\n")
    )
    .unwrap();
    for (mut server, signal) in servers.into_iter().zip(["TERM", "INT"]) {
        server.ok("GET /api/skills", "");
        Ran::of(&mut user.program("sh", &format!("-c 'kill -{signal} {}'", server.child.id()))).exits(0);
        assert_eq!(server.child.wait().unwrap().code(), Some(0));
    }
}
