//! Merging headers key by key, ahead of a line merge.

use std::collections::HashSet;

use crate::document::{line_ending, splice, whole_lines};
use crate::header::outline::{Outline, Slot, indent_of};
use crate::header::value::{inner_comments, trailing_comment};
use crate::header::write::{self, Level};
use crate::header::yaml::{quoted, scalar};
use crate::header::{Entry, Header, METADATA};

/// Rewrites the three headers so that a line merge of the results conflicts only on keys that both
/// sides changed differently. Git alone would also conflict on edits to neighbouring keys.
///
/// All three take the order, comments and line endings of `mine`'s header. Bodies are untouched. If
/// any header is missing or cannot be read, the texts come back as they are.
pub fn merge_headers(base: &str, mine: &str, theirs: &str) -> [String; 3] {
    merge(base, mine, theirs).unwrap_or_else(|| [base, mine, theirs].map(str::to_owned))
}

type Key<'a> = (Level, &'a str);

struct Side<'a> {
    text: &'a str,
    header: Header,
}

impl<'a> Side<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        Some(Side { text, header: Header::parse(text).ok()?? })
    }

    fn entry(&self, (level, key): Key) -> Option<&Entry> {
        self.header.entries.iter().rfind(|entry| entry.level == level && entry.slot.key == key)
    }

    fn written(&self, key: Key) -> Option<Vec<&str>> {
        Some(self.text[self.entry(key)?.slot.value.clone()].lines().collect())
    }

    fn body(&self) -> &str {
        &self.text[self.header.fences.body..]
    }
}

fn merge(base: &str, mine: &str, theirs: &str) -> Option<[String; 3]> {
    let sides = [Side::parse(base)?, Side::parse(mine)?, Side::parse(theirs)?];
    let [base, mine, theirs] = &sides;
    let mut merged = mine.text[..mine.header.fences.body].to_owned();
    if !merged.ends_with('\n') && sides.iter().any(|side| !side.body().is_empty()) {
        merged += line_ending(mine.text);
    }
    let mut conflicts = Vec::new();
    for key in keys(&sides) {
        let [old, my, their] = sides.each_ref().map(|side| side.entry(key).map(|entry| &entry.node));
        let only_they_respelled =
            || mine.written(key) == base.written(key) && theirs.written(key) != base.written(key);
        if my == old && (their != old || only_they_respelled()) {
            merged = copy(&merged, key, theirs)?;
        } else if their != old && their != my {
            conflicts.push(key);
        }
    }
    // A key that mine removed needs one place in both others, or it would merge as a clean move.
    let mut removed = conflicts.iter().filter(|&&key| mine.entry(key).is_none());
    let common = removed.try_fold(merged.clone(), |text, &key| copy(&text, key, theirs))?;
    let as_in = |side| conflicts.iter().try_fold(common.clone(), |text, &key| copy(&text, key, side));
    let results = [as_in(base)? + base.body(), merged + mine.body(), as_in(theirs)? + theirs.body()];
    results.iter().all(|text| Side::parse(text).is_some()).then_some(results)
}

/// The keys that theirs may have touched. `metadata` is one key only if a side has no map in it.
fn keys<'a>([base, mine, theirs]: &'a [Side; 3]) -> Vec<Key<'a>> {
    let by_key = [base, mine, theirs]
        .iter()
        .all(|side| side.header.metadata.is_some() || side.header.top.get(METADATA).is_none());
    let mut seen = HashSet::new();
    (theirs.header.entries.iter().chain(&base.header.entries))
        .map(|entry| (entry.level, entry.slot.key.as_str()))
        .filter(|&key| if by_key { key != (Level::Top, METADATA) } else { key.0 == Level::Top })
        .filter(|&key| seen.insert(key))
        .collect()
}

/// Makes `key` in `text` what it is in `source`: changed, added or removed.
fn copy(text: &str, key @ (level, name): Key, source: &Side) -> Option<String> {
    let Some(entry) = source.entry(key) else { return Some(without(text, key)) };
    let Some(map) = write::outline(text, level) else {
        let text = write::add_metadata(text, &write::outline(text, Level::Top)?);
        return write::outline(&text, level).and_then(|_| copy(&text, key, source));
    };
    let from = source.header.map(level);
    let mut value = restyle(source.text, entry, from, &map);
    if let Some(slot) = map.get(name) {
        return Some(replace(text, &map, slot, value));
    }
    let mut earlier = from.slots.iter().rev().filter(|slot| slot.start < entry.slot.start);
    let after = earlier.find_map(|slot| map.get(&slot.key));
    value[0] = format!("{}:{}", if map.flow { quoted(name) } else { scalar(name) }, value[0]);
    Some(write::insert(text, &map, after, &value.join(line_ending(text))))
}

fn without(text: &str, (level, name): Key) -> String {
    let Some(map) = write::outline(text, level).filter(|map| map.get(name).is_some()) else {
        return text.to_owned();
    };
    let slots = map.slots.iter().rev().filter(|slot| slot.key == name);
    let text = slots.fold(text.to_owned(), |text, slot| write::remove(&text, &map, slot));
    if level == Level::Metadata { write::prune_metadata(text) } else { text }
}

/// The lines of the entry's value, fitted to the map `to`. There is at least one.
fn restyle(text: &str, entry: &Entry, from: &Outline, to: &Outline) -> Vec<String> {
    if from.flow || to.flow {
        return vec![format!(" {}", entry.node.inline())];
    }
    let mut lines = text[entry.slot.value.clone()].lines();
    let first = lines.next().unwrap_or_default().to_owned();
    let rest = lines.map(|line| match line.strip_prefix(&from.indent) {
        Some(line) if !line.is_empty() => format!("{}{line}", to.indent),
        _ => line.to_owned(),
    });
    std::iter::once(first).chain(rest).collect()
}

/// Comments on the old value stay: beside the new one if there is room, else above its key.
fn replace(text: &str, map: &Outline, slot: &Slot, mut value: Vec<String>) -> String {
    let old = &text[slot.value.clone()];
    let new = value.concat();
    let is_lost = |comment: &&str| !map.flow && !new.contains(comment.trim());
    let mut above = Vec::new();
    if let Some(comment) = trailing_comment(old).filter(is_lost) {
        if value.len() == 1 && trailing_comment(&value[0]).is_none() {
            value[0] += comment;
        } else {
            above.push(comment);
        }
    }
    above.extend(inner_comments(old).filter(is_lost));
    let ending = line_ending(text);
    let start = whole_lines(text, slot.start..slot.start).start;
    let indent = indent_of(&text[start..]);
    let above: String = above.iter().map(|comment| [indent, comment.trim(), ending].concat()).collect();
    splice(&write::rewrite(text, slot, &value.join(ending)), start..start, &above)
}
