//! `usage.db`: each use of a skill, and how far each record has been read. It holds nothing that was said.
//!
//! Agents delete their old records, so this cannot be made again. Released tallies must keep opening.

use super::state::{path_key, too_new};
use crate::Result;
use rusqlite::{Connection, Row, params};
use serde_json::Value;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub const TALLY: &str = "usage.db";

const FORMAT: u32 = 1;

const SCHEMA: &str = "
    CREATE TABLE uses (agent TEXT NOT NULL, id TEXT NOT NULL, skill TEXT NOT NULL, time INTEGER NOT NULL,
        project TEXT, version TEXT, tree TEXT, manner TEXT NOT NULL, failed INTEGER NOT NULL,
        in_subagent INTEGER NOT NULL, record TEXT NOT NULL, position INTEGER NOT NULL, session TEXT NOT NULL,
        turn TEXT NOT NULL, UNIQUE (agent, id));
    CREATE INDEX uses_by_turn ON uses (turn, session);
    CREATE TABLE edits (session TEXT NOT NULL, skill TEXT NOT NULL, PRIMARY KEY (session, skill));
    CREATE TABLE cursors (record TEXT PRIMARY KEY, stamp TEXT NOT NULL, position INTEGER NOT NULL,
        memory TEXT NOT NULL, is_strange INTEGER NOT NULL);
    CREATE TABLE history AS SELECT NULL AS since;
";

/// A file that was read for an edit, or again in one turn, was not used by that. A fork that the model started is in
/// its record and in the sub-agent's.
const TAKE_OUT_REPEATS: &str = "
    DELETE FROM uses WHERE manner = 'read' AND (
        EXISTS (SELECT 1 FROM edits WHERE edits.session = uses.session AND edits.skill = uses.skill)
        OR EXISTS (SELECT 1 FROM uses AS other WHERE other.turn = uses.turn AND other.session = uses.session
            AND other.skill = uses.skill AND NOT other.failed
            AND (other.manner != 'read' OR other.position < uses.position OR uses.failed)));
    UPDATE uses SET version = fork.version, tree = fork.tree FROM uses AS fork
        WHERE fork.manner = 'forked' AND uses.manner = 'tool' AND uses.turn = fork.turn AND uses.turn != ''
            AND uses.skill = fork.skill AND uses.version IS NULL;
    DELETE FROM uses WHERE manner = 'forked' AND turn != '' AND EXISTS (SELECT 1 FROM uses AS tool
        WHERE tool.turn = uses.turn AND tool.manner = 'tool' AND uses.skill = substr(tool.skill, instr(tool.skill, ':') + 1));
";

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Manner {
    /// The model called the agent's tool for skills.
    #[default]
    Tool,
    /// The model read the file.
    Read,
    /// The user named it.
    Command,
    /// It was loaded into a sub-agent of its own. Unless the model called it, the user did.
    Forked,
}

impl Manner {
    const NAMES: [(Self, &str); 4] =
        [(Self::Tool, "tool"), (Self::Read, "read"), (Self::Command, "command"), (Self::Forked, "forked")];

