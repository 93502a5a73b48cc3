//! A project's git has the files of its vendored skills, and nothing else of its working folders.

use super::look::local_entries;
use super::scopes::Scopes;
use crate::agents::Roster;
use crate::config::paths::{resolve, with_slashes};
use crate::deploy::{pins, vendor};
use crate::library::Library;
use crate::storage::files::{self, Listing, rewrite_file};
use crate::storage::lockfile;
use crate::storage::state::{Adoption, LeftAlone, Place, Worktree, path_key};
use crate::storage::user_git::{WorkTree, change_index, git, is_in_git, release_own_lock, tracked_files};
use crate::{Config, Result};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

const GUARD: &str = "# Skillyard keeps these out of git";

/// Answers for many folders with one look at each agent's folder.
#[derive(Default)]
pub struct Tracked(HashMap<PathBuf, Vec<String>>);

impl Tracked {
    /// Whether a project's git has this folder, or its lock says that it is to.
    pub fn has(&mut self, library: &Library, scopes: &Scopes, place: &Place) -> bool {
        let (Some(project), Some(parent)) = (&place.scope, place.path.parent()) else { return false };
        let locked = lockfile::read(project).ok().and_then(|mut lock| lock.remove(&place.name));
        if locked
            .is_some_and(|locked| vendor::vendored_folders(&locked, scopes, project).contains(&place.path))
        {
            return true;
        }
        let list = || tracked_files(&library.config, project, parent);
        let files = self.0.entry(parent.to_owned()).or_insert_with(list);
        files.iter().any(|file| project.join(file).starts_with(&place.path))
    }
}

/// Whether git sees no change to the files that it tracks in a folder.
pub fn is_as_committed(config: &Config, project: &Path, folder: &Path) -> bool {
    let Ok(inside) = folder.strip_prefix(project).map(with_slashes) else { return false };
    git(config, project, &["--no-optional-locks", "diff", "--quiet", "HEAD", "--", &inside], &[]).is_ok()
}

/// Has git go on as if a tracked folder were there, as it does in a sparse checkout.
pub fn hide(config: &Config, place: &Place) -> Result<()> {
    let Some(project) = &place.scope else { return Ok(()) };
    update_index(config, project, "--skip-worktree", &tracked_files(config, project, &place.path))
}

/// Has git pass over the changes to a tracked file, or see them again.
pub fn overlook(config: &Config, project: &Path, file: &Path, is_on: bool) -> Result<()> {
    let option = if is_on { "--skip-worktree" } else { "--no-skip-worktree" };
    update_index(config, project, option, &tracked_files(config, project, file))
}

/// In the agents' folders that hold these places. Without a git that works there is nothing to hide or commit.
fn list_files(config: &Config, project: &Path, options: &[&str], places: &BTreeSet<PathBuf>) -> Vec<String> {
    let parents = places.iter().filter_map(|path| path.parent()?.strip_prefix(project).ok());
    let parents: BTreeSet<_> = parents.map(with_slashes).collect();
    if parents.is_empty() {
        return Vec::new();
    }
    let mut arguments = [&["ls-files", "-z"], options, &["--"]].concat();
    arguments.extend(parents.iter().map(String::as_str));
    git(config, project, &arguments, &[]).unwrap_or_default()
}

/// Ends [`hide`] for the folders that are back.
fn show_again(config: &Config, project: &Path, places: &BTreeSet<PathBuf>) -> Result<()> {
    let tagged = list_files(config, project, &["-t"], places);
    let is_back = |file: &&str| {
        project.join(file).ancestors().any(|it| places.contains(it) && it.is_dir() && !it.is_symlink())
    };
    let hidden = tagged.iter().filter_map(|line| line.strip_prefix("S ")).filter(is_back);
    update_index(config, project, "--no-skip-worktree", &Vec::from_iter(hidden.map(String::from)))
}

fn update_index(config: &Config, project: &Path, option: &str, files: &[String]) -> Result<()> {
    if !files.is_empty() {
        change_index(config, project, &["update-index", option, "-z", "--stdin"], files)?;
    }
    Ok(())
}

/// The folder stays, and the next commit no longer has it.
pub fn untrack(config: &Config, project: &Path, folder: &Path) -> Result<()> {
    update_index(config, project, "--force-remove", &tracked_files(config, project, folder))
}

/// Takes back an [`untrack`] that is not committed yet.
pub fn track_again(config: &Config, project: &Path, folder: &Path) {
    if let Ok(inside) = folder.strip_prefix(project)
        && is_in_git(project)
        && tracked_files(config, project, folder).is_empty()
    {
        // There may be no commit yet.
        let _ =
            change_index(config, project, &["reset", "--quiet", "HEAD", "--", &with_slashes(inside)], &[]);
    }
}

struct Vendored {
    /// As the lock has them.
    files: Listing,
    is_adopted: bool,
}

