//! Starting, trying and discarding drafts.

use crate::api::{self, Code, DraftFile, DraftStarted, Outcome};
use crate::deploy::folders::Scopes;
use crate::features::skills;
use crate::library::privacy::{Private, notices};
use crate::library::{self, Library, diff, drafts, numbering, valid_name};
use crate::storage::repo;
use crate::storage::state::{Draft, Install, SkillRecord};
use crate::write::{Call, Need, projects, versions};
use crate::{Error, Result};
use skillyard_skill::{Field, FieldValue, SKILL_FILE, set_field, template};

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
    let mut text = template(&name, &request.description);
    if request.name.trim() != name {
        text = set_field(&text, Field::Title, &FieldValue::Text(request.name.trim().to_owned()))?;
    }
    let before = transaction.draft_files(&name)?;
    let mut files = before.clone();
    files.entry(SKILL_FILE.to_owned()).or_insert(library.repo.write(text.as_bytes(), false)?);
    transaction.change_draft(&name, &before, &files);
    transaction.put(&SkillRecord::custom(&name))?;
    transaction.put(&Draft::new(&name, None))?;
    let outcome = transaction.commit(wording!("Started the skill {name}", name = name))?;
    Ok(DraftStarted { path: library.config.draft(&name), name, outcome })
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
            "Install this one under an alias, and edit that.",
            name = entry.name,
            base = base.entry
        );
    }
    let name = versions::open_draft(&mut transaction, &entry)?.name;
    let outcome = transaction.commit(wording!("Started a draft of {name}", name = name))?;
    Ok(DraftStarted { path: library.config.draft(&name), name, outcome })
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
        let file = library.config.draft(name).join(&path);
        let Ok(hash) = repo::hash_file(&file) else { continue };
        let executable = repo::is_executable(&file, &fs_err::metadata(&file)?)?;
        let private = Some(notices::reason(&path, &private).note());
        files.push(DraftFile { change: None, executable, hash, path, private });
    }
    files.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(api::Draft {
        path: library.config.draft(name),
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
    let name = drafts::require_draft(transaction.library(), &request.name)?.name;
    versions::discard_draft(&mut transaction, &name)?;
    transaction.commit(wording!("Discarded the draft of {name}", name = name))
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
        draft.trials.insert(scope);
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
