//! Taking the cases of an eval file into a draft, with the files that they name.

use super::cases::{add_with_files, require_sound};
use crate::Result;
use crate::api::{self, CasesAdded, CheckKind, Code};
use crate::config::paths::resolve;
use crate::library::privacy::{Folder, Screen};
use crate::library::{Library, cases};
use crate::storage::cases::{FOLDER, read};
use crate::storage::files::{self, Listing};
use crate::write::Call;
use std::path::Path;

pub fn import(call: &Call, request: api::ImportCases) -> Result<CasesAdded> {
    let library = call.library();
    let file = resolve(&library.config.absolute(&request.file));
    let mut transaction = call.begin()?;
    let entry = library.find(&request.skill)?;
    let mut found = require_sound(read(&file.to_string_lossy(), &files::read_settings(&file)?, &entry.name))?;
    if found.is_empty() {
        let wording = wording!("{path} has no cases, so none was added", path = file.display());
        return Ok(CasesAdded { cases: found, outcome: transaction.commit(wording)? });
    }
    let own = library.repo.listing(&cases::newest(library, &entry)?.tree)?;
    let mut brought = Listing::new();
    for case in &mut found {
        case.file = None;
        let scripts =
            case.checks.iter_mut().filter(|it| it.kind == CheckKind::Script).map(|it| &mut it.value);
        for path in case.files.iter_mut().chain(scripts) {
            let beside = beside(library, &entry.name, &file, path)?;
            if beside.is_empty() && cases::located(&own, path).is_none() {
                let message = phrase!(
                    "A case names {path}, which is missing or private. Its task is left out of tests."
                );
                let problem =
                    problem!(Code::CaseLeftOut, message, "Add that file to the draft.", path = path);
                transaction.warn_once(problem.warning());
            }
            // All go into `evals`, so that none takes the place of a file of the skill's.
            let prefix = if files::is_within(path, FOLDER) || beside.is_empty() {
                String::new()
            } else {
                format!("{FOLDER}/")
            };
            if own.contains_key(path.as_str()) && own.get(path.as_str()) != beside.get(path.as_str()) {
                path.insert_str(0, &prefix);
            }
            brought.extend(beside.into_iter().map(|(inner, blob)| (format!("{prefix}{inner}"), blob)));
        }
    }
    if let Some((path, _)) = brought.iter().find(|(path, blob)| own.get(*path).is_some_and(|it| it != *blob))
    {
        refuse!(
            Code::Exists,
            "The draft already has {path}.",
            "Rename one of the two, and import again.",
            path = path
        );
    }
    files::require_fit(&brought)?;
    cases::mark_scripts_foreign(
        library,
        &found,
        &brought
            .iter()
            .filter(|(path, _)| !own.contains_key(*path))
            .map(|(path, blob)| (path.clone(), blob.clone()))
            .collect(),
    )?;
    add_with_files(transaction, &request.skill, found, brought, None)
}

/// The files at `path`, from the eval file's own folder or from the skill that it lies in.
fn beside(library: &Library, name: &str, file: &Path, path: &str) -> Result<Listing> {
    let folder = file.parent().unwrap_or(file);
    let skill = folder.parent().filter(|_| folder.ends_with(FOLDER));
    let Some(root) =
        skill.into_iter().chain([folder]).find(|root| !path.is_empty() && root.join(path).exists())
    else {
        return Ok(Listing::new());
    };
    let all = files::walk(root, path, &library.config.home).files;
    let private = Screen::new(library, Folder::Local, root, &all)?.private_files(name, |_| true);
    let public = all.iter().filter(|path| !private.get(*path).is_some_and(|why| why.is_secret()));
    library.repo.write_files(public.map(|path| (path.clone(), root.join(path))).collect())
}
