//! `skillyard run`: what the agent is given. Shell scripts stand in for agents; `make interop` has the real ones.

use crate::support::*;
use serde_json::{Value, json};
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};

/// Prints its arguments, one a line, and each skill of its added folder with the last line of its SKILL.md.
const CLAUDE: &str = r#"printf '%s\n' "$@"; scope=${1#--add-dir=}
show() { for skill in "$scope"/.claude/skills/*; do echo "has ${skill##*/}: $(tail -1 "$skill/SKILL.md")"; done; }
show; echo ready; read line && eval "$line"; true"#;
const LINKED: &str = "ls .agents/skills; echo ready; read line; true";

pub fn manifest(user: &User, change: impl FnOnce(&mut Value)) {
    let mut manifest = serde_json::from_str(&user.read("app/skillyard.json")).unwrap();
    change(&mut manifest);
    user.write("app/skillyard.json", format!("{manifest:#}"));
}

fn program(user: &User, name: &str, script: &str) {
    user.write(format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(user.home.join("bin").join(name), fs::Permissions::from_mode(0o755)).unwrap();
}

fn publish(user: &User, body: &str) -> Value {
    let draft = user.draft("rota");
    user.write(draft, format!("---\nname: rota\ndescription: Plans a rota. Use for chores.\n---\n{body}\n"));
    user.json("publish rota")
}

/// The project `app` has rota 1, which is not global, in the stage `gather`, and translate in the stage `write`.
pub fn user() -> User {
    let mut user = User::new();
    user.set("PATH", format!("{}/bin:/usr/bin:/bin", user.home.display()));
    program(&user, "claude", CLAUDE);
    ["codex", "gemini", "opencode"].iter().for_each(|name| program(&user, name, LINKED));
    user.ok("new rota");
    publish(&user, "First.");
    user.ok("global rota off");
    user.project("app");
    user.ok("project add rota translate --project app");
    manifest(&user, |manifest| {
        manifest["inputs"] = json!(["topic", { "id": "tone", "default": "plain" }]);
        manifest["stages"] = json!([
            { "id": "gather", "goal": "Find {{topic}} in a {{ tone }} tone.", "skills": ["rota"] },
            { "id": "write", "goal": "Write up {{gather.sources}}.", "skills": ["translate"] },
        ]);
    });
    user
}

/// A run whose program has printed `ready`, and waits for a line.
pub struct Running {
    pub child: Child,
    pub printed: String,
}

impl Running {
    pub fn start(user: &User, arguments: &str) -> Self {
        // Whoever started the tests may be ignoring a signal that they send.
        let mut command = user.program("env", "--default-signal");
        command.arg(SKILLYARD).args(shell_words::split(&format!("run --project app {arguments}")).unwrap());
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut output, mut printed) = (BufReader::new(child.stdout.as_mut().unwrap()), String::new());
        while !printed.ends_with("ready\n") {
            assert_ne!(
                output.read_line(&mut printed).unwrap(),
                0,
                "{printed}{:?}",
                child.stderr.take().map(read)
            );
        }
        Self { child, printed }
    }

    /// Gives it that line, and waits for its end.
    pub fn finish(mut self, line: &str) -> Ran {
        writeln!(self.child.stdin.take().unwrap(), "{line}").unwrap();
        let [stdout, stderr] = [self.child.stdout.take().map(read), self.child.stderr.take().map(read)];
        Ran { code: self.child.wait().unwrap().code(), stdout: stdout.unwrap(), stderr: stderr.unwrap() }
    }
}

fn read(stream: impl Read) -> String {
    std::io::read_to_string(stream).unwrap()
}

fn run(user: &User, arguments: &str) -> Ran {
    user.run(&format!("run --project app {arguments}"))
}

#[track_caller]
fn refusal(user: &User, arguments: &str) -> Value {
    let before = user.json("log");
    let error = run(user, &format!("--json {arguments}")).exits(1).document()["error"].clone();
    assert_eq!(user.json("log"), before);
    error
}

pub fn latest_run(user: &User) -> Value {
    let log = user.json("log");
    log["operations"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["run"])
        .find(|run| run.is_object())
        .unwrap()
        .clone()
}

fn option<'a>(printed: &'a str, name: &str) -> Vec<&'a str> {
    printed.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix('=')).collect()
}

fn scope(printed: &str) -> Vec<&str> {
    printed.lines().filter_map(|line| line.strip_prefix("has ")).collect()
}

fn links(user: &User) -> Vec<&'static str> {
    ["rota", "translate"].into_iter().filter(|name| user.linked("app", name).is_some()).collect()
}

fn leftovers(user: &User) -> usize {
    ["yard/runs", "app/.skillyard"].iter().flat_map(|it| fs::read_dir(user.home.join(it))).flatten().count()
}

