//! The folder that Claude Code is given with `--add-dir`.
//!
//! It lies in the project, since Claude Code asks at each start whether to trust a folder anywhere else, and by
//! default goes on without it.

use super::live;
use super::plan::Plan;
use crate::api::{Run, RunSkill};
use crate::files::{self, children, is_litter, link_folder, move_path};
use crate::folders::aside::{self, Aside};
use crate::folders::{Staged, Target, work_at};
use crate::lock::vendor;
use crate::state::{Head, Place, Work, path_key};
use crate::write::Report;
use crate::{Config, Result, Yard, repo};
use skillyard_skill::SKILL_FILE;
use std::fs::Metadata;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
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
        let folder = files_of(plan.yard, &plan.project, &skill.name, &skill.target)?;
        match &skill.listed_as {
            Some(name) => mirror(&folder, &skills.join(name))?,
            None => link_folder(&folder, &skills.join(&skill.name))?,
        }
    }
    Ok(())
}

/// The project's folder of a skill, in its place or set aside. If it has none at this version, one is set aside
/// now, so that what the agent writes there stays with the skill.
fn files_of(yard: &Yard, project: &Path, name: &str, target: &Target) -> Result<PathBuf> {
    let Target::Version(version) = target else { return Ok(yard.config.draft(name)) };
    let build = yard.index.card(&yard.repo, &version.tree, name)?.builds.take(".claude");
    let (scope, work) = (Some(project.to_owned()), Work { build, ..work_at(yard, name, version)? });
    let is_same = |other: &Work| other.base.tree == version.tree && other.build == work.build;
    let is_right = |place: &Place| place.work.as_ref().is_some_and(is_same);
    if let Some(place) =
        yard.state.placed::<Place>(name, &scope)?.into_iter().find(|it| is_right(it) && it.is_there())
    {
        return Ok(place.path);
    }
    let waiting = aside::waiting_for(yard, name, &scope, &work)?;
    if let Some(aside) = waiting.iter().find(|aside| is_same(&aside.work)) {
        return Ok(aside.folder());
    }
    let aside = Aside::new(&yard.config, name, &scope, project, &work);
    aside.save()?;
    Staged::default().put(yard, &work, &aside.folder())?;
    Ok(aside.folder())
}

/// Points a run's links at where the skill's folder is now.
pub fn follow(yard: &Yard, run: &Run, skill: &RunSkill) -> Result<()> {
    let (Some(scope), Some(tree)) = (pointed_at(&yard.config, run.id), skill.tree.clone()) else {
        return Ok(());
    };
    let version = Target::Version(Head { label: skill.version.clone(), tree });
    let folder = files_of(yard, &run.project, &skill.name, &version)?;
    let own = scope.join(".claude").join("skills").join(skill.listed_as.as_ref().unwrap_or(&skill.name));
    let links = match own.is_symlink() {
        true => vec![(own, folder)],
        false => children(&own)
            .into_iter()
            .map(|it| (it.clone(), folder.join(it.file_name().unwrap_or_default())))
            .collect(),
    };
    for (link, target) in links
        .into_iter()
        .filter(|(link, target)| link.is_symlink() && files::aim_of(link).as_ref() != Some(target))
    {
        files::remove_link(&link)?;
        link_folder(&target, &link)?;
    }
    Ok(())
}

fn pointed_at(config: &Config, id: i64) -> Option<PathBuf> {
    let pointer = std::fs::read_to_string(live::folder(config, id).join(POINTER));
    pointer.ok().map(PathBuf::from).filter(|scope| scope.is_dir())
}

/// The start of 2000.
fn untouched_time() -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(946_684_800)
}

/// Its time tells it from a file that the agent wrote.
fn write_untouched(path: &Path, mut content: impl Read) -> io::Result<()> {
    let mut file = fs_err::File::create_new(path)?;
    io::copy(&mut content, &mut file)?;
    file.file().set_modified(untouched_time())
}

/// Claude Code skips a SKILL.md that it has met under another name, even a hidden one, so that is copied.
/// On Windows all files are, since a link to one needs a privilege.
fn mirror(skill: &Path, to: &Path) -> Result<()> {
    fs_err::create_dir(to)?;
    for path in children(skill) {
        let place = to.join(path.file_name().unwrap_or_default());
        if path.is_dir() || cfg!(unix) && !path.ends_with(SKILL_FILE) {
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
    let Some(scope) = pointed_at(config, id) else { return Ok(()) };
    let is_agents = |found: Metadata| found.is_file() && found.modified().ok() != Some(untouched_time());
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
