//! The global scope, the projects and their worktrees, and where agents look in each.

mod reading;

pub use reading::Sharing;

use super::layout::Spot;
use crate::Result;
use crate::agents::{Agent, Roster, is_unmounted};
use crate::api::Problem;
use crate::config::paths::resolve;
use crate::deploy::runs::live::Live;
use crate::library::{Library, drafts, siblings};
use crate::storage::files::{aim_of, is_occupied};
use crate::storage::manifest::{self, MANIFEST, Manifest, Stage};
use crate::storage::state::{Project, Scope, Worktree};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The agents and projects that skills can go to, read once per operation.
#[derive(Clone)]
pub struct Scopes {
    pub roster: Roster,
    pub projects: BTreeMap<PathBuf, Result<Manifest, Problem>>,
    /// The stage that each project is narrowed to.
    pub stages: BTreeMap<PathBuf, String>,
    /// Those that are not known projects themselves.
    pub worktrees: BTreeMap<PathBuf, WorktreeFiles>,
    pub runs: Live,
    resolved: RefCell<HashMap<PathBuf, PathBuf>>,
    /// Where links among agents' folders lead that dangle, as they do while a drive is away.
    away: RefCell<BTreeSet<PathBuf>>,
    /// The scopes in which every agent's folder was resolved, so that `away` is complete for them.
    searched: RefCell<BTreeSet<Scope>>,
    pub(super) usual_spots: RefCell<HashMap<ScopeAndAgents, Rc<[Spot]>>>,
}

type ScopeAndAgents = (Scope, Vec<String>);

#[derive(Clone)]
pub enum WorktreeFiles {
    Own(Manifest),
    /// It has no manifest, so it goes by that of this project.
    Of(PathBuf),
    Unreadable,
}

impl Scopes {
    pub fn load(library: &Library) -> Result<Self> {
        let mut scopes = Self {
            roster: Roster::load(&library.config, &library.state)?,
            projects: BTreeMap::new(),
            stages: BTreeMap::new(),
            worktrees: BTreeMap::new(),
            runs: Live::load(library)?,
            resolved: RefCell::default(),
            away: RefCell::default(),
            searched: RefCell::default(),
            usual_spots: RefCell::default(),
        };
        for Project { path, stage, .. } in library.state.all()? {
            scopes.include(&path);
            scopes.stages.extend(stage.map(|stage| (path, stage)));
        }
        for Worktree { path, project, .. } in library.state.all()? {
            if scopes.projects.contains_key(&path) {
                continue;
            }
            let files = if path.is_dir() && !path.join(MANIFEST).exists() {
                WorktreeFiles::Of(project)
            } else {
                manifest::read(&path).map_or(WorktreeFiles::Unreadable, WorktreeFiles::Own)
            };
            scopes.worktrees.insert(path, files);
        }
        for manifest in scopes.projects.values_mut().flatten() {
            siblings::complete_stages(library, manifest)?;
        }
        scopes.runs.narrow(&mut scopes.stages);
        Ok(scopes)
    }

    /// Reads a project's manifest, unless that is done. The project need not be a known one.
    pub fn include(&mut self, project: &Path) {
        if !self.projects.contains_key(project) {
            self.worktrees.remove(project);
            self.projects
                .insert(project.to_owned(), manifest::read(project).map_err(|error| error.into_problem()));
        }
    }

    /// As if a folder were a project, with or without a manifest.
    pub fn assume_project(&mut self, project: &Path) {
        if !self.projects.contains_key(project) {
            self.projects.insert(project.to_owned(), Ok(manifest::read(project).unwrap_or_default()));
        }
    }

    pub fn manifests(&self) -> impl Iterator<Item = (&PathBuf, &Manifest)> {
        self.projects.iter().filter_map(|(path, manifest)| Some((path, manifest.as_ref().ok()?)))
    }

