//! JSON files that people write by hand. An edit changes only what differs, so comments and layout stay.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;
use skillyard_skill::{Quotable, Quote, decode};
use std::collections::HashSet;

/// The error is a cause, in words that follow "cannot be read:".
pub fn parse(bytes: &[u8]) -> Result<CstRootNode, Quote> {
    let text = decode(bytes).valid().ok_or(phrase!("it is not saved as UTF-8"))?;
    if text.lines().any(|line| line.starts_with("<<<<<<<")) {
        return Err(phrase!("it has a merge conflict").quote());
    }
    let root = CstRootNode::parse(&text, &ParseOptions::default()).map_err(|error| error.quote())?;
    root.object_value().ok_or(phrase!("it does not hold a JSON object"))?;
    match root.value().and_then(|top| repeated_key(&top)) {
        Some(name) => Err(wording!("it has the key \"{name}\" twice in one object", name = name).quote()),
        None => Ok(root),
    }
}

/// A reader would take the last of the two, and an edit the first. `"//"` is how plain JSON is given comments.
fn repeated_key(node: &CstNode) -> Option<String> {
    let properties = node.as_object().map(|object| object.properties()).unwrap_or_default();
    let mut seen = HashSet::new();
    let mut keys = properties.iter().filter_map(|property| property.decoded_name());
    keys.find(|key| key != "//" && !seen.insert(key.clone()))
        .or_else(|| node.children().iter().find_map(repeated_key))
}

/// For a file that is only read.
pub fn read(bytes: &[u8]) -> Result<Value, Quote> {
    Ok(parse(bytes)?.to_serde_value().unwrap_or_default())
}

pub fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}

/// Makes `key` hold `wanted`, or removes it.
pub fn set(object: &CstObject, key: &str, wanted: Option<&Value>) {
    match (object.get(key), wanted) {
        (Some(property), Some(wanted)) if property.value().is_some_and(|node| patch(&node, wanted)) => {}
        _ => put(object, key, wanted.map(input)),
    }
}

/// Like [`set`], with the value as it is to be written, comments and all.
pub fn set_text(object: &CstObject, key: &str, text: Option<&str>) {
    // A number is the one kind of input that is written out verbatim.
    put(object, key, text.map(|text| CstInputValue::Number(text.to_owned())));
}

pub fn text_of(object: &CstObject, key: &str) -> Option<String> {
    Some(object.get(key)?.value()?.to_string())
}

/// Taking the first item out of a list on one line leaves the space that followed it.
pub fn close_gap(list: &CstArray) {
    let nodes = list.children();
    if let [_, first, .., last, _] = &nodes[..]
        && first.is_whitespace()
        && !last.is_whitespace()
        && !nodes.iter().any(CstNode::is_newline)
    {
        first.clone().remove();
    }
}

fn put(object: &CstObject, key: &str, value: Option<CstInputValue>) {
    match (object.get(key), value) {
        (Some(property), Some(value)) => property.set_value(value),
        (Some(property), None) => property.remove(),
        (None, Some(value)) => drop(object.append(key, value)),
        (None, None) => {}
    }
}

/// False if the node has to be replaced as a whole.
fn patch(node: &CstNode, wanted: &Value) -> bool {
    match (node.as_object(), node.as_array(), wanted) {
        (Some(object), _, Value::Object(fields)) => {
            let is_wanted = |key: String| fields.contains_key(&key);
            let unwanted =
                object.properties().into_iter().filter(|it| !it.decoded_name().is_some_and(is_wanted));
            unwanted.for_each(|property| property.remove());
            fields.iter().for_each(|(key, value)| set(&object, key, Some(value)));
        }
        (_, Some(array), Value::Array(items)) => patch_items(&array, items),
        _ => return node.to_serde_value().as_ref() == Some(wanted),
    }
    true
}

/// Objects are told apart by their `id`, and other items by their value.
fn patch_items(array: &CstArray, wanted: &[Value]) {
    let identity = |value: &Value| value.get("id").unwrap_or(value).clone();
    let identity_of = |node: &CstNode| identity(&node.to_serde_value().unwrap_or_default());
    let is_wanted = |node: &CstNode, rest: &[Value]| rest.iter().any(|it| identity(it) == identity_of(node));
    for (at, item) in wanted.iter().enumerate() {
        let rest = array.elements().split_off(at);
        let found = rest.iter().position(|node| identity_of(node) == identity(item));
        // An object that is wanted nowhere, where a new one is wanted, was renamed.
        let renamed = rest.first().filter(|node| item.is_object() && !is_wanted(node, &wanted[at..]));
        match found.or(renamed.map(|_| 0)) {
            Some(found) if rest[..found].iter().all(|node| !is_wanted(node, &wanted[at..])) => {
                rest[..found].iter().cloned().for_each(CstNode::remove);
            }
            Some(found) => {
                let moved = rest[found].child_index();
                let first = rest[0].child_index();
                array.sort_elements().by_key(|node| match node.child_index() {
                    index if index == moved => (first, 0),
                    index => (index, 1),
                });
            }
            None => drop(array.insert(at, input(item))),
        }
        let node = array.elements().swap_remove(at);
        if !patch(&node, item) {
            array.insert(at, input(item));
            node.remove();
        }
    }
    array.elements().into_iter().skip(wanted.len()).for_each(CstNode::remove);
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn patched(text: &str, wanted: &Value) -> String {
        let root = parse(text.as_bytes()).unwrap();
        set(&root.object_value_or_set(), "list", Some(wanted));
        root.to_string()
    }

    #[test]
    fn comments_stay_with_an_item_that_is_renamed_or_moved() {
        let text = "{\"list\": [\n  // First.\n  {\"id\": \"a\", \"n\": 1 /* one */},\n  // Second.\n  {\"id\": \"b\"}\n]}";
        assert_eq!(patched(text, &json!([{"id": "c", "n": 1}, {"id": "b"}])), text.replace("\"a\"", "\"c\""));
        assert_eq!(
            patched(text, &json!([{"id": "b"}, {"id": "a", "n": 1}])),
            "{\"list\": [\n  // Second.\n  {\"id\": \"b\"},\n  // First.\n  {\"id\": \"a\", \"n\": 1 /* one */}\n]}"
        );
    }

    #[test]
    fn a_repeated_key_is_refused_at_any_depth() {
        for text in [r#"{"a": 1, "a": 1}"#, r#"{"b": [{"c": {a: 1, "\u0061": 2}}]}"#] {
            assert_eq!(read(text.as_bytes()).unwrap_err().text, "it has the key \"a\" twice in one object");
        }
        assert!(read(br#"{"//": "One.", "a": {"a": 1}, "//": "Two.", "b": {"a": 1}}"#).is_ok());
    }

    #[test]
    fn any_value_can_be_patched_into_any_other() {
        fn any(random: &mut fastrand::Rng, depth: u8) -> Value {
            match random.u8(..if depth == 0 { 2 } else { 5 }) {
                0 => json!(random.u8(..3)),
                1 => json!(["a", "\"b\"\n"][random.usize(..2)]),
                2 => {
                    json!({ "id": random.u8(..3), random.char('a'..='b').to_string(): any(random, depth - 1) })
                }
                _ => (0..random.u8(..5)).map(|_| any(random, depth - 1)).collect(),
            }
        }
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let from = json!({ "list": any(&mut random, 2) });
            let to = any(&mut random, 2);
            let text = patched(&if random.bool() { format!("{from:#}") } else { from.to_string() }, &to);
            assert_eq!(serde_json::from_str::<Value>(&text).unwrap()["list"], to, "from {from}");
        }
    }
}
