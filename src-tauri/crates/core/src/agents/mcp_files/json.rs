//! Entries in JSON, with or without comments and trailing commas.

use super::{Found, Parsed, Splice, append_block, newline, remove_block};
use jsonc_parser::ast::{Object, ObjectProp};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, ParseResult, parse_to_ast};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};
use skillyard_skill::Quotable;

struct Document<'a> {
    text: &'a str,
    parsed: ParseResult<'a>,
}

impl<'a> Document<'a> {
    fn parse(text: &'a str) -> Parsed<Self> {
        let options = ParseOptions {
            allow_comments: true,
            allow_trailing_commas: true,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let parsed = parse_to_ast(text, &CollectOptions { tokens: true, ..Default::default() }, &options);
        Ok(Self { text, parsed: parsed.map_err(|error| error.quote())? })
    }

    fn root(&self) -> Option<&Object<'a>> {
        self.parsed.value.as_ref()?.as_object()
    }

    fn section(&self, name: &str) -> Option<&Object<'a>> {
        property(self.root()?, name)?.value.as_object()
    }

    fn inside(&self, object: &Object) -> &'a str {
        &self.text[object.start() + 1..object.end() - 1]
    }

    fn comma_after(&self, property: &ObjectProp) -> Option<usize> {
        let next = self.parsed.tokens.as_ref()?.iter().find(|token| token.start() >= property.end())?;
        (next.token == Token::Comma).then(|| next.start())
    }

    /// Of the line that this position is on.
    fn indent_at(&self, position: usize) -> &'a str {
        let line = self.text[..position].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start().len()]
    }

    fn indent_step(&self) -> &'a str {
        let first = self.root().and_then(|root| root.properties.first());
        first.map(|it| self.indent_at(it.start())).filter(|it| !it.is_empty()).unwrap_or("  ")
    }

    /// After the last property and any comments, in the style of what is there.
    fn append(&self, object: &Object, name: &str, value: &Value) -> Vec<Splice> {
        let inside = self.inside(object);
        let outer = self.indent_at(object.start());
        let end = object.start() + 1 + inside.trim_end().len();
        let last = object.properties.last();
        let indent = match last.map(|last| self.indent_at(last.start())) {
            Some(indent) if indent != outer => indent.to_owned(),
            _ => format!("{outer}{}", self.indent_step()),
        };
        let lines = format!("\n{}: {}", json!(name), pretty(value, self.indent_step()));
        let lines = lines.replace('\n', &format!("{}{indent}", newline(self.text)));
        let Some(last) = last else {
            return vec![match inside.trim() {
                "" => Splice::new(end..object.end() - 1, format!("{lines}{}{outer}", newline(self.text))),
                _ => Splice::new(end..end, lines),
            }];
        };
        let text = if inside.contains('\n') { lines } else { format!("{}:{value}", json!(name)) };
        match self.comma_after(last) {
            Some(_) => vec![Splice::new(end..end, text + ",")],
            None => vec![Splice::new(end..end, text), Splice::new(last.end()..last.end(), ",")],
        }
    }

    fn is_alone(&self, object: &Object, property: &ObjectProp) -> bool {
        self.inside(object).trim() == property.text(self.text)
    }

    fn take_out(&self, object: &Object, property: &ObjectProp, gap: &str) -> Vec<Splice> {
        if self.is_alone(object, property) {
            return vec![Splice::new(object.start() + 1..object.end() - 1, gap)];
        }
        let own = Splice::new(self.text[..property.start()].trim_end().len()..property.end(), "");
        let previous = object.properties.iter().take_while(|it| it.start() < property.start()).last();
        let comma = |at: usize| Splice::new(at..at + 1, "");
        match (self.comma_after(property), previous.and_then(|it| self.comma_after(it))) {
            (Some(after), _) => vec![comma(after), own],
            (None, Some(before)) => vec![own, comma(before)],
            (None, None) => vec![own],
        }
    }
}

/// Of a repeated key, agents take the last.
fn property<'a, 'b>(object: &'b Object<'a>, name: &str) -> Option<&'b ObjectProp<'a>> {
    object.properties.iter().rfind(|property| property.name.as_str() == name)
}

fn pretty(value: &Value, step: &str) -> String {
    let mut bytes = Vec::new();
    let mut serializer =
        Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(step.as_bytes()));
    value.serialize(&mut serializer).expect("a value can be written to memory");
    String::from_utf8_lossy(&bytes).into_owned()
}

/// JavaScript writes half of an emoji that it has cut in two, which the parser refuses. Positions stay the same.
fn without_surrogates(text: &str) -> String {
    ["d8", "d9", "da", "db", "dc", "dd", "de", "df"]
        .iter()
        .fold(text.to_owned(), |text, high| text.replace(&format!(r"\u{high}"), r"\ue0"))
}

pub fn value(text: &str) -> Parsed<Value> {
    let text = &without_surrogates(text);
    Ok(Document::parse(text)?.parsed.value.map_or(json!({}), Value::from))
}

pub fn written(text: &str, section: &str, name: &str) -> String {
    let text = &without_surrogates(text);
    let document = Document::parse(text).ok();
    let entry = document.as_ref().and_then(|document| property(document.section(section)?, name));
    entry.map(|entry| entry.text(text).to_owned()).unwrap_or_default()
}

pub fn found(text: &str, section: &str) -> Found {
    let text = &without_surrogates(text);
    let Ok(document) = Document::parse(text) else { return Found::default() };
    let root = document.root();
    let section = document.section(section);
    let gap =
        section.or(root).map(|object| document.inside(object)).filter(|inside| inside.trim().is_empty());
    Found {
        root: root.is_some(),
        section: section.is_some(),
        gap: gap.unwrap_or_default().to_owned(),
        ..Found::default()
    }
}

pub fn add(text: &str, section: &str, name: &str, value: &Value) -> Parsed<Vec<Splice>> {
    let text = &without_surrogates(text);
    let document = Document::parse(text)?;
    Ok(match (document.root(), document.section(section)) {
        (_, Some(entries)) => document.append(entries, name, value),
        (Some(root), None) => document.append(root, section, &json!({ name: value })),
        (None, None) => vec![append_block(text, &pretty(&json!({ section: { name: value } }), "  "))],
    })
}

/// Also takes away the objects that were made only to hold it.
pub fn remove(text: &str, section: &str, name: &str, found: &Found) -> Parsed<Vec<Splice>> {
    let text = &without_surrogates(text);
    let document = Document::parse(text)?;
    let places = || {
        let root = document.root()?;
        let entries = document.section(section)?;
        Some((root, property(root, section)?, entries, property(entries, name)?))
    };
    let Some((root, section, entries, entry)) = places() else { return Ok(Vec::new()) };
    Ok(if found.section || !document.is_alone(entries, entry) {
        document.take_out(entries, entry, &found.gap)
    } else if found.root || !document.is_alone(root, section) {
        document.take_out(root, section, &found.gap)
    } else {
        vec![remove_block(text, root.start()..root.end())]
    })
}
