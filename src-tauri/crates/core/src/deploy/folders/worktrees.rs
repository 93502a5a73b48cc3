//! Git's worktrees of known projects get those projects' skills, for as long as git has them.

use super::{project_git, wanted};
use crate::Result;
use crate::library::Library;
use crate::library::noticing::fingerprint;
use crate::storage::files::children;
use crate::storage::state::{Project, Record, Worktree};
use crate::storage::steps::Step;
use crate::storage::user_git::{WorkTree, path_in};
use crate::storage::write_lock::WriteLock;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The project's folder in each linked worktree. Every write asks, so this reads git's files and starts no git.
fn of(project: &Path) -> Vec<PathBuf> {
    let Ok(Some(WorkTree { top, common, .. })) = WorkTree::around(project) else { return Vec::new() };
    let below = project.strip_prefix(top).unwrap_or(project);
    let mut paths = Vec::new();
    // Git writes the index last, so a worktree without one is still being checked out.
    for entry in children(&common.join("worktrees")).iter().filter(|entry| entry.join("index").exists()) {
        let dot_git = path_in(&entry.join("gitdir"), "").ok().flatten();
        paths.extend(dot_git.as_deref().and_then(Path::parent).map(|top| top.iter().chain(below).collect()));
    }
    paths.retain(|path: &PathBuf| path != project && path.to_str().is_some());
    paths
}

/// The worktrees that are new or whose manifest or lock has changed, and those that are gone.
fn differences(library: &Library) -> Result<(Vec<Worktree>, Vec<Worktree>)> {
    let mut known: BTreeMap<_, _> =
        library.state.all::<Worktree>()?.into_iter().map(|it| (it.path.clone(), it)).collect();
    let mut changed = Vec::new();
    let mut seen = BTreeSet::new();
    for Project { path: project, .. } in library.state.all()? {
        if !project.is_dir() && !known.contains_key(&project) {
            // Its drive may be away, with git's list on it.
            known.retain(|_, worktree| worktree.project != project);
        }
        for path in of(&project).into_iter().filter(|path| seen.insert(path.clone())) {
            let before = known.remove(&path);
            let now = Worktree { files: fingerprint(&path)?, project: project.clone(), path };
            if now.path.is_dir() && before.as_ref() != Some(&now) {
                changed.push(now);
            }
        }
    }
    Ok((changed, known.into_values().collect()))
}

pub fn have_changed(library: &Library) -> Result<bool> {
    let (changed, gone) = differences(library)?;
    Ok(!changed.is_empty() || !gone.is_empty())
}

/// Records what git has now, and leaves the folders to the pending steps.
pub fn notice(library: &Library, _: &WriteLock) -> Result<()> {
    let (changed, gone) = differences(library)?;
    if changed.is_empty() && gone.is_empty() {
        return Ok(());
    }
    let transaction = library.state.begin()?;
    let mut names = BTreeSet::new();
    for worktree in changed.iter().chain(&gone) {
        names.extend(wanted::names_in(library, &worktree.path)?);
        names.extend(wanted::names_in(library, &worktree.project)?);
    }
    changed.iter().try_for_each(|worktree| library.state.put_unlogged(worktree))?;
    for worktree in gone {
        library.state.delete_unlogged(&worktree)?;
        if !worktree.path.exists() {
            // A command that was run there made it a project of its own.
            library.state.set_json(Project::KIND, &worktree.key(), "", None)?;
            // The lines that are left exclude nothing that matters.
            let _ = project_git::forget_worktree(&worktree);
        }
    }
    library.state.add_pending(&Step::Relink { names })?;
    Ok(transaction.commit()?)
}
