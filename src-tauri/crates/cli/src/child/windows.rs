//! The console sends Ctrl-C to the child as well, so we only outlast it.

use super::TICK;
use crate::interrupt;
use skillyard_core::run::Ending;
use std::io::{self, IsTerminal};
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

pub fn supervise(
    command: &mut Command,
    timeout: Option<Duration>,
    mut tick: impl FnMut(),
) -> io::Result<Ending> {
    interrupt::ignored(|| {
        let mut child = command.spawn()?;
        let began = Instant::now();
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(Ending::Exited(status.code().unwrap_or(1)));
            }
            if timeout.is_some_and(|timeout| began.elapsed() >= timeout) {
                Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output()?;
                child.wait()?;
                return Ok(Ending::TimedOut);
            }
            tick();
            thread::sleep(TICK);
        }
    })
}

/// No signal ends a process here.
pub fn die_of(_: i32) {}

/// Whether a line on standard error would spoil no screen that the child is drawing.
pub fn is_free() -> bool {
    !io::stderr().is_terminal()
}

pub fn is_in_front() -> bool {
    true
}

/// Ctrl-C, by the number that it has elsewhere.
pub fn interruption() -> Option<i32> {
    interrupt::WAS_IGNORED.load(std::sync::atomic::Ordering::Relaxed).then_some(2)
}
