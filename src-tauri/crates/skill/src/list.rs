//! Lists that are written as one piece of text.

use crate::Field;
use crate::header::yaml::{Loader, Node, quoted};

/// The clean items of a list, however it was spelled.
pub(crate) fn items(node: &Node, field: Field) -> Vec<String> {
    match node {
        Node::List(nodes) => clean(nodes.iter().map(Node::text)),
        other => split(&other.text(), field),
    }
}

pub(crate) fn clean(items: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    items.into_iter().map(|item| item.as_ref().trim().to_owned()).filter(|item| !item.is_empty()).collect()
}

pub(crate) fn split(text: &str, field: Field) -> Vec<String> {
    let text = text.trim();
    if text.starts_with('[')
        && let Ok(list @ Node::List(_)) = Loader::default().load(text)
    {
        return items(&list, field);
    }
    let mut pieces = split_outside_brackets(text, |c| matches!(c, ',' | '，' | '、' | '\n'));
    if field == Field::AllowedTools {
        pieces = pieces.iter().flat_map(|piece| split_outside_brackets(piece, char::is_whitespace)).collect();
    }
    clean(pieces.into_iter().map(|piece| unquote(piece.trim())))
}

/// One text that [`split`] turns back into `items`.
pub(crate) fn join(items: &[String], field: Field) -> String {
    let joined = items.join(if field == Field::AllowedTools { " " } else { ", " });
    if split(&joined, field) == items {
        return joined;
    }
    format!("[{}]", items.iter().map(|item| quoted(item)).collect::<Vec<_>>().join(", "))
}

/// Takes off one pair of quotes, if they enclose the whole text.
pub(crate) fn unquote(text: &str) -> &str {
    [('"', '"'), ('\'', '\''), ('“', '”')]
        .into_iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))
        .unwrap_or(text)
}

/// Keeps `Bash(git add, git log)` and `"yes, please"` whole.
fn split_outside_brackets(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut depth = 0_usize;
    let mut in_quotes = false;
    text.split(|c| {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            '"' => in_quotes = !in_quotes,
            _ => {}
        }
        depth == 0 && !in_quotes && is_separator(c)
    })
    .collect()
}
