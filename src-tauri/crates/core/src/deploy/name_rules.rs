//! Rules for single skills in an agent's JSON settings, set and taken back key by key.

use crate::Result;
use crate::api::{Code, Problem};
use crate::storage::files;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillyard_skill::{Quotable, decode};
use std::path::Path;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Key {
    pub name: String,
    pub value: String,
    pub before: Option<String>,
}

pub fn unusable(file: &Path, cause: &dyn Quotable) -> Problem {
    let message = phrase!("{path} cannot be read: {cause}.");
    problem!(Code::InvalidSettings, message, "Fix it.", path = file.display(), cause = cause)
}

/// A file that is not there is an empty one.
pub fn open(file: &Path) -> Result<CstRootNode> {
    let mut text = String::new();
    if file.exists() {
        text = decode(&files::read_settings(file)?)
            .valid()
            .ok_or_else(|| unusable(file, &phrase!("it is not text")))?;
    }
    Ok(CstRootNode::parse(&text, &ParseOptions::default()).map_err(|cause| unusable(file, &cause))?)
}

/// OpenCode adds its schema to each file that it reads.
pub fn is_bare(top: &CstObject) -> bool {
    top.properties()
        .iter()
        .all(|it| it.name().is_some_and(|it| it.decoded_value().is_ok_and(|it| it == "$schema")))
}

pub fn rule_of(rules: &CstObject, name: &str) -> Option<String> {
    match rules.get(name)?.value()?.to_serde_value()? {
        Value::String(rule) => Some(rule),
        _ => None,
    }
}

pub fn set_rule(rules: &CstObject, name: &str, value: &str) -> Key {
    let before = rule_of(rules, name);
    match rules.get(name) {
        Some(rule) => rule.set_value(value.into()),
        None => drop(rules.append(name, value.into())),
    }
    Key { name: name.to_owned(), value: value.to_owned(), before }
}

/// Makes the objects that are missing. One rule for all becomes an object that says the same.
pub fn rules_in(top: &CstObject, keys: &[&str]) -> Option<CstObject> {
    keys.iter().try_fold(top.clone(), |object, key| {
        if let Some((property, for_all)) = object.get(key).zip(rule_of(&object, key)) {
            property.set_value(CstInputValue::Object(vec![("*".to_owned(), for_all.into())]));
        }
        object.object_value_or_create(key)
    })
}

/// A rule that the user has changed since is theirs.
pub fn take_back(object: &CstObject, keys: &[&str], ours: &[Key]) {
    let Some((first, rest)) = keys.split_first() else {
        for key in ours.iter().rev().filter(|key| rule_of(object, &key.name).as_ref() == Some(&key.value)) {
            match (&key.before, object.get(&key.name)) {
                (Some(before), Some(rule)) => rule.set_value(before.as_str().into()),
                (None, Some(rule)) => rule.remove(),
                (_, None) => {}
            }
        }
        return;
    };
    let Some(inner) = object.object_value(first).filter(|inner| !inner.properties().is_empty()) else {
        return;
    };
    take_back(&inner, rest, ours);
    if let Some(emptied) = object.get(first).filter(|_| inner.properties().is_empty()) {
        emptied.remove();
    }
}
