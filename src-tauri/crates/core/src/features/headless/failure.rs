//! Why a run says nothing about the skill.

use crate::api::{Code, Problem};
use std::time::Duration;

/// The next run would fail in the same way.
pub fn is_lasting(problem: &Problem) -> bool {
    [Code::NotLoggedIn, Code::RateLimited, Code::AgentNotFound].contains(&problem.code)
}

pub fn reported(agent: &str, said: &str) -> Problem {
    let cause: String = said.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(400).collect();
    let (code, message, hint) = if pattern!(r"(?i)\b429\b|rate.?limit|too many requests|quota|usage limit|hit your.*limit|credit balance|overloaded").is_match(&cause) {
        (Code::RateLimited, phrase!("{agent} has reached a limit: {cause}"), phrase!("Try again later, or with fewer runs at once."))
    } else if pattern!(r"(?i)\b401\b|log(?:ged)? ?in\b|sign in|unauthori|authenticat|auth method|api.?key|credential").is_match(&cause) {
        (Code::NotLoggedIn, phrase!("{agent} is not logged in: {cause}"), phrase!("Start it yourself, log in, and try again."))
    } else {
        (Code::AgentFailed, phrase!("{agent} failed: {cause}"), phrase!("Check that it answers when you start it yourself."))
    };
    problem!(code, message, hint, agent = agent, cause = cause)
}

pub fn unfinished(agent: &str) -> Problem {
    let hint = phrase!("It may have been refused a tool. If it was updated lately, update Skillyard too.");
    problem!(Code::AgentFailed, "{agent} ended before it had answered.", hint, agent = agent)
}

pub fn timed_out(program: &str, limit: Duration) -> Problem {
    let message = phrase!("{program} had not finished after {seconds} s.");
    problem!(Code::RunTimedOut, message, "Give it more time.", program = program, seconds = limit.as_secs())
}

pub fn not_started(program: &str, cause: std::io::Error) -> Problem {
    let hint = phrase!("Check that you can start it yourself.");
    problem!(
        Code::AgentNotFound,
        "{program} could not be started: {cause}.",
        hint,
        program = program,
        cause = cause
    )
}
