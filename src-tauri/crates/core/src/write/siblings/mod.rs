//! Keeps the skills that a skill needs wherever that one is.

mod moves;

pub use moves::{follow_moves, vendor_along};

use super::transaction::Transaction;
use super::{flagged, projects};
use crate::Result;
use crate::api::{self, Code, FixKind, Origin, Problem};
use crate::library::siblings;
use crate::storage::state::{Install, SkillRecord};
use std::collections::BTreeSet;
use std::path::Path;

/// Puts what these skills need into each place that they are in, but for the skills in `without`.
pub fn supply_siblings(transaction: &mut Transaction, names: &[String], without: &[String]) -> Result<()> {
    let library = transaction.library();
    let mut waiting = names.to_vec();
    let mut seen = BTreeSet::from_iter(names.iter().cloned());
    while let Some(name) = waiting.pop() {
        let Some(install) = library.state.get::<Install>(&name)?.filter(|it| it.enabled) else { continue };
        let Some(entry) = library.active_skill(&name)? else { continue };
        let Some(tree) = entry.tree() else { continue };
        for (sibling, is_needed) in siblings::siblings_of(library, &entry, tree)? {
            if !is_needed
                || without.contains(&sibling.name)
                || flagged::leaves_out(transaction, &sibling.name)
            {
                continue;
            }
            if supply(transaction, &install, &sibling)? {
                transaction.warn_once(comes_along(&sibling.name, &name));
            }
            if seen.insert(sibling.name.clone()) {
                waiting.push(sibling.name);
            }
        }
    }
    Ok(())
}

/// Whether anything changed.
fn supply(transaction: &mut Transaction, needer: &Install, sibling: &SkillRecord) -> Result<bool> {
    if is_kept_out(transaction, &needer.name, sibling)? {
        return Ok(false);
    }
    let is_new =
        install_beside(transaction, needer, sibling, needer.global && transaction.project.is_none())?;
    let Some(project) = transaction.project.clone() else { return Ok(is_new) };
    let declared = transaction.manifest(&project)?.skills;
    let is_lacking = declared.contains_key(&needer.name) && !declared.contains_key(&sibling.name);
    if is_lacking {
        projects::add_to_project(transaction, &project, sibling, None)?;
    }
    Ok(is_new || is_lacking)
}

/// Warns if so: a stranger's skill has the name.
fn is_kept_out(transaction: &mut Transaction, needer: &str, sibling: &SkillRecord) -> Result<bool> {
    let library = transaction.library();
    let name = &sibling.name;
    let is_installed = library.state.get::<Install>(name)?.is_some();
    let stranger =
        library.active_skill(name)?.filter(|it| it.id != sibling.id && it.origin != Origin::Custom);
    let is_kept_out = stranger.is_some_and(|stranger| is_installed || stranger.origin < sibling.origin);
    if is_kept_out {
        transaction.warn_once(has_stranger(name, needer, sibling));
    }
    Ok(is_kept_out)
}

/// Enables it for all of the needer's agents. Returns whether anything changed.
fn install_beside(
    transaction: &mut Transaction,
    needer: &Install,
    sibling: &SkillRecord,
    is_global: bool,
) -> Result<bool> {
    let before = transaction.library().state.get::<Install>(&sibling.name)?;
    let fresh = Install { agents: needer.agents.clone(), ..Install::new(sibling, false) };
    let mut install = before.clone().unwrap_or(fresh);
    install.enabled = true;
    install.global |= is_global;
    let scopes = transaction.scopes()?;
    let agents_of =
        |install: &Install| scopes.roster.chosen(&install.agents).map(|it| it.id.clone()).collect();
    let (own, needed): (BTreeSet<_>, BTreeSet<_>) = (agents_of(&install), agents_of(needer));
    if !needed.is_subset(&own) {
        install.agents = own.union(&needed).cloned().collect();
    }
    if before.as_ref() != Some(&install) {
        transaction.put(&install)?;
    }
    Ok(before != Some(install))
}

/// For skills that agents no longer get, anywhere or in this `project`.
pub fn warn_of_needers(
    transaction: &mut Transaction,
    names: &[String],
    project: Option<&Path>,
) -> Result<()> {
    let library = transaction.library();
    for name in names {
        let mut needers = siblings::needed_by(library, name)?;
        if let Some(project) = project.filter(|_| !needers.is_empty()) {
            let manifest = transaction.manifest(project)?;
            needers.retain(|needer| manifest.skills.contains_key(needer));
        } else if library.state.get::<Install>(name)?.is_some_and(|it| it.enabled)
            && library.active_skill(name)?.is_some()
        {
            needers.retain(|needer| library.is_global_name(needer).unwrap_or(false));
            needers.retain(|_| !library.is_global_name(name).unwrap_or(false));
        }
        needers.retain(|needer| !names.contains(needer));
        if !needers.is_empty() {
            transaction.warn(still_needed(name, &needers));
        }
    }
    Ok(())
}

pub fn comes_along(name: &str, needer: &str) -> Problem {
    let message = phrase!("{name} comes along, since {other} needs it.");
    problem!(Code::SiblingNeeded, message, "", name = name, other = needer).note().about(name)
}

fn has_stranger(name: &str, needer: &str, sibling: &SkillRecord) -> Problem {
    let message = phrase!("{other} needs the {name} from its own source, and agents have another {name}.");
    let replace = api::Install { skills: vec![sibling.id.clone()], replace: true, ..Default::default() };
    let problem = problem!(
        Code::SiblingReplaced,
        message,
        "Replace that one if you can do without it.",
        name = name,
        other = needer
    );
    problem.with_fix(FixKind::Install, replace).about(needer)
}

fn still_needed(name: &str, needers: &[String]) -> Problem {
    let (message, names) = match needers {
        [only] => (phrase!("{names} needs {name}, and will not find it."), only.clone()),
        [first, ..] if needers.len() > 5 => {
            (phrase!("{names} and {count} more need {name}, and will not find it."), first.clone())
        }
        _ => (phrase!("{names} need {name}, and will not find it."), needers.join(", ")),
    };
    problem!(
        Code::StillNeeded,
        message,
        "Undo brings it back.",
        name = name,
        names = names,
        count = needers.len() - 1
    )
    .about(name)
}
