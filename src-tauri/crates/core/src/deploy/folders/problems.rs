//! Where the working folders and their links differ from the state. Changes to their files are no problem.

use super::plan::{Action, Plan, Task};
use super::scopes::Scopes;
use super::{builds, notices};
use crate::Result;
use crate::api::{Code, Problem};
use crate::library::Library;
use crate::storage::state::Scope;
use std::collections::BTreeSet;

/// Each problem with the scope that it is in. Those without a fix need only the folders brought up to date.
pub fn of_folders(
    library: &Library,
    scopes: &Scopes,
    names: &BTreeSet<String>,
) -> Result<Vec<(Scope, Problem)>> {
    let plan = Plan::new(library, scopes, names)?;
    let refilled = plan.refilled_paths();
    let mut problems = Vec::new();
    for task in &plan.tasks {
        let Task { action, place, replaces } = task;
        let is_dangling = place.path.is_symlink() && !place.path.exists();
        let (code, message) = match action {
            Action::Bring { .. } | Action::Link if is_dangling => {
                (Code::LinkDangling, phrase!("The link to {name} at {path} leads nowhere."))
            }
            Action::Bring { .. } if !replaces => {
                (Code::LinkMissing, phrase!("The folder of {name} at {path} is missing."))
            }
            Action::Link if !replaces => {
                (Code::LinkMissing, phrase!("The link to {name} at {path} is missing."))
            }
            Action::Checkout { to } if builds::renaming(&place.path, to.is_unnamed).is_some() => {
                (Code::LinkOutdated, phrase!("OpenCode may miss its own build of {name}, because of {path}."))
            }
            Action::Checkout { to }
                if place.work.as_ref().is_some_and(|work| work.base.tree == to.base.tree) =>
            {
                (Code::FileMissing, phrase!("{path} lacks files of {name}."))
            }
            Action::Bring { .. } | Action::Link | Action::Checkout { .. } => {
                (Code::LinkOutdated, phrase!("{path} has the wrong version of {name}."))
            }
            Action::Discard { hide: false } => continue,
            Action::TakeAway { .. } if refilled.contains(&*place.path) => continue,
            Action::Discard { .. } | Action::TakeAway { .. } | Action::Unlink => (
                Code::LinkUnwanted,
                phrase!("{name} is no longer meant to be at {path}, but is still there."),
            ),
            Action::Record | Action::Forget => continue,
        };
        let hint = phrase!("Skillyard can fix this for you.");
        let problem = problem!(code, message, hint, name = place.name, path = place.path.display());
        problems.push((place.scope.clone(), problem.about(&place.name).at(&place.path)));
    }
    problems.extend(plan.blocked.iter().map(|place| (place.scope.clone(), notices::left_in_the_way(place))));
    problems.extend(notices::all_away(scopes, &plan.away));
    problems.extend(
        plan.stuck.iter().map(|stuck| (stuck.place.scope.clone(), notices::conflict(library, stuck))),
    );
    Ok(problems)
}
