//! Entries in Codex's TOML.

use super::{Parsed, Splice, append_block, remove_block};
use serde_json::Value;
use skillyard_skill::Quotable;
use std::ops::Range;
use toml_edit::{Document, Item, Table};

/// The error's own text would quote the line, which may hold a secret.
pub fn value(text: &str) -> Parsed<Value> {
    toml::from_str(text).map_err(|error| {
        let line = text[..error.span().map_or(0, |span| span.start)].matches('\n').count() + 1;
        wording!("{cause} on line {line}", cause = error.message(), line = line).quote()
    })
}

/// Whole lines, from a table's header to its last value, and the same for each table below it.
fn blocks(text: &str, table: &Table) -> Vec<Range<usize>> {
    let line_end = |at: usize| text[at..].find(['\r', '\n']).map_or(text.len(), |length| at + length);
    let last = table.get_values().into_iter().filter_map(|(_, value)| Some(value.span()?.end)).max();
    let header = table.span().filter(|_| !table.is_implicit() && !table.is_dotted());
    let own = header.map(|header| header.start..line_end(last.unwrap_or(header.start)));
    let below = table.iter().filter_map(|(_, item)| item.as_table()).flat_map(|table| blocks(text, table));
    own.into_iter().chain(below).collect()
}

fn blocks_of(text: &str, section: &str, name: &str) -> Parsed<Vec<Range<usize>>> {
    let document = Document::parse(text).map_err(|error| error.message().quote())?;
    let entry = document.get(section).and_then(|entries| entries.get(name)).and_then(Item::as_table);
    let mut blocks = entry.map(|entry| blocks(text, entry)).unwrap_or_default();
    blocks.sort_by_key(|block| std::cmp::Reverse(block.start));
    Ok(blocks)
}

/// Those of each `[[TABLE.KEY]]`, without the tables below it. None if the array is written in another way.
pub fn array_blocks(text: &str, [table, key]: [&str; 2]) -> Vec<Range<usize>> {
    let Ok(document) = Document::parse(text) else { return Vec::new() };
    let array = document.get(table).and_then(|table| table.get(key)).and_then(Item::as_array_of_tables);
    array.into_iter().flatten().filter_map(|entry| blocks(text, entry).into_iter().next()).collect()
}

pub fn written(text: &str, section: &str, name: &str) -> String {
    blocks_of(text, section, name).unwrap_or_default().into_iter().map(|block| &text[block]).collect()
}

pub fn add(text: &str, section: &str, name: &str, value: &Value) -> Parsed<Vec<Splice>> {
    if Document::parse(text).is_ok_and(|it| it.get(section).is_some_and(Item::is_inline_table)) {
        return Err(wording!(
            "{section} is an inline table, and each server must be a [{section}.NAME] table",
            section = section
        )
        .quote());
    }
    let mut block = format!("[{section}.{}]", toml_edit::Key::new(name));
    for (key, value) in value.as_object().into_iter().flatten() {
        block += &format!("\n{key} = {}", toml::Value::try_from(value).map_err(|error| error.quote())?);
    }
    Ok(vec![append_block(text, &block)])
}

pub fn remove(text: &str, section: &str, name: &str) -> Parsed<Vec<Splice>> {
    let blocks = blocks_of(text, section, name)?;
    let mut text = text.to_owned();
    let remove = |block| {
        let splice = remove_block(&text, block);
        text.replace_range(splice.range.clone(), "");
        splice
    };
    Ok(blocks.into_iter().map(remove).collect())
}
