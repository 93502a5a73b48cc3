//! What people and agents have changed in working folders, and what can be done with that.

use super::own_folder;
use crate::Result;
use crate::api::{self, ChangedFolder, Changes, Code, Diff, NewFolder, Outcome, Wording, unless_damaged};
use crate::config::paths::resolve;
use crate::deploy::folders::look::{self, Changed, Look, is_in_draft};
use crate::deploy::folders::sweep::sweep;
use crate::deploy::folders::{Plan, Scopes, notices, project_git};
use crate::deploy::vendor;
use crate::features::sources;
use crate::library::drafts::{self, valid_path};
use crate::library::{Library, diff};
use crate::storage::files::{Listing, read_up_to};
use crate::storage::manifest::folder_name;
use crate::storage::state::{Draft, Filed, LeftAlone, MarkedLocal, Place, Work};
use crate::write::{Call, folders};
use skillyard_skill::{MAX_SKILL_FILE_BYTES, SKILL_FILE, link_name};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

pub fn list(call: &Call, _: api::GetChanges) -> Result<Changes> {
    let library = call.library();
    let scopes = Scopes::load(library)?;
    let places = library.state.all::<Place>()?;
    let new = new_folders(library, &scopes, &places)?;
    let mut changed = Vec::new();
    let mut problems = Vec::new();
    let mut away = Vec::new();
    for (place, work, found) in
        sweep(library, places.iter().filter(|place| !is_moved_by_git(library, &scopes, place)))?
    {
        let found =
            unless_damaged(found).inspect_err(|error| problems.push(notices::unreadable(place, error)));
        if matches!(found, Ok(None)) {
            problems.push(notices::not_compared(place));
        }
        let found = found.ok().flatten().unwrap_or_default();
        if !found.is_empty() {
            changed.push(describe(library, &scopes, place, work, found)?);
        } else if scopes.is_away(&place.scope, &place.path) {
            away.push(place);
        }
    }

    problems.extend(notices::all_away(&scopes, away).into_iter().map(|(_, problem)| problem.warning()));
    let names = changed.iter().map(|it| it.name.clone()).collect();
    for stuck in unless_damaged(Plan::new(library, &scopes, &names))?.unwrap_or_default().stuck {
        let folder = changed.iter_mut().find(|it| it.folder == stuck.place.path);
        folder.into_iter().for_each(|it| it.conflicts_with = Some(stuck.version.label.clone()));
    }
    changed.sort_by(|a, b| (&a.name, &a.project, &a.folder).cmp(&(&b.name, &b.project, &b.folder)));
    Ok(Changes { changed, new, problems })
}

/// A checkout or a pull has given a vendored folder another version, which is no change of the user's.
fn is_moved_by_git(library: &Library, scopes: &Scopes, place: &Place) -> bool {
    let Some((project, work)) = place.scope.as_deref().zip(place.work.as_ref()) else { return false };
    let locked = scopes.manifest(project).and_then(|manifest| manifest.locked(&place.name));
    locked.is_some_and(|locked| {
        locked.tree != work.base.tree
            && vendor::vendored_folders(locked, scopes, project).contains(&place.path)
            && project_git::is_as_committed(&library.config, project, &place.path)
    })
}

fn describe(
    library: &Library,
    scopes: &Scopes,
    place: &Place,
    work: &Work,
    changed: Changed,
) -> Result<ChangedFolder> {
    Ok(ChangedFolder {
        name: place.name.clone(),
        folder: place.path.clone(),
        project: place.scope.clone(),
        project_id: place.scope.as_deref().map(|project| scopes.project_id(project)),
        version: work.base.label.clone(),
        in_draft: is_in_draft(library, place, work, &changed)?,
        files: changed.into_keys().collect(),
        conflicts_with: None,
    })
}

