//! Finds the skills in a source. Folders, archives and repositories all come through here, as a folder.

mod relatives;

pub use relatives::{referred_by, without_builds};

use super::upstream::lfs;
use super::whole::{self, SourceFolder};
use crate::Result;
use crate::api::{Code, Phase, Problem, Skipped};
use crate::config::paths::resolve;
use crate::library::drafts;
use crate::library::privacy::{Folder, Private, Screen, notices};
use crate::library::sources::{commit_key, succession};
use crate::storage::contents::is_markdown;
use crate::storage::files::{self, Walk, is_within};
use crate::storage::index::{Key, Summary};
use crate::storage::manifest;
use crate::storage::repo::Repo;
use crate::storage::state::{Mark, SkillRecord, Source};
use crate::write::Call;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use skillyard_fetch::{Fetched, Location};
use skillyard_skill::{MAX_SKILL_FILE_BYTES, Quotable, SKILL_FILE, link_name};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub const ROOT: &str = ".";

/// A skill that was read. Its files are in the repository, where nothing refers to them yet.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Candidate {
    pub name: String,
    /// Its folder or file in the source.
    pub path: String,
    pub tree: String,
    /// The tree of its folder as it is in the source, before it was made whole.
    pub as_written: String,
    /// The paths of the skills that it refers to.
    pub siblings: BTreeSet<String>,
    pub role: Role,
    pub has_builds: bool,
    pub plugin: Option<String>,
    pub nested: bool,
    pub warnings: Vec<Problem>,
    /// Made while its files were at hand, which saves reading them back.
    #[serde(skip)]
    summary: Option<Arc<Summary>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Own,
    /// It lies outside the part of the source that was asked for, and a skill in that part refers to it.
    Sibling,
    /// One agent's build, which another candidate holds too.
    Build,
}

