//! The name under which a skill is linked into an agent's folder.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The specification's limit. Codex does not list a skill with a longer name.
pub(crate) const MAX_NAME_CHARS: usize = 64;
/// File systems allow 255 bytes; the rest is room for suffixes.
const MAX_NAME_BYTES: usize = 200;

/// Lower case with hyphens, safe as one folder name on every system. Letters, marks and digits of
/// every script are kept. `None` if nothing is left.
pub fn link_name(declared: &str) -> Option<String> {
    let mut name = String::new();
    let mut length = 0;
    for c in declared.nfc().flat_map(char::to_lowercase).filter(|&c| !is_invisible_in_word(c)).nfc() {
        let in_word = !name.is_empty() && !name.ends_with('-');
        let kept = if is_combining_mark(c) { in_word } else { c.is_alphanumeric() };
        if !kept && !in_word {
            continue;
        }
        if length == MAX_NAME_CHARS || name.len() + c.len_utf8() > MAX_NAME_BYTES {
            break;
        }
        name.push(if kept { c } else { '-' });
        length += 1;
    }
    match name.trim_end_matches('-') {
        "" => None,
        device if is_windows_device(device) => Some(format!("{device}-skill")),
        name => Some(name.to_owned()),
    }
}

/// These count as marks or letters, and would let two names look alike.
fn is_invisible_in_word(c: char) -> bool {
    matches!(c, '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}')
        || matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

fn is_windows_device(name: &str) -> bool {
    let port = name.strip_prefix("com").or_else(|| name.strip_prefix("lpt"));
    matches!(name, "con" | "prn" | "aux" | "nul")
        || port.is_some_and(|port| matches!(port.parse(), Ok('0'..='9' | '¹' | '²' | '³')))
}
