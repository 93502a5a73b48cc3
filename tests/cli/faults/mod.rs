//! Failures, kills, full disks, damaged files and hostile input. `make soak` runs these at full length.

mod cases;
mod damage;
mod disks;
mod hindrances;
mod home;
mod kills;
mod limits;
mod local;
mod memory;
mod power;
mod reading;
mod recording;
mod replay;
mod soundness;
mod starts;
mod steps;
mod stored;
mod together;
mod upgrade;

use crate::support::*;
use std::io::Write;
use std::process::Command;

fn is_soak() -> bool {
    std::env::var_os("SKILLYARD_SOAK").is_some()
}

/// Past the test runner, which shows nothing of a test that passes.
#[allow(clippy::explicit_write, reason = "the runner captures eprintln")]
fn tell(text: impl std::fmt::Display) {
    writeln!(std::io::stderr(), "{text}").unwrap();
}

/// Whether this system lets a test do what `probe` does. If not, that is said, and a soak fails.
fn is_allowed(what: &str, probe: &str) -> bool {
    let output = Command::new("sh").args(["-c", probe]).output().unwrap();
    if !output.status.success() {
        let text =
            format!("NOT TESTED: {what}. `{probe}` says: {}", String::from_utf8_lossy(&output.stderr).trim());
        assert!(!is_soak(), "{text}");
        tell(text);
    }
    output.status.success()
}

/// Adds the arguments that run one test of this binary, in the main thread.
fn with_test<'a>(command: &'a mut Command, name: &str) -> &'a mut Command {
    let name = format!("faults::{name}");
    command.arg(std::env::current_exe().unwrap()).args(["--exact", &name, "--nocapture", "--test-threads=1"])
}
