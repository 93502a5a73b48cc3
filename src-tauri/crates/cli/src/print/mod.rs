//! Everything that is printed passes through here, so a skill's text cannot steer the terminal.

mod changes;
mod fix;
mod folders;
mod json;
mod junit;
mod page;
mod parser;
mod problem;
mod remotes;
mod requests;
mod rights;
mod run;
mod servers;
mod sight;
mod skills;
mod testing;
mod text;
mod unmanaged;
mod updates;
mod usage;

pub use fix::command_line;
pub use folders::way_to_manage;
pub use json::{json, json_aside};
pub use junit::junit;
pub use page::Page;
pub use rights::access;
pub use run::{duration, run_in_brief};
pub use text::*;
pub use unmanaged::parents;

use skillyard_core::api::Problem;
use std::io::{self, ErrorKind, IsTerminal, Write};

/// Prints why a command failed.
pub fn failure(problem: &Problem, as_json: bool) {
    // There is nowhere left to report that this could not be printed.
    let _ = if as_json {
        json(&serde_json::json!({ "error": problem }))
    } else {
        Page::stderr().with(|page| page.problem(problem)).print()
    };
}

/// Prints text that a file or a program should get exactly. A terminal gets it defused.
pub fn exact(text: &str) -> io::Result<()> {
    if io::stdout().is_terminal() {
        Page::stdout().with(|page| page.block(text)).print()
    } else {
        write(io::stdout(), text)
    }
}

fn write(mut stream: impl Write, text: &str) -> io::Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        // The reader, such as `head`, has had enough.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
