//! The value of one key: strict YAML if it can be, else what its author plainly meant.

use super::outline::{Outline, Slot, enclosed_end, has_content, indent_of, list_item};
use super::yaml::{Fault, Loader, Node};
use crate::{Field, list};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Quality {
    Strict,
    /// Not valid as written, with a meaning that is safe to write back.
    Recovered,
    /// A broken structure under a key that we do not know.
    Unreadable,
}

/// Fails only on a limit.
pub(super) fn read(
    loader: &mut Loader,
    text: &str,
    outline: &Outline,
    slot: &Slot,
) -> Result<(Node, Quality), Fault> {
    let source = &text[slot.value.clone()];
    let field = Field::from_key(&slot.key);
    // `description: [Beta]` and an indented `Use when: x` parse, but not as the text they are.
    let fits =
        |node: &Node| field != Some(Field::Description) || !matches!(node, Node::List(_) | Node::Map(_));

    let content = || source.lines().filter(|line| has_content(line));
    // A parser would take an item that seems deeper for more text of the one above.
    let is_tabbed_list = content().all(|line| list_item(line).is_some())
        && content().any(|line| indent_of(line).contains('\t'))
        && field.is_some_and(Field::is_list);
    if is_tabbed_list {
        let items: String = content().map(|line| format!("\n {}", line.trim())).collect();
        let as_texts = || content().filter_map(list_item).map(|item| Node::Text(as_text(item))).collect();
        let node = load(loader, &format!("key:{items}\n"))?.unwrap_or_else(|| Node::List(as_texts()));
        return Ok((node, Quality::Recovered));
    }

    let wrapped = if outline.flow {
        format!("{{key: {source}\n}}")
    } else {
        format!("{}key: {source}\n", outline.indent)
    };
    if let Some(node) = load(loader, &wrapped)?.filter(fits) {
        let strict = outline.flow || has_strict_layout(text, outline, slot);
        return Ok((node, if strict { Quality::Strict } else { Quality::Recovered }));
    }
    // Beside spaces, the width at which the lines fit together is the one that the author saw.
    let tabs: &[usize] = if source.contains('\t') { &[2, 4, 8] } else { &[2] };
    for &tab in tabs {
        if let Some(node) = load(loader, &reindent(source, tab))?.filter(fits) {
            return Ok((node, Quality::Recovered));
        }
    }
    if field.is_some_and(Field::is_list) && content().all(|line| list_item(line).is_some()) {
        let items = content().filter_map(list_item).map(|item| Node::Text(as_text(item)));
        return Ok((Node::List(items.collect()), Quality::Recovered));
    }
    let folded = as_text(source);
    if let Some(field) = field.filter(|field| field.is_list())
        && let Some(inner) = folded.strip_prefix('[').filter(|inner| !inner.contains('['))
    {
        let items = list::split(inner.trim_end_matches(']'), field);
        return Ok((Node::List(items.into_iter().map(Node::Text).collect()), Quality::Recovered));
    }
    let is_prose = field.is_some() || (!source.contains('\n') && !folded.starts_with('{'));
    Ok((Node::Text(folded), if is_prose { Quality::Recovered } else { Quality::Unreadable }))
}

fn load(loader: &mut Loader, wrapped: &str) -> Result<Option<Node>, Fault> {
    match loader.load(wrapped) {
        Ok(Node::Map(mut map)) if map.len() == 1 => Ok(map.remove("key")),
        Ok(_) | Err(Fault::Syntax) => Ok(None),
        Err(limit) => Err(limit),
    }
}

/// What parsing the value alone cannot see: the key's indentation, and its colon.
fn has_strict_layout(text: &str, outline: &Outline, slot: &Slot) -> bool {
    outline.is_aligned(text, slot)
        && text[..slot.value.start].ends_with(':')
        && text[slot.value.start..].starts_with([' ', '\t', '\r', '\n'])
}

/// Mends tabs, and continuation lines that were not indented.
fn reindent(source: &str, tab: usize) -> String {
    let lines = source.lines().map(|line| {
        let indent = indent_of(line);
        format!(" {}{}\n", indent.replace('\t', &" ".repeat(tab)), &line[indent.len()..])
    });
    format!("key:{}", lines.collect::<String>())
}

/// The source taken at its word, with its lines folded into one.
fn as_text(source: &str) -> String {
    let mut lines = source.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    lines.next_if(|first| matches!(*first, ">" | ">-" | ">+" | "|" | "|-" | "|+"));
    let folded = lines.collect::<Vec<_>>().join(" ");
    let inner = list::unquote(&folded);
    // In `"Yes" or "no"` the outer quotes are not a pair: the first one closes after a word.
    let closes_early = |quote| {
        inner.split_once(quote).is_some_and(|(before, after)| {
            before.ends_with(char::is_alphanumeric) && after.starts_with([' ', ',']) && after.contains(quote)
        })
    };
    if folded.chars().next().is_some_and(closes_early) { folded } else { inner.to_owned() }
}

/// The comment that follows a valid value, with the blanks before it.
pub(crate) fn trailing_comment(source: &str) -> Option<&str> {
    let rest = &source[enclosed_end(source, indent_of(source).len()).unwrap_or(0)..];
    let line = rest.lines().next()?;
    let hash = line.find(" #").or_else(|| line.find("\t#"))?;
    Some(&line[line[..hash].trim_end().len()..])
}

/// The comment lines among a value's own. In quotes and block text, such lines are content.
pub(crate) fn inner_comments(source: &str) -> impl Iterator<Item = &str> {
    let plain = is_plain(source);
    source.lines().skip(1).filter(move |line| plain && line.trim_start().starts_with('#'))
}

/// Whether the value is written without quotes, brackets or a block marker.
pub(crate) fn is_plain(source: &str) -> bool {
    !source.trim_start().starts_with(['"', '\'', '[', '{', '|', '>'])
}
