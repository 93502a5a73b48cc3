//! What the user is told of drafts.

use crate::api::{Code, Problem, repairable};
use crate::library::Library;
use crate::storage::state::Draft;

pub fn too_large() -> Problem {
    problem!(Code::FileTooLarge, "SKILL.md is larger than 2 MiB.", "Move most of it into reference files.")
}

pub fn conflict(name: &str, path: &str) -> Problem {
    let message = phrase!("{path} of {name} has a conflict.");
    problem!(Code::UnresolvedConflict, message, "Resolve it before you publish.", path = path, name = name)
        .about(name)
        .at(path)
}

/// Tells of a merge that the user did not ask for in so many words, or that left conflicts.
pub fn merged(draft: &Draft) -> Problem {
    match draft.conflicts.keys().next() {
        Some(path) => conflict(&draft.name, path).warning(),
        None => {
            let message = phrase!("The changes were merged into your draft of {name}.");
            let hint = phrase!("Publish it to give them to agents.");
            problem!(Code::Merged, message, hint, name = draft.name).note().about(&draft.name)
        }
    }
}

pub fn missing_draft(library: &Library, name: &str) -> Option<Problem> {
    let folder = Some(super::folder(library, name)).filter(|_| !super::is_there(library, name))?;
    let hint = if super::own_folder(library, name).is_some() {
        phrase!("Bring your folder back, or let Skillyard restore the draft from its last snapshot.")
    } else {
        phrase!("Fixing brings it back from its last snapshot.")
    };
    let problem = problem!(Code::DraftMissing, "The draft of {name} is missing.", hint, name = name);
    Some(repairable(problem.about(name).at(folder)))
}
