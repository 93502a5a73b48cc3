//! What each tree has that may be a secret, by file and line. The secrets themselves are not kept.

use super::{Index, SCHEMA};
use crate::Result;
use crate::storage::state::parsed;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

impl Index {
    /// None if the tree was never read.
    pub fn secrets(&self, tree: &str) -> Result<Option<Vec<Secret>>> {
        self.json("SELECT found FROM secrets WHERE tree = ?", [tree])
    }

    pub fn screened_trees(&self) -> Result<HashSet<String>> {
        let mut statement = self.0.prepare_cached("SELECT tree FROM secrets")?;
        Ok(statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// Of the trees that have any.
    pub fn all_secrets(&self) -> Result<HashMap<String, Vec<Secret>>> {
        let mut statement = self.0.prepare_cached("SELECT tree, found FROM secrets WHERE found != '[]'")?;
        statement.query_and_then([], |row| Ok((row.get(0)?, parsed(&row.get::<_, String>(1)?)?)))?.collect()
    }

    pub fn keep_secrets(&self, trees: &[(&str, Vec<Secret>)]) -> Result<()> {
        if trees.is_empty() {
            return Ok(());
        }
        let transaction = self.begin()?;
        let mut insert = self.0.prepare_cached("REPLACE INTO secrets VALUES (?, ?)")?;
        for (tree, found) in trees {
            insert.execute([*tree, &serde_json::to_string(found)?])?;
        }
        Ok(transaction.commit()?)
    }

    /// Empties it, and leaves nothing of what it held in its files.
    pub fn wipe(&self) -> Result<()> {
        let transaction = self.begin()?;
        self.0.execute_batch(SCHEMA)?;
        transaction.commit()?;
        self.0.execute_batch("VACUUM")?;
        Ok(self.0.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Secret {
    pub path: String,
    pub sign: Sign,
    /// What an allowance is for, so that it covers no later secret in the same file.
    pub fingerprint: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Sign {
    Token {
        line: usize,
        rule: String,
    },
    Name,
    /// The version's own rules exclude it.
    Ignored,
}
