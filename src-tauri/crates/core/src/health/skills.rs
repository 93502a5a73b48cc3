//! Problems of skills: in their files, their folders and their drafts.

use super::folders::of_folders;
use crate::api::{self, FixKind, Problem};
use crate::files::Listing;
use crate::folders::Scopes;
use crate::repo::Repo;
use crate::rights::needs_approval;
use crate::servers::{self, SERVER_FILE};
use crate::state::{Draft, Entry, Head, Install};
use crate::{Result, Yard};
use skillyard_skill::SKILL_FILE;
use std::collections::BTreeSet;

pub fn no_skill_file() -> Problem {
    problem!("no_skill_file", "There is no SKILL.md.", "Add one: it is what makes a folder a skill.")
}

pub fn too_large() -> Problem {
    problem!("file_too_large", "SKILL.md is larger than 2 MiB.", "Move most of it into reference files.")
}

pub fn conflict(name: &str, path: &str) -> Problem {
    let message = "{path} of {name} has a conflict.";
    problem!("unresolved_conflict", message, "Resolve it before you publish.", path = path, name = name)
        .about(name)
        .at(path)
}

/// Tells of a merge that the user did not ask for in so many words, or that left conflicts.
pub fn merged(draft: &Draft) -> Problem {
    match draft.conflicts.keys().next() {
        Some(path) => conflict(&draft.name, path).warning(),
        None => {
            let (message, hint) =
                ("The changes were merged into your draft of {name}.", "Publish it to give them to agents.");
            problem!("merged", message, hint, name = draft.name).note().about(&draft.name)
        }
    }
}

pub fn of_files(repo: &Repo, name: &str, files: &Listing) -> Result<Vec<Problem>> {
    let Some(blob) = files.get(SKILL_FILE) else { return Ok(vec![no_skill_file().about(name)]) };
    let paths: Vec<_> = files.keys().map(String::as_str).collect();
    let problems =
        of_text(&repo.read_up_to(&blob.id, skillyard_skill::MAX_SKILL_FILE_BYTES)?, name, &paths).into_iter();
    let server = files
        .get(SERVER_FILE)
        .map(|blob| repo.read_up_to(&blob.id, skillyard_skill::MAX_SKILL_FILE_BYTES))
        .transpose()?;
    let server = server.and_then(|bytes| servers::lint(name, &bytes)).map(|it| it.at(SERVER_FILE));
    let others = server.into_iter().chain(crate::files::unportable(files));
    let others = others.chain(crate::upstream::lfs::lint(repo, name, files));
    Ok(problems.map(|problem| problem.at(SKILL_FILE)).chain(others).map(|it| it.about(name)).collect())
}

/// All that lint has to say of a `SKILL.md`, in the order of its lines.
pub fn of_text(bytes: &[u8], name: &str, files: &[&str]) -> Vec<Problem> {
    let mut problems: Vec<_> =
        skillyard_skill::lint(bytes, name, files).into_iter().map(Problem::from).collect();
    // While there is an error, that agents refuse the skill goes without saying.
    if !problems.iter().any(Problem::is_error) {
        problems.retain(|problem| problem.code != "nested_skill");
        problems.extend(crate::sight::lint(bytes, name, files));
    }
    problems.sort_by_key(|problem| problem.line.unwrap_or(usize::MAX));
    problems
}

/// The enabled skills whose text has an error.
pub fn of_enabled(yard: &Yard) -> Result<Vec<Problem>> {
    let enabled = yard.enabled_versions()?;
    let keys: Vec<_> = enabled.iter().map(|it| (it.tree.as_str(), it.name.as_str())).collect();
    let faulty = enabled.iter().zip(yard.index.cards(&yard.repo, &keys)?).filter(|(_, card)| card.has_errors);
    let (message, hint) =
        ("The header of {name} has an error, so agents miss the skill.", "Edit it, mend that, and publish.");
    Ok(faulty
        .map(|(it, _)| problem!("faulty_header", message, hint, name = it.name).warning().about(&it.name))
        .collect())
}

