//! Checks git's files one by one against the checksums that they carry, and moves the damaged ones aside.

use crate::Result;
use crate::config::paths::with_slashes;
use crate::storage::files::times::stamp;
use crate::storage::files::{self, children};
use crate::storage::manifest::folder_name;
use crate::storage::repo::unpack::Inflating;
use crate::storage::repo::{Repo, pack_index};
use crate::storage::valid;
use git2::Oid;
use rayon::prelude::*;
use sha1::{Digest, Sha1};
use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Of the files that were sound, by their paths in the repository.
pub type Stamps = BTreeMap<String, u64>;

#[derive(Default)]
pub struct Checked {
    pub sound: Stamps,
    pub damaged: Vec<PathBuf>,
    /// Their objects can be read, but not found. A writer may be about to add the index.
    pub packs_without_index: Vec<PathBuf>,
    /// The objects that are in a sound file and in no damaged one. None stands for all that are there.
    pub(super) trusted: Option<HashSet<Oid>>,
}

impl Checked {
    /// For a walk that is to read each object.
    pub fn trusting_nothing() -> Self {
        Self { trusted: Some(HashSet::new()), ..Self::default() }
    }
}

fn loose_id(file: &Path) -> Option<Oid> {
    let hex = folder_name(file.parent()?) + &folder_name(file);
    Oid::from_str(&hex).ok().filter(|_| hex.len() == 40)
}

fn is_sound_loose(path: &Path, id: Oid) -> io::Result<bool> {
    let mut content = Inflating::new(BufReader::new(File::open(path)?));
    let mut hasher = Sha1::new();
    io::copy(&mut content, &mut hasher)?;
    // Git also refuses one whose stream does not end where the file does.
    let has_ended = content.has_ended();
    Ok(has_ended && content.into_inner().fill_buf()?.is_empty() && hasher.finalize()[..] == *id.as_bytes())
}

/// The 20 bytes that begin `from_end` bytes before the end.
fn checksum_at(file: &mut File, from_end: i64) -> io::Result<[u8; 20]> {
    let mut checksum = [0; 20];
    file.seek(SeekFrom::End(-from_end))?;
    file.read_exact(&mut checksum).map(|()| checksum)
}

fn ends_with_its_checksum(path: &Path) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let Some(length) = file.metadata()?.len().checked_sub(20) else { return Ok(false) };
    let mut hasher = Sha1::new();
    io::copy(&mut BufReader::with_capacity(1 << 17, (&file).take(length)), &mut hasher)?;
    Ok(hasher.finalize()[..] == checksum_at(&mut file, 20)?)
}

fn is_sound(file: &Path) -> io::Result<bool> {
    match loose_id(file) {
        Some(id) => is_sound_loose(file, id),
        None => ends_with_its_checksum(file),
    }
}

fn has_extension(file: &Path, kinds: &[&str]) -> bool {
    file.extension().is_some_and(|own| kinds.iter().any(|kind| own == *kind))
}

fn ids_in(file: &Path) -> Vec<Oid> {
    match loose_id(file) {
        Some(id) => vec![id],
        None => pack_index::read(file).into_iter().flat_map(BTreeMap::into_keys).collect(),
    }
}

