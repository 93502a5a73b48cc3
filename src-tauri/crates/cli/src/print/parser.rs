//! Help and wrong usage in another language. clap's own words are fixed, so its text is translated line by line.

use super::Page;
use super::text::*;
use crate::words::{filled, lookup, translated};
use console::measure_text_width;

/// What clap writes. `{text}` is translated in its turn, and the first that fits is taken.
const OF_CLAP: &[&str] = &[
    key!("Usage: {usage}"),
    key!("Commands:"),
    key!("Arguments:"),
    key!("Options:"),
    key!("Possible values:"),
    key!("Print help"),
    key!("Print help (see more with '--help')"),
    key!("Print help (see a summary with '-h')"),
    key!("Print version"),
    key!("Print this message or the help of the given subcommand(s)"),
    key!("Print help for the subcommand(s)"),
    key!("For more information, try '{flag}'."),
    key!("error: {text}"),
    key!("tip: {text}"),
    key!("unrecognized subcommand '{name}'"),
    key!("unexpected argument '{name}' found"),
    key!("unexpected value '{value}' for '{name}' found; no more were expected"),
    key!("the following required arguments were not provided:"),
    key!("'{name}' requires a subcommand but one was not provided"),
    key!("a value is required for '{name}' but none was supplied"),
    key!("{count} values required for '{name}' but 1 was provided"),
    key!("invalid value '{value}' for '{name}': {text}"),
    key!("invalid value '{value}' for '{name}'"),
    key!("invalid digit found in string"),
    key!("cannot parse integer from empty string"),
    key!("number too large to fit in target type"),
    key!("number would be zero for non-zero type"),
    key!("invalid UTF-8 was detected in one or more arguments"),
    key!("the argument '{name}' cannot be used multiple times"),
    key!("the argument '{name}' cannot be used with '{other}'"),
    key!("the argument '{name}' cannot be used with:"),
    key!("a similar subcommand exists: {name}"),
    key!("a similar argument exists: {name}"),
    key!("a similar value exists: {name}"),
    key!("some similar subcommands exist: {names}"),
    key!("to pass '{value}' as a value, use '{words}'"),
    key!("subcommand '{name}' exists; to use it, remove the '--' before it"),
    key!("'{words}' exists"),
    key!("{value} is not in {range}"),
    key!("[subcommands: {names}]"),
    key!("[possible values: {values}]"),
    key!("[default: {value}]"),
    key!("{text} [possible values: {values}]"),
    key!("{text} [default: {value}]"),
];

/// With less room than this, a line runs over instead.
const NARROWEST: usize = 20;

impl Page {
    /// `text` must not be wrapped. It is wrapped here, since clap breaks lines only at spaces.
    pub fn parser_text(&mut self, text: &str, width: usize) {
        for line in text.lines().map(str::trim_end) {
            let (lead, words) = line.split_at(words_start(line));
            let style: fn(String) -> Span = match lead {
                "" if words.starts_with("error:") => bad,
                "" if words.ends_with(':') => strong,
                _ => plain,
            };
            let room = width.saturating_sub(lead.len()).max(NARROWEST);
            let reworded = reworded(words);
            // A command to copy stays whole.
            let rows = if reworded == words { vec![reworded] } else { wrapped(&reworded, room) };
            // `line` puts the last space back.
            let mut lead = lead.strip_suffix(' ').unwrap_or(lead).to_owned();
            for row in rows {
                self.line([strong(&lead), style(row)]);
                lead = " ".repeat(lead.len());
            }
        }
    }
}

/// After the indent, and after the column that names a command, a flag or a value.
fn words_start(line: &str) -> usize {
    let unindented = line.trim_start();
    let gap = if unindented.starts_with("- ") { ": " } else { "  " };
    let words = unindented.split_once(gap).filter(|_| line.starts_with(' '));
    line.len() - words.map_or(unindented, |(_, words)| words.trim_start()).len()
}

fn reworded(english: &str) -> String {
    let as_heading = || Some(t!("{heading}:", heading = lookup(english.strip_suffix(':')?)?));
    let as_of_clap = |template: &&str| {
        let mut values = values_in(english, template)?;
        values.iter_mut().filter(|(slot, _)| *slot == "text").for_each(|(_, text)| *text = reworded(text));
        Some(filled(translated(template), &values))
    };
    let known = lookup(english).map(str::to_owned).or_else(as_heading);
    known.or_else(|| OF_CLAP.iter().find_map(as_of_clap)).unwrap_or_else(|| english.to_owned())
}

/// What the template's slots hold, if `text` was made from it.
fn values_in<'a>(text: &str, template: &'a str) -> Option<Vec<(&'a str, String)>> {
    let mut pieces = template.split('{').peekable();
    let mut rest = text.strip_prefix(pieces.next()?)?;
    let mut values = Vec::new();
    while let Some((slot, after)) = pieces.next().and_then(|piece| piece.split_once('}')) {
        let value;
        (value, rest) =
            if pieces.peek().is_some() { rest.split_once(after)? } else { (rest.strip_suffix(after)?, "") };
        values.push((slot, value.to_owned()));
    }
    rest.is_empty().then_some(values)
}

/// Breaks at a space or beside a wide character, but not before a closing mark.
fn wrapped(text: &str, room: usize) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for next in text.chars() {
        let is_bound = |last: char| {
            " ，。；：、）？”]".contains(next)
                || "（“[".contains(last)
                || (last.is_ascii_graphic() && next.is_ascii())
        };
        match words.last_mut() {
            Some(word) if word.ends_with(is_bound) => word.push(next),
            _ => words.push(next.into()),
        }
    }
    let mut rows: Vec<String> = Vec::new();
    for word in words {
        match rows.last_mut() {
            Some(row) if measure_text_width(row) + measure_text_width(word.trim_end()) <= room => {
                *row += &word
            }
            _ => rows.push(word),
        }
    }
    rows.iter().map(|row| row.trim_end().to_owned()).collect()
}

#[test]
fn chinese_wraps_between_characters_and_keeps_flags_whole() {
    assert_eq!(wrapped("只列出文件，配合 --dry-run 使用", 10), ["只列出文", "件，配合", "--dry-run", "使用"]);
}
