//! The skills in a source that belong with those that were found: siblings, and builds for other agents.

use super::{Candidate, ROOT, Role, Scanned};
use crate::Result;
use crate::agents::{claude, has_project_folder};
use crate::features::sources::scan;
use crate::library::Library;
use crate::storage::contents::builds::{self, GENERAL, SAME_FOR_ALL};
use crate::storage::repo::Repo;
use crate::write::Call;
use skillyard_fetch::Fetched;
use std::collections::{BTreeSet, HashMap};

/// For a scan of one folder. Candidates stay sorted by name.
pub fn add_siblings(
    call: &Call,
    fetched: &Fetched,
    local: Option<&str>,
    found: &mut Vec<Candidate>,
) -> Result<()> {
    let mut seen: BTreeSet<_> = found.iter().map(|skill| skill.path.clone()).collect();
    let mut waiting: Vec<_> = found.iter().flat_map(|skill| skill.siblings.clone()).collect();
    while let Some(folder) = waiting.pop() {
        let path = if folder.is_empty() { ROOT } else { &folder };
        if !seen.insert(path.to_owned()) {
            continue;
        }
        let (inside, _) = scan::scan_folder(call, &fetched.root, &fetched.root_name, &folder, local)?;
        for sibling in inside.into_iter().filter(|skill| skill.path == path) {
            waiting.extend(sibling.siblings.iter().cloned());
            found.push(Candidate { role: Role::Sibling, ..sibling });
        }
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(())
}

/// Where namesakes lie in several agents' folders side by side, the general one takes in the others.
pub fn join_builds(repo: &Repo, namesakes: &mut [Candidate]) -> Result<()> {
    let mut found = Vec::new();
    for (at, candidate) in namesakes.iter().enumerate() {
        let build = builds::of_folder(&candidate.path).filter(|(_, key)| has_project_folder(key));
        found.extend(build.map(|(above, key)| (above.to_owned(), key.to_owned(), at)));
    }
    found.sort_by_key(|(above, key, _)| (above.clone(), key != GENERAL, key != claude::FOLDER, key.clone()));
    for side_by_side in found.chunk_by(|a, b| a.0 == b.0) {
        let [(.., main), others @ ..] = side_by_side else { continue };
        if others.iter().all(|(.., at)| namesakes[*at].tree == namesakes[*main].tree) {
            continue;
        }
        let mut files = repo.listing(&namesakes[*main].tree)?;
        for (_, key, at) in others {
            builds::add(&mut files, key, repo.listing(&namesakes[*at].tree)?);
            namesakes[*at].role = Role::Build;
        }
        let main = &mut namesakes[*main];
        (main.tree, main.summary, main.has_builds) = (repo.write_tree(&files)?, None, true);
    }
    Ok(())
}

/// Builds go into each agent's own folder. So must the skills that they refer to, or that refer to them.
pub fn keep_beside_builds(repo: &Repo, found: &mut [Candidate]) -> Result<()> {
    let built: BTreeSet<_> = found.iter().filter(|it| it.has_builds).map(|it| it.name.clone()).collect();
    if built.is_empty() {
        return Ok(());
    }
    let names: HashMap<_, _> = found.iter().map(|skill| (&skill.path, &skill.name)).collect();
    let mut pairs = BTreeSet::new();
    for skill in found.iter() {
        for sibling in skill.siblings.iter().filter_map(|path| names.get(path).copied()) {
            pairs.extend([(&skill.name, sibling), (sibling, &skill.name)]);
        }
    }
    let mut together = built.clone();
    while let Some((_, next)) =
        pairs.iter().find(|(one, other)| together.contains(*one) && !together.contains(*other))
    {
        together.insert((*next).clone());
    }
    let note =
        repo.write(b"Each agent has a folder of this skill, beside its build of another one.\n", false)?;
    for skill in found.iter_mut().filter(|it| together.contains(&it.name) && !built.contains(&it.name)) {
        let mut files = repo.listing(&skill.tree)?;
        files.insert(SAME_FOR_ALL.to_owned(), note.clone());
        (skill.tree, skill.summary) = (repo.write_tree(&files)?, None);
    }
    Ok(())
}

/// A skill with builds stands for all its namesakes.
pub fn without_builds(scanned: &Scanned) -> impl Iterator<Item = &Candidate> {
    let namesakes = scanned.candidates.chunk_by(|a, b| a.name == b.name);
    namesakes.flat_map(|all| if all[0].has_builds { &all[..1] } else { all })
}

/// The skills that one refers to, each with whether it is needed.
pub fn referred_by<'a>(
    library: &Library,
    scanned: &'a Scanned,
    candidate: &Candidate,
) -> Result<Vec<(&'a Candidate, bool)>> {
    let mut referred = Vec::new();
    if candidate.siblings.is_empty() {
        return Ok(referred);
    }
    for sibling in library.index.summary(&library.repo, &candidate.tree, &candidate.name)?.siblings {
        let namesakes = || without_builds(scanned).filter(|it| it.name == sibling.name);
        let found =
            namesakes().find(|it| candidate.siblings.contains(&it.path)).or_else(|| namesakes().next());
        referred.extend(found.map(|found| (found, sibling.is_needed)));
    }
    Ok(referred)
}
