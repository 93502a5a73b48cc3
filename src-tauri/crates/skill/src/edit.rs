//! Setting one field of a header.

use crate::document::{BOM, line_ending, splice};
use crate::header::outline::{has_content, indent_of, list_item};
use crate::header::value::{Quality, inner_comments, trailing_comment};
use crate::header::write::{self, Level};
use crate::header::yaml::{Node, quoted, scalar};
use crate::header::{Entry, Header, METADATA};
use crate::{Code, Field, FieldValue, Problem, list};

/// Changes one field where it already is, and nothing else. An empty value removes the key.
///
/// A new key that the specification does not know goes under `metadata`, as a string. The name and
/// the description always go at the top level, the only place where agents look.
///
/// # Errors
/// If the header cannot be read, or the value is not one the field can hold.
pub fn set_field(text: &str, field: Field, value: &FieldValue) -> Result<String, Problem> {
    // A text field is a list of one from here on.
    let items = match value {
        FieldValue::Text(value) if field.is_list() => list::split(value, field),
        FieldValue::Text(value) => list::clean([value]),
        FieldValue::List(items) if field.is_list() => list::clean(items),
        FieldValue::List(items) => list::clean([list::clean(items).join(", ")]),
    };
    if let Some(rule) = items.first().and_then(|item| field.unmet_rule(item)) {
        let message = wording!("\"{value}\" is not a valid {key}.", value = items[0], key = field.key());
        return Err(Problem::error(Code::InvalidValue, message, wording!("Make it {rule}.", rule = rule)));
    }
    let Some(header) = Header::parse(text)? else {
        if items.is_empty() {
            return Ok(text.to_owned());
        }
        let start = text.len() - text.trim_start_matches(BOM).len();
        let fences = format!("---{}", line_ending(text)).repeat(2);
        return set_field(&splice(text, start..start, &fences), field, value);
    };
    let in_reach = |entry: &&Entry| entry.level == Level::Top || !field.is_required();
    let edited = if items.is_empty() {
        remove(text, &header, field, in_reach)
    } else if let Some(entry) =
        header.find(field).filter(in_reach).or_else(|| header.places(field).find(in_reach))
    {
        if entry.quality == Quality::Strict
            && current(&header, field) == items
            && !entry.node.text().is_empty()
        {
            return Ok(text.to_owned());
        }
        replace(text, &header, entry, field, &items)
    } else {
        add(text, &header, field, &items)
    };
    // Reading the result back keeps an unforeseen layout from costing the user a header.
    match Header::parse(&edited)? {
        Some(header) if items.is_empty() || current(&header, field) == items => Ok(edited),
        _ => Err(Problem::error(
            Code::CannotEdit,
            wording!("The header's layout does not allow \"{key}\" to be changed safely.", key = field.key()),
            phrase!("Change it in the file's text instead."),
        )),
    }
}

fn current(header: &Header, field: Field) -> Vec<String> {
    if field.is_list() { header.list(field) } else { header.text(field).into_iter().collect() }
}

fn remove(text: &str, header: &Header, field: Field, in_reach: impl Fn(&&Entry) -> bool) -> String {
    let mut entries: Vec<&Entry> = header.places(field).filter(in_reach).collect();
    entries.sort_by_key(|entry| entry.slot.start);
    // From the end, so that the earlier positions still hold.
    let edited = (entries.iter().rev())
        .fold(text.to_owned(), |text, entry| write::remove(&text, header.map(entry.level), &entry.slot));
    if entries.iter().any(|entry| entry.level == Level::Metadata) {
        write::prune_metadata(edited)
    } else {
        edited
    }
}

fn add(text: &str, header: &Header, field: Field, items: &[String]) -> String {
    let top = &header.top;
    if !field.is_in_specification() && top.get(METADATA).is_none() {
        let text = write::add_metadata(text, top);
        return match Header::parse(&text) {
            Ok(Some(header)) if header.metadata.is_some() => add(&text, &header, field, items),
            _ => text,
        };
    }
    let map = header.map(if field.is_in_specification() { Level::Top } else { Level::Metadata });
    let after = match field {
        Field::Name => None,
        Field::Description => map.get(Field::Name.key()),
        _ => map.slots.last(),
    };
    let key = if map.flow { quoted(field.key()) } else { field.key().to_owned() };
    write::insert(text, map, after, &format!("{key}: {}", as_string(field, items, map.flow)))
}

/// Flow maps are often meant as JSON, so strings in them are always quoted.
fn as_string(field: Field, items: &[String], flow: bool) -> String {
    let text = if field.is_list() { list::join(items, field) } else { items.concat() };
    if flow { quoted(&text) } else { scalar(&text) }
}

/// Writes the new value in the style of the old, keeping the comments beside and inside it.
fn replace(text: &str, header: &Header, entry: &Entry, field: Field, items: &[String]) -> String {
    let map = header.map(entry.level);
    let source = &text[entry.slot.value.clone()];
    let was_list = field.is_list() && matches!(entry.node, Node::List(_));
    let valid = entry.quality == Quality::Strict;
    let first_item = source.lines().skip(1).find(|line| list_item(line).is_some());
    let block_item = first_item.filter(|_| was_list && valid && !map.flow);

    let mut lines = vec![match &entry.node {
        _ if block_item.is_some() => String::new(),
        _ if was_list => format!(" {}", Node::List(items.iter().cloned().map(Node::Text).collect()).inline()),
        Node::Literal(_) if field == Field::Priority => format!(" {}", items[0]),
        _ => format!(" {}", as_string(field, items, map.flow)),
    }];
    // A "comment" that the new value repeats was the lost end of the old one.
    let is_comment = |text: &&str| !items.iter().any(|item| item.contains(text.trim()));
    if valid && !map.flow {
        lines[0].extend(trailing_comment(source).filter(is_comment));
        lines.extend(inner_comments(source).filter(is_comment).map(str::to_owned));
    }
    if let Some(first) = block_item {
        let old = list::items(&entry.node, field);
        let old_lines: Vec<&str> = source.lines().skip(1).filter(|line| has_content(line)).collect();
        lines.extend(items.iter().map(|item| {
            let kept = old.iter().position(|old| old == item).filter(|_| old.len() == old_lines.len());
            kept.map_or_else(
                || format!("{}- {}", indent_of(first), scalar(item)),
                |at| old_lines[at].to_owned(),
            )
        }));
    }
    write::rewrite(text, &entry.slot, &lines.join(line_ending(text)))
}
