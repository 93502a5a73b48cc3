//! Makes the disk match a plan.

use super::aside::{self, Aside};
use super::checkout::{Checkout, NewFiles, checkout_of, files_of, prepare_all};
use super::plan::{Action, Plan, Stuck, Task};
use super::scopes::Scopes;
use super::staged::Staged;
use super::{builds, codex, notices, project_git, trial};
use crate::Result;
use crate::api::{Code, Problem};
use crate::deploy::{manual, pins};
use crate::library::Library;
use crate::storage::files::{
    self, Staging, create_parent, is_occupied, link_relative, remove_link, times, wsl,
};
use crate::storage::state::{Place, Placement, Record, Scope, VersionRef, Work, path_key};
use crate::storage::steps::{Report, Step};
use crate::storage::write_lock::WriteLock;
use skillyard_skill::SKILL_FILE;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// Brings the folders of these skills up to date. Safe to repeat; a place that fails blocks no other.
/// The `unwritten` projects keep theirs: their files still name what the Library may no longer have.
pub fn reconcile(
    library: &Library,
    lock: &WriteLock,
    names: &BTreeSet<String>,
    unwritten: &[&Path],
    staged: &Staged,
    report: &mut Report,
) -> Result<()> {
    let transaction = library.state.begin()?;
    let scopes = Scopes::load(library)?;
    let mut plan = Plan::new(library, &scopes, names)?;
    let is_written = |scope: &Scope| scope.as_deref().is_none_or(|project| !unwritten.contains(&project));
    plan.tasks.retain(|task| is_written(&task.place.scope));
    plan.placements.retain(|placement| is_written(&placement.scope));

    let (failed, set_aside) = Default::default();
    let leaving = plan.tasks.iter().filter(|task| matches!(task.action, Action::TakeAway { .. }));
    let noted = aside::note_ahead(library, leaving.map(|task| &task.place));
    let due = plan.tasks.iter().filter_map(|Task { action, place, .. }| match action {
        Action::Checkout { to } => Some((place, to)),
        _ => None,
    });
    let prepared = prepare_all(library, due);
    let mut worker = Worker { library, lock, staged, report, failed, set_aside, noted, prepared };
    for task in &plan.tasks {
        match worker.perform(task) {
            Ok(()) => worker.report.warnings.extend(make_scripts_run(library, task)),
            Err(error) if error.is_damage() => return Err(error),
            Err(error) => worker.report.failures.push(notices::failed(task, &error)),
        }
    }
    for (place, aside) in worker.set_aside.iter().filter(|(_, aside)| aside.is_there()) {
        worker.report.warnings.push(notices::set_aside(place, &aside.folder()));
    }
    report.failures.extend(notices::all_away(&scopes, &plan.away).into_iter().map(|(_, problem)| problem));
    for placement in &plan.placements {
        if library.state.get::<Placement>(&placement.key())?.as_ref() != Some(placement) {
            library.state.put_unlogged(placement)?;
        }
    }
    // Before the commit, since a repeat would no longer know which projects changed.
    for project in projects_to_exclude(&scopes, &plan) {
        if project_git::keep_in_step(library, project).is_err() {
            // As a step of its own, it is reported and tried again.
            library.state.add_pending(&Step::Exclude { project: project.to_owned() })?;
        }
    }
    remove_empty_agent_folders(&scopes, &plan);
    transaction.commit()?;

    manual::keep_in_step(library, lock, &scopes, names, report)?;
    pins::keep_in_step(library, lock, &scopes, names, report)?;
    codex::keep_in_step(library, lock, &scopes, names, report)?;
    scopes.runs.follow_folders(library, names)?;
    if !library.config.aside().exists() {
        return Ok(());
    }
    for name in names {
        trial::lend_local_files(library, name)?;
        aside::tidy(library, name, |aside| scopes.runs.uses(name, &aside.scope))?;
    }
    Ok(())
}

/// Only a folder inside WSL needs this. Returns a warning if it fails.
fn make_scripts_run(library: &Library, Task { action, place, .. }: &Task) -> Option<Problem> {
    let work = match action {
        Action::Checkout { to } => Some(to),
        Action::Bring { .. } => place.work.as_ref(),
        _ => None,
    };
    let (work, inside) = work.zip(wsl::inside(&place.path))?;
    let done = files_of(&library.repo, work).and_then(|files| Ok(wsl::mark_executable(inside, &files)?));
    done.err().map(|error| {
        let message = phrase!("The scripts in {path} could not be made executable. {cause}");
        let hint = phrase!("Run `chmod +x` on them inside WSL.");
        problem!(Code::Io, message, hint, path = place.path.display(), cause = error.problem().cause())
            .warning()
    })
}

