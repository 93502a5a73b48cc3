//! Where an agent would find two versions of one skill: a project's, and a global one.

use crate::Result;
use crate::agents::{Agent, Pinning};
use crate::config::paths::resolve;
use crate::deploy::folders::wanted::{Assignment, Target};
use crate::deploy::folders::{Scopes, codex, holds};
use crate::library::Library;
use crate::storage::state::{Install, Place, Scope, path_key};
use skillyard_skill::SKILL_FILE;
use std::path::{Path, PathBuf};

/// A skill as agents find it at one path.
#[derive(Clone)]
pub struct Copy {
    pub scope: Scope,
    pub path: PathBuf,
    /// None if Skillyard does not manage it.
    pub version: Option<Target>,
    /// Only Claude Code takes it.
    is_unnamed: bool,
}

impl Copy {
    fn tree(&self) -> Option<&str> {
        self.version.as_ref()?.tree()
    }
}

/// The copies of one skill.
pub struct Copies<'a> {
    library: &'a Library,
    scopes: &'a Scopes,
    name: &'a str,
    managed: Vec<Copy>,
}

impl<'a> Copies<'a> {
    pub fn on_disk(library: &'a Library, scopes: &'a Scopes, name: &'a str) -> Result<Self> {
        let places = library.state.named::<Place>(name)?;
        let version_at = |place: &Place| {
            let linked = || places.iter().find(|it| Some(&it.path) == place.target.as_ref())?.work.as_ref();
            let work = place.work.as_ref().or_else(linked);
            work.map_or(Target::Draft, |work| Target::Version(work.base.clone()))
        };
        let mut managed = Vec::new();
        for place in places.iter().filter(|place| place.path.is_dir()) {
            let version = Some(version_at(place));
            let is_unnamed = place.work.as_ref().is_some_and(|work| work.is_unnamed);
            managed.push(Copy { scope: place.scope.clone(), path: place.path.clone(), version, is_unnamed });
        }
        Ok(Self { library, scopes, name, managed })
    }

    pub fn assigned(
        library: &'a Library,
        scopes: &'a Scopes,
        name: &'a str,
        assignments: &[Assignment],
    ) -> Self {
        let mut managed = Vec::new();
        for assignment in assignments {
            for spot in &assignment.places {
                managed.push(Copy {
                    scope: assignment.scope.clone(),
                    path: spot.path.clone(),
                    version: assignment.target.clone(),
                    is_unnamed: spot.is_unnamed,
                });
            }
        }
        Self { library, scopes, name, managed }
    }

