//! The folder that Claude Code is given with `--add-dir`.
//!
//! It lies in the project, since Claude Code asks at each start whether to trust a folder anywhere else, and by
//! default goes on without it.

use super::live;
use super::plan::Plan;
use crate::files::{children, is_litter, link_folder, move_path};
use crate::lock::vendor;
use crate::state::path_key;
use crate::write::Report;
use crate::{Config, Result, repo, store};
use std::fs::Metadata;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// In the run's own folder. It says where the scope is, for clearing up after a crash.
const POINTER: &str = "scope";

pub fn folder(plan: &Plan) -> Result<PathBuf> {
    // Two libraries may share a project, and each numbers its own runs.
    let library = repo::hash(path_key(&plan.yard.config.home).as_bytes())?;
    Ok(plan.project.join(vendor::FOLDER).join(format!("run-{}-{}", plan.id, &library[..6])))
}

pub fn write(plan: &Plan) -> Result<()> {
    let scope = folder(plan)?;
    fs_err::write(plan.own_folder().join(POINTER), path_key(&scope))?;
    let skills = scope.join(".claude").join("skills");
    fs_err::create_dir_all(&skills)?;
    write_untouched(&scope.join(".gitignore"), &b"*\n"[..])?;
    for skill in &plan.skills {
        match &skill.listed_as {
            Some(name) => mirror(&skill.folder, &skills.join(name))?,
            None => link_folder(&skill.folder, &skills.join(&skill.name))?,
        }
    }
    Ok(())
}

/// Its time tells it from a file that the agent wrote.
fn write_untouched(path: &Path, mut content: impl Read) -> io::Result<()> {
    let mut file = fs_err::File::create_new(path)?;
    io::copy(&mut content, &mut file)?;
    file.file().set_modified(store::untouched_time())
}

/// Claude Code skips a SKILL.md that it has met under another name, even a hidden one. So files are copied.
fn mirror(skill: &Path, to: &Path) -> Result<()> {
    fs_err::create_dir(to)?;
    for path in children(skill) {
        let place = to.join(path.file_name().unwrap_or_default());
        if path.is_dir() {
            link_folder(&path, &place)?;
        } else if path.is_file() {
            write_untouched(&place, fs_err::File::open(&path)?)?;
            fs_err::set_permissions(place, path.metadata()?.permissions())?;
        }
    }
    Ok(())
}

/// The agent may write there, and what it wrote goes to a backup.
pub fn remove(config: &Config, id: i64, report: &mut Report) -> Result<()> {
    let pointer = std::fs::read_to_string(live::folder(config, id).join(POINTER));
    let Some(scope) = pointer.ok().map(PathBuf::from).filter(|scope| scope.is_dir()) else { return Ok(()) };
    let is_agents =
        |found: Metadata| found.is_file() && found.modified().ok() != Some(store::untouched_time());
    let entries = WalkDir::new(&scope).into_iter().filter_entry(|entry| !is_litter(entry.file_name()));
    if entries.flatten().any(|entry| entry.metadata().is_ok_and(is_agents)) {
        let backup = config.backup_for(&scope);
        move_path(&scope, &backup)?;
        let message = "The agent left files in the folder of run {id}. They are now in {path}.";
        report
            .warnings
            .push(problem!("run_left_files", message, "", id = id, path = backup.display()).warning());
    } else {
        fs_err::remove_dir_all(&scope)?;
    }
    // It stays if it holds anything else.
    let _ = scope.parent().map(std::fs::remove_dir);
    Ok(())
}
