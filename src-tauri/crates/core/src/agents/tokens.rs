//! Token counts. They are remembered in `tokens.db`, since counting hundreds of skills takes seconds.

use crate::{Config, Error};
use rayon::prelude::*;
use rusqlite::{Connection, OptionalExtension};
use sha2::{Digest, Sha256};

pub const TOKENIZER: &str = "o200k_base";

/// The tokenizer's pattern gives up on a very long run of one character, so longer texts are counted in parts.
const LONGEST_PART: usize = 128 * 1024;

pub fn count_tokens(config: &Config, texts: &[&str]) -> Vec<usize> {
    let keys: Vec<_> = texts.par_iter().map(|text| Sha256::digest(text)[..16].to_vec()).collect();
    // Without the cache it only takes longer.
    let recalled = open(config).and_then(|cache| Ok((recall(&cache, &keys)?, cache))).map_err(Error::from);
    if recalled.as_ref().is_err_and(Error::is_damage) {
        let _ = std::fs::remove_file(config.home.join("tokens.db"));
    }
    let (known, cache) = recalled.ok().unzip();
    let known = known.unwrap_or_else(|| vec![None; texts.len()]);
    if known.contains(&None) {
        // Built here, as the threads below would all wait for it.
        tiktoken_rs::o200k_base_singleton();
    }
    let counts: Vec<_> =
        texts.par_iter().zip(&known).map(|(text, known)| known.unwrap_or_else(|| count(text))).collect();
    let new = keys.iter().zip(&counts).zip(known).filter(|(_, known)| known.is_none()).map(|(new, _)| new);
    let _ = cache.map(|cache| remember(cache, new));
    counts
}

fn count(mut text: &str) -> usize {
    let mut tokens = 0;
    while !text.is_empty() {
        let (part, rest) = text.split_at(text.floor_char_boundary(LONGEST_PART));
        tokens += tiktoken_rs::o200k_base_singleton().encode_ordinary(part).len();
        text = rest;
    }
    tokens
}

fn open(config: &Config) -> rusqlite::Result<Connection> {
    let cache = Connection::open(config.home.join("tokens.db"))?;
    cache.execute_batch(&format!(
        "PRAGMA synchronous = OFF;
        CREATE TABLE IF NOT EXISTS {TOKENIZER} (text BLOB PRIMARY KEY, tokens INTEGER) WITHOUT ROWID"
    ))?;
    Ok(cache)
}

fn recall(cache: &Connection, keys: &[Vec<u8>]) -> rusqlite::Result<Vec<Option<usize>>> {
    let reading = cache.unchecked_transaction()?;
    let mut query = reading.prepare(&format!("SELECT tokens FROM {TOKENIZER} WHERE text = ?"))?;
    keys.iter()
        .map(|key| query.query_row([key], |row| Ok(row.get::<_, u32>(0)? as usize)).optional())
        .collect()
}

fn remember<'a>(
    mut cache: Connection,
    counts: impl Iterator<Item = (&'a Vec<u8>, &'a usize)>,
) -> rusqlite::Result<()> {
    let writing = cache.transaction()?;
    let insert = format!("INSERT OR IGNORE INTO {TOKENIZER} VALUES (?, ?)");
    for (key, tokens) in counts {
        writing.execute(&insert, (key, *tokens as u32))?;
    }
    writing.commit()
}
