//! What agents list to their models, joined with which skills are ours and what a stage would change.

pub mod show;

mod demand;
mod found;
mod report;
#[cfg(test)]
mod tests;
mod why;

pub use demand::Demand;
pub use found::Found;

use crate::Result;
use crate::agents::listing::{self, Entry, Fault, Listing, generic};
use crate::agents::{self, Agent, AgentEnvironment, TOKENIZER, count_tokens};
use crate::api::{self, Actor, Code, Fit, ListedSkill, Problem, Sight};
use crate::config::paths::resolve;
use crate::deploy::folders::wanted::{self, Target};
use crate::deploy::folders::{Action, Plan, Scopes, aside, checkout};
use crate::deploy::pins::StandIn;
use crate::library::{Library, manual};
use crate::storage::manifest::{self, MANIFEST, Manifest};
use crate::storage::state::{self, Place};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// One folder and stage to start agents in.
pub struct Preview<'a> {
    pub(super) library: &'a Library,
    pub(super) scopes: Scopes,
    pub(super) environment: AgentEnvironment,
    /// The project that the folder is in, if it is in one.
    pub(super) project: Option<PathBuf>,
    links: HashMap<PathBuf, Place>,
    /// Those in the folder and above it.
    stand_ins: Vec<StandIn>,
    manual: BTreeSet<String>,
    /// Holds the skills that only the stage in use keeps off the disk.
    _unplaced: Option<tempfile::TempDir>,
}

impl<'a> Preview<'a> {
    pub fn new(library: &'a Library, request: &api::GetSight) -> Result<Self> {
        let config = &library.config;
        let folder = request.project.as_ref().map(|typed| resolve(&config.absolute(typed)));
        if let Some(path) = folder.as_ref().filter(|path| !path.is_dir()) {
            refuse!(
                Code::NotAFolder,
                "{path} is not a folder.",
                "Give the project's folder.",
                path = path.display()
            );
        }
        let mut scopes = Scopes::load(library)?;
        let project = folder.as_deref().and_then(manifest::nearest_project);
        project.iter().for_each(|project| scopes.include(project));
        let mut links: HashMap<_, _> =
            library.state.all::<state::Place>()?.into_iter().map(|it| (it.path.clone(), it)).collect();
        let above = folder.iter().flat_map(|folder| folder.ancestors());
        let stand_ins: Vec<_> = above.flat_map(StandIn::all_in).collect();
        for stand_in in &stand_ins {
            let original =
                links.values().find(|it| it.name == stand_in.name && resolve(&it.path) == stand_in.folder);
            let work = links.get(&stand_in.folder).and_then(|folder| folder.work.clone());
            if let Some(original) = original.cloned() {
                let path = stand_in.path.clone();
                links.insert(path.clone(), state::Place { path, target: None, work, ..original });
            }
        }
        let mut stage = None;
        let mut unlinked = BTreeMap::new();
        let mut unplaced = None;
        if let Some(project) = &project {
            let in_use = scopes.stage_in_use(project).map(|stage| stage.id.clone());
            if in_use.is_some() {
                let scratch = unplaced.insert(tempfile::tempdir_in(config.scratch())?).path();
                for (place, files) in left_out_by_stage(library, &mut scopes, project, scratch)? {
                    unlinked.insert(place.path.clone(), files);
                    links.insert(place.path.clone(), place);
                }
            }
            if let Some(id) = request.stage.clone().or(in_use) {
                let kept = &scopes.projects[project].as_ref().map_err(Problem::clone)?.stage(&id)?.skills;
                let left_out = links
                    .values()
                    .filter(|it| it.scope.as_ref() == Some(project) && !kept.contains(&it.name));
                stage = Some((id, left_out.map(|link| link.path.clone()).collect()));
            }
        } else if request.stage.is_some() {
            refuse!(
                Code::NoProject,
                "Only a project has stages.",
                "Give a folder with a {file}.",
                file = MANIFEST
            );
        }
        let mut env = config.env.clone();
        // A window is not started from the user's shell, so it goes by what was set when the agents were chosen.
        if config.actor != Actor::CommandLine {
            for (variable, value) in &scopes.roster.settings.env {
                env.entry(variable.clone()).or_insert_with(|| value.clone());
            }
        }
        env.extend(agents::overrides(config));
        let is_left_out =
            |path| stage.as_ref().is_some_and(|(_, left_out): &(_, BTreeSet<_>)| left_out.contains(path));
        let unhidden =
            stand_ins.iter().filter(|it| is_left_out(&it.path)).map(|it| it.name.clone()).collect();
        let environment = AgentEnvironment {
            unhidden,
            home: config.user_home.clone(),
            env,
            project: folder,
            stage,
            unlinked,
            model: request.model.clone(),
            budget: request.budget,
            now: (config.clock)(),
        };
        let manual = manual::names(library)?;
        Ok(Self { library, scopes, environment, project, links, stand_ins, manual, _unplaced: unplaced })
    }

