//! Adds cases to a file and takes them out. All else in it stays as its author wrote it.

use super::{LISTS, is_trigger_file};
use crate::api::{Check, CheckKind, Code, TestCase};
use crate::storage::jsonc;
use crate::{Error, Result};
use jsonc_parser::cst::{CstArray, CstRootNode};
use serde_json::{Value, json};
use skillyard_skill::decode;

fn edited(path: &str, text: &str, edit: impl FnOnce(&CstArray)) -> Result<String> {
    let unreadable = || {
        Error::from(problem!(
            Code::InvalidCases,
            "{path} has no list of cases.",
            "Fix it first.",
            path = path
        ))
    };
    let root = CstRootNode::parse(text, &Default::default()).map_err(|_| unreadable())?;
    let list =
        root.array_value().or_else(|| LISTS.iter().find_map(|key| root.object_value()?.array_value(key)));
    edit(&list.ok_or_else(unreadable)?);
    Ok(root.to_string())
}

/// `old` is empty for a file that is not there yet.
pub fn with_cases(path: &str, old: &[u8], skill: &str, cases: &[&TestCase]) -> Result<String> {
    let text = match decode(old).text {
        text if !text.trim().is_empty() => text.to_string(),
        _ if is_trigger_file(path) => "[]\n".to_owned(),
        _ => format!("{:#}\n", json!({ "skill_name": skill, "evals": [] })),
    };
    edited(path, &text, |list| {
        let ids = list.elements().into_iter().filter_map(|item| item.to_serde_value()?["id"].as_u64());
        let last = ids.max().unwrap_or(0).max(list.elements().len() as u64);
        list.ensure_multiline();
        for (id, case) in (last + 1..).zip(cases) {
            let item = if is_trigger_file(path) {
                json!({ "query": case.prompt, "should_trigger": case.should_trigger })
            } else {
                task_of(id, case)
            };
            list.append(jsonc::input(&item));
        }
    })
}

/// The file must be one that can be read whole.
pub fn without_cases(
    path: &str,
    old: &[u8],
    skill: &str,
    is_meant: impl Fn(&TestCase) -> bool,
) -> Result<String> {
    let found = super::read(path, old, skill);
    if let Some(problem) = found.problems.into_iter().next() {
        return Err(problem.into());
    }
    edited(path, &decode(old).text, |list| {
        for (item, _) in list.elements().into_iter().zip(&found.cases).filter(|(_, case)| is_meant(case)) {
            item.remove();
        }
    })
}

/// Exact checks have a key of their own, since other tools take `expectations` for sentences.
fn task_of(id: u64, case: &TestCase) -> Value {
    let (judged, exact): (Vec<_>, Vec<_>) = case.checks.iter().partition(|it| it.kind == CheckKind::Judged);
    without_nulls(json!({
        "id": id,
        "name": case.name,
        "prompt": case.prompt,
        "should_trigger": case.should_trigger,
        "expected_output": case.expected,
        "files": case.files,
        "expectations": judged.iter().map(|check| &check.value).collect::<Vec<_>>(),
        "checks": (!exact.is_empty()).then(|| exact.into_iter().map(check_of).collect::<Vec<_>>()),
    }))
}

fn check_of(check: &Check) -> Value {
    let kind = if check.kind == CheckKind::Matches { json!("regex") } else { json!(check.kind) };
    let kind = format!("{}{}", if check.negated { "not_" } else { "" }, kind.as_str().unwrap_or_default());
    without_nulls(json!({ "type": kind, "value": check.value, "in": check.within }))
}

fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    object
}