/// Those that are there.
fn vendored_folders(library: &Library, project: &Path) -> Result<BTreeMap<PathBuf, Vendored>> {
    let mut folders = BTreeMap::new();
    // A lock that cannot be read is reported elsewhere.
    for locked in lockfile::read(project).unwrap_or_default().into_values() {
        let Some(vendored) = locked.vendored else { continue };
        // The Library may lack the version that a pull has just brought.
        let files = library.repo.listing(&locked.tree).unwrap_or_default();
        for path in vendored.folders.iter().map(|folder| project.join(folder)) {
            if path.is_dir() && !path.is_symlink() {
                folders
                    .insert(resolve(&path), Vendored { files: files.clone(), is_adopted: vendored.adopted });
            }
        }
    }
    Ok(folders)
}

/// Writes a block of our own in `.git/info/exclude`, and has git take the vendored files that other rules ignore.
pub fn keep_in_step(library: &Library, project: &Path) -> Result<()> {
    let vendored = vendored_folders(library, project)?;
    let managed: BTreeSet<_> =
        library.state.places_in(project)?.into_iter().map(|place| place.path).collect();
    // Their local files must not start going into commits because Skillyard has let go of them.
    let left = library.state.all::<LeftAlone>()?.into_iter().filter(|it| it.was_managed);
    let left = left.filter(|it| it.scope.as_deref() == Some(project)).map(|it| it.path);
    let paths: BTreeSet<_> = managed.iter().cloned().chain(left).collect();
    let repository = WorkTree::around(project)?;
    let unguarded = paths.iter().filter(|path| !is_in_git(project) && !vendored.contains_key(*path));
    guard_before_git(library, project, &unguarded.cloned().collect())?;
    let Some(repository) = repository else { return Ok(()) };
    release_own_lock(&library.config, &repository)?;
    let WorkTree { top, common, .. } = repository;

    let mut lines = Vec::new();
    for path in &paths {
        let Some(folder) = path.strip_prefix(&top).ok().and_then(pattern) else { continue };
        let inside = |file: &String| Some(format!("{folder}{}", pattern(Path::new(file))?));
        match vendored.get(path) {
            None => lines.push(folder),
            // The project's git had it first, and goes on seeing every file that is added.
            Some(Vendored { is_adopted: true, .. }) => {}
            Some(Vendored { files, .. }) if managed.contains(path) => {
                lines.extend([format!("{folder}/**"), format!("!{folder}/**/")]);
                lines.extend(files.keys().filter_map(inside).map(|file| format!("!{file}")));
            }
            Some(Vendored { files, .. }) => {
                lines.extend(local_entries(path, files).filter_map(|it| inside(&it.ok()?)))
            }
        }
    }
    let for_pins = pins::kept_out_of_git(library, project)?;
    lines.extend(for_pins.iter().filter_map(|path| pattern(path.strip_prefix(&top).ok()?)));
    write_block(&common.join("info/exclude"), &block_of(project), &lines)?;
    show_again(&library.config, project, &paths)?;

    let mut own = BTreeSet::new();
    for (folder, Vendored { files, .. }) in
        vendored.iter().filter(|(path, it)| managed.contains(*path) && !it.is_adopted)
    {
        own.extend(
            files.keys().map(|file| folder.join(file)).chain([folder.with_file_name(".gitattributes")]),
        );
    }
    offer_to_git(&library.config, project, &own, &paths)
}

/// A project that is in no repository has no `info/exclude` yet, and its first commit must not take local files.
/// So until it has one, a `.gitignore` beside these folders names them, and itself.
fn guard_before_git(library: &Library, project: &Path, paths: &BTreeSet<PathBuf>) -> Result<()> {
    let adopted = library.state.mentioning::<Adoption>(None, &path_key(project))?;
    let is_ours = |path: &&PathBuf| adopted.iter().all(|adoption| !adoption.paths.contains(path));
    let roster = Roster::load(&library.config, &library.state)?;
    let folders: BTreeSet<_> =
        roster.agents.iter().filter_map(|agent| agent.folder_in(Some(project))).collect();
    for folder in folders.iter().filter(|folder| folder.is_dir() && resolve(folder) == **folder) {
        let inside = paths.iter().filter(is_ours).filter_map(|path| pattern(path.strip_prefix(folder).ok()?));
        let mut lines = Vec::from_iter(inside);
        let file = folder.join(".gitignore");
        let is_users = std::fs::read(&file).is_ok_and(|text| !text.starts_with(GUARD.as_bytes()));
        if !lines.is_empty() && !is_users {
            lines.push("/.gitignore".to_owned());
        }
        write_block(&file, GUARD, &lines)?;
        if !is_users && file.metadata().is_ok_and(|found| found.len() == 0) {
            files::remove_file(file)?;
        }
    }
    Ok(())
}

