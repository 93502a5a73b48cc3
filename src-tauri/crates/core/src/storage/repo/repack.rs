//! Packing the repository.
//!
//! No object is ever dropped. The log, scans and other processes hold ids that no ref reaches, and this way
//! none of them needs to be asked. A reader that misses an object looks for new packs, and finds it there.

use super::stream::LARGE;
use super::{Repo, pack_index, save};
use crate::api::Phase;
use crate::storage::files::{self, Flush, children};
use crate::storage::manifest::folder_name;
use crate::{Options, Result};
use git2::Oid;
use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

/// The window is each thread's.
const MEMORY_SETTINGS: &str = "[pack]\ndeltaCacheSize = 16m\nwindowMemory = 16m\n";

/// The index comes first, since that is what makes a pack visible.
const PACK_FILES: [&str; 5] = ["idx", "pack", "rev", "bitmap", "mtimes"];

/// Windows keeps a pack that is being read. A copy too many does no harm.
pub fn remove_pack(index: &Path) {
    // Made by git's own upkeep, it would name a pack that is gone.
    let _ = std::fs::remove_file(index.with_file_name("multi-pack-index"));
    let files = PACK_FILES.map(|kind| index.with_extension(kind));
    let _ = files.iter().filter(|file| file.exists()).try_for_each(std::fs::remove_file);
}

/// A loose object or a pack.
pub struct Piece {
    files: Vec<PathBuf>,
    pub ids: Vec<Oid>,
    pub bytes: u64,
}

impl Piece {
    fn new(files: Vec<PathBuf>, ids: Vec<Oid>) -> Self {
        let bytes = files.iter().filter_map(|file| file.metadata().ok()).map(|it| it.len()).sum();
        Self { files, ids, bytes }
    }

    fn loose(file: PathBuf) -> Option<Self> {
        let hex = folder_name(file.parent()?) + &folder_name(&file);
        let id = Oid::from_str(&hex).ok().filter(|_| hex.len() == 40)?;
        Some(Self::new(vec![file], vec![id]))
    }

    /// None while git marks it to be kept, as it does during a fetch.
    fn pack(index: &Path) -> Option<Self> {
        if index.extension()? != "idx" || index.with_extension("keep").exists() {
            return None;
        }
        let ids = pack_index::read(index)?.into_keys().collect();
        Some(Self::new(PACK_FILES.map(|kind| index.with_extension(kind)).into(), ids))
    }

    pub fn is_pack(&self) -> bool {
        self.files.len() > 1
    }
}

impl Repo {
    fn object_files(&self) -> impl Iterator<Item = PathBuf> {
        let objects = self.0.path().join("objects");
        let folders = children(&objects).into_iter();
        folders.flat_map(|path| if path.is_dir() { children(&path) } else { vec![path] })
    }

    pub fn pieces(&self) -> Vec<Piece> {
        self.object_files().filter_map(|file| Piece::pack(&file).or_else(|| Piece::loose(file))).collect()
    }

    /// Files that a writer is still at, or that a crash left.
    pub fn unfinished_files(&self) -> Vec<PathBuf> {
        let is_unfinished = |file: &PathBuf| {
            ["tmp_", "pack_git2_"].iter().any(|prefix| folder_name(file).starts_with(prefix))
        };
        self.object_files().filter(is_unfinished).collect()
    }

    /// Makes one pack of `pieces`. Returns how many objects it has, and how many bytes that saves.
    /// A piece with a damaged object stays as it is, and so does one with a large one, which libgit2 would read whole.
    pub fn repack(&self, pieces: Vec<Piece>, options: &Options) -> Result<(usize, u64)> {
        let lock = fs_err::File::create(self.0.path().join("packing"))?;
        if lock.file().try_lock().is_err() {
            return Ok((0, 0));
        }
        let handle = self.handle()?;
        let mut settings = self.temporary_file()?;
        settings.write_all(MEMORY_SETTINGS.as_bytes())?;
        handle.config()?.add_file(settings.path(), git2::ConfigLevel::App, true)?;
        let odb = handle.odb()?;
        let mut builder = handle.packbuilder()?;
        let is_fit = |id: &Oid| {
            odb.read_header(*id).is_ok_and(|(size, _)| size as u64 <= LARGE) && odb.read(*id).is_ok()
        };
        let total = pieces.iter().map(|piece| piece.ids.len() as u64).sum();
        let mut done = 0;
        let mut sound = Vec::new();
        for piece in pieces {
            options.stop_if_cancelled()?;
            options.report(Phase::Reading, done, Some(total));
            done += piece.ids.len() as u64;
            if piece.ids.iter().all(is_fit) {
                piece.ids.iter().try_for_each(|id| builder.insert_object(*id, None))?;
                sound.push(piece);
            }
        }
        if sound.is_empty() {
            return Ok((0, 0));
        }
        let folder = self.0.path().join("objects/pack");
        let cancelled = options.cancelled.clone();
        fs_err::create_dir_all(&folder)?;
        builder.set_threads(rayon::current_num_threads().min(4) as u32);
        builder
            .set_progress_callback(move |_, _, _| !cancelled.load(std::sync::atomic::Ordering::Relaxed))?;
        // Not read-only, so that it can be flushed on every system.
        let staging = tempfile::tempdir_in(&self.1.scratch)?;
        let written = builder.write(staging.path(), 0o644);
        options.stop_if_cancelled()?;
        written?;

        // libgit2 made this index by reading the pack back, so it lists what is really there.
        let name = format!("pack-{}", builder.name()?.unwrap_or_default());
        // Readers look for the index, so it comes last.
        let names = ["pack", "idx"].map(|kind| format!("{name}.{kind}"));
        let mut flush = Flush::default();
        names.iter().for_each(|name| flush.file(&staging.path().join(name)));
        flush.finish()?;
        for name in &names {
            save::move_flushed(&staging.path().join(name), &folder.join(name))?;
        }
        files::flush_names()?;
        let Some(new) = Piece::pack(&folder.join(&names[1])) else { return Ok((0, 0)) };
        let packed: BTreeSet<_> = new.ids.iter().collect();
        let mut before = 0;
        for piece in sound.iter().filter(|piece| piece.ids.iter().all(|id| packed.contains(id))) {
            before += piece.bytes;
            if !piece.is_pack() {
                let _ = std::fs::remove_file(&piece.files[0]);
            } else if piece.files != new.files {
                remove_pack(&piece.files[0]);
            }
        }
        Ok((packed.len(), before.saturating_sub(new.bytes)))
    }
}
