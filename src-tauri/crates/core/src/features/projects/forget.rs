//! Letting go of skills, whose folders stay as they are.

use super::{restore, stage};
use crate::Result;
use crate::api::{self, Code, Outcome, Wording};
use crate::deploy::folders::{Scopes, aside, look};
use crate::library::{Library, drafts, names_of};
use crate::storage::manifest::folder_name;
use crate::storage::state::{Draft, Install, LeftAlone, Place, Project, Record};
use crate::write::{Call, folders};
use std::collections::BTreeSet;
use std::path::Path;

pub fn forget(call: &Call, request: api::Forget) -> Result<Outcome> {
    let library = call.library();
    let names = match request.all {
        true => library.state.names(&[Install::KIND, Place::KIND])?,
        false if request.skills.is_empty() && !request.folders.is_empty() => BTreeSet::new(),
        false => names_of(&library.find_all(&request.skills)?).into_iter().collect(),
    };
    let restored = bring_all_back(call, &names, None)?;

    let mut transaction = call.begin()?;
    let scopes = transaction.scopes()?;
    let mut forgotten = Vec::new();
    for name in &names {
        let places = library.state.named::<Place>(name)?;
        if places.is_empty() && library.state.get::<Install>(name)?.is_none() {
            continue;
        }
        for place in &places {
            if place.work.is_none() && !call.options.dry_run && leads_home(call.library(), place) {
                let message =
                    phrase!("{path} is still a link into Skillyard's home, so {name} stays managed.");
                let hint = phrase!("`skillyard doctor` says why.");
                refuse!(Code::LinkFailed, message, hint, path = place.path.display(), name = name);
            }
            folders::let_go(&mut transaction, place)?;
            let Place { name, scope, path, .. } = place.clone();
            transaction.put(&LeftAlone { name, scope, path, was_managed: true })?;
        }
        transaction.delete::<Install>(name)?;
        forgotten.push(name.clone());
    }
    for name in if request.all { aside::names(&library.config) } else { forgotten.clone() } {
        for folder in aside::of(&library.config, &name).iter().filter_map(|aside| aside.shown(&name)) {
            let message = phrase!("No agent has the folder of {name} that is set aside in {path}.");
            let hint = phrase!("Copy what you need from it before you delete Skillyard's data.");
            let problem = problem!(Code::SetAside, message, hint, name = name, path = folder.path.display());
            transaction.warn(problem.about(&name).at(folder.path));
        }
    }
    let mut readable = scopes.readable_folders();
    readable.extend(drafts::collections(library)?.into_iter().map(|folder| (folder, None)));
    for typed in &request.folders {
        let path = scopes.resolve_parent(&library.config.absolute(typed));
        let scope = readable.iter().find(|(folder, _)| path.starts_with(folder) && path != **folder);
        let is_new = path.is_dir() && look::working_folder_at(library, &path)?.is_none();
        let Some((_, scope)) = scope.filter(|_| is_new) else {
            let message = phrase!(
                "{path} cannot be adopted: it is managed already, or is not a skill in an agent's folder."
            );
            let hint = phrase!("To stop managing a skill, give its name.");
            refuse!(Code::NotUnmanaged, message, hint, path = path.display());
        };
        let name = folder_name(&path);
        transaction.put(&LeftAlone { name: name.clone(), scope: scope.clone(), path, was_managed: false })?;
        forgotten.push(name);
    }
    let wording = match (forgotten.is_empty(), names.is_empty()) {
        (true, _) => wording!("There was nothing to stop managing"),
        (false, true) => {
            Wording::counted(&forgotten, phrase!("Left {name} alone"), phrase!("Left {count} skills alone"))
        }
        (false, false) => Wording::counted(
            &forgotten,
            phrase!("Stopped managing {name}"),
            phrase!("Stopped managing {count} skills"),
        ),
    };
    let mut outcome = transaction.commit(wording)?;
    outcome.links.splice(..0, restored.links);
    outcome.warnings.splice(..0, restored.warnings);
    Ok(outcome)
}

fn leads_home(library: &Library, place: &Place) -> bool {
    place.target.as_ref().is_some_and(|target| target.starts_with(&library.config.home))
}

/// Ends the trials and stages that keep these skills' folders from their places, in one project or everywhere.
/// Nothing would end them later. It is an operation of its own, since the folders must be back first.
pub fn bring_all_back(call: &Call, names: &BTreeSet<String>, only_in: Option<&Path>) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let is_meant = |project: Option<&Path>| only_in.is_none() || project == only_in;
    for mut draft in library.state.all::<Draft>()?.into_iter().filter(|it| names.contains(&it.name)) {
        draft.trials.retain(|scope| !is_meant(scope.as_deref()));
        transaction.put(&draft)?;
    }
    let scopes = Scopes::load(library)?;
    for Project { path, .. } in library.state.all()? {
        let Some((manifest, stage)) = scopes.manifest(&path).zip(scopes.stage_in_use(&path)) else {
            continue;
        };
        let is_left_out = |name: &String| manifest.skills.contains_key(name) && !stage.skills.contains(name);
        if is_meant(Some(&path)) && names.iter().any(is_left_out) {
            restore::admit_vendored(&mut transaction, &path)?;
            stage::use_stage(&mut transaction, &path, None)?;
        }
    }
    if transaction.changes.is_empty() {
        return Ok(Outcome::default());
    }
    transaction.commit(wording!(
        "Agents have their published skills again: no stage is in use, and no draft is tried"
    ))
}
