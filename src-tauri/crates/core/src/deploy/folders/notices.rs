//! What the user is told of working folders.

use super::Scopes;
use super::look::{Look, is_in_draft};
use super::plan::{Action, Stuck, Task};
use crate::Error;
use crate::api::{self, Code, FixKind, Problem};
use crate::library::Library;
use crate::storage::state::{Place, Scope, VersionRef, path_key};
use skillyard_skill::{Phrase, SKILL_FILE};
use std::collections::BTreeSet;
use std::path::Path;

pub const NOT_SET_UP: Phrase = phrase!("{name} could not be set up at {path}. {cause}");

fn about(place: &Place, code: Code, message: Phrase, hint: Phrase) -> Problem {
    let problem = problem!(code, message, hint, name = place.name, path = place.path.display());
    problem.about(&place.name).at(&place.path)
}

pub fn in_the_way(place: &Place) -> Problem {
    let message = phrase!("{path} is not Skillyard's, so {name} is not installed there.");
    if !place.path.join(SKILL_FILE).is_file() {
        return about(place, Code::InTheWay, message, phrase!("Move it aside to a backup."));
    }
    let adopt = api::Adopt { skills: vec![path_key(&place.path)], ..Default::default() };
    about(place, Code::InTheWay, message, phrase!("Adopt it, or move it aside to a backup."))
        .with_fix(FixKind::Adopt, adopt)
}

/// For a place that stays blocked after the operation.
pub fn left_in_the_way(place: &Place) -> Problem {
    let again = api::SetEnabled { skills: vec![place.name.clone()], on: true };
    in_the_way(place).with_fix(FixKind::MoveAside, again)
}

pub fn failed(task: &Task, error: &Error) -> Problem {
    let message = match task.action {
        Action::TakeAway { .. } | Action::Unlink => phrase!("{name} could not be taken from {path}. {cause}"),
        _ => NOT_SET_UP,
    };
    failed_at(&task.place, message, error)
}

pub fn failed_at(place: &Place, message: Phrase, error: &Error) -> Problem {
    let hint = phrase!("Check that you may write there, then run `skillyard doctor --fix`.");
    api::repairable(about(place, Code::LinkFailed, message, hint).with("cause", error.problem().cause()))
}

/// One for each place, but only one for all that are in another home folder.
pub fn all_away<'a>(scopes: &Scopes, places: impl IntoIterator<Item = &'a Place>) -> Vec<(Scope, Problem)> {
    let mut problems = Vec::new();
    let mut homes = BTreeSet::new();
    for place in places {
        match scopes.home_that_is_away(&place.path) {
            Some(home) => drop(homes.insert(home)),
            None => problems.push((place.scope.clone(), away(place))),
        }
    }
    for home in homes {
        let message = phrase!(
            "The home folder {path} cannot be reached, so its agents keep the skills that they have."
        );
        let hint = phrase!("Once it is back, your next change brings them up to date.");
        problems.push((None, problem!(Code::FolderAway, message, hint, path = home.display()).at(home)));
    }
    problems
}

fn away(place: &Place) -> Problem {
    let message = phrase!("{path} cannot be reached, so {name} stays as it is there.");
    let hint =
        phrase!("Connect its drive, or remove the link that leads there, then run `skillyard doctor --fix`.");
    api::repairable(about(place, Code::FolderAway, message, hint))
}

pub fn unreadable(place: &Place, error: &Error) -> Problem {
    let message = phrase!("The folder of {name} at {path} cannot be read. {cause}");
    about(place, Code::FolderUnreadable, message, phrase!("Check its permissions."))
        .with("cause", error.problem().cause())
        .warning()
}

pub fn not_compared(place: &Place) -> Problem {
    let message =
        phrase!("{path} could not be checked for changes, because its version of {name} is damaged.");
    api::repairable(about(place, Code::NotCompared, message, phrase!("Fix the Library."))).warning()
}

pub fn set_aside(place: &Place, now_at: &Path) -> Problem {
    let message = phrase!("{path} has local files or changes, so it was set aside in {aside}.");
    about(place, Code::SetAside, message, phrase!("It comes back with that skill."))
        .with("aside", now_at.display())
        .note()
}

pub fn written_behind_link(place: &Place) -> Option<Problem> {
    let message = phrase!("{path} is your link, so the files of {name} in {target} were changed.");
    Some(
        about(place, Code::WrittenBehindLink, message, Phrase::NONE)
            .with("target", place.target.as_ref()?.display())
            .note(),
    )
}

pub fn committed(place: &Place) -> Problem {
    let message = phrase!("The project's git has {path}, so it stays, and agents still see {name} there.");
    about(place, Code::KeptInGit, message, phrase!("To delete it, take the skill out of the project."))
        .warning()
}

pub fn file_in_the_way(place: &Place, file: &str, version: &VersionRef) -> Problem {
    let message = phrase!("Version {version} of {name} has a file {file}, but yours in {path} stays.");
    let hint = phrase!("To get the skill's own file, delete yours and run `skillyard doctor --fix`.");
    about(place, Code::LocalFileKept, message, hint)
        .with("file", file)
        .with("version", &version.label)
        .warning()
}

pub fn cannot_merge(place: &Place, file: &str) -> Problem {
    let message = phrase!("The changes to {file} in {path} conflict with the other changes to {name}.");
    let hint = phrase!("Resolve that in the draft, revert them, or publish without that folder.");
    with_ways_out(about(place, Code::ChangesConflict, message, hint).with("file", file), place)
}

pub fn waits_for_draft(place: &Place, file: &str) -> Problem {
    let message = phrase!(
        "The changes in {path} were not taken: the draft of {name} has a conflict in {file} already."
    );
    about(place, Code::UnresolvedConflict, message, phrase!("Resolve that first."))
        .with("file", file)
        .warning()
}

pub fn changed_meanwhile(place: &Place) -> Problem {
    let message = phrase!("{path} was edited before a change to it was finished, so it stays as it is.");
    about(place, Code::EditedMeanwhile, message, Phrase::NONE).warning()
}

/// Resolving it in the draft, and reverting.
pub fn with_ways_out(problem: Problem, place: &Place) -> Problem {
    let skill = place.name.clone();
    let folder = Some(place.path.clone());
    problem
        .with_fix(FixKind::KeepEdits, api::TakeChanges { skill: skill.clone(), folder: folder.clone() })
        .with_fix(FixKind::DiscardEdits, api::Revert { skill, folder, files: Vec::new() })
}

pub fn conflict(library: &Library, Stuck { place, version, files }: &Stuck) -> Problem {
    // An imported version's label is a tree id, which tells a reader nothing.
    let message = if *version == VersionRef::imported(&version.tree) {
        phrase!("{path} stays as it is: its changes to {files} conflict with the {name} from its source.")
    } else {
        phrase!("{path} stays as it is: its changes to {files} conflict with version {version} of {name}.")
    };
    let hint = phrase!(
        "Resolve that in the draft and publish, revert the changes, or mark a file that is yours alone as local."
    );
    let problem = about(place, Code::ChangesConflict, message, hint);
    let problem = problem.with("files", files.join(", ")).with("version", &version.label);
    let mut problem = with_ways_out(problem.warning(), place);
    let look = Look::at(library, place).ok().flatten();
    if look.is_some_and(|look| is_in_draft(library, place, &look.work, &look.changed).unwrap_or(false)) {
        problem.fixes.retain(|fix| fix.kind != FixKind::KeepEdits);
    }
    problem
}
