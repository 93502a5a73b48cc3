//! Pasted tokens, and keyrings that are missing, locked or emptied.

use super::accounts::Accounts;
use crate::support::*;
use crate::terminal::Terminal;
use serde_json::{Value, json};
use std::fs;
use std::os::unix::net::UnixListener;

pub const GOOD: &str = "ghp_goodR4nd0mT0kenOfAda7731";
const BAD: &str = "ghp_w1thdrawnT0kenOfAda9920";
const CONNECT: &str = "connect github --server ISSUER/github";

#[test]
fn a_token_is_kept_tested_and_revoked() {
    let accounts = Accounts::with_issuer();
    accounts.paste(&format!("{CONNECT} --dry-run"), GOOD).exits(0);
    assert_eq!((accounts.listed("github"), accounts.ask("entries")), (Value::Null, json!(0)));

    accounts.paste(CONNECT, BAD).exits(0);
    assert_eq!(accounts.ask("requests"), json!([]));
    let refusal = accounts.refused("connections test github");
    assert_eq!(refusal["message"], "GitHub does not accept the token: Bad credentials.");
    assert_eq!(refusal["fixes"][0]["command"], "skillyard connect github");
    assert_eq!(accounts.listed("github")["state"], "expired");

    // The server is remembered.
    accounts.paste("connect GitHub", GOOD).exits(0);
    assert_has(accounts.run("connections test github").exits(0).stdout, &["github works, as ada"]);
    assert_has(accounts.run("connections").stdout, &["● connected", "ada", "system keyring", "GITHUB_TOKEN"]);
    assert_eq!(accounts.ask("entries"), 1);

    assert_eq!(accounts.refused("connections revoke github")["code"], "confirmation_needed");
    accounts.json("connections revoke github --dry-run");
    let mut terminal = Terminal::run(&accounts.user, "connections revoke github");
    terminal.sees("It cannot be undone.");
    terminal.types(&["\r"]);
    terminal.exits(1);
    assert_eq!(accounts.json("connections test github")["verified"], true);

    let revoked = accounts.json("connections revoke github --yes");
    assert_eq!(each(&revoked["warnings"], "code"), ["token_alive"]);
    assert_eq!((accounts.listed("github"), accounts.ask("entries")), (Value::Null, json!(0)));

    let log = &accounts.json("log")["operations"];
    assert_eq!(each(log, "summary")[..2], ["Revoked the connection to GitHub", "Connected GitHub"]);
    assert_eq!(accounts.refused(&format!("undo {}", log[0]["id"]))["code"], "not_undoable");
    assert_eq!(accounts.refused("undo")["code"], "nothing_to_undo");
}

#[test]
fn a_token_may_come_from_a_file_as_people_save_it() {
    let accounts = Accounts::with_issuer();
    accounts.watch_for(GOOD);
    let wide = format!("\u{feff}{GOOD}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [format!("\u{feff} {GOOD}\r\n\r\n").into_bytes(), wide] {
        accounts.finish(accounts.start(CONNECT, input)).exits(0);
        assert_eq!(accounts.json("connections test github")["account"], "ada");
    }
    for input in [String::new(), format!("{GOOD}\nmore"), format!("“{GOOD}”"), GOOD.repeat(1000)] {
        let refusal = accounts.finish(accounts.start("connect github --json", input)).exits(1);
        assert_eq!(refusal.document()["error"]["code"], "invalid_secret");
    }
    for (arguments, code) in [
        ("--test-url http://example.invalid/me".to_owned(), "insecure_url"),
        (format!("--test-url https://ada:{GOOD}@example.invalid/me"), "invalid_url"),
        ("--variable PATH".to_owned(), "invalid_variable"),
        (format!("--variable WIKI={GOOD}"), "invalid_variable"),
        ("--variable GH_TOKEN".to_owned(), "variable_taken"),
        ("--provider gitlab".to_owned(), "unknown_provider"),
    ] {
        let refusal = accounts.paste(&format!("connect wiki {arguments} --json"), GOOD).exits(1);
        assert_eq!(refusal.document()["error"]["code"], code);
    }
    assert_eq!(accounts.json("connections test github")["account"], "ada");

    // The search at the end of each test would find one.
    accounts.user.write("yard/tmp/slip", GOOD);
    assert_eq!(accounts.leaks().len(), 1);
    fs::remove_file(accounts.user.home.join("yard/tmp/slip")).unwrap();
}

