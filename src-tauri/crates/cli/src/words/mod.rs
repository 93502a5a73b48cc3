//! Text in the user's language. The English is the key, as it is in the window.

/// A text of ours. With `slot = value`, or just `slot`, for each `{slot}` it is a `String`.
macro_rules! t {
    ($text:literal) => {{
        register!($text, []);
        $crate::words::translated($text)
    }};
    ($text:literal, $($slot:ident $(= $value:expr)?),+ $(,)?) => {{
        register!($text, [$($slot)+]);
        $crate::words::filled($crate::words::translated($text), &[$(slot!($slot $(= $value)?)),+])
    }};
}

/// A text with a `{count}`. Its key is its second form.
macro_rules! plural {
    ($count:expr, $one:literal, $many:literal $(, $slot:ident $(= $value:expr)?)* $(,)?) => {{
        register!($many, [count $($slot)*]);
        let count = $count;
        let text = $crate::words::lookup($many).unwrap_or(if count == 1 { $one } else { $many });
        $crate::words::filled(text, &[slot!(count = count) $(, slot!($slot $(= $value)?))*])
    }};
}

/// A text that is translated later, or a template that someone else fills.
macro_rules! key {
    ($text:literal) => {{
        register!($text);
        $text
    }};
}

macro_rules! slot {
    ($slot:ident) => {
        slot!($slot = $slot)
    };
    ($slot:ident = $value:expr) => {
        (stringify!($slot), $value.to_string())
    };
}

/// Collects the texts, for the test of the catalogs.
macro_rules! register {
    ($text:literal $(, [$($slot:ident)*])?) => {
        #[cfg(test)]
        skillyard_skill::inventory::submit!($crate::words::tests::Said {
            text: $text,
            given: &[$(&[$(stringify!($slot)),*])?],
        });
    };
}

mod catalog;
mod language;
mod of_core;
#[cfg(test)]
pub mod tests;

pub use catalog::lookup;
pub use language::{in_english, is_english};
pub use of_core::{hint_of, message_of, said, summary_of, text_of};

pub fn translated(english: &str) -> &str {
    lookup(english).unwrap_or(english)
}

pub fn filled(template: &str, values: &[(&str, String)]) -> String {
    skillyard_skill::fill(template, |slot| values.iter().find(|(name, _)| *name == slot).map(|it| &it.1))
}

/// Remarks of ours, with the language's comma between them.
pub fn listed(remarks: impl IntoIterator<Item = impl Into<String>>) -> String {
    remarks.into_iter().map(Into::into).collect::<Vec<_>>().join(t!(", "))
}

/// The remarks that apply.
pub fn applying<'a>(remarks: impl IntoIterator<Item = (bool, &'a str)>) -> String {
    listed(remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark)))
}
