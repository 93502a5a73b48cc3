//! Changes what the records and the log say of a skill's past, for a purge.

use super::log::Changes;
use super::{State, parsed};
use crate::Result;
use rusqlite::params;
use std::collections::{BTreeMap, BTreeSet};

/// Each git id in `text` that `replacements` has.
pub fn with_ids_replaced(text: &str, replacements: &BTreeMap<String, String>) -> String {
    let replace =
        |found: &regex::Captures| replacements.get(&found[0]).map_or(&found[0], |new| new).to_owned();
    pattern!("[0-9a-f]{40}").replace_all(text, replace).into_owned()
}

impl State {
    fn rows(&self, sql: &str, parameter: &str) -> Result<Vec<(i64, String)>> {
        let mut statement = self.0.prepare(sql)?;
        let rows = statement.query_map([parameter], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    fn changes_about(&self, name: &str) -> Result<Vec<(i64, String)>> {
        self.rows("SELECT id, changes FROM operations WHERE instr(changes, ?)", &serde_json::to_string(name)?)
    }

    fn set_changes(&self, id: i64, changes: &Changes) -> Result<()> {
        let changes = serde_json::to_string(changes)?;
        self.0.execute("UPDATE operations SET changes = ? WHERE id = ?", params![changes, id])?;
        Ok(())
    }

    /// In the records about a skill, and in the operations on it.
    pub fn replace_ids(&self, name: &str, replacements: &BTreeMap<String, String>) -> Result<()> {
        for column in ["key", "value"] {
            for (id, old) in
                self.rows(&format!("SELECT rowid, {column} FROM records WHERE name = ?"), name)?
            {
                let new = with_ids_replaced(&old, replacements);
                if new != old {
                    self.1.borrow_mut().is_sweeping = true;
                    let sql = format!("UPDATE OR REPLACE records SET {column} = ? WHERE rowid = ?");
                    self.0.execute(&sql, params![new, id])?;
                }
            }
        }
        for (id, old) in self.changes_about(name)? {
            let new = with_ids_replaced(&old, replacements);
            if new != old {
                // These are about projects' files, which may go on naming the old trees.
                let Changes { locks, manifests, .. } = parsed(&old)?;
                self.set_changes(id, &Changes { locks, manifests, ..parsed(&new)? })?;
            }
        }
        Ok(())
    }

    /// Of each remote that there ever was.
    pub fn addresses_of_remotes(&self) -> Result<Vec<String>> {
        let sql = "SELECT value -> '$.after.url' FROM operations, json_each(changes, '$.records.remote')
            WHERE instr(changes, '\"remote\"') AND value ->> '$.after.url' IS NOT NULL
            UNION SELECT value -> 'url' FROM records WHERE kind IN ('remote', 'team')";
        self.query(sql, [])
    }

    /// Each path with each content that an undo could write into the draft.
    pub fn draft_files_in_log(&self, name: &str) -> Result<Vec<(String, String)>> {
        let mut files = Vec::new();
        for (_, changes) in self.changes_about(name)? {
            for (path, edit) in parsed::<Changes>(&changes)?.drafts.remove(name).unwrap_or_default() {
                files.extend(edit.before.into_iter().chain(edit.after).map(|blob| (path.clone(), blob.id)));
            }
        }
        Ok(files)
    }

    /// An undo then leaves those files as they are.
    pub fn forget_draft_files(&self, name: &str, blobs: &BTreeSet<&str>) -> Result<()> {
        for (id, changes) in self.changes_about(name)? {
            let mut changes: Changes = parsed(&changes)?;
            let Some(edits) = changes.drafts.get_mut(name) else { continue };
            let count = edits.len();
            edits.retain(|_, edit| !edit.before.iter().chain(&edit.after).any(|it| blobs.contains(&*it.id)));
            if edits.len() < count {
                self.set_changes(id, &changes)?;
            }
        }
        Ok(())
    }
}
