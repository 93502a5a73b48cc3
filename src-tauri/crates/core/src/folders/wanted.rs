//! From state and manifests to who gets which version of a skill, and where.

use super::{Scopes, Spot, aside, layout};
use crate::catalog::DRAFT;
use crate::manifest::{self, Manifest};
use crate::state::{Draft, Head, Install, Place, Record, Scope};
use crate::{Result, Yard};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Version(Head),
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
    pub held: Option<Head>,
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
    yard: &Yard,
    name: &str,
    pin: Option<&str>,
    project: Option<&Manifest>,
) -> Result<Option<Head>> {
    let version = match (project.and_then(|manifest| manifest.locked(name)), project, pin) {
        (Some(locked), ..) => yard.version_with(name, &locked.head())?,
        (None, None, None) => return yard.latest(name),
        _ => yard.resolve_anew(name, pin, project.and_then(|manifest| manifest.lock.get(name)))?,
    };
    Ok(version.map(|version| version.head()))
}

/// The global assignment first, if there is one.
pub fn assignments(yard: &Yard, scopes: &Scopes, name: &str) -> Result<Vec<Assignment>> {
    with_places(yard, scopes, name, versions(yard, scopes, name)?)
}

/// [`assignments`] without their places, which are most of the work.
pub fn versions(yard: &Yard, scopes: &Scopes, name: &str) -> Result<Vec<Assignment>> {
    assign(yard, scopes, name, scopes.projects.keys())
}

/// Worktrees get folders, and have no say in locks, approvals or MCP entries. Where a version is damaged or lost,
/// a scope keeps what it has.
pub fn with_worktrees(yard: &Yard, scopes: &Scopes, name: &str) -> Result<Vec<Assignment>> {
    let mut all = assign(yard, scopes, name, scopes.projects.keys().chain(scopes.worktrees.keys()))?;
    for assignment in &mut all {
        if let Some(Target::Version(version)) = &assignment.target
            && !yard.can_be_given(name, &version.tree)?
        {
            assignment.target = version_there(yard, name, &assignment.scope)?.map(Target::Version);
        }
    }
    with_places(yard, scopes, name, all)
}

/// That of the folder which a scope has, in its place or set aside.
fn version_there(yard: &Yard, name: &str, scope: &Scope) -> Result<Option<Head>> {
    let places = yard.state.placed::<Place>(name, scope)?.into_iter().filter(Place::is_there);
    let mut asides = aside::of(&yard.config, name);
    asides.retain(|aside| aside.scope == *scope && aside.is_there() && !aside.is_leftover);
    let mut folders = places.filter_map(|place| place.work).chain(asides.into_iter().map(|aside| aside.work));
    Ok(folders.next().map(|work| work.base))
}

fn assign<'a>(
    yard: &Yard,
    scopes: &Scopes,
    name: &str,
    projects: impl Iterator<Item = &'a PathBuf>,
) -> Result<Vec<Assignment>> {
    let install = yard.state.get::<Install>(name)?;
    let trials = yard.state.get::<Draft>(name)?.map(|draft| draft.trials).unwrap_or_default();
    let is_global = install.as_ref().map_or(Ok(false), |install| yard.is_global(install))?;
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
            Some(_) => match wished_version(yard, name, pin.as_deref(), manifest)? {
                Some(version) if !yard.is_approved(name, &version.tree, &scope)? => {
                    let stand_in = yard.stand_in(name, &scope, pin.is_none())?;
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
    yard: &Yard,
    scopes: &Scopes,
    name: &str,
    mut assignments: Vec<Assignment>,
) -> Result<Vec<Assignment>> {
    let agents = yard.state.get::<Install>(name)?.map(|install| install.agents).unwrap_or_default();
    let mut taken = HashSet::new();
    for assignment in &mut assignments {
        let Some(target) = &assignment.target else { continue };
        let mut places = layout::spots(yard, scopes, name, &assignment.scope, &agents, target)?;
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

impl Yard {
    /// Every skill that has folders or may want some.
    pub(crate) fn linkable_names(&self) -> Result<BTreeSet<String>> {
        self.state.names(&[Install::KIND, Draft::KIND, Place::KIND])
    }

    /// The skills that a project declares, locks, tries or has folders of.
    pub(crate) fn names_in(&self, project: &Path) -> Result<BTreeSet<String>> {
        let scope = Some(project.to_owned());
        let Manifest { skills, lock, .. } = manifest::read(project).unwrap_or_default();
        let declared = skills.into_keys().chain(lock.into_keys());
        let placed = self.state.places_in(project)?.into_iter().map(|place| place.name);
        let tried = self.state.all::<Draft>()?.into_iter().filter(|draft| draft.trials.contains(&scope));
        Ok(declared.chain(placed).chain(tried.map(|draft| draft.name)).collect())
    }
}
