//! Whether a person is there, or a script.

use std::env;
use std::io::{self, IsTerminal};

/// Known before the arguments are parsed, and when they cannot be.
pub fn wants_json() -> bool {
    env::args_os().take_while(|word| word != "--").any(|word| word == "--json")
}

pub fn at_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal()
}
