//! From state and manifests to who gets which version of a skill, and where.

use crate::agents::{Agent, Roster, refuse_overlap};
use crate::api::Problem;
use crate::catalog::DRAFT;
use crate::files::resolve;
use crate::manifest::{self, Manifest, Stage};
use crate::run::Live;
use crate::state::{Draft, Head, Install, Link, Project, Scope};
use crate::{Result, Yard};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// The agents and projects that links can go to, read once per operation.
pub struct Scopes {
    pub roster: Roster,
    pub projects: BTreeMap<PathBuf, Result<Manifest, Problem>>,
    /// The stage that each project is narrowed to.
    pub stages: BTreeMap<PathBuf, String>,
    pub runs: Live,
    resolved: RefCell<HashMap<PathBuf, PathBuf>>,
}

impl Scopes {
    pub fn load(yard: &Yard) -> Result<Self> {
        let roster = Roster::load(&yard.config, &yard.state)?;
        let (projects, stages, resolved) = Default::default();
        let mut scopes = Self { roster, projects, stages, runs: Live::load(yard)?, resolved };
        for Project { path, stage, .. } in yard.state.all()? {
            scopes.include(&path);
            scopes.stages.extend(stage.map(|stage| (path, stage)));
        }
        scopes.runs.narrow(&mut scopes.stages);
        Ok(scopes)
    }

    /// Reads a project's manifest, unless that is done. The project need not be a known one.
    pub fn include(&mut self, project: &Path) {
        if !self.projects.contains_key(project) {
            self.projects
                .insert(project.to_owned(), manifest::read(project).map_err(|error| error.into_problem()));
        }
    }

    pub fn manifests(&self) -> impl Iterator<Item = (&PathBuf, &Manifest)> {
        self.projects.iter().filter_map(|(path, manifest)| Some((path, manifest.as_ref().ok()?)))
    }

    pub fn manifest(&self, project: &Path) -> Option<&Manifest> {
        self.projects.get(project)?.as_ref().ok()
    }

    /// None too if the manifest no longer has the stage that was chosen.
    pub fn stage_in_use(&self, project: &Path) -> Option<&Stage> {
        let id = self.stages.get(project)?;
        self.manifest(project)?.stages.iter().find(|stage| stage.id == *id)
    }

    pub fn project_id(&self, project: &Path) -> String {
        let id = self.manifest(project).and_then(|manifest| manifest.id.clone());
        id.filter(|id| !id.trim().is_empty()).unwrap_or_else(|| manifest::folder_name(project))
    }

    /// A project that is away, or whose manifest is being edited, keeps its links as they are.
    pub fn is_unreadable(&self, scope: &Scope) -> bool {
        scope.as_ref().is_some_and(|project| matches!(self.projects.get(project), Some(Err(_))))
    }

    pub fn resolve(&self, folder: PathBuf) -> PathBuf {
        self.resolved.borrow_mut().entry(folder).or_insert_with_key(|folder| resolve(folder)).clone()
    }

    /// The resolved folders of these agents in a scope, each with whether it takes copies.
    pub fn folders(&self, scope: &Scope, agents: &[String]) -> BTreeMap<PathBuf, bool> {
        let mut folders = BTreeMap::new();
        for agent in self.roster.chosen(agents) {
            if let Some(folder) = agent.folder_in(scope.as_deref()) {
                *folders.entry(self.resolve(folder)).or_default() |=
                    self.roster.settings.copies.contains(&agent.id);
            }
        }
        folders
    }

    /// The global scope, then each project that can be read.
    pub fn all(&self) -> impl Iterator<Item = Scope> {
        [None].into_iter().chain(self.manifests().map(|(path, _)| Some(path.clone())))
    }

