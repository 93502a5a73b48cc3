//! Skillyard's command line. It turns arguments into the core's operations, and their answers into text or JSON.

// First, since the others use its macros.
#[macro_use]
mod words;

mod arguments;
mod ask;
mod attendant;
mod child;
mod commands;
mod editor;
mod help;
mod interrupt;
mod print;
mod progress;
#[cfg(test)]
mod reference;
mod session;
mod terminal;
#[cfg(test)]
mod tests;

#[doc(hidden)]
pub use help::command;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches};
use help::Arguments;
use skillyard_core::api::{Code, Problem};

use std::process::ExitCode;

const WRONG_USAGE: u8 = 2;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // The grouped help is laid out only for a run that may print it.
    let found = Arguments::command().try_get_matches().or_else(|_| help::to_show().try_get_matches());
    let parsed = found.and_then(|found| Arguments::from_arg_matches(&found));
    let Arguments { flags, command } = match parsed {
        Ok(arguments) => arguments,
        Err(error) => return not_a_command(&with_one_suggestion(error)),
    };
    command.run(flags, help::command).unwrap_or_else(|error| {
        print::failure(error.problem(), flags.json);
        ExitCode::FAILURE
    })
}

/// clap names every command that is faintly alike, with the closest last.
fn with_one_suggestion(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::Strings(names)) = error.get(ContextKind::SuggestedSubcommand) {
        let closest = names.last().cloned().into_iter().collect();
        error.insert(ContextKind::SuggestedSubcommand, ContextValue::Strings(closest));
    }
    error
}

/// Prints help, the version, or what is wrong with the arguments.
fn not_a_command(error: &clap::Error) -> ExitCode {
    if terminal::wants_json() && error.use_stderr() {
        let text = error.to_string();
        let cause = text.strip_prefix("error: ").and_then(|rest| rest.split("\n\n").next());
        let message = cause.unwrap_or("a command is needed").split_whitespace().collect::<Vec<_>>().join(" ");
        let tip = text.lines().find_map(|line| line.trim().strip_prefix("tip: "));
        print::failure(
            &Problem::error(Code::Usage, message, tip.unwrap_or("Add --help to see the usage.")),
            true,
        );
    } else {
        // There is nowhere left to report that this could not be printed.
        let _ = help::print(error);
    }
    if error.use_stderr() { ExitCode::from(WRONG_USAGE) } else { ExitCode::SUCCESS }
}
