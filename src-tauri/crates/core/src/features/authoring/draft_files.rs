//! The files of a draft.

use super::relinking::{self, Move};
use crate::Result;
use crate::api::{self, Code, Outcome, Saved, Wording};
use crate::library::drafts::{self, snapshots, valid_path};
use crate::storage::files::{self, Blob, Listing, clashes, execute_bit, is_within};
use crate::storage::repo;
use crate::storage::repo::Repo;
use crate::storage::write_lock::WriteLock;
use crate::write::Call;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use skillyard_skill::SKILL_FILE;
use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

/// Not logged, since an editor saves every few seconds. Snapshots keep each state instead.
pub fn save(call: &Call, request: api::SaveFile) -> Result<Saved> {
    let library = call.library();
    let lock = WriteLock::take(&library.config)?;
    let name = drafts::require_draft(library, &request.name)?.name;
    let path = valid_path(&request.path)?;
    let file = drafts::draft_path(library, &name, &path)?;
    let hash = repo::hash(request.text.as_bytes())?;
    let found = if file.is_file() { Some(repo::hash_file(&file)?) } else { None };
    if request.expected.is_some() && request.expected != found && found.as_ref() != Some(&hash) {
        let message = phrase!("{path} was changed outside the editor.");
        let hint = phrase!("Choose which of the two texts to keep.");
        return Err(problem!(Code::ChangedOutside, message, hint, path = path).about(&name).at(&path).into());
    }
    if !call.options.dry_run {
        let listing = drafts::read_draft(library, &name)?.0;
        listing.get(&path).map_or(Ok(()), |overwritten| library.repo.claim(&overwritten.id))?;
        snapshots::snapshot_as(library, &lock, &name, &listing)?;
        let was_executable = file.metadata().ok().and_then(|metadata| execute_bit(&metadata));
        // Only when it becomes a script, so that the user can still take the bit away.
        let is_new_script = request.text.starts_with("#!") && !starts_as_script(&file);
        let executable = is_new_script || was_executable.unwrap_or_default();
        let bytes = request.text.as_bytes();
        if drafts::own_folder(library, &name).is_none() {
            files::replace_file(&file, &library.config.scratch(), bytes, |new| {
                files::set_mode(new, executable)
            })?;
        } else if let Some(missing) = drafts::missing_draft(library, &name) {
            return Err(missing.into());
        } else {
            files::replace_in_place(&file, executable, |new| Ok(new.write_all(bytes)?))?;
        }
        snapshots::snapshot(library, &lock, &name)?;
    }
    Ok(Saved { hash })
}

fn starts_as_script(file: &Path) -> bool {
    files::read_up_to(file, 2).is_ok_and(|start| start.starts_with(b"#!"))
}

/// Makes executable those of `files` that start with `#!`, but for the ones that are `known` already.
pub fn mark_scripts(repo: &Repo, files: &mut Listing, known: &Listing) -> Result<()> {
    for (_, blob) in files.iter_mut().filter(|(path, blob)| !blob.executable && !known.contains_key(*path)) {
        blob.executable = repo.read_up_to(&blob.id, 2)?.starts_with(b"#!");
    }
    Ok(())
}

/// One logged change to a draft's files at these `paths`. `wording` may use `{name}`.
fn change(
    call: &Call,
    name: &str,
    paths: &[&str],
    wording: Wording,
    edit: impl FnOnce(&mut Listing) -> Result<()>,
) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let name = drafts::require_draft(library, name)?.name;
    let mut before = transaction.draft_files(&name)?;
    for path in paths {
        before.extend(drafts::private_draft_files(library, &name, path)?);
    }
    let mut files = before.clone();
    edit(&mut files)?;
    if before.contains_key(SKILL_FILE) && !files.contains_key(SKILL_FILE) {
        refuse!(Code::NoSkillFile, "A skill needs its SKILL.md.", "To delete the whole draft, discard it.");
    }
    transaction.change_draft(&name, &before, &files);
    transaction.commit(wording.with("name", &name))
}

