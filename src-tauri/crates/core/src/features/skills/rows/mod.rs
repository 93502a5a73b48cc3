//! The whole Library as lists show it, kept up to date one name at a time.

mod search;

use super::views;
use crate::Result;
use crate::api::Skill;
use crate::config::memory::Kept;
use crate::library::Library;
use crate::library::labels::Labels;
use crate::library::manual::Manual;
use crate::library::remotes::Remote;
use crate::library::revision::{self, Revision};
use crate::library::teams::{Sharing, Team};
use crate::storage::state::{Category, Draft, Install, Offer, Record, SkillRecord, Source};
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, OnceLock};

/// What the list reads about the skill of a row, and what it reads for every row.
const OWN_KINDS: [&str; 8] = [
    SkillRecord::KIND,
    Install::KIND,
    Category::KIND,
    Offer::KIND,
    Sharing::KIND,
    Draft::KIND,
    Labels::KIND,
    Manual::KIND,
];

const COMMON_KINDS: [&str; 3] = [Source::KIND, Team::KIND, Remote::KIND];

/// More names than this are quicker to read all together.
pub const FEW_NAMES: usize = 200;

pub struct Rows {
    /// In name order.
    all: Vec<Arc<Row>>,
    /// None at the first reading, or if the records changed while they were read.
    basis: Option<Basis>,
}

struct Row {
    skill: Skill,
    /// The tree that it is shown from.
    tree: String,
    /// Made at the first search: its number in the index, and its text in lower case.
    searchable: OnceLock<(usize, String)>,
}

/// Fingerprints of all that rows were made from.
struct Basis {
    own: HashMap<String, u64>,
    common: (HashMap<String, u64>, i64),
}

#[derive(Default)]
struct RowsMemory {
    rows: Kept<Revision, Rows>,
    /// Each keystroke is a search. Without turns, every one of them would index the same new skills.
    indexing: Mutex<()>,
}

pub fn rows(library: &Library) -> Result<Arc<Rows>> {
    let memory = library.config.memory.of::<RowsMemory>();
    memory.rows.renew(revision::revision(library)?, |earlier| Rows::read(library, earlier.as_deref()))
}

impl Rows {
    fn read(library: &Library, earlier: Option<&Self>) -> Result<Self> {
        let rows_of = |name| -> Result<Vec<_>> {
            let row = |(skill, tree)| Arc::new(Row { skill, tree, searchable: OnceLock::new() });
            Ok(views::describe_all(library, name)?.into_iter().map(row).collect())
        };
        // A command reads them once, and the window's first reading is what its launch waits for.
        let Some(earlier) = earlier else { return Ok(Self { all: rows_of(None)?, basis: None }) };
        let revision = library.state.revision()?;
        let basis = Basis {
            own: library.state.fingerprints(&OWN_KINDS)?,
            common: (library.state.fingerprints(&COMMON_KINDS)?, library.index.edition()?),
        };
        let all = match earlier.outdated(&basis) {
            None => rows_of(None)?,
            Some(names) => {
                let kept = earlier.all.iter().filter(|row| !names.contains(&row.skill.name));
                let mut all: Vec<_> = kept.cloned().collect();
                for name in &names {
                    all.extend(rows_of(Some(name))?);
                }
                all.sort_by(|a, b| a.skill.name.cmp(&b.skill.name));
                all
            }
        };
        Ok(Self { all, basis: (library.state.revision()? == revision).then_some(basis) })
    }

    /// The names whose rows may differ by now, if those are few.
    fn outdated(&self, now: &Basis) -> Option<BTreeSet<String>> {
        let then = self.basis.as_ref().filter(|then| then.common == now.common)?;
        let changed = now.own.iter().filter(|(name, print)| then.own.get(*name) != Some(print));
        let gone = then.own.keys().filter(|name| !now.own.contains_key(*name));
        // These also rest on files, and on the labels of versions.
        let unsure = self.skills().filter(|skill| skill.has_draft || skill.pinned.is_some());
        let names = changed.map(|(name, _)| name).chain(gone).chain(unsure.map(|skill| &skill.name));
        Some(names.cloned().collect::<BTreeSet<_>>()).filter(|names| names.len() <= FEW_NAMES)
    }

    pub fn skills(&self) -> impl Iterator<Item = &Skill> {
        self.all.iter().map(|row| &row.skill)
    }
}
