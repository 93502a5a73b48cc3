//! Keeps the folder that a run has added for Claude Code pointing at the right skills, and clears it away.

use super::live;
use crate::agents::claude;
use crate::api::{Code, Run, RunSkill};
use crate::deploy::folders::aside::{self, Aside};
use crate::deploy::folders::wanted::Target;
use crate::deploy::folders::{Staged, work_at};
use crate::library::{Library, drafts};
use crate::storage::backups;
use crate::storage::files::{self, children, is_litter, link_folder, move_path};
use crate::storage::state::{Place, VersionRef, Work};
use crate::storage::steps::Report;
use crate::{Config, Result};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use walkdir::WalkDir;

/// The project's folder of a skill, in its place or set aside. If it has none at this version, one is set aside
/// now, so that what the agent writes there stays with the skill.
pub fn files_of(library: &Library, project: &Path, name: &str, target: &Target) -> Result<PathBuf> {
    let Target::Version(version) = target else { return Ok(drafts::folder(library, name)) };
    let build = library.index.summary(&library.repo, &version.tree, name)?.builds.take(claude::FOLDER);
    let scope = Some(project.to_owned());
    let work = Work { build, ..work_at(library, name, version)? };
    let is_same = |other: &Work| other.base.tree == version.tree && other.build == work.build;
    let is_right = |place: &Place| place.work.as_ref().is_some_and(is_same);
    if let Some(place) =
        library.state.placed::<Place>(name, &scope)?.into_iter().find(|it| is_right(it) && it.is_there())
    {
        return Ok(place.path);
    }
    let waiting = aside::waiting_for(library, name, &scope, &work)?;
    if let Some(aside) = waiting.iter().find(|aside| is_same(&aside.work)) {
        return Ok(aside.folder());
    }
    let aside = Aside::new(&library.config, name, &scope, project, &work);
    aside.save()?;
    Staged::default().put(library, &work, &aside.folder())?;
    Ok(aside.folder())
}

/// In the run's own folder. It says where the scope is, for clearing up after a crash.
pub const POINTER: &str = "scope";

/// Points a run's links at where the skill's folder is now.
pub fn follow(library: &Library, run: &Run, skill: &RunSkill) -> Result<()> {
    let (Some(scope), Some(tree)) = (pointed_at(&library.config, run.id), skill.tree.clone()) else {
        return Ok(());
    };
    let version = Target::Version(VersionRef { label: skill.version.clone(), tree });
    let folder = files_of(library, &run.project, &skill.name, &version)?;
    let own = scope.join(claude::FOLDER).join("skills").join(skill.listed_as.as_ref().unwrap_or(&skill.name));
    let links = if own.is_symlink() {
        vec![(own, folder)]
    } else {
        children(&own)
            .into_iter()
            .map(|it| (it.clone(), folder.join(it.file_name().unwrap_or_default())))
            .collect()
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
pub fn untouched_time() -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(946_684_800)
}

/// The agent may write there, and what it wrote goes to a backup.
pub fn remove(config: &Config, id: i64, report: &mut Report) -> Result<()> {
    let Some(scope) = pointed_at(config, id) else { return Ok(()) };
    let is_agents = |found: Metadata| found.is_file() && found.modified().ok() != Some(untouched_time());
    let entries = WalkDir::new(&scope).into_iter().filter_entry(|entry| !is_litter(entry.file_name()));
    if entries.flatten().any(|entry| entry.metadata().is_ok_and(is_agents)) {
        let backup = backups::backup_for(config, &scope);
        move_path(&scope, &backup)?;
        let message = phrase!("The agent left files in the folder of run {id}. They are now in {path}.");
        report
            .warnings
            .push(problem!(Code::RunLeftFiles, message, "", id = id, path = backup.display()).warning());
    } else {
        fs_err::remove_dir_all(&scope)?;
    }
    // It stays if it holds anything else.
    let _ = scope.parent().map(std::fs::remove_dir);
    Ok(())
}
