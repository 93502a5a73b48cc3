//! Making a folder of the user's own a skill's draft.

use crate::Result;
use crate::api::{self, Code, DraftsLinked, Wording};
use crate::config::paths::resolve;
use crate::library::{Library, drafts, valid_name};
use crate::storage::files::{self, Listing, children, is_left_out, read_up_to};
use crate::storage::manifest::folder_name;
use crate::storage::state::{Base, Draft, Place, SkillRecord};
use crate::storage::steps::Step;
use crate::write::{Call, Transaction};
use skillyard_skill::{MAX_SKILL_FILE_BYTES, SKILL_FILE, link_name};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub fn link(call: &Call, request: api::LinkDraft) -> Result<DraftsLinked> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let folder = resolve(&library.config.absolute(&request.folder));
    let mut folders = BTreeMap::new();
    if let Some(skill) = &request.skill {
        let is_only_there = |name: &String| is_skill(&folder) || is_skill(&folder.join(name));
        let name = library.find(skill).map(|entry| entry.name);
        let name = name.or_else(|unknown| link_name(skill).filter(is_only_there).ok_or(unknown))?;
        let folder = place_for(&name, folder)?;
        if !is_skill(&folder) {
            let files = current_files(&transaction, &name)?;
            write_out(&mut transaction, &name, files);
        }
        folders.insert(name, folder);
    } else {
        for folder in skills_in(&folder)? {
            if let Some(other) = folders.insert(name_of(&folder)?, folder.clone()) {
                let message = phrase!("{path} and {other} are skills of the same name.");
                refuse!(
                    Code::NameRepeated,
                    message,
                    "Choose one of them.",
                    path = folder.display(),
                    other = other.display()
                );
            }
        }
    }
    for (name, folder) in &folders {
        use_folder(&mut transaction, name, folder)?;
    }
    let names: Vec<_> = folders.into_keys().collect();
    let one = phrase!("{path} is now the draft of {name}");
    let wording = Wording::counted(&names, one, phrase!("{count} folders of yours are now drafts"));
    let path = drafts::folder(library, &names[0]);
    let outcome = transaction.commit(wording.with("path", &path.display()))?;
    Ok(DraftsLinked { names, path, outcome })
}

fn is_skill(folder: &Path) -> bool {
    folder.join(SKILL_FILE).is_file()
}

pub fn skills_below(folder: &Path) -> Vec<PathBuf> {
    children(folder).into_iter().filter(|child| is_skill(child)).collect()
}

/// The folder itself, or those directly in it or in its `skills`.
fn skills_in(folder: &Path) -> Result<Vec<PathBuf>> {
    if is_skill(folder) {
        return Ok(vec![folder.to_owned()]);
    }
    let found = [skills_below(folder), skills_below(&folder.join("skills"))].concat();
    if found.is_empty() {
        let hint = phrase!("Choose a skill's folder, or the folder that holds your skills.");
        refuse!(
            Code::NoSkills,
            "{path} has no SKILL.md, and no folder with one.",
            hint,
            path = folder.display()
        );
    }
    Ok(found.iter().map(|folder| resolve(folder)).collect())
}

/// By its header, or while that cannot be read, by the folder.
fn name_of(folder: &Path) -> Result<String> {
    let called = folder_name(folder);
    let bytes = read_up_to(&folder.join(SKILL_FILE), MAX_SKILL_FILE_BYTES)?;
    valid_name(&skillyard_skill::read(&bytes, &called).map_or(called, |reading| reading.skill.name))
}

/// In a folder that holds other things, the skill gets one of its own.
fn place_for(name: &str, chosen: PathBuf) -> Result<PathBuf> {
    let is_empty = |folder: &Path| children(folder).iter().all(|it| it.file_name().is_some_and(is_left_out));
    let is_its_own = is_skill(&chosen) || link_name(&folder_name(&chosen)).as_deref() == Some(name);
    let folder = if is_its_own { chosen } else { resolve(&chosen.join(name)) };
    if is_skill(&folder) && name_of(&folder)? != name {
        let hint = phrase!("Choose the folder of {name}, or one to put it in.");
        let other = name_of(&folder)?;
        refuse!(
            Code::NameMismatch,
            "{path} holds the skill {other}.",
            hint,
            path = folder.display(),
            other = other,
            name = name
        );
    }
    if !is_skill(&folder) && (folder.is_file() || !is_empty(&folder)) {
        let hint = phrase!("Choose an empty folder, or one with the skill in it.");
        refuse!(Code::Exists, "{path} is in use, and has no SKILL.md.", hint, path = folder.display());
    }
    Ok(folder)
}

