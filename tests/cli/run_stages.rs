//! `run --all`, with a script that speaks to the run's tools in the agent's place.

use crate::run::{self, latest_run};
use crate::support::*;
use serde_json::{Value, json};

/// Notes its task, and reports what `~/reports.json` has for its stage.
const AGENT: &str = r#"
import json, os, subprocess, sys
home = os.environ["HOME"]
server = subprocess.Popen([sys.argv[1], "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
def ask(method, **params):
    print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())["result"]
ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "t", "version": "1"})
task = ask("tools/call", name="get_task", arguments={})["structuredContent"]
print(task["goal"], *(it["name"] for it in task["assets"]))
ask("tools/call", name="update_task", arguments=json.load(open(f"{home}/reports.json")).get(task["stage"], {}))
subprocess.Popen(["sleep", "1"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)  # Outlives its stage.
"#;

fn run_with(user: &User, options: &str, reports: Value) -> Ran {
    user.write("agent.py", AGENT);
    user.write("reports.json", reports.to_string());
    user.run(&format!(
        "run --project app {options} -- python3 '{}/agent.py' {SKILLYARD}",
        user.home.display()
    ))
}

#[test]
fn all_stages_run_in_order_stop_at_a_failure_and_resume_there() {
    let user = run::user();
    user.write("brief.txt", "Brief.");
    let gathered = json!({ "status": "done", "outputs": { "sources": "a.pdf" } });
    let failing = json!({ "gather": gathered, "write": { "status": "failed" } });
    let stopped = run_with(&user, "--all --input topic=bees --asset brief.txt", failing).exits(1);
    assert_eq!(stopped.stdout, "Find bees in a plain tone. brief.txt\nWrite up a.pdf. brief.txt\n");
    assert_has(stopped.stderr, &["The stage write did not finish", "--resume"]);
    assert_eq!(latest_run(&user)["state"], "failed");
    assert_has(user.ok("log"), &["reported a failure"]);

    assert_eq!(run_with(&user, "--all --resume", json!({})).exits(0).stdout, "Write up a.pdf. brief.txt\n");
    assert_has(run_with(&user, "--all --resume", json!({})).exits(1).stderr, &["stopped halfway"]);

    // A stage that saves nothing this time must not hand on what it saved last time.
    let afresh = run_with(&user, "--all --input topic=ants", json!({})).exits(1);
    assert_has(afresh.stderr, &["gather saved no output called sources, which write needs"]);
    let blocked = run_with(&user, "--all", json!({ "gather": { "status": "blocked" } })).exits(1);
    assert_eq!(blocked.stdout.lines().count(), 1);
}

#[test]
fn a_stage_that_cannot_start_refuses_all_of_them() {
    let user = run::user();
    user.ok("disable translate");
    assert_eq!(run_with(&user, "--all", json!({})).exits(1).stdout, "");
}

#[test]
fn an_unattended_run_needs_its_own_approval_of_these_versions() {
    let user = run::user();
    let publish = |header: &str| {
        let text = format!(
            "---\nname: rota\ndescription: Plans. Use for chores.\naccess: write\n{header}---\nDo.\n"
        );
        user.write(user.draft("rota"), text);
        user.ok("publish rota --approve");
    };
    publish("");
    let unattended = |more: &str| run_with(&user, &format!("--stage gather --unattended {more}"), json!({}));
    assert_has(unattended("--yes").exits(1).stderr, &["rota@2", "skillyard approve --unattended"]);
    user.ok("approve --unattended --project app");
    unattended("").exits(0);
    unattended("").exits(0);
    run_with(&user, "--stage gather --unattended", json!({ "gather": { "status": "failed" } })).exits(1);

    publish("allowed-tools: Bash\n");
    unattended("").exits(1);
    unattended("--approve").exits(0);
    user.ok("approve --unattended --off --project app");
    unattended("").exits(1);
}

#[test]
fn ctrl_c_ends_them_all_although_the_agent_exits_with_zero() {
    let user = run::user();
    run::manifest(&user, |manifest| manifest["stages"][1]["goal"] = json!("Write."));
    let mut running =
        run::Running::start(&user, r#"--all -- sh -c 'trap "exit 0" INT; echo ready; read line'"#);
    Ran::of(&mut user.program("kill", &format!("-INT {}", running.child.id()))).exits(0);
    assert!(!running.child.wait().unwrap().success());
    assert_eq!([&latest_run(&user)["stage"], &latest_run(&user)["state"]], ["gather", "stopped"]);
}
