//! A skill's cases, in the files and forms that other tools keep them in.

mod reading;
mod writing;

pub use reading::read;
pub use writing::{with_cases, without_cases};

use crate::api::{CheckKind, TestCase};

pub const FOLDER: &str = "evals";
pub const TASKS: &str = "evals/evals.json";

/// The file for trigger cases has no agreed name. This one is used if a skill has none yet.
pub const TRIGGERS: &str = "evals/trigger_eval.json";

pub fn is_trigger_file(path: &str) -> bool {
    pattern!(r"(?i)\Aevals/[^/]*(?:trigger|queries)[^/]*\.json\z").is_match(path) && !path.contains("result")
}

pub fn is_case_file(path: &str) -> bool {
    path == TASKS || is_trigger_file(path)
}

pub fn scripts_of(case: &TestCase) -> impl Iterator<Item = &String> {
    case.checks.iter().filter(|check| check.kind == CheckKind::Script).map(|check| &check.value)
}

/// Prompts are told apart by their words, whatever the spaces between.
pub fn words_of(prompt: &str) -> String {
    prompt.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The keys under which files keep their list, if they are not a list themselves.
const LISTS: [&str; 4] = ["evals", "cases", "queries", "tests"];
