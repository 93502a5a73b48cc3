use super::Direction;
use skillyard_skill::{Phrase, Quotable, Quote};
use std::collections::BTreeMap;

views! {
    /// English templates with `{name}` slots, and the slots' values, so that a front end can translate.
    #[derive(Default)]
    pub struct Wording {
        pub message: String,
        pub hint: String,
        pub values: BTreeMap<String, String>,
        /// The wordings of those values that are our own words too.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        #[ts(as = "Option<BTreeMap<String, Wording>>", optional)]
        pub quoted: BTreeMap<String, Wording>,
    }
}

impl Wording {
    pub(crate) fn new(message: Phrase, hint: Phrase) -> Self {
        Self { message: message.english().to_owned(), hint: hint.english().to_owned(), ..Self::default() }
    }

    /// `one` has a `{name}` slot and `many` a `{count}` slot.
    pub(crate) fn counted(names: &[String], one: Phrase, many: Phrase) -> Self {
        match names {
            [name] => wording!(one, name = name),
            _ => wording!(many, count = names.len()),
        }
    }

    pub(crate) fn joined([message, hint]: [skillyard_skill::Wording; 2]) -> Self {
        let mut joined = Self { message: message.template, hint: hint.template, ..Self::default() };
        for (slot, value) in hint.values.iter().chain(&message.values) {
            joined = joined.with(slot, value);
        }
        joined
    }

    pub(crate) fn with(mut self, slot: &str, value: &dyn Quotable) -> Self {
        let Quote { text, wording } = value.quote();
        self.values.insert(slot.to_owned(), text);
        match wording {
            Some(wording) => self.quoted.insert(slot.to_owned(), Self::joined([wording, Default::default()])),
            None => self.quoted.remove(slot),
        };
        self
    }

    pub(crate) fn english(&self) -> String {
        self.quote_of(&self.message).text
    }

    pub(crate) fn value(&self, slot: &str) -> Option<Quote> {
        let wording = self.quoted.get(slot).and_then(|quoted| quoted.quote().wording);
        Some(Quote { text: self.values.get(slot)?.clone(), wording })
    }

    /// Its message or its hint, with the values of its slots.
    pub(super) fn quote_of(&self, template: &str) -> Quote {
        let mut wording = skillyard_skill::Wording { template: template.to_owned(), ..Default::default() };
        for slot in self.values.keys().filter(|slot| template.contains(&format!("{{{slot}}}"))) {
            wording.values.extend(self.value(slot).map(|value| (slot.clone(), value)));
        }
        wording.quote()
    }

    /// As the log has it.
    pub(crate) fn summary(&self, direction: Direction) -> Quote {
        match direction {
            Direction::Did => self.quote(),
            Direction::Undid => wording!("Undone: {summary}", summary = *self).quote(),
            Direction::Redid => wording!("Redone: {summary}", summary = *self).quote(),
        }
    }
}

impl Quotable for Wording {
    fn quote(&self) -> Quote {
        self.quote_of(&self.message)
    }
}

impl From<Wording> for Quote {
    fn from(wording: Wording) -> Self {
        wording.quote()
    }
}
