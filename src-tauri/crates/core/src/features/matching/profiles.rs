//! Each version's words: from memory, else from the index, else from its text.

use super::{Shown, as_listed};
use crate::Result;
use crate::library::Library;
use crate::library::enabled::Contender;
use crate::storage::index::StoredTable;
use skillyard_skill::{Profile, Table};
use std::collections::HashMap;
use std::sync::Arc;

/// How many skills are made ready at a time, and then share one table of words.
const SHARE: usize = 128;

#[derive(Default)]
pub struct Profiles {
    /// That of the index which `stored` is in.
    edition: i64,
    known: HashMap<Contender, Arc<Profile>>,
    pub stored: Vec<StoredTable>,
}

impl Profiles {
    pub fn of(
        &mut self,
        library: &Library,
        contenders: &[Contender],
        shown: Shown,
    ) -> Result<Vec<Arc<Profile>>> {
        let edition = library.index.edition()?;
        if edition != self.edition {
            *self = Self { edition, ..Self::default() };
        }
        let kind = format!("{} {}", Table::edition(), shown as usize);
        let key = |contender: &Contender| format!("{} {} {kind}", contender.name, contender.tree);
        let wanted: Vec<_> = contenders.iter().filter(|it| !self.known.contains_key(it)).collect();
        let keys: Vec<_> = wanted.iter().map(|it| key(it)).collect();
        let mut missing = Vec::new();
        let mut tables = HashMap::new();
        for (contender, found) in wanted.into_iter().zip(library.index.profiles(&keys)?) {
            let Some((outline, stored)) = found else {
                missing.push(contender);
                continue;
            };
            let profile = Profile::from_parts(contender.name.clone(), outline, stored.table.clone());
            self.known.insert(contender.clone(), Arc::new(profile));
            tables.insert(stored.first, stored);
        }
        self.stored.extend(tables.into_values());
        let shares: Vec<_> = missing.chunks(SHARE).collect();
        let made = library.repo.in_parallel(&shares, |repo, share| {
            let mut skills = share.iter().map(|it| it.read(repo)).collect::<Result<Vec<_>>>()?;
            if shown == Shown::AsListed {
                skills = skills.into_iter().map(as_listed::as_listed).collect();
            }
            Ok(Profile::of_all(&skills))
        })?;
        for (share, profiles) in shares.into_iter().zip(made) {
            library.index.keep_profiles(&Vec::from_iter(share.iter().map(|it| key(it)).zip(&profiles)))?;
            self.known.extend(share.iter().copied().cloned().zip(profiles.into_iter().map(Arc::new)));
        }
        Ok(contenders.iter().map(|contender| Arc::clone(&self.known[contender])).collect())
    }
}

/// The tables that may still lack sections.
pub struct Unread {
    tables: Vec<StoredTable>,
    was_asked: bool,
}

impl Unread {
    pub fn new(tables: Vec<StoredTable>) -> Self {
        Self { tables, was_asked: false }
    }

    /// A command asks once, and reads only what that needs. Whoever asks twice will go on asking.
    pub fn read_for(&mut self, library: &Library, request: &str) -> Result<()> {
        library.index.fill_tables(&self.tables, (!self.was_asked).then_some(request))?;
        if self.was_asked {
            self.tables.clear();
        }
        self.was_asked = true;
        Ok(())
    }
}
