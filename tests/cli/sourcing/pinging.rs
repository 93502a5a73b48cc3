//! Telling a server's faults apart.

use super::*;

/// The status and the problem as text. The list must remember the status.
#[track_caller]
fn ping(user: &User) -> (String, String) {
    let ran = user.run("server ping notes --json");
    let server = &ran.document()["servers"][0];
    assert!(!ran.stdout.contains(TOKEN));
    ran.exits(i32::from(server["status"] != "ready"));
    assert_eq!(user.json("server list")["servers"][0]["status"], server["status"]);
    (server["status"].as_str().unwrap().to_owned(), server["problem"].to_string())
}

fn with_fault(user: &User, fault: &str) -> (String, String) {
    script(user, |script| script["fault"] = fault.into());
    ping(user)
}

#[test]
fn of_a_command() {
    let mut user = user();
    user.set("NOTES_TOKEN", TOKEN);
    user.ok(&format!("server add notes --all-tools --connection notes -- {SERVER}"));
    assert_eq!(ping(&user).0, "ready");
    assert_eq!(with_fault(&user, "stateless").0, "ready");

    let (status, problem) = with_fault(&user, "crash");
    assert_eq!(status, "crashed");
    assert_has(problem, &["exit status: 1", "Loading...\\nbad token [hidden]"]);
    assert_has(user.run("server ping").exits(1).stdout, &["crashed", "    bad token [hidden]\n"]);
    assert!(!user.ok("server list").contains("Loading"));

    user.set("SKILLYARD_FETCH_TIMEOUT", "1");
    assert_eq!(with_fault(&user, "silent").0, "timed_out");
    assert_nothing_runs(&user);
    assert_token_is_nowhere(&user);

    user.set("PATH", user.home.join("nowhere"));
    assert_eq!(ping(&user).0, "command_not_found");
    user.set("NOTES_TOKEN", "");
    assert_eq!(ping(&user).0, "connection_missing");
    assert_eq!(user.refused("server ping translate")["code"], "not_a_server");
}

#[test]
fn of_a_url() {
    let mut user = user();
    script(&user, |script| script["token"] = TOKEN.into());
    let (server, url) = Peer::http(&user, "script.json");
    user.set("NOTES_TOKEN", TOKEN);
    let launch = format!("--url '{url}?key={{connection:notes}}' --header 'X-Team: blue' --connection notes");
    user.ok(&format!("server add notes --all-tools {launch}"));
    assert_eq!(noted(&user, "request")[0], format!("/mcp?key={TOKEN} blue"));
    assert_eq!(Peer::relay(&user, "").seen("find")["arguments"]["text"], "é");
    assert_eq!(with_fault(&user, "stateless").0, "ready");
    assert_eq!(with_fault(&user, "forbidden").0, "unauthorized");
    let (status, problem) = with_fault(&user, "page");
    assert_eq!(status, "invalid_answer");
    assert_has(problem, &["does: it sent text/html."]);

    user.write("other.json", "{}");
    let (_other, elsewhere) = Peer::http(&user, "other.json");
    script(&user, |script| script["to"] = elsewhere.into());
    assert_has(with_fault(&user, "moved").1, &["redirects to another server"]);
    assert!(!user.home.join("other.json.log").exists());

    script(&user, |script| script["token"] = "renewed".into());
    assert_eq!(with_fault(&user, "").0, "unauthorized");
    drop(server);
    assert_eq!(ping(&user).0, "unreachable");
    assert_has(user.read(".codex/config.toml"), &["\"NOTES_TOKEN\"]"]);
    assert_token_is_nowhere(&user);
}

#[test]
fn ctrl_c_stops_the_server_too() {
    let user = with_notes();
    script(&user, |script| script["fault"] = "silent".into());
    let started = noted(&user, "pid").len();
    let mut ping = Peer::start(user.program(SKILLYARD, "server ping notes").stderr(Stdio::null()));
    while noted(&user, "pid").len() < started + 2 {
        assert!(ping.child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    Ran::of(&mut user.program("kill", &format!("-INT {}", ping.child.id()))).exits(0);
    assert_eq!(ping.child.wait().unwrap().code(), Some(1));
    assert_nothing_runs(&user);
    assert_eq!(user.json("server list")["servers"][0]["status"], "ready");
}

#[test]
fn of_a_command_whose_folder_has_moved() {
    let user = user();
    for file in ["mcp_server.py", "script.json"] {
        user.write(format!("old/{file}"), user.read(file));
    }
    let in_folder = |folder: &str, command: &str| {
        let mut command = user.program(SKILLYARD, &format!("server {command} -- {SERVER}"));
        Ran::of(command.current_dir(user.home.join(folder))).exits(0);
    };
    in_folder("old", "add notes --all-tools");
    std::fs::rename(user.home.join("old"), user.home.join("new")).unwrap();
    let (status, problem) = ping(&user);
    assert_eq!(status, "folder_missing");
    assert_has(problem, &["old, which is gone", "server update"]);
    in_folder("new", "update notes");
    assert_eq!(ping(&user).0, "ready");
}
