//! `index.db`: what lists show of each version, and full-text search. All of it can be made again.

use crate::Result;
use crate::api::{Finding, Review, Rights};
use crate::files::Listing;
use crate::repo::Repo;
use rusqlite::{Connection, ErrorCode, OptionalExtension, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use skillyard_skill::{Severity, infer_category};
use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

/// Raise it when cards would come out differently. An index of any other format is emptied.
const FORMAT: u32 = 5;

const SCHEMA: &str = "
    DROP TABLE IF EXISTS cards; DROP TABLE IF EXISTS words; DROP TABLE IF EXISTS scans;
    DROP TABLE IF EXISTS vectors;
    CREATE TABLE cards (id INTEGER PRIMARY KEY, tree TEXT, name TEXT, card TEXT,
        searchable INTEGER DEFAULT 0, UNIQUE (tree, name));
    CREATE INDEX unsearchable ON cards (id) WHERE NOT searchable;
    CREATE VIRTUAL TABLE words USING fts5 (name, description, body, content = '',
        tokenize = 'unicode61 remove_diacritics 2');
    CREATE TABLE scans (id TEXT PRIMARY KEY, scan TEXT);
    CREATE TABLE vectors (key TEXT PRIMARY KEY, count INTEGER, numbers BLOB);
";

/// A version's tree and its skill's name.
pub type Key<'a> = (&'a str, &'a str);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Card {
    pub title: String,
    pub description: String,
    pub icon: Option<String>,
    pub category: String,
    pub category_inferred: bool,
    pub declared_version: Option<String>,
    pub triggers: Vec<String>,
    pub required_tools: Vec<String>,
    pub rights: Rights,
    pub has_errors: bool,
    pub findings: usize,
}

pub fn review(repo: &Repo, files: &Listing) -> Result<Review> {
    let contents = repo.contents(files)?;
    let files: Vec<_> =
        contents.iter().map(|(path, bytes, executable)| (&**path, &**bytes, *executable)).collect();
    let review = skillyard_skill::review(&files);
    let findings = (review.findings.into_iter())
        .map(|it| Finding { rule: it.rule.to_owned(), path: it.path, line: it.line, excerpt: it.excerpt })
        .collect();
    Ok(Review { scripts: review.scripts, allowed_tools: review.allowed_tools, hosts: review.hosts, findings })
}

impl Card {
    fn read(repo: &Repo, (tree, name): Key) -> Result<Self> {
        let bytes = repo.skill_file(tree)?;
        let reading = skillyard_skill::read(&bytes, name).ok();
        let has_errors = reading
            .as_ref()
            .is_none_or(|it| it.problems.iter().any(|problem| problem.severity == Severity::Error));
        let skill = reading.map(|reading| reading.skill).unwrap_or_default();
        let review = review(repo, &repo.listing(tree)?)?;
        Ok(Self {
            rights: Rights::of(&skill, &String::from_utf8_lossy(&bytes), !review.scripts.is_empty()),
            title: if skill.title.is_empty() { name.to_owned() } else { skill.title },
            category_inferred: skill.category.is_none(),
            category: skill.category.unwrap_or_else(|| infer_category(name, &skill.description).to_owned()),
            description: skill.description,
            icon: skill.icon,
            declared_version: skill.version,
            triggers: skill.triggers,
            required_tools: skill.required_tools,
            has_errors,
            findings: review.findings.len(),
        })
    }
}

pub struct Index(Connection);

