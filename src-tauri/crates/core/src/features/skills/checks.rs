//! Problems of skills: in their files, their folders and their drafts.

use super::{lfs_pointers, team_checks, triggers};
use crate::api::{self, Code, FixKind, Problem, repairable};
use crate::deploy::folders::{Scopes, of_folders};
use crate::deploy::pins;
use crate::deploy::servers::{self, SERVER_FILE};
use crate::deploy::waiting::{self, needs_approval};
use crate::library::drafts::{self, conflict, missing_draft, snapshots};
use crate::library::{Library, cases, enabled, manual};
use crate::storage::files::{self, Listing};
use crate::storage::repo::no_skill_file;
use crate::storage::state::{Draft, Install, SkillRecord, VersionRef};
use crate::write::{forks, joining};
use crate::{Result, agents};
use skillyard_skill::SKILL_FILE;
use std::collections::BTreeSet;

/// They are about how a model chooses the skill.
const OF_CHOOSING: [Code; 3] = [Code::NoOccasion, Code::UnseenTriggers, Code::DescriptionCut];

/// A manual-only skill is never chosen by its description.
pub fn without_needless(library: &Library, name: &str, mut problems: Vec<Problem>) -> Result<Vec<Problem>> {
    if manual::is_manual(library, name)? {
        problems.retain(|problem| !OF_CHOOSING.contains(&problem.code));
    }
    Ok(problems)
}

pub fn of_files(library: &Library, name: &str, files: &Listing) -> Result<Vec<Problem>> {
    let repo = &library.repo;
    let Some(blob) = files.get(SKILL_FILE) else { return Ok(vec![no_skill_file().about(name)]) };
    let paths: Vec<_> = files.keys().map(String::as_str).collect();
    let bytes = repo.read_up_to(&blob.id, skillyard_skill::MAX_SKILL_FILE_BYTES)?;
    let mut problems = without_needless(library, name, of_text(&bytes, name, &paths))?;
    if let Ok(mut reading) = skillyard_skill::read(&bytes, name) {
        reading.skill.name = name.to_owned();
        problems.extend(triggers::shared(library, &reading.skill)?);
    }
    let problems = problems.into_iter();
    let server = files
        .get(SERVER_FILE)
        .map(|blob| repo.read_up_to(&blob.id, skillyard_skill::MAX_SKILL_FILE_BYTES))
        .transpose()?;
    let server = server.and_then(|bytes| servers::lint(name, &bytes)).map(|it| it.at(SERVER_FILE));
    let others = server.into_iter().chain(files::unportable(files));
    let others = others.chain(lfs_pointers::lint(repo, name, files));
    let others =
        others.chain(cases::in_files(library, name, files)?.problems.into_iter().map(Problem::warning));
    Ok(problems.map(|problem| problem.at(SKILL_FILE)).chain(others).map(|it| it.about(name)).collect())
}

/// All that lint has to say of a `SKILL.md`, in the order of its lines.
pub fn of_text(bytes: &[u8], name: &str, files: &[&str]) -> Vec<Problem> {
    let mut problems: Vec<_> =
        skillyard_skill::lint(bytes, name, files).into_iter().map(Problem::from).collect();
    // While there is an error, that agents refuse the skill goes without saying.
    if !problems.iter().any(Problem::is_error) {
        problems.retain(|problem| problem.code != Code::NestedSkill);
        problems.extend(agents::lint(bytes, name, files));
    }
    problems.sort_by_key(|problem| problem.line.unwrap_or(usize::MAX));
    problems
}

/// Those of these skills that are enabled, and whose text has an error.
pub fn of_enabled(library: &Library, names: &BTreeSet<String>) -> Result<Vec<Problem>> {
    let mut enabled = Vec::new();
    for name in names {
        if let Some(install) = library.state.get::<Install>(name)?.filter(|install| install.enabled) {
            let version = enabled::version_of(library, &install)?;
            enabled
                .extend(version.map(|version| enabled::Contender { name: install.name, tree: version.tree }));
        }
    }
    let keys: Vec<_> = enabled.iter().map(|it| (it.tree.as_str(), it.name.as_str())).collect();
    let faulty = enabled
        .iter()
        .zip(library.index.summaries(&library.repo, &keys)?)
        .filter(|(_, summary)| summary.has_errors);
    let message = phrase!("The header of {name} has an error, so agents miss the skill.");
    let hint = phrase!("Edit it, fix that, and publish.");
    Ok(faulty
        .map(|(it, _)| problem!(Code::FaultyHeader, message, hint, name = it.name).warning().about(&it.name))
        .collect())
}

/// Everything about these skills but their text.
pub fn of_skills(library: &Library, scopes: &Scopes, names: &BTreeSet<String>) -> Result<Vec<Problem>> {
    let links = of_folders(library, scopes, names)?.into_iter();
    let mut problems: Vec<_> =
        links.map(|(_, it)| if it.fixes.is_empty() { repairable(it) } else { it }).collect();
    let not_held = pins::problems(library, scopes, names)?.into_iter().map(|(_, problem)| problem);
    problems.extend(not_held.filter(|it| it.skill.as_ref().is_some_and(|name| names.contains(name))));
    for name in names {
        problems.extend(
            waiting::waiting(library, scopes, name, true)?.into_iter().map(|it| needs_approval(it).warning()),
        );
        problems.extend(twins_to_join(library, name)?);
        problems.extend(of_own_work(library, name)?);
        problems.extend(team_checks::of_skill(library, scopes, name)?);
        if let Some(pin) = library.state.get::<Install>(name)?.and_then(|install| install.pin)
            && library.labelled(name, &pin)?.is_none()
        {
            let message = phrase!("{name} is pinned at {version}, which the Library does not have.");
            let problem = problem!(
                Code::UnknownVersion,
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

fn twins_to_join(library: &Library, name: &str) -> Result<Option<Problem>> {
    let message =
        phrase!("The {name} that you adopted is the same as one from a source, and gets no updates.");
    let problem = problem!(Code::AdoptedTwin, message, "Fixing this joins them into one skill.", name = name);
    Ok((!joining::twins(library, name)?.is_empty()).then(|| repairable(problem.note().about(name))))
}

fn of_own_work(library: &Library, name: &str) -> Result<Vec<Problem>> {
    let mut problems = forks::fork_offers(library, name)?;
    if let Some(draft) = library.state.get::<Draft>(name)? {
        problems.extend(draft.conflicts.keys().map(|path| conflict(name, path).warning()));
        problems.extend(missing_draft(library, name));
        problems.extend(
            drafts::read_draft(library, name).err().map(|error| snapshots::not_kept(name, error.problem())),
        );
    }
    if let Some(base) = library.own_base(name)?
        && let Some(latest) =
            library.state.get::<SkillRecord>(&base.entry)?.and_then(|original| original.head)
        && latest.tree != base.tree
    {
        // An imported version's label is a tree id, which tells a reader nothing.
        let notes = library.version_with(name, &latest)?.map(|version| version.notes).unwrap_or_default();
        let message = match (latest == VersionRef::imported(&latest.tree), notes.is_empty()) {
            (false, _) => {
                phrase!("You edited version {base} of {name}, and the original now has version {latest}.")
            }
            (true, true) => phrase!("The original of {name} has changed since you edited it."),
            (true, false) => phrase!("The original of {name} has changed since you edited it: {notes}"),
        };
        let problem = problem!(
            Code::OriginalUpdated,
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