    pub fn manifest(&self, project: &Path) -> Option<&Manifest> {
        match self.worktrees.get(project) {
            Some(WorktreeFiles::Own(manifest)) => Some(manifest),
            Some(WorktreeFiles::Of(project)) => self.projects.get(project)?.as_ref().ok(),
            Some(WorktreeFiles::Unreadable) => None,
            None => self.projects.get(project)?.as_ref().ok(),
        }
    }

    /// None too if the manifest no longer has the stage that was chosen.
    pub fn stage_in_use(&self, project: &Path) -> Option<&Stage> {
        let id = self.stages.get(project)?;
        self.manifest(project)?.stages.iter().find(|stage| stage.id == *id)
    }

    /// Whether any project declares this skill, or may be trying its draft.
    pub fn is_in_a_project(&self, library: &Library, name: &str) -> bool {
        let projects = self.projects.keys().chain(self.worktrees.keys());
        projects.filter_map(|it| self.manifest(it)).any(|manifest| manifest.skills.contains_key(name))
            || !self.projects.is_empty() && drafts::folder(library, name).is_dir()
    }

    pub fn project_id(&self, project: &Path) -> String {
        let id = self.manifest(project).and_then(|manifest| manifest.id.clone());
        id.filter(|id| !id.trim().is_empty()).unwrap_or_else(|| manifest::folder_name(project))
    }

    /// A project that is away, or whose manifest is being edited, keeps its folders as they are.
    pub fn is_unreadable(&self, scope: &Scope) -> bool {
        let Some(project) = scope else { return false };
        let is_known = self.projects.contains_key(project) || self.worktrees.contains_key(project);
        is_known && self.manifest(project).is_none()
    }

    /// An agent's folder with its links resolved, one that dangles included.
    pub fn resolve(&self, folder: PathBuf) -> PathBuf {
        let follow = |folder: &PathBuf| {
            let resolved = resolve(folder);
            let last = resolved.ancestors().find(|path| is_occupied(path));
            let dangling = last.filter(|path| !path.exists()).and_then(|link| Some((link, aim_of(link)?)));
            let Some((link, aim)) = dangling else { return resolved };
            self.away.borrow_mut().insert(aim.clone());
            aim.iter().chain(resolved.iter().skip(link.iter().count())).collect()
        };
        self.resolved.borrow_mut().entry(folder).or_insert_with_key(follow).clone()
    }

    /// A path in an agent's folder as it is recorded. Its last part may be a link, and stays.
    pub fn resolve_parent(&self, path: &Path) -> PathBuf {
        match path.parent().zip(path.file_name()) {
            Some((folder, name)) => self.resolve(folder.to_owned()).join(name),
            None => path.to_owned(),
        }
    }

    /// Whether a link among the agents' folders in `scope` leads to this path and dangles, or its home folder is away.
    pub fn is_away(&self, scope: &Scope, path: &Path) -> bool {
        if path.parent().is_some_and(Path::exists) {
            return false;
        }
        if self.home_that_is_away(path).is_some() {
            return true;
        }
        if self.searched.borrow_mut().insert(scope.clone()) {
            for folder in self.roster.agents.iter().flat_map(|agent| agent.own_folders(scope.as_deref())) {
                self.resolve(folder);
            }
        }
        self.away.borrow().iter().any(|aim| path.starts_with(aim))
    }

    /// The other home folder that `path` is in, if that cannot be reached.
    pub fn home_that_is_away(&self, path: &Path) -> Option<&Path> {
        let mut homes = self.roster.agents.iter().filter_map(|agent| agent.home.as_deref());
        homes.find(|home| path.starts_with(home)).filter(|home| is_unmounted(home))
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
        let folders: BTreeSet<_> = agents.flat_map(|agent| agent.own_folders(scope.as_deref())).collect();
        folders.into_iter().filter(|folder| folder.is_dir()).map(|folder| self.resolve(folder)).collect()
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
