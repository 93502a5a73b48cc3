//! A draft that is tried can count on the local files of the working folder whose place it takes.
//!
//! They stay in that folder, which is set aside. The draft gets links to them, which are never part of it.
//! A draft in the user's own folder gets none, since their git would take them.

use super::look::local_entries;
use super::{aside, kin};
use crate::Result;
use crate::library::Library;
use crate::library::drafts::is_lent;
use crate::storage::files::{is_left_out, is_occupied, link_relative, remove_link};
use crate::storage::state::Draft;
use std::path::Path;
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
