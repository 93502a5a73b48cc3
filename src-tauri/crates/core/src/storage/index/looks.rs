//! What the last look at each working folder found, so that the next reads only the files that were written since.

use super::Index;
use crate::Result;
use crate::storage::state::{parsed, path_key};
use rusqlite::params;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Looked {
    pub name: String,
    pub is_changed: bool,
    pub stamps: Stamps,
}

impl Index {
    /// By the folder's [`path_key`].
    pub fn looks(&self) -> Result<HashMap<String, Looked>> {
        let mut statement = self.0.prepare_cached("SELECT folder, name, changed, stamps FROM looks")?;
        let rows = statement.query_and_then([], |row| {
            let stamps = parsed(&row.get::<_, String>(3)?)?;
            Ok((row.get(0)?, Looked { name: row.get(1)?, is_changed: row.get(2)?, stamps }))
        })?;
        rows.collect()
    }

    /// None stands for a folder that is no longer a working folder.
    pub fn keep_looks(&self, looks: &[(String, Option<Looked>)]) -> Result<()> {
        if looks.is_empty() {
            return Ok(());
        }
        let transaction = self.begin()?;
        for (folder, looked) in looks {
            let Some(Looked { name, is_changed, stamps }) = looked else {
                self.forget_look(Path::new(folder))?;
                continue;
            };
            let row = params![folder, name, is_changed, serde_json::to_string(stamps)?];
            self.0.prepare_cached("REPLACE INTO looks VALUES (?, ?, ?, ?)")?.execute(row)?;
        }
        Ok(transaction.commit()?)
    }

    pub fn forget_look(&self, folder: &Path) -> Result<()> {
        self.0.prepare_cached("DELETE FROM looks WHERE folder = ?")?.execute([path_key(folder)])?;
        Ok(())
    }

    pub fn changed_names(&self) -> Result<HashSet<String>> {
        let mut statement = self.0.prepare_cached("SELECT name FROM looks WHERE changed")?;
        Ok(statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }
}

/// What each file held while it had this [`stamp`], as git's index keeps it.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stamps(pub BTreeMap<String, (u64, String)>);
