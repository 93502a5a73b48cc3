//! Brings each project's stand-ins and settings in line with what is wanted, or says how they differ.

use super::hiding::{Edit, Hiding};
use super::instruction::Instruction;
use super::notices;
use super::stand_in::StandIn;
use super::wanted::{Wanted, wanted};
use crate::Result;
use crate::api::Problem;
use crate::deploy::folders::{Scopes, project_git};
use crate::library::Library;
use crate::storage::files::{self, Staging, aim_of, is_occupied};
use crate::storage::state::{Record, path_key};
use crate::storage::steps::Report;
use crate::storage::write_lock::WriteLock;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// What a project has been given so that versions hold. It is recorded first and forgotten last.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Held {
    project: PathBuf,
    skills: BTreeSet<String>,
    hidings: Vec<Hiding>,
    links: BTreeSet<PathBuf>,
    stand_ins: BTreeSet<PathBuf>,
}

impl Held {
    fn with(&self, hiding: Hiding) -> Self {
        let mut held = self.clone();
        held.hidings.retain(|other| other.agent != hiding.agent);
        held.hidings.push(hiding);
        held.hidings.sort_by(|a, b| a.agent.cmp(&b.agent));
        held
    }
}

crate::storage::state::records! {
    Held "held" |it| path_key(&it.project), "";
}

/// The skills that have a stand-in anywhere.
pub fn names_held(library: &Library) -> Result<BTreeSet<String>> {
    Ok(library.state.all::<Held>()?.into_iter().flat_map(|held| held.skills).collect())
}

/// A stand-in itself needs no rule: it has a `.gitignore` of its own.
pub fn kept_out_of_git(library: &Library, project: &Path) -> Result<Vec<PathBuf>> {
    let Held { hidings, links, .. } = library.state.get(&path_key(project))?.unwrap_or_default();
    Ok(hidings.into_iter().filter(|it| !it.is_tracked).map(|it| it.file).chain(links).collect())
}

struct Project {
    held: Held,
    present: Vec<StandIn>,
    wanted: Wanted,
}

/// Those that have or need anything. Every skill that has a stand-in is looked at, whatever the `names`.
fn survey(library: &Library, scopes: &Scopes, names: &BTreeSet<String>) -> Result<Vec<Project>> {
    let mut held: BTreeMap<_, _> =
        library.state.all::<Held>()?.into_iter().map(|it| (it.project.clone(), it)).collect();
    let known = scopes.projects.keys().chain(scopes.worktrees.keys());
    let paths: BTreeSet<_> = known.chain(held.keys()).cloned().collect();
    let present: Vec<_> = paths.iter().map(|project| StandIn::all_in(project)).collect();
    let mut names = names.clone();
    names.extend(present.iter().flatten().map(|stand_in| stand_in.name.clone()));
    names.extend(held.values().flat_map(|held| held.skills.iter().cloned()));
    let mut wanted = wanted(library, scopes, &names)?;
    let mut projects = Vec::new();
    for (project, present) in paths.into_iter().zip(present) {
        let held = held.remove(&project);
        let wanted = wanted.remove(&project);
        let has_any = held.is_some() || wanted.is_some() || !present.is_empty();
        if has_any && !scopes.is_unreadable(&Some(project.clone())) {
            let held = held.unwrap_or(Held { project, ..Held::default() });
            projects.push(Project { held, present, wanted: wanted.unwrap_or_default() });
        }
    }
    Ok(projects)
}

impl Project {
    /// How each agent's settings are now, and how they are to be.
    fn edits(&self, library: &Library, scopes: &Scopes) -> Vec<(Hiding, Result<Edit>)> {
        let mut edits = Vec::new();
        for agent in &scopes.roster.agents {
            let Some(way) = agent.profile.name_hiding() else { continue };
            let is_for_agent = |stand_in: &&StandIn| stand_in.hides_from.contains(&agent.id);
            let present: Vec<_> = self.present.iter().filter(is_for_agent).collect();
            // Without its stand-in, a hidden skill would be gone.
            let wanted = self.wanted.stand_ins.iter().filter(is_for_agent);
            let wanted: Vec<_> =
                wanted.filter(|it| present.iter().any(|there| there.path == it.path)).collect();
            let recorded = self.held.hidings.iter().find(|hiding| hiding.agent == agent.id).cloned();
            if recorded.is_none() && present.is_empty() {
                continue;
            }
            let mut hiding = recorded
                .unwrap_or_else(|| Hiding::begin(&library.config, way, &agent.id, &self.held.project));
            for stand_in in present.iter().filter(|it| !self.held.skills.contains(&it.name)) {
                hiding.assume(way, &stand_in.name);
            }
            let edit = hiding.edit(way, agent, &self.held.project, &wanted);
            edits.push((hiding, edit));
        }
        edits
    }

