//! Gives each agent its own build of a skill, also one that reads other agents' folders.
//!
//! Such an agent gets a folder of its own. Copilot and Cursor prefer that. OpenCode takes either by chance, so the
//! name is commented out in Claude Code's folder. That is no change, since reading the file puts it back.

use super::layout::Spot;
use super::scopes::{Scopes, Sharing};
use crate::Result;
use crate::agents::{Agent, claude, kind_of, opencode};
use crate::storage::files::{exact_text, read_settings, rewrite_file};
use crate::storage::state::Scope;
use skillyard_skill::{SKILL_FILE, with_name_back, without_name};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Adds a path for each agent that would find the skill only in another agent's folder.
pub fn stop_borrowing(
    scopes: &Scopes,
    scope: &Scope,
    agents: &[String],
    name: &str,
    paths: &mut Vec<PathBuf>,
) {
    for agent in scopes.roster.chosen(agents) {
        // Nothing keeps an agent from the shared folder, so all who read that get the general build.
        let is_served = |path: &PathBuf| {
            scopes.owns(agent, scope, path)
                || scopes.is_shared(scope, path) && scopes.reads(agent, scope, path)
        };
        if !paths.iter().any(is_served) {
            paths.extend(scopes.path_for(agent, scope, name, Sharing::Apart));
        }
    }
}

/// Once some agent needs the skill in the shared folder, the others who read that would find it twice.
pub fn leave_to_shared_folder(scopes: &Scopes, scope: &Scope, paths: &mut Vec<PathBuf>) {
    if let Some(shared) = paths.iter().find(|path| scopes.is_shared(scope, path)).cloned() {
        paths.retain(|path| *path == shared || !scopes.is_served_by(scope, path, &[&shared]));
    }
}

/// Says which build each spot has, and whether OpenCode must be kept from it.
pub fn assign(scopes: &Scopes, scope: &Scope, builds: &BTreeSet<String>, spots: &mut [Spot]) {
    let agents = &scopes.roster.agents;
    for spot in spots.iter_mut() {
        spot.build = scopes.build_at(scope, &spot.path, builds);
    }
    let Some(opencode) = agents.iter().find(|agent| agent.id == opencode::ID) else { return };
    let read: Vec<_> =
        (0..spots.len()).filter(|at| scopes.reads(opencode, scope, &spots[*at].path)).collect();
    if read.iter().all(|at| spots[*at].build == spots[read[0]].build) {
        return;
    }
    for at in read {
        let spot = &mut spots[at];
        // Claude Code's folder may be a link to another agent's.
        let mut owners = agents.iter().filter(|agent| scopes.owns(agent, scope, &spot.path));
        let is_claude = |agent: &Agent| kind_of(&agent.id) == claude::ID;
        spot.is_unnamed = owners.all(is_claude);
    }
}

/// What the folder's `SKILL.md` would have to become. None if it is right, or if this cannot be done to it.
pub fn renaming(folder: &Path, is_unnamed: bool) -> Option<String> {
    let file = Some(folder.join(SKILL_FILE)).filter(|file| !folder.is_symlink() && !file.is_symlink())?;
    let text = exact_text(read_settings(&file).ok()?)?;
    if is_unnamed { without_name(&text) } else { with_name_back(&text) }
}

pub fn set_unnamed(folder: &Path, is_unnamed: bool) -> Result<()> {
    renaming(folder, is_unnamed)
        .map_or(Ok(()), |text| rewrite_file(&folder.join(SKILL_FILE), text.as_bytes()))
}
