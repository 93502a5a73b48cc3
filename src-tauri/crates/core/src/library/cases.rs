//! The cases that a skill has now: those in its files, and the user's private ones.

use crate::Result;
use crate::api::{Cases, TestCase};
use crate::library::{DRAFT, Library, comparing};
use crate::storage::cases::{self, is_case_file, scripts_of, words_of};
use crate::storage::files::{Blob, Listing};
use crate::storage::state::{Draft, Mark, SavedRequest, SavedRequests, SkillRecord, VersionRef};

/// The draft if it has changes, and else the latest version.
pub fn newest(library: &Library, entry: &SkillRecord) -> Result<VersionRef> {
    let has_draft = library.holds_its_name(entry)? && library.state.get::<Draft>(&entry.name)?.is_some();
    let newest = comparing::version_at(library, entry, has_draft.then_some(DRAFT))?;
    Ok(entry.head.clone().filter(|head| head.tree == newest.tree).unwrap_or(newest))
}

pub fn private(library: &Library, name: &str) -> Result<Vec<SavedRequest>> {
    Ok(library.state.get::<SavedRequests>(name)?.map(|saved| saved.requests).unwrap_or_default())
}

pub fn in_files(library: &Library, name: &str, files: &Listing) -> Result<Cases> {
    let mut all = Cases { cases: Vec::new(), problems: Vec::new() };
    for (path, blob) in files.iter().filter(|(path, _)| is_case_file(path)) {
        let found = cases::read(path, &library.repo.read(&blob.id)?, name);
        all.cases.extend(found.cases);
        all.problems.extend(found.problems.into_iter().map(|problem| problem.about(name)));
    }
    Ok(all)
}

pub fn of(library: &Library, name: &str, files: &Listing) -> Result<Cases> {
    let mut all = in_files(library, name, files)?;
    for SavedRequest { text, should_match } in private(library, name)? {
        if !all.cases.iter().any(|case| case.should_trigger.is_some() && words_of(&case.prompt) == text) {
            all.cases.push(TestCase {
                prompt: text,
                should_trigger: Some(should_match),
                ..TestCase::default()
            });
        }
    }
    Ok(all)
}

/// Tools differ in whether a case's paths start at the skill or at its `evals` folder.
pub fn located(files: &Listing, path: &str) -> Option<String> {
    let is_there = |path: &String| files.keys().any(|file| crate::storage::files::is_within(file, path));
    [path.to_owned(), format!("{}/{path}", cases::FOLDER)].into_iter().find(is_there)
}

fn foreign_mark(script: &Blob) -> Mark {
    Mark { key: format!("foreign_check/{}", script.id), value: String::new() }
}

/// For check scripts that come into a skill of the user's own from somewhere else.
pub fn mark_scripts_foreign(library: &Library, cases: &[TestCase], files: &Listing) -> Result<()> {
    let mut scripts = cases.iter().flat_map(scripts_of).filter_map(|path| files.get(&located(files, path)?));
    scripts.try_for_each(|script| library.state.put_unlogged(&foreign_mark(script)))
}

pub fn is_marked_foreign(library: &Library, script: &Blob) -> Result<bool> {
    Ok(library.state.get::<Mark>(&foreign_mark(script).key)?.is_some())
}
