//! What a shell and `man` need to know of the commands, made from their help.

use crate::arguments::{self, Flags, examples};
use crate::print;
use crate::session::Done;
use clap::{Args, Command};
use clap_complete::Shell;
use std::io::{self, Write};
use std::process::ExitCode;

#[derive(Args)]
#[command(after_help = examples(&["completions bash", "completions fish"]))]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, flags: Flags, mut root: Command) -> Done {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut root, "skillyard", &mut script);
        answer(&script, flags)
    }
}

#[derive(Args)]
#[command(after_help = examples(&["man"]))]
pub struct Man {}

impl Man {
    pub fn run(self, flags: Flags, root: Command) -> Done {
        let mut page = Vec::new();
        let man = clap_mangen::Man::new(root.clone());
        man.render_title(&mut page)?;
        man.render_name_section(&mut page)?;
        man.render_synopsis_section(&mut page)?;
        man.render_options_section(&mut page)?;
        for (title, names) in arguments::GROUPS {
            writeln!(page, ".SH \"{}\"", title.to_uppercase())?;
            for command in names.iter().filter_map(|name| root.find_subcommand(name)) {
                describe(command, "skillyard", &mut page)?;
            }
        }
        answer(&page, flags)
    }
}

/// One page holds all commands, so each of them gets a subsection in place of a page's own headings.
fn describe(command: &Command, parent: &str, page: &mut Vec<u8>) -> io::Result<()> {
    let name = format!("{parent} {}", command.get_name());
    let man = clap_mangen::Man::new(command.clone().bin_name(&name).disable_help_flag(true));
    let mut own = Vec::new();
    man.render_description_section(&mut own)?;
    man.render_synopsis_section(&mut own)?;
    man.render_options_section(&mut own)?;
    if command.get_after_help().is_some() {
        man.render_extra_section(&mut own)?;
    }
    writeln!(page, ".SS \"{name}\"")?;
    let own = String::from_utf8_lossy(&own);
    // Each section starts by defining the apostrophe, which the title has done.
    for line in own.lines().filter(|line| !line.contains(".ds Aq")) {
        writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
    }
    command.get_subcommands().try_for_each(|action| describe(action, &name, page))
}

fn answer(text: &[u8], flags: Flags) -> Done {
    let text = String::from_utf8_lossy(text);
    if flags.json {
        print::json(&serde_json::json!({ "text": text }))?;
    } else {
        print::exact(&text)?;
    }
    Ok(ExitCode::SUCCESS)
}
