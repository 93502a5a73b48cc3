//! The whole Library as lists show it, kept up to date one name at a time.

mod search;

use super::views;
use crate::Result;
use crate::api::Skill;
use crate::config::memory::{Kept, locked};
use crate::library::Library;
use crate::library::labels::Labels;
use crate::library::manual::Manual;
use crate::library::remotes::Remote;
use crate::library::revision::{self, Revision};
use crate::library::teams::{Sharing, Team};
use crate::storage::state::{Category, Draft, Install, Offer, Record, SkillRecord, Source, Written};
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
    basis: Option<Arc<Basis>>,
    /// The names that were read again since the basis was taken.
    beyond_basis: BTreeSet<String>,
    /// That of the records which the rows show.
    revision: i64,
    edition: i64,
}

struct Row {
    skill: Arc<Skill>,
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
    own_write: Mutex<Option<OwnWrite>>,
}

/// The latest write of this process, if it took the records from one revision to another by changing only these names.
#[derive(Clone)]
struct OwnWrite {
    revisions: (i64, i64),
    names: BTreeSet<String>,
}

/// Runs a write, and notes what it changed. The next reading then need not compare every skill's records.
pub fn noting_changes<T>(library: &Library, write: impl FnOnce() -> T) -> T {
    let state = &*library.state;
    state.take_written();
    let before = state.mark().ok().zip(state.revision().ok());
    let done = write();
    let Written { records, is_sweeping } = state.take_written();
    let is_common = records.iter().any(|(kind, _)| COMMON_KINDS.contains(&kind.as_str()));
    if let Some((mark, before)) = before
        && let Ok(after) = state.revision()
        // No other connection has written meanwhile.
        && state.mark().ok() == Some(mark)
        && !is_sweeping
        && !is_common
    {
        let names = records.into_iter().map(|(_, name)| name).collect();
        let memory = library.config.memory.of::<RowsMemory>();
        *locked(&memory.own_write) = Some(OwnWrite { revisions: (before, after), names });
    }
    done
}

pub fn rows(library: &Library) -> Result<Arc<Rows>> {
    let memory = library.config.memory.of::<RowsMemory>();
    memory.rows.renew(revision::revision(library)?, |earlier| Rows::read(library, earlier.as_deref()))
}

/// The whole list without copying it. A row that has not changed is the very same as before.
pub fn shared(library: &Library) -> Result<Vec<Arc<Skill>>> {
    let changed = library.index.changed_names()?;
    let marked = |row: &Arc<Row>| match row.skill.installed && changed.contains(&row.skill.name) {
        true => Arc::new(Skill { changed: true, ..(*row.skill).clone() }),
        false => row.skill.clone(),
    };
    Ok(rows(library)?.all.iter().map(marked).collect())
}

impl Rows {
    fn read(library: &Library, earlier: Option<&Self>) -> Result<Self> {
        let rows_of = |name| -> Result<Vec<_>> {
            let row =
                |(skill, tree)| Arc::new(Row { skill: Arc::new(skill), tree, searchable: OnceLock::new() });
            Ok(views::describe_all(library, name)?.into_iter().map(row).collect())
        };
        let revision = library.state.revision()?;
        let edition = library.index.edition()?;
        let own_write = locked(&library.config.memory.of::<RowsMemory>().own_write).clone();
        let known = earlier.zip(own_write).filter(|(earlier, write)| {
            (earlier.revision, revision) == write.revisions
                && earlier.edition == edition
                && write.names.len() <= FEW_NAMES
        });
        let (names, basis, beyond_basis) = match (earlier, known) {
            (_, Some((earlier, OwnWrite { names, .. }))) => {
                let beyond_basis = &earlier.beyond_basis | &names;
                (Some(&names | &earlier.unsure()), earlier.basis.clone(), beyond_basis)
            }
            (Some(earlier), None) => {
                let basis = Basis {
                    own: library.state.fingerprints(&OWN_KINDS)?,
                    common: (library.state.fingerprints(&COMMON_KINDS)?, edition),
                };
                (earlier.outdated(&basis), Some(Arc::new(basis)), BTreeSet::new())
            }
            // A command reads them once, and the window's first reading is what its launch waits for.
            (None, None) => (None, None, BTreeSet::new()),
        };
        let all = match earlier.zip(names) {
            None => rows_of(None)?,
            Some((earlier, names)) => {
                let mut all = earlier.all.clone();
                for name in &names {
                    let from = all.partition_point(|row| row.skill.name < *name);
                    let to = all.partition_point(|row| row.skill.name <= *name);
                    all.splice(from..to, rows_of(Some(name))?);
                }
                all
            }
        };
        let is_steady = library.state.revision()? == revision;
        let revision = if is_steady { revision } else { 0 };
        Ok(Self { all, basis: basis.filter(|_| is_steady), beyond_basis, revision, edition })
    }

    /// These also rest on files, and on the labels of versions.
    fn unsure(&self) -> BTreeSet<String> {
        let unsure = self.skills().filter(|skill| skill.has_draft || skill.pinned.is_some());
        unsure.map(|skill| skill.name.clone()).collect()
    }

    /// The names whose rows may differ by now, if those are few.
    fn outdated(&self, now: &Basis) -> Option<BTreeSet<String>> {
        let then = self.basis.as_ref().filter(|then| then.common == now.common)?;
        let changed = now.own.iter().filter(|(name, print)| then.own.get(*name) != Some(print));
        let gone = then.own.keys().filter(|name| !now.own.contains_key(*name));
        let names = changed.map(|(name, _)| name).chain(gone).chain(&self.beyond_basis).cloned();
        Some(names.chain(self.unsure()).collect::<BTreeSet<_>>()).filter(|names| names.len() <= FEW_NAMES)
    }

    pub fn skills(&self) -> impl Iterator<Item = &Skill> {
        self.all.iter().map(|row| &*row.skill)
    }
}
