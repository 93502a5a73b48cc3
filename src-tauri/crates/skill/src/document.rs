//! From bytes to text, and from text to the places of header and body.

use crate::Code;
use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::Encoding;

use crate::{MAX_SKILL_FILE_BYTES, Problem};

pub(crate) const BOM: char = '\u{feff}';
const MAX_HEADER_BYTES: usize = 64 * 1024;

pub(crate) fn skill_text(bytes: &[u8]) -> Result<(Cow<'_, str>, &'static Encoding), Problem> {
    if bytes.len() as u64 > MAX_SKILL_FILE_BYTES {
        return Err(Problem::error(
            Code::FileTooLarge,
            phrase!("The file is larger than the limit of 2 MiB."),
            phrase!("Move long material into files beside it, and link to them."),
        ));
    }
    let decoded = crate::decode(bytes);
    let fault = decoded.first_fault();
    let crate::Decoded { text, encoding, .. } = decoded;
    match fault {
        None => Ok((text, encoding)),
        Some(offset) => Err(Problem::error(
            Code::NotText,
            wording!("The file is not valid {encoding} text.", encoding = encoding.name()),
            phrase!("Open it in an editor and save as UTF-8."),
        )
        .at(line_at(&text, offset))),
    }
}

/// Byte positions of a header in its file.
pub(crate) struct Fences {
    /// Where the opening `---` starts.
    pub open: usize,
    /// The whole lines between the fences.
    pub yaml: Range<usize>,
    /// Just past the closing fence's line.
    pub body: usize,
}

/// Finds the header, if there is one. gray_matter's own split does not keep the body's bytes.
pub(crate) fn fences(text: &str) -> Result<Option<Fences>, Problem> {
    let is_fence = |line: &str| line.trim_end() == "---";
    let first = text.len() - text.trim_start_matches(BOM).len();
    let mut rest = lines(text, first..text.len()).skip_while(|(_, line)| line.trim().is_empty());
    let Some((open, opening)) = rest.next().filter(|(_, line)| is_fence(line)) else {
        return Ok(None);
    };
    let Some((close, closing)) = rest.find(|(_, line)| is_fence(line)) else {
        return Err(Problem::error(
            Code::UnclosedHeader,
            phrase!("The header is never closed, so it cannot be told from the instructions."),
            phrase!("Add a line with only --- after the header's last key."),
        )
        .at(line_at(text, open)));
    };
    let yaml = open + opening.len()..close;
    if yaml.len() > MAX_HEADER_BYTES {
        return Err(Problem::error(
            Code::HeaderTooLarge,
            phrase!("The header is larger than the limit of 64 KiB."),
            phrase!("Move long text below the header's closing ---."),
        )
        .at(line_at(text, open)));
    }
    Ok(Some(Fences { open, yaml, body: close + closing.len() }))
}

/// The lines in `range`, each with its offset and its line ending.
pub(crate) fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    let mut next = range.start;
    text[range].split_inclusive('\n').map(move |line| {
        next += line.len();
        (next - line.len(), line)
    })
}

/// The whole lines that `range` touches, with the last one's ending.
pub(crate) fn whole_lines(text: &str, range: Range<usize>) -> Range<usize> {
    let start = text[..range.start].rfind('\n').map_or(0, |at| at + 1);
    start..text[range.end..].find('\n').map_or(text.len(), |at| range.end + at + 1)
}

pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    LineCounter::new(text).line_at(offset)
}

/// Numbers many offsets in one pass over the text, when they come in rising order.
pub(crate) struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1 }
    }

    pub fn line_at(&mut self, offset: usize) -> usize {
        if offset < self.offset {
            *self = Self::new(self.text);
        }
        self.line += self.text[self.offset..offset].matches('\n').count();
        self.offset = offset;
        self.line
    }
}

pub(crate) fn line_ending(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) { "\r\n" } else { "\n" }
}

pub(crate) fn splice(text: &str, range: Range<usize>, with: &str) -> String {
    [&text[..range.start], with, &text[range.end..]].concat()
}