/// Reads only each one's header, and stores nothing.
fn new_folders(library: &Library, scopes: &Scopes, places: &[Place]) -> Result<Vec<NewFolder>> {
    let mut managed: HashSet<_> = places.iter().map(|place| place.path.clone()).collect();
    // An agent's folder may have been moved and linked back.
    let parents: HashSet<_> =
        places.iter().filter_map(|place| Some(place.path.parent()?.as_os_str())).collect();
    if parents.into_iter().any(|parent| scopes.resolve(parent.into()) != parent) {
        managed.extend(places.iter().map(|place| scopes.resolve_parent(&place.path)));
    }
    for (project, manifest) in scopes.manifests() {
        managed.extend(
            manifest.lock.values().flat_map(|locked| vendor::vendored_folders(locked, scopes, project)),
        );
    }
    let left_alone = library.state.all::<LeftAlone>()?;
    let mut seen: HashSet<_> = left_alone.iter().map(|it| resolve(&it.path)).collect();
    let mut found = Vec::new();
    for (folder, scope) in scopes.readable_folders() {
        found.extend(
            sources::paths_in(library, &managed, &folder).into_iter().map(|path| (path, scope.clone())),
        );
    }
    let in_agents_folders: HashSet<_> = found.iter().map(|(path, _)| path.clone()).collect();
    seen.extend(drafts::own_folders(library)?.into_iter().map(|(_, folder)| folder));
    for collection in drafts::collections(library)? {
        found.extend(own_folder::skills_below(&collection).into_iter().map(|path| (path, None)));
    }
    if found.is_empty() {
        return Ok(Vec::new());
    }
    seen.extend(places.iter().filter_map(|place| place.target.clone()));
    // Of a folder and the links to it, the folder is shown.
    found.sort_by_key(|(path, _)| path.is_symlink());
    let mut new = Vec::new();
    for (path, scope) in found.into_iter().filter(|(path, _)| seen.insert(resolve(path))) {
        let bytes = read_up_to(&path.join(SKILL_FILE), MAX_SKILL_FILE_BYTES).unwrap_or_default();
        let skill = skillyard_skill::read(&bytes, &folder_name(&path)).ok().map(|reading| reading.skill);
        let by_folder = || (link_name(&folder_name(&path)).unwrap_or_default(), String::new());
        let (name, description) = skill.map_or_else(by_folder, |skill| (skill.name, skill.description));
        new.push(NewFolder {
            can_be_own: sources::can_be_own(library, &name)?,
            project_id: scope.as_deref().map(|project| scopes.project_id(project)),
            project: scope,
            beside_drafts: !in_agents_folders.contains(&path),
            folder: path,
            name,
            description,
        });
    }
    new.sort_by(|a, b| (&a.name, &a.folder).cmp(&(&b.name, &b.folder)));
    Ok(new)
}

/// The files of any skill's folder as they are now, with its skill's name.
fn files_at(library: &Library, typed: &Path) -> Result<(String, Listing)> {
    match look::working_folder_at(library, typed)?.map_or(Ok(None), |place| Look::at(library, &place))? {
        Some(look) => Ok((look.place.name.clone(), look.stored(&library.repo)?)),
        None => sources::read(library, &library.config.absolute(typed)).map(|it| (it.skill.name, it.files)),
    }
}

pub fn diff(call: &Call, request: api::GetFolderDiff) -> Result<Diff> {
    let library = call.library();
    let (name, files) = files_at(library, &request.folder)?;
    let (from, old) = match &request.against {
        Some(other) => (Some(other.display().to_string()), files_at(library, other)?.1),
        None => {
            let base =
                look::working_folder_at(library, &request.folder)?.and_then(|place| Some(place.work?.base));
            let base = base.or(library.latest(&name)?);
            let listing = base.as_ref().map(|base| library.repo.listing(&base.tree)).transpose()?;
            (base.map(|base| base.label), listing.unwrap_or_default())
        }
    };
    Ok(Diff {
        from,
        to: request.folder.display().to_string(),
        files: diff::between(&library.repo, &old, &files)?,
    })
}

fn changed_folders(library: &Library, name: &str, folder: &Option<PathBuf>) -> Result<Vec<Look>> {
    // A folder whose version is damaged must not pass for one without changes.
    for place in library.state.named::<Place>(name)?.iter().filter(|_| folder.is_none()) {
        if let Some(error) = Look::at(library, place).err().filter(|error| error.is_of_repository()) {
            return Err(error);
        }
    }
    let mut looks = look::looks(library, name, folder.as_deref())?;
    looks.retain(|look| !look.changed.is_empty());
    Ok(looks)
}

