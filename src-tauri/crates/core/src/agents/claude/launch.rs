//! The options that Claude Code is started with.

use crate::agents::ToolServer;
use crate::api::{Code, Problem};
use serde_json::{Value, json};
use std::ffi::OsString;
use std::ops::Range;
use std::path::Path;

/// These start no session.
const COMMANDS: &str = "accept-program agents attach auth auto-mode doctor gateway import install kill logs mcp \
    plugin plugins purge respawn rm setup-token stop ultrareview update upgrade";

/// With these, the session is not the process that was started.
const ELSEWHERE: [&str; 6] = ["--bg", "--background", "--cloud", "--desktop", "--environment", "--tmux"];

/// With these, an added folder's skills are not read.
const WITHOUT_SKILLS: [&str; 3] = ["--safe-mode", "--restricted", "--disable-slash-commands"];

/// Each use of an option: the words that it takes up if it has a value, and that value.
pub fn uses_of(arguments: &[OsString], option: &str) -> Vec<(Range<usize>, String)> {
    let words = arguments.iter().take_while(|word| *word != "--").map(|word| word.to_string_lossy());
    let found = words.enumerate().filter_map(|(at, word)| match word.strip_prefix(option)? {
        "" => Some(match arguments.get(at + 1) {
            Some(value) => (at..at + 2, value.to_string_lossy().into_owned()),
            None => (at..at + 1, String::new()),
        }),
        rest => Some((at..at + 1, rest.strip_prefix('=')?.to_owned())),
    });
    found.collect()
}

/// A note, if these arguments start no session.
pub fn without_session(arguments: &[OsString]) -> Option<Problem> {
    let first = arguments.first()?.to_str()?;
    let command = COMMANDS.split(' ').find(|command| *command == first)?;
    let message =
        phrase!("`claude {command}` starts no session here, so it gets none of the run's skills or tools.");
    Some(problem!(Code::NoSession, message, "", command = command).note())
}

/// With `=`, an option that takes a list leaves the user's words alone, and adds to a list of theirs.
pub fn adding(folder: &Path) -> String {
    format!("--add-dir={}", folder.display())
}

/// The run's tools and these `servers`, and none of the tools of the servers that are `left_out`.
pub fn with_servers(own: ToolServer, servers: Vec<(String, Value)>, left_out: &[String]) -> Vec<String> {
    let allowed: Vec<_> = own.tools.iter().map(|tool| format!("mcp__{}__{tool}", own.name)).collect();
    let servers: Value = [(own.name, own.entry)].into_iter().chain(servers).collect();
    let mut options = vec![
        format!("--mcp-config={}", json!({ "mcpServers": servers })),
        format!("--allowedTools={}", allowed.join(",")),
    ];
    options.extend(left_out.iter().map(|name| format!("--disallowedTools=mcp__{name}")));
    options
}

/// Of the options that would keep a run's tools or skills from the session.
pub fn problems_of(arguments: &[OsString], has_skills: bool) -> Vec<Problem> {
    let mut problems = Vec::new();
    let is_used = |option: &&str| !uses_of(arguments, option).is_empty();
    for option in ELSEWHERE.into_iter().filter(is_used) {
        let message =
            phrase!("With {option}, the session goes on outside the run, without its skills and tools.");
        problems.push(problem!(Code::AgentOption, message, "Leave {option} out.", option = option));
    }
    if !has_skills {
        return problems;
    }
    let sources = uses_of(arguments, "--setting-sources").pop();
    if sources.is_some_and(|(_, sources)| !sources.split(',').any(|source| source.trim() == "project")) {
        let message = phrase!(
            "Without `project` in --setting-sources, Claude Code reads none of the project's skills."
        );
        problems.push(problem!(Code::AgentOption, message, "Add it, or leave the option out."));
    }
    for option in WITHOUT_SKILLS.into_iter().filter(is_used) {
        let message = phrase!("With {option}, Claude Code reads none of the project's skills.");
        problems.push(problem!(Code::AgentOption, message, "Leave {option} out.", option = option));
    }
    if is_used(&"--bare") {
        let message = phrase!("With --bare, Claude Code lists no skills to its model.");
        problems.push(problem!(Code::AgentOption, message, "Call the run's skills as /NAME.").note());
    }
    problems
}

pub fn is_headless(arguments: &[OsString], is_at_terminal: bool) -> bool {
    !is_at_terminal || ["-p", "--print"].iter().any(|option| !uses_of(arguments, option).is_empty())
}

/// Has it put to a tool of ours what it would ask the user, unless they have named a tool for that themselves.
pub fn asking_through(arguments: &[OsString], server: &str, tool: &str) -> Option<String> {
    let option = "--permission-prompt-tool";
    uses_of(arguments, option).is_empty().then(|| format!("{option}=mcp__{server}__{tool}"))
}
