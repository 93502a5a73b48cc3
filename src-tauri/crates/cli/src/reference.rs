//! Generates docs/cli.md from the commands' own help, and checks that help.

use crate::arguments::GROUPS;
use crate::help::command;
use clap::{Arg, Command};
use std::path::Path;
use std::{env, fs};

const INTRODUCTION: &str = include_str!("reference.md");

fn examples(command: &Command) -> Vec<String> {
    let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    help.lines().skip(1).map(|line| line.trim().into()).collect()
}

fn own_arguments(command: &Command) -> impl Iterator<Item = &Arg> {
    command
        .get_arguments()
        .filter(|argument| argument.get_help_heading().is_none() && argument.get_id() != "help")
}

fn table<'a>(arguments: impl Iterator<Item = &'a Arg>) -> String {
    let rows = arguments.map(|argument| {
        let short = argument.get_short().map(|letter| format!("-{letter}, ")).unwrap_or_default();
        let mut help = argument.get_help().unwrap_or_else(|| panic!("{argument} has no help")).to_string();
        let values: Vec<_> =
            argument.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
        if argument.get_action().takes_values() && !values.is_empty() {
            help += &format!(": `{}`", values.join("` or `"));
        }
        if let ([default], true) = (argument.get_default_values(), argument.get_action().takes_values()) {
            help += &format!(" [default: `{}`]", default.display());
        }
        format!("| `{short}{}` | {help} |\n", argument.to_string().replace('|', "\\|"))
    });
    let rows: String = rows.collect();
    if rows.is_empty() { rows } else { format!("\n| Argument | Meaning |\n|---|---|\n{rows}") }
}

fn section(command: &Command, level: &str) -> String {
    let name = command.get_bin_name().unwrap().trim_start_matches("skillyard ");
    let mut text = format!("\n{level} {name}\n\n{}.\n", command.get_about().unwrap());
    text += &table(own_arguments(command));
    if !examples(command).is_empty() {
        text += &format!("\n```sh\n{}\n```\n", examples(command).join("\n"));
    }
    let actions = command.get_subcommands().filter(|action| action.get_name() != "help");
    text + &actions.map(|action| section(action, "####")).collect::<String>()
}

#[test]
fn the_reference_is_up_to_date() {
    let mut root = command();
    root.build();
    let flags = table(root.get_arguments().filter(|argument| argument.is_global_set()));
    let mut text = INTRODUCTION.replace("\n{flags}\n", &flags);
    for (title, names) in GROUPS {
        text += &format!("\n## {title}\n");
        text.extend(names.iter().map(|name| section(root.find_subcommand(name).unwrap(), "###")));
    }
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs/cli.md");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&file, &text).unwrap();
    }
    assert!(fs::read_to_string(file).unwrap() == text, "docs/cli.md is stale: run `make docs`");
}

#[test]
fn the_help_lists_every_command_once() {
    command().debug_assert();
    let mut listed: Vec<String> =
        GROUPS.iter().flat_map(|(_, names)| *names).map(|&name| name.into()).collect();
    let mut all: Vec<String> = command().get_subcommands().map(|command| command.get_name().into()).collect();
    listed.sort();
    all.sort();
    assert_eq!(listed, all);
}

#[test]
fn every_command_has_examples_that_parse() {
    let root = command();
    for command in root.get_subcommands().chain([&root]) {
        assert!(!examples(command).is_empty(), "{} has no example", command.get_name());
        for example in examples(command) {
            let parsed = root.clone().try_get_matches_from(shell_words::split(&example).unwrap());
            assert!(parsed.is_ok(), "{example}: {}", parsed.unwrap_err());
        }
    }
}
