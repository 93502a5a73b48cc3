//! The keys that a manifest in a request may have. A file may hold keys of the user's own, but in a request
//! a new one is most likely misspelt, and would silently drop what the right one held.

use serde_json::{Map, Value};
use skillyard_core::api::{Code, Problem};
use skillyard_core::{MANIFEST_SCHEMA, Result};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The published schema, without references.
pub static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let published: Value = serde_json::from_str(MANIFEST_SCHEMA).expect("the manifest's schema is JSON");
    let mut schema = published.clone();
    inline(&mut schema, &published);
    schema
});

/// Its references point into its own file, which the OpenAPI document is not.
fn inline(schema: &mut Value, root: &Value) {
    if let Value::Object(fields) = schema {
        let target = fields.shift_remove("$ref").and_then(|to| root.pointer(to.as_str()?.strip_prefix('#')?));
        for (key, value) in target.and_then(Value::as_object).into_iter().flatten() {
            fields.entry(key).or_insert_with(|| value.clone());
        }
        fields.values_mut().for_each(|value| inline(value, root));
    }
    schema.as_array_mut().into_iter().flatten().for_each(|value| inline(value, root));
}

/// By place, such as `stages.gaol`, each with the keys that are known there.
fn unknown(value: &Value, schema: &Value, place: &str) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for form in schema["oneOf"].as_array().into_iter().flatten() {
        found.extend(unknown(value, form, place));
    }
    for item in value.as_array().into_iter().flatten() {
        found.extend(unknown(item, &schema["items"], place));
    }
    if let Some((fields, known)) = value.as_object().zip(schema["properties"].as_object()) {
        for (key, value) in fields {
            match known.get(key) {
                Some(schema) => found.extend(unknown(value, schema, &format!("{place}{key}."))),
                None => {
                    let known: Vec<_> = known.keys().map(String::as_str).collect();
                    found.insert(format!("{place}{key}"), known.join(", "));
                }
            }
        }
    }
    found
}

/// `present` is what the project's file says now.
pub fn refuse_unknown(sent: &Map<String, Value>, present: &Value) -> Result<()> {
    let own = unknown(present, &SCHEMA, "");
    let sent = unknown(&Value::Object(sent.clone()), &SCHEMA, "");
    sent.into_iter().find(|(key, _)| !own.contains_key(key)).map_or(Ok(()), |(key, known)| {
        let hint = format!("The keys in that place are {known}. Nothing was changed.");
        Err(Problem::error(Code::InvalidManifest, format!("A manifest has no key `{key}`."), hint).into())
    })
}
