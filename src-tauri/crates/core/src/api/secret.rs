//! Text that must not be shown or stored, and the means to keep it out of other text.

use crate::Result;
use crate::api::Code;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

const HIDDEN: &str = "[hidden]";

const MAX_BYTES: usize = 16 * 1024;

/// A word that shares this many characters in a row with a secret is taken for an echo of it.
const TELLING_RUN: usize = 8;

/// A run of letters and digits this long is no word of any language.
const RANDOM_RUN: usize = 24;

/// A token or a client secret. It can be read from JSON, but is never written to it or to `Debug` output.
#[derive(Clone, PartialEq, Eq, ts_rs::TS, schemars::JsonSchema)]
pub struct Secret(String);

impl Secret {
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// From a file or a pipe, in whatever encoding it was saved.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(skillyard_skill::decode(bytes).text.into_owned())
    }

    /// Without the line end or byte order mark that came along with it.
    pub(crate) fn cleaned(&self) -> Result<Self> {
        let text = self.0.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if text.is_empty() {
            refuse!(Code::InvalidSecret, "The secret is empty.", "Paste it, or pass it on standard input.");
        }
        if text.len() > MAX_BYTES || !text.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') {
            refuse!(
                Code::InvalidSecret,
                "That is not a token: it must be one line of plain ASCII, of at most 16 KiB.",
                "Copy it again, with nothing around it."
            );
        }
        Ok(Self(text.to_owned()))
    }
}

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(HIDDEN)
    }
}

impl Serialize for Secret {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(HIDDEN)
    }
}

impl<'de> Deserialize<'de> for Secret {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // serde's own message would quote the value.
        String::deserialize(deserializer).map(Self).map_err(|_| serde::de::Error::custom("a secret is text"))
    }
}

/// A server's words, without any that echo a part of `secrets` or look like a secret of their own.
pub fn scrubbed(text: &str, secrets: &[Secret]) -> String {
    let echoes = |word: &str, secret: &Secret| {
        secret.0.split(' ').filter(|part| !part.is_empty()).any(|part| {
            let run = part.len().min(TELLING_RUN);
            word.as_bytes().windows(run).any(|piece| part.as_bytes().windows(run).any(|own| own == piece))
        })
    };
    let is_random =
        |word: &str| word.split(|c: char| !c.is_ascii_alphanumeric()).any(|it| it.len() >= RANDOM_RUN);
    let words = text.split_whitespace().take(60).map(|word| {
        let is_safe = word.len() < 200 && !is_random(word) && !secrets.iter().any(|it| echoes(word, it));
        if is_safe { word } else { HIDDEN }
    });
    words.collect::<Vec<_>>().join(" ")
}