fn projects_to_exclude<'a>(scopes: &Scopes, plan: &'a Plan) -> BTreeSet<&'a Path> {
    let project_of = |Task { action, place, .. }: &'a Task| {
        let project = place.scope.as_deref()?;
        let locked = scopes.manifest(project).and_then(|manifest| manifest.locked(&place.name));
        let is_vendored = locked.is_some_and(|locked| locked.vendored.is_some());
        (is_vendored || !matches!(action, Action::Checkout { .. })).then_some(project)
    };
    plan.tasks.iter().filter_map(project_of).collect()
}

/// Not while the project has skills: Claude Code does not notice a folder that is made after its start.
fn remove_empty_agent_folders(scopes: &Scopes, plan: &Plan) {
    for Task { place, .. } in &plan.tasks {
        if let Some(project) = &place.scope
            && scopes.manifest(project).is_none_or(|manifest| manifest.skills.is_empty())
        {
            // One that stays does no harm.
            let _ = files::remove_empty_parents(&place.path, project);
        }
    }
}

struct Worker<'a> {
    library: &'a Library,
    lock: &'a WriteLock,
    staged: &'a Staged,
    report: &'a mut Report,
    failed: Vec<Failed>,
    set_aside: Vec<(Place, Aside)>,
    /// By the path of each folder that is to be taken away.
    noted: HashMap<PathBuf, Aside>,
    /// By the path of each folder that is to get another version.
    prepared: HashMap<PathBuf, (Checkout, NewFiles)>,
}

/// A working folder that could not be made or taken away.
struct Failed {
    place: Place,
    /// The folder that was made in its stead.
    stand_in: Option<PathBuf>,
}

