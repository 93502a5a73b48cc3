//! Siblings that a skill's new version needs, and its last one did not.

use super::contents;
use crate::Result;
use crate::api::{self, Code, FixKind, Problem};
use crate::library::{Library, siblings, sources};
use crate::storage::state::{Install, SkillRecord, Source};
use crate::write::{self, Transaction, install};

/// Installs those that the Library has, and names the others. `before` is the tree that the entry had. What that
/// needed already, the user may have declined.
pub fn meet_new_needs(transaction: &mut Transaction, entry: &SkillRecord, before: &str) -> Result<()> {
    let library = transaction.library();
    let old = siblings::needs(library, &entry.name, before)?;
    let mut new = siblings::needs(library, &entry.name, entry.tree().unwrap_or(before))?;
    new.retain(|name| !old.contains(name));
    if new.is_empty() || library.state.get::<Install>(&entry.name)?.is_none() {
        return Ok(());
    }
    // A renamed skill keeps its name here, for whatever counts on that, and gets the new one too.
    for renamed in sources::skills_from(library, entry.source.as_deref().unwrap_or_default())? {
        let name = renamed.name_upstream();
        if new.iter().any(|it| it == name) && library.active_skill(name)?.is_none() {
            install::add_alias(transaction, &renamed, name)?;
            let message = phrase!(
                "{here} is called {other} in its source now, and {name} needs it by that name. So you have both."
            );
            let hint = phrase!("Remove {here} if nothing else needs it.");
            transaction.warn(
                problem!(
                    Code::SiblingRenamed,
                    message,
                    hint,
                    name = entry.name,
                    other = name,
                    here = renamed.name
                )
                .note(),
            );
        }
    }
    write::siblings::supply_siblings(transaction, std::slice::from_ref(&entry.name), &old)?;
    for name in new {
        lacking_sibling(transaction.library(), entry, &name)?
            .into_iter()
            .for_each(|problem| transaction.warn(problem));
    }
    Ok(())
}

fn lacking_sibling(library: &Library, entry: &SkillRecord, name: &str) -> Result<Option<Problem>> {
    let Some(source) = library.state.get::<Source>(entry.source.as_deref().unwrap_or_default())? else {
        return Ok(None);
    };
    let others = sources::skills_from(library, &source.id)?;
    if others.iter().any(|other| other.name == name) || !contents::contents(library, &source.id)?.has(name) {
        return Ok(None);
    }
    let message = phrase!("{name} now needs {other}, which is not in your Library.");
    let hint = phrase!("Add it from the same source.");
    let source = sources::describe(&source).address;
    let skills = vec![name.to_owned()];
    let add = api::Add { source, skills, install: true, ..Default::default() };
    let problem = problem!(Code::SiblingMissing, message, hint, name = entry.name, other = name);
    Ok(Some(problem.with_fix(FixKind::Add, add).about(&entry.name)))
}