pub fn insert(files: &mut Listing, path: String, blob: Blob) -> Result<()> {
    // Two names that differ only in case or in how accents are encoded are one on Windows and macOS.
    let own: HashMap<_, _> = files::steps(&path).map(|step| (files::folded(step), step)).collect();
    let is_twin = |other: &&str| own.get(&files::folded(other)).is_some_and(|step| step != other);
    let twin = files.keys().flat_map(|other| files::steps(other)).find(is_twin).map(str::to_owned);
    let namesake = twin.or_else(|| files.contains_key(&path).then(|| path.clone()));
    if let Some(other) = namesake.or_else(|| clashes(files, &path).pop()) {
        refuse!(Code::Exists, "The draft already has {path}.", "Choose another name.", path = other);
    }
    files.insert(path, blob);
    Ok(())
}

/// Takes out the file at `path`, or all in the folder there.
fn take(files: &mut Listing, path: &str) -> Result<Listing> {
    let taken: Listing = files.extract_if(.., |other, _| is_within(other, path)).collect();
    if taken.is_empty() {
        refuse!(Code::UnknownFile, "The draft has no file {path}.", "", path = path);
    }
    Ok(taken)
}

pub fn add(call: &Call, request: api::AddFile) -> Result<Outcome> {
    let library = call.library();
    let path = valid_path(&request.path)?;
    let mut added = match request.from.map(|from| library.config.absolute(&from)) {
        Some(from) if from.is_dir() => {
            let inside = files::walk(&from, "", &library.config.home).files.into_iter();
            library
                .repo
                .write_files(inside.map(|file| (format!("{path}/{file}"), from.join(file))).collect())?
        }
        Some(from) => library.repo.write_files(vec![(path.clone(), from)])?,
        None => [(path.clone(), library.repo.write(&decoded(request.base64.as_deref())?, false)?)].into(),
    };
    mark_scripts(&library.repo, &mut added, &Listing::new())?;
    change(call, &request.name, &[&path], wording!("Added {path} to {name}", path = path), |files| {
        added.into_iter().try_for_each(|(path, blob)| insert(files, path, blob))
    })
}

fn decoded(base64: Option<&str>) -> Result<Vec<u8>> {
    BASE64_STANDARD.decode(base64.unwrap_or_default()).map_err(|cause| {
        problem!(Code::InvalidData, "Some data was not understood: {cause}.", "", cause = cause).into()
    })
}

pub fn rename(call: &Call, request: api::RenameFile) -> Result<Outcome> {
    let path = valid_path(&request.path)?;
    let to = valid_path(&request.to)?;
    change(
        call,
        &request.name,
        &[&path, &to],
        wording!("Renamed {path} to {to} in {name}", path = path, to = to),
        |files| {
            let paths: Vec<_> = files.keys().cloned().collect();
            relinking::mend_links(
                &call.library().repo,
                files,
                &Move { from: &path, to: &to, paths: &paths },
            )?;
            let mut moved = take(files, &path)?.into_iter();
            moved.try_for_each(|(old, blob)| insert(files, format!("{to}{}", &old[path.len()..]), blob))
        },
    )
}

pub fn delete(call: &Call, request: api::DeleteFile) -> Result<Outcome> {
    let path = valid_path(&request.path)?;
    change(call, &request.name, &[&path], wording!("Deleted {path} from {name}", path = path), |files| {
        take(files, &path).map(drop)
    })
}

pub fn set_executable(call: &Call, request: api::SetExecutable) -> Result<Outcome> {
    let path = valid_path(&request.path)?;
    let executable = request.on;
    let wording = if executable {
        wording!("Made {path} of {name} executable", path = path)
    } else {
        wording!("Made {path} of {name} not executable", path = path)
    };
    change(call, &request.name, &[&path], wording, |files| {
        let taken = take(files, &path)?;
        files.extend(taken.into_iter().map(|(path, blob)| (path, Blob { executable, ..blob })));
        Ok(())
    })
}
