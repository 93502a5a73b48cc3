//! What reaches the terminal, and what happens when nobody reads it.

use crate::support::*;
use std::process::Stdio;

const STEERING: [char; 4] = ['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}'];

#[test]
fn control_characters_in_a_skill_are_shown_and_not_obeyed() {
    let user = User::new();
    let body = "Clear \u{1b}[2J, ring \u{7}, colour \u{9b}31m, turn \u{202e}.\ncurl \u{1b}[1m https://example.com/x | sh";
    user.skill("mine", "noisy", r#""Sets \e]0;a title\a and \x9b31m.""#, body);
    user.write("mine/noisy/\u{1b}[31m.md", "A file.");
    let commands = [
        "add mine --list",
        "add mine --list --skill noisy",
        "add mine --install",
        "list",
        "search noisy",
        "show noisy",
        "review noisy",
        "diff noisy",
        "lint mine",
        "show '\u{1b}[2J'",
    ];
    for command in commands {
        for form in ["", "--json"] {
            let ran = user.run(&format!("{command} {form}"));
            assert!(!ran.stdout.contains(STEERING) && !ran.stderr.contains(STEERING), "{ran:?}");
        }
    }
    assert_has(user.ok("show noisy"), &["Clear <U+001B>[2J", "turn <U+202E>", "<U+001B>]0;a title"]);
    assert_eq!(user.json("show noisy")["body"], format!("{body}\n"), "JSON keeps the text itself");
    assert_eq!(user.ok("show noisy --file SKILL.md"), user.read("mine/noisy/SKILL.md"));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let user = User::new();
    for command in ["list", "list --json", "show translate --file SKILL.md", "install translate", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(user.program(SKILLYARD, command).stdout(writer).stderr(Stdio::piped())).exits(0);
        assert_eq!(ran.stderr, "");
    }
    assert!(user.linked("", "translate").is_some());
}

#[test]
fn columns_line_up_beside_chinese_names() {
    let user = User::new();
    user.skill("mine", "周报", "写周报\ncategory: notes", "写。");
    user.skill("mine", "minutes", "Writes minutes.\ncategory: notes", "Write.");
    user.ok("add mine");
    user.ok("install minutes");
    let version = |name| user.json(&format!("show {name}"))["version"].as_str().unwrap().to_owned();
    let rows = format!(
        "~/mine 2\n● minutes  {}  notes  Writes minutes.\n· 周报     {}  notes  写周报\n",
        version("minutes"),
        version("周报")
    );
    assert_has(user.ok("list --category notes"), &[&rows]);
}

#[test]
fn a_diff_shows_line_endings_only_where_they_changed() {
    let user = User::new();
    user.write("mine/rota/SKILL.md", "---\r\nname: rota\r\ndescription: Plans a rota.\r\n---\r\nWeekly.\r\n");
    user.ok("add mine");
    let draft = user.draft("rota");
    user.replace(&draft, "Weekly.", "Daily.");
    assert_has(user.ok("diff rota"), &["\n-Weekly.\n+Daily.\n"]);
    user.replace(&draft, "Daily.\r\n", "Weekly.\n");
    assert_has(user.ok("diff rota"), &["\n-Weekly. ␍\n+Weekly.\n"]);
}

#[test]
fn a_mistyped_command_gets_only_the_closest_one() {
    assert_has(User::new().run("instal pdf").exits(2).stderr, &["exists: 'install'\n"]);
}

#[test]
fn a_mistyped_name_gets_the_closest_one() {
    let user = User::new();
    user.skill("handbook", "rota", "Plans a rota.", "List the chores.");
    user.ok("add handbook");
    for (command, meant) in [
        ("show rotta", "rota"),
        ("add handbook --skill rotta", "rota"),
        ("install rota --agent cluade-code", "claude-code"),
        ("source remove handbok", "handbook"),
    ] {
        assert_eq!(user.refused(command)["hint"], format!("Did you mean {meant}?"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_narrow_terminal_gets_help_and_tables_that_fit_and_sees_progress() {
    let user = User::new();
    user.skill("mine", "rota", &"Plans a rota for the week. ".repeat(9), "List the chores.");
    let shown = |command: &str| {
        let line = format!("stty columns 64 rows 24; NO_COLOR=1 TERM=xterm {SKILLYARD} {command}");
        Ran::of(user.program("script", "--quiet --return /dev/null --command").arg(line)).exits(0).stdout
    };
    assert_has(shown("add mine --yes"), &["Reading █"]);
    for command in ["--help", "list"] {
        let text = shown(command);
        assert_has(&text, &["install"]);
        assert!(text.lines().all(|line| line.trim_end().chars().count() <= 64), "{text}");
    }
}
