//! The header rules of the Agent Skills specification that agents forgive and its validator does not.

use crate::header::write::Level;
use crate::header::yaml::Node;
use crate::header::{Entry, Header, METADATA};
use crate::{Code, Field, FieldValue, Problem, set_field};

const KEYS: [&str; 6] = ["name", "description", "license", "compatibility", "allowed-tools", METADATA];

fn problem(text: &str, header: &Header, entry: &Entry) -> Option<Problem> {
    let key = entry.slot.key.as_str();
    let is_known = entry.level == Level::Metadata || KEYS.contains(&key);
    let is_text = !matches!(entry.node, Node::List(_) | Node::Map(_));
    let problem = if !is_known && Field::from_key(key).is_some() {
        let message = wording!(
            "The specification has no key \"{key}\", so its validator refuses the skill.",
            key = key
        );
        let hint = if key == "allowed_tools" {
            phrase!("Spell it allowed-tools.")
        } else {
            phrase!("Move it under metadata, where Skillyard reads it too.")
        };
        Problem::warning(Code::MisplacedKey, message, hint)
    } else if !is_known {
        let message = wording!(
            "The specification has no key \"{key}\", so its validator refuses the skill.",
            key = key
        );
        Problem::warning(
            Code::UnknownKey,
            message,
            phrase!("Move it under metadata, unless an agent that you use reads it here."),
        )
    } else if key == METADATA && entry.level == Level::Top {
        if header.metadata.as_ref().is_some_and(|map| !map.flow) {
            return None;
        }
        Problem::warning(
            Code::NotAMap,
            phrase!("The specification's validator wants indented keys under metadata."),
            phrase!("Write one key on each line."),
        )
    } else if is_text {
        return None;
    } else {
        Problem::warning(
            Code::NotAString,
            wording!("The specification wants \"{key}\" to be one string.", key = key),
            phrase!("Write it as text."),
        )
    };
    let problem = problem.at(entry.line);
    Some(if rewritable(text, header, entry).is_some() { problem.with_fix() } else { problem })
}

/// The entry's field, if writing that anew would lose nothing.
fn rewritable(text: &str, header: &Header, entry: &Entry) -> Option<Field> {
    let field = Field::from_key(&entry.slot.key).filter(|field| !field.is_required())?;
    let is_whole = !matches!(entry.node, Node::Map(_)) && !text[entry.slot.value.clone()].contains('#');
    let has_room = header.metadata.is_some() || header.top.get(METADATA).is_none();
    (is_whole
        && has_room
        && header.places(field).count() == 1
        && field.unmet_rule(&entry.node.text()).is_none())
    .then_some(field)
}

pub(super) fn problems(text: &str, header: &Header) -> Vec<Problem> {
    header.entries.iter().filter_map(|entry| problem(text, header, entry)).collect()
}

/// Writes each field that has a problem with `code` anew, where and how the specification wants it.
pub(crate) fn mend(text: &str, header: &Header, code: &str) -> Option<String> {
    let faulty =
        header.entries.iter().filter(|entry| problem(text, header, entry).is_some_and(|it| it.code == code));
    faulty.filter_map(|entry| rewritable(text, header, entry)).try_fold(text.to_owned(), |text, field| {
        let items =
            if field.is_list() { header.list(field) } else { header.text(field).into_iter().collect() };
        let without = set_field(&text, field, &FieldValue::List(Vec::new())).ok()?;
        set_field(&without, field, &FieldValue::List(items)).ok()
    })
}
