//! A team goes on having versions as they were before a purge. The rest of Skillyard sees them as they are here.

use super::store::{Beyond, Change, Reviews, Store};
use crate::Result;
use crate::features::remotes::branch::Pushed;
use crate::library::privacy::Purged;
use crate::library::privacy::purged_trees::current_tree;
use crate::library::teams::{Catalogue, Release};
use crate::write::Call;
use crate::write::purge::without_purged;
use std::collections::BTreeMap;

pub struct Purging<'a> {
    call: &'a Call<'a>,
    store: Box<dyn Store + 'a>,
    purged: Vec<Purged>,
    /// By name and number, the tree that the team has.
    originals: BTreeMap<(String, u64), String>,
}

impl<'a> Purging<'a> {
    /// `store` itself if nothing was ever purged.
    pub fn around(call: &'a Call<'a>, store: Box<dyn Store + 'a>) -> Result<Box<dyn Store + 'a>> {
        let purged = call.library().state.all::<Purged>()?;
        if purged.is_empty() {
            return Ok(store);
        }
        Ok(Box::new(Self { call, store, purged, originals: BTreeMap::new() }))
    }

    fn as_there(&self, name: &str, release: &Release) -> Release {
        let original = self.originals.get(&(name.to_owned(), release.number));
        Release { tree: original.unwrap_or(&release.tree).clone(), ..release.clone() }
    }

    fn catalogue_as_there(&self, catalogue: &Catalogue) -> Catalogue {
        let mut catalogue = catalogue.clone();
        for (name, listed) in &mut catalogue.skills {
            listed.versions = listed.versions.iter().map(|release| self.as_there(name, release)).collect();
        }
        catalogue
    }
}

impl Store for Purging<'_> {
    fn read(&mut self) -> Result<Option<Catalogue>> {
        let library = self.call.library();
        let Some(mut catalogue) = self.store.read()? else { return Ok(None) };
        self.originals.clear();
        for (name, listed) in &mut catalogue.skills {
            let purged: Vec<_> = self.purged.iter().filter(|it| it.name == *name).cloned().collect();
            for release in listed.versions.iter_mut().filter(|_| !purged.is_empty()) {
                let is_known = current_tree(library, name, &release.tree)? != release.tree;
                if !is_known && !library.repo.has(&release.tree) {
                    // One that cannot be had is reported when it is asked for.
                    let _ = self.store.fetch(name, release);
                }
                let twin = without_purged(self.call, name, &release.head(), &purged)?;
                let original = std::mem::replace(&mut release.tree, twin);
                self.originals.insert((name.clone(), release.number), original);
            }
        }
        Ok(Some(catalogue))
    }

    fn fetch(&mut self, name: &str, release: &Release) -> Result<()> {
        self.store.fetch(name, &self.as_there(name, release))
    }

    fn write(&mut self, changes: &[Change], after: &Catalogue) -> Result<Pushed> {
        self.store.write(changes, &self.catalogue_as_there(after))
    }

    fn beyond(&self) -> Beyond {
        self.store.beyond()
    }

    fn reviews(&self) -> Option<&dyn Reviews> {
        self.store.reviews()
    }
}
