//! Skills whose working folders are committed with a project, so that a clone has them with no Skillyard.

use crate::Result;
use crate::api::{self, Code, FixKind, Problem};
use crate::config::paths::{resolve, with_slashes};
use crate::deploy::folders::look::{self, Found, Reader};
use crate::deploy::folders::{self, Scopes, Staged, project_git};
use crate::library::Library;
use crate::library::notices::syncable;
use crate::library::privacy::{Folder, Screen};
use crate::storage::files::{self, Blob, Listing, is_occupied};
use crate::storage::lockfile::{Locked, Provider, Vendored};
use crate::storage::repo;
use crate::storage::state::{Adoption, Edit, Place, Placement, path_key};
use crate::storage::user_git::{self, WorkTree};
use std::path::{Path, PathBuf};

/// Skillyard's own folder in a project.
pub const FOLDER: &str = ".skillyard";

/// Between them, these reach nearly every agent.
const AGENT_FOLDERS: [&str; 2] = [".claude/skills", ".agents/skills"];

/// In `folders`, or without any in the usual ones.
pub fn describe(library: &Library, name: &str, tree: &str, mut folders: Vec<String>) -> Result<Vendored> {
    if folders.is_empty() {
        folders = AGENT_FOLDERS.map(|folder| format!("{folder}/{name}")).into();
    }
    let files = library.repo.listing(tree)?.into_iter();
    let executable = files.filter(|(_, blob)| blob.executable).map(|(path, _)| path).collect();
    Ok(Vendored { executable, folders, adopted: false })
}

/// A lock comes from other people, so only paths in an agent's folder inside the project count.
pub fn vendored_folders(locked: &Locked, scopes: &Scopes, project: &Path) -> Vec<PathBuf> {
    let is_agents = |path: &PathBuf| {
        let mut folders = scopes.roster.agents.iter().flat_map(|agent| agent.own_folders(Some(project)));
        folders.any(|folder| path.parent().is_some_and(|parent| parent.starts_with(folder)))
    };
    let named = locked.vendored.iter().flat_map(|it| &it.folders).map(|folder| project.join(folder));
    let mut folders: Vec<_> = named.filter(is_agents).map(|path| scopes.resolve_parent(&path)).collect();
    folders.retain(|path| path.starts_with(project));
    folders.dedup();
    folders
}

/// Where the project has its files.
pub fn copies(locked: &Locked, project: &Path, name: &str) -> Vec<PathBuf> {
    match &locked.vendored {
        None => Vec::new(),
        Some(vendored) if vendored.folders.is_empty() => vec![hidden_copy(project, name)],
        Some(vendored) => vendored.folders.iter().map(|folder| project.join(folder)).collect(),
    }
}

fn hidden_copy(project: &Path, name: &str) -> PathBuf {
    project.join(FOLDER).join("skills").join(name)
}

/// A cloned project could otherwise have files written anywhere.
pub fn refuse_link_out(project: &Path) -> Result<()> {
    let folders = AGENT_FOLDERS.map(|folder| project.join(folder));
    if let Some(path) = folders.iter().find(|folder| !resolve(folder).starts_with(project)) {
        let message = phrase!("{path} leads out of the project through a link.");
        refuse!(Code::InvalidProject, message, "Make it a plain folder.", path = path.display());
    }
    Ok(())
}

