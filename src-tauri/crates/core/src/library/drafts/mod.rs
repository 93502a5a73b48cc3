//! Draft folders and their snapshots.

pub mod snapshots;
pub mod states;

mod lent;
mod linked;
mod notices;
mod writing;

pub use lent::{NEARBY, in_home, is_draft, is_lent, make_room};
pub use linked::{collections, folder, is_there, own_folder, own_folders};
pub use notices::{conflict, merged, missing_draft, too_large};
pub use writing::{fill, spare_later_work, write_draft};

use crate::Result;
use crate::api::{Code, Problem, Skipped};
use crate::library::Library;
use crate::library::privacy::{Folder, Private, Screen};
use crate::storage::files::{self, Blob, Listing, Walk, is_left_out, times};
use crate::storage::state::{Draft, SkillRecord};
use crate::storage::{backups, repo};
use skillyard_skill::{SKILL_FILE, link_name};
use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;
use writing::DraftFolder;

/// macOS takes no longer one, and a file that cannot be written would be tried again for ever.
const MAX_PATH_BYTES: usize = 1024;

/// A path inside a skill as the user typed it, made safe to join to its folder.
pub fn valid_path(typed: &str) -> Result<String> {
    let parts: Vec<_> = typed.trim().split('/').filter(|part| *part != ".").collect();
    let is_bad = |part: &&str| {
        matches!(*part, "" | "..")
            || part.len() > 255
            || part.contains(|c: char| c.is_control() || c == '\\')
            || is_left_out(part.as_ref())
    };
    if parts.is_empty() || typed.len() > MAX_PATH_BYTES || parts.iter().any(is_bad) {
        let hint = phrase!("Give a path inside the skill, such as scripts/run.py.");
        refuse!(Code::InvalidPath, "\"{path}\" cannot be a file of a skill.", hint, path = typed);
    }
    let path = parts.join("/");
    files::require_fit_name(&path)?;
    Ok(path)
}

#[derive(Default)]
pub struct DraftPaths {
    /// Those that are part of it.
    pub files: Vec<String>,
    pub private: BTreeMap<String, Private>,
    pub skipped: Vec<Skipped>,
    /// The published files in whose places private ones lie. The draft goes on having them.
    pub covered: Listing,
}

pub fn require_draft(library: &Library, skill: &str) -> Result<Draft> {
    let name = link_name(skill).unwrap_or_default();
    if let Some(draft) = library.state.get(&name)? {
        return Ok(draft);
    }
    let name = library.find(skill)?.name;
    match library.state.get(&name)? {
        Some(draft) => Ok(draft),
        None => {
            let hint = phrase!("Start one with Edit, or with `skillyard edit {name}`.");
            refuse!(Code::NoDraft, "{name} has no draft.", hint, name = name)
        }
    }
}

/// On macOS, `straße` and `strasse` would be one folder.
pub fn refuse_twin_draft(library: &Library, name: &str) -> Result<()> {
    if library.state.get::<Draft>(name)?.is_none()
        && let Some(twin) = library.state.all::<Draft>()?.iter().find(|it| files::are_twins(&it.name, name))
    {
        let message = phrase!("{name} and the draft {twin} would be one folder on Windows or macOS.");
        refuse!(Code::TwinNames, message, "Choose another name.", name = name, twin = twin.name);
    }
    Ok(())
}

pub fn draft_paths(library: &Library, name: &str) -> Result<DraftPaths> {
    let folder = linked::folder(library, name);
    if !is_draft(&library.config, &folder) {
        return Ok(DraftPaths::default());
    }
    let Walk { mut files, mut skipped } = files::walk(&folder, "", &library.config.home);
    skipped.retain(|skipped| !is_lent(&library.config, &folder.join(&skipped.path)));
    // An editor's temporary file may be gone by now.
    files.retain(|path| folder.join(path).exists());
    let mut published = published_files(library, name)?;
    let screen = Screen::new(library, Folder::Draft, &folder, &files)?;
    let mut private = screen.private_files(name, |path| !published.contains_key(path));
    // A version may bring a file whose name the user's repository keeps for one of their own.
    let is_users = own_folder(library, name).is_some();
    published.retain(|path, blob| {
        let differs = || repo::hash_file(&folder.join(path)).is_ok_and(|id| id != blob.id);
        is_users && screen.is_kept_from_git(path) && differs()
    });
    private.extend(published.keys().map(|path| (path.clone(), Private::Ignored)));
    files.retain(|path| !private.contains_key(path));
    Ok(DraftPaths { files, private, skipped, covered: published })
}

/// Those of the user's latest version and of the one that the draft is based on.
fn published_files(library: &Library, name: &str) -> Result<Listing> {
    let own = library.state.get::<SkillRecord>(&SkillRecord::custom_id(name))?.and_then(|entry| entry.head);
    let base = library.state.get::<Draft>(name)?.and_then(|draft| draft.base);
    let trees = base.map(|base| base.tree).into_iter().chain(own.map(|head| head.tree));
    // A version that is damaged must not keep the draft from being read.
    Ok(trees.flat_map(|tree| library.repo.listing(&tree).unwrap_or_default()).collect())
}

