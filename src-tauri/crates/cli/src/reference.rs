//! Generates docs/reference/cli.md from the commands' own help, and checks that help.

use crate::arguments::GROUPS;
use crate::help::command;
use clap::{Arg, ArgAction, Command};
use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

const INTRODUCTION: &str = include_str!("reference.md");

/// The introduction says these for all.
const SAID_ONCE: &[&str] = &[
    "; can be repeated",
    " [default: the nearest folder upward with a skillyard.json]",
    " [default: the agent's]",
];

/// The help of values whose name in the usage says as much.
const SELF_EVIDENT: &[&str] = &[
    "The skill",
    "The skills",
    "Skills",
    "Skills, by name or by id",
    "The server's skill",
    "The team's skills",
    "The agent",
    "The set",
    "The stage",
    "The remote",
    "The connection",
    "Connections",
    "The shell",
    "On or off",
    "Words to look for",
    "Words of your own",
    "Only these skills",
    "Only these remotes",
    "What to call it",
    "What you want to call it",
    "Its new name",
    "All your groups",
    "The skill to put in a category",
    "The skill whose draft to throw away",
    "The skill whose draft agents should get",
    "The skill that you edited",
    "The skill and the version to stay at",
    "The version whose content to return to",
    "The file that `handoff create` wrote",
    "Whether they are favourites",
    "Whether only you can call them",
    "Whether agents have them in all projects",
    "Whether it gets its own",
];

fn examples(command: &Command) -> Vec<String> {
    let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    help.lines().skip(1).map(|line| line.trim().into()).collect()
}

/// Without those that it has from the commands above it.
fn own_arguments<'a>(command: &'a Command, parent: &Command) -> Vec<&'a Arg> {
    let is_inherited = |argument: &Arg| {
        parent.get_arguments().any(|it| it.is_global_set() && it.get_id() == argument.get_id())
    };
    command.get_arguments().filter(|it| it.get_id() != "help" && !is_inherited(it)).collect()
}

/// As it is typed: `-a/--agent ID...`, `[NAME]` or `on|off`.
fn form(argument: &Arg) -> String {
    let choices: Vec<_> = argument.get_possible_values().iter().map(|it| it.get_name().to_owned()).collect();
    let name = argument.get_value_names().map(|names| names[0].to_string()).unwrap_or_default();
    let mut value = if choices.is_empty() { name } else { choices.join("|") };
    if matches!(argument.get_action(), ArgAction::Append) && !value.ends_with("...") {
        value += "...";
    }
    let short = argument.get_short().map(|letter| format!("-{letter}/")).unwrap_or_default();
    match argument.get_long() {
        Some(long) if argument.get_action().takes_values() => format!("{short}--{long} {value}"),
        Some(long) => format!("{short}--{long}"),
        None if argument.is_last_set() => format!("-- {value}"),
        None if argument.is_required_set() => value,
        None => format!("[{value}]"),
    }
}

fn help(argument: &Arg) -> String {
    let help = argument.get_help().unwrap_or_else(|| panic!("{argument} has no help")).to_string();
    let help = SAID_ONCE.iter().fold(help, |help, said| help.replace(said, ""));
    match (argument.get_default_values(), argument.get_action().takes_values()) {
        ([default], true) => format!("{help} [default: `{}`]", default.display()),
        _ => help,
    }
}

/// Writes each meaning once.
#[derive(Default)]
struct Reference {
    /// The command where a flag with this help was first described.
    described: BTreeMap<(String, String), String>,
}

impl Reference {
    fn arguments(&mut self, name: &str, arguments: &[&Arg]) -> String {
        let mut text = String::new();
        let mut repeated = BTreeMap::<_, Vec<_>>::new();
        for argument in arguments {
            let (form, help) = (form(argument), help(argument));
            if SELF_EVIDENT.contains(&help.as_str()) {
                continue;
            }
            if let Some(long) = argument.get_long() {
                let first = self.described.entry((form.clone(), help.clone())).or_insert(name.into());
                if first != name {
                    repeated.entry(first.clone()).or_default().push(format!("`--{long}`"));
                    continue;
                }
            }
            text += &format!("- `{form}`: {help}\n");
        }
        for (first, flags) in repeated {
            text += &format!("- {}: see `{first}`\n", flags.join(", "));
        }
        text
    }

    fn command(&mut self, command: &Command, parent: &Command) -> String {
        let name = command.get_bin_name().unwrap().trim_start_matches("skillyard ");
        let arguments = own_arguments(command, parent);
        let values = arguments.iter().filter(|it| it.is_positional()).map(|it| format!(" {}", form(it)));
        let values = values.collect::<String>();
        let values = if values.is_empty() { values } else { format!(" `{}`", values.trim_start()) };
        let mut text = format!(
            "\n**{name}**{values}: {}.\n{}",
            command.get_about().unwrap(),
            self.arguments(name, &arguments)
        );
        for action in command.get_subcommands().filter(|action| action.get_name() != "help") {
            text += &self.command(action, command);
        }
        text
    }
}

#[test]
fn the_reference_is_up_to_date() {
    let mut root = command();
    root.build();
    let mut reference = Reference::default();
    let flags: Vec<_> = root.get_arguments().filter(|argument| argument.is_global_set()).collect();
    let mut text = INTRODUCTION.replace("{flags}\n", &reference.arguments("", &flags));
    for (title, names) in GROUPS {
        let commands = names.iter().map(|name| root.find_subcommand(name).unwrap());
        text += &format!("\n## {title}\n");
        text.extend(commands.clone().map(|command| reference.command(command, &root)));
        text += &format!("\n```sh\n{}\n```\n", commands.flat_map(examples).collect::<Vec<_>>().join("\n"));
    }
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs/reference/cli.md");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&file, &text).unwrap();
    }
    assert!(fs::read_to_string(file).unwrap() == text, "docs/reference/cli.md is stale: run `make docs`");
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
