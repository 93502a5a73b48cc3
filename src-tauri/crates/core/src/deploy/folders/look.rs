//! How a working folder differs from its base. Looking stores nothing in the repository.

use crate::Result;
use crate::agents::codex::policy::{self, POLICY_FILE};
use crate::api::{Code, unless_damaged};
use crate::config::paths::{resolve, with_slashes};
use crate::library::Library;
use crate::storage::contents::builds::{Swaps, as_built};
use crate::storage::files::times::{is_settled, metadata_of, stamp};
use crate::storage::files::{Blob, Listing, children, execute_bit, is_litter, is_staging, is_within, steps};
use crate::storage::index::Stamps;
use crate::storage::repo::{self, Repo};
use crate::storage::state::{MarkedLocal, Place, Record, Taken, Work, path_key};
use skillyard_skill::{MAX_SKILL_FILE_BYTES, SKILL_FILE};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// What is at the path of one of a version's files.
#[derive(Debug, Clone, PartialEq)]
pub enum Found {
    Absent,
    File(Blob),
    /// A link or a folder, there or above. It is local, so it is neither a change nor written through.
    Other,
}

/// Reads the files of one skill's folder.
pub struct Reader<'a> {
    name: &'a str,
    folder: &'a Path,
    /// For each folder in it that was met, whether it is a real one or absent.
    plain: HashMap<String, bool>,
    pub stamps: Stamps,
}

impl<'a> Reader<'a> {
    pub fn new(name: &'a str, folder: &'a Path) -> Self {
        Self { name, folder, plain: HashMap::new(), stamps: Stamps::default() }
    }

