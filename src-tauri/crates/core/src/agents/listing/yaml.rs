//! Strict YAML, as agents' parsers take it. Unlike the Library's reader, this recovers from nothing.

use super::fault::Fault;
use std::collections::HashMap;
use yaml_rust2::parser::Parser;
use yaml_rust2::scanner::{Marker, TScalarStyle};
use yaml_rust2::{Event, Yaml};

/// No agent looks deeper than `policy.allow_implicit_invocation`, so what lies below is not kept.
const KEPT_DEPTH: usize = 2;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Text(String),
    /// A number, boolean or date, as it was written.
    Literal(String),
    List(Vec<Value>),
    Map(Vec<(String, Value)>),
}

impl Value {
    /// Of a key that is there twice, the last value.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.pairs().iter().rev().find(|(other, _)| other == key).map(|(_, value)| value)
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn scalar(&self) -> Option<&str> {
        if let Self::Text(text) | Self::Literal(text) = self { Some(text) } else { None }
    }

    pub fn repeated_keys(&self) -> impl Iterator<Item = &str> {
        let mut seen = std::collections::HashSet::new();
        self.pairs().iter().map(|(key, _)| key.as_str()).filter(move |key| !seen.insert(*key))
    }

    fn pairs(&self) -> &[(String, Value)] {
        if let Self::Map(pairs) = self { pairs } else { &[] }
    }
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The rest of a line that starts with a plain key and its colon.
///
/// Each publish runs this file, and compiling a pattern for any letter would take longer than all the rest of it.
fn after_key(line: &str) -> Option<&str> {
    let (key, rest) = line.split_once(':')?;
    (!key.is_empty() && key.chars().all(|letter| is_word(letter) || letter == '-')).then_some(rest)
}

fn is_date(text: &str) -> bool {
    text.split('-').map(str::len).eq([4, 2, 2]) && text.chars().all(|it| it == '-' || it.is_ascii_digit())
}

/// `header` starts on the second line of its file.
pub fn parse(header: &str) -> Result<Value, Fault> {
    let broken = |at: &Marker| Fault::BrokenHeader { line: (at.line() + 1).min(header.lines().count() + 1) };
    // Every agent's parser takes a tab after a key, which ours does not.
    let space = |line: &str| match after_key(line) {
        Some(rest) if rest.starts_with('\t') => line.replacen('\t', " ", 1),
        _ => line.to_owned(),
    };
    let spaced: String = header.split_inclusive('\n').map(space).collect();
    let mut parser = Parser::new_from_str(&spaced);
    let mut open = Vec::<Vec<Value>>::new();
    let mut document = None;
    // Only scalars are remembered, so that aliases cannot multiply a small file.
    let mut anchors = HashMap::new();
    loop {
        let (event, at) = parser.next_token().map_err(|error| broken(error.marker()))?;
        let value = match event {
            Event::StreamEnd => return Ok(document.unwrap_or_default()),
            Event::DocumentStart if document.is_some() => return Err(broken(&at)),
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => Value::List(open.pop().unwrap_or_default()),
            Event::MappingEnd => {
                let mut items = open.pop().unwrap_or_default().into_iter();
                let pair = || Some((items.next()?.scalar().unwrap_or_default().to_owned(), items.next()?));
                Value::Map(std::iter::from_fn(pair).collect())
            }
            Event::Alias(anchor) => anchors.get(&anchor).cloned().unwrap_or_default(),
            Event::Scalar(text, style, anchor, _) => {
                let value = match (style == TScalarStyle::Plain).then(|| Yaml::from_str(&text)) {
                    Some(_) if is_date(&text) => Value::Literal(text),
                    None | Some(Yaml::String(_)) => Value::Text(text),
                    Some(Yaml::Null) => Value::Null,
                    Some(_) => Value::Literal(text),
                };
                if anchor > 0 && value.scalar().is_some_and(|text| text.len() < 4096) {
                    anchors.insert(anchor, value.clone());
                }
                value
            }
            _ => continue,
        };
        let is_kept = open.len() <= KEPT_DEPTH;
        match open.last_mut() {
            Some(items) => items.push(if is_kept { value } else { Value::Null }),
            None => document = Some(value),
        }
    }
}

/// As libyaml and its descendants: quotes and brackets may go on without indentation, and controls are refused.
pub fn parse_as_libyaml(header: &str) -> Result<Value, Fault> {
    refuse_line(header, |line| line.contains(|it: char| it.is_control() && !"\t\r\u{85}".contains(it)))?;
    let mut is_open = false;
    let indent = |line: &str| match pattern!(r#"\A[\w-]+:(?:\s+(["'\[{])?|\z)"#).captures(line) {
        Some(key) => {
            is_open = key.get(1).is_some();
            None
        }
        None => is_open.then(|| format!(" {line}")),
    };
    parse(header).or_else(|fault| parse(&rewritten(header, indent)).map_err(|_| fault))
}

fn refuse_line(header: &str, is_refused: impl Fn(&str) -> bool) -> Result<(), Fault> {
    header.lines().position(is_refused).map_or(Ok(()), |at| Err(Fault::BrokenHeader { line: at + 2 }))
}

/// As JavaScript's js-yaml, which also refuses an unknown tag, and a key that is there twice.
pub fn parse_as_js_yaml(header: &str) -> Result<Value, Fault> {
    refuse_line(header, |line| {
        let value = after_key(line).and_then(|rest| rest.strip_prefix(' ')).unwrap_or_default();
        value.trim_start_matches(' ').strip_prefix('!').is_some_and(|tag| tag.starts_with(is_word))
    })?;
    let value = parse_as_libyaml(header)?;
    let nested = value.pairs().iter().flat_map(|(_, inner)| inner.repeated_keys());
    let repeated = value.repeated_keys().chain(nested).next().map(String::from);
    repeated.map_or(Ok(value), |key| Err(Fault::RepeatedKey(key)))
}

/// The header with some of its lines replaced, for an agent's second try.
pub fn rewritten(header: &str, mut rewrite: impl FnMut(&str) -> Option<String>) -> String {
    header.lines().map(|line| rewrite(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}

pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
