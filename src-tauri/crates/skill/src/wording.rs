//! Sentences that are kept apart from their values, so that a front end can translate them.

use std::collections::BTreeMap;
use std::fmt::Display;

/// Declares a [`Phrase`].
#[macro_export]
macro_rules! phrase {
    ($text:literal) => {{
        $crate::register_phrase!($text);
        $crate::Phrase::declared($text)
    }};
}

/// Debug builds of Skillyard collect all phrases, for the test of the translations.
#[cfg(all(feature = "in-step", debug_assertions))]
#[doc(hidden)]
#[macro_export]
macro_rules! register_phrase {
    ($text:literal) => {
        $crate::inventory::submit!($crate::Phrase::declared($text));
    };
}

#[cfg(not(all(feature = "in-step", debug_assertions)))]
#[doc(hidden)]
#[macro_export]
macro_rules! register_phrase {
    ($text:literal) => {};
}

#[cfg(feature = "in-step")]
inventory::collect!(Phrase);

/// A [`Phrase`] from a literal, or one that is declared already.
#[doc(hidden)]
#[macro_export]
macro_rules! as_phrase {
    ("") => {
        $crate::Phrase::NONE
    };
    ($text:literal) => {
        $crate::phrase!($text)
    };
    ($phrase:expr) => {
        $phrase
    };
}

/// A [`Wording`], from a phrase and `slot = value` for each of its slots.
#[macro_export]
macro_rules! wording {
    ($phrase:expr $(, $slot:ident = $value:expr)* $(,)?) => {
        $crate::Wording::from($crate::as_phrase!($phrase))$(.with(stringify!($slot), &$value))*
    };
}

/// English that is to be translated. It may have `{slots}`.
///
/// Neither this nor a [`Wording`] is `Display`, so that none loses its translation on the way to another sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Phrase(&'static str);

impl Phrase {
    pub const NONE: Self = Self("");

    #[doc(hidden)]
    pub const fn declared(text: &'static str) -> Self {
        Self(text)
    }

    pub fn english(self) -> &'static str {
        self.0
    }
}

/// A template, and what its slots hold.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Wording {
    pub template: String,
    pub values: BTreeMap<String, Quote>,
}

impl Wording {
    pub fn with(mut self, slot: &str, value: &dyn Quotable) -> Self {
        self.values.insert(slot.to_owned(), value.quote());
        self
    }

    pub fn english(&self) -> String {
        fill(&self.template, |slot| Some(&self.values.get(slot)?.text))
    }
}

impl From<Phrase> for Wording {
    fn from(phrase: Phrase) -> Self {
        Self { template: phrase.0.to_owned(), values: BTreeMap::new() }
    }
}

/// One pass, so that braces in a value stay text.
pub fn fill<'a>(template: &str, value_of: impl Fn(&str) -> Option<&'a String>) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').and_then(|(slot, rest)| Some((value_of(slot)?, rest))) {
            Some((value, rest)) => text.extend([value, rest]),
            None => text.extend(["{", piece]),
        }
    }
    text
}

/// What a slot holds: a name, a path, another program's words, or words of our own.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Quote {
    pub text: String,
    /// If they are our own.
    pub wording: Option<Wording>,
}

impl Quote {
    /// Changes its text, and that of each quote inside it.
    pub fn rewrite(&mut self, change: &dyn Fn(&str) -> String) {
        self.text = change(&self.text);
        for inner in self.wording.iter_mut().flat_map(|wording| wording.values.values_mut()) {
            inner.rewrite(change);
        }
    }
}

pub trait Quotable {
    fn quote(&self) -> Quote;
}

impl<T: Display> Quotable for T {
    fn quote(&self) -> Quote {
        Quote { text: self.to_string(), wording: None }
    }
}

impl Quotable for Phrase {
    fn quote(&self) -> Quote {
        Wording::from(*self).quote()
    }
}

impl Quotable for Wording {
    fn quote(&self) -> Quote {
        Quote { text: self.english(), wording: Some(self.clone()) }
    }
}

impl Quotable for Quote {
    fn quote(&self) -> Quote {
        self.clone()
    }
}

impl Quotable for &dyn Quotable {
    fn quote(&self) -> Quote {
        (**self).quote()
    }
}

/// For `?`, where an error is a cause that another sentence will quote.
impl From<Phrase> for Quote {
    fn from(phrase: Phrase) -> Self {
        phrase.quote()
    }
}

impl From<Wording> for Quote {
    fn from(wording: Wording) -> Self {
        wording.quote()
    }
}
