//! Where each key of a map starts and ends. Parsers forget this, and both recovery and edits need it.

use std::ops::Range;

use super::indent::{Above, is_nested};
use super::yaml::MAX_DEPTH;
use crate::Field;
use crate::document::lines;

const BLANKS: [char; 2] = [' ', '\t'];

/// One key with its value, as byte positions in the file.
#[derive(Debug, Clone)]
pub(crate) struct Slot {
    pub key: String,
    pub start: usize,
    /// From just past the colon to the last byte of the value, or of the comment beside it.
    pub value: Range<usize>,
}

#[derive(Debug, Clone)]
pub(crate) struct Outline {
    pub slots: Vec<Slot>,
    /// Whether the map is written in braces.
    pub flow: bool,
    /// What precedes each key of a block map.
    pub indent: String,
    /// Where a first key goes when there is none.
    pub vacancy: usize,
}

impl Outline {
    /// Outlines the whole lines in `range`. Fails with the offset of a line that belongs to no key.
    pub fn of(text: &str, range: Range<usize>) -> Result<Outline, usize> {
        let Some((offset, first)) = lines(text, range.clone()).find(|(_, line)| has_content(line)) else {
            return Ok(Outline { slots: Vec::new(), flow: false, indent: String::new(), vacancy: range.end });
        };
        let indent = indent_of(first);
        if first[indent.len()..].starts_with('{') {
            return flow_map(&text[..range.end], offset + indent.len()).ok_or(offset);
        }
        let slots = block_slots(text, range.clone(), indent)?;
        Ok(Outline { slots, flow: false, indent: indent.to_owned(), vacancy: range.end })
    }

    /// Outlines the map under `slot`, which is one of this map's. `None` if it holds something else.
    pub fn inside(&self, text: &str, slot: &Slot) -> Option<Outline> {
        let value = &text[slot.value.clone()];
        let first_line = value.split_inclusive('\n').next().unwrap_or_default();
        if first_line.trim_start().starts_with('{') {
            return flow_map(&text[..slot.value.end], slot.value.start + indent_of(value).len());
        }
        if self.flow || has_content(first_line) {
            return None;
        }
        let end = slot.value.end + text[slot.value.end..].find('\n')? + 1;
        let start = slot.value.start + text[slot.value.start..].find('\n')? + 1;
        let mut inner = Outline::of(text, start..end).ok()?;
        if inner.slots.is_empty() {
            inner.indent = format!("{}  ", self.indent);
        }
        Some(inner)
    }

    /// Whether `slot`, which is one of this map's, is indented as its first key is, and with spaces.
    pub fn is_aligned(&self, text: &str, slot: &Slot) -> bool {
        let is_so =
            text[..slot.start].strip_suffix(&self.indent).is_some_and(|before| before.ends_with('\n'));
        self.flow || is_so && !self.indent.contains('\t')
    }

    /// As in lenient parsers, the last of a repeated key counts.
    pub fn get(&self, key: &str) -> Option<&Slot> {
        self.slots.iter().rfind(|slot| slot.key == key)
    }
}

pub(crate) fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

/// Neither blank nor a comment.
pub(crate) fn has_content(line: &str) -> bool {
    line.trim_start().chars().next().is_some_and(|c| c != '#')
}

/// What follows the dash, if `line` is an item of a block list.
pub(crate) fn list_item(line: &str) -> Option<&str> {
    let rest = line.trim().strip_prefix('-')?;
    (rest.is_empty() || rest.starts_with(BLANKS)).then(|| rest.trim_start())
}

