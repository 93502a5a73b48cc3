//! `index.db`: what lists show of each version, and full-text search. All of it can be made again.

mod looks;
mod profiles;
mod secrets;
mod stamps;
mod survey;
mod words;

pub use looks::{Looked, Stamps, Untouched};
pub use profiles::StoredTable;
pub use secrets::{Secret, Sign};
pub use survey::Surveyed;

use crate::Result;
use crate::api::{Code, Finding, Review, Rights, unless_damaged};
use crate::storage::contents::{Sibling, Siblings, builds, rights};
use crate::storage::files::Listing;
use crate::storage::repo::{Content, Repo};
use crate::storage::state;
use rusqlite::{Connection, OptionalExtension, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use skillyard_skill::{Reading, Reviewer, SKILL_FILE, Severity, Skill, infer_category};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::io::Read;
use std::path::Path;
use std::time::Duration;

/// Raise it when summaries or profiles would come out differently. An index of any other format is emptied.
const FORMAT: u32 = 15;

const SCHEMA: &str = "
    DROP TABLE IF EXISTS cards; DROP TABLE IF EXISTS summaries; DROP TABLE IF EXISTS words; DROP TABLE IF EXISTS scans;
    DROP TABLE IF EXISTS vectors; DROP TABLE IF EXISTS edition; DROP TABLE IF EXISTS looks;
    DROP TABLE IF EXISTS stamps; DROP TABLE IF EXISTS secrets;
    DROP TABLE IF EXISTS survey; DROP TABLE IF EXISTS needs; DROP TABLE IF EXISTS profiles;
    DROP TABLE IF EXISTS terms; DROP TABLE IF EXISTS sound;
    CREATE TABLE survey (files TEXT, tip TEXT, whole BLOB);
    CREATE TABLE edition AS SELECT random();
    CREATE TABLE summaries (id INTEGER PRIMARY KEY, tree TEXT, name TEXT, summary TEXT,
        searchable INTEGER DEFAULT 0, UNIQUE (tree, name));
    CREATE INDEX unsearchable ON summaries (id) WHERE NOT searchable;
    CREATE TABLE words (word TEXT PRIMARY KEY, postings BLOB) WITHOUT ROWID;
    CREATE TABLE scans (id TEXT PRIMARY KEY, scan TEXT);
    CREATE TABLE vectors (key TEXT PRIMARY KEY, count INTEGER, numbers BLOB);
    CREATE TABLE profiles (key TEXT PRIMARY KEY, terms INTEGER, sections INTEGER, outline TEXT) WITHOUT ROWID;
    CREATE TABLE terms (id INTEGER PRIMARY KEY, entries BLOB);
    CREATE TABLE sound (prints BLOB);
    CREATE TABLE looks (folder TEXT PRIMARY KEY, name TEXT, changed INTEGER, print INTEGER, files TEXT, stamps TEXT);
    CREATE INDEX changed ON looks (name) WHERE changed;
    CREATE TABLE secrets (tree TEXT PRIMARY KEY, found TEXT);
    CREATE TABLE needs (sibling TEXT, name TEXT, PRIMARY KEY (sibling, name)) WITHOUT ROWID;
    CREATE TABLE stamps (path TEXT PRIMARY KEY, stamp INTEGER, id TEXT);
";

/// A version's tree and its skill's name.
pub type Key<'a> = (&'a str, &'a str);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    pub title: String,
    pub description: String,
    pub icon: Option<String>,
    pub category: String,
    pub category_inferred: bool,
    pub declared_version: Option<String>,
    pub triggers: Vec<String>,
    pub required_tools: Vec<String>,
    pub rights: Rights,
    pub scripts: Vec<String>,
    pub has_errors: bool,
    pub findings: usize,
    pub finding_keys: BTreeSet<String>,
    /// The scripts that would silently do nothing if they were started through a link.
    pub main_modules: Vec<String>,
    pub siblings: Vec<Sibling>,
    /// The agents' folders, such as `.claude`, that it has a build for.
    pub builds: BTreeSet<String>,
    /// The version is damaged, and this says nothing of it. Such a summary is not kept.
    #[serde(skip)]
    pub is_unread: bool,
}

pub fn review(repo: &Repo, files: &Listing) -> Result<Review> {
    Ok(shown(Survey::of(repo, files)?.reviewer))
}

/// What a summary needs of a skill's files, which are taken one at a time.
#[derive(Default)]
struct Survey {
    reviewer: Reviewer,
    skill_file: Vec<u8>,
    /// Those of its other builds.
    spare_skill_files: Vec<Vec<u8>>,
    main_modules: Vec<String>,
    siblings: Siblings,
    builds: BTreeSet<String>,
}

