//! Starting, trying and discarding drafts.

use crate::api::{self, DraftFile, DraftStarted, Outcome};
use crate::catalog::valid_name;
use crate::folders::Scopes;
use crate::privacy::{Private, notices};
use crate::state::{Draft, Entry, Install};
use crate::{Call, Result, Yard, diff, repo};
use skillyard_skill::{Field, FieldValue, SKILL_FILE, set_field, template};

pub(super) fn require_free(yard: &Yard, name: &str) -> Result<()> {
    if yard.holder(name)?.is_some() {
        let hint = "Edit that one, or choose another name.";
        refuse!("name_in_use", "The Library has a skill called {name}.", hint, name = name);
    }
    Ok(())
}

pub fn new(call: &Call, request: api::NewSkill) -> Result<DraftStarted> {
    let name = valid_name(&request.name)?;
    let mut transaction = call.begin()?;
    require_free(&transaction, &name)?;
    let mut text = template(&name, &request.description);
    if request.name.trim() != name {
        text = set_field(&text, Field::Title, &FieldValue::Text(request.name.trim().to_owned()))?;
    }
    let before = transaction.draft_files(&name)?;
    let mut files = before.clone();
    files.entry(SKILL_FILE.to_owned()).or_insert(call.repo.write(text.as_bytes(), false)?);
    transaction.change_draft(&name, &before, &files);
    transaction.put(&Entry::custom(&name))?;
    transaction.put(&Draft::new(&name, None))?;
    let outcome = transaction.commit(wording!("Started the skill {name}", name = name))?;
    Ok(DraftStarted { path: call.config.draft(&name), name, outcome })
}

pub fn edit(call: &Call, request: api::Edit) -> Result<DraftStarted> {
    let mut transaction = call.begin()?;
    let entry = transaction.find(&request.skill)?;
    if let Some(base) = transaction.own_base(&entry.name)?.filter(|base| base.entry != entry.id)
        && request.skill == entry.id
        && transaction.holder(&entry.name)?.is_some_and(|holder| holder.id != entry.id)
    {
        let message = "Your own {name} is based on {base}, not on this skill.";
        refuse!(
            "other_base",
            message,
            "Install this one under an alias, and edit that.",
            name = entry.name,
            base = base.entry
        );
    }
    let name = transaction.open_draft(&entry)?.name;
    let outcome = transaction.commit(wording!("Started a draft of {name}", name = name))?;
    Ok(DraftStarted { path: call.config.draft(&name), name, outcome })
}

pub fn get(call: &Call, request: api::GetDraft) -> Result<api::Draft> {
    let draft = call.require_draft(&request.name)?;
    let name = &draft.name;
    let followed = call.followed_by(&draft)?;
    let published =
        followed.as_ref().map(|head| call.repo.listing(&head.tree)).transpose()?.unwrap_or_default();
    let mut files = Vec::new();
    for (path, blob) in call.read_draft(name)?.0 {
        let change = diff::change(published.get(&path), Some(&blob));
        files.push(DraftFile { change, executable: blob.executable, hash: blob.id, path, private: None });
    }
    // A virtual environment would bury the rest.
    for (path, private) in call.draft_paths(name)?.private.into_iter().filter(|(_, it)| *it != Private::State)
    {
        let file = call.config.draft(name).join(&path);
        let Ok(hash) = repo::hash_file(&file) else { continue };
        let executable = repo::is_executable(&file, &fs_err::metadata(&file)?)?;
        let private = Some(notices::reason(&path, &private).note());
        files.push(DraftFile { change: None, executable, hash, path, private });
    }
    files.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(api::Draft {
        path: call.config.draft(name),
        files,
        changed: call.mended_draft(name)? != published,
        follows: followed.map(|head| head.label),
        next_version: call.next_number(name)?.to_string(),
        used_by: call.usages(&Scopes::load(call)?, name)?,
        conflicts: draft.conflicts.into_keys().collect(),
        name: draft.name,
    })
}

pub fn discard(call: &Call, request: api::DiscardDraft) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let name = transaction.require_draft(&request.name)?.name;
    transaction.discard_draft(&name)?;
    transaction.commit(wording!("Discarded the draft of {name}", name = name))
}

pub fn try_draft(call: &Call, request: api::TryDraft) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let mut draft = transaction.require_draft(&request.name)?;
    let name = draft.name.clone();
    let scope = request.project.map(|project| transaction.enlist(&project)).transpose()?;
    let project = scope
        .as_ref()
        .map(|project| Ok::<_, crate::Error>(transaction.scopes()?.project_id(project)))
        .transpose()?;
    if request.on {
        transaction.welcome()?;
        transaction.insist_on(&name);
        if transaction.state.get::<Install>(&name)?.is_some_and(|install| !install.enabled) {
            transaction.warn(crate::health::disabled(&name));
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
