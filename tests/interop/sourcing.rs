//! The reference MCP server as a source, and the real agents reading the entries that were written for it.

use crate::support::*;
use crate::tool;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

const APPROVED: &str = "--tool echo --tool get-sum --tool trigger-long-running-operation";

/// One who has all four agents.
fn user() -> User {
    let mut user = User::new();
    for folder in [".gemini", ".config/opencode"] {
        std::fs::create_dir_all(user.home.join(folder)).unwrap();
    }
    let [node, agents, server] =
        ["rivals/bin", "agents/bin", "mcp/bin"].map(|it| tool(it).display().to_string());
    let ours = Path::new(SKILLYARD).parent().unwrap().display();
    user.set("PATH", format!("{ours}:{node}:{agents}:{server}:/usr/bin:/bin:/usr/sbin:/sbin"));
    user
}

/// Runs a shell script with a loopback of its own and no other network. Nothing outlives it.
fn offline(user: &User, script: &str) -> Command {
    let mut command = user.program("unshare", "--map-root-user --net --pid --mount-proc --kill-child sh -ec");
    command.arg(format!("ip link set lo up\n{script}"));
    command.env("GEMINI_CLI_TRUST_WORKSPACE", "true");
    for name in [
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
        "OPENCODE_DISABLE_AUTOUPDATE",
        "OPENCODE_DISABLE_MODELS_FETCH",
    ] {
        command.env(name, "1");
    }
    command
}

/// With the server's full path, since `agent-sees` sets a PATH of its own.
fn add(user: &User, flags: &str) {
    let server = shell_words::quote(tool("mcp/bin/mcp-server-everything").to_str().unwrap()).into_owned();
    Ran::of(&mut offline(user, &format!("skillyard server add everything {APPROVED} {flags} -- {server}")))
        .exits(0);
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn the_reference_server_is_imported_over_both_transports_and_used_by_the_official_client() {
    let user = user();
    add(&user, "");
    user.write("client.mjs", include_str!("relay_client.mjs"));
    std::os::unix::fs::symlink(tool("mcp/node_modules"), user.home.join("node_modules")).unwrap();
    let script = format!(
        "PORT=3001 mcp-server-everything streamableHttp >http.log 2>&1 &
        until grep -q listening http.log; do kill -0 $!; sleep 0.1; done
        skillyard server add remote {APPROVED} --url http://127.0.0.1:3001/mcp
        skillyard server update remote --list --json >review.json
        node client.mjs everything
        node client.mjs remote
        skillyard server ping
        kill $!; wait $! || true
        ! skillyard server ping remote --json >stopped.json"
    );
    Ran::of(&mut offline(&user, &script)).exits(0);
    let read = |file| serde_json::from_str::<Value>(&user.read(file)).unwrap();
    let review = read("review.json");
    let writes = |name: &str| {
        &review["tools"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["writes"]
    };
    assert_eq!([writes("echo"), writes("toggle-simulated-logging")], [false, true]);
    assert_eq!(user.json("server show remote")["tools"], user.json("server show everything")["tools"]);
    assert_eq!(read("stopped.json")["servers"][0]["status"], "unreachable");
    assert_has(user.read("http.log"), &["session termination"]);
}

/// Codex's listing of servers starts none, but its app server does.
fn tools_of_codex(user: &User) -> Vec<String> {
    let mut command = offline(user, "exec timeout 90 codex app-server");
    let mut codex =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    for message in [
        json!({ "id": 1, "method": "initialize", "params": { "clientInfo": { "name": "test", "version": "1" } } }),
        json!({ "method": "initialized" }),
        json!({ "id": 2, "method": "mcpServerStatus/list", "params": {} }),
    ] {
        writeln!(codex.stdin.as_ref().unwrap(), "{message}").unwrap();
    }
    let lines = BufReader::new(codex.stdout.take().unwrap()).lines();
    let answer =
        lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap()).find(|it| it["id"] == 2);
    codex.kill().unwrap();
    codex.wait().unwrap();
    let mut tools: Vec<_> =
        answer.unwrap()["result"]["data"][0]["tools"].as_object().unwrap().keys().cloned().collect();
    tools.sort();
    tools
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn each_agent_offers_its_model_the_approved_tools_and_no_others() {
    let user = user();
    // With nobody to ask, Gemini CLI offers only the tools of allowed servers.
    user.write(".gemini/settings.json", r#"{ "mcp": { "allowed": ["everything"] } }"#);
    add(&user, "");
    for agent in ["claude", "gemini", "opencode"] {
        let mut command = user.program(Path::new(REPOSITORY).join("scripts/agent-sees"), agent);
        command.arg("--prompt").arg("--bin-dir").arg(tool("agents/bin")).arg("--home").arg(&user.home);
        // Claude Code otherwise goes on while a server is still starting.
        command.args(["--env", "CLAUDE_CODE_MCP_STARTUP_WAIT_MS=60000"]);
        let prompt = Ran::of(&mut command).exits(0).stdout;
        assert!(prompt.contains("_get-sum") && !prompt.contains("get-env"), "{agent}:\n{prompt}");
    }
    assert_eq!(tools_of_codex(&user), ["echo", "get-sum", "trigger-long-running-operation"]);

    // These two write their files anew, which must not make our entries look like the user's.
    Ran::of(&mut offline(&user, "claude mcp add --scope user mine -- true; codex mcp add mine -- true"))
        .exits(0);
    assert_eq!(each(&user.json("disable everything")["entries"], "action"), ["remove"; 4]);
    let listed = Ran::of(&mut offline(&user, "claude mcp list; codex mcp list")).exits(0).stdout;
    assert!(listed.matches("mine").count() == 2 && !listed.contains("everything"), "{listed}");
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn each_agent_reads_a_projects_entry() {
    let user = user();
    user.write(
        ".codex/config.toml",
        format!("[projects.{}]\ntrust_level = 'trusted'\n", json!(user.home.join("app"))),
    );
    add(&user, "--no-global");
    user.project("app");
    user.ok("project add everything --project app --yes");
    // Claude Code asks its user before it starts a project's server.
    for (agent, state) in
        [("claude", "Pending approval"), ("gemini", "- Connected"), ("opencode", "connected")]
    {
        let listed =
            Ran::of(&mut offline(&user, &format!("cd app; timeout 90 {agent} mcp list 2>&1"))).exits(0);
        assert_has(listed.stdout, &["skillyard server relay everything", state]);
    }
    let listed = Ran::of(&mut offline(&user, "cd app; codex mcp list --json")).exits(0).document();
    assert_eq!(listed[0]["transport"]["args"], json!(["server", "relay", "everything"]));
}
