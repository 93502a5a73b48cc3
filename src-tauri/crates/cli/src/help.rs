//! The whole command line as clap sees it, and its help.

use crate::arguments::{Flags, GROUPS, examples};
use crate::commands::Command;
use crate::print::Page;
use crate::words::is_english;
use clap::builder::Styles;
use clap::{CommandFactory, Parser};
use console::Term;
use std::fmt::Write;
use std::io;

const HELP_WIDTH: usize = 110;

/// Install, edit, version and pin the skills of your coding agents
#[derive(Parser)]
#[command(name = "skillyard", bin_name = "skillyard", version, max_term_width = HELP_WIDTH)]
#[command(after_help = examples(&[
    "install pdf-extract",
    "add anthropics/skills --list",
    "edit pdf-extract",
    "publish pdf-extract --notes 'Keep tables whole'",
    "undo",
]))]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub flags: Flags,
}

/// In English.
pub fn command() -> clap::Command {
    grouped(width())
}

/// For [`print`], which can translate only whole lines.
pub fn to_show() -> clap::Command {
    if is_english() { command() } else { grouped(usize::MAX).term_width(0) }
}

/// Prints help, the version, or what is wrong with the arguments.
pub fn print(error: &clap::Error) -> io::Result<()> {
    if is_english() {
        return error.print();
    }
    let page = if error.use_stderr() { Page::stderr() } else { Page::stdout() };
    page.with(|page| page.parser_text(&error.to_string(), width())).print()
}

fn width() -> usize {
    Term::stdout().size_checked().map_or(HELP_WIDTH, |(_, columns)| HELP_WIDTH.min(columns.into()))
}

fn grouped(width: usize) -> clap::Command {
    let command = Command::built_in_full(Arguments::command());
    let styles = Styles::default();
    let heading = styles.get_header();
    let literal = styles.get_literal();
    let room = width.saturating_sub(15).max(20);
    let new_line = format!("\n{:15}", "");
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (title, names) in GROUPS {
        let _ = writeln!(template, "\n{heading}{title}:{heading:#}");
        for name in *names {
            let about = command.find_subcommand(name).and_then(clap::Command::get_about);
            let about = about.map(ToString::to_string).unwrap_or_default();
            let about = textwrap::wrap(&about, room).join(&new_line);
            let _ = writeln!(template, "  {literal}{name:11}{literal:#}  {about}");
        }
    }
    let _ = write!(template, "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}

#[cfg(test)]
fn texts(command: &clap::Command) -> Vec<String> {
    let mut found = Vec::from_iter(command.get_about().map(ToString::to_string));
    for argument in command.get_arguments() {
        found.extend(argument.get_help().map(ToString::to_string));
        found.extend(argument.get_help_heading().map(String::from));
        found.extend(argument.get_possible_values().iter().filter_map(|it| Some(it.get_help()?.to_string())));
    }
    found.into_iter().chain(command.get_subcommands().flat_map(texts)).collect()
}

#[test]
fn the_catalogs_have_all_that_is_said_and_nothing_else() {
    crate::words::tests::assert_translated(texts(&command()).into_iter().collect());
}
