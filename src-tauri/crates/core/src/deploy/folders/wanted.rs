//! From state and manifests to who gets which version of a skill, and where.

use super::aside;
use super::layout::{self, Spot};
use super::scopes::Scopes;
use crate::Result;
use crate::library::locks::latest;
use crate::library::{DRAFT, Library, lost, rights};
use crate::storage::manifest::{self, Manifest};
use crate::storage::state::{Draft, Install, Place, Record, Scope, VersionRef};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Version(VersionRef),
    Draft,
}

impl Target {
    pub fn tree(&self) -> Option<&str> {
        match self {
            Self::Version(version) => Some(&version.tree),
            Self::Draft => None,
        }
    }

    pub fn label(&self) -> &str {
        match self {
            Self::Version(version) => &version.label,
            Self::Draft => DRAFT,
        }
    }
}

/// What one scope gets of one skill.
pub struct Assignment {
    pub scope: Scope,
    pub pin: Option<String>,
    /// None if the skill is off, or the pinned version unknown.
    pub target: Option<Target>,
    /// The version that it would get if that were approved.
    pub held: Option<VersionRef>,
    /// Where it goes, the best place for a real folder first. None while the stage in use leaves it out.
    pub places: Vec<Spot>,
    /// Whether it has places when no stage is in use.
    pub is_placed_unstaged: bool,
    pub is_staged_out: bool,
}

impl Assignment {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.places.iter().map(|spot| &spot.path)
    }
}

/// A project goes by its lock, as long as that has a version which its manifest allows.
fn wished_version(
    library: &Library,
    name: &str,
    pin: Option<&str>,
    project: Option<&Manifest>,
) -> Result<Option<VersionRef>> {
    let version = match (project.and_then(|manifest| manifest.locked(name)), project, pin) {
        (Some(locked), ..) => library.version_with(name, &locked.head())?,
        (None, None, None) => return library.latest(name),
        _ => latest::resolve_anew(library, name, pin, project.and_then(|manifest| manifest.lock.get(name)))?,
    };
    Ok(version.map(|version| version.head()))
}

/// The global assignment first, if there is one.
pub fn assignments(library: &Library, scopes: &Scopes, name: &str) -> Result<Vec<Assignment>> {
    with_places(library, scopes, name, versions(library, scopes, name)?)
}

/// [`assignments`] without their places, which are most of the work.
pub fn versions(library: &Library, scopes: &Scopes, name: &str) -> Result<Vec<Assignment>> {
    assign(library, scopes, name, scopes.projects.keys())
}

/// Worktrees get folders, and have no say in locks, approvals or MCP entries. Where a version is damaged or lost,
/// a scope keeps what it has.
pub fn with_worktrees(library: &Library, scopes: &Scopes, name: &str) -> Result<Vec<Assignment>> {
    let mut all = assign(library, scopes, name, scopes.projects.keys().chain(scopes.worktrees.keys()))?;
    for assignment in &mut all {
        if let Some(Target::Version(version)) = &assignment.target
            && !lost::can_be_given(library, name, &version.tree)?
        {
            assignment.target = version_there(library, name, &assignment.scope)?.map(Target::Version);
        }
    }
    with_places(library, scopes, name, all)
}

/// That of the folder which a scope has, in its place or set aside.
fn version_there(library: &Library, name: &str, scope: &Scope) -> Result<Option<VersionRef>> {
    let places = library.state.placed::<Place>(name, scope)?.into_iter().filter(Place::is_there);
    let mut asides = aside::of(&library.config, name);
    asides.retain(|aside| aside.scope == *scope && aside.is_there() && !aside.is_leftover);
    let mut folders = places.filter_map(|place| place.work).chain(asides.into_iter().map(|aside| aside.work));
    Ok(folders.next().map(|work| work.base))
}

fn assign<'a>(
    library: &Library,
    scopes: &Scopes,
    name: &str,
    projects: impl Iterator<Item = &'a PathBuf>,
) -> Result<Vec<Assignment>> {
    let install = library.state.get::<Install>(name)?;
    let trials = library.state.get::<Draft>(name)?.map(|draft| draft.trials).unwrap_or_default();
    let is_global = install.as_ref().map_or(Ok(false), |install| library.is_global(install))?;
    let global = (None, is_global.then(|| install.as_ref().and_then(|install| install.pin.clone())));
    let projects = projects.filter_map(|path| {
        let declared = scopes.manifest(path)?.skills.get(name);
        Some((Some(path.clone()), declared.map(|declared| declared.pin.clone())))
    });

    let mut assignments = Vec::<Assignment>::new();
    for (scope, wish) in [global].into_iter().chain(projects) {
        let is_trying = trials.contains(&scope);
        if wish.is_none() && !is_trying {
            continue;
        }
        let pin = wish.flatten();
        let manifest = scope.as_deref().and_then(|project| scopes.manifest(project));
        let (target, held) = match &install {
            Some(install) if !install.enabled => (None, None),
            _ if is_trying => (Some(Target::Draft), None),
            None => (None, None),
            Some(_) => match wished_version(library, name, pin.as_deref(), manifest)? {
                Some(version) if !rights::is_approved(library, name, &version.tree, &scope)? => {
                    let stand_in = rights::stand_in(library, name, &scope, pin.is_none())?;
                    (stand_in.map(Target::Version), Some(version))
                }
                version => (version.map(Target::Version), None),
            },
        };
        let stage = scope.as_deref().and_then(|project| scopes.stage_in_use(project));
        let is_staged_out = stage.is_some_and(|stage| !stage.skills.contains(name));
        assignments.push(Assignment {
            scope,
            pin,
            target,
            held,
            places: Vec::new(),
            is_placed_unstaged: false,
            is_staged_out,
        });
    }
    Ok(assignments)
}

fn with_places(
    library: &Library,
    scopes: &Scopes,
    name: &str,
    mut assignments: Vec<Assignment>,
) -> Result<Vec<Assignment>> {
    let agents = library.state.get::<Install>(name)?.map(|install| install.agents).unwrap_or_default();
    let mut taken = HashSet::new();
    for assignment in &mut assignments {
        let Some(target) = &assignment.target else { continue };
        let mut places = layout::spots(library, scopes, name, &assignment.scope, &agents, target)?;
        // A project may be the home folder itself, or link its folder to a global one.
        places.retain(|spot| !taken.contains(&spot.path));
        assignment.is_placed_unstaged = !places.is_empty();
        if !assignment.is_staged_out {
            taken.extend(places.iter().map(|spot| spot.path.clone()));
            assignment.places = places;
        }
    }
    Ok(assignments)
}

/// Every skill that has folders or may want some.
pub fn linkable_names(library: &Library) -> Result<BTreeSet<String>> {
    library.state.names(&[Install::KIND, Draft::KIND, Place::KIND])
}

/// The skills that a project declares, locks, tries or has folders of.
pub fn names_in(library: &Library, project: &Path) -> Result<BTreeSet<String>> {
    let scope = Some(project.to_owned());
    let Manifest { skills, lock, .. } = manifest::read(project).unwrap_or_default();
    let declared = skills.into_keys().chain(lock.into_keys());
    let placed = library.state.places_in(project)?.into_iter().map(|place| place.name);
    let tried = library.state.all::<Draft>()?.into_iter().filter(|draft| draft.trials.contains(&scope));
    Ok(declared.chain(placed).chain(tried.map(|draft| draft.name)).collect())
}
