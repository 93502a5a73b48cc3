//! What the last look at the repository found sound, so that the next reads only what is new.

use super::Index;
use crate::Result;
use crate::storage::repo::{Repo, Stamps, Whole};
use crate::storage::state::parsed;
use rusqlite::{OptionalExtension, params};
use std::collections::HashSet;

#[derive(Default)]
pub struct Surveyed {
    pub files: Stamps,
    /// The latest commit of the versions.
    pub tip: Option<String>,
    pub whole: Whole,
}

impl Index {
    pub fn surveyed(&self) -> Result<Surveyed> {
        let read =
            |row: &rusqlite::Row| Ok((row.get::<_, String>(0)?, row.get(1)?, row.get::<_, Vec<u8>>(2)?));
        let row = self.0.query_row("SELECT files, tip, whole FROM survey", [], read).optional()?;
        let Some((files, tip, whole)) = row else { return Ok(Surveyed::default()) };
        Ok(Surveyed { files: parsed(&files)?, tip, whole: Whole::from_bytes(&whole) })
    }

    pub fn keep_survey(&self, Surveyed { files, tip, whole }: &Surveyed) -> Result<()> {
        let row = params![serde_json::to_string(files)?, tip, whole.to_bytes()];
        self.0.execute("REPLACE INTO survey (rowid, files, tip, whole) VALUES (1, ?, ?, ?)", row)?;
        Ok(())
    }

    /// The prints of the skills in which the last check found no problem.
    pub fn sound_prints(&self) -> Result<HashSet<u64>> {
        let bytes: Option<Vec<u8>> =
            self.0.query_row("SELECT prints FROM sound", [], |row| row.get(0)).optional()?;
        Ok(bytes.unwrap_or_default().as_chunks().0.iter().copied().map(u64::from_le_bytes).collect())
    }

    pub fn keep_sound_prints(&self, prints: &HashSet<u64>) -> Result<()> {
        let bytes: Vec<u8> = prints.iter().flat_map(|print| print.to_le_bytes()).collect();
        self.0.execute("REPLACE INTO sound (rowid, prints) VALUES (1, ?)", [bytes])?;
        Ok(())
    }

    pub fn forget_survey(&self) -> Result<()> {
        self.0.execute("DELETE FROM survey", [])?;
        Ok(())
    }

    /// Whether a version is too damaged to have a summary. Most have theirs, which need not be parsed for this.
    pub fn is_unread(&self, repo: &Repo, tree: &str, name: &str) -> Result<bool> {
        let is_known = self
            .0
            .prepare_cached("SELECT 1 FROM summaries WHERE tree = ? AND name = ?")?
            .exists([tree, name])?;
        Ok(!is_known && self.summary(repo, tree, name)?.is_unread)
    }

    /// Who has a summary with findings goes on to read the version's files. A damaged one must count as unread.
    pub fn forget_summary_with_findings(&self, tree: &str) -> Result<()> {
        self.0
            .prepare_cached("DELETE FROM summaries WHERE tree = ? AND summary ->> 'findings' > 0")?
            .execute([tree])?;
        Ok(())
    }

    /// For after a repair: lists and searches had to do without what could not be read.
    pub fn read_again(&self) -> Result<()> {
        let transaction = self.begin()?;
        self.0.execute_batch(
            "DELETE FROM profiles; DELETE FROM terms; DELETE FROM words; UPDATE summaries SET searchable = 0;
            DELETE FROM edition; INSERT INTO edition VALUES (random());",
        )?;
        Ok(transaction.commit()?)
    }
}
