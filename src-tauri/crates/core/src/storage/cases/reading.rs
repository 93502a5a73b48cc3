//! From an eval file to cases. Every tool has its own names for the same few things.

use super::LISTS;
use crate::api::{Cases, Check, CheckKind, Code, Problem, TestCase};
use crate::storage::files::leads_out;
use jsonc_parser::common::Ranged;
use jsonc_parser::{ParseOptions, ast, parse_to_ast};
use serde_json::Value;
use skillyard_skill::{Quotable, Quote, decode};
use std::collections::BTreeMap;

const PROMPTS: [&str; 5] = ["prompt", "query", "question", "task", "input"];
const EXPECTED: [&str; 3] = ["expected_output", "ground_truth", "expected"];
const CHECKS: [&str; 7] =
    ["expectations", "assertions", "expected_behavior", "checks", "expectation", "assertion", "check"];

fn problem_in(path: &str, line: usize, cause: Quote) -> Problem {
    let message = phrase!("The cases in {path} cannot be read: {cause}.");
    let problem = problem!(
        Code::InvalidCases,
        message,
        "Fix the file there, and save it as UTF-8.",
        path = path,
        cause = cause
    );
    Problem { line: Some(line), ..problem.at(path) }
}

/// A case that cannot be read is a problem, and leaves the others as they are.
pub fn read(path: &str, bytes: &[u8], skill: &str) -> Cases {
    let mut found = Cases { cases: Vec::new(), problems: Vec::new() };
    let items = items_in(bytes).unwrap_or_else(|(line, cause)| {
        found.problems.push(problem_in(path, line, cause));
        Vec::new()
    });
    let own = own_name(&items, skill);
    for (line, item) in &items {
        match case_of(item, own) {
            Ok(case) => found.cases.push(TestCase { file: Some(path.to_owned()), ..case }),
            Err(cause) => found.problems.push(problem_in(path, *line, cause)),
        }
    }
    found
}

/// Each with its line.
fn items_in(bytes: &[u8]) -> Result<Vec<(usize, Value)>, (usize, Quote)> {
    let text = decode(bytes).text;
    let line_at = |offset: usize| text[..offset].matches('\n').count() + 1;
    if decode(bytes).valid().is_none() {
        return Err((
            line_at(text.find('\u{fffd}').unwrap_or(0)),
            phrase!("it is not saved as UTF-8").quote(),
        ));
    }
    let parsed = parse_to_ast(&text, &Default::default(), &ParseOptions::default())
        .map_err(|error| (error.line_display(), error.kind().to_string().quote()))?;
    let list = match parsed.value {
        None => return Ok(Vec::new()),
        Some(ast::Value::Array(list)) => Some(list),
        Some(ast::Value::Object(mut top)) => LISTS.iter().find_map(|key| top.take_array(key)),
        Some(_) => None,
    };
    let list = list.ok_or((1, phrase!("it is not a list, and has none under \"evals\"").quote()))?;
    Ok(list.elements.into_iter().map(|item| (line_at(item.start()), item.into())).collect())
}

/// What the file calls its skill, which may have another name here.
fn own_name<'a>(items: &'a [(usize, Value)], skill: &'a str) -> &'a str {
    let mut counts = BTreeMap::<_, usize>::new();
    for name in items.iter().filter_map(|(_, item)| item["expected_skill"].as_str()) {
        *counts.entry(name).or_default() += 1;
    }
    counts.into_iter().max_by_key(|(name, count)| (*name == skill, *count)).map_or(skill, |(name, _)| name)
}

fn text_under(item: &Value, keys: &[&str]) -> Option<String> {
    let texts = keys.iter().filter_map(|key| item[key].as_str());
    texts.map(|text| text.replace("\r\n", "\n")).find(|text| !text.trim().is_empty())
}

/// One value stands for a list of it.
fn list_of(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

fn path_in_skill(typed: &str) -> Result<String, Quote> {
    let path = typed.replace('\\', "/");
    if leads_out(&path) {
        return Err(wording!("the path {path} leads out of the folder", path = typed).quote());
    }
    Ok(path.trim_start_matches("./").trim_end_matches('/').to_owned())
}

fn case_of(item: &Value, own: &str) -> Result<TestCase, Quote> {
    let prompt = text_under(item, &PROMPTS).ok_or(phrase!("a case has no prompt"))?;
    let expected = text_under(item, &EXPECTED);
    let mut checks =
        CHECKS.iter().flat_map(|key| list_of(&item[key])).map(check_of).collect::<Result<Vec<_>, _>>()?;
    if checks.is_empty() {
        checks.extend(expected.clone().map(|value| Check { value, ..Check::default() }));
    }
    let should_trigger = match (&item["should_trigger"], item.get("expected_skill")) {
        (Value::Null, Some(named)) => Some(named == own),
        (Value::Null, None) => checks.is_empty().then_some(true),
        (Value::Bool(should), _) => Some(*should),
        (other, _) => {
            let said = other.as_str().and_then(|text| text.to_lowercase().parse().ok());
            Some(said.ok_or(phrase!("should_trigger is neither true nor false"))?)
        }
    };
    let path = |file: &Value| path_in_skill(file.as_str().ok_or(phrase!("an item of files is not a path"))?);
    let files = list_of(&item["files"]).iter().map(path).collect::<Result<_, _>>()?;
    let name = text_under(item, &["name", "id"]);
    Ok(TestCase { prompt, name, should_trigger, expected, files, checks, file: None })
}

fn check_of(item: &Value) -> Result<Check, Quote> {
    let criterion = item.as_str().map(String::from).or_else(|| text_under(item, &["text", "description"]));
    let named = item["type"].as_str().unwrap_or_default().replace('-', "_");
    let (kind, keys): (_, &[&str]) = match named.trim_start_matches("not_") {
        "contains" | "contains_phrase" => (CheckKind::Contains, &["value", "phrase", "pattern"]),
        "regex" | "contains_pattern" => (CheckKind::Matches, &["value", "pattern"]),
        "file_exists" => (CheckKind::FileExists, &["value", "path"]),
        "tool_used" => (CheckKind::ToolUsed, &["value", "tool"]),
        "script" => (CheckKind::Script, &["value", "path"]),
        _ => {
            let unknown = wording!(
                "a check has no text, and its type is not contains, regex, file_exists, tool_used or script: {check}",
                check = item.to_string()
            );
            return Ok(Check { value: criterion.ok_or(unknown)?, ..Check::default() });
        }
    };
    let mut value =
        text_under(item, keys).ok_or(wording!("a check of type {kind} has no value", kind = named))?;
    let mut within = text_under(item, &["in", "file"]);
    match kind {
        CheckKind::FileExists | CheckKind::Script => value = path_in_skill(&value)?,
        CheckKind::Contains | CheckKind::Matches => {
            within = within.as_deref().map(path_in_skill).transpose()?
        }
        _ => {}
    }
    if kind == CheckKind::Matches && regex::Regex::new(&value).is_err() {
        // Other tools' patterns can look ahead and behind, and a model can read those.
        let invalid = wording!("the pattern {pattern} is not valid", pattern = value);
        return Ok(Check { value: criterion.ok_or(invalid)?, ..Check::default() });
    }
    Ok(Check { kind, value, negated: named.starts_with("not_"), within })
}