fn block_slots(text: &str, range: Range<usize>, indent: &str) -> Result<Vec<Slot>, usize> {
    let mut slots: Vec<Slot> = Vec::new();
    // Those of all keys so far, and of the last.
    let mut indents = vec![indent];
    let mut indent = indent;
    let mut enclosed_until = 0;
    let mut follows_value = false;
    for (offset, line) in lines(text, range.clone()) {
        let line = line.trim_end_matches(['\r', '\n']);
        let depth = indent_of(line).len();
        let end = offset + line.len();
        let nested = offset < enclosed_until
            || slots.last().map_or(depth > indent.len(), |slot| {
                is_nested(line, &Above { key: &slot.key, indent, value: &text[slot.value.clone()] }, &indents)
            });
        if line.trim().is_empty() || (!has_content(line) && (!nested || slots.is_empty())) {
            follows_value = false;
            continue;
        }
        if !nested && let Some((key, length)) = split_key(&line[depth..]) {
            let start = offset + depth;
            let opening = start + length + indent_of(&line[depth + length..]).len();
            enclosed_until = enclosed_end(&text[..range.end], opening)
                .filter(|&close| !has_content(text[close..].lines().next().unwrap_or_default()))
                .unwrap_or(0);
            slots.push(Slot { key, start, value: start + length..end });
            indent = indent_of(line);
            if !indents.contains(&indent) {
                indents.push(indent);
            }
        } else {
            // Prose that stands apart is more likely the body of a header that was never closed.
            let continues = nested || follows_value || list_item(line).is_some();
            slots.last_mut().filter(|_| continues).ok_or(offset)?.value.end = end;
        }
        follows_value = true;
    }
    Ok(slots)
}

/// The key that `line` starts with, and the length up to and including its colon.
pub(super) fn split_key(line: &str) -> Option<(String, usize)> {
    if line.starts_with(['"', '\'']) {
        let close = quoted_end(line, 0)?;
        let colon = close + indent_of(&line[close..]).len();
        return line[colon..].starts_with(':').then(|| (line[1..close - 1].to_owned(), colon + 1));
    }
    if line.starts_with(['[', '{', '>', '|', '*', '`']) || list_item(line).is_some() {
        return None;
    }
    line.match_indices([':', '：']).find_map(|(at, colon)| {
        let key = line[..at].trim_end();
        let length = at + colon.len();
        let proper = colon == ":" && line[length..].chars().next().is_none_or(char::is_whitespace);
        // `name:x` and `name：x` are not YAML, but their meaning is plain.
        (proper || Field::from_key(key).is_some()).then(|| (key.to_owned(), length))
    })
}

/// Just past the quote or bracket that closes the one at `open`.
pub(crate) fn enclosed_end(text: &str, open: usize) -> Option<usize> {
    match text.as_bytes().get(open)? {
        b'"' | b'\'' => quoted_end(text, open),
        b'[' | b'{' => flow_items(text, open).map(|(_, end)| end),
        _ => None,
    }
}

fn quoted_end(text: &str, open: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let quote = bytes[open];
    let mut at = open + 1;
    loop {
        match (quote, *bytes.get(at)?) {
            (b'"', b'\\') => at += 2,
            (b'\'', b'\'') if bytes.get(at + 1) == Some(&b'\'') => at += 2,
            (_, byte) if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// The comma-separated items in the brackets at `open`, and the offset past the closing bracket.
fn flow_items(text: &str, open: usize) -> Option<(Vec<Range<usize>>, usize)> {
    let bytes = text.as_bytes();
    let mut items = Vec::new();
    let mut item = None::<Range<usize>>;
    let mut at = open + 1;
    let mut depth = 1;
    let mut previous = b',';
    while depth <= MAX_DEPTH {
        let start = at;
        let byte = *bytes.get(at)?;
        at += 1;
        match byte {
            _ if byte.is_ascii_whitespace() => continue,
            b'#' if bytes[start - 1].is_ascii_whitespace() => {
                at += text[at..].find('\n')?;
                continue;
            }
            b']' | b'}' if depth == 1 => {
                items.extend(item);
                return Some((items, at));
            }
            b'"' | b'\'' if b"[{,:".contains(&previous) => at = quoted_end(text, start)?,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        previous = byte;
        if byte == b',' && depth == 1 {
            items.extend(item.take());
        } else {
            item.get_or_insert(start..at).end = at;
        }
    }
    None
}

/// Outlines the braces at `open`, which only comments may follow in `text`.
fn flow_map(text: &str, open: usize) -> Option<Outline> {
    let (items, end) = flow_items(text, open)?;
    if text[end..].lines().any(has_content) {
        return None;
    }
    let slot = |item: Range<usize>| {
        let (key, length) = split_key(&text[item.clone()])?;
        Some(Slot { key, start: item.start, value: item.start + length..item.end })
    };
    let slots = items.into_iter().map(slot).collect::<Option<_>>()?;
    Some(Outline { slots, flow: true, indent: String::new(), vacancy: open + 1 })
}
