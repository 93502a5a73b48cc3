//! Which agent reads which folder.

use super::Scopes;
use crate::agents::{self, Agent};
use crate::storage::state::Scope;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    Together,
    /// Each agent has a folder to itself if it can, since they get different builds.
    Apart,
}

const SHARED_FOLDER: &str = ".agents/skills";

/// The agent's other folder, if its usual one is the shared one and will not do.
fn folder_apart(agent: &Agent, project: Option<&Path>, sharing: Sharing) -> Option<PathBuf> {
    let shares = agent.folder_in(project).is_some_and(|folder| folder.ends_with(SHARED_FOLDER));
    agent.other_folder_in(project).filter(|_| shares && sharing == Sharing::Apart)
}

impl Scopes {
    /// Whether `path` lies in a folder that is this agent's by name.
    pub fn owns(&self, agent: &Agent, scope: &Scope, path: &Path) -> bool {
        agent.own_folders(scope.as_deref()).any(|folder| path.starts_with(self.resolve(folder)))
    }

    /// Whether the agent finds a skill at `path`, in its own folders or in another agent's.
    pub fn reads(&self, agent: &Agent, scope: &Scope, path: &Path) -> bool {
        self.owns(agent, scope, path)
            || agent.borrowed_folders(scope.as_deref()).any(|folder| path.starts_with(self.resolve(folder)))
    }

    /// Whether each agent whose folder `path` is in also reads one of the `others`.
    pub fn is_served_by(&self, scope: &Scope, path: &Path, others: &[&Path]) -> bool {
        let mut owners = self.roster.agents.iter().filter(|agent| self.owns(agent, scope, path));
        owners.all(|agent| others.iter().any(|other| self.reads(agent, scope, other)))
    }

    /// Adds a path for each agent that reads none of `paths` yet. Those that read only their own come first.
    pub fn cover(
        &self,
        scope: &Scope,
        agents: &[String],
        name: &str,
        paths: &mut Vec<PathBuf>,
        sharing: Sharing,
    ) {
        let project = scope.as_deref();
        let mut agents: Vec<_> = self.roster.chosen(agents).collect();
        agents.sort_by_key(|agent| {
            (agent.borrowed_folders(project).count(), folder_apart(agent, project, sharing).is_some())
        });
        for agent in agents {
            if !paths.iter().any(|path| self.reads(agent, scope, path)) {
                paths.extend(self.path_for(agent, scope, name, sharing));
            }
        }
    }

    /// Where a skill goes that is put there for this agent.
    pub fn path_for(&self, agent: &Agent, scope: &Scope, name: &str, sharing: Sharing) -> Option<PathBuf> {
        let project = scope.as_deref();
        let folder = folder_apart(agent, project, sharing).or_else(|| agent.folder_in(project))?;
        Some(self.resolve(folder).join(name))
    }

    /// Whether `path` lies in `.agents/skills`, which most agents read.
    pub fn is_shared(&self, scope: &Scope, path: &Path) -> bool {
        let codex = self.roster.agents.iter().find(|agent| agent.id == agents::codex::ID);
        codex.is_some_and(|codex| self.is_in_usual_folder(codex, scope, path))
    }

    /// Of these builds, the one for the agent whose folder `path` is in.
    pub fn build_at(&self, scope: &Scope, path: &Path, builds: &BTreeSet<String>) -> Option<String> {
        let mut owners = self.roster.agents.iter().filter(|agent| self.owns(agent, scope, path));
        let key = owners.find_map(|agent| agent.build_keys().find_map(|key| builds.get(key)));
        key.filter(|_| !self.is_shared(scope, path)).cloned()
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

    pub fn is_owned(&self, scope: &Scope, agents: &[String], path: &Path) -> bool {
        self.roster.chosen(agents).any(|agent| self.owns(agent, scope, path))
    }

    /// Claude Code's folder, then `.agents/skills`, then the others.
    pub fn preference(&self, scope: &Scope, path: &Path) -> usize {
        let is_of = |id: &str| {
            let agent = self.roster.agents.iter().find(|agent| agent.id == id);
            agent.is_some_and(|agent| self.is_in_usual_folder(agent, scope, path))
        };
        [agents::claude::ID, agents::codex::ID].into_iter().position(is_of).unwrap_or(usize::MAX)
    }
}
