//! Showing where a skill is on disk.

use crate::Result;
use crate::api::{self, Folders, LocalFile, WorkingFolder};
use crate::deploy::folders::look::{Look, local_entries, local_paths, size_of};
use crate::deploy::folders::{Scopes, aside, notices};
use crate::deploy::vendor;
use crate::library::Library;
use crate::storage::state::{Install, MarkedLocal, Place, Work};
use crate::write::Call;

pub fn of_skill(call: &Call, request: api::GetFolders) -> Result<Folders> {
    let library = call.library();
    let entry = library.find(&request.skill)?;
    let name = &entry.name;
    let scopes = Scopes::load(library)?;
    if !library.holds_its_name(&entry)? {
        return Ok(Folders { folders: Vec::new(), set_aside: Vec::new(), marked_local: Vec::new() });
    }
    let places = library.state.named::<Place>(name)?;
    let agents = library.state.get::<Install>(name)?.map(|install| install.agents).unwrap_or_default();
    let mut folders = Vec::new();
    for (place, work) in places.iter().filter_map(|place| Some((place, place.work.as_ref()?))) {
        let leads_here = |link: &&Place| link.work.is_none() && link.target.as_ref() == Some(&place.path);
        let links: Vec<_> = places.iter().filter(leads_here).map(|link| link.path.clone()).collect();
        let readers = scopes.roster.chosen(&agents).filter(|agent| {
            links.iter().chain([&place.path]).any(|path| scopes.reads(agent, &place.scope, path))
        });
        let vendored = place.scope.as_deref().and_then(|project| {
            Some(vendor::vendored_folders(scopes.manifest(project)?.locked(name)?, &scopes, project))
        });
        let contents = contents(library, place, work);
        folders.push(WorkingFolder {
            path: place.path.clone(),
            target: place.target.clone(),
            project: place.scope.clone(),
            project_id: place.scope.as_deref().map(|project| scopes.project_id(project)),
            version: work.base.label.clone(),
            agents: readers.map(|agent| agent.title.clone()).collect(),
            vendored: vendored.is_some_and(|vendored| vendored.contains(&place.path)),
            problem: contents.as_ref().err().map(|error| notices::unreadable(place, error)),
            changed: contents.as_ref().map(|(changed, _)| changed.clone()).unwrap_or_default(),
            local: contents.map(|(_, local)| local).unwrap_or_default(),
            links,
        });
    }
    folders.sort_by(|a, b| (&a.project, &a.path).cmp(&(&b.project, &b.path)));
    Ok(Folders {
        folders,
        set_aside: aside::of(&library.config, name).iter().filter_map(|aside| aside.shown(name)).collect(),
        marked_local: library.state.get::<MarkedLocal>(name)?.into_iter().flat_map(|it| it.files).collect(),
    })
}

/// Its changed files and its local ones.
fn contents(library: &Library, place: &Place, work: &Work) -> Result<(Vec<String>, Vec<LocalFile>)> {
    fs_err::metadata(&place.path)?;
    let Some(Look { mut base, changed, .. }) = Look::at(library, place)? else {
        return Ok(Default::default());
    };
    let own = local_paths(library, &place.name, work)?;
    base.retain(|path, _| !own.contains(path));
    let show = |path: String| {
        let file = place.path.join(&path);
        LocalFile { is_folder: file.is_dir() && !file.is_symlink(), bytes: size_of(&file), path }
    };
    let local = local_entries(&place.path, &base).map(|path| path.map(show)).collect::<Result<_>>()?;
    Ok((changed.into_keys().collect(), local))
}
