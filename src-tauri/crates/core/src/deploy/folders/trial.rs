//! A draft that is tried can count on what the working folder had whose place it takes: local files, and siblings.
//!
//! The local files stay in that folder, which is set aside. The draft gets links to them, which are never part of it.
//! A draft in the user's own folder gets no links, since their git would take them.

use super::look::local_entries;
use super::{aside, kin};
use crate::Result;
use crate::library::Library;
use crate::library::drafts::{self, is_lent};
use crate::storage::contents::Siblings;
use crate::storage::files::{
    aim_of, children, create_parent, execute_bit, is_left_out, is_occupied, link_relative, read_up_to,
    remove_link,
};
use crate::storage::manifest::folder_name;
use crate::storage::state::{Draft, Place, Scope};
use crate::storage::write_lock::WriteLock;
use skillyard_skill::MAX_SKILL_FILE_BYTES;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// One draft serves all the scopes that try it, and no project's files may reach another.
fn lender<'a>(trials: impl IntoIterator<Item = &'a Scope>) -> Scope {
    let scopes: BTreeSet<_> = trials.into_iter().collect();
    scopes.first().filter(|_| scopes.len() == 1).and_then(|only| (*only).clone())
}

/// Makes the draft's links anew.
pub fn lend_local_files(library: &Library, name: &str) -> Result<()> {
    let top = library.config.draft(name);
    if !top.is_dir() {
        return Ok(());
    }
    let is_walked = |entry: &walkdir::DirEntry| entry.path_is_symlink() || !is_left_out(entry.file_name());
    for entry in WalkDir::new(&top).into_iter().filter_entry(is_walked).flatten() {
        if entry.path_is_symlink() && is_lent(&library.config, entry.path()) {
            remove_link(entry.path())?;
        }
    }
    let Some(draft) = library.state.get::<Draft>(name)?.filter(|draft| !draft.trials.is_empty()) else {
        return Ok(());
    };
    let Some(version) = library.followed_by(&draft)?.filter(|it| library.repo.has(&it.tree)) else {
        return Ok(());
    };
    let work = kin::work_at(library, name, &version)?;
    let waiting = aside::waiting_for(library, name, &lender(&draft.trials), &work)?;
    let Some(aside) = waiting.iter().find(|aside| aside.own_target().is_none()) else { return Ok(()) };
    let folder = aside.folder();
    let base = library.repo.listing(&aside.work.base.tree)?;
    for path in local_entries(&folder, &base).flatten().filter(|path| path != ".git") {
        let file = folder.join(&path);
        let link = top.join(&path);
        // Windows links a file only with a privilege.
        if !is_occupied(&link) && link.parent().is_some_and(Path::is_dir) && (cfg!(unix) || file.is_dir()) {
            link_relative(&file, &link)?;
        }
    }
    Ok(())
}

/// Behind an agent's link, `../NAME` leads to the other drafts. So each sibling that has no draft gets a link there.
/// That goes by way of a second one, which tells it from a link of the user's.
pub fn lend_siblings(library: &Library, _: &WriteLock) -> Result<()> {
    let config = &library.config;
    let wanted = installed_siblings(library)?;
    for way in children(&config.lent_siblings()) {
        let name = folder_name(&way);
        if aim_of(&way).as_ref() != wanted.get(&name) {
            drafts::make_room(config, &name)?;
            remove_link(&way)?;
        }
    }
    for (name, folder) in wanted {
        let way = config.lent_siblings().join(&name);
        for (target, link) in [(&folder, &way), (&way, &config.draft(&name))] {
            if !is_occupied(link) {
                create_parent(link)?;
                link_relative(target, link)?;
            }
        }
    }
    Ok(())
}

/// By name. Each is the lender's, or else global.
fn installed_siblings(library: &Library) -> Result<BTreeMap<String, PathBuf>> {
    let mut in_home = library.state.all::<Draft>()?;
    in_home.retain(|draft| draft.folder.is_none());
    let mut borrowers = BTreeMap::<_, Vec<_>>::new();
    for draft in in_home.iter().filter(|draft| !draft.trials.is_empty()) {
        for name in named_siblings(library, &draft.name) {
            borrowers.entry(name).or_default().extend(&draft.trials);
        }
    }
    borrowers.retain(|name, _| in_home.iter().all(|draft| draft.name != *name));
    let mut found = BTreeMap::new();
    for (name, trials) in borrowers {
        let scope = lender(trials);
        let mut places = library.state.named::<Place>(&name)?;
        places.retain(|place| place.path.is_dir() && (place.scope == scope || place.scope.is_none()));
        let nearest = places.into_iter().min_by_key(|place| (place.scope != scope, place.work.is_none()));
        found.extend(nearest.map(|place| (name, place.path)));
    }
    Ok(found)
}

/// A file that cannot be read names none, and is reported when the draft is checked.
fn named_siblings(library: &Library, name: &str) -> Vec<String> {
    let mut siblings = Siblings::default();
    for path in drafts::draft_paths(library, name).unwrap_or_default().files {
        let file = library.config.draft(name).join(&path);
        if let (Ok(metadata), Ok(bytes)) = (file.metadata(), read_up_to(&file, MAX_SKILL_FILE_BYTES)) {
            siblings.add(&path, &bytes, execute_bit(&metadata).unwrap_or(false));
        }
    }
    siblings.finish(name).into_iter().map(|sibling| sibling.name).collect()
}
