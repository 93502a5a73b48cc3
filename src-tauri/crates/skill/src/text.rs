//! The one way from bytes to text.

use std::borrow::Cow;

/// A file as people save it: UTF-8 with or without a byte order mark, or UTF-16 with one. The mark is left out.
pub struct Decoded<'a> {
    /// What is not valid has become U+FFFD.
    pub text: Cow<'a, str>,
    pub(crate) encoding: &'static encoding_rs::Encoding,
    is_malformed: bool,
}

pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    Decoded { text, encoding, is_malformed }
}

impl Decoded<'_> {
    /// None if the bytes were no text.
    pub fn valid(self) -> Option<String> {
        self.first_fault().is_none().then(|| self.text.into_owned())
    }

    pub fn is_utf16(&self) -> bool {
        self.encoding != encoding_rs::UTF_8
    }

    pub(crate) fn first_fault(&self) -> Option<usize> {
        self.text.find(if self.is_malformed { char::REPLACEMENT_CHARACTER } else { '\0' })
    }
}