impl Survey {
    fn of(repo: &Repo, files: &Listing) -> Result<Self> {
        let mut survey = Self::default();
        for (path, blob) in files {
            let mut add = || -> Result<()> {
                let mut start = Vec::new();
                let mut content = repo.reader(&blob.id)?;
                content.by_ref().take(skillyard_skill::MAX_SKILL_FILE_BYTES + 1).read_to_end(&mut start)?;
                Ok(survey.add(path, &start, content, blob.executable)?)
            };
            match add() {
                // A draft's cache that is being rewritten must not take the whole list with it.
                Err(error) if error.problem().code == Code::BeingWritten => {}
                added => added?,
            }
        }
        Ok(survey)
    }

    fn add(&mut self, path: &str, start: &[u8], rest: impl Read, executable: bool) -> std::io::Result<()> {
        if path == SKILL_FILE {
            self.skill_file = start.to_vec();
        }
        self.spare_skill_files.extend(builds::is_skill_file(path).then(|| start.to_vec()));
        match builds::key_of(path) {
            Some(key) => drop(self.builds.insert(key.to_owned())),
            None => self.siblings.add(path, start, executable),
        }
        self.main_modules.extend(tests_for_main_module(path, start).then(|| path.to_owned()));
        self.reviewer.add(path, start.chain(rest), executable)
    }
}

fn shown(reviewer: Reviewer) -> Review {
    let review = reviewer.finish();
    let findings = (review.findings.into_iter())
        .map(|it| Finding { rule: it.rule.to_owned(), path: it.path, line: it.line, excerpt: it.excerpt })
        .collect();
    Review { scripts: review.scripts, allowed_tools: review.allowed_tools, hosts: review.hosts, findings }
}

/// Node resolves links in a module's own address, but not in the path that it was started with.
fn tests_for_main_module(path: &str, bytes: &[u8]) -> bool {
    let is_script = pattern!(r"\.[cm]?[jt]sx?$").is_match(path) || bytes.starts_with(b"#!");
    is_script && {
        let text = String::from_utf8_lossy(bytes);
        pattern!(r"\bargv(\[1\]|\.at\(1\))").is_match(&text)
            && pattern!(r"import\.meta\.(url|filename)|__filename").is_match(&text)
    }
}

impl Summary {
    fn unread(name: &str) -> Self {
        let category = infer_category(name, "").to_owned();
        Self { title: name.to_owned(), category, category_inferred: true, is_unread: true, ..Self::default() }
    }

    fn read(repo: &Repo, (tree, name): Key) -> Result<Self> {
        let survey = Survey::of(repo, &repo.listing(tree)?)?;
        let reading = skillyard_skill::read(&survey.skill_file, name).ok();
        Ok(Self::from_survey(name, survey, reading))
    }

    /// `reading` is that of the `SKILL.md` in `contents`, under this name.
    pub fn of(name: &str, contents: &[Content], reading: Option<Reading>) -> Self {
        let mut survey = Survey { reviewer: Reviewer::brief(), ..Survey::default() };
        for (path, bytes, executable) in contents {
            // Reading from memory cannot fail.
            let _ = survey.add(path, bytes, std::io::empty(), *executable);
        }
        Self::from_survey(name, survey, reading)
    }

    fn from_survey(name: &str, survey: Survey, reading: Option<Reading>) -> Self {
        let has_errors = reading
            .as_ref()
            .is_none_or(|it| it.problems.iter().any(|problem| problem.severity == Severity::Error));
        let skill = reading.map(|reading| reading.skill).unwrap_or_default();
        let review = shown(survey.reviewer);
        let bytes = &survey.skill_file;
        let rights_of = |skill: &Skill, bytes: &[u8]| {
            rights::asked_by(skill, &String::from_utf8_lossy(bytes), !review.scripts.is_empty())
        };
        let of_builds = survey
            .spare_skill_files
            .iter()
            .filter_map(|bytes| Some(rights_of(&skillyard_skill::read(bytes, name).ok()?.skill, bytes)));
        Self {
            rights: of_builds.fold(rights_of(&skill, bytes), rights::joined),
            title: if skill.title.is_empty() { name.to_owned() } else { skill.title },
            category_inferred: skill.category.is_none(),
            category: skill.category.unwrap_or_else(|| infer_category(name, &skill.description).to_owned()),
            description: skill.description,
            icon: skill.icon,
            declared_version: skill.version,
            triggers: skill.triggers,
            required_tools: skill.required_tools,
            has_errors,
            is_unread: false,
            findings: review.findings.len(),
            finding_keys: review.findings.iter().map(rights::finding_key).collect(),
            main_modules: survey.main_modules,
            siblings: survey.siblings.finish(name),
            builds: survey.builds,
            scripts: review.scripts,
        }
    }
}

