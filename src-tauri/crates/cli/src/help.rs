//! The whole command line as clap sees it, and its help.

use crate::arguments::{Flags, GROUPS, examples};
use crate::commands::Command;
use clap::builder::Styles;
use clap::{CommandFactory, Parser};
use console::Term;
use std::fmt::Write;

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

pub fn command() -> clap::Command {
    let command = Command::built_in_full(Arguments::command());
    let styles = Styles::default();
    let heading = styles.get_header();
    let literal = styles.get_literal();
    let columns = Term::stdout().size_checked().map_or(HELP_WIDTH, |(_, columns)| columns.into());
    let room = columns.min(HELP_WIDTH).saturating_sub(15).max(20);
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
