//! The ids that files and drafts had while their sizes and times were as they are, which saves reading them.

use super::Index;
use crate::Result;
use crate::storage::state::path_key;
use rusqlite::{OptionalExtension, params};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

impl Index {
    pub fn stamps(&self) -> Result<HashMap<PathBuf, (u64, String)>> {
        let mut statement = self.0.prepare_cached("SELECT path, stamp, id FROM stamps")?;
        let rows = statement.query_and_then([], |row| {
            Ok((row.get::<_, String>(0)?.into(), (row.get::<_, i64>(1)?.cast_unsigned(), row.get(2)?)))
        })?;
        rows.collect()
    }

    pub fn stamped(&self, path: &Path, stamp: u64) -> Result<Option<String>> {
        let mut statement = self.0.prepare_cached("SELECT id FROM stamps WHERE path = ? AND stamp = ?")?;
        Ok(statement.query_row(params![path_key(path), stamp.cast_signed()], |row| row.get(0)).optional()?)
    }

    pub fn keep_stamps(&self, stamps: &[(PathBuf, u64, String)]) -> Result<()> {
        if stamps.is_empty() {
            return Ok(());
        }
        let transaction = self.begin()?;
        for (path, stamp, id) in stamps {
            let row = params![path_key(path), stamp.cast_signed(), id];
            self.0.prepare_cached("REPLACE INTO stamps VALUES (?, ?, ?)")?.execute(row)?;
        }
        Ok(transaction.commit()?)
    }
}
