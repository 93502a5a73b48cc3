//! Where a team keeps its library: a git repository or a bucket. Neither knows the team's rules.

use super::bucket::Bucket;
use super::purging::Purging;
use super::repository::Repository;
use super::send::Outbox;
use crate::Result;
use crate::api::Wording;
use crate::features::remotes::branch::Pushed;
use crate::library::teams::pulls::Pull;
use crate::library::teams::{Catalogue, Recorded, Release};
use crate::write::Call;
use skillyard_fetch::bucket::Address;
use skillyard_skill::Quote;
use std::collections::BTreeMap;

pub trait Store {
    /// None if no team has used this place. Remembers what it read, for `write`.
    fn read(&mut self) -> Result<Option<Catalogue>>;

    /// Brings a version's files into `library.git`, or fails if they are not its tree.
    fn fetch(&mut self, name: &str, release: &Release) -> Result<()>;

    /// Stores the versions that `changes` add, and then makes `after` the catalogue, unless that was changed
    /// since the last `read` or `write`. Never overwrites a version.
    fn write(&mut self, changes: &[Change], after: &Catalogue) -> Result<Pushed>;

    /// What the last `read` found beside the catalogue's file.
    fn beyond(&self) -> Beyond {
        Beyond::default()
    }

    /// None for a store that has no branches.
    fn reviews(&self) -> Option<&dyn Reviews> {
        None
    }
}

/// Changes that wait on branches.
pub trait Reviews {
    /// Pushes the outbox as one commit: onto one of the `open` branches, if that has earlier versions of the same
    /// skills and can still be merged, or else as a new branch. A dry run pushes nothing.
    fn propose(&self, outbox: &Outbox, open: &[Pull]) -> Result<Pull>;

    fn is_merged(&self, pull: &Pull) -> Result<bool>;

    fn has_branch(&self, pull: &Pull) -> Result<bool>;
}

#[derive(Clone, Default)]
pub struct Beyond {
    pub recorded: Recorded,
    /// The catalogue that was read has more than its file.
    pub is_unrecorded: bool,
    /// By name, the folders that are no version.
    pub by_hand: BTreeMap<String, ByHand>,
    /// The paths of requests that cannot be followed, each with the cause.
    pub unreadable: Vec<(String, Quote)>,
    /// Where no team has used the place, what the first write takes over.
    pub unclaimed: Catalogue,
}

/// In the place of a skill's name, for a change to the team's rules.
pub const WHOLE_TEAM: &str = "";

#[derive(Clone)]
pub struct Change {
    pub name: String,
    /// One line, for a store that keeps a history.
    pub wording: Wording,
    /// Its files are in `library.git`.
    pub added: Option<Release>,
}

#[derive(Clone)]
pub struct ByHand {
    pub cause: Quote,
    /// There is something in its place, which must not be overwritten.
    pub is_there: bool,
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
