//! Keeping each state of each draft, in `refs/snapshots/drafts`.
//!
//! That history only grows. So a file that may be a script's cache stays out of it: its latest state alone is
//! kept, as a spare copy beside the repository.

use crate::api::{Code, Problem};
use crate::library::{Library, drafts};
use crate::storage::contents;
use crate::storage::files::{self, Listing, is_left_out, times};
use crate::storage::manifest::folder_name;
use crate::storage::repo::{FOLDER, Graft, NewTip, SNAPSHOTS};
use crate::storage::state::Draft;
use crate::storage::write_lock::WriteLock;
use crate::{Error, Result};
use rayon::prelude::*;
use skillyard_skill::MAX_SKILL_FILE_BYTES;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The snapshots of the drafts that have changed, ready to be saved.
#[derive(Default)]
pub struct Snapshots {
    pub tip: Option<NewTip>,
    pub warnings: Vec<Problem>,
    /// Each folder, with the [`stamp_of`] it and its snapshot.
    stamps: Vec<(PathBuf, u64, String)>,
}

impl Snapshots {
    /// Whatever is wrong with the snapshots, it stops no other write.
    pub fn failed(error: Error) -> Self {
        Self { warnings: vec![error.into_problem().warning()], ..Self::default() }
    }

    /// Once they are saved, the next write need not read these drafts. It is only a cache, so it may fail.
    pub fn remember(&self, library: &Library) {
        let _ = library.index.keep_stamps(&self.stamps);
    }
}

pub fn not_kept(name: &str, cause: &Problem) -> Problem {
    let message = phrase!("No snapshot can be kept of the draft of {name}. {cause}");
    let hint = phrase!("Fix that in its folder, or discard the draft.");
    problem!(Code::DraftNotKept, message, hint, name = name, cause = cause.cause()).warning().about(name)
}

/// Differs after any write in the folder. None while the times prove nothing.
fn stamp_of(folder: &Path) -> Result<Option<u64>> {
    let mut sum = 0;
    let mut is_settled = true;
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|it| !is_left_out(it.file_name()))
    {
        let entry = entry?;
        // An editor's temporary file may be gone by now.
        let Some(metadata) = times::metadata_of(entry.path())? else { continue };
        is_settled &= times::is_settled(&metadata);
        let mut hasher = DefaultHasher::new();
        (entry.path().as_os_str(), times::stamp(&metadata)).hash(&mut hasher);
        sum ^= hasher.finish();
    }
    Ok(is_settled.then_some(sum))
}

fn is_typed_by_hand(path: &str) -> bool {
    contents::is_markdown(path) || skillyard_skill::has_script_extension(path)
}

pub fn last_snapshot(library: &Library, name: &str) -> Result<Option<String>> {
    library.repo.find(SNAPSHOTS, &format!("drafts/{name}"))
}

/// The draft as it was last seen: its last snapshot, with the spare copies.
pub fn last_kept(library: &Library, name: &str) -> Result<Option<Listing>> {
    let Some(snapshot) = last_snapshot(library, name)? else { return Ok(None) };
    let mut files = library.repo.listing(&snapshot)?;
    let folder = library.config.spares(name);
    let spares = files::walk(&folder, "", &library.config.home).files.into_iter();
    files
        .extend(drafts::lend_files(library, spares.map(|path| (path.clone(), folder.join(path))).collect())?);
    Ok(Some(files))
}