impl Index {
    pub fn open(path: &Path) -> Result<Self> {
        match Self::connect(path) {
            Err(error)
                if matches!(
                    error.sqlite_error_code(),
                    Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt)
                ) =>
            {
                fs_err::remove_file(path)?;
                Ok(Self::connect(path)?)
            }
            opened => Ok(opened?),
        }
    }

    fn connect(path: &Path) -> rusqlite::Result<Self> {
        let index = Self(Connection::open(path)?);
        index.0.busy_timeout(Duration::from_secs(60))?;
        index.0.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF")?;
        let is_current =
            || index.0.pragma_query_value(None, "user_version", |row| Ok(row.get::<_, u32>(0)? == FORMAT));
        if !is_current()? {
            let transaction = index.begin()?;
            if !is_current()? {
                index.0.execute_batch(SCHEMA)?;
                index.0.pragma_update(None, "user_version", FORMAT)?;
            }
            transaction.commit()?;
        }
        Ok(index)
    }

    fn begin(&self) -> rusqlite::Result<rusqlite::Transaction<'_>> {
        rusqlite::Transaction::new_unchecked(&self.0, rusqlite::TransactionBehavior::Immediate)
    }

    fn json<T: DeserializeOwned>(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<Option<T>> {
        let json: Option<String> =
            self.0.prepare_cached(sql)?.query_row(parameters, |row| row.get(0)).optional()?;
        Ok(json.map(|json| serde_json::from_str(&json)).transpose()?)
    }

    pub fn card(&self, repo: &Repo, tree: &str, name: &str) -> Result<Card> {
        Ok(self.cards(repo, &[(tree, name)])?.pop().unwrap_or_default())
    }

    /// One card per key, in order. Those not seen before are read now.
    pub fn cards(&self, repo: &Repo, keys: &[Key]) -> Result<Vec<Card>> {
        let known = |key: &Key| self.json("SELECT card FROM cards WHERE tree = ? AND name = ?", *key);
        let reading = self.0.unchecked_transaction()?;
        let mut cards = keys.iter().map(known).collect::<Result<Vec<Option<Card>>>>()?;
        drop(reading);
        let missing: Vec<_> = (0..keys.len()).filter(|&at| cards[at].is_none()).collect();
        if !missing.is_empty() {
            let read = repo.in_parallel(&missing, |repo, &at| Card::read(repo, keys[at]))?;
            let transaction = self.begin()?;
            let mut insert =
                self.0.prepare_cached("INSERT OR IGNORE INTO cards (tree, name, card) VALUES (?, ?, ?)")?;
            for (at, card) in missing.into_iter().zip(read) {
                insert.execute([keys[at].0, keys[at].1, &serde_json::to_string(&card)?])?;
                cards[at] = Some(card);
            }
            transaction.commit()?;
        }
        Ok(cards.into_iter().flatten().collect())
    }

    /// Words are indexed in the background or at the first search, so that an import does not wait for them.
    pub fn make_searchable(&self, repo: &Repo) -> Result<()> {
        let mut waiting = self.0.prepare_cached("SELECT id, tree, name FROM cards WHERE NOT searchable")?;
        if !waiting.exists([])? {
            return Ok(());
        }
        let transaction = self.begin()?;
        let rows = waiting.query_map([], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?;
        let rows: Vec<(i64, String, String)> = rows.collect::<Result<_, _>>()?;
        let mut insert = self
            .0
            .prepare_cached("INSERT INTO words (rowid, name, description, body) VALUES (?, ?, ?, ?)")?;
        for (id, tree, name) in rows.iter().filter(|(_, tree, _)| repo.has(tree)) {
            let skill =
                skillyard_skill::read(&repo.skill_file(tree)?, name).map(|it| it.skill).unwrap_or_default();
            let name = set_apart(&format!("{name} {}", skill.title));
            let description = set_apart(&format!("{} {}", skill.description, skill.triggers.join(" ")));
            insert.execute(params![id, name, description, set_apart(&skill.body)])?;
        }
        self.0.execute("UPDATE cards SET searchable = 1 WHERE NOT searchable", [])?;
        Ok(transaction.commit()?)
    }

    /// The trees that have every term, as a word or the start of one. A lower score is better.
    pub fn search(&self, repo: &Repo, terms: &[&str]) -> Result<HashMap<String, f64>> {
        let phrases = terms.iter().filter(|term| term.contains(char::is_alphanumeric)).map(|term| {
            let phrase = format!("\"{}\"", set_apart(term).replace(['"', '\0'], " "));
            // A whole word matches both, and so ranks first.
            format!("({phrase} OR {phrase}*)")
        });
        let query = phrases.collect::<Vec<_>>().join(" AND ");
        if query.is_empty() {
            return Ok(HashMap::new());
        }
        self.make_searchable(repo)?;
        let sql = "SELECT tree, bm25(words, 12, 5, 1) FROM words JOIN cards ON id = words.rowid WHERE words MATCH ?";
        let mut statement = self.0.prepare_cached(sql)?;
        let rows = statement.query_map([query], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// None if they were not kept.
    pub fn vectors(&self, key: &str) -> Result<Vec<Vec<f32>>> {
        let mut statement = self.0.prepare_cached("SELECT count, numbers FROM vectors WHERE key = ?")?;
        let row = statement
            .query_row([key], |row| Ok((row.get::<_, u32>(0)?, row.get::<_, Vec<u8>>(1)?)))
            .optional()?;
        let Some((count, bytes)) = row else { return Ok(Vec::new()) };
        let vector = |bytes: &[u8]| bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        Ok(bytes.chunks(bytes.len() / count as usize).map(vector).collect())
    }

    pub fn keep_vectors(&self, key: &str, vectors: &[Vec<f32>]) -> Result<()> {
        let bytes: Vec<u8> = vectors.iter().flatten().flat_map(|number| number.to_le_bytes()).collect();
        self.0.execute("REPLACE INTO vectors VALUES (?, ?, ?)", params![key, vectors.len() as u32, bytes])?;
        Ok(())
    }

    /// Keeps the latest few scans, so that what is added is what the user was shown.
    pub fn keep_scan(&self, id: &str, scan: &impl Serialize) -> Result<()> {
        self.0.execute("REPLACE INTO scans VALUES (?, ?)", [id, &serde_json::to_string(scan)?])?;
        self.0.execute("DELETE FROM scans WHERE rowid < last_insert_rowid() - 8", [])?;
        Ok(())
    }

    pub fn scan<T: DeserializeOwned>(&self, id: &str) -> Result<Option<T>> {
        self.json("SELECT scan FROM scans WHERE id = ?", [id])
    }
}

/// Makes each Chinese, Japanese or Korean character a word. These scripts have no spaces to split at,
/// and as a phrase of characters a query of any length is found.
fn set_apart(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\u{3040}'..='\u{9fff}'
            | '\u{ac00}'..='\u{d7af}'
            | '\u{f900}'..='\u{faff}'
            | '\u{20000}'..='\u{3ffff}' => {
                spaced.extend([' ', c, ' ']);
            }
            _ => spaced.push(c),
        }
    }
    spaced
}
