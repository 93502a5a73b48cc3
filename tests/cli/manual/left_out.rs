//! The commands that no test can run, and why.

use super::page::{self, Command, calls};

/// How the command begins, and the reason.
const LEFT_OUT: &[(&str, &str)] = &[
    ("make ", "It installs packages and builds, and `make test` would run this test again."),
    ("cargo ", "It builds, in the folder that these tests run from."),
    ("export SKILLYARD_CORPUS=", "It names a file of the reader's, for `make bench`."),
    ("npx skills ", "It downloads that program. `make interop` runs the real one against a site."),
];

/// Any other program might reach beyond the scratch home, so it is never started unasked.
const PROGRAMS: &[&str] = &["skillyard", "git", "curl", "pass", "export", "cd", "mkdir", "echo"];

fn begins(command: &Command, start: &str) -> bool {
    calls(&command.text).iter().any(|call| (call.join(" ") + " ").starts_with(start))
}

pub fn is_run(command: &Command) -> bool {
    let Command { part, text } = command;
    let is_left_out = LEFT_OUT.iter().any(|(start, _)| begins(command, start));
    assert!(
        is_left_out || calls(text).iter().all(|call| PROGRAMS.contains(&call[0].as_str())),
        "{part}: `{text}` is neither run nor left out with a reason. See {}",
        file!()
    );
    !is_left_out
}

#[test]
fn each_reason_is_still_needed() {
    let commands: Vec<Command> = page::all().into_iter().flat_map(|page| page.commands).collect();
    for (start, reason) in LEFT_OUT {
        let found: Vec<_> = commands.iter().filter(|command| begins(command, start)).collect();
        assert!(!found.is_empty(), "no page has `{start}` any more");
        found
            .iter()
            .for_each(|command| eprintln!("{}: `{}` is not run. {reason}", command.part, command.text));
    }
}
