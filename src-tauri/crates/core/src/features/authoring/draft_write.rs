//! Writing a file of a draft as one logged step, for callers that have no editor.

use super::draft::require_free;
use super::draft_files::insert;
use crate::Result;
use crate::api::{self, Actor, Code, Permission, Written};
use crate::features::skills;
use crate::library::drafts::{self, valid_path};
use crate::library::{Library, rights, valid_name};
use crate::storage::files::{Listing, exact_text};
use crate::storage::repo;
use crate::storage::state::{Draft, SkillRecord};
use crate::write::{Call, permissions, serving, versions};
use skillyard_skill::SKILL_FILE;

pub fn write(call: &Call, request: api::WriteFile) -> Result<Written> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let path = valid_path(&request.path)?;
    let draft = if request.create {
        let draft = Draft::new(&valid_name(&request.name)?, None);
        require_free(library, &draft.name)?;
        transaction.put(&SkillRecord::custom(&draft.name))?;
        transaction.put(&draft)?;
        draft
    } else {
        let entry = library.find(&request.name)?;
        versions::open_draft(&mut transaction, &entry)?
    };
    let name = draft.name;
    if drafts::draft_path(library, &name, &path)?.is_symlink() {
        refuse!(Code::InvalidPath, "{path} is a link.", "Write the file that it leads to.", path = path);
    }

    // An agent could learn what such a file holds from which of its replacements succeed.
    serving::require_public_draft_file(call.library(), &name, &path)?;
    let mut before = transaction.draft_files(&name)?;
    before.extend(drafts::private_draft_files(library, &name, &path)?);
    let mut files = before.clone();
    let old = files.remove(&path);
    let text = match &request.replace {
        None => request.text,
        Some(part) => {
            let bytes = old.as_ref().map(|blob| library.repo.read(&blob.id)).transpose()?;
            let Some(text) = bytes.and_then(exact_text) else {
                refuse!(Code::UnknownFile, "{name} has no text file {path}.", "", name = name, path = path);
            };
            replaced(&text, part, &request.text, &path)?
        }
    };
    let executable = old.map_or_else(|| text.starts_with("#!"), |blob| blob.executable);
    insert(&mut files, path.clone(), library.repo.write(text.as_bytes(), executable)?)?;
    if request.create && !files.contains_key(SKILL_FILE) {
        return Err(repo::no_skill_file().into());
    }
    if library.config.actor == Actor::Agent && !draft.trials.is_empty() {
        require_fit_for_trial(call.library(), &name, &before, &files)?;
    }
    transaction.change_draft(&name, &before, &files);
    let problems = skills::of_files(library, &name, &files)?;
    let outcome = transaction.commit(if request.create {
        wording!("Started the skill {name}", name = name)
    } else {
        wording!("Wrote {path} in the draft of {name}", name = name, path = path)
    })?;
    Ok(Written { name, problems, outcome })
}

/// Agents get a draft that is being tried at once, with no publishing and no approval on the way.
fn require_fit_for_trial(library: &Library, name: &str, before: &Listing, after: &Listing) -> Result<()> {
    let (message, hint) = if !permissions::permits(library, Permission::Publish)? {
        (
            phrase!("The draft of {name} is being tried, so agents would get a change to it at once."),
            phrase!("The user can stop trying it, or allow agents to publish."),
        )
    } else if rights::gains_unapproved(
        library,
        name,
        &library.repo.write_tree(before)?,
        &library.repo.write_tree(after)?,
    )? {
        (
            phrase!(
                "The draft of {name} is being tried, and this change would give it rights that were not approved."
            ),
            phrase!("The user can stop trying it, or make the change."),
        )
    } else {
        return Ok(());
    };
    refuse!(Code::NotAllowed, message, hint, name = name)
}

/// A caller's lines end in `\n` whatever the file's do, and the file keeps its own.
fn replaced(text: &str, old: &str, new: &str, path: &str) -> Result<String> {
    let is_crlf = text.contains("\r\n") && !(old.contains('\n') && !old.contains('\r') && text.contains(old));
    let [old, new] = [old, new]
        .map(|it| if is_crlf { it.replace("\r\n", "\n").replace('\n', "\r\n") } else { it.to_owned() });
    match text.matches(&old).count() {
        1 => Ok(text.replacen(&old, &new, 1)),
        0 => refuse!(
            Code::TextNotFound,
            "The text to replace is not in {path}.",
            "Read the draft again, and copy the text exactly.",
            path = path
        ),
        count => refuse!(
            Code::TextRepeated,
            "The text to replace is in {path} {count} times.",
            "Give more of the text around it.",
            path = path,
            count = count
        ),
    }
}
