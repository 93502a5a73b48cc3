//! Installed skills as ordinary folders, which people, agents and the skills themselves write in.

mod adopting;
mod changes;
mod codex;
mod leaving;
mod publishing;

use crate::support::*;

const FOLDER: &str = ".claude/skills/rota";
const SKILL: &str = ".claude/skills/rota/SKILL.md";
const UPSTREAM: &str = "upstream/rota/SKILL.md";

fn user_with_rota() -> User {
    let user = User::new();
    user.skill("upstream", "rota", "Plans a rota.", "List the chores.\n\nShare them.\n\nPrint the plan.");
    user.write("upstream/rota/memory.md", "Nothing yet.\n");
    user.ok("add upstream --install");
    user
}

/// Runs the command that `output` prints after `purpose`.
#[track_caller]
fn paste(user: &User, output: &str, purpose: &str) -> String {
    let rest = output.lines().find_map(|line| line.trim().strip_prefix(purpose));
    let command = rest.unwrap_or_else(|| panic!("{purpose:?} is not in:\n{output}"));
    user.ok(command.trim().strip_prefix("skillyard ").unwrap())
}
