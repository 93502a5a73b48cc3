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
use crate::storage::state::{Draft, Place};
use crate::storage::write_lock::WriteLock;
use skillyard_skill::MAX_SKILL_FILE_BYTES;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Makes the draft's links anew. Of several scopes that try it, the first lends its files.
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
    for scope in &draft.trials {
        let waiting = aside::waiting_for(library, name, scope, &work)?;
        let Some(lender) = waiting.iter().find(|aside| aside.own_target().is_none()) else { continue };
        let folder = lender.folder();
        let base = library.repo.listing(&lender.work.base.tree)?;
        for path in local_entries(&folder, &base).flatten().filter(|path| path != ".git") {
            let file = folder.join(&path);
            let link = top.join(&path);
            // Windows links a file only with a privilege.
            if !is_occupied(&link) && link.parent().is_some_and(Path::is_dir) && (cfg!(unix) || file.is_dir())
            {
                link_relative(&file, &link)?;
            }
        }
        break;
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

/// By name. Each is where the draft is tried, or else global.
fn installed_siblings(library: &Library) -> Result<BTreeMap<String, PathBuf>> {
    let mut found = BTreeMap::new();
    let mut in_home = library.state.all::<Draft>()?;
    in_home.retain(|draft| draft.folder.is_none());
    for draft in in_home.iter().filter(|draft| !draft.trials.is_empty()) {
        let mut names = named_siblings(library, &draft.name);
        names.retain(|name| in_home.iter().all(|other| other.name != *name));
        for name in names {
            let mut places = library.state.named::<Place>(&name)?;
            let is_near = |place: &Place| draft.trials.contains(&place.scope);
            places.retain(|place| place.path.is_dir() && (is_near(place) || place.scope.is_none()));
            let nearest = places.into_iter().min_by_key(|place| (!is_near(place), place.work.is_none()));
            found.extend(nearest.map(|place| (name, place.path)));
        }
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