    pub fn is_by_user(self) -> bool {
        matches!(self, Self::Command | Self::Forked)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Use {
    pub agent: String,
    /// The same in every copy of its row.
    pub id: String,
    pub skill: String,
    pub time: i64,
    /// The folder that the agent worked in.
    pub project: Option<PathBuf>,
    pub version: Option<String>,
    pub tree: Option<String>,
    pub manner: Manner,
    pub failed: bool,
    pub in_subagent: bool,
    pub record: PathBuf,
    pub position: u64,
    pub session: String,
    /// Stands for one request of the user's. Empty if the agent does not say.
    pub turn: String,
}

#[derive(Debug, Clone, Default)]
pub struct Cursor {
    /// Of the record's size and time, once all of it has been read.
    pub stamp: String,
    pub position: u64,
    pub memory: Value,
    /// Some of it is in a form that is not known.
    pub is_strange: bool,
    pub is_at_end: bool,
}

impl Cursor {
    pub fn start_again(&mut self) {
        *self = Self::default();
    }
}

pub struct Tally(Connection);

fn use_in(row: &Row) -> rusqlite::Result<Use> {
    let manner = row.get_ref(7)?.as_str()?;
    Ok(Use {
        agent: row.get(0)?,
        id: row.get(1)?,
        skill: row.get(2)?,
        time: row.get(3)?,
        project: row.get::<_, Option<String>>(4)?.map(Into::into),
        version: row.get(5)?,
        tree: row.get(6)?,
        manner: Manner::NAMES.iter().find(|(_, name)| *name == manner).map(|it| it.0).unwrap_or_default(),
        failed: row.get(8)?,
        in_subagent: row.get(9)?,
        record: row.get::<_, String>(10)?.into(),
        position: row.get::<_, i64>(11)? as u64,
        session: row.get(12)?,
        turn: row.get(13)?,
    })
}

impl Tally {
    pub fn open(path: &Path) -> Result<Self> {
        let connection = Connection::open(path)?;
        match connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? {
            0 => connection
                .execute_batch(&format!("BEGIN; {SCHEMA} PRAGMA user_version = {FORMAT}; COMMIT"))?,
            FORMAT => {}
            _ => return Err(too_new(path)),
        }
        Ok(Self(connection))
    }

    /// Rolled back when dropped.
    pub fn begin(&self) -> Result<rusqlite::Transaction<'_>> {
        Ok(self.0.unchecked_transaction()?)
    }

    pub fn put(&self, one: &Use) -> Result<()> {
        let manner = Manner::NAMES.iter().find(|(manner, _)| *manner == one.manner).map(|it| it.1);
        let sql = "INSERT OR REPLACE INTO uses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        self.0.prepare_cached(sql)?.execute(params![
            one.agent,
            one.id,
            one.skill,
            one.time,
            one.project.as_deref().map(path_key),
            one.version,
            one.tree,
            manner,
            one.failed,
            one.in_subagent,
            path_key(&one.record),
            one.position as i64,
            one.session,
            one.turn,
        ])?;
        Ok(())
    }

    pub fn get(&self, agent: &str, id: &str) -> Result<Option<Use>> {
        let mut statement = self.0.prepare_cached("SELECT * FROM uses WHERE agent = ? AND id = ?")?;
        Ok(statement.query_map([agent, id], use_in)?.next().transpose()?)
    }

    /// Oldest first.
    pub fn each_since(&self, time: i64, mut visit: impl FnMut(Use) -> Result<()>) -> Result<()> {
        let mut statement = self.0.prepare("SELECT * FROM uses WHERE time >= ? ORDER BY time, position")?;
        statement.query_map([time], use_in)?.try_for_each(|one| visit(one?))
    }

    pub fn note_edit(&self, session: &str, skill: &str) -> Result<()> {
        self.0.prepare_cached("INSERT OR IGNORE INTO edits VALUES (?, ?)")?.execute([session, skill])?;
        Ok(())
    }

    pub fn take_out_repeats(&self) -> Result<()> {
        Ok(self.0.execute_batch(TAKE_OUT_REPEATS)?)
    }

    pub fn cursors(&self) -> Result<HashMap<PathBuf, Cursor>> {
        let mut statement = self.0.prepare("SELECT * FROM cursors")?;
        let cursors = statement.query_map([], |row| {
            let cursor = Cursor {
                stamp: row.get(1)?,
                position: row.get::<_, i64>(2)? as u64,
                memory: serde_json::from_str(row.get_ref(3)?.as_str()?).unwrap_or_default(),
                is_strange: row.get(4)?,
                is_at_end: false,
            };
            Ok((row.get::<_, String>(0)?.into(), cursor))
        })?;
        Ok(cursors.collect::<Result<_, _>>()?)
    }

    pub fn keep_cursor(&self, record: &Path, cursor: &Cursor) -> Result<()> {
        let Cursor { stamp, position, memory, is_strange, .. } = cursor;
        let values = params![path_key(record), stamp, *position as i64, memory.to_string(), is_strange];
        self.0.prepare_cached("INSERT OR REPLACE INTO cursors VALUES (?, ?, ?, ?, ?)")?.execute(values)?;
        Ok(())
    }

    pub fn forget_cursor(&self, record: &Path) -> Result<()> {
        self.0.prepare_cached("DELETE FROM cursors WHERE record = ?")?.execute([path_key(record)])?;
        Ok(())
    }

    /// The time of the oldest record or use that was ever read.
    pub fn since(&self) -> Result<Option<i64>> {
        let sql =
            "SELECT min(time) FROM (SELECT since AS time FROM history UNION ALL SELECT min(time) FROM uses)";
        Ok(self.0.query_row(sql, [], |row| row.get(0))?)
    }

    pub fn reach_back_to(&self, time: i64) -> Result<()> {
        self.0
            .prepare_cached("UPDATE history SET since = ?1 WHERE since IS NULL OR since > ?1")?
            .execute([time])?;
        Ok(())
    }
}
