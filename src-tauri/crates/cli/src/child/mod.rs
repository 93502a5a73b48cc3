//! Runs a program as if the user had started it: same terminal, same signals, same end.

#[cfg(unix)]
mod family;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(windows)]
pub use windows::{die_of, interruption, is_free, is_in_front, supervise};
#[cfg(unix)]
pub use {
    signals::{die_of, interruption},
    terminal::{is_free, is_in_front},
    unix::supervise,
};

use std::time::Duration;

/// How often `supervise` calls its caller back.
const TICK: Duration = Duration::from_millis(250);