/// Whether the project has a copy of exactly the locked version. If so, the repository has it now too.
pub fn is_intact(library: &Library, project: &Path, name: &str, locked: &Locked) -> Result<bool> {
    for folder in copies(locked, project, name) {
        if is_intact_at(library, project, name, locked, &folder)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A lock names no files, so they are taken to be those that git tracks, or else all. Local files are not stored.
fn is_intact_at(
    library: &Library,
    project: &Path,
    name: &str,
    locked: &Locked,
    folder: &Path,
) -> Result<bool> {
    let folder = resolve(folder);
    let Some(vendored) = locked.vendored.as_ref().filter(|_| folder.is_dir() && folder.starts_with(project))
    else {
        return Ok(false);
    };
    let all = files::walk(&folder, "", &library.config.home).files;
    let private = Screen::new(library, Folder::Working, &folder, &all)?.private_files(name, |_| true);
    let public = all.iter().filter(|path| !private.contains_key(*path)).cloned().collect();
    let mut reader = Reader::new(name, &folder);
    for paths in [user_git::tracked_files(&library.config, &folder, &folder), public, all] {
        let mut listing = Listing::new();
        for path in paths {
            if let Found::File(blob) = reader.find(&path, None)? {
                let executable = vendored.executable.contains(&path);
                listing.insert(path, Blob { executable, ..blob });
            }
        }
        if repo::hash_tree(&listing)? == locked.tree {
            for (path, blob) in &mut listing {
                *blob = reader.store(&library.repo, path, blob)?;
            }
            return Ok(library.repo.write_tree(&listing)? == locked.tree);
        }
    }
    Ok(false)
}

/// Whether the project's latest commit has the locked version, whatever its work tree has. If so, the repository
/// has it now too.
pub fn take_from_git(library: &Library, project: &Path, name: &str, locked: &Locked) -> Result<bool> {
    let Some(repository) = WorkTree::around(project)? else { return Ok(false) };
    for folder in copies(locked, project, name) {
        if repository.copy_committed(&library.config, &folder, &locked.tree, &library.repo)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The working folders that git is to stop tracking after this edit to a lock.
pub fn unvendored(
    library: &Library,
    project: &Path,
    name: &str,
    edit: &Edit<Locked>,
) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for folder in only_in(&edit.before, &edit.after) {
        let path = resolve(&project.join(folder));
        // One that is no longer managed stays as the user has it.
        let is_managed = library.state.get::<Place>(&path_key(&path))?.is_some() || !is_occupied(&path);
        paths.extend((is_managed && !is_adopted(library, project, name)?).then_some(path));
    }
    Ok(paths)
}

/// Git had such a folder before Skillyard did, so an edit to the manifest by hand does not take it out.
fn is_adopted(library: &Library, project: &Path, name: &str) -> Result<bool> {
    Ok(library.state.get::<Adoption>(&Placement::key_of(name, &Some(project.to_owned())))?.is_some())
}

/// The folders that one entry has vendored and the other has not.
fn only_in<'a>(one: &'a Option<Locked>, other: &'a Option<Locked>) -> impl Iterator<Item = &'a String> {
    let folders =
        |locked: &'a Option<Locked>| locked.iter().flat_map(|it| &it.vendored).flat_map(|it| &it.folders);
    folders(one).filter(move |folder| !folders(other).any(|it| it == *folder))
}

/// Sees to what goes with an edit to a lock, but for the working folders themselves. Safe to repeat.
pub fn update(library: &Library, project: &Path, name: &str, edit: &Edit<Locked>) -> Result<()> {
    let is_out_of_sight = |locked: &&Locked| locked.is_vendored_out_of_sight();
    match (edit.before.iter().find(is_out_of_sight), edit.after.iter().find(is_out_of_sight)) {
        (Some(before), None) => remove_hidden_copy(library, project, name, before)?,
        // An undo has brought back a lock of the first release.
        (_, Some(after)) => restore_hidden_copy(library, project, name, edit.before.as_ref(), after)?,
        (None, None) => {}
    }
    for path in unvendored(library, project, name, edit)? {
        project_git::untrack(&library.config, project, &path)?;
    }
    for folder in only_in(&edit.after, &edit.before) {
        let path = project.join(folder);
        // Adopting what git has already changes nothing.
        if !is_adopted(library, project, name)?
            || user_git::tracked_files(&library.config, project, &path).is_empty()
        {
            project_git::track_again(&library.config, project, &path);
            keep_line_ends(project, folder, true)?;
        }
    }
    only_in(&edit.before, &edit.after).try_for_each(|folder| keep_line_ends(project, folder, false))
}

/// A tree id covers every byte, so git must convert none. The rule lies beside the folder, and is committed too.
fn keep_line_ends(project: &Path, folder: &str, on: bool) -> Result<()> {
    let folder = project.join(folder);
    let file = folder.with_file_name(".gitattributes");
    let Some(pattern) = folder.file_name().and_then(|name| project_git::pattern(name.as_ref())) else {
        return Ok(());
    };
    if !resolve(&file).starts_with(project) || !on && !file.exists() {
        return Ok(());
    }
    let rule = format!("{}/** -text\n", pattern.replace(' ', "[[:space:]]"));
    let old = if file.exists() { files::read_settings(&file)? } else { Vec::new() };
    let is_other = |line: &&[u8]| line.trim_ascii_end() != rule.trim_end().as_bytes();
    let mut new: Vec<u8> =
        old.split_inclusive(|&byte| byte == b'\n').filter(is_other).flatten().copied().collect();
    if on {
        new.extend(new.last().is_some_and(|&byte| byte != b'\n').then_some(b'\n'));
        new.extend(rule.bytes());
    }
    if new.is_empty() { Ok(files::remove_file(file)?) } else { files::rewrite_file(&file, &new) }
}

/// What the first release wrote beside its copies.
const GIT_FILES: [(&str, &str); 2] =
    [(".gitattributes", "skills/** -text\n"), (".gitignore", "!skills/**\n")];

/// One that was changed, or holds anything more, stays.
fn remove_hidden_copy(library: &Library, project: &Path, name: &str, locked: &Locked) -> Result<()> {
    let top = project.join(FOLDER);
    let folder = hidden_copy(project, name);
    if resolve(&folder) != folder {
        return Ok(());
    }
    let has_more = |files: Listing| look::local_entries(&folder, &files).next().is_some();
    if !is_occupied(&folder)
        || is_intact(library, project, name, locked)? && !has_more(library.repo.listing(&locked.tree)?)
    {
        files::discard(&folder)?;
    }
    if files::children(&top.join("skills")).is_empty() {
        for (file, text) in GIT_FILES {
            if std::fs::read_to_string(top.join(file)).is_ok_and(|found| found.trim() == text.trim()) {
                files::remove_file(top.join(file))?;
            }
        }
        let _ = std::fs::remove_dir(top.join("skills"));
        // Anything else in it is the user's.
        let _ = std::fs::remove_dir(top);
    }
    Ok(())
}

fn restore_hidden_copy(
    library: &Library,
    project: &Path,
    name: &str,
    before: Option<&Locked>,
    after: &Locked,
) -> Result<()> {
    if let Some(before) = before.filter(|it| it.is_vendored_out_of_sight() && it.tree != after.tree) {
        remove_hidden_copy(library, project, name, before)?;
    }
    let folder = hidden_copy(project, name);
    if !is_occupied(&folder) && resolve(&folder) == folder {
        Staged::default().put(library, &folders::work_at(library, name, &after.head())?, &folder)?;
    }
    for (file, text) in GIT_FILES {
        let path = project.join(FOLDER).join(file);
        if !is_occupied(&path) && resolve(&path) == path {
            files::rewrite_file(&path, text.as_bytes())?;
        }
    }
    Ok(())
}

/// How a lock names a folder of the project.
pub fn relative(project: &Path, folder: &Path) -> Option<String> {
    folder.strip_prefix(project).ok().map(with_slashes)
}

pub fn vendoring(project: &Path, name: &str) -> api::VendorSkills {
    api::VendorSkills { project: project.to_owned(), skills: vec![name.to_owned()], off: false }
}

pub fn vendored_changed(project: &Path, name: &str, locked: &Locked) -> Problem {
    let path = copies(locked, project, name).into_iter().next().unwrap_or_default();
    let message = phrase!("The project's copy of {name} at {path} is not the locked version.");
    let hint =
        phrase!("Restore it from git. To keep the changes, make them in the skill's draft and publish.");
    problem!(Code::FilesChanged, message, hint, name = name, path = path.display()).about(name).at(path)
}

/// For a locked version that the Library lacks.
pub fn lacking(library: &Library, project: &Path, name: &str, locked: &Locked) -> Result<Problem> {
    let fault = |code, message, hint| {
        problem!(code, message, hint, name = name, version = locked.version).about(name)
    };
    if locked.vendored.is_some() {
        let message = phrase!(
            "The project has a copy of version {version} of {name}, which is not installed here yet."
        );
        return Ok(syncable(fault(Code::NotInstalled, message, phrase!("Sync the project.")), project));
    }
    if let Some(source) = locked.source.address(project) {
        let message = phrase!("Version {version} of {name} is not installed. It comes from {source}.");
        let version = &locked.version;
        let problem = problem!(
            Code::NotInstalled,
            message,
            "Sync the project.",
            name = name,
            version = version,
            source = source
        );
        return Ok(syncable(problem.about(name), project));
    }
    let problem = match locked.source {
        Provider::Builtin => fault(
            Code::VersionUnavailable,
            phrase!("Version {version} of {name} is built into another release of Skillyard."),
            phrase!("Use that release, or ask whoever has it to commit a copy with the project."),
        ),
        _ => fault(
            Code::VersionUnavailable,
            phrase!("Version {version} of {name} exists only on the machine where it was locked."),
            phrase!("Ask whoever added it to run `skillyard project vendor {name}`, and to commit that."),
        ),
    };
    let update = api::UpdateProject { project: project.to_owned(), skills: vec![name.to_owned()] };
    let has_namesake = library.active_skill(name)?.is_some_and(|holder| holder.head.is_some());
    Ok(if has_namesake && !locked.pinned {
        problem.with_fix(FixKind::UpdateProject, update)
    } else {
        problem
    })
}