/// The draft's private files at or under `path`, for an edit that names them.
pub fn private_draft_files(library: &Library, name: &str, path: &str) -> Result<Listing> {
    let folder = linked::folder(library, name);
    let named = draft_paths(library, name)?.private.into_keys().filter(|file| files::is_within(file, path));
    lend_files(library, named.map(|file| (file.clone(), folder.join(file))).collect())
}

/// Reads the file only if its size or times have changed.
pub fn id_of_file(library: &Library, path: &Path, metadata: &Metadata) -> Result<String> {
    let stamp = times::stamp(metadata);
    let is_settled = times::is_settled(metadata);
    if let Some(id) = library.index.stamped(path, stamp)? {
        return Ok(id);
    }
    let id = repo::hash_file(path)?;
    if is_settled {
        library.index.keep_stamps(&[(path.to_owned(), stamp, id.clone())])?;
    }
    Ok(id)
}

/// Like [`repo::Repo::write_files`], but only those that a record or a commit comes to name are stored.
fn lend_files(library: &Library, files: Vec<(String, PathBuf)>) -> Result<Listing> {
    let metadata = repo::within_limits(files.iter().map(|(_, path)| path))?;
    let lend = |((name, path), metadata): ((String, PathBuf), Metadata)| {
        let id = library.repo.lend_file(&path, metadata.len(), || id_of_file(library, &path, &metadata))?;
        Ok((name, Blob { id, executable: repo::is_executable(&path, &metadata)? }))
    };
    files.into_iter().zip(metadata).map(lend).collect()
}

/// The draft's files as they are on disk now, and what had to be left out.
pub fn read_draft(library: &Library, name: &str) -> Result<(Listing, Vec<Skipped>)> {
    let folder = linked::folder(library, name);
    let walk = draft_paths(library, name)?;
    let paths = walk.files.into_iter().map(|path| (path.clone(), folder.join(path)));
    let mut listing = lend_files(library, paths.collect())?;
    listing.extend(walk.covered);
    // The disk has no execute bits there, so snapshots keep them.
    if cfg!(windows)
        && let Some(snapshot) = snapshots::last_snapshot(library, name)?
    {
        take_execute_bits(&mut listing, &library.repo.listing(&snapshot)?);
    }
    Ok((listing, walk.skipped))
}

/// The draft as it would be published: with the repairs that an import makes.
pub fn mended_draft(library: &Library, name: &str) -> Result<Listing> {
    let mut listing = read_draft(library, name)?.0;
    // A SKILL.md that cannot be read stays as it is, and checking it says why.
    let _ = library.repo.mend(&mut listing, name);
    Ok(listing)
}

pub fn draft_tree(library: &Library, name: &str) -> Result<String> {
    library.repo.write_tree(&mended_draft(library, name)?)
}

/// For what only describes it. Of a draft that is too large or cannot be read, at most its `SKILL.md`.
pub fn shown_draft_tree(library: &Library, name: &str) -> Result<String> {
    draft_tree(library, name).or_else(|_| {
        let skill_file = (SKILL_FILE.to_owned(), folder(library, name).join(SKILL_FILE));
        library.repo.write_tree(&lend_files(library, vec![skill_file]).unwrap_or_default())
    })
}

/// Where a file of a draft is on disk. Refused if a link would take it out of the draft.
pub fn draft_path(library: &Library, name: &str, path: &str) -> Result<PathBuf> {
    DraftFolder::of(library, name).file(path)
}

/// Removes the home's folder of a draft that is over. Whatever no snapshot holds goes to a backup.
pub fn close_draft(library: &Library, name: &str) -> Result<Option<Problem>> {
    snapshots::keep_spares(library, name, &Listing::new())?;
    let folder = library.config.draft(name);
    if !folder.exists() || is_lent(&library.config, &folder) {
        return Ok(None);
    }
    if !has_files(&folder) {
        files::remove_folder(&folder)?;
        return Ok(None);
    }
    let backup = backups::backup_for(&library.config, &folder);
    files::move_path(&folder, &backup)?;
    let message = phrase!(
        "The draft of {name} held things that no snapshot has, such as private files, .git or links."
    );
    let hint = phrase!("They are now in {backup}, and an undo leaves them there.");
    Ok(Some(
        problem!(Code::KeptInBackup, message, hint, name = name, backup = backup.display())
            .warning()
            .about(name),
    ))
}

fn take_execute_bits<'a>(files: &mut Listing, from: impl IntoIterator<Item = (&'a String, &'a Blob)>) {
    for (path, known) in from {
        if let Some(blob) = files.get_mut(path) {
            blob.executable = known.executable;
        }
    }
}

fn has_files(folder: &Path) -> bool {
    let mut entries =
        WalkDir::new(folder).into_iter().filter_entry(|entry| !files::is_litter(entry.file_name()));
    entries.any(|entry| !entry.is_ok_and(|entry| entry.file_type().is_dir()))
}