#[test]
fn each_home_has_its_own_entries() {
    let mut accounts = Accounts::new();
    accounts.paste("connect wiki", GOOD).exits(0);
    Ran::of(&mut accounts.user.program("cp", "-R yard copy")).exits(0);
    accounts.user.set("SKILLYARD_HOME", "copy");
    assert_eq!(accounts.listed("wiki")["state"], "missing");
    accounts.paste("connect wiki", BAD).exits(0);
    assert_eq!(accounts.ask("entries"), 2);
    accounts.json("connections revoke wiki --yes");

    accounts.user.set("SKILLYARD_HOME", "yard");
    assert_eq!(accounts.json("connections test wiki")["verified"], false);
    accounts.ask("empty");
    assert_eq!(
        accounts.refused("connections test wiki")["message"],
        "The secret of wiki is no longer in the keyring."
    );
    assert_eq!(accounts.listed("wiki")["state"], "expired");
}

#[test]
fn a_locked_keyring_is_named_and_loses_nothing() {
    let mut accounts = Accounts::with_issuer();
    accounts.paste(CONNECT, GOOD).exits(0);
    accounts.ask("lock");
    let refusal = accounts.refused("connections test github");
    assert_eq!(refusal["code"], "keyring_locked");
    assert_has(refusal["hint"].as_str().unwrap(), &["GITHUB_TOKEN"]);
    assert_has(accounts.paste("connect wiki", BAD).exits(1).stderr, &["keyring is locked"]);
    // Before the user is sent to a browser.
    assert_eq!(accounts.refused("connect wiki --server ISSUER --client-id public")["code"], "keyring_locked");
    let refusal = accounts.refused("connections revoke github --yes");
    assert_eq!(refusal["code"], "keyring_locked");
    assert_eq!(each(&accounts.json("connections")["connections"], "state"), ["connected"]);

    accounts.user.set("GITHUB_TOKEN", GOOD);
    assert_eq!(accounts.json("connections test github")["account"], "ada");

    let forget = refusal["fixes"][0]["command"].as_str().unwrap().strip_prefix("skillyard ").unwrap();
    assert_eq!(each(&accounts.json(forget)["warnings"], "code"), ["set_in_environment", "secret_left"]);
    assert_eq!(accounts.listed("github"), Value::Null);
}

#[test]
fn without_a_keyring_secrets_come_from_named_variables() {
    let mut user = User::new();
    for arguments in ["connect my-wiki", "connect my-wiki --client-id public"] {
        let refusal = user.refused(arguments);
        assert_eq!(refusal["code"], "no_keyring");
        assert_eq!(refusal["hint"], "Put the token in the environment variable MY_WIKI_TOKEN.");
    }
    user.set("MY_WIKI_TOKEN", GOOD);
    assert_eq!(user.json("connections test my-wiki")["verified"], false);
    assert_eq!(user.refused("connections revoke my-wiki --yes")["code"], "set_in_environment");

    let named = user.json("connect my-wiki --from-env --variable WIKI_KEY");
    assert_eq!(each(&named["warnings"], "code"), ["variable_unset"]);
    assert_eq!(user.refused("connections test my-wiki")["code"], "connection_missing");
    user.set("WIKI_KEY", GOOD);
    let listed = user.json("connections");
    assert_eq!(
        (&listed["keyring"], &listed["connections"][0]["place"]),
        (&json!(false), &json!("environment"))
    );
    assert!(!listed.to_string().contains(GOOD));

    user.set("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/no-bus", user.home.display()));
    assert_eq!(user.refused("connect github")["code"], "no_keyring");
}

#[test]
fn installing_and_checking_leave_the_keyring_alone() {
    let mut user = User::new();
    let bus = UnixListener::bind(user.home.join("bus")).unwrap();
    bus.set_nonblocking(true).unwrap();
    user.set("XDG_RUNTIME_DIR", user.home.clone());
    for command in ["install translate", "show translate", "install github-triage", "doctor"] {
        user.ok(command);
    }
    assert!(bus.accept().is_err());

    // That is the bus that it would have used.
    let mut asking =
        user.program(SKILLYARD, "connections").stdout(std::process::Stdio::null()).spawn().unwrap();
    bus.set_nonblocking(false).unwrap();
    drop(bus.accept().unwrap());
    assert!(asking.wait().unwrap().success());
}
