//! Which of the agents' folders a skill goes into: as few as let each agent see it once.

use super::builds;
use super::look::is_as_base;
use super::scopes::{Scopes, Sharing};
use super::wanted::Target;
use crate::Result;
use crate::agents::{self, Agent, refuse_overlap};
use crate::library::Library;
use crate::storage::contents::builds::BUILDS;
use crate::storage::files::wsl::is_on_a_share;
use crate::storage::lockfile::Locked;
use crate::storage::state::{Adoption, Place, Placement, Scope, Work};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

/// A path at which a skill is wanted.
#[derive(Debug, Clone, Default)]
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
    pub is_unnamed: bool,
}

impl Spot {
    pub fn at(path: PathBuf) -> Self {
        Self { path, ..Self::default() }
    }
}

pub fn spots(
    library: &Library,
    scopes: &Scopes,
    name: &str,
    scope: &Scope,
    agents: &[String],
    target: &Target,
) -> Result<Vec<Spot>> {
    let adoption = library.state.get::<Adoption>(&Placement::key_of(name, scope))?;
    let places = library.state.placed::<Place>(name, scope)?;
    let summary = target
        .tree()
        .map(|tree| library.index.summary(&library.repo, tree, name))
        .transpose()?
        .unwrap_or_default();
    let sharing = if summary.builds.is_empty() { Sharing::Together } else { Sharing::Apart };
    let usual = usual_spots(library, scopes, scope, agents);
    let mut spots: Vec<_> =
        usual.iter().map(|spot| Spot { path: spot.path.with_file_name(name), ..spot.clone() }).collect();
    let is_unusual = |path: &PathBuf| spots.iter().all(|spot| spot.path != *path);
    // A folder with nothing of its own has no claim to a path that was right only with builds, or only without.
    let has_builds = |work: &Work| library.repo.id_at(&work.base.tree, BUILDS).is_ok_and(|id| id.is_some());
    let keeps_its_path = |path: &PathBuf, work: &Work| {
        let is_outlived = match sharing {
            Sharing::Together => is_unusual(path) && has_builds(work),
            Sharing::Apart => scopes.is_shared(scope, path),
        };
        *target != Target::Draft && !(is_outlived && is_as_base(&library.repo, name, path, work))
    };
    let kept = places.iter().filter(|it| it.work.as_ref().is_some_and(|work| keeps_its_path(&it.path, work)));
    let had: Vec<_> = kept.map(|place| &place.path).collect();
    if adoption.is_some() || had.iter().any(|path| is_unusual(path)) || sharing == Sharing::Apart {
        let mut paths = paths_for(scopes, name, scope, agents, adoption.as_ref(), had, sharing);
        if sharing == Sharing::Apart && !adoption.as_ref().is_some_and(|it| it.is_exclusive) {
            builds::stop_borrowing(scopes, scope, agents, name, &mut paths);
        }
        if sharing == Sharing::Apart && adoption.is_none() {
            builds::leave_to_shared_folder(scopes, scope, &mut paths);
        }
        spots = arrange(library, scopes, scope, agents, adoption.as_ref(), paths);
    }
    if spots.len() > 1 && (!summary.main_modules.is_empty() || sharing == Sharing::Apart) {
        spots.iter_mut().for_each(|spot| spot.must_be_real |= !spot.is_adopted);
    }
    if sharing == Sharing::Apart {
        builds::assign(scopes, scope, &summary.builds, &mut spots);
    }
    Ok(spots)
}

/// Each has its agent's build, so long as one has the general build, from which a clone gets the locked tree.
pub fn vendored_spots(
    library: &Library,
    scopes: &Scopes,
    name: &str,
    scope: &Scope,
    locked: &Locked,
    folders: Vec<PathBuf>,
) -> Result<Vec<Spot>> {
    let is_adopted = locked.vendored.as_ref().is_some_and(|vendored| vendored.adopted);
    let mut builds = BTreeSet::new();
    if !is_adopted && library.repo.has(&locked.tree) {
        builds = library.index.summary(&library.repo, &locked.tree, name)?.builds;
    }
    let spot = |path| Spot { must_be_real: true, is_vendored: true, ..Spot::at(path) };
    let mut spots: Vec<_> = folders.into_iter().map(spot).collect();
    if spots.iter().any(|spot| scopes.build_at(scope, &spot.path, &builds).is_none()) {
        builds::assign(scopes, scope, &builds, &mut spots);
    }
    Ok(spots)
}

/// They are the same for most skills, and are worked out once.
fn usual_spots(library: &Library, scopes: &Scopes, scope: &Scope, agents: &[String]) -> Rc<[Spot]> {
    let mut known = scopes.usual_spots.borrow_mut();
    let make = || {
        let paths = paths_for(scopes, "skill", scope, agents, None, Vec::new(), Sharing::Together);
        arrange(library, scopes, scope, agents, None, paths).into()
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
    library: &Library,
    scopes: &Scopes,
    scope: &Scope,
    agents: &[String],
    adoption: Option<&Adoption>,
    mut paths: Vec<PathBuf>,
) -> Vec<Spot> {
    let adopted = adopted_paths(scopes, adoption);
    paths.retain(|path| path.parent().is_some_and(|folder| refuse_overlap(&library.config, folder).is_ok()));
    paths.sort_by_cached_key(|path| scopes.preference(scope, path));

    let copies = &scopes.roster.settings.copies;
    let spot = |path: PathBuf| {
        let needs_real = |agent: &Agent| {
            let follows_no_link = agent.profile.ignores_links
                || agent.home.is_some() && scope.is_none()
                || copies.contains(&agent.id);
            follows_no_link && scopes.reads(agent, scope, &path)
        };
        let is_own = is_on_a_share(&path) || scopes.roster.chosen(agents).any(needs_real);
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
        let best =
            owners.max_by_key(|it| (ids.contains(&it.id), it.is_detected(), it.id == agents::codex::ID));
        ids.extend(best.map(|agent| agent.id.clone()));
    }
    if ids == defaults { Vec::new() } else { ids.into_iter().collect() }
}
