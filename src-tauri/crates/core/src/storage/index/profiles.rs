//! What matching needs of each version, so that a new process need not read every skill again.

use super::Index;
use crate::Result;
use crate::storage::state::parsed;
use rusqlite::{OptionalExtension, params};
use skillyard_skill::{Outline, Profile, Table};
use std::collections::HashMap;
use std::sync::Arc;

/// A table whose sections are the rows of `terms` from `first` on.
#[derive(Clone)]
pub struct StoredTable {
    pub first: i64,
    pub table: Arc<Table>,
}

impl Index {
    /// For each key, its outline and its table, of which no section is read yet.
    pub fn profiles(&self, keys: &[String]) -> Result<Vec<Option<(Outline, StoredTable)>>> {
        let _reading = self.0.unchecked_transaction()?;
        let mut statement =
            self.0.prepare_cached("SELECT terms, sections, outline FROM profiles WHERE key = ?")?;
        let mut tables = HashMap::new();
        let mut profile = |key| -> Result<_> {
            let row =
                statement.query_row([key], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?))).optional()?;
            let Some((first, sections, outline)): Option<(i64, u32, String)> = row else { return Ok(None) };
            let table = tables.entry(first).or_insert_with(|| Arc::new(Table::unread(sections as usize)));
            Ok(Some((parsed(&outline)?, StoredTable { first, table: table.clone() })))
        };
        keys.iter().map(&mut profile).collect()
    }

    /// They must all share one table.
    pub fn keep_profiles(&self, profiles: &[(String, &Profile)]) -> Result<()> {
        let Some((_, table)) = profiles.first().map(|(_, profile)| profile.parts()) else { return Ok(()) };
        let transaction = self.begin()?;
        let first: i64 =
            self.0.query_row("SELECT coalesce(max(id), 0) + 1 FROM terms", [], |row| row.get(0))?;
        for (id, entries) in (first..).zip(table.sections()) {
            self.0.prepare_cached("INSERT INTO terms VALUES (?, ?)")?.execute(params![id, entries])?;
        }
        for (key, profile) in profiles {
            let row = params![
                key,
                first,
                table.sections().len() as u32,
                serde_json::to_string(&profile.parts().0)?
            ];
            self.0.prepare_cached("REPLACE INTO profiles VALUES (?, ?, ?, ?)")?.execute(row)?;
        }
        Ok(transaction.commit()?)
    }

    /// Reads the sections that a request needs, or without one all.
    pub fn fill_tables(&self, tables: &[StoredTable], request: Option<&str>) -> Result<()> {
        if tables.is_empty() {
            return Ok(());
        }
        let _reading = self.0.unchecked_transaction()?;
        let mut statement =
            self.0.prepare_cached("SELECT id, entries FROM terms WHERE id >= ? AND id < ?")?;
        for StoredTable { first, table } in tables.iter().filter(|stored| !stored.table.is_whole()) {
            let ranges = match request {
                Some(request) => table.needed_for(request).into_iter().map(|at| (at, at + 1)).collect(),
                None => vec![(0, table.sections().len())],
            };
            for (from, to) in ranges {
                let mut rows = statement.query([first + from as i64, first + to as i64])?;
                while let Some(row) = rows.next()? {
                    table.fill((row.get::<_, i64>(0)? - first) as usize, row.get(1)?);
                }
            }
        }
        Ok(())
    }
}