    fn is_below_plain_folders(&mut self, path: &str) -> Result<bool> {
        for above in steps(path).filter(|above| *above != path) {
            if !self.plain.contains_key(above) {
                let is_plain = metadata_of(&self.folder.join(above))?.is_none_or(|found| found.is_dir());
                self.plain.insert(above.to_owned(), is_plain);
            }
            if !self.plain[above] {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// An adopted folder may have its `SKILL.md` in lower case.
    fn file(&self, path: &str) -> PathBuf {
        let file = self.folder.join(path);
        let lower = self.folder.join("skill.md");
        if path == SKILL_FILE && !file.exists() && lower.is_file() { lower } else { file }
    }

    /// As an import would keep it, so that a byte order mark is no change.
    fn skill_file(&self, file: &Path) -> Result<Vec<u8>> {
        let bytes = fs_err::read(file)?;
        let repaired = skillyard_skill::read(&bytes, self.name).ok().and_then(|reading| reading.repaired);
        Ok(repaired.map_or(bytes, String::into_bytes))
    }

    /// Being manual-only is no change.
    fn without_policy(&self, path: &str) -> Option<String> {
        (path == POLICY_FILE).then(|| policy::original(&self.folder.join(path)))?
    }

    /// `expected` lends its execute bit where the system has none.
    pub fn find(&mut self, path: &str, expected: Option<&Blob>) -> Result<Found> {
        if !self.is_below_plain_folders(path)? {
            return Ok(Found::Other);
        }
        let file = self.file(path);
        let Some(metadata) = metadata_of(&file)? else { return Ok(Found::Absent) };
        if !metadata.is_file() {
            return Ok(Found::Other);
        }
        let executable = execute_bit(&metadata).unwrap_or(expected.is_some_and(|blob| blob.executable));
        if let Some(original) = self.without_policy(path) {
            let found = Blob { id: repo::hash(original.as_bytes())?, executable };
            let is_all_ours = original.is_empty() && expected != Some(&found);
            return Ok(if is_all_ours { Found::Absent } else { Found::File(found) });
        }
        if let Some((_, id)) = self.stamps.0.get(path).filter(|(known, _)| *known == stamp(&metadata)) {
            return Ok(Found::File(Blob { id: id.clone(), executable }));
        }
        let mut id = repo::hash_file(&file)?;
        let differs = expected.is_none_or(|blob| blob.id != id);
        if differs && path == SKILL_FILE && metadata.len() <= MAX_SKILL_FILE_BYTES {
            id = repo::hash(&self.skill_file(&file)?)?;
        }
        if is_settled(&metadata) {
            self.stamps.0.insert(path.to_owned(), (stamp(&metadata), id.clone()));
        }
        Ok(Found::File(Blob { id, executable }))
    }

    /// Puts a file into the repository as it is now, which may be newer than what was `found`.
    pub fn store(&self, repo: &Repo, path: &str, found: &Blob) -> Result<Blob> {
        if let Some(original) = self.without_policy(path) {
            return repo.write(original.as_bytes(), found.executable);
        }
        let file = self.file(path);
        let size = repo::within_limits([&file].into_iter())?[0].len();
        let is_skill_file = path == SKILL_FILE && size <= MAX_SKILL_FILE_BYTES;
        if is_skill_file {
            return repo.write(&self.skill_file(&file)?, found.executable);
        }
        Ok(Blob { id: repo.write_file(&file)?, executable: found.executable })
    }

    /// The files of `base` that differ, but for the `local` ones. None stands for one that is gone.
    pub fn changes(&mut self, base: &Listing, local: &BTreeSet<String>) -> Result<Changed> {
        let mut changed = Changed::new();
        for (path, blob) in base.iter().filter(|(path, _)| !local.contains(*path)) {
            match self.find(path, Some(blob))? {
                Found::File(found) if found != *blob => changed.insert(path.clone(), Some(found)),
                Found::Absent => changed.insert(path.clone(), None),
                _ => None,
            };
        }
        Ok(changed)
    }

    /// The same for a folder that has one of the builds in `base`. The paths are those in `base`.
    pub fn changes_to(&mut self, work: &Work, base: &Listing, local: &BTreeSet<String>) -> Result<Changed> {
        if work.build.is_none() {
            return self.changes(base, local);
        }
        let swaps = Swaps::of(base, work.build.as_deref());
        Ok(swaps.all(self.changes(&swaps.all(base.clone()), local)?))
    }
}

pub type Changed = BTreeMap<String, Option<Blob>>;

/// The files of its base that a folder treats as its own.
pub fn local_paths(library: &Library, name: &str, work: &Work) -> Result<BTreeSet<String>> {
    let marked = library.state.get::<MarkedLocal>(name)?.map(|marked| marked.files).unwrap_or_default();
    Ok(&marked | &work.spared)
}

/// A folder's files as the draft last took them in, unless the folder has had another base since.
fn taken_files(library: &Library, place: &Place, work: &Work) -> Result<Option<Listing>> {
    let taken = library.state.get::<Taken>(&place.key())?.filter(|taken| taken.base == work.base.tree);
    taken.map_or(Ok(None), |taken| unless_damaged(library.repo.listing(&taken.files)))
}

/// Whether the draft has taken in these very changes.
pub fn is_in_draft(library: &Library, place: &Place, work: &Work, changed: &Changed) -> Result<bool> {
    let files = taken_files(library, place, work)?;
    Ok(files.is_some_and(|files| changed.iter().all(|(path, blob)| files.get(path) == blob.as_ref())))
}

/// One working folder, as it is now.
pub struct Look {
    pub place: Place,
    pub work: Work,
    pub base: Listing,
    pub changed: Changed,
}

impl Look {
    /// None for a link, and for a folder that is not there: neither has changes.
    pub fn at(library: &Library, place: &Place) -> Result<Option<Self>> {
        let Some(work) = place.work.clone().filter(|_| place.is_there()) else { return Ok(None) };
        let base = library.repo.listing(&work.base.tree)?;
        let local = local_paths(library, &place.name, &work)?;
        let changed = Reader::new(&place.name, &place.path).changes_to(&work, &base, &local)?;
        Ok(Some(Self { place: place.clone(), work, base, changed }))
    }

    /// The files as they were when its changes were last taken into the draft, or else its base.
    pub fn not_in_draft_since(&self, library: &Library) -> Result<Listing> {
        Ok(taken_files(library, &self.place, &self.work)?.unwrap_or_else(|| self.base.clone()))
    }

    /// Its base with its changes, which are now in the repository.
    pub fn stored(&self, repo: &Repo) -> Result<Listing> {
        let reader = Reader::new(&self.place.name, &self.place.path);
        let mut files = self.base.clone();
        let swaps = Swaps::of(&self.base, self.work.build.as_deref());
        for (path, found) in &self.changed {
            match found {
                Some(found) => files.insert(path.clone(), reader.store(repo, swaps.path(path), found)?),
                None => files.remove(path),
            };
        }
        Ok(files)
    }
}

/// What a folder holds beside the files of `base`, in name order. A folder stands for all that is in it.
pub fn local_entries<'a>(folder: &'a Path, base: &'a Listing) -> impl Iterator<Item = Result<String>> + 'a {
    let parents: HashSet<_> = base.keys().flat_map(|path| steps(path).filter(move |it| it != path)).collect();
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut entries = walk.filter_entry(|it| !is_litter(it.file_name()) && !is_staging(it.file_name()));
    std::iter::from_fn(move || {
        loop {
            let entry = match entries.next()? {
                Ok(entry) => entry,
                Err(error) => return Some(Err(error.into())),
            };
            let path = with_slashes(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
            let kind = entry.file_type();
            if kind.is_file() && base.contains_key(&path) || kind.is_dir() && parents.contains(&*path) {
                continue;
            }
            if kind.is_dir() {
                entries.skip_current_dir();
            }
            if is_only_policy(folder, &path) {
                continue;
            }
            return Some(Ok(path));
        }
    })
}

/// Whether there is nothing at `path` but the policy that Skillyard made for a manual-only skill.
pub fn is_only_policy(folder: &Path, path: &str) -> bool {
    let file = || folder.join(POLICY_FILE);
    let has_no_other = || path == POLICY_FILE || children(&folder.join(path)) == [file()];
    is_within(POLICY_FILE, path)
        && has_no_other()
        && policy::original(&file()).is_some_and(|it| it.is_empty())
}

/// How a real folder with nothing local in it differs from a tree. None for any other, or if it cannot be read.
fn changes_without_local(
    repo: &Repo,
    name: &str,
    folder: &Path,
    tree: &str,
    build: Option<&str>,
) -> Option<Changed> {
    let files = as_built(repo.listing(tree).ok()?, build);
    if folder.is_symlink() || local_entries(folder, &files).next().is_some() {
        return None;
    }
    Reader::new(name, folder).changes(&files, &BTreeSet::new()).ok()
}

/// Whether git has all that is in a folder. One that cannot be read is not known to be so.
pub fn is_as_base(repo: &Repo, name: &str, folder: &Path, work: &Work) -> bool {
    changes_without_local(repo, name, folder, &work.base.tree, work.build.as_deref())
        .is_some_and(|changed| changed.is_empty())
        && repo.is_intact(&work.base.tree)
}

/// Whether a folder has nothing but files of this tree, though perhaps not all of them.
pub fn is_part_of(repo: &Repo, name: &str, folder: &Path, tree: &str) -> bool {
    changes_without_local(repo, name, folder, tree, None)
        .is_some_and(|changed| changed.values().all(Option::is_none))
        && repo.is_intact(tree)
}

/// The bytes of the files at or under `path`.
pub fn size_of(path: &Path) -> u64 {
    let entries = WalkDir::new(path).follow_root_links(false).into_iter().flatten();
    entries.filter(|it| it.file_type().is_file()).filter_map(|it| it.metadata().ok()).map(|it| it.len()).sum()
}

/// The working folder at a path that the user gave, or behind the link there.
pub fn working_folder_at(library: &Library, typed: &Path) -> Result<Option<Place>> {
    let path = library.config.absolute(typed);
    let in_place = path.parent().zip(path.file_name()).map(|(folder, name)| resolve(folder).join(name));
    let mut found = None;
    for path in in_place.into_iter().chain([resolve(&path)]) {
        let place = found.or(library.state.get::<Place>(&path_key(&path))?);
        found = match place {
            Some(Place { work: None, target: Some(target), .. }) => library.state.get(&path_key(&target))?,
            place => place,
        };
    }
    Ok(found.filter(|place: &Place| place.work.is_some()))
}

/// One working folder of a skill, or without a path all that can be read.
pub fn looks(library: &Library, name: &str, folder: Option<&Path>) -> Result<Vec<Look>> {
    let Some(typed) = folder else {
        let places = library.state.named::<Place>(name)?;
        return Ok(places.iter().filter_map(|place| Look::at(library, place).ok()?).collect());
    };
    let place = working_folder_at(library, typed)?.filter(|place| place.name == name);
    match place.map_or(Ok(None), |place| Look::at(library, &place))? {
        Some(look) => Ok(vec![look]),
        None => refuse!(
            Code::NotAWorkingFolder,
            "{path} is not one of the folders that {name} is installed in.",
            "`skillyard show {name}` lists its folders.",
            path = typed.display(),
            name = name
        ),
    }
}