pub fn repairable(problem: Problem) -> Problem {
    problem.with_fix(FixKind::Repair, api::Repair {})
}

/// Everything about these skills but their text.
pub fn of_skills(yard: &Yard, scopes: &Scopes, names: &BTreeSet<String>) -> Result<Vec<Problem>> {
    let links = of_folders(yard, scopes, names)?.into_iter();
    let mut problems: Vec<_> =
        links.map(|(_, it)| if it.fixes.is_empty() { repairable(it) } else { it }).collect();
    let not_held = crate::pins::problems(yard, scopes, names)?.into_iter().map(|(_, problem)| problem);
    problems.extend(not_held.filter(|it| it.skill.as_ref().is_some_and(|name| names.contains(name))));
    for name in names {
        problems.extend(yard.waiting(scopes, name, true)?.into_iter().map(|it| needs_approval(it).warning()));
        problems.extend(twins_to_join(yard, name)?);
        problems.extend(of_own_work(yard, name)?);
        problems.extend(crate::remotes::team::warnings::of_skill(yard, scopes, name)?);
        if let Some(pin) = yard.state.get::<Install>(name)?.and_then(|install| install.pin)
            && yard.labelled(name, &pin)?.is_none()
        {
            let message = "{name} is pinned at {version}, which the Library does not have.";
            let problem = problem!(
                "unknown_version",
                message,
                "Pin another version, or follow the latest.",
                name = name,
                version = pin
            );
            problems.push(
                problem
                    .about(name)
                    .with_fix(FixKind::Unpin, api::Pin { skill: name.clone(), ..Default::default() }),
            );
        }
    }
    Ok(problems)
}

fn twins_to_join(yard: &Yard, name: &str) -> Result<Option<Problem>> {
    let message = "The {name} that you adopted is the same as one from a source, and gets no updates.";
    let problem = problem!("adopted_twin", message, "Mending makes them one skill.", name = name);
    Ok((!yard.twins(name)?.is_empty()).then(|| repairable(problem.note().about(name))))
}

pub fn missing_draft(yard: &Yard, name: &str) -> Option<Problem> {
    let folder = Some(yard.config.draft(name)).filter(|folder| !folder.is_dir())?;
    let hint = "Mending brings it back from its last snapshot.";
    let problem = problem!("draft_missing", "The draft of {name} is missing.", hint, name = name);
    Some(repairable(problem.about(name).at(folder)))
}

fn of_own_work(yard: &Yard, name: &str) -> Result<Vec<Problem>> {
    let mut problems = yard.fork_offers(name)?;
    if let Some(draft) = yard.state.get::<Draft>(name)? {
        problems.extend(draft.conflicts.keys().map(|path| conflict(name, path).warning()));
        problems.extend(missing_draft(yard, name));
        problems
            .extend(yard.read_draft(name).err().map(|error| crate::drafts::not_kept(name, error.problem())));
    }
    if let Some(base) = yard.own_base(name)?
        && let Some(latest) = yard.state.get::<Entry>(&base.entry)?.and_then(|original| original.head)
        && latest.tree != base.tree
    {
        // An imported version's label is a tree id, which tells a reader nothing.
        let notes = yard.version_with(name, &latest)?.map(|version| version.notes).unwrap_or_default();
        let message = match (latest == Head::imported(&latest.tree), notes.is_empty()) {
            (false, _) => "Your {name} is based on {base}, and the original is now at {latest}.",
            (true, true) => "The original of {name} has changed since you edited it.",
            (true, false) => "The original of {name} has changed since you edited it: {notes}",
        };
        let problem = problem!(
            "original_updated",
            message,
            "Merge the change into your draft.",
            name = name,
            base = base.label,
            latest = latest.label,
            notes = notes
        );
        problems.push(
            problem
                .note()
                .about(name)
                .with_fix(FixKind::MergeOriginal, api::MergeOriginal { name: name.to_owned() }),
        );
    }
    Ok(problems)
}
