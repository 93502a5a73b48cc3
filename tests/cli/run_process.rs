//! `skillyard run`: arguments, streams, signals, the terminal and the end pass through.

use crate::run::{Running, latest_run, user};
use crate::support::*;
use rexpect::session::{PtySession, spawn_command};
use serde_json::json;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;

/// Only so that a fault fails the test instead of hanging it.
const PATIENCE_MS: u64 = 60_000;

/// An interactive shell with job control, on a real pseudo-terminal, in the project.
fn shell(user: &User) -> PtySession {
    // Tests that are started in the background inherit an ignored Ctrl-C, and would pass that on.
    let mut command = user.program("env", "--default-signal bash --norc --noprofile --noediting -i");
    command.current_dir(user.home.join("app")).env("PS1", "prompt> ").env("S", SKILLYARD);
    let mut shell = spawn_command(command, Some(PATIENCE_MS)).unwrap();
    // It ignores the TERM that is sent when it is dropped.
    shell.process_mut().set_kill_timeout(Some(0));
    shell.exp_string("prompt> ").unwrap();
    shell
}

fn send(user: &User, signal: &str, process: impl ToString) -> bool {
    Ran::of(&mut user.program("sh", &format!("-c 'kill -{signal} {}'", process.to_string()))).code == Some(0)
}

#[test]
fn arguments_streams_and_the_exit_status() {
    let user = user();
    let mut command = user.program(SKILLYARD, "run --project app -- printf [%s] '' 'a b' --json -- '$HOME'");
    let output = command.arg(OsStr::from_bytes(b"\xff")).output().unwrap();
    assert_eq!(output.stdout, b"[][a b][--json][--][$HOME][\xff]");
    assert_has(String::from_utf8(output.stderr).unwrap(), &["printf in app, with rota@1, translate@"]);

    let ran =
        Running::start(&user, "--json -- sh -c 'echo ready; cat; pwd; exit 42'").finish("typed").exits(42);
    assert_eq!(ran.stdout, format!("typed\n{}/app\n", user.home.display()));
    assert_eq!(serde_json::from_str::<serde_json::Value>(&ran.stderr).unwrap()["run"]["exit_code"], 42);

    user.write("app/src/here.txt", "Here.");
    let below =
        Ran::of(user.program(SKILLYARD, "run -- cat here.txt").current_dir(user.home.join("app/src")));
    assert_eq!(below.exits(0).stdout, "Here.");
}

#[test]
fn signals_reach_the_child_and_its_death_is_ours() {
    let user = user();
    for (name, number) in [("TERM", 15), ("HUP", 1), ("USR1", 10)] {
        let mut running = Running::start(&user, "--stage gather -- sh -c 'echo ready; read line'");
        let _input = running.child.stdin.take();
        send(&user, name, running.child.id());
        assert_eq!(running.child.wait().unwrap().signal(), Some(number));
        assert_eq!(
            (&latest_run(&user)["state"], &latest_run(&user)["signal"]),
            (&json!("stopped"), &json!(number))
        );
        assert!(user.linked("app", "translate").is_some());
    }
    let mut running =
        Running::start(&user, r#"-- sh -c 'trap "exit 7" TERM; echo ready; while :; do sleep 0.05; done'"#);
    send(&user, "TERM", running.child.id());
    assert_eq!(running.child.wait().unwrap().code(), Some(7));
    assert_eq!(
        user.program(SKILLYARD, "run --project app -- sh -c 'kill -KILL $$'")
            .output()
            .unwrap()
            .status
            .signal(),
        Some(9)
    );

    let script = format!("{SKILLYARD} run --project app -- sh -c 'kill -HUP $$ $PPID; echo alive'");
    assert_eq!(Ran::of(&mut user.program("nohup", &script)).exits(0).stdout, "alive\n");
}

#[test]
fn the_terminal_is_the_childs() {
    let user = user();
    let script = r#"
import os, signal, sys
seen = []
signal.signal(signal.SIGINT, lambda *_: (seen.append(1), os.write(1, b"interrupted\n")))
signal.signal(signal.SIGWINCH, lambda *_: os.write(1, b"columns %d\n" % os.get_terminal_size().columns))
print("terminal", all(map(os.isatty, range(3))))
for line in sys.stdin:
    if line == "resize\n": os.system("stty columns 91")
    if line == "stop\n": os.kill(os.getpid(), signal.SIGSTOP)
    print("interrupts", len(seen))
"#;
    user.write("app/agent.py", script);
    let mut shell = shell(&user);
    let mut step = |keys: &str, expected: &str| {
        shell.send(keys).and_then(|_| shell.flush()).unwrap();
        shell.exp_string(expected).unwrap()
    };
    step("$S run -- python3 agent.py\n", "terminal True");
    step("\x03", "interrupted");
    step("resize\n", "columns 91");
    step("", "interrupts 1");
    for stop in ["\x1a", "stop\n"] {
        step(stop, "Stopped");
        step("", "prompt> ");
        step("fg\n", "agent.py");
        step("count\n", "interrupts 1");
    }
    step("\x04", "prompt> ");
    // A shell ends its loop only if the command died of the signal.
    step("for n in 1 2; do $S run -- sh -c 'echo turn$0; exec cat' $n; done\n", "turn1");
    assert!(!step("\x03", "prompt> ").contains("turn2"));
    assert_eq!(latest_run(&user)["signal"], 2);
}

#[test]
#[cfg(target_os = "linux")]
fn the_time_limit_ends_children_too_and_leaves_the_terminal_usable() {
    let user = user();
    crate::run::manifest(&user, |manifest| manifest["stages"][0]["timeout_ms"] = json!(3000));
    let script = r#"
stty raw -echo
(setsid sh -c 'trap "" TERM; echo $$ > stubborn; exec sleep 300' &)
sh -c 'trap "echo > asked; exit" TERM; while :; do sleep 0.05; done' &
wait
"#;
    user.write("app/agent.sh", script);
    let mut shell = shell(&user);
    // Inside a script, no shell mends the terminal for us.
    let line = r#"sh -c 'before=$(stty -g); $S run --stage gather -- sh agent.sh; echo status $?; [ $before = $(stty -g) ] && echo usable'"#;
    shell.send_line(line).unwrap();
    assert_has(shell.exp_string("prompt> ").unwrap(), &["the stage's 3 s were up", "status 124", "usable\r"]);
    assert!(user.home.join("app/asked").exists());
    assert!(!send(&user, "0", user.read("app/stubborn").trim()));
    assert_eq!(latest_run(&user)["state"], "timed_out");
}
