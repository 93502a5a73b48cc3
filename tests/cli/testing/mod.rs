//! Testing skills. A script stands in for the agent here, and `tests/interop` has the real ones.

mod asking;
mod cases;
mod improving;
mod running;

use crate::support::*;
use serde_json::{Value, json};

fn with_agent() -> User {
    let mut user = User::new();
    std::fs::create_dir(user.home.join("bin")).unwrap();
    std::os::unix::fs::symlink(
        format!("{REPOSITORY}/tests/support/stand_in_agent.py"),
        user.home.join("bin/claude"),
    )
    .unwrap();
    user.set("PATH", format!("{}/bin:/usr/bin:/bin", user.home.display()));
    user
}

/// With a draft of `tea`.
fn with_tea(description: &str, body: &str) -> User {
    let user = with_agent();
    user.ok("new tea");
    write_tea(&user, description, body);
    user
}

fn write_tea(user: &User, description: &str, body: &str) {
    user.write(user.draft("tea"), format!("---\nname: tea\ndescription: {description}\n---\n\n{body}\n"));
}

fn write_evals(user: &User, cases: Value) {
    user.write("yard/drafts/tea/evals/evals.json", format!("{:#}", json!({ "evals": cases })));
}

fn should(prompts: impl IntoIterator<Item = impl AsRef<str>>) -> Value {
    prompts.into_iter().map(|prompt| json!({ "prompt": prompt.as_ref(), "should_trigger": true })).collect()
}

/// Those since the last look.
fn starts(user: &User) -> Vec<Value> {
    let log = std::fs::read_to_string(user.home.join("starts")).unwrap_or_default();
    user.write("starts", "");
    log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each arm's version, and its passed, failed and erring runs.
fn tally(result: &Value) -> Vec<String> {
    let arms = result["arms"].as_array().unwrap_or_else(|| panic!("{result}"));
    arms.iter()
        .map(|it| {
            format!("{} {} {} {}", it["version"].as_str().unwrap(), it["passed"], it["failed"], it["errors"])
        })
        .collect()
}

#[track_caller]
fn tested(user: &User, arguments: &str, code: i32) -> Value {
    user.run(&format!("test tea {arguments} --agent claude-code --json")).exits(code).document()
}