    /// Every existing folder that any agent reads in a scope, resolved.
    pub fn readable_folders_in(&self, scope: &Scope) -> BTreeSet<PathBuf> {
        // A project's plain `skills` folder is usually its own source, not what an agent was given.
        let is_plain = |agent: &Agent| {
            scope.is_some() && agent.project_folder.as_ref().is_some_and(|it| !it.starts_with('.'))
        };
        let agents = self
            .roster
            .agents
            .iter()
            .filter(|it| !is_plain(it) || self.roster.settings.agents.contains(&it.id));
        let folders = agents
            .flat_map(|agent| [agent.folder_in(scope.as_deref()), agent.other_folder_in(scope.as_deref())]);
        folders.flatten().filter(|folder| folder.is_dir()).map(|folder| self.resolve(folder)).collect()
    }

    /// Those of all scopes. A folder that is both global and a project's counts as global.
    pub fn readable_folders(&self) -> BTreeMap<PathBuf, Scope> {
        let mut folders = BTreeMap::new();
        for scope in self.all() {
            for folder in self.readable_folders_in(&scope) {
                folders.entry(folder).or_insert_with(|| scope.clone());
            }
        }
        folders
    }
}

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
    /// The paths of its links, each with whether it is a copy. None while the stage in use leaves it out.
    pub places: BTreeMap<PathBuf, bool>,
    /// Whether it has places when no stage is in use.
    pub is_placed_unstaged: bool,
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
    let install = yard.state.get::<Install>(name)?;
    let trials = yard.state.get::<Draft>(name)?.map(|draft| draft.trials).unwrap_or_default();
    let is_global = install.as_ref().map_or(Ok(false), |install| yard.is_global(install))?;
    let global = (None, is_global.then(|| install.as_ref().and_then(|install| install.pin.clone())));
    let projects = (scopes.manifests()).map(|(path, manifest)| {
        (Some(path.clone()), manifest.skills.get(name).map(|declared| declared.pin.clone()))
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
        let mut folders = scopes.folders(&scope, install.as_ref().map_or(&[], |install| &install.agents));
        for (_, folder) in
            install.iter().flat_map(|install| &install.extra_folders).filter(|(it, _)| *it == scope)
        {
            folders.entry(scopes.resolve(folder.clone())).or_default();
        }
        let stage = scope.as_deref().and_then(|project| scopes.stage_in_use(project));
        folders.retain(|folder, _| target.is_some() && refuse_overlap(&yard.config, folder).is_ok());
        let mut places: BTreeMap<_, _> = (folders.into_iter())
            .map(|(folder, copy)| (folder.join(name), copy))
            // A project may be the home folder itself, or link its folder to a global one.
            .filter(|(path, _)| !assignments.iter().any(|earlier| earlier.places.contains_key(path)))
            .collect();
        let is_placed_unstaged = !places.is_empty();
        places.retain(|_, _| stage.is_none_or(|stage| stage.skills.contains(name)));
        assignments.push(Assignment { scope, pin, target, held, places, is_placed_unstaged });
    }
    Ok(assignments)
}

impl Yard {
    /// Every skill that has links or may want some.
    pub(crate) fn linkable_names(&self) -> Result<BTreeSet<String>> {
        let installs = self.state.all::<Install>()?.into_iter().map(|install| install.name);
        let drafts = self.state.all::<Draft>()?.into_iter().map(|draft| draft.name);
        Ok(installs
            .chain(drafts)
            .chain(self.state.all::<Link>()?.into_iter().map(|link| link.name))
            .collect())
    }

    /// The skills that a project declares, locks, tries or has links to.
    pub(crate) fn names_in(&self, project: &Path) -> Result<BTreeSet<String>> {
        let scope = Some(project.to_owned());
        let Manifest { skills, lock, .. } = manifest::read(project).unwrap_or_default();
        let declared = skills.into_keys().chain(lock.into_keys());
        let linked = self.state.links_in(project)?.into_iter().map(|link| link.name);
        let tried = self.state.all::<Draft>()?.into_iter().filter(|draft| draft.trials.contains(&scope));
        Ok(declared.chain(linked).chain(tried.map(|draft| draft.name)).collect())
    }
}
