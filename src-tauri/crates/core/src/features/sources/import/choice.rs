//! Which of a source's skills are taken: those that were asked for, and those that they refer to.

use crate::Result;
use crate::api::{self, Code, Companion, FixKind, Problem};
use crate::features::sources::scan::{Candidate, ROOT, Role, Scanned, referred_by, without_builds};
use crate::library::{Library, sources};
use crate::storage::files;
use crate::write::siblings::comes_along;
use skillyard_skill::link_name;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

/// A skill that points to more is an index of its source.
const MAX_SEE_ALSO: usize = 5;

fn usual(scanned: &Scanned) -> impl Iterator<Item = &Candidate> {
    without_builds(scanned).filter(|candidate| candidate.role == Role::Own)
}

/// The candidates that `wanted` names, by name or path; without any, all but the nested ones.
pub fn choose<'a>(scanned: &'a Scanned, wanted: &[String]) -> Result<Vec<&'a Candidate>> {
    let wanted = if wanted.is_empty() { &scanned.asked_for } else { wanted };
    if wanted.is_empty() || wanted.iter().any(|name| name == "*") {
        return Ok(usual(scanned).filter(|candidate| !candidate.nested).collect());
    }
    let by_path: HashMap<_, _> = scanned.candidates.iter().map(|it| (it.path.as_str(), it)).collect();
    let mut paths = HashSet::new();
    for typed in wanted {
        if let Some(candidate) = by_path.get(typed.as_str()) {
            paths.insert(&candidate.path);
            continue;
        }
        let name = link_name(typed);
        let called = |name_of: fn(&Candidate) -> Option<String>| -> Vec<_> {
            without_builds(scanned).filter(|it| name.is_some() && name_of(it) == name).collect()
        };
        let mut found = called(|it| Some(it.name.clone()));
        if found.is_empty() {
            found = called(|it| link_name(it.path.rsplit('/').next()?));
        }
        if found.is_empty() {
            return Err(not_in_source(scanned, typed).into());
        }
        let only_nested = found.iter().all(|candidate| candidate.nested);
        paths.extend(found.into_iter().filter(|it| only_nested || !it.nested).map(|it| &it.path));
    }
    Ok(scanned.candidates.iter().filter(|candidate| paths.contains(&candidate.path)).collect())
}

fn not_in_source(scanned: &Scanned, name: &str) -> Problem {
    let source = sources::describe(&scanned.source).label;
    if let Some(skipped) =
        scanned.skipped.iter().find(|skipped| skipped.path.split('/').any(|part| part == name))
    {
        return problem!(
            Code::NotInSource,
            "{path} cannot be used. {reason}",
            "",
            path = skipped.path,
            reason = skipped.wording
        );
    }
    let mut names: Vec<_> =
        scanned.candidates.iter().take(13).map(|candidate| candidate.name.as_str()).collect();
    names.iter_mut().skip(12).for_each(|name| *name = "and more");
    let message = phrase!("{source} has no skill called \"{name}\".");
    problem!(
        Code::NotInSource,
        message,
        "It has {names}.",
        source = source,
        name = name,
        names = names.join(", ")
    )
    .or_suggest(name, scanned.candidates.iter().map(|candidate| candidate.name.as_str()))
}

/// What the chosen skills point to, and all that any skill which is taken needs.
pub fn companions(
    library: &Library,
    scanned: &Scanned,
    chosen: &[&Candidate],
    without: &[String],
) -> Result<Vec<Companion>> {
    let names: HashSet<_> = chosen.iter().map(|candidate| &candidate.name).collect();
    let mut waiting: VecDeque<_> = chosen.iter().copied().collect();
    let mut found = BTreeMap::<&str, Companion>::new();
    while let Some(candidate) = waiting.pop_front() {
        let referred = referred_by(library, scanned, candidate)?;
        let is_index = referred.iter().filter(|(_, needed)| !needed).count() > MAX_SEE_ALSO;
        for (sibling, needed) in referred {
            if names.contains(&sibling.name) || !needed && !names.contains(&candidate.name) {
                continue;
            }
            let is_declined = without.contains(&sibling.path) || without.contains(&sibling.name);
            let taken = (needed || !is_index) && !is_declined;
            let before = found.get(&*sibling.name).map(|it| (it.taken, it.needed));
            if taken && before.is_none_or(|(was_taken, _)| !was_taken) {
                waiting.push_back(sibling);
            }
            if before < Some((taken, needed)) {
                let name = sibling.name.clone();
                let path = sibling.path.clone();
                let of = candidate.name.clone();
                found.insert(&sibling.name, Companion { name, path, of, needed, taken });
            }
        }
    }
    Ok(found.into_values().collect())
}

pub fn notes_on(companions: &[Companion]) -> Vec<Problem> {
    let needed = companions.iter().filter(|it| it.needed && it.taken);
    let mut notes: Vec<_> = needed.map(|it| comes_along(&it.name, &it.of)).collect();
    for (taken, message) in [
        (true, phrase!("These come along, since the text points to them: {names}.")),
        (false, phrase!("The text also points to these, which were not added: {names}.")),
    ] {
        let others = companions.iter().filter(|it| it.taken == taken && !(it.needed && taken));
        let names: Vec<_> = others.map(|it| it.name.as_str()).collect();
        if !names.is_empty() {
            notes.push(problem!(Code::SeeAlso, message, "", names = listed(&names)).note());
        }
    }
    notes
}

fn listed(names: &[&str]) -> String {
    const SHOWN: usize = 12;
    names[..names.len().min(SHOWN)].join(", ") + if names.len() > SHOWN { ", …" } else { "" }
}

/// Offers the skills that lie inside the chosen ones.
pub fn nested_left_out(scanned: &Scanned, chosen: &[&Candidate], request: &api::Add) -> Option<Problem> {
    let is_inside = |inner: &Candidate, outer: &Candidate| {
        outer.path == ROOT || files::is_within(&inner.path, &outer.path)
    };
    let is_left = |it: &&Candidate| {
        it.nested
            && chosen.iter().all(|taken| taken.name != it.name)
            && chosen.iter().any(|outer| is_inside(it, outer))
    };
    let left: Vec<_> = usual(scanned).filter(is_left).collect();
    let message = match left.len() {
        0 => return None,
        1 => phrase!("A nested skill was not added by itself: {names}."),
        _ => phrase!("{count} nested skills were not added by themselves: {names}."),
    };
    let names: Vec<_> = left.iter().map(|candidate| candidate.name.as_str()).collect();
    let skills = left.iter().map(|candidate| candidate.path.clone()).collect();
    let source =
        if request.scanned { sources::describe(&scanned.source).address } else { request.source.clone() };
    let add = api::Add { source, scanned: false, skills, alias: None, ..request.clone() };
    let problem = problem!(Code::NestedLeftOut, message, "", count = left.len(), names = listed(&names));
    Some(problem.with_fix(FixKind::Add, add).note())
}