    /// Of the stand-ins that are there.
    fn instruction(&self) -> Instruction {
        let is_there = |it: &&StandIn| self.present.iter().any(|there| there.path == it.path);
        Instruction::new(&self.held.project, self.wanted.stand_ins.iter().filter(is_there))
    }

    fn unwanted(&self) -> impl Iterator<Item = &StandIn> {
        self.present.iter().filter(|it| self.wanted.stand_ins.iter().all(|wanted| wanted.path != it.path))
    }

    fn record(&mut self, library: &Library, held: Held) -> Result<()> {
        if held == self.held {
            return Ok(());
        }
        let before = kept_out_of_git(library, &held.project)?;
        // Committed last, since a repeat would no longer know that the exclusions have to change.
        let transaction = library.state.begin()?;
        if held.skills.is_empty() && held.hidings.is_empty() && held.links.is_empty() {
            library.state.delete_unlogged(&held)?
        } else {
            library.state.put_unlogged(&held)?
        }
        if kept_out_of_git(library, &held.project)? != before && held.project.is_dir() {
            project_git::keep_in_step(library, &held.project)?;
        }
        transaction.commit()?;
        self.held = held;
        Ok(())
    }

    fn bring_in_line(&mut self, library: &Library, scopes: &Scopes, report: &mut Report) -> Result<()> {
        let path = self.held.project.clone();
        for stand_in in &self.present {
            report.warnings.extend(stand_in.hand_on(&library.config)?);
        }
        // Settings that a lost record told of must be known before their skills are recorded again.
        let mut held = self.held.clone();
        held.hidings = self.edits(library, scopes).into_iter().map(|(hiding, _)| hiding).collect();
        held.skills.extend(self.wanted.stand_ins.iter().chain(&self.present).map(|it| it.name.clone()));
        held.stand_ins.extend(self.wanted.stand_ins.iter().chain(&self.present).map(|it| it.path.clone()));
        held.links.extend(self.wanted.links.keys().filter(|link| !is_occupied(link)).cloned());
        self.record(library, held)?;

        for stand_in in &self.wanted.stand_ins {
            if let Err(error) = stand_in.write() {
                report.failures.push(notices::not_held(&stand_in.name, &path, &error));
            }
        }
        self.keep_links()?;
        self.present = StandIn::all_in(&path);
        self.edit_settings(library, scopes, report)?;
        self.instruction().write()?;
        self.unwanted().try_for_each(|stand_in| files::discard(&stand_in.path))?;
        let mut held = self.held.clone();
        held.stand_ins = self.wanted.stand_ins.iter().map(|stand_in| stand_in.path.clone()).collect();
        for gone in self.held.stand_ins.difference(&held.stand_ins) {
            // A removal that was cut short has left something beside it.
            Staging::beside(gone)?;
            files::remove_empty_parents(gone, &path)?;
        }
        held.skills = self.wanted.stand_ins.iter().map(|stand_in| stand_in.name.clone()).collect();
        held.links.retain(|link| self.wanted.links.contains_key(link));
        held.hidings.retain(|hiding| !hiding.is_empty());
        self.record(library, held)
    }

    fn keep_links(&self) -> Result<()> {
        for link in &self.held.links {
            let target = self.wanted.links.get(link);
            if link.is_symlink() && aim_of(link).as_ref() != target {
                files::remove_link(link)?;
                files::remove_empty_parents(link, &self.held.project)?;
            }
            if let Some(target) = target.filter(|_| !is_occupied(link)) {
                files::create_parent(link)?;
                files::link_relative(target, link)?;
            }
        }
        Ok(())
    }

