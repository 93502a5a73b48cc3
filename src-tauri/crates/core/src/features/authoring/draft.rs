//! Starting, trying and discarding drafts.

use super::{own_folder, templates, upstream};
use crate::api::{self, Code, DraftFile, DraftStarted, Outcome};
use crate::deploy::folders::Scopes;
use crate::features::skills;
use crate::library::privacy::{Private, notices};
use crate::library::{self, DRAFT, Library, cases, comparing, diff, drafts, numbering, valid_name};
use crate::storage::files::{self, Listing};
use crate::storage::repo;
use crate::storage::state::{Draft, Install, SavedRequests, SkillRecord};
use crate::write::{Call, Need, Transaction, projects, versions};
use crate::{Error, Result};
use skillyard_skill::SKILL_FILE;

pub fn require_free(library: &Library, name: &str) -> Result<()> {
    if library.active_skill(name)?.is_some() {
        let hint = phrase!("Edit that one, or choose another name.");
        refuse!(Code::NameInUse, "The Library has a skill called {name}.", hint, name = name);
    }
    Ok(())
}

pub fn new(call: &Call, request: api::NewSkill) -> Result<DraftStarted> {
    let library = call.library();
    let name = valid_name(&request.name)?;
    let mut transaction = call.begin()?;
    require_free(library, &name)?;
    let files =
        templates::files(&library.repo, request.template, &name, request.name.trim(), &request.description)?;
    match &request.folder {
        Some(folder) => own_folder::start_in(&mut transaction, &name, folder, files)?,
        None => start(&mut transaction, &name, files)?,
    }
    let path = drafts::folder(library, &name);
    let outcome = transaction.commit(wording!("Started the skill {name}", name = name))?;
    Ok(DraftStarted { path, name, outcome })
}

/// Files that are in the draft's folder already stay.
fn start(transaction: &mut Transaction, name: &str, mut files: Listing) -> Result<()> {
    let before = transaction.draft_files(name)?;
    files.extend(before.clone());
    transaction.change_draft(name, &before, &files);
    transaction.put(&SkillRecord::custom(name))?;
    transaction.put(&Draft::new(name, None))
}

/// The copy is a draft, so that agents never get two skills with one description unasked.
pub fn duplicate(call: &Call, request: api::Duplicate) -> Result<DraftStarted> {
    let library = call.library();
    let name = valid_name(&request.to)?;
    let mut transaction = call.begin()?;
    let original = library.find(&request.skill)?;
    require_free(library, &name)?;
    let has_draft =
        library.holds_its_name(&original)? && library.state.get::<Draft>(&original.name)?.is_some();
    let mut files = comparing::files_at(library, &original, has_draft.then_some(DRAFT))?;
    if !files.contains_key(SKILL_FILE) {
        return Err(repo::no_skill_file().about(&original.name).into());
    }
    files::require_fit(&files)?;
    versions::set_name(&library.repo, &mut files, &name)?;
    if original.origin != api::Origin::Custom || library.own_base(&original.name)?.is_some() {
        cases::mark_scripts_foreign(library, &cases::in_files(library, &name, &files)?.cases, &files)?;
    }
    start(&mut transaction, &name, files)?;
    if let Some(saved) = library.state.get::<SavedRequests>(&original.name)? {
        transaction.put(&SavedRequests { name: name.clone(), ..saved })?;
    }
    let wording = wording!("Started {name} as a copy of {original}", name = name, original = original.name);
    Ok(DraftStarted { path: library.config.draft(&name), name, outcome: transaction.commit(wording)? })
}

pub fn edit(call: &Call, request: api::Edit) -> Result<DraftStarted> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let entry = library.find(&request.skill)?;
    if let Some(base) = library.own_base(&entry.name)?.filter(|base| base.entry != entry.id)
        && request.skill == entry.id
        && library.active_skill(&entry.name)?.is_some_and(|holder| holder.id != entry.id)
    {
        let message = phrase!("Your own {name} is based on {base}, not on this skill.");
        refuse!(
            Code::OtherBase,
            message,
            "Install this one under another name, and edit that.",
            name = entry.name,
            base = base.entry
        );
    }
    if drafts::own_folder(library, &entry.name).is_some()
        && let Some(missing) = drafts::missing_draft(library, &entry.name)
    {
        return Err(missing.into());
    }
    let name = versions::open_draft(&mut transaction, &entry)?.name;
    let outcome = transaction.commit(wording!("Started a draft of {name}", name = name))?;
    Ok(DraftStarted { path: drafts::folder(library, &name), name, outcome })
}