impl Worker<'_> {
    fn perform(&mut self, Task { action, place, .. }: &Task) -> Result<()> {
        let state = &self.library.state;
        let is_of_scope = |it: &&Failed| it.place.name == place.name && it.place.scope == place.scope;
        let is_hindered = self.failed.iter().any(|it| is_of_scope(&it));
        let done = match action {
            // What is there still works, and its replacement would lack the local files.
            Action::Bring { .. } | Action::Link if is_hindered && place.path.exists() => return Ok(()),
            Action::TakeAway { hide } => self.take_away(place, *hide),
            Action::Discard { hide } => {
                if *hide {
                    project_git::hide(&self.library.config, place)?;
                }
                files::discard(&place.path).map_err(Into::into)
            }
            Action::Bring { from_anywhere } => self.bring(place, *from_anywhere),
            Action::Checkout { to } => return self.checkout(place, to),
            Action::Link => return self.link(place),
            Action::Unlink => {
                unlink(&place.path)?;
                return state.delete_unlogged(place);
            }
            Action::Record => {
                // A run that was cut short got this far, and may have left something beside it.
                Staging::beside(&place.path)?;
                Staging::beside(&place.path.join(SKILL_FILE))?;
                return state.put_unlogged(place);
            }
            Action::Forget => return state.delete_unlogged(place),
        };
        if done.is_err() {
            self.failed.push(Failed { place: place.clone(), stand_in: None });
        }
        done
    }

    fn take_away(&mut self, place: &Place, hide: bool) -> Result<()> {
        let Some(work) = &place.work else { return Ok(()) };
        if hide {
            project_git::hide(&self.library.config, place)?;
        }
        let aside = aside::take_away(self.library, place, work, self.noted.remove(&place.path))?;
        self.set_aside.extend(aside.map(|aside| (place.clone(), aside)));
        self.library.index.forget_look(&place.path)?;
        self.library.state.delete_unlogged(place)
    }

    fn bring(&mut self, place: &Place, from_anywhere: bool) -> Result<()> {
        let library = self.library;
        let path = &place.path;
        let Some(wanted) = &place.work else { return Ok(()) };
        let mut waiting = aside::waiting_for(library, &place.name, &place.scope, wanted)?;
        waiting.retain(|aside| from_anywhere || aside.original == *path);
        waiting.sort_by_key(|aside| aside.original != *path);
        let link = path.read_link().ok();
        if link.is_some() {
            remove_link(path)?;
        }
        let mut returning = waiting.into_iter().next();
        let placed = match &mut returning {
            Some(aside) => aside.bring_back(path),
            None => self.staged.put(library, wanted, path),
        };
        if let Some(text) = link.filter(|_| placed.is_err() && !is_occupied(path)) {
            // The agent then goes on with what it had.
            let _ = files::link_folder(&text, path);
        }
        placed?;
        let Some(aside) = returning else {
            library.state.put_unlogged(place)?;
            return if wanted.is_unnamed { builds::set_unnamed(path, true) } else { Ok(()) };
        };
        let place = Place { target: aside.own_target(), work: Some(aside.work.clone()), ..place.clone() };
        library.state.put_unlogged(&place)?;
        self.checkout(&place, wanted)
    }

    fn checkout(&mut self, place: &Place, to: &Work) -> Result<()> {
        let library = self.library;
        let Some(work) = &place.work else { return Ok(()) };
        let (checkout, new_files) = self.prepared.remove(&place.path).unzip();
        let checkout = checkout.map_or_else(|| checkout_of(library, place, work, to), Ok)?;
        if !checkout.conflicts.is_empty() {
            let stuck = Stuck { place: place.clone(), version: to.base.clone(), files: checkout.conflicts };
            self.report.warnings.push(notices::conflict(library, &stuck));
            return library.state.put_unlogged(place);
        }
        let files = library.repo.listing(&to.base.tree)?;
        let is_still_local =
            |path: &&String| files.contains_key(*path) && is_occupied(&place.path.join(path));
        let mut spared: BTreeSet<_> = work.spared.iter().filter(is_still_local).cloned().collect();
        match new_files {
            Some(new_files) => checkout.carry_out_with(library, self.lock, &place.name, new_files)?,
            None => checkout.carry_out(library, self.lock, &place.name)?,
        }
        builds::set_unnamed(&place.path, to.is_unnamed)?;
        if !checkout.is_done() {
            self.report.warnings.extend(notices::written_behind_link(place));
        }
        for path in checkout.in_the_way {
            if spared.insert(path.clone()) {
                self.report.warnings.push(notices::file_in_the_way(place, &path, &to.base));
            }
        }
        library.index.forget_look(&place.path)?;
        library.state.put_unlogged(&Place { work: Some(Work { spared, ..to.clone() }), ..place.clone() })
    }

    fn link(&mut self, place: &Place) -> Result<()> {
        let Some(mut target) = place.target.clone() else { return Ok(()) };
        // One agent's folder being read-only must not keep the skill from the others.
        if let Some(at) = self.failed.iter().position(|it| it.place.path == target && !target.exists()) {
            let Some(stand_in) = self.failed[at].stand_in.clone() else {
                self.bring(&Place { path: place.path.clone(), ..self.failed[at].place.clone() }, true)?;
                self.failed[at].stand_in = Some(place.path.clone());
                return Ok(());
            };
            target = stand_in;
        }
        create_parent(&place.path)?;
        let is_there = place.path.is_symlink();
        if cfg!(unix) && is_there {
            // One rename, so that an agent never finds the skill missing.
            let staged = Staging::beside(&place.path)?;
            link_relative(&target, &staged)?;
            files::rename(&*staged, &place.path)?;
        } else {
            if is_there {
                remove_link(&place.path)?;
            }
            link_relative(&target, &place.path)?;
        }
        self.library.state.put_unlogged(&Place { target: Some(target), ..place.clone() })
    }
}

/// A folder whose changes conflict with that version stays as it is.
pub fn put_back(library: &Library, lock: &WriteLock, place: &Place, version: &VersionRef) -> Result<()> {
    let Some(work) = place.work.as_ref().filter(|_| place.is_there()) else { return Ok(()) };
    let checkout = checkout_of(library, place, work, &Work { base: version.clone(), ..work.clone() })?;
    if checkout.conflicts.is_empty() { checkout.carry_out(library, lock, &place.name) } else { Ok(()) }
}

/// Takes away what is ours at a path, whether or not it is wanted there.
pub fn vacate(library: &Library, path: &Path, report: &mut Report) -> Result<()> {
    let Some(place) = library.state.get::<Place>(&path_key(path))? else { return Ok(()) };
    match place.work.as_ref().filter(|_| place.is_there()) {
        Some(work) => {
            let aside = aside::take_away(library, &place, work, None)?;
            report.warnings.extend(aside.map(|aside| notices::set_aside(&place, &aside.folder())));
        }
        None if place.work.is_none() => unlink(path)?,
        None => {}
    }
    library.state.delete_unlogged(&place)
}

/// Never anything but a link, whatever has come there since the plan.
fn unlink(path: &Path) -> Result<()> {
    if times::metadata_of(path)?.is_some_and(|found| found.is_symlink()) {
        remove_link(path)?;
    }
    Ok(())
}
