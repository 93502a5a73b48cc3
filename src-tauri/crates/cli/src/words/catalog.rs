//! The embedded translations. They are parsed at the first use, so English pays nothing for them.

use super::is_english;
use std::collections::HashMap;
use std::sync::LazyLock;

include!(concat!(env!("OUT_DIR"), "/chinese.rs"));

static CHINESE: LazyLock<HashMap<String, String>> =
    LazyLock::new(|| OF_CORE.iter().chain(OF_CLI).flat_map(|file| parsed(file)).collect());

/// None in English, and for a text that has no translation.
pub fn lookup(english: &str) -> Option<&'static str> {
    if is_english() { None } else { CHINESE.get(english).map(String::as_str) }
}

/// A catalog that does not parse leaves English, which is better than no command.
fn parsed(file: &str) -> HashMap<String, String> {
    serde_json::from_str(file).unwrap_or_default()
}

#[cfg(test)]
pub(super) fn own_entries() -> Vec<(String, String)> {
    OF_CLI.iter().flat_map(|file| parsed(file)).collect()
}
