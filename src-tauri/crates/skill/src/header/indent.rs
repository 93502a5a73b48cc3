//! Whether a line starts a key or belongs to the one above, when its indentation does not settle that.
//!
//! No line that is valid YAML where it stands is read any differently.

use super::METADATA;
use super::outline::{enclosed_end, has_content, indent_of, list_item, split_key};
use crate::Field;

/// What a tab counts as beside spaces, where nothing else tells.
const TAB_WIDTH: usize = 4;

/// The key before the line in question.
pub(super) struct Above<'a> {
    pub key: &'a str,
    pub indent: &'a str,
    /// From just past its colon.
    pub value: &'a str,
}

enum Shape<'a> {
    /// Nothing can be nested in it.
    Complete,
    /// Its content is still to come.
    Open,
    /// Each with the indentation of its first line.
    Map(&'a str),
    List(&'a str),
    Text(&'a str),
}

impl<'a> Above<'a> {
    fn shape(&self) -> Shape<'a> {
        let (first, rest) = self.value.split_once('\n').unwrap_or((self.value, ""));
        let mut words = first.split_whitespace().take_while(|word| !word.starts_with('#'));
        let start = words.find(|word| !word.starts_with(['&', '!']));
        let mut below = rest.lines().filter(|line| has_content(line));
        let is_pair = |text: &str| split_key(text.trim()).is_some();
        let Some(child) = below.clone().next() else {
            return if start.is_none_or(|word| word.starts_with(['|', '>'])) {
                Shape::Open
            } else {
                Shape::Complete
            };
        };
        match (start, list_item(child)) {
            _ if enclosed_end(self.value, indent_of(first).len()).is_some() => Shape::Complete,
            (None, Some(_)) if !below.any(|line| list_item(line).is_none_or(is_pair)) => {
                Shape::List(indent_of(child))
            }
            (None, Some(_)) => Shape::Map(indent_of(child)),
            (None, None) if is_pair(child) => Shape::Map(indent_of(child)),
            _ => Shape::Text(indent_of(child)),
        }
    }
}

fn width(indent: &str) -> usize {
    indent.chars().fold(0, |width, c| if c == '\t' { (width / TAB_WIDTH + 1) * TAB_WIDTH } else { width + 1 })
}

/// Whether `line` is nested in the key `above`. `used` are the indentations of the map's keys so far.
pub(super) fn is_nested(line: &str, above: &Above, used: &[&str]) -> bool {
    let indent = indent_of(line);
    if above.indent.starts_with(indent) {
        return false;
    }
    let content = &line[indent.len()..];
    let is_proper = |(_, length): &(String, usize)| {
        content[..*length].ends_with(':') && content[*length..].chars().next().is_none_or(char::is_whitespace)
    };
    let Some((key, _)) = split_key(content).filter(is_proper) else { return true };
    // One has a tab where the other has spaces, so neither is deeper.
    let is_mixed = !indent.starts_with(above.indent);
    let field = Field::from_key(&key);
    let is_word =
        |allowed: fn(char) -> bool| key.chars().all(|c| allowed(c) || c.is_ascii_digit() || "-_".contains(c));
    // A description often goes on with "Example: ..." or "user: ...", and a name that spills is refused.
    let is_meant_as_key = match Field::from_key(above.key) {
        _ if used.contains(&indent) => true,
        _ if is_mixed => is_word(char::is_alphabetic),
        Some(Field::Name) => false,
        _ if field == Some(Field::Name) => false,
        Some(Field::Description) => field.is_some_and(|it| it != Field::Description) || key == METADATA,
        _ => is_word(|c| c.is_ascii_lowercase()),
    };
    let starts_key = match above.shape() {
        Shape::Complete => is_meant_as_key,
        Shape::Open => {
            let is_ours = field.is_some_and(|field| !field.is_required());
            is_mixed && (used.contains(&indent) || is_ours && width(indent) <= width(above.indent))
        }
        Shape::Map(child) => is_mixed && !indent.starts_with(child),
        Shape::List(child) => is_meant_as_key && (indent == child || !indent.starts_with(child)),
        Shape::Text(child) => is_meant_as_key && !indent.starts_with(child),
    };
    !starts_key
}