    /// One agent's settings being unusable holds up no other's.
    fn edit_settings(&mut self, library: &Library, scopes: &Scopes, report: &mut Report) -> Result<()> {
        let edits = self.edits(library, scopes);
        let starting =
            edits.iter().filter(|(it, edit)| it.is_empty() && edit.as_ref().is_ok_and(Edit::is_due));
        report
            .warnings
            .extend(starting.filter(|(it, _)| it.is_tracked).map(|(it, _)| notices::overlooked(&it.file)));
        let edits = edits.into_iter();
        let results: Vec<_> = edits.map(|(hiding, edit)| self.edit_file(library, &hiding, edit?)).collect();
        results.into_iter().collect()
    }

    fn edit_file(&mut self, library: &Library, hiding: &Hiding, edit: Edit) -> Result<()> {
        let path = self.held.project.clone();
        if edit.is_due() {
            self.record(library, self.held.with(hiding.on_the_way_to(&edit.hiding)))?;
            if hiding.is_tracked {
                project_git::overlook(&library.config, &path, &hiding.file, true)?;
            }
            edit.save(&path)?;
        }
        if hiding.is_tracked && edit.hiding.is_empty() {
            project_git::overlook(&library.config, &path, &hiding.file, false)?;
        }
        self.record(library, self.held.with(edit.hiding))
    }
}

/// Safe to repeat. A project that fails holds up no other.
pub fn keep_in_step(
    library: &Library,
    _: &WriteLock,
    scopes: &Scopes,
    names: &BTreeSet<String>,
    report: &mut Report,
) -> Result<()> {
    for mut project in survey(library, scopes, names)? {
        if let Err(error) = project.bring_in_line(library, scopes, report) {
            let stand_in = project.wanted.stand_ins.first().or(project.present.first());
            let name =
                stand_in.map(|it| &it.name).or(project.held.skills.first()).cloned().unwrap_or_default();
            report.failures.push(notices::not_held(&name, &project.held.project, &error));
        }
    }
    Ok(())
}

/// Before a look at working folders, which must show what an agent has written into their stand-ins.
pub fn catch_up(library: &Library) -> Result<Vec<Problem>> {
    let projects: Vec<_> = library.state.all::<Held>()?.into_iter().map(|held| held.project).collect();
    let behind = || {
        let all = projects.iter().flat_map(|project| StandIn::all_in(project));
        all.filter(|it| it.folder.is_dir() && !it.is_in_step().unwrap_or(true))
    };
    let mut warnings = Vec::new();
    if behind().next().is_some() {
        let _lock = WriteLock::take(&library.config)?;
        for stand_in in behind() {
            warnings.extend(stand_in.hand_on(&library.config)?);
            stand_in.write()?;
        }
    }
    Ok(warnings)
}

/// Each with its project.
pub fn problems(
    library: &Library,
    scopes: &Scopes,
    names: &BTreeSet<String>,
) -> Result<Vec<(PathBuf, Problem)>> {
    let mut problems = BTreeMap::new();
    for project in survey(library, scopes, names)? {
        let path = &project.held.project;
        let mut outdated: Vec<_> = project.unwanted().map(|stand_in| &stand_in.name).collect();
        let stand_ins = project.wanted.stand_ins.iter();
        outdated.extend(stand_ins.filter(|it| !it.is_in_step().unwrap_or(false)).map(|it| &it.name));
        if !project.instruction().is_in_step() {
            outdated.extend(&project.held.skills);
        }
        for (_, edit) in project.edits(library, scopes) {
            match edit {
                Ok(edit) if edit.is_due() => outdated.extend(&project.held.skills),
                Ok(_) => {}
                Err(error) => {
                    for name in &project.held.skills {
                        problems.insert(
                            (path.clone(), name.clone()),
                            notices::not_held(name, path, &error).warning(),
                        );
                    }
                }
            }
        }
        for name in outdated {
            problems.entry((path.clone(), name.clone())).or_insert_with(|| notices::outdated(name, path));
        }
    }
    Ok(problems.into_iter().map(|((project, _), problem)| (project, problem)).collect())
}
