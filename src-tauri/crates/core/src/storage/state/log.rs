//! The operation log: what each operation changed, with the values before and after.

use super::records::{Place, VersionRef};
use super::{State, parsed};
use crate::Result;
use crate::api::{Actor, Direction, Wording};
use crate::storage::files::Blob;
use crate::storage::lockfile::Locked;
use crate::storage::manifest::Declared;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// `None` is absence.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Edit<T> {
    pub before: Option<T>,
    pub after: Option<T>,
}

/// Edits by two levels of keys.
pub type Edits<K, T> = BTreeMap<K, BTreeMap<String, Edit<T>>>;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Changes {
    /// By kind and key.
    pub records: Edits<String, Value>,
    /// By project and skill.
    pub manifests: Edits<PathBuf, Declared>,
    /// By project and part, as the text that is written there.
    #[serde(default)]
    pub manifest_parts: Edits<PathBuf, String>,
    /// By project and skill.
    #[serde(default)]
    pub locks: Edits<PathBuf, Locked>,
    /// By skill and path.
    pub drafts: Edits<String, Blob>,
    /// By skill and path: the folders and links that were taken over or let go of, as they lay.
    #[serde(default)]
    pub places: Edits<String, Place>,
    /// By skill and path: what was done to the changes in working folders.
    #[serde(default)]
    pub folders: Edits<String, Filed>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rename: Option<Rename>,
}

/// A skill gets another name, and its draft and working folders go along.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rename {
    pub from: String,
    pub to: String,
    /// What each of its ids and trees has become.
    pub twins: BTreeMap<String, String>,
    /// A team has the new name too.
    pub is_shared: bool,
}

impl Rename {
    pub fn reversed(self) -> Self {
        let twins = self.twins.into_iter().map(|(old, new)| (new, old)).collect();
        Self { from: self.to, to: self.from, twins, ..self }
    }

    /// The id or tree under the new name. Anything else stays as it is.
    pub fn twin_of(&self, old: &str) -> String {
        self.twins.get(old).map_or(old, String::as_str).to_owned()
    }
}

/// A working folder's base, and the tree of that base with the folder's changes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Filed {
    pub base: VersionRef,
    pub files: String,
}

/// Notes an edit. Of several to one key, the first before and the last after remain.
pub fn note<K: Ord + Clone, T: PartialEq>(edits: &mut Edits<K, T>, group: K, key: &str, edit: Edit<T>) {
    let in_group = edits.entry(group.clone()).or_default();
    let before = in_group.remove(key).map_or(edit.before, |earlier| earlier.before);
    if before != edit.after {
        in_group.insert(key.to_owned(), Edit { before, after: edit.after });
    } else if in_group.is_empty() {
        edits.remove(&group);
    }
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
            && self.manifests.is_empty()
            && self.manifest_parts.is_empty()
            && self.locks.is_empty()
            && self.drafts.is_empty()
            && self.places.is_empty()
            && self.folders.is_empty()
    }

    pub fn edits_files_of(&self, project: &Path) -> bool {
        self.manifests.contains_key(project)
            || self.manifest_parts.contains_key(project)
            || self.locks.contains_key(project)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Heading {
    pub time: i64,
    pub action: String,
    pub actor: Actor,
    pub wording: Wording,
    pub direction: Direction,
    pub skills: Vec<String>,
    pub undoable: bool,
}

pub struct Logged {
    pub id: i64,
    pub undone: bool,
    pub heading: Heading,
}

impl State {
    pub fn log(&self, heading: &Heading, changes: &Changes) -> Result<i64> {
        let row = [serde_json::to_string(heading)?, serde_json::to_string(changes)?];
        self.0.execute("INSERT INTO operations (heading, changes) VALUES (?, ?)", row)?;
        Ok(self.0.last_insert_rowid())
    }

    /// Newest first.
    pub fn operations(&self, before: i64, limit: u32) -> Result<Vec<Logged>> {
        let sql = "SELECT id, undone, heading FROM operations WHERE id < ? ORDER BY id DESC LIMIT ?";
        let mut statement = self.0.prepare_cached(sql)?;
        let rows = statement.query_and_then(params![before, limit], |row| {
            let heading = parsed(&row.get::<_, String>(2)?)?;
            Ok(Logged { id: row.get(0)?, undone: row.get(1)?, heading })
        })?;
        rows.collect()
    }

    /// 0 if there is none.
    pub fn latest_operation(&self) -> Result<i64> {
        Ok(self.0.query_row("SELECT coalesce(max(id), 0) FROM operations", [], |row| row.get(0))?)
    }

    pub fn changes_of(&self, id: i64) -> Result<Changes> {
        Ok(self.query("SELECT changes FROM operations WHERE id = ?", [id])?.pop().unwrap_or_default())
    }

    /// All that looks like a git id in the log, and in the records of versions and drafts.
    pub fn ids_for_undo(&self) -> Result<BTreeSet<String>> {
        let sql = "SELECT changes FROM operations UNION ALL SELECT value FROM records WHERE kind IN ('version', 'draft')";
        let mut statement = self.0.prepare(sql)?;
        let mut ids = BTreeSet::new();
        for text in statement.query_map([], |row| row.get::<_, String>(0))? {
            ids.extend(pattern!("[0-9a-f]{40}").find_iter(&text?).map(|id| id.as_str().to_owned()));
        }
        Ok(ids)
    }

    /// For an operation that turned out to have done less than it set out to.
    pub fn reword(&self, id: i64, wording: &Wording) -> Result<()> {
        let sql = "UPDATE operations SET heading = json_set(heading, '$.wording', json(?)) WHERE id = ?";
        self.0.execute(sql, params![serde_json::to_string(wording)?, id])?;
        Ok(())
    }

    pub fn mark_undone(&self, id: i64) -> Result<()> {
        self.0.execute("UPDATE operations SET undone = 1 WHERE id = ?", [id])?;
        Ok(())
    }
}