pub fn revert(call: &Call, request: api::Revert) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let name = library.find(&request.skill)?.name;
    let looks = changed_folders(library, &name, &request.folder)?;
    let files = request.files.iter().map(|file| valid_path(file)).collect::<Result<BTreeSet<_>>>()?;
    if let Some(file) = files.iter().find(|file| looks.iter().all(|look| !look.changed.contains_key(*file))) {
        let hint = phrase!("`skillyard changes {name}` shows what has. Local files are never reverted.");
        refuse!(Code::Unchanged, "{file} of {name} has no changes.", hint, file = file, name = name);
    }
    for mut look in looks {
        let filed = |look: &Look| -> Result<Filed> {
            Ok(Filed {
                base: look.work.base.clone(),
                files: library.repo.write_tree(&look.stored(&library.repo)?)?,
            })
        };
        look.changed.retain(|path, _| files.is_empty() || files.contains(path));
        let before = filed(&look)?;
        look.changed.clear();
        folders::refile(&mut transaction, &look.place, before, filed(&look)?);
        folders::take_back_from_draft(&mut transaction, &look.place)?;
    }
    let wording = if transaction.changes.folders.is_empty() {
        wording!("{name} has no changes to revert", name = name)
    } else {
        wording!("Reverted the changes to {name}", name = name)
    };
    transaction.commit(wording)
}

pub fn take(call: &Call, request: api::TakeChanges) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let name = library.find(&request.skill)?.name;
    let looks = changed_folders(library, &name, &request.folder)?;
    for look in &looks {
        // A draft keeps one conflict for each file, and a second would replace the first.
        let conflicts = library.state.get::<Draft>(&name)?.map(|it| it.conflicts).unwrap_or_default();
        let since = look.not_in_draft_since(library)?;
        let now = look.stored(&library.repo)?;
        if let Some(path) = conflicts.keys().find(|path| since.get(*path) != now.get(*path)) {
            transaction.warn(notices::waits_for_draft(&look.place, path));
        } else {
            folders::take_into_draft(&mut transaction, look)?;
        }
    }
    if let Some(draft) = library.state.get::<Draft>(&name)?.filter(|_| !looks.is_empty()) {
        transaction.warn(drafts::merged(&draft));
    }
    transaction.commit(if looks.is_empty() {
        wording!("{name} has no changes to take", name = name)
    } else {
        wording!("Took the changes to {name} into its draft", name = name)
    })
}

pub fn mark_local(call: &Call, request: api::MarkLocal) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let entry = library.find(&request.skill)?;
    let name = entry.name.clone();
    let mut files = library.state.get::<MarkedLocal>(&name)?.map(|it| it.files).unwrap_or_default();
    let places = library.state.named::<Place>(&name)?;
    let trees = places.iter().filter_map(|place| Some(&*place.work.as_ref()?.base.tree)).chain(entry.tree());
    let versions = trees.map(|tree| library.repo.listing(tree)).collect::<Result<Vec<_>>>()?;
    let named = request.files.iter().map(|file| valid_path(file)).collect::<Result<Vec<_>>>()?;
    if named.is_empty() {
        refuse!(Code::NothingChosen, "No file was named.", "Name at least one.");
    }
    for file in &named {
        if !request.on {
            files.remove(file);
        } else if file == SKILL_FILE {
            refuse!(
                Code::InvalidPath,
                "SKILL.md cannot be a local file.",
                "Publish its changes, or revert them."
            );
        } else if versions.iter().all(|version| !version.contains_key(file)) {
            let hint = phrase!("A file that is not part of its version is local already.");
            refuse!(Code::UnknownFile, "{name} has no file {path}.", hint, name = name, path = file);
        } else {
            files.insert(file.clone());
        }
    }
    if files.is_empty() {
        transaction.delete::<MarkedLocal>(&name)?
    } else {
        transaction.put(&MarkedLocal { name: name.clone(), files })?
    }
    if request.on {
        places
            .iter()
            .try_for_each(|place| folders::take_files_back_from_draft(&mut transaction, place, &named))?;
    }
    if !transaction.is_dry_run() {
        let looks = look::looks(library, &name, None)?;
        let mut unchanged = looks.iter().filter(|look| look.changed.is_empty());
        unchanged.try_for_each(|look| library.index.forget_look(&look.place.path))?;
    }
    let wording = if request.on {
        Wording::counted(
            &named,
            phrase!("Marked {name} of {skill} as local"),
            phrase!("Marked {count} files of {skill} as local"),
        )
    } else {
        Wording::counted(
            &named,
            phrase!("{name} of {skill} is no longer local"),
            phrase!("{count} files of {skill} are no longer local"),
        )
    };
    transaction.commit(wording.with("skill", &name))
}