/// A skill's own `.gitignore` outranks all other rules, so only the index can overrule it.
fn offer_to_git(
    config: &Config,
    project: &Path,
    files: &BTreeSet<PathBuf>,
    places: &BTreeSet<PathBuf>,
) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    let mut ignored = list_files(config, project, &["--others", "--ignored", "--exclude-standard"], places);
    ignored.retain(|path| files.contains(&project.join(path)));
    if !ignored.is_empty() {
        let add = ["add", "--force", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"];
        change_index(config, project, &add, &ignored)?;
    }
    Ok(())
}

pub fn forget_worktree(worktree: &Worktree) -> Result<()> {
    let Some(WorkTree { common, .. }) = WorkTree::around(&worktree.project)? else { return Ok(()) };
    write_block(&common.join("info/exclude"), &block_of(&worktree.path), &[])
}

/// Worktrees and a monorepo's projects share `info/exclude`, so each has a block.
fn block_of(project: &Path) -> String {
    format!("# Skillyard's links in {project:?}")
}

fn write_block(path: &Path, begin: &str, patterns: &[String]) -> Result<()> {
    let end = "# End of Skillyard's links";
    let old = if path.exists() { fs_err::read(path)? } else { Vec::new() };
    let mut lines: Vec<&[u8]> = old.split_inclusive(|&byte| byte == b'\n').collect();
    let find =
        |lines: &[&[u8]], text: &str| lines.iter().position(|line| line.trim_ascii_end() == text.as_bytes());
    if let Some(first) = find(&lines, begin) {
        let last = first + find(&lines[first..], end).unwrap_or(0);
        lines.drain(first..=last);
    }
    let mut new = lines.concat();
    if !patterns.is_empty() {
        let gap = if new.last().is_some_and(|&byte| byte != b'\n') { "\n" } else { "" };
        new.extend(format!("{gap}{begin}\n{}\n{end}\n", patterns.join("\n")).bytes());
    }
    if new == old { Ok(()) } else { rewrite_file(path, &new) }
}

/// Matches exactly this path. `None` if a pattern cannot say it.
pub fn pattern(relative: &Path) -> Option<String> {
    let mut pattern = String::new();
    for part in relative {
        pattern.push('/');
        for c in part.to_str().filter(|part| !part.contains('\n'))?.chars() {
            pattern.extend(matches!(c, '*' | '?' | '[' | '\\').then_some('\\').into_iter().chain([c]));
        }
    }
    Some(pattern)
}

/// How git and a project's working folders disagree, as after a late `git init`.
pub enum Mismatch {
    /// Git would commit this folder or link, which is not vendored.
    NotExcluded(PathBuf),
    /// Git has this link, which leads nowhere in a clone.
    LinkCommitted(PathBuf),
    /// Git would leave out this file of a vendored skill.
    Ignored(PathBuf),
}

pub fn mismatch(library: &Library, project: &Path) -> Result<Option<Mismatch>> {
    let Ok(Some(repository)) = WorkTree::around(project) else { return Ok(None) };
    let places = library.state.places_in(project)?;
    let paths: BTreeSet<_> = places.iter().map(|place| place.path.clone()).collect();
    let tracked = list_files(&library.config, project, &[], &paths);
    let tracked: BTreeSet<_> = tracked.iter().map(|file| project.join(file)).collect();
    let vendored = vendored_folders(library, project)?;
    // What git would take or leave by its rules alone: each folder, or a vendored one's files.
    let untracked = |path: &PathBuf| -> Vec<_> {
        let entries = match vendored.get(path) {
            Some(it) => it.files.keys().map(|file| path.join(file)).filter(|file| file.exists()).collect(),
            None => vec![path.clone()],
        };
        entries.into_iter().filter(|it| it.starts_with(&repository.top) && !tracked.contains(it)).collect()
    };
    let untracked: Vec<_> = places.iter().map(|place| untracked(&place.path)).collect();
    let Some(ignored) = repository.ignored(&library.config, &Vec::from_iter(untracked.iter().flatten()))
    else {
        return Ok(None);
    };
    for (Place { path, work, .. }, untracked) in places.into_iter().zip(untracked) {
        if vendored.contains_key(&path) {
            if let Some(file) = untracked.into_iter().find(|file| ignored.contains(file)) {
                return Ok(Some(Mismatch::Ignored(file)));
            }
        } else if tracked.contains(&path) {
            let is_tracked = |file: &PathBuf| {
                tracked.contains(file) || !tracked_files(&library.config, &repository.top, file).is_empty()
            };
            let aim = files::aim_of(&path).filter(|_| work.is_none());
            if aim.is_some_and(|aim| !is_tracked(&aim.join(skillyard_skill::SKILL_FILE))) {
                return Ok(Some(Mismatch::LinkCommitted(path)));
            }
        } else if untracked.iter().any(|path| !ignored.contains(path)) {
            return Ok(Some(Mismatch::NotExcluded(path)));
        }
    }
    Ok(None)
}