/// With the summaries that were last asked for one by one. An install needs each of its own about ten times.
pub struct Index(Connection, RefCell<HashMap<(String, String), Summary>>);

const CARDS_AT_HAND: usize = 1_024;

impl Index {
    pub fn open(path: &Path) -> Result<Self> {
        let index = Self(Connection::open(path)?, RefCell::default());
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
        json.map(|json| state::parsed(&json)).transpose()
    }

    pub fn summary(&self, repo: &Repo, tree: &str, name: &str) -> Result<Summary> {
        let key = (tree.to_owned(), name.to_owned());
        if let Some(summary) = self.1.borrow().get(&key) {
            return Ok(summary.clone());
        }
        let summary = self.summaries(repo, &[(tree, name)])?.pop().unwrap_or_default();
        let mut at_hand = self.1.borrow_mut();
        if at_hand.len() >= CARDS_AT_HAND {
            at_hand.clear();
        }
        at_hand.extend((!summary.is_unread).then(|| (key, summary.clone())));
        Ok(summary)
    }

    /// One summary per key, in order. Those not seen before are read now.
    pub fn summaries(&self, repo: &Repo, keys: &[Key]) -> Result<Vec<Summary>> {
        let known = |key: &Key| self.json("SELECT summary FROM summaries WHERE tree = ? AND name = ?", *key);
        let reading = (keys.len() > 1).then(|| self.0.unchecked_transaction()).transpose()?;
        let mut summaries = keys.iter().map(known).collect::<Result<Vec<Option<Summary>>>>()?;
        drop(reading);
        let missing: Vec<_> = (0..keys.len()).filter(|&at| summaries[at].is_none()).collect();
        let read = repo.in_parallel(&missing, |repo, &at| {
            Ok(unless_damaged(Summary::read(repo, keys[at]))?.unwrap_or_else(|| Summary::unread(keys[at].1)))
        })?;
        self.keep_summaries(missing.iter().map(|&at| keys[at]).zip(&read))?;
        missing.into_iter().zip(read).for_each(|(at, summary)| summaries[at] = Some(summary));
        Ok(summaries.into_iter().flatten().collect())
    }

    /// The skills of which some version has one of these triggers, given in lower case.
    pub fn names_with_trigger(&self, wanted: &[String]) -> Result<BTreeSet<String>> {
        let sql = r#"SELECT name, json_each.value FROM summaries, json_each(summary, '$.triggers')
            WHERE instr(summary, '"triggers":["')"#;
        let mut statement = self.0.prepare_cached(sql)?;
        let all = statement.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let all: Vec<(String, String)> = all.collect::<Result<_, _>>()?;
        Ok(all
            .into_iter()
            .filter(|(_, it)| wanted.contains(&it.to_lowercase()))
            .map(|(name, _)| name)
            .collect())
    }

    pub fn keep_summaries<'a>(&self, summaries: impl Iterator<Item = (Key<'a>, &'a Summary)>) -> Result<()> {
        let mut summaries = summaries.filter(|(_, summary)| !summary.is_unread).peekable();
        if summaries.peek().is_none() {
            return Ok(());
        }
        let transaction = self.begin()?;
        let mut insert = self
            .0
            .prepare_cached("INSERT OR IGNORE INTO summaries (tree, name, summary) VALUES (?, ?, ?)")?;
        for ((tree, name), summary) in summaries {
            insert.execute([tree, name, &serde_json::to_string(summary)?])?;
            for sibling in summary.siblings.iter().filter(|sibling| sibling.is_needed) {
                self.0
                    .prepare_cached("INSERT OR IGNORE INTO needs VALUES (?, ?)")?
                    .execute([&sibling.name, name])?;
            }
        }
        Ok(transaction.commit()?)
    }

    /// The skills of which any version needs this one.
    pub fn ever_needing(&self, sibling: &str) -> Result<Vec<String>> {
        let mut statement = self.0.prepare_cached("SELECT name FROM needs WHERE sibling = ?")?;
        Ok(statement.query_map([sibling], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// The numbers of summaries that were made already, which hold as long as the [`Self::edition`] does.
    pub fn numbers(&self, keys: &[Key]) -> Result<Vec<usize>> {
        let _reading = self.0.unchecked_transaction()?;
        let mut statement = self.0.prepare_cached("SELECT id FROM summaries WHERE tree = ? AND name = ?")?;
        // No summary has the number 0.
        let number = |key: &Key| statement.query_row(*key, |row| row.get::<_, u32>(0)).optional();
        keys.iter().map(number).map(|number| Ok(number?.unwrap_or_default() as usize)).collect()
    }

    /// Differs each time that the index is made anew.
    pub fn edition(&self) -> Result<i64> {
        Ok(self.0.prepare_cached("SELECT * FROM edition")?.query_row([], |row| row.get(0))?)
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