    /// The agent with this id, or without one the default ones.
    pub fn agents(&self, typed: Option<&String>) -> Result<Vec<&Agent>> {
        let roster = &self.scopes.roster;
        let ids = roster.checked(typed.map_or(&[], std::slice::from_ref))?;
        let mut agents: Vec<_> = roster.chosen(&ids).collect();
        agents.sort_by_key(|agent| agent.profile.listing.is_none());
        if agents.is_empty() {
            refuse!(Code::NoAgent, "No agent is chosen.", "Name one; `skillyard agents` lists the ids.");
        }
        Ok(agents)
    }

    pub fn listing(&self, agent: &Agent) -> Listing {
        let mut listing = agent.profile.listing.map_or_else(
            || generic::list(&self.environment, agent),
            |rules| (rules.list)(&self.environment.of(agent)),
        );
        // A copy that is passed over so that the project's version holds is no loss.
        let listed: Vec<_> = listing.entries.iter().filter_map(|entry| self.link_at(&entry.link)).collect();
        let is_stood_in_for = |name: &String| {
            // A project above this one has its own stand-in.
            let name = name.split('@').next().unwrap_or_default();
            self.stand_ins.iter().any(|it| it.name == name && listed.iter().any(|link| link.path == it.path))
        };
        let is_held = |name: &String| {
            agent.id == agents::codex::ID
                && listed.iter().any(|link| link.name == *name && link.scope.is_some())
        };
        let is_anothers_build = |entry: &Entry| match (&entry.faults[..], self.link_at(&entry.link)) {
            ([Fault::NoName], _) => skillyard_skill::is_unnamed(&entry.content),
            ([Fault::Overridden { .. }], Some(link)) => listed.iter().any(|other| {
                let builds = [link, other].map(|it| it.work.as_ref().map(|work| &work.build));
                other.name == link.name && other.scope == link.scope && builds[0] != builds[1]
            }),
            _ => false,
        };
        for entry in &mut listing.unlisted {
            let is_passed_over = matches!(
                entry.faults[..],
                [Fault::TurnedOff { .. } | Fault::Overridden { .. } | Fault::Races { .. }]
            );
            if is_passed_over && (is_stood_in_for(&entry.name) || is_held(&entry.name))
                || is_anothers_build(entry)
            {
                entry.faults = vec![Fault::Repeat];
            }
            let name = self.link_at(&entry.link).map_or(&entry.name, |link| &link.name);
            if self.manual.contains(name)
                && matches!(entry.faults[..], [Fault::TurnedOff { .. } | Fault::HiddenByPolicy])
            {
                entry.faults = vec![Fault::ManualOnly];
            }
        }
        listing
    }

    pub fn into_environment(self) -> AgentEnvironment {
        self.environment
    }

    pub(super) fn manifest(&self) -> Option<&Manifest> {
        self.scopes.manifest(self.project.as_ref()?)
    }

    /// Our folder or link, unless something else has taken its place.
    pub(super) fn link_at(&self, path: &Path) -> Option<&state::Place> {
        self.links.get(path).filter(|place| match &place.target {
            _ if self.environment.unlinked.contains_key(path) => true,
            Some(target) => resolve(path) == resolve(target) || !path.exists(),
            None => !path.is_symlink(),
        })
    }

    /// The version that a folder of ours was given, or a link of ours leads to.
    pub(super) fn target_of(&self, place: &state::Place) -> Target {
        let linked = || self.links.get(place.target.as_ref()?)?.work.as_ref();
        place.work.as_ref().or_else(linked).map_or(Target::Draft, |work| Target::Version(work.base.clone()))
    }

