//! Characters that a model reads and a person does not see.

use super::around;

pub(super) fn find(text: &str) -> Vec<usize> {
    let mut found = Vec::new();
    let mut skip_until = 0;
    for (at, c) in beyond_ascii(text).filter(|&(_, c)| is_invisible(c)) {
        if at >= skip_until && !has_honest_use(text, at, c) {
            found.push(at);
            skip_until = text[at..].find('\n').map_or(text.len(), |length| at + length);
        }
    }
    found
}

/// Most text is ASCII, which is passed over many bytes at a time.
fn beyond_ascii(text: &str) -> impl Iterator<Item = (usize, char)> {
    const STEP: usize = 32;
    let mixed = text.as_bytes().chunks(STEP).enumerate().filter(|(_, bytes)| !bytes.is_ascii());
    let places =
        mixed.flat_map(|(number, bytes)| (number * STEP..).zip(bytes)).filter(|(_, byte)| !byte.is_ascii());
    places.filter_map(|(at, _)| Some((at, text.get(at..)?.chars().next()?)))
}

pub(super) fn spell(c: char) -> String {
    match c {
        '\t' => " ".to_owned(),
        c if is_invisible(c) || c.is_control() => format!("<U+{:04X}>", u32::from(c)),
        c => c.to_string(),
    }
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{180e}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}')
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || is_selector(c)
        || is_tag(c)
}

fn has_honest_use(text: &str, at: usize, c: char) -> bool {
    let mut before = text[..at].chars().rev();
    let previous = before.next().unwrap_or('\n');
    let next = text[at + c.len_utf8()..].chars().next().unwrap_or('\n');
    match c {
        // One picks a glyph, and editors sometimes double it. A run carries data.
        c if is_selector(c) => !(is_selector(previous) && is_selector(next)),
        c if is_tag(c) => is_in_flag(text, at),
        '\u{200d}' if is_emoji(previous) && is_emoji(next) => true,
        // A run of these carries data in any script.
        _ if is_invisible(next) && is_invisible(previous) => false,
        '\u{200b}'..='\u{200d}' | '\u{180e}' => needs_joiners(previous) || needs_joiners(next),
        // Overrides reorder any text. The other direction marks belong in right-to-left writing.
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202c}' | '\u{2066}'..='\u{2069}' => {
            let (before, after) = around(text, at, 80);
            before.chars().chain(after.chars()).any(is_right_to_left)
        }
        _ => false,
    }
}

/// The flags of England, Scotland and Wales are a black flag, a region's code in tags, and an end tag.
fn is_in_flag(text: &str, at: usize) -> bool {
    const MAX_TAGS: usize = 7;
    let (before, _) = around(text, at, MAX_TAGS);
    let lead = before.trim_end_matches(is_tag);
    let start = at - (before.len() - lead.len());
    let mut tags = text[start..].chars().take(MAX_TAGS).take_while(|&c| is_tag(c));
    let end = tags.position(|c| c == '\u{e007f}');
    lead.ends_with('\u{1f3f4}') && end.is_some_and(|end| at <= start + end * '\u{e007f}'.len_utf8())
}

fn is_selector(c: char) -> bool {
    matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

fn is_tag(c: char) -> bool {
    matches!(c, '\u{e0000}'..='\u{e007f}')
}

fn is_emoji(c: char) -> bool {
    matches!(c, '\u{2190}'..='\u{2bff}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}')
}

/// Hebrew and Arabic through the scripts of India and South-East Asia, with Khmer and Mongolian.
fn needs_joiners(c: char) -> bool {
    !is_invisible(c) && (is_right_to_left(c) || matches!(c, '\u{900}'..='\u{109f}' | '\u{1780}'..='\u{18af}'))
}

fn is_right_to_left(c: char) -> bool {
    c != '\u{61c}' && matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}
