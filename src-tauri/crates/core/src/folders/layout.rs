//! Which of the agents' folders a skill goes into: as few as let each agent see it once.

use super::{Scopes, Target};
use crate::agents::{Agent, CLAUDE_CODE, CODEX, refuse_overlap};
use crate::lock::Locked;
use crate::state::{Adoption, Place, Placement, Scope};
use crate::{Result, Yard};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A path at which a skill is wanted.
#[derive(Debug, Clone)]
pub struct Spot {
    pub path: PathBuf,
    /// A link to the skill's folder for another agent will not do.
    pub must_be_real: bool,
    /// Its agent has it to itself, so no new link leads there.
    pub is_own: bool,
    /// The user had the skill here, so a real folder stays one.
    pub is_adopted: bool,
    pub is_vendored: bool,
    /// The build that its agent gets, where a version has several.
    pub build: Option<String>,
}

const SHARED_FOLDER: &str = ".agents/skills";

#[derive(Clone, Copy, PartialEq)]
enum Sharing {
    Together,
    /// Each agent has a folder to itself if it can, since they get different builds.
    Apart,
}

impl Spot {
    pub fn at(path: PathBuf) -> Self {
        Self { path, must_be_real: false, is_own: false, is_adopted: false, is_vendored: false, build: None }
    }
}

impl Scopes {
    /// Whether `path` lies in a folder that is this agent's by name.
    fn owns(&self, agent: &Agent, scope: &Scope, path: &Path) -> bool {
        agent.own_folders(scope.as_deref()).any(|folder| path.starts_with(self.resolve(folder)))
    }

    /// Whether the agent finds a skill at `path`, in its own folders or in another agent's.
    pub fn reads(&self, agent: &Agent, scope: &Scope, path: &Path) -> bool {
        self.owns(agent, scope, path)
            || agent.borrowed_folders(scope.as_deref()).any(|folder| path.starts_with(self.resolve(folder)))
    }

    /// Adds a path for each agent that reads none of `paths` yet. Those that read only their own come first.
    fn cover(
        &self,
        scope: &Scope,
        agents: &[String],
        name: &str,
        paths: &mut Vec<PathBuf>,
        sharing: Sharing,
    ) {
        let project = scope.as_deref();
        let apart = |agent: &Agent| {
            let shares = agent.folder_in(project).is_some_and(|folder| folder.ends_with(SHARED_FOLDER));
            agent.other_folder_in(project).filter(|_| shares && sharing == Sharing::Apart)
        };
        let mut agents: Vec<_> = self.roster.chosen(agents).collect();
        agents.sort_by_key(|agent| (agent.borrowed_folders(project).count(), apart(agent).is_some()));
        for agent in agents {
            if !paths.iter().any(|path| self.reads(agent, scope, path)) {
                let folder = apart(agent).or_else(|| agent.folder_in(project));
                paths.extend(folder.map(|folder| self.resolve(folder).join(name)));
            }
        }
    }

    /// Of these builds, the one for the agent whose folder `path` is in.
    fn build_at(&self, scope: &Scope, path: &Path, builds: &BTreeSet<String>) -> Option<String> {
        let is_shared = |agent: &Agent| agent.id == CODEX && self.is_in_usual_folder(agent, scope, path);
        let owners = || self.roster.agents.iter().filter(|agent| self.owns(agent, scope, path));
        let folders = owners().flat_map(|agent| agent.project_folder.iter().chain(&agent.also_read.1));
        let key = folders.filter_map(|folder| builds.get(folder.split('/').next()?)).next();
        key.filter(|_| !owners().any(is_shared)).cloned()
    }

    fn is_in_usual_folder(&self, agent: &Agent, scope: &Scope, path: &Path) -> bool {
        agent.folder_in(scope.as_deref()).is_some_and(|folder| path.starts_with(self.resolve(folder)))
    }

    /// The resolved folders that a new skill of these agents goes into.
    pub fn folders(&self, scope: &Scope, agents: &[String]) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        self.cover(scope, agents, "skill", &mut paths, Sharing::Together);
        paths.iter().filter_map(|path| path.parent()).map(Path::to_owned).collect()
    }

    /// Whether a skill at just these paths is where these agents would have it anyway.
    pub fn is_usual(&self, scope: &Scope, agents: &[String], paths: &[PathBuf]) -> bool {
        let mut covered = paths.to_vec();
        self.cover(scope, agents, "skill", &mut covered, Sharing::Together);
        covered == paths && paths.iter().all(|path| self.is_owned(scope, agents, path))
    }

    fn is_owned(&self, scope: &Scope, agents: &[String], path: &Path) -> bool {
        self.roster.chosen(agents).any(|agent| self.owns(agent, scope, path))
    }

    /// Claude Code's folder, then `.agents/skills`, then the others.
    pub fn preference(&self, scope: &Scope, path: &Path) -> usize {
        let is_of = |id: &str| {
            let agent = self.roster.agents.iter().find(|agent| agent.id == id);
            agent.is_some_and(|agent| self.is_in_usual_folder(agent, scope, path))
        };
        [CLAUDE_CODE, "codex"].into_iter().position(is_of).unwrap_or(usize::MAX)
    }
}

