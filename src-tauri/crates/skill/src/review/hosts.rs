//! The hosts that a text names.

use std::sync::LazyLock;

use regex::Regex;

/// What follows a scheme. In `https://github.com@evil.test` the host comes after the `@`.
static AUTHORITY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:[A-Za-z0-9._~%:${}-]*@)?(\[[0-9A-Fa-f:]+\]|[\w-]+(?:\.[\w-]+)*)")
        .expect("a fixed pattern is valid")
});

/// Reserved for examples, or names of XML vocabularies that nothing contacts.
const NOT_CONTACTED: [&str; 8] = [
    "example",
    "example.com",
    "example.net",
    "example.org",
    "www.w3.org",
    "schemas.openxmlformats.org",
    "schemas.microsoft.com",
    "json-schema.org",
];

/// Each with its offset.
pub(super) fn find(text: &str) -> impl Iterator<Item = (usize, String)> {
    text.match_indices("://").filter_map(|(at, mark)| {
        let scheme = text[..at].rsplit(|c: char| !c.is_ascii_alphabetic()).next()?.to_lowercase();
        if !["http", "https", "ws", "wss", "ftp", "sftp", "ssh", "git"].contains(&scheme.as_str()) {
            return None;
        }
        let named = AUTHORITY.captures(&text[at + mark.len()..])?.get(1)?.as_str();
        // Chinese prose runs on after an address without a space.
        let bare = named.trim_end_matches(|c: char| c >= '\u{2e80}');
        let host = if bare.contains('.') && !bare.ends_with('.') { bare } else { named }.to_lowercase();
        let is_under =
            |domain| host.strip_suffix(domain).is_some_and(|sub| sub.is_empty() || sub.ends_with('.'));
        let is_real = host.contains(['.', ':']) || host == "localhost";
        (is_real && !NOT_CONTACTED.into_iter().any(is_under)).then_some((at, host))
    })
}
