//! What an agent gets through the relay.

use super::*;

#[test]
fn only_approved_tools_that_have_not_changed_get_through() {
    let user = with_notes();
    let mut relay = Peer::relay(&user, "");
    assert_eq!(relay.tools(), ["find", "append"]);
    assert_eq!(relay.seen("find")["arguments"], json!({ "text": "é" }));
    assert_eq!(relay.call("wipe")["error"]["code"], -32602);
    assert_eq!(relay.ask("resources/read", json!({ "uri": "file:///notes" }))["error"]["code"], -32601);

    // With no word from the server.
    script(&user, |script| script["tools"][1]["annotations"]["destructiveHint"] = true.into());
    assert_has(relay.call("append")["error"].to_string(), &["skillyard server update notes"]);
    assert_eq!(relay.tools(), ["find"]);
    assert_eq!(user.json("server list")["servers"][0]["status"], "tools_changed");
    user.ok("server update notes --approve");
    relay.seen("append");

    user.ok("disable notes");
    assert_eq!(relay.call("find")["result"]["isError"], true);
    assert_eq!(noted(&user, "call"), ["find", "append"]);
    drop(relay.child.stdin.take());
    assert!(relay.child.wait().unwrap().success());
    assert_nothing_runs(&user);
}

#[test]
fn the_server_gets_its_own_secrets_and_folder_and_no_others() {
    let mut user = user();
    user.set("NOTES_TOKEN", TOKEN);
    user.set("OTHER_TOKEN", "of-another-service");
    user.ok(&format!(
        "server add notes --all-tools --env 'LOGIN=me:{{connection:notes}}' -- {SERVER} {{project}} ~/x"
    ));
    // A project's file of the same name is not what was approved.
    user.write("app/mcp_server.py", "raise SystemExit");
    let mut relay = Peer::relay(&user, "app");
    let seen = relay.seen("find");
    assert_eq!((&seen["env"]["LOGIN"], &seen["env"]["OTHER_TOKEN"]), (&json!("me:[hidden]"), &Value::Null));
    assert_eq!(seen["argv"], json!([user.home.join("app"), user.home.join("x")]));
    assert_eq!(seen["cwd"], json!(user.home));
    drop(relay);
    assert_nothing_runs(&user);
}

#[test]
fn a_projects_pin_holds_its_tools() {
    let user = with_notes();
    user.project("app");
    user.write("app/src/main.rs", "");
    user.ok("project add notes@1 --project app --yes");
    user.ok("server update notes --all-tools --approve");
    assert_eq!(Peer::relay(&user, "app/src").tools(), ["find", "append"]);
    assert_eq!(Peer::relay(&user, "").tools(), ["find", "append", "wipe"]);
    user.ok("global notes off");
    let mut relay = Peer::relay(&user, "");
    assert_eq!(relay.tools(), [""; 0]);
    assert_has(relay.call("find").to_string(), &["no server notes that is enabled"]);
}

#[test]
fn progress_cancelling_and_changes_pass_through_and_a_crash_is_survived() {
    let user = with_notes();
    let mut relay = Peer::relay(&user, "");
    script(&user, |script| script["fault"] = "slow".into());
    let params = json!({ "name": "find", "_meta": { "progressToken": "mine" } });
    relay.send(json!({ "id": 7, "method": "tools/call", "params": params }));
    assert_eq!(relay.next()["params"]["progressToken"], "mine");
    relay.send(json!({ "method": "notifications/cancelled", "params": { "requestId": 7 } }));
    // Which is how the scripted server answers a cancel.
    assert_eq!(relay.next()["method"], "notifications/tools/list_changed");

    script(&user, |script| script["fault"] = "die".into());
    assert_has(relay.call("find")["result"].to_string(), &["stopped before it answered", "\"isError\":true"]);
    script(&user, |script| script["fault"] = Value::Null);
    relay.seen("find");
}

#[test]
#[cfg(target_os = "linux")]
fn a_token_comes_from_the_keyring_and_a_new_one_holds_at_once() {
    let accounts = crate::connections::accounts::Accounts::new();
    let user = &accounts.user;
    // Outside the home, which is searched for the tokens.
    let outside = tempfile::tempdir().unwrap();
    let script = outside.path().join("script.json");
    let accept = |token: &str| {
        std::fs::write(&script, json!({ "tools": [tool("find", json!({}))], "token": token }).to_string())
            .unwrap();
        accounts.paste("connect notes", token).exits(0);
    };
    accept("Zq81xWm4Tn07Lk2v");
    user.write("mcp_server.py", include_str!("../../support/mcp_server.py"));
    let (_server, url) = Peer::http(user, script.to_str().unwrap());
    accounts.json(&format!("server add notes --all-tools --url {url} --connection notes"));
    let mut relay = Peer::relay(user, "");
    relay.seen("find");
    accept("Hy53bRc9Pd26Js8f");
    relay.seen("find");
    assert_eq!(accounts.json("server ping notes")["servers"][0]["status"], "ready");
}
