//! Where a team keeps its library: a git repository or a bucket. Neither knows the team's rules.

use super::bucket::Bucket;
use super::purging::Purging;
use super::repository::Repository;
use crate::Result;
use crate::features::remotes::branch::Pushed;
use crate::library::teams::{Catalogue, Release};
use crate::write::Call;
use skillyard_fetch::bucket::Address;

pub trait Store {
    /// None if no team has used this place. Remembers what it read, for `write`.
    fn read(&mut self) -> Result<Option<Catalogue>>;

    /// Brings a version's files into `library.git`, or fails if they are not its tree.
    fn fetch(&mut self, name: &str, release: &Release) -> Result<()>;

    /// Stores the versions that `changes` add, and then makes `after` the catalogue, unless that was changed
    /// since the last `read` or `write`. Never overwrites a version.
    fn write(&mut self, changes: &[Change], after: &Catalogue) -> Result<Pushed>;

    /// The skills' folders that people changed without Skillyard, as of the last `read`.
    fn changed_by_hand(&self, _: &Catalogue) -> Result<Vec<ByHand>> {
        Ok(Vec::new())
    }
}

pub struct Change {
    pub name: String,
    /// One line, for a store that keeps a history.
    pub summary: String,
    /// Its files are in `library.git`.
    pub added: Option<Release>,
}

pub struct ByHand {
    pub name: String,
    /// What the folder holds, still without a number. None if it was deleted.
    pub found: Option<Release>,
    /// False for what nobody meant as a skill. That matters only to one who shares under its name.
    pub is_news: bool,
}

pub fn open<'a>(call: &'a Call<'a>, url: &str) -> Result<Box<dyn Store + 'a>> {
    let store: Box<dyn Store> = if Address::is_meant(url) {
        Box::new(Bucket::at(call, url)?)
    } else {
        Box::new(Repository::at(call, url))
    };
    Purging::around(call, store)
}
