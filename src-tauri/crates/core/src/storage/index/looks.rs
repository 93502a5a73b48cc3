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
    pub untouched: Option<Untouched>,
}

/// A folder has no changes for as long as these files give this print.
#[derive(Debug, Clone, PartialEq)]
pub struct Untouched {
    pub print: i64,
    /// With a NUL between them.
    pub files: String,
}

fn untouched_in(row: &rusqlite::Row) -> Result<Option<Untouched>> {
    let print: Option<i64> = row.get(1)?;
    Ok(print.zip(row.get(2)?).map(|(print, files)| Untouched { print, files }))
}

impl Index {
    /// Each folder that was looked at, by its [`path_key`].
    pub fn untouched(&self) -> Result<HashMap<String, Option<Untouched>>> {
        let mut statement = self.0.prepare_cached("SELECT folder, print, files FROM looks")?;
        let rows = statement.query_and_then([], |row| Ok((row.get(0)?, untouched_in(row)?)))?;
        rows.collect()
    }

    pub fn look(&self, key: &str) -> Result<Option<Looked>> {
        let mut statement = self
            .0
            .prepare_cached("SELECT name, print, files, changed, stamps FROM looks WHERE folder = ?")?;
        let mut rows = statement.query_and_then([key], |row| {
            let stamps = parsed(&row.get::<_, String>(4)?)?;
            Ok(Looked { name: row.get(0)?, is_changed: row.get(3)?, stamps, untouched: untouched_in(row)? })
        })?;
        rows.next().transpose()
    }

    /// None stands for a folder that is no longer a working folder.
    pub fn keep_looks(&self, looks: &[(String, Option<Looked>)]) -> Result<()> {
        if looks.is_empty() {
            return Ok(());
        }
        let transaction = self.begin()?;
        for (folder, looked) in looks {
            let Some(Looked { name, is_changed, stamps, untouched }) = looked else {
                self.forget_look(Path::new(folder))?;
                continue;
            };
            let (print, files) = untouched.as_ref().map(|it| (it.print, &it.files)).unzip();
            let row = params![folder, name, is_changed, print, files, serde_json::to_string(stamps)?];
            self.0.prepare_cached("REPLACE INTO looks VALUES (?, ?, ?, ?, ?, ?)")?.execute(row)?;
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
