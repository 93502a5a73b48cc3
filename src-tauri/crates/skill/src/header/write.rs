//! Changes to one key's text, leaving every other byte alone.

use super::METADATA;
use super::outline::{Outline, Slot};
use super::yaml::quoted;
use crate::document::{fences, line_ending, splice, whole_lines};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Level {
    Top,
    Metadata,
}

/// The map at `level`, if the file has one.
pub(crate) fn outline(text: &str, level: Level) -> Option<Outline> {
    let top = Outline::of(text, fences(text).ok()??.yaml).ok()?;
    match level {
        Level::Top => Some(top),
        Level::Metadata => top.inside(text, top.get(METADATA)?),
    }
}

/// Adds `entry`, a key with its value, after the slot `after`, or else as the map's first key.
pub(crate) fn insert(text: &str, map: &Outline, after: Option<&Slot>, entry: &str) -> String {
    let line = || format!("{}{entry}{}", map.indent, line_ending(text));
    let (at, addition) = match (map.flow, after, map.slots.first()) {
        (true, Some(slot), _) => (slot.value.end, format!(", {entry}")),
        (true, None, Some(first)) => (first.start, format!("{entry}, ")),
        (true, None, None) => (map.vacancy, entry.to_owned()),
        (false, Some(slot), _) => (whole_lines(text, slot.value.clone()).end, line()),
        (false, None, Some(first)) => (whole_lines(text, first.start..first.start).start, line()),
        (false, None, None) => (map.vacancy, line()),
    };
    splice(text, at..at, &addition)
}

pub(crate) fn remove(text: &str, map: &Outline, slot: &Slot) -> String {
    let span = slot.start..slot.value.end;
    if !map.flow {
        return splice(text, whole_lines(text, span), "");
    }
    // One comma goes with the key: the one after it, else the one before.
    let range = if let Some(rest) = text[span.end..].trim_start().strip_prefix(',') {
        span.start..text.len() - rest.trim_start_matches(' ').len()
    } else {
        let before = text[..span.start].trim_end_matches(' ');
        before.strip_suffix(',').map_or(span.start, str::len)..span.end
    };
    splice(text, range, "")
}

/// Replaces what follows the key, and the colon too, which may have been a full-width one.
pub(crate) fn rewrite(text: &str, slot: &Slot, value: &str) -> String {
    let colon = text[..slot.value.start].trim_end_matches([':', '：']).len();
    splice(text, colon..slot.value.end, &format!(":{value}"))
}

pub(crate) fn add_metadata(text: &str, top: &Outline) -> String {
    let empty = if top.flow { format!("{}: {{}}", quoted(METADATA)) } else { format!("{METADATA}:") };
    insert(text, top, top.slots.last(), &empty)
}

/// Takes out a `metadata:` that has no keys left, since validators want a map there.
pub(crate) fn prune_metadata(text: String) -> String {
    let bare = outline(&text, Level::Top).and_then(|top| {
        let slot = top.get(METADATA).filter(|slot| text[slot.value.clone()].trim().is_empty())?;
        Some(remove(&text, &top, slot))
    });
    bare.unwrap_or(text)
}
