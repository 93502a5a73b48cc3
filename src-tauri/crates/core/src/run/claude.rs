//! Claude Code gets the run's skills from a folder of the run's own, whatever the project's links are.
//!
//! It prefers global skills to the project's, and those to an added folder's, and can only hide a name in all
//! three. So a skill that has a rival goes in as `NAME@VERSION`, and its plain name is hidden.

use super::plan::Plan;
use super::{claude_settings, scope, tools};
use crate::Result;
use crate::folders::Target;
use crate::pins::StandIn;
use crate::servers::ServerApproval;
use serde_json::json;
use std::ffi::OsString;
use std::ops::Range;

pub const ID: &str = "claude-code";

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

pub fn arrange(plan: &mut Plan) -> Result<()> {
    let first = plan.arguments.first().and_then(|word| word.to_str());
    if let Some(command) = COMMANDS.split(' ').find(|command| Some(*command) == first) {
        let message =
            "`claude {command}` starts no session here, so it gets none of the run's skills or tools.";
        plan.problems.push(problem!("no_session", message, "", command = command).note());
        plan.skills.clear();
        return Ok(());
    }
    check_options(plan);
    step_around_rivals(plan);
    // A stage narrows only the project's own links, and a hidden name is hidden everywhere.
    let is_elsewhere =
        |name: &String| plan.found.iter().any(|it| it.name == *name && (it.is_global || !it.is_ours()));
    let names = plan.yard.names_in(&plan.project)?.into_iter();
    let left_out: Vec<_> = names.filter(|name| !plan.is_in_stage(name) && !is_elsewhere(name)).collect();

    // With `=`, an option that takes a list leaves the user's words alone, and adds to a list of theirs.
    let mut ours = vec![format!("--add-dir={}", scope::folder(plan)?.display())];
    ours.extend(server_options(plan, &left_out)?);
    plan.hidden.extend(left_out);
    // The stage goes without the project's version of these, so the global one is no longer to be hidden.
    let mut stand_ins = StandIn::all_in(&plan.project);
    stand_ins.retain(|it| !plan.is_in_stage(&it.name) && it.hides_from.iter().any(|agent| agent == ID));
    plan.hidden.extend(stand_ins.iter().map(|stand_in| stand_in.listed_as.clone()));
    let shown: Vec<_> = stand_ins.into_iter().map(|stand_in| stand_in.name).collect();
    if !plan.hidden.is_empty() {
        ours.push(format!("--settings={}", claude_settings::hiding(plan, &shown)?));
    }
    plan.arguments.splice(0..0, ours.into_iter().map(OsString::from));
    Ok(())
}

/// The run's tools, and the MCP servers among its skills, in place of those that the project has registered.
fn server_options(plan: &Plan, left_out: &[String]) -> Result<Vec<String>> {
    let mut servers = json!({ tools::SERVER: tools::server(plan, &["mcp"]) });
    for skill in plan.skills.iter().filter(|skill| skill.is_server) {
        let version = format!("{}@{}", skill.name, skill.target.label());
        servers[&skill.name] = tools::server(plan, &["server", "relay", &version]);
    }
    let allowed = tools::NAMES.map(|name| format!("mcp__{}__{name}", tools::SERVER));
    let mut options = vec![
        format!("--mcp-config={}", json!({ "mcpServers": servers })),
        format!("--allowedTools={}", allowed.join(",")),
    ];
    for name in left_out {
        if !plan.yard.state.named::<ServerApproval>(name)?.is_empty() {
            options.push(format!("--disallowedTools=mcp__{name}"));
        }
    }
    Ok(options)
}

fn check_options(plan: &mut Plan) {
    let arguments = &plan.arguments;
    let is_used = |option: &&str| !uses_of(arguments, option).is_empty();
    for option in ELSEWHERE.into_iter().filter(is_used) {
        let message = "With {option}, the session goes on outside the run, without its skills and tools.";
        plan.problems.push(problem!("agent_option", message, "Leave {option} out.", option = option));
    }
    if plan.skills.is_empty() {
        return;
    }
    let sources = uses_of(arguments, "--setting-sources").pop();
    if sources.is_some_and(|(_, sources)| !sources.split(',').any(|source| source.trim() == "project")) {
        let message =
            "Without `project` in --setting-sources, Claude Code reads none of the project's skills.";
        plan.problems.push(problem!("agent_option", message, "Add it, or leave the option out."));
    }
    for option in WITHOUT_SKILLS.into_iter().filter(is_used) {
        let message = "With {option}, Claude Code reads none of the project's skills.";
        plan.problems.push(problem!("agent_option", message, "Leave {option} out.", option = option));
    }
    if is_used(&"--bare") {
        let message = "With --bare, Claude Code lists no skills to its model.";
        plan.problems.push(problem!("agent_option", message, "Call the run's skills as /NAME.").note());
    }
}

fn step_around_rivals(plan: &mut Plan) {
    for at in 0..plan.skills.len() {
        let skill = &plan.skills[at];
        let held = plan.scopes.runs.held(&skill.name, Some(&plan.project));
        let is_held_otherwise = held.is_some_and(|(_, held)| Target::Version(held) != skill.target);
        let rival = plan.rivals(skill).next();
        // Another name would get around the user's own wish not to have it.
        let is_turned_off =
            plan.found.iter().any(|found| found.name == skill.name && found.obstacle.is_some());
        if is_turned_off || rival.is_none() && !skill.differs_globally && !is_held_otherwise {
            continue;
        }
        let (name, listed_as) = (skill.name.clone(), format!("{}@{}", skill.name, skill.target.label()));
        let message = "Another version of {name} is in use, so this run lists its own as {listed_as}.";
        let problem =
            problem!("listed_as", message, "Call it as /{listed_as}.", name = name, listed_as = listed_as);
        plan.problems.push(problem.note().about(&name));
        plan.hidden.push(name);
        plan.skills[at].listed_as = Some(listed_as);
    }
}