/// Looks at sizes and times, and reads only the drafts that were written to since their last snapshot.
pub fn snapshots_due(library: &Library, lock: &WriteLock) -> Result<Snapshots> {
    let mut due = Snapshots::default();
    let mut folders = drafts::own_folders(library)?;
    folders.retain(|(name, _)| drafts::is_there(library, name));
    folders.extend(drafts::in_home(&library.config).into_iter().map(|folder| (folder_name(&folder), folder)));
    if folders.is_empty() {
        return Ok(due);
    }
    let stamps: Vec<_> = match folders.len() {
        ..32 => folders.iter().map(|(_, folder)| stamp_of(folder)).collect(),
        _ => folders.par_iter().map(|(_, folder)| stamp_of(folder)).collect(),
    };
    let last = library.repo.find(SNAPSHOTS, "drafts")?.map(|tree| library.repo.entries(&tree));
    let last = last.transpose()?.unwrap_or_default();
    let known = library.index.stamps()?;
    let mut grafts = Vec::new();
    for ((name, folder), stamp) in folders.into_iter().zip(stamps) {
        let snapshot = last.get(&name).map(|item| item.id.clone());
        let now = stamp.as_ref().ok().copied().flatten().zip(snapshot.clone());
        if now.is_some() && known.get(&folder) == now.as_ref()
            || library.state.get::<Draft>(&name)?.is_none()
            || drafts::folder(library, &name) != folder
        {
            continue;
        }
        match stamp
            .and_then(|stamp| Ok((stamp, kept_tree(library, &name, &drafts::read_draft(library, &name)?.0)?)))
        {
            Ok((stamp, Some(tree))) => {
                due.stamps.extend(stamp.map(|stamp| (folder, stamp, tree.clone())));
                grafts.extend((snapshot.as_ref() != Some(&tree)).then_some((name, tree)));
            }
            Ok((_, None)) => {}
            Err(error) => due.warnings.push(not_kept(&name, error.problem())),
        }
    }
    due.tip = next_snapshot(library, lock, grafts)?;
    Ok(due)
}

pub fn snapshot(library: &Library, lock: &WriteLock, name: &str) -> Result<()> {
    snapshot_as(library, lock, name, &drafts::read_draft(library, name)?.0)
}

/// `listing` is what the draft's folder has now.
pub fn snapshot_as(library: &Library, lock: &WriteLock, name: &str, listing: &Listing) -> Result<()> {
    let tree = kept_tree(library, name, listing)?.map(|tree| (name.to_owned(), tree));
    library.repo.save_with(next_snapshot(library, lock, Vec::from_iter(tree))?)
}

fn next_snapshot(
    library: &Library,
    lock: &WriteLock,
    trees: Vec<(String, String)>,
) -> Result<Option<NewTip>> {
    let message = match &trees[..] {
        [] => return Ok(None),
        [(name, _)] => format!("Draft of {name}"),
        _ => format!("Drafts of {} skills", trees.len()),
    };
    let grafts: Vec<Graft> =
        trees.into_iter().map(|(name, tree)| (format!("drafts/{name}"), tree, FOLDER)).collect();
    library.repo.next_commit(lock, &library.config, SNAPSHOTS, &message, &grafts)
}

/// Makes the spare copies, and gives the tree of the rest. An empty folder replaces nothing that was kept.
fn kept_tree(library: &Library, name: &str, listing: &Listing) -> Result<Option<String>> {
    if listing.is_empty() {
        return Ok(None);
    }
    let is_tried = library.state.get::<Draft>(name)?.is_some_and(|draft| !draft.trials.is_empty());
    let mut lasting = Listing::new();
    let mut passing = Listing::new();
    for (path, blob) in listing {
        let is_new = library.repo.is_lent(&blob.id);
        let may_be_cache = is_new
            && (is_tried && !is_typed_by_hand(path) || library.repo.size(&blob.id)? > MAX_SKILL_FILE_BYTES);
        let files = if may_be_cache { &mut passing } else { &mut lasting };
        files.insert(path.clone(), blob.clone());
    }
    match keep_spares(library, name, &passing) {
        // Such a file is often being written to, and the rest must not wait for it.
        Err(error) if error.problem().code == Code::BeingWritten => {}
        kept => kept?,
    }
    let tree = library.repo.write_tree(&lasting)?;
    library.repo.claim(&tree)?;
    Ok(Some(tree))
}

/// Leaves the draft with these spare copies, and no others.
pub fn keep_spares(library: &Library, name: &str, wanted: &Listing) -> Result<()> {
    let folder = library.config.spares(name);
    let mut missing = wanted.clone();
    for path in files::walk(&folder, "", &library.config.home).files {
        let file = folder.join(&path);
        let Some(blob) = wanted.get(&path) else {
            files::remove_file(&file)?;
            files::remove_empty_parents(&file, folder.parent().unwrap_or(&folder))?;
            continue;
        };
        let metadata = fs_err::metadata(&file)?;
        let has_mode = files::execute_bit(&metadata).is_none_or(|bit| bit == blob.executable);
        if has_mode && drafts::id_of_file(library, &file, &metadata)? == blob.id {
            missing.remove(&path);
        }
    }
    let copies = missing.iter().map(|(path, blob)| (folder.join(path), blob));
    library.repo.replace_files(&copies.collect::<Vec<_>>())
}
