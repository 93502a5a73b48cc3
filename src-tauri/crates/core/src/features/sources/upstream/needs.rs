//! Siblings that a skill's new version needs, and its last one did not.

use super::{new_entry, take_upstream, upstream};
use crate::Result;
use crate::api::Code;
use crate::features::sources::scan::{Candidate, Scanned, referred_by};
use crate::features::sources::whole;
use crate::library::{Library, siblings, sources};
use crate::storage::contents::mentions::is_searched;
use crate::storage::state::{Install, Needed, Offer, SkillRecord};
use crate::write::{Transaction, install, joining};
use std::collections::BTreeSet;

/// For an offer, which is taken without another look at the source. What the entry needs already, the user may
/// have declined.
pub fn in_source(
    library: &Library,
    entry: &SkillRecord,
    successor: &Candidate,
    scanned: &Scanned,
) -> Result<Vec<Needed>> {
    let mut passed = siblings::needed_so_far(library, &entry.name, entry.tree().unwrap_or_default());
    passed.push(successor.name.clone());
    let mut needs = Vec::new();
    let mut waiting = vec![successor];
    while let Some(needer) = waiting.pop() {
        for (sibling, is_needed) in referred_by(library, scanned, needer)? {
            if is_needed && !passed.contains(&sibling.name) {
                passed.push(sibling.name.clone());
                waiting.push(sibling);
                let blank = sources::new_entry(library, &scanned.source.id, &sibling.name)?;
                let skill = upstream(library, &blank, sibling, scanned)?;
                needs.push(Needed { skill, warnings: sibling.warnings.clone() });
            }
        }
    }
    Ok(needs)
}

/// Those that the Library lacks. One that it has keeps its version, so what a newer one needs does not count.
pub fn lacking<'a>(library: &Library, entry: &SkillRecord, offer: &'a Offer) -> Result<Vec<&'a Needed>> {
    let Some(to) = offer.to.as_ref().filter(|_| !offer.needs.is_empty()) else { return Ok(Vec::new()) };
    let known = sources::skills_from(library, entry.source.as_deref().unwrap_or_default())?;
    let is_known = |name: &str| known.iter().any(|it| it.name == name || it.name_upstream() == name);
    let mut left: Vec<_> = offer.needs.iter().filter(|needed| !is_known(&needed.skill.name)).collect();
    let mut lacking = Vec::new();
    let mut waiting = vec![to];
    while let Some(needer) = waiting.pop() {
        let names = siblings::needs(library, &needer.name, &needer.tree)?;
        for needed in left.extract_if(.., |needed| names.contains(&needed.skill.name)) {
            waiting.push(&needed.skill);
            lacking.push(needed);
        }
    }
    Ok(lacking)
}

/// The offers of those siblings whose new files this offer's text names.
pub fn updates_counted_on(
    library: &Library,
    entry: &SkillRecord,
    offer: &Offer,
) -> Result<Vec<(SkillRecord, Offer)>> {
    let Some(to) = &offer.to else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    for (sibling, _) in siblings::siblings_of(library, entry, &to.tree)? {
        let Some(theirs) = library.state.get::<Offer>(&sibling.id)?.filter(|it| it.is_current(&sibling))
        else {
            continue;
        };
        let paths: Vec<_> = new_files(library, &theirs)
            .into_iter()
            .map(|path| format!("../{}/{path}", sibling.name))
            .collect();
        if !paths.is_empty() && names_any(library, &to.tree, &paths)? {
            found.push((sibling, theirs));
        }
    }
    Ok(found)
}

fn new_files(library: &Library, offer: &Offer) -> Vec<String> {
    let old = library.repo.listing(&offer.from).unwrap_or_default();
    let new = offer.to.iter().flat_map(|to| library.repo.listing(&to.tree).unwrap_or_default().into_keys());
    new.filter(|path| !old.contains_key(path)).collect()
}

fn names_any(library: &Library, tree: &str, paths: &[String]) -> Result<bool> {
    for (file, blob) in library.repo.listing(tree)? {
        if is_searched(&file, blob.executable)
            && library.repo.text(&blob.id)?.is_some_and(|text| paths.iter().any(|path| text.contains(path)))
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The skills that taking this offer adds, installs or updates beside the entry.
pub fn brings(library: &Library, entry: &SkillRecord, offer: &Offer) -> Result<BTreeSet<String>> {
    let mut names: BTreeSet<_> =
        lacking(library, entry, offer)?.iter().map(|it| it.skill.name.clone()).collect();
    names.extend(updates_counted_on(library, entry, offer)?.into_iter().map(|(sibling, _)| sibling.name));
    if library.state.get::<Install>(&entry.name)?.is_some() {
        for Needed { skill, .. } in &offer.needs {
            names.extend(library.state.get::<Install>(&skill.name)?.is_none().then(|| skill.name.clone()));
        }
    }
    Ok(names)
}

/// For an entry that has taken this offer: adds what the Library lacks. Committing installs it.
pub fn meet_new_needs(transaction: &mut Transaction, entry: &SkillRecord, offer: &Offer) -> Result<()> {
    let library = transaction.library();
    let source = entry.source.as_deref().unwrap_or_default();
    for Needed { skill, warnings } in lacking(library, entry, offer)? {
        let mut sibling = new_entry(transaction, source, &skill.name)?;
        take_upstream(transaction, &mut sibling, skill)?;
        joining::join_twins(transaction, &skill.name)?;
        whole::condensed(warnings.clone()).into_iter().for_each(|warning| transaction.warn(warning));
    }
    let old = siblings::needed_so_far(library, &entry.name, &offer.from);
    let mut new = siblings::needs(library, &entry.name, entry.tree().unwrap_or(&offer.from))?;
    new.retain(|name| !old.contains(name));
    if new.is_empty() || library.state.get::<Install>(&entry.name)?.is_none() {
        return Ok(());
    }
    // A renamed skill keeps its name here, for whatever counts on that, and gets the new one too.
    for renamed in sources::skills_from(library, source)? {
        let name = renamed.name_upstream();
        if new.iter().any(|it| it == name) && library.active_skill(name)?.is_none() {
            transaction.brought_along.insert(name.to_owned());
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
    Ok(())
}