impl Candidate {
    pub fn summary(&self) -> Option<(Key<'_>, &Summary)> {
        Some(((&self.tree, &self.name), self.summary.as_deref()?))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Scanned {
    pub source: Source,
    /// The part of the source that was read; empty for all of it.
    pub start: String,
    pub candidates: Vec<Candidate>,
    pub skipped: Vec<Skipped>,
    /// The skills that the source string itself asked for.
    pub asked_for: Vec<String>,
}

/// Why a file stays out of a skill, by the skill's name, its folder in the source, and the file's path in that.
type KeepsOut<'a> = &'a (dyn Fn(&Repo, &str, [&str; 2]) -> Option<Private> + Sync);

/// Where a skill may be.
#[derive(Clone, Copy)]
enum Spot<'a> {
    /// A folder, and the name of its skill file.
    Folder(&'a str, &'a str),
    /// A Markdown file; whether it must have a name and a description to count.
    Flat(&'a str, bool),
}

pub fn source_at(location: Location, commit: Option<String>) -> Source {
    let label = link_name(&location.label()).unwrap_or_default();
    let hash = Sha256::digest(location.address());
    let id = format!(
        "{}-{:02x}{:02x}{:02x}",
        label.chars().take(24).collect::<String>(),
        hash[0],
        hash[1],
        hash[2]
    );
    Source { id, location: Some(location), commit, project: None, elsewhere: None }
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Reads the skills at or under `start`, a path in what was fetched.
pub fn scan(call: &Call, fetched: &Fetched, start: &str) -> Result<Scanned> {
    let library = call.library();
    let source = source_at(fetched.location.clone(), fetched.commit.clone());
    let is_in_place = fetched.location == Location::Local { path: fetched.root.clone() };
    let local = is_in_place.then_some(source.id.as_str());
    let (mut candidates, mut skipped) = if fetched.root.is_file() {
        scan_single_file(call, &fetched.root, &fetched.root_name, local)?
    } else {
        scan_folder(call, &fetched.root, &fetched.root_name, start, local)?
    };
    if !start.is_empty() && fetched.root.is_dir() {
        relatives::add_siblings(call, fetched, local, &mut candidates)?;
    }
    for candidate in &mut candidates {
        let groups =
            fetched.groups.iter().filter(|(folder, _)| folder == ROOT || is_within(&candidate.path, folder));
        candidate.plugin = groups.max_by_key(|(folder, _)| folder.len()).map(|(_, plugin)| plugin.clone());
    }
    lfs::name_pointers(library, fetched, &mut candidates)?;
    skipped.extend(fetched.notes.iter().cloned().map(|(path, reason)| Skipped::new(path, reason)));
    if let Some((commit, time)) = fetched.commit.as_ref().zip(fetched.committed) {
        library.state.put_unlogged(&Mark { key: commit_key(commit), value: time.to_string() })?;
    }
    succession::note_tip(library, fetched)?;
    Ok(Scanned { source, start: start.to_owned(), candidates, skipped, asked_for: fetched.skills.clone() })
}

/// A `SKILL.md` brings its folder along if that is plainly the skill's, and not, say, Downloads.
fn scan_single_file(
    call: &Call,
    file: &Path,
    name: &str,
    local: Option<&str>,
) -> Result<(Vec<Candidate>, Vec<Skipped>)> {
    let library = call.library();
    let folder = file.parent().unwrap_or(file);
    let file_name = manifest::folder_name(file);
    if !is_markdown(&file_name) {
        return Ok(Default::default());
    }
    let source = SourceFolder { root: folder, root_name: name, avoid: &library.config.home, is_local: false };
    let mut found = match read(&library.repo, &source, &[], &|_, _, _| None, Spot::Flat(&file_name, false)) {
        Ok(found) => Vec::from_iter(found),
        Err(error) => {
            return Ok((Vec::new(), vec![Skipped::new(file_name, error.problem().reason())]));
        }
    };
    let folder_name = manifest::folder_name(folder);
    let is_skill_folder = found.iter().any(|skill| link_name(&folder_name).as_ref() == Some(&skill.name))
        || ["scripts", "references", "assets"].iter().any(|usual| folder.join(usual).is_dir());
    if file_name.eq_ignore_ascii_case(SKILL_FILE)
        && is_skill_folder
        && !folder.starts_with(library.config.scratch())
    {
        return scan_folder(call, folder, &folder_name, "", local);
    }
    found.iter_mut().for_each(|skill| skill.path = ROOT.to_owned());
    Ok((found, Vec::new()))
}

/// `local` is the id of the source, if this is a folder of the user's and no copy of what was fetched.
pub fn scan_folder(
    call: &Call,
    root: &Path,
    root_name: &str,
    start: &str,
    local: Option<&str>,
) -> Result<(Vec<Candidate>, Vec<Skipped>)> {
    let library = call.library();
    let root = resolve(root);
    let Walk { files, mut skipped } = files::walk(&root, start, &library.config.home);
    let screen =
        Screen::new(library, if local.is_some() { Folder::Local } else { Folder::Fetched }, &root, &files)?;
    let had = local.map_or(Ok(Vec::new()), |source| library.state.mentioning::<SkillRecord>(None, source))?;
    let keeps_out = |repo: &Repo, name: &str, [prefix, path]: [&str; 2]| {
        let private = screen.judge(name, prefix, path)?;
        // An update would else take the file from agents.
        let has_it = |tree| repo.id_at(tree, path).is_ok_and(|id| id.is_some());
        let mut trees =
            had.iter().filter(|entry| entry.name_upstream() == name).filter_map(SkillRecord::tree);
        (private == Private::Purged || !trees.any(has_it)).then_some(private)
    };
    let folders =
        files.iter().map(|path| split(path)).filter(|(_, file)| file.eq_ignore_ascii_case(SKILL_FILE));
    let mut spots: Vec<_> = folders.collect();
    // Capitals sort first, so SKILL.md wins over a skill.md beside it.
    spots.sort();
    spots.dedup_by_key(|(folder, _)| *folder);
    let spots: Vec<_> = spots.into_iter().map(|(folder, file)| Spot::Folder(folder, file)).collect();
    let source =
        SourceFolder { root: &root, root_name, avoid: &library.config.home, is_local: local.is_some() };
    let mut found = read_all(call, &source, &files, &keeps_out, &spots, &mut skipped)?;
    if found.is_empty() && !files.iter().any(|path| split(path).1 == SKILL_FILE) {
        let flat: Vec<_> = files
            .iter()
            .filter(|path| is_markdown(path))
            .map(|path| Spot::Flat(path, path != start))
            .collect();
        found = read_all(call, &source, &files, &keeps_out, &flat, &mut skipped)?;
    }

    let folders: HashSet<_> = found.iter().map(|skill| skill.path.clone()).collect();
    for skill in found.iter_mut().filter(|skill| skill.path != ROOT) {
        let mut parents = skill.path.match_indices('/').map(|(end, _)| &skill.path[..end]).chain([ROOT]);
        skill.nested = parents.any(|parent| folders.contains(parent));
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    for namesakes in found.chunk_by_mut(|a, b| a.name == b.name) {
        relatives::join_builds(&library.repo, namesakes)?;
    }
    relatives::keep_beside_builds(&library.repo, &mut found)?;
    // Of identical skills one stays: the plainest copy.
    let is_linked = |skill: &Candidate| resolve(&root.join(&skill.path)) != root.join(&skill.path);
    let plainness = |it: &Candidate| {
        // A source may keep a second set of builds further down, for its own installer.
        let depth_of_builds = if it.has_builds { it.path.matches('/').count() } else { usize::MAX };
        let is_lesser = (it.role == Role::Build, it.nested, depth_of_builds);
        (is_lesser, is_linked(it), it.path.starts_with('.'), it.path.clone())
    };
    found.chunk_by_mut(|a, b| a.name == b.name).for_each(|namesakes| namesakes.sort_by_cached_key(plainness));
    let mut seen = HashSet::new();
    found.retain(|skill| seen.insert((skill.name.clone(), skill.tree.clone())));
    Ok((found, skipped))
}

fn read_all(
    call: &Call,
    source: &SourceFolder,
    files: &[String],
    keeps_out: KeepsOut,
    spots: &[Spot],
    skipped: &mut Vec<Skipped>,
) -> Result<Vec<Candidate>> {
    let options = call.options;
    let done = AtomicU64::new(0);
    let results = call.library().repo.in_parallel(spots, |repo, &spot| {
        options.stop_if_cancelled()?;
        options.report(Phase::Reading, done.fetch_add(1, Ordering::Relaxed) + 1, Some(spots.len() as u64));
        Ok(read(repo, source, files, keeps_out, spot))
    })?;
    let mut found = Vec::new();
    for (spot, result) in spots.iter().zip(results) {
        match result {
            Ok(candidate) => found.extend(candidate),
            // The Library could not store it, as on a full disk. That is no fault of the skill's.
            Err(error) if error.problem().code == Code::Git => return Err(error),
            Err(error) => skipped.push(Skipped::new(spot.skill_file(), error.problem().reason())),
        }
    }
    Ok(found)
}

impl Spot<'_> {
    fn skill_file(&self) -> String {
        match *self {
            Self::Folder("", file) | Self::Flat(file, _) => file.to_owned(),
            Self::Folder(folder, file) => format!("{folder}/{file}"),
        }
    }
}

/// `None` if the file turns out to be an ordinary document.
fn read(
    repo: &Repo,
    source: &SourceFolder,
    all_files: &[String],
    keeps_out: KeepsOut,
    spot: Spot,
) -> Result<Option<Candidate>> {
    let (SourceFolder { root, root_name, .. }, skill_file) = (*source, spot.skill_file());
    let (path, fallback_name, mut files) = match spot {
        Spot::Folder(folder, _) => {
            let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
            let inside = all_files[all_files.partition_point(|path| *path < prefix)..].iter();
            let files = inside
                .map_while(|path| Some((path.strip_prefix(&prefix)?.to_owned(), root.join(path))))
                .collect();
            if folder.is_empty() { (ROOT, root_name, files) } else { (folder, split(folder).1, files) }
        }
        Spot::Flat(file, _) => {
            let stem = split(file).1.rsplit_once('.').map_or(file, |(stem, _)| stem);
            let name = if stem.eq_ignore_ascii_case("skill") { root_name } else { stem };
            (file, name, vec![(SKILL_FILE.to_owned(), root.join(file))])
        }
    };
    let is_in_doubt = matches!(spot, Spot::Flat(_, true));
    if fs_err::metadata(root.join(&skill_file))?.len() > MAX_SKILL_FILE_BYTES {
        if is_in_doubt {
            return Ok(None);
        }
        return Err(drafts::too_large().into());
    }
    // Read before anything is stored, so that a broken skill or a plain document costs nothing.
    let bytes = fs_err::read(root.join(&skill_file))?;
    let reading = match skillyard_skill::read(&bytes, fallback_name) {
        Err(_) if is_in_doubt && !String::from_utf8_lossy(&bytes).contains("\ndescription:") => {
            return Ok(None);
        }
        reading => reading?,
    };
    let skill = &reading.skill;
    let is_document = match spot {
        Spot::Folder(folder, file) => file != SKILL_FILE && !folder.is_empty() && !skill.has_header,
        Spot::Flat(..) => is_in_doubt && (skill.declared_name.is_none() || skill.description.is_empty()),
    };
    if is_document {
        return Ok(None);
    }
    let prefix = if path == ROOT { String::new() } else { format!("{path}/") };
    let judged =
        files.iter().map(|(file, _)| Some((file.clone(), keeps_out(repo, &skill.name, [&prefix, file])?)));
    let private: BTreeMap<_, _> = judged.flatten().collect();
    files.retain(|(file, _)| !private.contains_key(file));
    let mut contents = Vec::new();
    let mut listing = repo.write_files_with(files, |content| contents.push(content))?;
    repo.mend_as_read(&mut listing, &reading)?;
    let as_written = repo.write_tree(&listing)?;
    contents.retain(|(path, ..)| {
        listing.contains_key(path) && (path != SKILL_FILE || reading.repaired.is_none())
    });
    let is_private = |file: &str| keeps_out(repo, &skill.name, ["", file]).is_some();
    let completed = match spot {
        Spot::Folder(folder, _) => {
            whole::complete(repo, source, [folder, &skill.name], &is_private, &mut listing, &contents)?
        }
        Spot::Flat(..) => Default::default(),
    };
    let tree = if completed.has_changed { repo.write_tree(&listing)? } else { as_written.clone() };
    let is_as_read = !completed.has_changed
        && skill.name == fallback_name
        && contents.iter().any(|(path, stored, _)| path == SKILL_FILE && *stored == bytes);
    // A tree that is saved has its summary.
    let summary = (is_as_read && !repo.is_saved(&tree))
        .then(|| Summary::of(&skill.name, &contents, Some(reading.clone())).into());
    let repaired = |cause: &dyn Quotable| {
        problem!(Code::Repaired, "{cause} This was repaired in the Library's copy.", "", cause = cause)
    };
    let mut warnings: Vec<_> = reading
        .repairs
        .iter()
        .map(|it| Problem { code: it.kind.into(), ..repaired(&it.wording[0]) })
        .collect();
    if matches!(spot, Spot::Folder(_, file) if file != SKILL_FILE) {
        warnings.push(repaired(&phrase!(
            "The file's name is not SKILL.md in capitals, so agents miss the skill."
        )));
    }
    warnings.extend(reading.problems.into_iter().map(Problem::from));
    warnings.extend(files::unportable(&listing));
    let name = reading.skill.name;
    let mut warnings: Vec<_> = warnings
        .into_iter()
        .map(|it| Problem { fixable: false, ..it }.warning().about(&name).at(&skill_file))
        .collect();
    let hint = phrase!(
        "If the skill needs it, copy it into its working folder. If it is not a secret, allow it and update the skill."
    );
    warnings.extend(notices::left_out(&name, &private, hint).map(Problem::warning));
    warnings.extend(completed.problems.into_iter().map(|problem| problem.about(&name)));
    let path = path.to_owned();
    let siblings = completed.siblings;
    let role = Role::Own;
    Ok(Some(Candidate {
        path,
        tree,
        as_written,
        siblings,
        role,
        has_builds: false,
        summary,
        plugin: None,
        nested: false,
        warnings,
        name,
    }))
}