/// Those of its draft, or else of its latest version.
pub fn current_files(transaction: &Transaction, name: &str) -> Result<Listing> {
    let library = transaction.library();
    let files = transaction.draft_files(name)?;
    match library.latest(name)? {
        Some(latest) if files.is_empty() => library.repo.listing(&latest.tree),
        _ => Ok(files),
    }
}

/// Past the log, so that no undo takes files out of the user's folder.
pub fn write_out(transaction: &mut Transaction, name: &str, files: Listing) {
    transaction.steps.push(Step::FillDraft { name: name.to_owned(), files });
}

/// For a skill that starts in the user's folder.
pub fn start_in(transaction: &mut Transaction, name: &str, typed: &Path, files: Listing) -> Result<()> {
    let folder = place_for(name, resolve(&transaction.library().config.absolute(typed)))?;
    if !is_skill(&folder) {
        write_out(transaction, name, files);
    }
    use_folder(transaction, name, &folder)
}

fn use_folder(transaction: &mut Transaction, name: &str, folder: &Path) -> Result<()> {
    let library = transaction.library();
    refuse_unfit(transaction, name, folder)?;
    let draft = match library.state.get::<Draft>(name)? {
        Some(draft) => draft,
        None => Draft::new(name, base_for(library, name)?),
    };
    if let Some(path) = draft.conflicts.keys().next().filter(|_| draft.folder.as_deref() != Some(folder)) {
        return Err(drafts::conflict(name, path).into());
    }
    let in_home = library.config.draft(name);
    if files::is_occupied(&in_home) && !drafts::is_lent(&library.config, &in_home) {
        let private = Vec::from_iter(drafts::draft_paths(library, name)?.private.into_keys());
        if !private.is_empty() {
            let message = phrase!("These private files of {name} do not go to your folder: {files}.");
            let hint = phrase!("If you want them there, copy them from the backup.");
            let files = private.join(", ");
            transaction
                .warn(problem!(Code::PrivateFile, message, hint, name = name, files = files).about(name));
        }
        transaction.move_aside(name, &in_home)?;
    }
    transaction.put(&Draft { folder: Some(folder.to_owned()), ..draft })
}

fn base_for(library: &Library, name: &str) -> Result<Option<Base>> {
    match library.leading_version(name)? {
        Some(own) => Ok(own.base),
        None => Ok(library.active_skill(name)?.as_ref().and_then(SkillRecord::as_base)),
    }
}

/// Skillyard replaces and removes what is in its home and in agents' folders.
fn refuse_unfit(transaction: &Transaction, name: &str, folder: &Path) -> Result<()> {
    let library = transaction.library();
    let path = folder.display();
    let is_in_git = folder.iter().any(|part| part.eq_ignore_ascii_case(".git"));
    let home = &library.config.home;
    if folder.starts_with(home) || home.starts_with(folder) || is_in_git || folder.to_str().is_none() {
        let hint =
            phrase!("Choose a folder apart from Skillyard's home and from .git, with a name in Unicode.");
        refuse!(Code::InvalidPath, "{path} cannot be a draft.", hint, path = path);
    }
    let is_agents = transaction.scopes()?.readable_folders().keys().any(|read| folder.starts_with(read));
    let is_linked_to = |place: &Place| place.work.is_some() && place.target.as_deref() == Some(folder);
    if is_agents || library.state.named::<Place>(name)?.iter().any(is_linked_to) {
        let hint = phrase!("Adopt it instead. You can then edit it there, and publish the changes.");
        refuse!(
            Code::InvalidPath,
            "Agents read {path} as it is, so it cannot be a draft.",
            hint,
            path = path
        );
    }
    let overlaps = |other: &Path| other.starts_with(folder) || folder.starts_with(other);
    if let Some((other, _)) =
        drafts::own_folders(library)?.iter().find(|(other, it)| other != name && overlaps(it))
    {
        let hint = phrase!("Rename that skill, or discard its draft. The folder stays.");
        refuse!(Code::Exists, "{path} belongs to the draft of {other}.", hint, path = path, other = other);
    }
    Ok(())
}
