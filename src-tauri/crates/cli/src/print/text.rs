//! Pieces of a line. A [`Span`] can only be made here, and never holds a control character.

use console::{Style, measure_text_width, truncate_str};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use std::env;
use std::path::{MAIN_SEPARATOR, Path};

/// Chinese punctuation, which has a space built in.
const SPACED: [char; 6] = ['：', '，', '。', '；', '（', '）'];

#[derive(Clone, Default)]
pub struct Span {
    text: String,
    style: Style,
}

impl Span {
    fn new(text: impl AsRef<str>, style: Style) -> Self {
        Self { text: one_line(text.as_ref()), style }
    }

    /// Keeps tabs, which matter in code.
    pub(super) fn code(text: &str, like: Span) -> Self {
        Self { text: defused(text), style: like.style }
    }

    pub fn when(self, shown: bool) -> Self {
        if shown { self } else { Self::default() }
    }

    pub(super) fn width(&self) -> usize {
        if is_plain(&self.text) {
            return self.text.len();
        }
        self.text
            .split_inclusive(' ')
            .map(|word| if is_plain(word) { word.len() } else { measure_text_width(word) })
            .sum()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub(super) fn starts_spaced(&self) -> bool {
        self.text.starts_with(SPACED)
    }

    pub(super) fn ends_spaced(&self) -> bool {
        self.text.ends_with(SPACED)
    }

    pub(super) fn clipped(&self, width: usize) -> Self {
        Self { text: truncate_str(&self.text, width, "…").into_owned(), style: self.style.clone() }
    }

    pub(super) fn render(&self, colour: bool) -> String {
        if colour {
            self.style.apply_to(&self.text).force_styling(true).to_string()
        } else {
            self.text.clone()
        }
    }
}

pub fn plain(text: impl AsRef<str>) -> Span {
    Span::new(text, Style::new())
}

pub fn strong(text: impl AsRef<str>) -> Span {
    Span::new(text, Style::new().bold())
}

pub fn dim(text: impl AsRef<str>) -> Span {
    Span::new(text, Style::new().dim())
}

pub fn accent(text: impl AsRef<str>) -> Span {
    Span::new(text, Style::new().cyan())
}

pub fn good(text: impl AsRef<str>) -> Span {
    Span::new(text, Style::new().green())
}

pub fn warn(text: impl AsRef<str>) -> Span {
    Span::new(text, Style::new().yellow())
}

pub fn bad(text: impl AsRef<str>) -> Span {
    Span::new(text, Style::new().red())
}

/// A sentence whose `{subject}` has a style of its own.
pub fn sentence(text: impl AsRef<str>, style: fn(String) -> Span, subject: Span) -> [Span; 3] {
    let (before, after) = text.as_ref().split_once("{subject}").unwrap_or((text.as_ref(), ""));
    [style(before.trim_end().into()), subject, style(after.trim_start().into())]
}

/// Goes before what was done. A dry run tells it in the same words, so its mark has to deny them.
pub fn done(is_dry_run: bool) -> Span {
    if is_dry_run { accent(t!("Dry run, nothing changed:")) } else { good("✓") }
}

/// Whether a terminal would obey this character: a control, or a change of direction.
pub(super) fn steers(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Without a branch for each byte, since a list passes every description through here.
fn is_plain(text: &str) -> bool {
    text.bytes().fold(true, |is_plain, byte| is_plain & (b' '..=b'~').contains(&byte))
}

fn defused(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if steers(character) && character != '\t' {
            shown += &format!("<U+{:04X}>", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

pub fn one_line(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }
    defused(&text.lines().collect::<Vec<_>>().join(" ").replace('\t', " "))
}

/// A path with the home folder as `~`.
pub fn short(path: &Path) -> String {
    let home = env::home_dir().filter(|home| home.parent().is_some());
    match home.and_then(|home| path.strip_prefix(home).ok()) {
        Some(rest) => format!("~{MAIN_SEPARATOR}{}", rest.display()),
        None => path.display().to_string(),
    }
}

/// An imported version has no number, and its id tells a person nothing.
pub fn is_tree_id(version: &str) -> bool {
    version.len() >= 8 && version.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// At most `limit` of them, and how many more there are.
pub fn first_few(names: &[String], limit: usize) -> String {
    if names.len() <= limit {
        return names.join(", ");
    }
    t!("{names} and {count} more", names = names[..limit].join(", "), count = names.len() - limit)
}

pub fn local_date(seconds: i64) -> String {
    let time = Timestamp::from_second(seconds).unwrap_or_default();
    time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d").to_string()
}

pub fn local_time(seconds: i64) -> String {
    let time = Timestamp::from_second(seconds).unwrap_or_default();
    time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}
