//! Copies of skills inside a project, for teammates who could not fetch them.

use super::Locked;
use crate::files::{self, Staging, is_occupied, move_path, resolve};
use crate::state::Edit;
use crate::write::Report;
use crate::{Result, Yard, store};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub const FOLDER: &str = ".skillyard";

/// A tree id covers every byte, so git must neither convert nor leave out a file.
const GIT_FILES: [(&str, &str); 2] =
    [(".gitattributes", "skills/** -text\n"), (".gitignore", "!skills/**\n")];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Vendored {
    /// The tree id covers execute bits too, which a checkout on Windows does not have.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub executable: BTreeSet<String>,
}

impl Vendored {
    pub fn of(yard: &Yard, tree: &str) -> Result<Self> {
        let files = yard.repo.listing(tree)?.into_iter();
        Ok(Self { executable: files.filter(|(_, blob)| blob.executable).map(|(path, _)| path).collect() })
    }
}

pub fn folder(project: &Path, name: &str) -> PathBuf {
    project.join(FOLDER).join("skills").join(name)
}

/// Whether the project has a copy of exactly the locked version. If so, the repository has it now too.
pub fn is_intact(yard: &Yard, project: &Path, name: &str, locked: &Locked) -> Result<bool> {
    let folder = folder(project, name);
    let Some(vendored) = locked.vendored.as_ref().filter(|_| folder.is_dir() && resolve(&folder) == folder)
    else {
        return Ok(false);
    };
    let walk = files::walk(&folder, "", &yard.config.home);
    let mut listing =
        yard.repo.write_files(walk.files.into_iter().map(|it| (it.clone(), folder.join(it))).collect())?;
    listing.iter_mut().for_each(|(path, blob)| blob.executable = vendored.executable.contains(path));
    Ok(walk.skipped.is_empty()
        && !folder.join(".git").exists()
        && yard.repo.write_tree(&listing)? == locked.tree)
}

/// Whether writing another version there would replace something of the user's.
pub fn is_changed(yard: &Yard, project: &Path, name: &str, locked: &Locked) -> Result<bool> {
    Ok(is_occupied(&folder(project, name)) && !is_intact(yard, project, name, locked)?)
}

/// A cloned project could otherwise have copies written anywhere.
pub fn refuse_link(project: &Path) -> Result<()> {
    let skills = project.join(FOLDER).join("skills");
    if resolve(&skills) != skills {
        refuse!(
            "invalid_project",
            "{path} leads through a link.",
            "Make it a plain folder.",
            path = skills.display()
        );
    }
    Ok(())
}

/// Safe to repeat. A copy that was changed is never deleted.
pub fn update(
    yard: &Yard,
    project: &Path,
    name: &str,
    edit: &Edit<Locked>,
    report: &mut Report,
) -> Result<()> {
    let holds =
        |locked: &Option<Locked>| locked.as_ref().map_or(Ok(false), |it| is_intact(yard, project, name, it));
    let (top, folder) = (project.join(FOLDER), folder(project, name));
    let wanted = edit.after.as_ref().filter(|locked| locked.vendored.is_some());
    let was_vendored = edit.before.as_ref().is_some_and(|locked| locked.vendored.is_some());
    if holds(&edit.after)? || wanted.is_none() && !holds(&edit.before)? {
        // A run that was cut short may have got this far.
        if (wanted.is_some() || was_vendored) && refuse_link(project).is_ok() {
            Staging::beside(&top.join(name))?;
            remove_if_unused(&top)?;
        }
        return Ok(());
    }
    refuse_link(project)?;
    fs_err::create_dir_all(top.join("skills"))?;
    let staging = Staging::beside(&top.join(name))?;
    let staged = staging.inner("new")?;
    if let Some(wanted) = wanted {
        store::write_files(&yard.repo, &yard.repo.listing(&wanted.tree)?, &staged, true)?;
        for (file, text) in GIT_FILES.iter().filter(|(file, _)| !is_occupied(&top.join(file))) {
            files::rewrite_file(&top.join(file), text.as_bytes())?;
        }
    }
    if holds(&edit.before)? {
        files::rename(&folder, staging.inner("old")?)?;
    } else if is_occupied(&folder) {
        let backup = yard.config.backup_for(&folder);
        move_path(&folder, &backup)?;
        let (path, backup) = (folder.display(), backup.display());
        let moved = problem!(
            "moved_aside",
            "What was at {path} is now at {backup}.",
            "",
            path = path,
            backup = backup
        );
        report.warnings.push(moved.note().about(name));
    }
    if wanted.is_some() {
        files::rename(staged, folder)?;
    }
    staging.clear()?;
    remove_if_unused(&top)
}

fn remove_if_unused(top: &Path) -> Result<()> {
    let skills = top.join("skills");
    if files::children(&skills).is_empty() {
        if skills.is_dir() {
            fs_err::remove_dir(skills)?;
        }
        for (file, text) in GIT_FILES {
            if std::fs::read_to_string(top.join(file)).is_ok_and(|found| found.trim() == text.trim()) {
                fs_err::remove_file(top.join(file))?;
            }
        }
        // Anything else in it is the user's.
        let _ = std::fs::remove_dir(top);
    }
    Ok(())
}