    /// Those that do not prefer a project's skill. One that was installed after the agents were chosen counts too,
    /// since it reads their folders.
    pub fn agents(&self) -> Result<Vec<&'a Agent>> {
        let own =
            self.library.state.get::<Install>(self.name)?.map(|install| install.agents).unwrap_or_default();
        let roster = &self.scopes.roster;
        let is_in_use =
            |agent: &Agent| roster.chosen(&own).any(|it| it.id == agent.id) || agent.is_detected();
        let has_a_way = |agent: &&Agent| match agent.profile.pinning {
            Pinning::Nothing => false,
            Pinning::HideName(_) => true,
            // Each project would need a link into the other home folder.
            Pinning::TurnOffGlobal => agent.home.is_none(),
        };
        let agents = roster.agents.iter().filter(has_a_way);
        Ok(agents.filter(|agent| is_in_use(agent)).collect())
    }

    fn is_taken_by(&self, agent: &Agent, copy: &Copy) -> bool {
        let finds = if copy.is_unnamed { Scopes::owns } else { Scopes::reads };
        finds(self.scopes, agent, &copy.scope, &copy.path)
    }

    pub fn in_project(&self, agent: &Agent, project: &Path) -> Option<&Copy> {
        let mut copies = self.managed.iter().filter(|copy| copy.scope.as_deref() == Some(project));
        copies.find(|copy| self.is_taken_by(agent, copy))
    }

    pub fn global(&self, agent: &Agent) -> Result<Vec<Copy>> {
        let is_read = |copy: &&Copy| copy.scope.is_none() && self.is_taken_by(agent, copy);
        let mut copies: Vec<_> = self.managed.iter().filter(is_read).cloned().collect();
        for folder in agent.own_folders(None).chain(agent.borrowed_folders(None)) {
            let path = self.scopes.resolve(folder).join(self.name);
            if path.join(SKILL_FILE).is_file()
                && self.managed.iter().all(|copy| copy.path != path)
                && self.library.state.get::<Place>(&path_key(&path))?.is_none()
            {
                copies.push(Copy { scope: None, path, version: None, is_unnamed: false });
            }
        }
        Ok(copies)
    }

    /// Each project's copy that the agent would not be sure to take.
    pub fn contested(&self, agent: &Agent) -> Result<Vec<&Copy>> {
        let mut projects: Vec<_> = self.managed.iter().filter_map(|copy| copy.scope.as_deref()).collect();
        projects.sort();
        projects.dedup();
        if projects.is_empty() {
            return Ok(Vec::new());
        }
        let global = self.global(agent)?;
        let own = projects.into_iter().filter_map(|project| self.in_project(agent, project));
        let has_rival = |own: &&Copy| {
            global.iter().any(|global| self.is_rival(agent, global, own)) || self.has_rival_above(agent, own)
        };
        Ok(own.filter(has_rival).collect())
    }

    /// Agents also read the folders of a project that this one lies in. For Codex, that cannot be helped.
    fn has_rival_above(&self, agent: &Agent, own: &Copy) -> bool {
        let is_above = |other: &Copy| {
            let projects = own.scope.as_deref().zip(other.scope.as_deref());
            projects.is_some_and(|(inner, outer)| lies_in(inner, outer))
        };
        let mut others = self.managed.iter().filter(|other| other.tree() != own.tree());
        !agent.profile.turns_off_global() && others.any(|it| is_above(it) && self.is_taken_by(agent, it))
    }

    fn is_rival(&self, agent: &Agent, global: &Copy, own: &Copy) -> bool {
        if global.version.is_some() {
            return global.tree() != own.tree();
        }
        // For Codex this reaches beyond the project, which only a pin is reason enough for.
        let manifest = own.scope.as_deref().and_then(|project| self.scopes.manifest(project));
        let is_pinned = manifest.and_then(|it| it.skills.get(self.name)).is_some_and(|it| it.pin.is_some());
        let files = own.tree().and_then(|tree| self.library.repo.listing(tree).ok());
        (is_pinned || !agent.profile.turns_off_global())
            && !files.is_some_and(|files| holds(self.name, &global.path, &files))
    }

    /// The global copies that Codex must not list. None if the user's own settings have a say in that.
    pub fn lost_to_codex(&self, codex: &Agent) -> Result<Vec<Copy>> {
        if self.contested(codex)?.is_empty() {
            return Ok(Vec::new());
        }
        let global = self.global(codex)?;
        let is_users_say =
            |copy: &Copy| codex::user_has_set(self.library, self.scopes, self.name, &file_of(copy));
        Ok(if global.iter().any(is_users_say) { Vec::new() } else { global })
    }
}

/// Agents look upward as far as the top of a repository or worktree.
pub fn lies_in(inner: &Path, outer: &Path) -> bool {
    let mut below = inner.ancestors().take_while(|folder| *folder != outer);
    inner != outer && inner.starts_with(outer) && below.all(|folder| !folder.join(".git").exists())
}

fn file_of(copy: &Copy) -> PathBuf {
    resolve(&copy.path).join(SKILL_FILE)
}

/// The global `SKILL.md` files of this skill that Codex must pass over, resolved.
pub fn turned_off_for_codex(library: &Library, scopes: &Scopes, name: &str) -> Result<Vec<PathBuf>> {
    let copies = Copies::on_disk(library, scopes, name)?;
    let Some(codex) = copies.agents()?.into_iter().find(|agent| agent.profile.turns_off_global()) else {
        return Ok(Vec::new());
    };
    Ok(copies.lost_to_codex(codex)?.iter().map(file_of).collect())
}
