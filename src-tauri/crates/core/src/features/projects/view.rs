//! Showing projects.

use super::{checks, restore};
use crate::Result;
use crate::api::{self, Code, ProjectSkill, Projects};
use crate::config::paths::resolve;
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::{Assignment, assignments};
use crate::features::sources::{self, Locks};
use crate::library::Library;
use crate::library::locks::latest;
use crate::storage::manifest::{Input, MANIFEST, Manifest, Stage};
use crate::storage::user_git;
use crate::write::Call;
use crate::write::projects::not_a_project;
use std::collections::BTreeSet;
use std::path::Path;

fn show_stage(Stage { id, goal, skills, timeout_ms }: &Stage) -> api::Stage {
    let skills = skills.iter().cloned().collect();
    api::Stage { id: id.clone(), goal: goal.clone(), skills, timeout_ms: *timeout_ms }
}

fn show_input(input: &Input) -> api::Input {
    let Input { id, description, default } = input.clone();
    api::Input { id, description, default }
}

fn show_skill(
    library: &Library,
    manifest: &Manifest,
    name: &str,
    assignment: Option<Assignment>,
) -> Result<ProjectSkill> {
    let locked = manifest.locked(name);
    let latest = latest::resolve_anew(library, name, None, locked)?;
    let (target, held) = assignment.map_or((None, None), |it| (it.target, it.held));
    let shown = held.as_ref().map(|held| &*held.tree).or(target.as_ref().and_then(|target| target.tree()));
    let shown = shown.or(latest.as_ref().map(|latest| &*latest.tree));
    let summary =
        shown.map(|tree| library.index.summary(&library.repo, tree, name)).transpose()?.unwrap_or_default();
    let versions =
        library.entries(name)?.iter().map(|entry| library.versions(entry)).collect::<Result<Vec<_>>>()?;
    Ok(ProjectSkill {
        name: name.to_owned(),
        description: summary.description,
        rights: summary.rights,
        pin: library.pin_label(name, manifest.skills.get(name).and_then(|declared| declared.pin.as_ref()))?,
        version: target.map(|target| target.label().to_owned()),
        latest: latest.map(|latest| latest.label),
        locked: locked.map(|locked| locked.version.clone()),
        vendored: locked.is_some_and(|locked| locked.vendored.is_some()),
        portable: locked.is_some_and(|locked| locked.is_portable()),
        global: library.is_global_name(name)?,
        versions: versions.concat().into_iter().map(|version| version.label).collect(),
    })
}

fn describe(library: &Library, scopes: &Scopes, path: &Path) -> Result<api::Project> {
    let scope = Some(path.to_owned());
    let manifest = scopes.manifest(path);
    let mut skills = Vec::new();
    let mut folders = scopes.folders(&scope, &[]).into_iter().collect::<BTreeSet<_>>();
    for (manifest, name) in manifest.into_iter().flat_map(|it| it.skills.keys().map(move |name| (it, name))) {
        let assignment =
            assignments(library, scopes, name)?.into_iter().find(|assignment| assignment.scope == scope);
        let links = assignment.iter().flat_map(|it| it.paths());
        folders.extend(links.filter_map(|link| link.parent()).map(Path::to_owned));
        skills.push(show_skill(library, manifest, name, assignment)?);
    }
    let new_sources = manifest.map(|manifest| restore::new_sources(library, path, manifest)).transpose()?;
    let is_undeclared = |name: &String| skills.iter().all(|skill| skill.name != *name);
    let locks = Locks::of(&library.config, &scope);
    let importable = locks.names().iter().any(is_undeclared);
    let origins = locks.names().into_iter().filter_map(|name| locks.provenance(&library.config, &name));
    let import_sources: BTreeSet<_> = origins.map(|from| from.location.address()).collect();
    let managed = library.state.places_in(path)?.into_iter().map(|place| place.path).collect();
    let readable = scopes.readable_folders_in(&scope).into_iter();
    Ok(api::Project {
        id: scopes.project_id(path),
        path: path.to_owned(),
        worktree_of: user_git::in_main_checkout(path).filter(|main| main != path),
        available: manifest.is_some(),
        skills,
        stages: manifest.iter().flat_map(|it| &it.stages).map(show_stage).collect(),
        stage: scopes.stage_in_use(path).map(|stage| stage.id.clone()),
        inputs: manifest.iter().flat_map(|it| &it.inputs).map(show_input).collect(),
        connects: manifest.map(|it| it.connects.clone()).unwrap_or_default(),
        folders: folders.into_iter().collect(),
        unmanaged: readable.flat_map(|folder| sources::paths_in(library, &managed, &folder)).collect(),
        problems: checks::of_project(library, scopes, path)?,
        new_sources: new_sources.into_iter().flatten().collect(),
        importable,
        import_sources: import_sources.into_iter().collect(),
    })
}

pub fn list(call: &Call, _: api::ListProjects) -> Result<Projects> {
    let library = call.library();
    let scopes = Scopes::load(library)?;
    let mut projects =
        scopes.projects.keys().map(|path| describe(library, &scopes, path)).collect::<Result<Vec<_>>>()?;
    projects.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(Projects { projects })
}

pub fn get(call: &Call, request: api::GetProject) -> Result<api::Project> {
    let library = call.library();
    let path = resolve(&library.config.absolute(&request.project));
    let mut scopes = Scopes::load(library)?;
    // A fresh clone is not known yet, and can be checked all the same.
    if !scopes.projects.contains_key(&path) && !path.join(MANIFEST).exists() {
        return Err(not_a_project(&path));
    }
    scopes.include(&path);
    let mut project = describe(library, &scopes, &path)?;
    if request.no_connections {
        project.problems.retain(|it| ![Code::ConnectionMissing, Code::ConnectionExpired].contains(&it.code));
    }
    Ok(project)
}