    pub fn sight(&self, agent: &Agent) -> Result<Sight> {
        let listing = self.listing(agent);
        let problems = self.problems(agent, &listing)?;
        let listed: BTreeSet<_> = listing.entries.iter().map(|entry| &entry.name).collect();
        let unlisted = listing
            .unlisted
            .iter()
            .filter(|it| it.place != listing::Place::Builtin && it.faults != [Fault::Repeat]);
        let unlisted: BTreeSet<_> =
            unlisted.map(|it| &it.name).filter(|name| !listed.contains(name)).collect();
        let unseen_tokens: usize = listing.entries.iter().map(unseen_tokens).sum();
        let rules = agent.profile.listing;
        Ok(Sight {
            agent: agent.id.clone(),
            agent_name: agent.title.clone(),
            checked_version: rules.map(|rules| rules.version.to_owned()),
            estimate: rules.is_none(),
            project: self.environment.project.clone(),
            stage: self.environment.stage.as_ref().map(|(id, _)| id.clone()),
            models: rules.iter().flat_map(|rules| rules.models).map(|model| model.to_string()).collect(),
            skills: self.shown(&listing.entries),
            unlisted: unlisted.into_iter().cloned().collect(),
            tokens: count_tokens(&self.library.config, &[&listing.text])[0] + unseen_tokens,
            tokenizer: TOKENIZER.to_owned(),
            model: listing.model,
            folders: listing.folders,
            text: listing.text,
            budget: listing.budget,
            problems,
        })
    }

    pub(super) fn shown(&self, entries: &[Entry]) -> Vec<ListedSkill> {
        let texts: Vec<_> = entries.iter().flat_map(|entry| [&*entry.text, &*entry.content]).collect();
        let tokens = count_tokens(&self.library.config, &texts);
        let show = |(entry, tokens): (&Entry, &[usize])| {
            let is_on_disk = entry.measured.is_none();
            ListedSkill {
                name: entry.name.clone(),
                agent_builtin: entry.place == listing::Place::Builtin,
                managed_as: self.link_at(&entry.link).map(|link| link.name.clone()),
                in_project: entry.place == listing::Place::Project,
                path: is_on_disk.then(|| entry.file.to_string_lossy().into_owned().into()),
                description: is_on_disk.then(|| entry.description.clone()),
                text: entry.text.clone(),
                fit: entry.fit.unwrap_or(Fit::Whole),
                cost: entry.cost,
                tokens: tokens[0] + unseen_tokens(entry),
                tokens_on_use: is_on_disk.then_some(tokens[1]),
            }
        };
        entries.iter().zip(tokens.chunks(2)).map(show).collect()
    }
}

/// The folders and links that a project would have but for the stage in use, each with where its files are now.
fn left_out_by_stage(
    library: &Library,
    scopes: &mut Scopes,
    project: &Path,
    scratch: &Path,
) -> Result<Vec<(state::Place, PathBuf)>> {
    let kept = scopes.stage_in_use(project).map(|stage| stage.skills.clone()).unwrap_or_default();
    let in_use = scopes.stages.remove_entry(project);
    let plan = Plan::new(library, scopes, &(&wanted::names_in(library, project)? - &kept));
    scopes.stages.extend(in_use);
    let mut left_out = Vec::<(state::Place, PathBuf)>::new();
    for task in plan?.tasks {
        let place = task.place;
        if task.replaces || place.scope.as_deref() != Some(project) {
            continue;
        }
        let files = match (task.action, &place.work, &place.target) {
            (Action::Bring { .. }, Some(work), _) => {
                let waiting = aside::waiting_for(library, &place.name, &place.scope, work)?;
                let copy = scratch.join(left_out.len().to_string());
                match waiting.iter().find(|aside| aside.work.base == work.base) {
                    Some(aside) => aside.folder(),
                    None => library
                        .repo
                        .write_out(&checkout::files_of(&library.repo, work)?, &copy)
                        .map(|()| copy)?,
                }
            }
            (Action::Link, _, Some(target)) => {
                left_out.iter().find(|(it, _)| it.path == *target).map_or(target, |(_, files)| files).clone()
            }
            _ => continue,
        };
        left_out.push((place, files));
    }
    Ok(left_out)
}

/// Of the text that an entry has a placeholder for.
fn unseen_tokens(entry: &Entry) -> usize {
    entry
        .measured
        .filter(|_| matches!(entry.fit, None | Some(Fit::Cut)))
        .map_or(0, |measured| measured.tokens)
}
