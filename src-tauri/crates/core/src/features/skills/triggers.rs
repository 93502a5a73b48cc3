//! Warns of a trigger that another enabled skill has too.

use crate::Result;
use crate::api::{Code, Problem};
use crate::library::{Library, manual};
use crate::storage::state::Install;
use crate::write::Transaction;
use skillyard_skill::Skill;

/// More skills than this at once are looked at in the list of conflicts.
const FEW: usize = 20;

/// Of `skill`, unless its priority settles it.
pub fn shared(library: &Library, skill: &Skill) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    if skill.triggers.is_empty() || manual::is_manual(library, &skill.name)? {
        return Ok(problems);
    }
    let triggers: Vec<_> = skill.triggers.iter().map(|trigger| trigger.to_lowercase()).collect();
    for name in library.index.names_with_trigger(&triggers)?.iter().filter(|name| **name != skill.name) {
        let is_enabled = library.state.get::<Install>(name)?.is_some_and(|install| install.enabled);
        let Some(other) = latest(library, name)?.filter(|_| is_enabled) else { continue };
        let common = other.triggers.iter().find(|trigger| triggers.contains(&trigger.to_lowercase()));
        if let Some(trigger) = common.filter(|_| other.priority == skill.priority)
            && !manual::is_manual(library, name)?
        {
            let message = phrase!("The trigger \"{trigger}\" is shared by {names}.");
            let hint = phrase!("Give one a higher priority, or take the trigger out of the others.");
            let names = format!("{}, {name}", skill.name);
            let problem = problem!(Code::SharedTrigger, message, hint, trigger = trigger, names = names);
            problems.push(problem.warning().about(&skill.name));
        }
    }
    Ok(problems)
}

/// None also if it has no triggers, which its summary shows without reading it.
fn latest(library: &Library, name: &str) -> Result<Option<Skill>> {
    let Some(version) = library.latest(name)? else { return Ok(None) };
    if library.index.summary(&library.repo, &version.tree, name)?.triggers.is_empty() {
        return Ok(None);
    }
    crate::library::enabled::Contender { name: name.to_owned(), tree: version.tree }
        .read(&library.repo)
        .map(Some)
}

pub fn warn_of_shared(transaction: &mut Transaction, names: &[String]) -> Result<()> {
    let library = transaction.library();
    for name in names.iter().filter(|_| names.len() <= FEW) {
        if let Some(skill) = latest(library, name)? {
            shared(library, &skill)?.into_iter().for_each(|problem| transaction.warn(problem));
        }
    }
    Ok(())
}
