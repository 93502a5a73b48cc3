//! The header keys that Skillyard understands.

use crate::Phrase;
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Field {
    Name,
    Description,
    Title,
    Category,
    Icon,
    Author,
    Version,
    License,
    Triggers,
    RequiredTools,
    AllowedTools,
    Connects,
    Priority,
    Access,
}

/// A new value for a [`Field`]. Text given for a list is split as it would be in the file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FieldValue {
    Text(String),
    List(Vec<String>),
}

/// Each field's spellings in a file. The first is the one we write.
const SPELLINGS: [(Field, &[&str]); 14] = [
    (Field::Name, &["name"]),
    (Field::Description, &["description"]),
    (Field::Title, &["title"]),
    (Field::Category, &["category"]),
    (Field::Icon, &["icon"]),
    (Field::Author, &["author", "skill-author"]),
    (Field::Version, &["version"]),
    (Field::License, &["license"]),
    (Field::Triggers, &["triggers"]),
    (Field::RequiredTools, &["required_tools", "required-tools"]),
    (Field::AllowedTools, &["allowed-tools", "allowed_tools"]),
    (Field::Connects, &["connects"]),
    (Field::Priority, &["priority"]),
    (Field::Access, &["access"]),
];

impl Field {
    /// The field for a key, spelled as in [`Skill`](crate::Skill) or as in a file.
    pub fn from_key(key: &str) -> Option<Field> {
        SPELLINGS.iter().find(|(_, keys)| keys.contains(&key)).map(|(field, _)| *field)
    }

    pub(crate) fn keys(self) -> &'static [&'static str] {
        SPELLINGS[self as usize].1
    }

    pub(crate) fn key(self) -> &'static str {
        self.keys()[0]
    }

    pub(crate) fn is_list(self) -> bool {
        matches!(self, Self::Triggers | Self::RequiredTools | Self::AllowedTools | Self::Connects)
    }

    /// Agents look for these at the top level, and miss a skill that lacks them.
    pub(crate) fn is_required(self) -> bool {
        matches!(self, Self::Name | Self::Description)
    }

    /// The specification's validator refuses any other field outside `metadata`.
    pub(crate) fn is_in_specification(self) -> bool {
        self.is_required() || matches!(self, Self::License | Self::AllowedTools)
    }

    /// What the field must hold, if `value` is not that.
    pub(crate) fn unmet_rule(self, value: &str) -> Option<Phrase> {
        match self {
            Self::Priority if value.parse::<i32>().is_err() => Some(phrase!("a whole number, such as 10")),
            Self::Access if !["read", "write"].contains(&value.to_lowercase().as_str()) => {
                Some(phrase!("either read or write"))
            }
            _ => None,
        }
    }
}