pub(super) fn spots(
    yard: &Yard,
    scopes: &Scopes,
    name: &str,
    scope: &Scope,
    agents: &[String],
    target: &Target,
) -> Result<Vec<Spot>> {
    let adoption = yard.state.get::<Adoption>(&Placement::key_of(name, scope))?;
    let places = yard.state.placed::<Place>(name, scope)?;
    let had = places.iter().filter(|place| place.work.is_some()).map(|place| &place.path);
    let card =
        target.tree().map(|tree| yard.index.card(&yard.repo, tree, name)).transpose()?.unwrap_or_default();
    let sharing = if card.builds.is_empty() { Sharing::Together } else { Sharing::Apart };
    let usual = usual_spots(yard, scopes, scope, agents);
    let mut spots: Vec<_> =
        usual.iter().map(|spot| Spot { path: spot.path.with_file_name(name), ..spot.clone() }).collect();
    let is_unusual = had.clone().any(|path| spots.iter().all(|spot| spot.path != *path));
    if adoption.is_some() || is_unusual || sharing == Sharing::Apart {
        let paths = paths_for(scopes, name, scope, agents, adoption.as_ref(), had.collect(), sharing);
        spots = arrange(yard, scopes, scope, agents, adoption.as_ref(), paths);
    }
    if spots.len() > 1 && (!card.main_modules.is_empty() || sharing == Sharing::Apart) {
        spots.iter_mut().for_each(|spot| spot.must_be_real |= !spot.is_adopted);
    }
    for spot in spots.iter_mut().filter(|_| sharing == Sharing::Apart) {
        spot.build = scopes.build_at(scope, &spot.path, &card.builds);
    }
    Ok(spots)
}

/// Each has its agent's build, so long as one has the general build, from which a clone gets the locked tree.
pub(super) fn vendored_spots(
    yard: &Yard,
    scopes: &Scopes,
    name: &str,
    scope: &Scope,
    locked: &Locked,
    folders: Vec<PathBuf>,
) -> Result<Vec<Spot>> {
    let is_adopted = locked.vendored.as_ref().is_some_and(|vendored| vendored.adopted);
    let mut builds = BTreeSet::new();
    if !is_adopted && yard.repo.has(&locked.tree) {
        builds = yard.index.card(&yard.repo, &locked.tree, name)?.builds;
    }
    let mut spots = Vec::new();
    for path in folders {
        let build = scopes.build_at(scope, &path, &builds);
        spots.push(Spot { must_be_real: true, is_vendored: true, build, ..Spot::at(path) });
    }
    if spots.iter().all(|spot| spot.build.is_some()) {
        spots.iter_mut().for_each(|spot| spot.build = None);
    }
    Ok(spots)
}

/// They are the same for most skills, and are worked out once.
fn usual_spots(yard: &Yard, scopes: &Scopes, scope: &Scope, agents: &[String]) -> Rc<[Spot]> {
    let mut known = scopes.usual_spots.borrow_mut();
    let make = || {
        let paths = paths_for(scopes, "skill", scope, agents, None, Vec::new(), Sharing::Together);
        arrange(yard, scopes, scope, agents, None, paths).into()
    };
    known.entry((scope.clone(), agents.to_vec())).or_insert_with(make).clone()
}

/// A folder that the skill `had` keeps its path for as long as its agent has the skill.
fn paths_for(
    scopes: &Scopes,
    name: &str,
    scope: &Scope,
    agents: &[String],
    adoption: Option<&Adoption>,
    had: Vec<&PathBuf>,
    sharing: Sharing,
) -> Vec<PathBuf> {
    let mut paths = adopted_paths(scopes, adoption);
    if !adoption.is_some_and(|adoption| adoption.is_exclusive) {
        for path in had.into_iter().map(|path| scopes.resolve_parent(path)) {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        paths.retain(|path| scopes.is_owned(scope, agents, path));
        scopes.cover(scope, agents, name, &mut paths, sharing);
    }
    paths
}

fn adopted_paths(scopes: &Scopes, adoption: Option<&Adoption>) -> Vec<PathBuf> {
    adoption.iter().flat_map(|adoption| &adoption.paths).map(|path| scopes.resolve_parent(path)).collect()
}

fn arrange(
    yard: &Yard,
    scopes: &Scopes,
    scope: &Scope,
    agents: &[String],
    adoption: Option<&Adoption>,
    mut paths: Vec<PathBuf>,
) -> Vec<Spot> {
    let adopted = adopted_paths(scopes, adoption);
    paths.retain(|path| path.parent().is_some_and(|folder| refuse_overlap(&yard.config, folder).is_ok()));
    paths.sort_by_cached_key(|path| scopes.preference(scope, path));

    let copies = &scopes.roster.settings.copies;
    let spot = |path: PathBuf| {
        let needs_real = |agent: &Agent| {
            (agent.ignores_links || copies.contains(&agent.id)) && scopes.reads(agent, scope, &path)
        };
        let is_own = scopes.roster.chosen(agents).any(needs_real);
        Spot { must_be_real: is_own, is_own, is_adopted: adopted.contains(&path), ..Spot::at(path) }
    };
    paths.into_iter().map(spot).collect()
}

/// The agents that have a skill at these places: the default ones that read any, and one for each other folder.
/// Empty if those are just the default ones.
pub fn readers(scopes: &Scopes, places: &[(Scope, PathBuf)]) -> Vec<String> {
    let defaults: BTreeSet<_> = scopes.roster.settings.agents.iter().cloned().collect();
    let reads_any = |agent: &&Agent| places.iter().any(|(scope, path)| scopes.reads(agent, scope, path));
    let mut ids: BTreeSet<_> = scopes.roster.chosen(&[]).filter(reads_any).map(|it| it.id.clone()).collect();
    for (scope, path) in places {
        let owners = scopes.roster.agents.iter().filter(|agent| scopes.owns(agent, scope, path));
        let best = owners.max_by_key(|it| (ids.contains(&it.id), it.is_detected(), it.id == "codex"));
        ids.extend(best.map(|agent| agent.id.clone()));
    }
    if ids == defaults { Vec::new() } else { ids.into_iter().collect() }
}