pub fn get(call: &Call, request: api::GetDraft) -> Result<api::Draft> {
    let library = call.library();
    let draft = drafts::require_draft(library, &request.name)?;
    let name = &draft.name;
    let followed = library.followed_by(&draft)?;
    let published =
        followed.as_ref().map(|head| library.repo.listing(&head.tree)).transpose()?.unwrap_or_default();
    let mut files = Vec::new();
    for (path, blob) in drafts::read_draft(library, name)?.0 {
        let change = diff::change(published.get(&path), Some(&blob));
        files.push(DraftFile { change, executable: blob.executable, hash: blob.id, path, private: None });
    }
    // A virtual environment would bury the rest.
    for (path, private) in
        drafts::draft_paths(library, name)?.private.into_iter().filter(|(_, it)| *it != Private::State)
    {
        let file = drafts::folder(library, name).join(&path);
        let Ok(hash) = repo::hash_file(&file) else { continue };
        let executable = repo::is_executable(&file, &fs_err::metadata(&file)?)?;
        let private = Some(notices::reason(&path, &private).note());
        files.push(DraftFile { change: None, executable, hash, path, private });
    }
    files.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(api::Draft {
        path: drafts::folder(library, name),
        own_folder: draft.folder.is_some(),
        source: upstream::original_of(library, name)?.and_then(|(entry, _)| entry.source),
        files,
        changed: drafts::mended_draft(library, name)? != published,
        follows: followed.map(|head| head.label),
        next_version: numbering::next_number(library, name)?.to_string(),
        used_by: skills::usages(library, &Scopes::load(library)?, name)?,
        conflicts: draft.conflicts.into_keys().collect(),
        name: draft.name,
    })
}

pub fn discard(call: &Call, request: api::DiscardDraft) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let Draft { name, folder, .. } = drafts::require_draft(transaction.library(), &request.name)?;
    versions::discard_draft(&mut transaction, &name)?;
    transaction.commit(match folder {
        Some(path) => wording!(
            "{path} is no longer the draft of {name}, and stays as it is",
            path = path.display(),
            name = name
        ),
        None => wording!("Discarded the draft of {name}", name = name),
    })
}

pub fn try_draft(call: &Call, request: api::TryDraft) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let mut draft = drafts::require_draft(library, &request.name)?;
    let name = draft.name.clone();
    let scope = request.project.map(|project| projects::enlist(&mut transaction, &project)).transpose()?;
    let project = scope
        .as_ref()
        .map(|project| Ok::<_, Error>(transaction.scopes()?.project_id(project)))
        .transpose()?;
    if request.on {
        versions::first_install(&mut transaction)?;
        transaction.affect(&name, Need::Link);
        if library.state.get::<Install>(&name)?.is_some_and(|install| !install.enabled) {
            transaction.warn(library::notices::disabled(&name));
        }
        if draft.trials.insert(scope) && draft.trials.len() > 1 {
            let message = phrase!(
                "One draft of {name} serves all the places that try it, so it reaches no project's own local files or skills."
            );
            transaction.warn(problem!(Code::TriedTwice, message, "", name = name).note().about(&name));
        }
    } else {
        draft.trials.remove(&scope);
    }
    transaction.put(&draft)?;
    transaction.commit(match (request.on, project) {
        (true, Some(project)) => {
            wording!("Trying the draft of {name} in {project}", name = name, project = project)
        }
        (true, None) => wording!("Trying the draft of {name} globally", name = name),
        (false, Some(project)) => {
            wording!("Stopped trying the draft of {name} in {project}", name = name, project = project)
        }
        (false, None) => wording!("Stopped trying the draft of {name} globally", name = name),
    })
}
