//! YAML values: gray_matter behind a guard, and the way back to text.

use std::collections::{BTreeMap, HashMap, HashSet};

use gray_matter::Pod;
use gray_matter::engine::{Engine, YAML};
use yaml_rust2::parser::Parser;
use yaml_rust2::scanner::{Scanner, TScalarStyle, TokenType};
use yaml_rust2::{Event, Yaml};

pub(super) const MAX_DEPTH: usize = 32;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Node {
    Null,
    Text(String),
    /// A number or boolean, as it was written.
    Literal(String),
    List(Vec<Node>),
    Map(BTreeMap<String, Node>),
}

impl Node {
    /// The value as a person would read it out.
    pub fn text(&self) -> String {
        match self {
            Node::Null => String::new(),
            Node::Text(text) | Node::Literal(text) => text.trim().to_owned(),
            Node::List(items) => commas(items.iter().map(Node::text)),
            Node::Map(map) => commas(map.iter().map(|(key, value)| format!("{key}: {}", value.text()))),
        }
    }

    /// YAML on one line, valid in block and flow context alike.
    pub fn inline(&self) -> String {
        match self {
            Node::Null => "null".to_owned(),
            Node::Text(text) => quoted(text),
            Node::Literal(text) => text.clone(),
            Node::List(items) => format!("[{}]", commas(items.iter().map(Node::inline))),
            Node::Map(map) => {
                let pairs = map.iter().map(|(key, value)| format!("{}: {}", quoted(key), value.inline()));
                format!("{{{}}}", commas(pairs))
            }
        }
    }
}

fn commas(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

#[derive(Debug, PartialEq)]
pub(crate) enum Fault {
    Syntax,
    Alias,
    TooDeep,
}

/// Parses the pieces of one header, remembering anchors from piece to piece.
#[derive(Default)]
pub(crate) struct Loader {
    anchors: HashSet<String>,
}

impl Loader {
    /// Aliases and deep nesting make gray_matter abort the process, so they are refused first.
    pub fn load(&mut self, source: &str) -> Result<Node, Fault> {
        self.refuse_aliases(source)?;
        let spellings = measure(source)?;
        let pod = YAML::parse(source).map_err(|_| Fault::Syntax)?;
        Ok(to_node(pod, &spellings))
    }

    /// `*bold*` and `*.ts` scan as aliases too. Only one that names an anchor is meant as one.
    fn refuse_aliases(&mut self, source: &str) -> Result<(), Fault> {
        if !source.contains(['&', '*']) {
            return Ok(());
        }
        for token in Scanner::new(source.chars()) {
            match token.1 {
                TokenType::Anchor(name) => drop(self.anchors.insert(name)),
                TokenType::Alias(name) if self.anchors.contains(&name) => return Err(Fault::Alias),
                _ => {}
            }
        }
        Ok(())
    }
}

/// How each number and boolean was written, by its parsed value: gray_matter reads `1.10` as 1.1.
type Spellings = HashMap<String, String>;

/// Walks the events, which needs no recursion and builds no tree.
fn measure(source: &str) -> Result<Spellings, Fault> {
    let mut parser = Parser::new_from_str(source);
    let mut spellings = Spellings::new();
    let mut depth = 0;
    let mut documents = 0;
    loop {
        let (event, _) = parser.next_token().map_err(|error| {
            if error.info().contains("recursion limit") { Fault::TooDeep } else { Fault::Syntax }
        })?;
        match event {
            Event::StreamEnd => return if documents > 1 { Err(Fault::Syntax) } else { Ok(spellings) },
            Event::DocumentStart => documents += 1,
            Event::Alias(_) => return Err(Fault::Alias),
            Event::SequenceStart(..) | Event::MappingStart(..) if depth == MAX_DEPTH => {
                return Err(Fault::TooDeep);
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => depth += 1,
            Event::SequenceEnd | Event::MappingEnd => depth -= 1,
            // `!important notes` would lose its first word as a tag.
            Event::Scalar(.., Some(tag)) if !tag.handle.starts_with("tag:yaml.org") => {
                return Err(Fault::Syntax);
            }
            Event::Scalar(text, TScalarStyle::Plain, ..) => {
                let value = Yaml::from_str(&text);
                if value.as_str().is_none() {
                    spellings.entry(format!("{:?}", Pod::from(&value))).or_insert(text);
                }
            }
            _ => {}
        }
    }
}

fn to_node(pod: Pod, spellings: &Spellings) -> Node {
    match pod {
        Pod::Null => Node::Null,
        Pod::String(text) => Node::Text(text),
        Pod::Array(items) => Node::List(items.into_iter().map(|item| to_node(item, spellings)).collect()),
        Pod::Hash(map) => {
            Node::Map(map.into_iter().map(|(key, pod)| (key, to_node(pod, spellings))).collect())
        }
        literal => spellings.get(&format!("{literal:?}")).cloned().map_or(Node::Null, Node::Literal),
    }
}

/// `text` as a block-context string, quoted unless old and new YAML parsers alike read it back unchanged.
pub(crate) fn scalar(text: &str) -> String {
    const KEYWORDS: [&str; 7] = ["true", "false", "null", "yes", "no", "on", "off"];
    let plain = text.starts_with(|c: char| c.is_alphabetic() || !c.is_ascii())
        && !text.ends_with([':', ' '])
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(needs_escape)
        && !KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
    if plain { text.to_owned() } else { quoted(text) }
}

pub(crate) fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            c if needs_escape(c) => out.push_str(&format!("\\u{:04X}", u32::from(c))),
            c => out.push(c),
        }
    }
    out + "\""
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
