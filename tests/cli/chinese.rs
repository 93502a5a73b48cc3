//! The command line in Simplified Chinese.

use crate::support::*;
use crate::terminal::Terminal;
use regex::Regex;
use std::sync::LazyLock;

fn chinese_user() -> User {
    let mut user = User::new();
    user.set("LANG", "zh_CN.UTF-8");
    user
}

/// The lines that have two English words in a row, or a capitalised one, outside commands and names.
fn english_in(text: &str) -> Vec<&str> {
    static NO_PROSE: LazyLock<Regex> = LazyLock::new(|| {
        let names = "Claude Code|Codex|Gemini|Skillyard|Hugging Face|Slack|Schema|Streamable|Bearer|Web";
        Regex::new(&format!(r"`[^`]*`|skillyard( [ -~]+|$)|[!-~]*[-/_.@][!-~]+|{names}")).unwrap()
    });
    static PROSE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b[a-z]{2,} [a-z]{2,}\b|\b[A-Z][a-z]+\b").unwrap());
    text.lines().filter(|line| PROSE.is_match(&NO_PROSE.replace_all(line, "·"))).collect()
}

/// Runs commands with their exit statuses, and gives all that they print.
fn transcript(user: &User, commands: &[(&str, i32)]) -> String {
    let printed = commands.iter().map(|(command, status)| {
        let ran = user.run(command).exits(*status);
        let text = ran.stdout + &ran.stderr;
        assert!(text.contains(|it| ('一'..='龥').contains(&it)), "{command}: {text}");
        text
    });
    printed.collect()
}

#[test]
fn everyday_commands_leave_no_english() {
    let user = chinese_user();
    user.skill("上游", "rota", "安排值日表。当需要分配家务时使用。", "每周一次。");
    user.skill("上游", "notes", "记录会议。当开会时使用。", "简明扼要。");
    user.skill(".claude/skills", "charts", "绘制图表。当需要配图时使用。", "朴素。");
    user.write("app/README.md", "");
    let mut text = transcript(
        &user,
        &[
            ("add 上游 --list", 0),
            ("add 上游", 0),
            ("install rota notes --dry-run", 0),
            ("install rota notes", 0),
            ("status", 0),
            ("adopt --list", 0),
            ("adopt --all", 0),
            ("list --tag 家务", 0),
            ("tag rota 家务", 0),
            ("list --tag 家务", 0),
            ("show rota", 0),
            ("review rota", 0),
            ("why rota --agent codex", 0),
            ("match 安排值日表", 0),
            ("disable notes", 0),
            ("undo", 0),
            ("undo", 0),
            ("project init --project app", 0),
            ("project add rota --project app", 0),
            ("project check --project app", 0),
            ("stage set gather --skills rota --project app", 0),
            ("stage list --project app", 0),
            ("new plans --description 制定计划。当需要计划时使用。", 0),
            ("mcp allow install edit", 0),
        ],
    );
    user.replace(".claude/skills/rota/SKILL.md", "每周", "每天");
    user.replace("上游/notes/SKILL.md", "简明", "务必简明");
    text += &transcript(
        &user,
        &[
            ("changes", 0),
            ("changes rota", 0),
            ("publish rota --notes 更勤 --dry-run", 0),
            ("publish rota --notes 更勤", 0),
            ("pin rota@1 --global", 0),
            ("update --check", 0),
            ("update", 0),
            ("usage", 0),
            ("remote", 0),
            ("team", 0),
            ("doctor", 0),
            ("log --limit 100", 0),
        ],
    );
    assert_eq!(english_in(&text), [""; 0], "{text}");
}

#[test]
fn mistakes_leave_no_english() {
    let user = chinese_user();
    user.write("broken/SKILL.md", "---\nname: broken\n---\n正文\n");
    let refused = [
        "install nothing",
        "show translate@9",
        "pin translate@1",
        "publish translate",
        "update translate --check",
        "lint ./broken",
        "undo 99",
        "agents use nobody",
    ];
    let wrong = [
        "instal",
        "install",
        "list --instaled",
        "list --access all",
        "list --category",
        "log --limit many",
        "usage --days 0",
        "usage --on --off",
        "usage --on --on",
        "pin translate",
        "project",
        "conflicts translate --ask codex",
    ];
    let text = transcript(&user, &refused.map(|it| (it, 1))) + &transcript(&user, &wrong.map(|it| (it, 2)));
    assert_eq!(english_in(&text), [""; 0], "{text}");
}

#[test]
fn the_help_of_every_command_leaves_no_english() {
    let user = chinese_user();
    let mut text = user.ok("--help") + &user.ok("new -h") + &user.ok("help install");
    for command in skillyard_cli::command().get_subcommands() {
        let name = command.get_name();
        text += &user.ok(&format!("{name} --help"));
        for action in command.get_subcommands() {
            text += &user.ok(&format!("{name} {} --help", action.get_name()));
        }
    }
    assert_eq!(english_in(&text), [""; 0]);
}

#[test]
fn the_first_variable_that_is_set_chooses_the_language() {
    let mut user = chinese_user();
    for (variable, value, said) in [
        ("SKILLYARD_LANGUAGE", "", "技能"),
        ("LC_MESSAGES", "C", "Skills"),
        ("LC_ALL", "zh_SG.UTF-8", "技能"),
        ("SKILLYARD_LANGUAGE", "en", "Skills"),
        ("LC_ALL", "C", "Skills"),
        ("SKILLYARD_LANGUAGE", "zh-CN", "技能"),
    ] {
        user.set(variable, value);
        assert!(user.ok("status").starts_with(said), "{variable}={value}");
    }
}

#[test]
fn what_scripts_read_stays_english() {
    let mut user = chinese_user();
    user.ok("install translate");
    let commands =
        ["show nothing --json", "pin translate@1 --json", "instal --json", "log --json", "prompt", "man"];
    let printed = commands.map(|command| user.run(command).stdout);
    user.set("LANG", "C");
    assert_eq!(printed, commands.map(|command| user.run(command).stdout));
}

#[test]
fn a_question_takes_y_and_n() {
    let user = chinese_user();
    for (key, said) in [("n", "已取消"), ("y", "✓")] {
        let mut terminal = Terminal::run(&user, "usage --off");
        terminal.sees("y/n");
        terminal.types(&[key]);
        // The terminal is read byte by byte.
        terminal.sees(&said.bytes().map(char::from).collect::<String>());
    }
}
