//! Reading what is left of a damaged `state.db`.

use super::records::Mark;
use super::{PATIENCE, Record, State, parsed};
use crate::{Error, Result};
use rusqlite::{Connection, OpenFlags, Row, params};
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::path::Path;

/// Kinds that say that something is done or synced, whose result may be lost.
const NEED_ALL_RECORDS: [&str; 2] = [Mark::KIND, "team"];

/// Kinds that go by numbers in the log. Without the last two, a sync takes nothing away on either side.
const NEED_THE_LOG: [&str; 6] = ["run", "run_task", "run_call", "question", "agreed", "rewind"];

/// A table's readable rows, by rowid.
type Rows<const COLUMNS: usize> = BTreeMap<i64, [String; COLUMNS]>;

#[derive(Default)]
pub struct Salvage {
    records: Rows<4>,
    pub has_all_records: bool,
    /// None unless they are whole, like the records: undoing or repeating a part would do harm.
    operations: Option<Rows<3>>,
    pending: Option<Rows<1>>,
}

fn open(path: &Path) -> Result<Connection> {
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.busy_timeout(PATIENCE)?;
    Ok(connection)
}

/// None if it met damage. Any other failure, such as a full disk, must not cost a sound file its place.
fn unless_damaged<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_damage() => Ok(None),
        result => result.map(Some),
    }
}

/// Reads from both ends as far as it can. The last column is JSON. Says whether that was every row.
fn read<const COLUMNS: usize>(
    from: &Connection,
    columns: &str,
    table: &str,
) -> Result<(Rows<COLUMNS>, bool)> {
    let mut rows = Rows::new();
    let mut is_whole = true;
    let cells = |row: &Row| -> Result<[String; COLUMNS]> {
        let mut cells = [const { String::new() }; COLUMNS];
        for (at, cell) in cells.iter_mut().enumerate() {
            *cell = row.get(at + 1)?;
        }
        parsed::<IgnoredAny>(&cells[COLUMNS - 1])?;
        Ok(cells)
    };
    for order in ["ASC", "DESC"] {
        let mut scan = || {
            let mut statement =
                from.prepare(&format!("SELECT rowid, {columns} FROM {table} ORDER BY rowid {order}"))?;
            let mut found = statement.query([])?;
            while let Some(row) = found.next()? {
                match unless_damaged(cells(row))? {
                    Some(cells) => drop(rows.insert(row.get(0)?, cells)),
                    None => is_whole = false,
                }
            }
            Ok(())
        };
        if unless_damaged(scan())?.is_some() {
            break;
        }
        is_whole = false;
    }
    Ok((rows, is_whole))
}

impl Salvage {
    pub fn read(path: &Path) -> Result<Self> {
        let from = open(path)?;
        let count =
            || Ok(from.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get::<_, i64>(0))?);
        if unless_damaged(count())?.unwrap_or(0) == 0 {
            return Ok(Self::default());
        }
        let (records, has_all_records) = read(&from, "kind, key, name, value", "records")?;
        let (operations, has_all_operations) =
            read(&from, "CAST(undone AS TEXT), heading, changes", "operations")?;
        let has_all_headings =
            operations.values().all(|[_, heading, _]| parsed::<IgnoredAny>(heading).is_ok());
        let (pending, has_all_pending) = read(&from, "step", "pending")?;
        Ok(Self {
            records,
            has_all_records,
            operations: (has_all_records && has_all_operations && has_all_headings).then_some(operations),
            pending: (has_all_records && has_all_pending).then_some(pending),
        })
    }

    pub fn write_to(&self, state: &State) -> Result<()> {
        for [kind, key, name, value] in self.records.values() {
            let is_orphan = NEED_ALL_RECORDS.contains(&kind.as_str()) && !self.has_all_records
                || NEED_THE_LOG.contains(&kind.as_str()) && self.operations.is_none();
            if !is_orphan {
                state.set_json(kind, key, name, Some(&parsed(value)?))?;
            }
        }
        for (id, [undone, heading, changes]) in self.operations.iter().flatten() {
            let insert = "INSERT INTO operations (id, undone, heading, changes) VALUES (?, ?, ?, ?)";
            state.0.execute(insert, params![id, undone != "0", heading, changes])?;
        }
        for [step] in self.pending.iter().flat_map(Rows::values) {
            state.add_pending(&parsed::<serde_json::Value>(step)?)?;
        }
        Ok(())
    }
}

/// Looks at every page of a database, which finds damage that no query has met yet. It has a connection of its
/// own, since an open one may remember pages as they were.
pub fn check(path: &Path) -> Result<()> {
    match open(path)?.pragma_query_value(None, "integrity_check", |row| row.get::<_, String>(0))? {
        verdict if verdict == "ok" => Ok(()),
        verdict => Err(Error::damage(verdict)),
    }
}

impl State {
    pub fn is_sound(path: &Path) -> Result<bool> {
        if unless_damaged(check(path))?.is_none() {
            return Ok(false);
        }
        let salvage = Salvage::read(path)?;
        Ok(salvage.operations.is_some() && salvage.pending.is_some())
    }
}
