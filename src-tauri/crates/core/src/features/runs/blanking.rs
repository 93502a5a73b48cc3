//! Finds a run's secrets in a text without holding them. Some agents do not pass them on to their MCP servers,
//! which must still keep them out of the record.

use crate::deploy::runs::live;
use crate::{Config, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

const HIDDEN: &str = "[hidden]";

/// Anything shorter would be found in ordinary text.
const SHORTEST_SECRET: usize = 6;

/// In the run's folder, so that it ends with the run.
const FILE: &str = "blanking.json";

#[derive(Serialize, Deserialize)]
struct Fingerprint {
    length: usize,
    /// Of its bytes. It spares hashing at nearly every place in a text.
    sum: u8,
    digest: Vec<u8>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Blanking(Vec<Fingerprint>);

fn sum_of(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum.wrapping_add(*byte))
}

impl Fingerprint {
    fn hide(&self, text: String) -> String {
        let bytes = text.as_bytes();
        let mut sum = sum_of(bytes.get(..self.length - 1).unwrap_or_default());
        let mut shown = String::new();
        let mut taken = 0;
        for (at, window) in bytes.windows(self.length).enumerate() {
            sum = sum.wrapping_add(window[self.length - 1]);
            if at >= taken && sum == self.sum && Sha256::digest(window)[..] == self.digest {
                shown.extend([&text[taken..at], HIDDEN]);
                taken = at + self.length;
            }
            sum = sum.wrapping_sub(window[0]);
        }
        shown + &text[taken..]
    }
}

impl Blanking {
    pub fn of<'a>(secrets: impl IntoIterator<Item = &'a String>) -> Self {
        let fingerprint = |secret: &String| Fingerprint {
            length: secret.len(),
            sum: sum_of(secret.as_bytes()),
            digest: Sha256::digest(secret).to_vec(),
        };
        Self(secrets.into_iter().filter(|secret| secret.len() >= SHORTEST_SECRET).map(fingerprint).collect())
    }

    pub fn save(&self, config: &Config, run: i64) -> Result<()> {
        Ok(fs_err::write(live::folder(config, run).join(FILE), serde_json::to_vec(self)?)?)
    }

    pub fn load(config: &Config, run: i64) -> Result<Self> {
        Ok(serde_json::from_slice(&fs_err::read(live::folder(config, run).join(FILE))?)?)
    }

    pub fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| secret.hide(text))
    }

    /// In each of its texts.
    pub fn hide_in<T: Serialize + DeserializeOwned>(&self, value: &T) -> Result<T> {
        Ok(serde_json::from_value(self.hide_in_json(serde_json::to_value(value)?))?)
    }

    fn hide_in_json(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.hide(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.hide_in_json(item)).collect(),
            Value::Object(fields) => {
                fields.into_iter().map(|(key, it)| (self.hide(&key), self.hide_in_json(it))).collect()
            }
            other => other,
        }
    }
}
