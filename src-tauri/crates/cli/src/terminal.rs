//! Whether a person is there.

use std::io::{self, IsTerminal};

pub fn at_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal()
}
