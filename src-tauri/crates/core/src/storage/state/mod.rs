//! `state.db`: typed records, the operation log, and work that is still to do.

mod flushing;
mod log;
mod records;
mod rewriting;
mod salvage;

pub use log::{Changes, Edit, Edits, Filed, Heading, Logged, Rename, note};
pub(crate) use records::records;
pub use records::{
    Adoption, Approval, Backup, Base, Category, Commits, Conflict, Deferred, Draft, EditedCopy, Install,
    LastNumber, LeftAlone, Mark, MarkedLocal, ModelInUse, Needed, Offer, OwnAgent, Permitted, Place,
    Placement, Project, SavedRequest, SavedRequests, Scope, Settings, SkillRecord, Source, Taken, Upstream,
    Version, VersionRef, Work, Worktree, path_key,
};
pub use rewriting::with_ids_replaced;
pub use salvage::{Salvage, check};

use crate::api::Code;
use crate::{Error, Result};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(60);

/// This reads the table's pages in order, and has only the numbers to sort.
const OF_KIND: &str = "FROM records WHERE rowid IN (SELECT rowid FROM records WHERE kind = ?)";

/// Each runs once, in order. The database's `user_version` counts those that have.
const MIGRATIONS: [&str; 3] = [
    "
    CREATE TABLE records (kind TEXT NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL,
        UNIQUE (kind, key));
    CREATE INDEX records_by_name ON records (kind, name);
    CREATE TABLE operations (id INTEGER PRIMARY KEY, undone INTEGER NOT NULL DEFAULT 0,
        heading TEXT NOT NULL, changes TEXT NOT NULL);
    CREATE TABLE pending (id INTEGER PRIMARY KEY, step TEXT NOT NULL);
",
    "
    CREATE TABLE revision AS SELECT random() AS token;
    CREATE TRIGGER inserted AFTER INSERT ON records BEGIN UPDATE revision SET token = random(); END;
    CREATE TRIGGER updated AFTER UPDATE ON records BEGIN UPDATE revision SET token = random(); END;
    CREATE TRIGGER deleted AFTER DELETE ON records BEGIN UPDATE revision SET token = random(); END;
    CREATE INDEX links_by_scope ON records (value ->> 'scope') WHERE kind = 'link';
",
    // Working folders. `upgrade` does the rest, on disk. An adoption that had not moved its folder yet never will.
    r#"
    DELETE FROM pending WHERE coalesce(step -> 'restore', step -> 'take_out_edits', step -> 'carry',
        step ->> '$.move_aside.adopted_as') IS NOT NULL;
    UPDATE records SET value = replace(value, '"extra_folders":[],', '') WHERE kind = 'install';
    UPDATE operations SET changes = replace(changes, '"extra_folders":[],', '');
"#,
];

/// A row of `records`. All kinds share one table so that one mechanism can log and undo them.
pub trait Record: Serialize + DeserializeOwned {
    const KIND: &'static str;

    fn key(&self) -> String;

    /// The skill that it is about, or nothing.
    fn name(&self) -> &str;
}

/// With what this connection has written since [`State::take_written`].
pub struct State(Connection, RefCell<Written>);

#[derive(Default)]
pub struct Written {
    /// Each record's kind and skill.
    pub records: BTreeSet<(String, String)>,
    /// Paths or ids were replaced in any record.
    pub is_sweeping: bool,
}

pub fn too_new(path: &Path) -> Error {
    let hint = phrase!("Update Skillyard. The file was not changed.");
    problem!(Code::NewerFormat, "{path} was written by a newer Skillyard.", hint, path = path.display())
        .at(path)
        .into()
}

/// Reads JSON from a database. What is no JSON at all was not written so.
pub fn parsed<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|error| if error.is_data() { error.into() } else { Error::damage(error) })
}

impl State {
    pub fn open(path: &Path) -> Result<Self> {
        let existing =
            Connection::open_with_flags(path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE)?;
        Self::migrated(existing, path, |_| Err(Error::damage(phrase!("it has no tables"))))
    }

    /// `fill` runs in the transaction that creates it.
    pub fn create(path: &Path, fill: impl FnOnce(&State) -> Result<()>) -> Result<()> {
        Self::migrated(Connection::open(path)?, path, fill).map(drop)
    }