#[test]
fn claude_code_runs_two_stages_at_once_and_the_links_stay() {
    let user = user();
    user.ok("stage use write --project app");
    user.commit("app");
    let before = user.files("app");
    let gather = Running::start(&user, "--stage gather -- claude");
    let write = Running::start(&user, "-- claude");
    assert_eq!(scope(&gather.printed), ["rota: First."]);
    assert_eq!(option(&gather.printed, "--settings"), [r#"{"skillOverrides":{"translate":"off"}}"#]);
    assert_eq!(option(&write.printed, "--settings"), [r#"{"skillOverrides":{"rota":"off"}}"#]);
    assert_eq!((links(&user), leftovers(&user)), (vec!["translate"], 4));
    assert_eq!(Ran::of(&mut user.program("git", "-C app --no-optional-locks status --porcelain")).stdout, "");
    let running = latest_run(&user);
    assert_eq!((&running["state"], &running["stage"]), (&json!("running"), &json!("write")));
    write.finish("").exits(0);

    let ended = gather.finish(r#"echo Mine > "$scope/notes.md"; exit 3"#).exits(3);
    let kept = ended.stderr.split("They are now in ").nth(1).unwrap().trim_end().trim_end_matches('.');
    assert_eq!((user.read(format!("{kept}/notes.md")).as_str(), leftovers(&user)), ("Mine\n", 0));
    assert_has(
        user.ok("log"),
        &["Ran Claude Code in app, stage gather: failed with status 3 after", "rota@1"],
    );
    assert!(user.files("app") == before);
    assert_has(user.ok("undo"), &["app now uses only"]);

    // A stage leaves unmanaged and global skills alone.
    user.ok("stage use gather --project app");
    user.skill("app/.claude/skills", "translate", "Is not managed.", "Mine.");
    assert!(option(&run(&user, "-- claude").exits(0).stdout, "--settings").is_empty());
    fs::remove_dir_all(user.home.join("app/.claude/skills/translate")).unwrap();
    user.ok("global translate on");
    assert!(option(&run(&user, "--stage gather -- claude").exits(0).stdout, "--settings").is_empty());
}

#[test]
fn a_pin_holds_against_a_global_skill() {
    let user = user();
    user.ok("pin rota@1 --project app");
    publish(&user, "Second.");
    user.ok("global rota on");
    let ran = run(&user, "--stage gather -- claude").exits(0);
    assert_eq!(scope(&ran.stdout), ["rota@1: First."]);
    assert_has(&ran.stdout, &[r#""rota":"off""#]);
    assert!(
        ran.stderr.contains("lists its own as rota@1") && !ran.stderr.contains("left files"),
        "{}",
        ran.stderr
    );
    assert_eq!(latest_run(&user)["skills"][0]["version"], "1");

    user.write(".config/opencode/opencode.json", "{}");
    for agent in ["codex", "opencode", "gemini"] {
        run(&user, &format!("--stage gather -- {agent}")).exits(0);
    }

    user.ok("global rota off");
    for folder in [".claude/skills", ".agents/skills"] {
        user.skill(folder, "rota", "Is not managed.", "Theirs.");
    }
    assert_eq!(scope(&run(&user, "--stage gather -- claude").exits(0).stdout), ["rota@1: First."]);
    run(&user, "--stage gather -- codex").exits(0);
    assert_has(user.read(".codex/config.toml"), &[".agents/skills/rota/SKILL.md"]);
}

#[test]
fn versions_hold_still_under_claude_code() {
    let user = user();
    user.ok("global rota on");
    let first = Running::start(&user, "--stage gather -- claude");
    assert!(each(&publish(&user, "Second.")["warnings"], "code").contains(&"held_by_run"));
    for place in ["", "app"] {
        assert_has(user.linked(place, "rota").unwrap(), &["First."]);
    }
    assert_eq!(scope(&run(&user, "--stage gather -- claude").exits(0).stdout), ["rota@2: Second."]);
    assert_has(refusal(&user, "--stage gather -- codex").to_string(), &["held_by_run"]);
    assert_eq!(scope(&first.finish("show").exits(0).stdout), ["rota: First."]);
    for place in ["", "app"] {
        assert_has(user.linked(place, "rota").unwrap(), &["Second."]);
    }
}

#[test]
fn the_users_own_options_of_claude_code_keep_their_effect() {
    let user = user();
    let inline =
        r#"--add-dir a b --settings '{"model":"opus"}' --mcp-config m.json -- '--settings=a prompt'"#;
    let printed = run(&user, &format!("--stage gather -- claude {inline}")).exits(0).stdout;
    let merged = r#"--settings={"model":"opus","skillOverrides":{"translate":"off"}}"#;
    assert_has(
        printed,
        &[&format!("\n{merged}\n--add-dir\na\nb\n--mcp-config\nm.json\n--\n--settings=a prompt\n")],
    );

    let file = "\u{feff}{\r\n// Mine\r\n\"env\": {\"KEY\": \"k-123\"}, \"permissions\": {\"deny\": [\"Read(/keys/**)\", \"Read(//etc)\"]}}";
    user.write("app/mine.json", file);
    let running = Running::start(&user, "--stage gather -- claude --settings=mine.json");
    let [copy] = option(&running.printed, "--settings")[..] else { panic!("{}", running.printed) };
    let expected = json!({
        "env": { "KEY": "k-123" },
        "permissions": { "deny": [format!("Read(/{}/app/keys/**)", user.home.display()), "Read(//etc)"] },
        "skillOverrides": { "translate": "off" },
    });
    assert_eq!(serde_json::from_str::<Value>(&user.read(copy)).unwrap(), expected);
    running.finish("");
    assert_eq!(user.read("app/mine.json"), file);

    assert!(run(&user, "--stage gather -- claude mcp list").exits(0).stdout.starts_with("mcp\nlist\n"));
    assert_has(run(&user, "-- claude --bare").exits(0).stderr, &["lists no skills"]);
    for option in ["--setting-sources user", "--safe-mode", "--bg"] {
        assert_eq!(refusal(&user, &format!("-- claude {option}"))["code"], "agent_option");
    }
    for settings in ["missing.json", "'{\"a\"'", "'{\"skillOverrides\": 1}'"] {
        let error = refusal(&user, &format!("--stage gather -- claude --settings {settings}"));
        assert_eq!(error["code"], "invalid_settings");
    }
}

#[test]
fn other_agents_get_the_relinked_folder_and_one_stage_at_a_time() {
    let user = user();
    user.ok("stage use write --project app");
    let first = Running::start(&user, "--stage gather -- codex");
    let second = Running::start(&user, "--stage gather -- gemini");
    assert_eq!(first.printed, "rota\nready\n");
    for arguments in ["--stage write -- codex", "-- true"] {
        assert_eq!(refusal(&user, arguments)["code"], "stage_busy");
    }
    assert_has(run(&user, "-- claude").exits(0).stdout, &["has translate:"]);
    first.finish("").exits(0);
    assert_eq!(links(&user), ["rota"]);
    second.finish("").exits(0);
    assert_eq!(links(&user), ["translate"]);

    let running = Running::start(&user, "--stage gather -- codex");
    assert_has(user.run("stage clear --project app").exits(0).stderr, &["the folders change when run"]);
    assert_eq!(links(&user), ["rota"]);
    running.finish("").exits(0);
    assert_eq!(links(&user), ["rota", "translate"]);
}

#[test]
fn a_run_that_is_killed_is_put_away_by_the_next_write() {
    let user = user();
    for agent in ["claude", "codex"] {
        let mut running = Running::start(&user, &format!("--stage gather -- {agent}"));
        let _input = running.child.stdin.take();
        running.child.kill().unwrap();
        running.child.wait().unwrap();
        #[cfg(target_os = "linux")]
        assert_eq!(running.child.stdout.take().map(read).unwrap(), "", "the agent is ended with it");
        assert_eq!(latest_run(&user)["state"], "lost");
    }
    assert_eq!((links(&user), leftovers(&user)), (vec!["rota"], 1));
    user.ok("install pdf-extract");
    assert_eq!((links(&user), leftovers(&user)), (vec!["rota", "translate"], 0));
    assert_eq!(latest_run(&user)["state"], "lost");
}

#[test]
fn only_declared_connections_are_handed_over_and_no_secret_is_kept() {
    const SECRETS: [&str; 3] = ["github-secret-1", "slack-secret-2", "argument-secret-3"];
    let mut user = user();
    manifest(&user, |manifest| manifest["resources"]["connects"] = json!(["github"]));
    assert_eq!(refusal(&user, "-- true")["code"], "connection_missing");
    user.set("GITHUB_TOKEN", SECRETS[0]);
    user.set("SLACK_TOKEN", SECRETS[1]);
    user.set("OTHER", "kept");
    let script = format!(
        "--input topic={} --input tone={} -- sh -c 'echo $GITHUB_TOKEN,$SLACK_TOKEN,$OTHER' {}",
        SECRETS[0], SECRETS[1], SECRETS[2]
    );
    let ran = run(&user, &script).exits(0);
    assert_eq!(ran.stdout, format!("{},,kept\n", SECRETS[0]));
    assert_eq!(latest_run(&user)["connections"], json!(["github"]));

    let before = (user.json("log"), user.files(""));
    let dry = format!("--stage gather --dry-run -- codex {} {}", SECRETS[0], SECRETS[1]);
    let plan = run(&user, &format!("--json {dry}")).exits(0).document();
    assert_has(plan["variables"].to_string(), &["GITHUB_TOKEN"]);
    assert_eq!((&plan["withheld"], each(&plan["skills"], "name")), (&json!(["SLACK_TOKEN"]), vec!["rota"]));
    let shown = [ran.stderr, plan.to_string(), run(&user, &dry).exits(0).stdout].concat();
    assert!((user.json("log"), user.files("")) == before, "the dry run changed something");
    let stored = walkdir::WalkDir::new(user.home.join("yard")).into_iter().flatten();
    let stored: Vec<u8> = stored.flat_map(|entry| fs::read(entry.path()).unwrap_or_default()).collect();
    let everything = shown + &String::from_utf8_lossy(&stored);
    assert_eq!(SECRETS.map(|secret| everything.contains(secret)), [false; 3]);
}

#[test]
fn a_run_is_refused_while_a_version_waits_for_approval() {
    let user = user();
    user.skill("theirs", "mailer", "Sends mail.", "Reads.");
    user.ok("add theirs");
    user.ok("project add mailer --project app");
    user.skill("theirs", "mailer", "Sends mail.\naccess: write", "Sends.");
    user.ok("update");
    let version = user.json("show mailer")["version"].as_str().unwrap().to_owned();
    manifest(&user, |it| {
        it["resources"]["skills"] = json!(["rota", "translate", format!("mailer@{version}")])
    });
    for agent in ["claude", "codex"] {
        assert_eq!(refusal(&user, &format!("-- {agent}"))["code"], "needs_approval");
    }
    run(&user, "--stage gather -- claude").exits(0);
    user.ok("approve mailer --project app --yes");
    assert_has(run(&user, "-- claude").exits(0).stdout, &["has mailer", ": Sends."]);
}

#[test]
fn a_stage_decides_which_mcp_servers_the_agent_has() {
    let user = user();
    user.write("notes.json", r#"{"tools": [{"name": "find", "inputSchema": {"type": "object"}}]}"#);
    let server =
        format!("python3 {REPOSITORY}/tests/support/mcp_server.py {}/notes.json", user.home.display());
    user.ok(&format!("server add notes --no-global --all-tools -- {server}"));
    user.ok("project add notes --project app --yes");
    manifest(&user, |manifest| manifest["stages"][0]["skills"] = json!(["notes"]));
    assert_has(run(&user, "--stage gather -- claude").exits(0).stdout, &[r#""server","relay","notes@1""#]);
    let without = run(&user, "--stage write -- claude").exits(0).stdout;
    assert!(option(&without, "--disallowedTools") == ["mcp__notes"] && !without.contains("relay"));

    let running = Running::start(&user, "--stage write -- codex");
    assert_has(user.read("app/.codex/config.toml"), &["[mcp_servers.notes]"]);
    let mut relay = crate::sourcing::Peer::relay(&user, "app");
    assert_eq!(relay.tools(), [""; 0]);
    running.finish("").exits(0);
    assert_eq!(relay.tools(), ["find"]);
}

#[test]
fn a_run_is_refused_with_its_reasons() {
    let user = user();
    user.write("big.bin", vec![0; (10 << 20) + 1]);
    for (arguments, code) in [
        ("--stage nowhere -- claude", "unknown_stage"),
        ("--input colour=red -- claude", "unknown_input"),
        ("--asset missing.txt -- claude", "invalid_asset"),
        ("--asset app -- claude", "invalid_asset"),
        ("--asset big.bin -- claude", "asset_too_large"),
        ("-- no-such-agent", "program_not_found"),
    ] {
        assert_eq!(refusal(&user, arguments)["code"], code);
    }
    for arguments in ["", "claude", "--input topic -- claude"] {
        run(&user, arguments).exits(2);
    }
    user.ok("agents assign translate claude-code");
    assert_eq!(refusal(&user, "--stage write -- codex")["code"], "not_for_agent");
    user.ok("disable translate");
    assert_eq!(refusal(&user, "--stage write -- claude")["code"], "disabled");
    run(&user, "--stage gather -- claude").exits(0);
    manifest(&user, |manifest| manifest["resources"]["skills"] = json!(["rota@7", "translate"]));
    assert_eq!(each(&refusal(&user, "-- claude")["details"], "code"), ["unknown_version", "disabled"]);
    manifest(&user, |manifest| manifest["resources"]["skills"] = json!([]));
    assert_eq!(refusal(&user, "--stage gather -- claude")["code"], "undeclared_in_stage");

    user.write("bin/claude", "#!/no/such/shell\n");
    assert_has(run(&user, "-- claude").exits(1).stderr, &["could not be started"]);
    assert_eq!((&latest_run(&user)["state"], leftovers(&user)), (&json!("failed"), 0));
}
