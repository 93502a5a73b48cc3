//! The YAML header, read key by key so that one bad value spoils no other.

mod indent;
pub(crate) mod outline;
pub(crate) mod value;
pub(crate) mod write;
pub(crate) mod yaml;

use crate::Code;
use std::collections::HashMap;

use self::outline::{Outline, Slot};
use self::value::Quality;
use self::write::Level;
use self::yaml::{Fault, Loader, Node};
use crate::document::{Fences, LineCounter, fences, line_at, lines};
use crate::{Field, Problem, list};

pub(crate) const METADATA: &str = "metadata";

pub(crate) struct Entry {
    pub slot: Slot,
    pub level: Level,
    pub line: usize,
    pub node: Node,
    pub quality: Quality,
}

pub(crate) struct Header {
    pub fences: Fences,
    pub top: Outline,
    /// Present if `metadata` holds a map, or nothing.
    pub metadata: Option<Outline>,
    /// The top-level keys, then those under `metadata`.
    pub entries: Vec<Entry>,
    pub warnings: Vec<Problem>,
}

impl Header {
    /// `None` if the file has no header.
    pub fn parse(text: &str) -> Result<Option<Header>, Problem> {
        let Some(fences) = fences(text)? else { return Ok(None) };
        if let Some((at, _)) = lines(text, fences.yaml.clone()).find(|(_, line)| opens_conflict(line)) {
            return Err(conflict_markers(line_at(text, at)));
        }
        let top = Outline::of(text, fences.yaml.clone()).map_err(|offset| {
            Problem::error(
                Code::InvalidHeader,
                phrase!("This line of the header is not a key with a value."),
                phrase!("Write it as \"key: value\", or close the header with --- above it."),
            )
            .at(line_at(text, offset))
        })?;
        let metadata = top.get(METADATA).and_then(|slot| top.inside(text, slot));
        let mut loader = Loader::default();
        let mut entries = read_entries(&mut loader, text, &top, Level::Top)?;
        if let Some(inner) = &metadata {
            // Its keys answer for themselves.
            for entry in entries.iter_mut().filter(|entry| entry.slot.key == METADATA) {
                entry.quality =
                    if top.is_aligned(text, &entry.slot) { Quality::Strict } else { Quality::Recovered };
            }
            entries.extend(read_entries(&mut loader, text, inner, Level::Metadata)?);
        }
        let warnings = judge(text, &entries)?;
        Ok(Some(Header { fences, top, metadata, entries, warnings }))
    }

    pub fn map(&self, level: Level) -> &Outline {
        self.metadata.as_ref().filter(|_| level == Level::Metadata).unwrap_or(&self.top)
    }

    /// Every place where `field` is written, the one that counts first.
    pub fn places(&self, field: Field) -> impl Iterator<Item = &Entry> {
        [Level::Top, Level::Metadata].into_iter().flat_map(move |level| {
            field.keys().iter().flat_map(move |&key| {
                self.entries.iter().rev().filter(move |entry| entry.level == level && entry.slot.key == key)
            })
        })
    }

    /// The entry that gives `field` its value.
    pub fn find(&self, field: Field) -> Option<&Entry> {
        self.places(field).find(|entry| !entry.node.text().is_empty())
    }

    pub fn text(&self, field: Field) -> Option<String> {
        let node = &self.find(field)?.node;
        // Plugin manifests give the author as a map with a name and an address.
        let named = if let Node::Map(map) = node { map.get("name") } else { None };
        Some(named.unwrap_or(node).text())
    }

    pub fn list(&self, field: Field) -> Vec<String> {
        self.find(field).map(|entry| list::items(&entry.node, field)).unwrap_or_default()
    }
}

fn read_entries(loader: &mut Loader, text: &str, map: &Outline, level: Level) -> Result<Vec<Entry>, Problem> {
    let mut counter = LineCounter::new(text);
    let read = |slot: &Slot| {
        let line = counter.line_at(slot.start);
        let (node, quality) = value::read(loader, text, map, slot).map_err(|fault| limit(&fault).at(line))?;
        Ok(Entry { slot: slot.clone(), level, line, node, quality })
    };
    map.slots.iter().map(read).collect()
}

fn limit(fault: &Fault) -> Problem {
    if *fault == Fault::Alias {
        let hint = phrase!("Write the value out in full where it is used.");
        Problem::error(Code::YamlAlias, phrase!("The header uses a YAML alias, which is not allowed."), hint)
    } else {
        let hint = phrase!("Flatten it, or move the data into a file of its own.");
        Problem::error(
            Code::HeaderTooDeep,
            phrase!("The header is nested deeper than the limit of 32 levels."),
            hint,
        )
    }
}

/// Warns of what was recovered, and refuses a name or description that is in doubt.
fn judge(text: &str, entries: &[Entry]) -> Result<Vec<Problem>, Problem> {
    let mut warnings = Vec::new();
    let mut seen = HashMap::new();
    for entry in entries {
        let key = entry.slot.key.as_str();
        let at_top = entry.level == Level::Top;
        let field = Field::from_key(key).filter(|_| at_top);
        if field == Some(Field::Name) && !is_one_name(text, entry) {
            let hint = phrase!("Write one name on one line, and start the next key at the left margin.");
            return Err(Problem::error(
                Code::AmbiguousHeader,
                phrase!("The name is not a single value."),
                hint,
            )
            .at(entry.line));
        }
        if let Some(earlier) = seen.insert((at_top, key), entry) {
            let message = wording!(
                "\"{key}\" is given twice, here and on line {line}.",
                key = key,
                line = earlier.line
            );
            let hint = phrase!("Keep one of the two.");
            if earlier.node != entry.node && field.is_some_and(Field::is_required) {
                return Err(Problem::error(Code::AmbiguousHeader, message, hint).at(entry.line));
            }
            warnings.push(Problem::warning(Code::DuplicateKey, message, hint).at(entry.line));
        }
        let warning = match entry.quality {
            Quality::Strict => continue,
            Quality::Recovered => Problem::warning(
                Code::YamlRecovered,
                wording!(
                    "\"{key}\" is not written as valid YAML. It was understood, but some agents refuse it.",
                    key = key
                ),
                phrase!("Put text in double quotes, leave a space after the colon, and indent with spaces."),
            )
            .with_fix(),
            Quality::Unreadable => Problem::warning(
                Code::YamlInvalid,
                wording!(
                    "\"{key}\" is not valid YAML. It was ignored, but some agents refuse the skill for it.",
                    key = key
                ),
                phrase!("Fix its quotes, brackets and indentation, or remove it."),
            ),
        };
        warnings.push(warning.at(entry.line));
    }
    Ok(warnings)
}

fn is_one_name(text: &str, entry: &Entry) -> bool {
    let spills = || text[entry.slot.value.clone()].trim().contains('\n');
    !matches!(entry.node, Node::List(_) | Node::Map(_)) && (entry.quality == Quality::Strict || !spills())
}

pub(crate) fn opens_conflict(line: &str) -> bool {
    line.strip_prefix("<<<<<<<").is_some_and(|label| label.chars().next().is_none_or(char::is_whitespace))
}

pub(crate) fn conflict_markers(line: usize) -> Problem {
    let hint = phrase!("Keep the text you want, and delete the <<<<<<<, ======= and >>>>>>> lines.");
    Problem::error(Code::ConflictMarkers, phrase!("A merge conflict is still unresolved here."), hint)
        .at(line)
}
