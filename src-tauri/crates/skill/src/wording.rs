//! Sentences that are kept apart from their values, so that a front end can translate them.

use std::fmt;

macro_rules! wording {
    ($template:expr $(, $slot:ident = $value:expr)* $(,)?) => {
        crate::Wording { template: $template, values: vec![$((stringify!($slot), $value.to_string())),*] }
    };
}

/// An English template with `{slots}`, and their values. It displays as the whole sentence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wording {
    pub template: &'static str,
    pub values: Vec<(&'static str, String)>,
}

impl From<&'static str> for Wording {
    fn from(template: &'static str) -> Self {
        wording!(template)
    }
}

impl fmt::Display for Wording {
    /// One pass, so that braces in a value stay text.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = |slot: &str| self.values.iter().find(|(name, _)| *name == slot).map(|(_, value)| value);
        let mut pieces = self.template.split('{');
        f.write_str(pieces.next().unwrap_or_default())?;
        pieces.try_for_each(|piece| {
            match piece.split_once('}').and_then(|(slot, rest)| Some((value(slot)?, rest))) {
                Some((value, rest)) => write!(f, "{value}{rest}"),
                None => write!(f, "{{{piece}"),
            }
        })
    }
}
