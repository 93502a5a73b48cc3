//! What `library.git` keeps of each git remote's history, which spares the next download.
//!
//! A purge erases content that such a history still names. A ref to it would then make the repository look damaged,
//! to git too. So only its last commit is noted, and the next fetch asks for everything.

use crate::Result;
use crate::library::Library;
use crate::storage::repo;
use crate::storage::state::Record;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const REFS: &str = "refs/skillyard/remotes";

/// The commits and trees up to `tip` are here, and some of their files are not. It is not logged.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Incomplete {
    pub refs: String,
    pub tip: String,
}

crate::storage::state::records! {
    Incomplete "incomplete_history" |it| it.refs.clone(), "";
}

pub fn refs_of(url: &str) -> Result<String> {
    Ok(format!("{REFS}/{}", &repo::hash(url.as_bytes())?[..12]))
}

/// `is_whole` if all that leads to `commit` was just fetched.
pub fn keep(library: &Library, url: &str, commit: &str, is_whole: bool) -> Result<()> {
    let refs = refs_of(url)?;
    match library.state.get::<Incomplete>(&refs)? {
        Some(_) if !is_whole => {
            return library.state.put_unlogged(&Incomplete { refs, tip: commit.to_owned() });
        }
        Some(incomplete) => library.state.delete_unlogged(&incomplete)?,
        None => {}
    }
    library.repo.keep(&refs, commit)
}

pub fn is_last(library: &Library, refs: &str, commit: &str) -> bool {
    library.state.get::<Incomplete>(refs).is_ok_and(|known| known.is_some_and(|known| known.tip == commit))
}

/// The last commits that are known of each remote, also of one that was removed, by the start of its refs.
fn tips(library: &Library) -> Result<BTreeMap<String, Vec<String>>> {
    let mut tips = BTreeMap::<_, Vec<_>>::new();
    for (name, commit) in library.repo.references_under(REFS)? {
        tips.entry(name.rsplit_once('/').unwrap_or_default().0.to_owned()).or_default().push(commit);
    }
    Ok(tips)
}

/// The addresses of the remotes that have any of `blobs`, as of the last sync.
pub fn histories_with(library: &Library, blobs: &BTreeSet<String>) -> Result<BTreeSet<String>> {
    let mut tips = tips(library)?;
    for Incomplete { refs, tip } in library.state.all()? {
        tips.entry(refs).or_default().push(tip);
    }
    let mut addresses = BTreeMap::new();
    for url in library.state.addresses_of_remotes()? {
        addresses.insert(refs_of(&url)?, url);
    }
    let mut found = BTreeSet::new();
    for (refs, tips) in tips {
        for tip in tips.iter().filter(|tip| library.repo.has(tip)) {
            if library.repo.history_has(tip, blobs)? {
                found.insert(addresses.get(&refs).unwrap_or(&refs).clone());
            }
        }
    }
    Ok(found)
}

pub fn let_go_of_histories_with(library: &Library, blobs: &BTreeSet<String>) -> Result<()> {
    for (refs, tips) in tips(library)? {
        for tip in tips {
            if library.repo.history_has(&tip, blobs)? {
                library.state.put_unlogged(&Incomplete { refs: refs.clone(), tip: tip.clone() })?;
                library.repo.let_go(&refs, &tip)?;
            }
        }
    }
    Ok(())
}
