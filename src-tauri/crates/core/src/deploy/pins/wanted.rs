//! From contests to the stand-ins and hidden names that each project needs.

use super::contests::{Copies, Copy, lies_in};
use super::stand_in::StandIn;
use crate::Result;
use crate::agents::{Agent, kind_of};
use crate::config::paths::resolve;
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::Target;
use crate::library::Library;
use crate::storage::user_git::main_checkout;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Wanted {
    pub stand_ins: Vec<StandIn>,
    /// Links that lead a stand-in to the siblings of its skill, each with its target.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

/// By project.
pub fn wanted(
    library: &Library,
    scopes: &Scopes,
    names: &BTreeSet<String>,
) -> Result<BTreeMap<PathBuf, Wanted>> {
    let mut wanted = BTreeMap::<PathBuf, Wanted>::new();
    for name in names.iter().filter(|name| scopes.is_in_a_project(library, name)) {
        let copies = Copies::on_disk(library, scopes, name)?;
        for agent in copies.agents()? {
            for (project, copy) in to_stand_in_for(scopes, &copies, agent)? {
                let wanted = wanted.entry(project.clone()).or_default();
                add(library, scopes, wanted, (agent, &project), name, &copy)?;
            }
        }
    }
    for Wanted { stand_ins, links } in wanted.values_mut() {
        links.retain(|link, target| target.is_dir() && stand_ins.iter().all(|it| it.path != *link));
    }
    find_rivals(&mut wanted);
    Ok(wanted)
}

fn find_rivals(wanted: &mut BTreeMap<PathBuf, Wanted>) {
    let all: Vec<_> = wanted.iter().map(|(project, it)| (project.clone(), it.stand_ins.clone())).collect();
    for (inner, Wanted { stand_ins, .. }) in wanted {
        let above = all.iter().filter(|(outer, _)| lies_in(inner, outer)).flat_map(|(_, theirs)| theirs);
        for other in above.filter(|other| !other.hides_from.is_empty()) {
            let is_rival = |own: &&mut StandIn| own.name == other.name && own.listed_as != other.listed_as;
            stand_ins.iter_mut().filter(is_rival).for_each(|own| own.rivals.push(other.listed_as.clone()));
        }
    }
}

/// Each project in which the agent needs a stand-in, with the copy that it is to get there.
fn to_stand_in_for(scopes: &Scopes, copies: &Copies, agent: &Agent) -> Result<Vec<(PathBuf, Copy)>> {
    let contested = copies.contested(agent)?;
    let contesting: Vec<_> = contested.iter().filter_map(|copy| copy.scope.as_deref()).collect();
    let mut found = Vec::new();
    if contesting.is_empty() {
        return Ok(found);
    }
    let global =
        if agent.profile.turns_off_global() { copies.lost_to_codex(agent)? } else { copies.global(agent)? };
    for project in scopes.projects.keys().chain(scopes.worktrees.keys()) {
        let own = copies.in_project(agent, project);
        let copy = if agent.profile.turns_off_global() {
            // Codex also reads the folders above, so a stand-in there would contest the project again.
            let is_above = contesting.iter().any(|other| other.starts_with(project));
            global.first().filter(|_| own.is_none() && !is_above)
        } else {
            // A name that is hidden in a project is hidden in its subfolders and its worktrees too.
            let main = main_checkout(project);
            let is_hidden =
                contesting.iter().any(|it| project.starts_with(it) || main.as_deref() == Some(it));
            own.or(global.first()).filter(|_| is_hidden)
        };
        found.extend(copy.map(|copy| (project.clone(), copy.clone())));
    }
    Ok(found)
}

fn add(
    library: &Library,
    scopes: &Scopes,
    wanted: &mut Wanted,
    (agent, project): (&Agent, &Path),
    name: &str,
    copy: &Copy,
) -> Result<()> {
    let scope = Some(project.to_owned());
    let folder = resolve(&copy.path);
    // A project's settings are the same for an agent in either home folder.
    let kind = kind_of(&agent.id).to_owned();
    let has_one = |it: &StandIn| it.name == name && it.hides_from.contains(&kind);
    if wanted.stand_ins.iter().any(has_one) {
        return Ok(());
    }
    let is_shared = |it: &&mut StandIn| it.folder == folder && scopes.reads(agent, &scope, &it.path);
    if let Some(shared) =
        wanted.stand_ins.iter_mut().filter(|_| !agent.profile.turns_off_global()).find(is_shared)
    {
        shared.hides_from.push(kind);
        return Ok(());
    }
    let Some(parent) = agent.profile.stand_ins else { return Ok(()) };
    let parent = scopes.resolve(project.join(parent));
    // The project may be the home folder itself.
    if scopes.reads(agent, &None, &parent) {
        return Ok(());
    }
    let mut listed_as = name.to_owned();
    let mut hides_from = Vec::new();
    if agent.profile.name_hiding().is_some() {
        listed_as = alias(name, copy.version.as_ref());
        hides_from.push(kind);
    }
    let tree = copy.version.as_ref().and_then(Target::tree);
    let summary =
        tree.map(|tree| library.index.summary(&library.repo, tree, name)).transpose()?.unwrap_or_default();
    if copy.path.parent() != Some(&parent) {
        let siblings = summary.siblings.iter().map(|sibling| &sibling.name);
        wanted
            .links
            .extend(siblings.map(|sibling| (parent.join(sibling), copy.path.with_file_name(sibling))));
    }
    wanted.stand_ins.push(StandIn {
        name: name.to_owned(),
        path: parent.join(&listed_as),
        listed_as,
        folder,
        hides_from,
        main_modules: summary.main_modules,
        rivals: Vec::new(),
    });
    Ok(())
}

pub fn alias(name: &str, version: Option<&Target>) -> String {
    format!("{name}@{}", version.map_or("global", Target::label))
}
