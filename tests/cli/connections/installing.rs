//! Putting a skill to use asks for the connections that it lacks.

use super::accounts::Accounts;
use super::tokens::GOOD;
use crate::support::*;
use crate::terminal::Terminal;
use serde_json::{Value, json};

fn write_skills(user: &User) {
    user.skill("mine", "pages", "Reads pages.\nconnects: [Wiki, calendar]", "Read.");
    user.skill("mine", "notes", "Takes notes.\nmetadata:\n  connects: wiki", "Write.");
}

fn missing(problems: &Value) -> Vec<&str> {
    let missing = problems.as_array().unwrap().iter().filter(|it| it["code"] == "connection_missing");
    missing.map(|problem| problem["message"].as_str().unwrap()).collect()
}

#[test]
fn without_a_terminal_each_missing_connection_is_one_warning() {
    let mut user = User::new();
    user.set("CALENDAR_TOKEN", GOOD);
    write_skills(&user);
    let both = ["wiki is not connected, and is needed by notes, pages."];
    let one = ["wiki is not connected, and is needed by notes."];
    let warnings = user.json("add mine --install")["warnings"].clone();
    assert_eq!(missing(&warnings), both);
    assert_has(warnings.to_string(), &["WIKI_TOKEN"]);
    // Without a keyring, that command could only fail.
    assert!(
        !warnings.to_string().contains("skillyard connect")
            && !user.ok("doctor").contains("skillyard connect")
    );
    assert!(user.linked("", "notes").is_some());
    assert_eq!(missing(&user.json("doctor")["problems"]), both);
    assert_has(user.ok("show pages"), &["calendar (connected), wiki (not connected)"]);

    user.project("app");
    for (command, warns) in [
        ("install translate", false),
        ("agents copies codex on", false),
        ("disable notes", false),
        ("enable notes --dry-run", true),
        ("enable notes", true),
        ("uninstall notes", false),
        ("install notes --no-global", true),
        ("project add notes --project app", true),
    ] {
        assert_eq!(missing(&user.json(command)["warnings"]), one[..usize::from(warns)], "{command}");
    }
    let declared = user.json("project connect mail --project app");
    assert_eq!(missing(&declared["warnings"]), ["mail is not connected, and is needed by app."]);
    let listed = user.json("connections")["connections"].clone();
    assert_eq!(each(&listed, "name"), ["calendar", "mail", "wiki"]);
    assert_eq!(listed[2]["skills"], json!(["notes", "pages"]));
    assert_eq!([&listed[1]["projects"], &listed[2]["projects"]], [&json!([user.home.join("app")]); 2]);
}

#[test]
fn a_terminal_asks_once_for_each_and_declining_still_installs() {
    let accounts = Accounts::new();
    let user = &accounts.user;
    write_skills(user);
    user.ok("add mine");
    accounts.watch_for(GOOD);
    let mut terminal = Terminal::run(user, "install notes pages");
    terminal.sees("Connect calendar now?");
    terminal.types(&["n"]);
    terminal.sees("Connect wiki now?");
    terminal.types(&["y"]);
    terminal.sees("Token for wiki");
    terminal.types(&[GOOD, "\r"]);
    let rest = terminal.exits(0);
    accounts.saw(&rest);
    assert_has(rest, &["Connected wiki"]);
    assert!(user.linked("", "pages").is_some());
    assert_eq!(each(&accounts.json("connections")["connections"], "state"), ["missing", "connected"]);

    // Undoing the install leaves the connection, and its secret.
    user.ok("undo");
    assert_eq!(accounts.json("connections test wiki")["name"], "wiki");
    Terminal::run(user, "install notes").exits(0);
    Terminal::run(user, "install pages --yes").exits(0);
}