impl Repo {
    /// Reads only the files that are not as `earlier` has them.
    pub fn check_files(&self, earlier: &Stamps) -> Result<Checked> {
        let top = self.0.path();
        let objects = self.0.path().join("objects");
        let mut all: Vec<_> = children(&objects).iter().flat_map(|folder| children(folder)).collect();
        all.retain(|file| {
            loose_id(file).is_some()
                || has_extension(file, &["pack", "idx", "rev", "bitmap", "mtimes"])
                || ["multi-pack-index", "commit-graph"].contains(&&*folder_name(file))
        });
        let mut checked = Checked::default();
        let is_unindexed =
            |file: &mut PathBuf| has_extension(file, &["pack"]) && !file.with_extension("idx").exists();
        checked.packs_without_index = all.extract_if(.., is_unindexed).collect();
        let check = |file: &PathBuf| -> io::Result<(String, Option<u64>)> {
            let path = with_slashes(file.strip_prefix(top).unwrap_or(file));
            let stamp = stamp(&file.metadata()?);
            let is_sound = earlier.get(&path) == Some(&stamp) || is_sound(file)?;
            let lacks_pack =
                has_extension(file, &["idx"]) && !file.with_extension("pack").exists() && file.exists();
            Ok((path, Some(stamp).filter(|_| is_sound && !lacks_pack)))
        };
        for (file, found) in all.iter().zip(all.par_iter().map(check).collect::<Vec<_>>()) {
            match found {
                Ok((path, Some(stamp))) => drop(checked.sound.insert(path, stamp)),
                // It was packed meanwhile.
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                    return Err(io::Error::new(error.kind(), format!("{}: {error}", file.display())).into());
                }
                _ => checked.damaged.push(file.clone()),
            }
        }
        if !checked.damaged.is_empty() {
            let indexed =
                |file: &Path| if loose_id(file).is_some() { file.into() } else { file.with_extension("idx") };
            let suspect: HashSet<_> =
                checked.damaged.iter().flat_map(|file| ids_in(&indexed(file))).collect();
            all.retain(|file| !checked.damaged.contains(file) && indexed(file) == *file);
            checked.trusted =
                Some(all.iter().flat_map(|file| ids_in(file)).filter(|id| !suspect.contains(id)).collect());
        }
        if self.0.references().and_then(|all| all.collect::<Result<Vec<_>, _>>()).is_err() {
            checked.damaged.extend(Some(self.0.path().join("packed-refs")).filter(|file| file.exists()));
        }
        Ok(checked)
    }

    /// Each ref with its commit, or with none if it makes no sense. libgit2 would pass over those.
    pub fn references(&self) -> BTreeMap<String, Option<String>> {
        let mut all = BTreeMap::new();
        for reference in self.0.references().into_iter().flatten().flatten() {
            let target = reference.resolve().ok().and_then(|it| it.target());
            all.insert(
                String::from_utf8_lossy(reference.name_bytes()).into_owned(),
                target.map(|id| id.to_string()),
            );
        }
        for file in WalkDir::new(self.0.path().join("refs")).into_iter().flatten() {
            let name = with_slashes(file.path().strip_prefix(self.0.path()).unwrap_or(file.path()));
            if file.file_type().is_file()
                && git2::Reference::is_valid_name(&name)
                && let Ok(text) = files::read_up_to(file.path(), 100)
                && !text.starts_with(b"ref: ")
            {
                let text = String::from_utf8_lossy(&text);
                all.insert(name, Some(text.trim_end().to_owned()).filter(|id| valid::is_id(id)));
            }
        }
        all
    }

    /// Moves files to the same paths under `backup`. A pack and its index go together.
    pub fn move_aside(&self, damaged: &[PathBuf], backup: &Path) -> Result<()> {
        let mut all = Vec::new();
        for file in damaged {
            if has_extension(file, &["pack", "idx"]) {
                all.extend(
                    ["idx", "pack", "rev", "bitmap", "mtimes", "keep"].map(|kind| file.with_extension(kind)),
                );
            } else {
                all.push(file.clone());
            }
        }
        // Made by git's own upkeep, they would name what is gone.
        let summaries = ["pack/multi-pack-index", "info/commit-graph", "info/commit-graphs"];
        for file in summaries.map(|path| self.0.path().join("objects").join(path)).iter().chain(&all) {
            if let Ok(path) = file.strip_prefix(self.0.path())
                && file.exists()
            {
                files::move_path(file, &backup.join(path))?;
            }
        }
        self.reopen()
    }

    /// Notes under `backup` what a ref held.
    pub fn back_up_ref(&self, name: &str, backup: &Path) -> Result<()> {
        let held = std::fs::read(self.0.path().join(name)).ok();
        let packed = || Some(format!("{}\n", self.0.refname_to_id(name).ok()?).into_bytes());
        let Some(held) = held.or_else(packed) else { return Ok(()) };
        files::create_parent(&backup.join(name))?;
        Ok(fs_err::write(backup.join(name), held)?)
    }
}