    fn migrated(
        connection: Connection,
        path: &Path,
        fill: impl FnOnce(&State) -> Result<()>,
    ) -> Result<Self> {
        let state = Self(connection, RefCell::default());
        state.0.busy_timeout(PATIENCE)?;
        flushing::keep_in_order(&state.0);
        // Or each query by kind is compiled again every time, in case its value fits the index of links.
        state.0.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        let format = || state.0.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0));
        let found = format()? as usize;
        if found > MIGRATIONS.len() {
            return Err(too_new(path));
        }
        state.0.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
        if found < MIGRATIONS.len() {
            let transaction = state.begin()?;
            let done = format()? as usize;
            for migration in MIGRATIONS.iter().skip(done) {
                state.0.execute_batch(migration)?;
            }
            if done == 0 {
                fill(&state)?;
            }
            state.0.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
            transaction.commit()?;
        }
        Ok(state)
    }

    /// Rolled back when dropped.
    pub fn begin(&self) -> Result<rusqlite::Transaction<'_>> {
        Ok(rusqlite::Transaction::new_unchecked(&self.0, rusqlite::TransactionBehavior::Immediate)?)
    }

    /// Until it is dropped, all queries share one lock, instead of each taking its own. Nothing may write meanwhile.
    pub fn reading(&self) -> Result<rusqlite::Transaction<'_>> {
        Ok(self.0.unchecked_transaction()?)
    }

    fn query<T: DeserializeOwned>(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<Vec<T>> {
        let mut statement = self.0.prepare_cached(sql)?;
        statement
            .query_and_then(parameters, |row| parsed(row.get_ref(0)?.as_str().map_err(Error::damage)?))?
            .collect()
    }

    /// Changes with any record. It is no count, which a rollback or a new database would give out again.
    pub fn revision(&self) -> Result<i64> {
        Ok(self.0.prepare_cached("SELECT token FROM revision")?.query_row([], |row| row.get(0))?)
    }

    /// Changes whenever another connection commits anything, the log and the pending steps included.
    pub fn mark(&self) -> Result<i64> {
        Ok(self.0.pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    /// Those with some field that is `text`, oldest first. This saves parsing most of the others.
    pub fn mentioning<R: Record>(&self, name: Option<&str>, text: &str) -> Result<Vec<R>> {
        let quoted = serde_json::to_string(text)?;
        let sql = |also| {
            format!("SELECT value FROM records WHERE kind = ? AND instr(value, ?) {also} ORDER BY rowid")
        };
        match name {
            Some(name) => self.query(&sql("AND name = ?"), [R::KIND, &quoted, name]),
            None => self.query(&sql(""), [R::KIND, &quoted]),
        }
    }

    pub fn get_json<T: DeserializeOwned>(&self, kind: &str, key: &str) -> Result<Option<T>> {
        Ok(self.query("SELECT value FROM records WHERE kind = ? AND key = ?", [kind, key])?.pop())
    }

    pub fn all_json<T: DeserializeOwned>(&self, kind: &str) -> Result<Vec<T>> {
        self.query(&format!("SELECT value {OF_KIND} ORDER BY rowid"), [kind])
    }

    pub fn get<R: Record>(&self, key: &str) -> Result<Option<R>> {
        self.get_json(R::KIND, key)
    }

    /// Oldest first.
    pub fn named<R: Record>(&self, name: &str) -> Result<Vec<R>> {
        self.query("SELECT value FROM records WHERE kind = ? AND name = ? ORDER BY rowid", [R::KIND, name])
    }

    /// Oldest first.
    pub fn all<R: Record>(&self) -> Result<Vec<R>> {
        self.all_json(R::KIND)
    }

    /// The skills that have a record of one of these kinds.
    pub fn names(&self, kinds: &[&str]) -> Result<BTreeSet<String>> {
        let sql = "SELECT json_quote(name) FROM records WHERE kind IN (SELECT value FROM json_each(?))";
        Ok(self.query(sql, [serde_json::to_string(kinds)?])?.into_iter().collect())
    }

    /// For each skill, a hash of its records of these kinds. It is many times quicker than reading them.
    pub fn fingerprints(&self, kinds: &[&str]) -> Result<HashMap<String, u64>> {
        let mut statement = self.0.prepare_cached(&format!("SELECT name, rowid, value {OF_KIND}"))?;
        let mut prints = HashMap::<String, u64>::new();
        for kind in kinds {
            let mut rows = statement.query([kind])?;
            while let Some(row) = rows.next()? {
                let mut hasher = DefaultHasher::new();
                (row.get::<_, i64>(1)?, row.get_ref(2)?.as_bytes().unwrap_or_default()).hash(&mut hasher);
                *prints.entry(row.get(0)?).or_default() ^= hasher.finish();
            }
        }
        Ok(prints)
    }

    /// Shows each record's kind, key, skill and JSON, without parsing it.
    pub fn each_unparsed(&self, mut each: impl FnMut([&str; 4])) -> Result<()> {
        let mut statement = self.0.prepare_cached("SELECT kind, key, name, value FROM records")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            each([0, 1, 2, 3].map(|at| row.get_ref_unwrap(at).as_str().unwrap_or_default()));
        }
        Ok(())
    }

    /// The records about one skill in one scope, which may be one of hundreds.
    pub fn placed<R: Record>(&self, name: &str, scope: &Scope) -> Result<Vec<R>> {
        let sql = "SELECT value FROM records INDEXED BY records_by_name
            WHERE kind = ? AND name = ? AND instr(value, ?) ORDER BY rowid";
        self.query(sql, [R::KIND, name, &format!("\"scope\":{}", serde_json::to_string(scope)?)])
    }

    /// Follows a home folder that was moved, in the records, the log and the pending steps.
    pub fn move_paths(&self, from: &Path, to: &Path) -> Result<()> {
        self.1.borrow_mut().is_sweeping = true;
        let [from, to] = [from, to].map(path_key);
        let quoted = |text: String| serde_json::to_string(&text).map(|it| it[..it.len() - 1].to_owned());
        for end in ["/", "\\"] {
            let [from, to] = [&from, &to].map(|path| format!("{path}{end}"));
            let keys = "UPDATE OR REPLACE records SET key = ?2 || substr(key, length(?1) + 1) WHERE instr(key, ?1) = 1";
            self.0.execute(keys, [&from, &to])?;
            // The keys of a skill in a project are NAME@PATH.
            self.0.execute(
                "UPDATE OR REPLACE records SET key = replace(key, '@' || ?, '@' || ?)",
                [&from, &to],
            )?;
            let starts =
                [[quoted(from.clone())?, quoted(to.clone())?], [from, to].map(|it| format!("@{it}"))];
            for (table, column) in [("records", "value"), ("operations", "changes"), ("pending", "step")] {
                for [from, to] in &starts {
                    self.0.execute(
                        &format!("UPDATE {table} SET {column} = replace({column}, ?, ?)"),
                        [from, to],
                    )?;
                }
            }
        }
        Ok(())
    }

    pub fn places_in(&self, project: &Path) -> Result<Vec<Place>> {
        let sql = "SELECT value FROM records INDEXED BY links_by_scope WHERE kind = 'link' AND value ->> 'scope' = ?";
        self.query(sql, [path_key(project)])
    }

    pub fn set_json(&self, kind: &str, key: &str, name: &str, value: Option<&Value>) -> Result<()> {
        self.1.borrow_mut().records.insert((kind.to_owned(), name.to_owned()));
        let upsert = "INSERT INTO records VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET name = excluded.name, value = excluded.value";
        match value {
            Some(value) => self.0.prepare_cached(upsert)?.execute([kind, key, name, &value.to_string()])?,
            None => self
                .0
                .prepare_cached("DELETE FROM records WHERE kind = ? AND key = ?")?
                .execute([kind, key])?,
        };
        Ok(())
    }

    pub fn take_written(&self) -> Written {
        self.1.take()
    }

    /// Writes past the log, for bookkeeping that an undo must leave alone.
    pub fn put_unlogged<R: Record>(&self, record: &R) -> Result<()> {
        self.set_json(R::KIND, &record.key(), record.name(), Some(&serde_json::to_value(record)?))
    }

    pub fn delete_unlogged<R: Record>(&self, record: &R) -> Result<()> {
        self.set_json(R::KIND, &record.key(), record.name(), None)
    }

    pub fn add_pending(&self, step: &impl Serialize) -> Result<()> {
        self.0
            .prepare_cached("INSERT INTO pending (step) VALUES (?)")?
            .execute([serde_json::to_string(step)?])?;
        Ok(())
    }

    pub fn has_pending(&self) -> Result<bool> {
        Ok(self.0.prepare_cached("SELECT 1 FROM pending")?.exists([])?)
    }

    /// The first step after the one numbered `after`, with its own number.
    pub fn next_pending<T: DeserializeOwned>(&self, after: i64) -> Result<Option<(i64, T)>> {
        let mut statement = self.0.prepare_cached("SELECT id, step FROM pending WHERE id > ? ORDER BY id")?;
        let row =
            statement.query_row([after], |row| Ok((row.get(0)?, row.get::<_, String>(1)?))).optional()?;
        row.map(|(id, json)| Ok((id, parsed(&json)?))).transpose()
    }

    pub fn finish_pending(&self, id: i64) -> Result<()> {
        self.0.prepare_cached("DELETE FROM pending WHERE id = ?")?.execute(params![id])?;
        Ok(())
    }
}

#[test]
fn a_query_by_kind_is_compiled_once() {
    let state = State::migrated(Connection::open_in_memory().unwrap(), Path::new(""), |_| Ok(())).unwrap();
    let sql = "SELECT value FROM records WHERE kind = ? AND name = ?";
    for kind in [SkillRecord::KIND, Place::KIND, SkillRecord::KIND] {
        state.query::<Value>(sql, [kind, "rota"]).unwrap();
    }
    assert_eq!(state.0.prepare_cached(sql).unwrap().get_status(rusqlite::StatementStatus::RePrepare), 0);
}
