//! Keeps the skills that a skill needs wherever that one is.

use super::transaction::Transaction;
use super::{flagged, projects};
use crate::Result;
use crate::api::{self, Code, FixKind, Origin, Problem};
use crate::library::siblings;
use crate::storage::state::{Install, Record, SkillRecord, Version};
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
    let library = transaction.library();
    let name = &sibling.name;
    let before = library.state.get::<Install>(name)?;
    let stranger =
        library.active_skill(name)?.filter(|it| it.id != sibling.id && it.origin != Origin::Custom);
    if stranger.is_some_and(|stranger| before.is_some() || stranger.origin < sibling.origin) {
        transaction.warn_once(has_stranger(name, &needer.name, sibling));
        return Ok(false);
    }
    let scopes = transaction.scopes()?;
    let lacking = scopes.manifests().filter(|(project, manifest)| {
        let is_meant = transaction.project.as_ref().is_none_or(|own| own == *project)
            && locks_anew(transaction, project, &needer.name);
        is_meant && manifest.skills.contains_key(&needer.name) && !manifest.skills.contains_key(name)
    });
    let lacking: Vec<_> = lacking.map(|(project, _)| project.clone()).collect();
    let fresh = Install { agents: needer.agents.clone(), ..Install::new(sibling, false) };
    let mut install = before.clone().unwrap_or(fresh);
    install.enabled = true;
    install.global |= needer.global && transaction.project.is_none();
    let agents_of =
        |install: &Install| scopes.roster.chosen(&install.agents).map(|it| it.id.clone()).collect();
    let (own, needed): (BTreeSet<_>, BTreeSet<_>) = (agents_of(&install), agents_of(needer));
    if !needed.is_subset(&own) {
        install.agents = own.union(&needed).cloned().collect();
    }
    if before.as_ref() != Some(&install) {
        transaction.put(&install)?;
    }
    for project in &lacking {
        projects::add_to_project(transaction, project, sibling, None)?;
    }
    Ok(before != Some(install) || !lacking.is_empty())
}

/// A project's files change only when it gets the skill, or another version of it.
fn locks_anew(transaction: &Transaction, project: &Path, name: &str) -> bool {
    let Ok(manifest) = transaction.manifest(project) else { return false };
    let is_newer = transaction.changes.records.contains_key(Version::KIND);
    transaction.project.is_some() || is_newer && manifest.skills.get(name).is_some_and(|it| it.pin.is_none())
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
