//! What the user is told of damage and of losses.

use super::survey::Damage;
use crate::Result;
use crate::api::{self, Code, FixKind, Problem, repairable};
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::versions;
use crate::library::Library;
use crate::library::lost::{self, Lost};
use crate::storage::repo::{Checked, Walk};
use crate::storage::state::{SkillRecord, Version};
use skillyard_skill::Phrase;
use std::path::Path;

/// More damaged versions than this are told of as one problem.
const LISTED: usize = 8;

const FILES_NAMED: usize = 6;

const MENDING: Phrase =
    phrase!("Fixing looks for a copy in your folders, drafts, sources and remotes. Nothing is deleted.");

/// Of the skill whose version or snapshot is at this path in a history.
pub fn skill_at(path: &str) -> String {
    let name = match path.split('/').collect::<Vec<_>>()[..] {
        ["", "skills", _, id, _] => id.split('+').nth(1),
        ["", _, name] => Some(name),
        _ => None,
    };
    name.unwrap_or_default().to_owned()
}

/// None if not even their names are known.
fn named(gaps: &[String]) -> Option<String> {
    let more = gaps.get(FILES_NAMED).map(|_| "…".to_owned());
    let names: Vec<_> = gaps.iter().take(FILES_NAMED).cloned().chain(more).collect();
    Some(names.join(", ")).filter(|names| !names.is_empty())
}

fn about_version(
    code: Code,
    [some, all]: [Phrase; 2],
    hint: Phrase,
    [name, label]: [&str; 2],
    gaps: &[String],
) -> Problem {
    let files = named(gaps);
    let message = if files.is_some() { some } else { all };
    problem!(code, message, hint, name = name, version = label, files = files.unwrap_or_default()).about(name)
}

fn damaged(name: &str, label: &str, gaps: &[String]) -> Problem {
    let messages = [
        phrase!("Version {version} of {name} is damaged in the Library: {files} cannot be read."),
        phrase!("Version {version} of {name} is damaged in the Library: none of its files can be read."),
    ];
    repairable(about_version(Code::DamagedVersion, messages, MENDING, [name, label], gaps))
}

pub fn lost(name: &str, label: &str, gaps: &[String]) -> Problem {
    let messages = [
        phrase!("Version {version} of {name} is lost: no copy of {files} was found."),
        phrase!("Version {version} of {name} is lost: no copy of its files was found."),
    ];
    let hint = phrase!(
        "Run `skillyard doctor --fix` again once a remote that has it can be reached, or after you put a copy in the skill's draft."
    );
    about_version(Code::LostVersion, messages, hint, [name, label], gaps).warning()
}

pub fn dropped(path: &str, gaps: &[String]) -> Problem {
    let name = skill_at(path);
    if path.starts_with("/skills/") {
        return lost(&name, path.rsplit('/').next().unwrap_or_default(), gaps).note();
    }
    let messages = [
        phrase!("An earlier state of your edits to {name} is lost: no copy of {files} was found."),
        phrase!("An earlier state of your edits to {name} is lost: no copy of its files was found."),
    ];
    about_version(Code::LostSnapshot, messages, Phrase::NONE, [&name, ""], gaps).note()
}

pub fn mended(backup: Option<&Path>, is_whole: bool) -> Problem {
    let hint =
        if backup.is_some() { phrase!("The damaged files are kept in {backup}.") } else { Phrase::NONE };
    let backup = backup.unwrap_or(Path::new("")).display();
    let message = if is_whole {
        phrase!("The Library's repository was damaged, and has been fixed.")
    } else {
        phrase!("The Library's repository was damaged, and could be fixed only in part.")
    };
    problem!(Code::LibraryMended, message, hint, backup = backup).note()
}

pub fn of_versions(damage: &Damage) -> Vec<Problem> {
    damage.versions.iter().map(|(version, gaps)| damaged(&version.name, &version.label, gaps)).collect()
}

/// What is wrong with a version that cannot be read.
pub fn damaged_version(library: &Library, name: &str, label: &str, tree: &str) -> Result<Problem> {
    if let Some(given_up) = lost::lost(library, name, tree)? {
        return Ok(lost(name, label, &given_up.gaps));
    }
    let repo = library.repo.apart()?;
    let checked = Checked::trusting_nothing();
    Ok(damaged(name, label, &Walk::new(&repo, &checked, None).gaps(tree)?))
}

/// What a skill's page says of damage to the version that it shows, and of its losses.
pub fn of_version(
    library: &Library,
    scopes: &Scopes,
    name: &str,
    label: &str,
    tree: &str,
) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for given_up in library.state.named::<Lost>(name)? {
        problems.extend(in_use(library, scopes, &given_up)?);
    }
    let is_told =
        problems.iter().any(|it| it.wording.values.get("version").is_some_and(|told| told == label));
    if !is_told && !library.repo.seems_intact(tree) {
        problems.insert(0, damaged_version(library, name, label, tree)?);
    }
    Ok(problems)
}

/// A lost version matters for as long as it is a skill's latest, or something is held at it.
fn in_use(library: &Library, scopes: &Scopes, Lost { name, tree, gaps, .. }: &Lost) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    let latest = library.entries(name)?.into_iter().find(|entry| entry.tree() == Some(tree));
    if lost::lost(library, name, tree)?.is_none() {
        return Ok(problems);
    }
    if let Some(entry) = &latest {
        problems.push(lost_latest(library, entry, gaps)?);
    }
    for assignment in versions(library, scopes, name)? {
        let Some(target) = assignment.target.filter(|target| target.tree() == Some(tree)) else { continue };
        let message = match (&assignment.scope, &assignment.pin) {
            (_, None) if latest.is_some() => continue,
            (None, _) => phrase!("{name} is pinned at version {version}, which is lost."),
            (Some(_), Some(_)) => phrase!("{project} has {name} pinned at version {version}, which is lost."),
            (Some(_), None) => phrase!("{project} has {name} locked at version {version}, which is lost."),
        };
        let project =
            assignment.scope.as_deref().map(|project| scopes.project_id(project)).unwrap_or_default();
        let hint = phrase!("Its folder stays as it is until you choose another version.");
        let held = problem!(
            Code::LostVersion,
            message,
            hint,
            name = name,
            version = target.label(),
            project = project
        );
        let held = held.warning().about(name);
        problems.push(match assignment.scope {
            Some(project) if assignment.pin.is_none() => held
                .with_fix(FixKind::UpdateProject, api::UpdateProject { project, skills: vec![name.clone()] }),
            project => {
                held.with_fix(FixKind::Unpin, api::Pin { skill: name.clone(), version: None, project })
            }
        });
    }
    Ok(problems)
}

fn lost_latest(library: &Library, entry: &SkillRecord, gaps: &[String]) -> Result<Problem> {
    let name = &entry.name;
    let label = entry.head.as_ref().map_or("", |head| &head.label);
    let mut problem = lost(name, label, gaps);
    let is_whole = |version: &Version| library.repo.seems_intact(&version.tree);
    let earlier = library.versions(entry)?.into_iter().find(is_whole);
    let hint = match (&earlier, entry.source.is_some()) {
        (_, true) => {
            phrase!(
                "Agents keep the folders that they have. Update it, or edit what is left and publish that."
            )
        }
        (Some(_), _) => {
            phrase!(
                "Agents keep the folders that they have. Roll back to {earlier}, or edit what is left and publish that."
            )
        }
        (None, _) => phrase!("Agents keep the folders that they have. Edit what is left, and publish that."),
    };
    problem = problem.with_hint(hint);
    problem = problem.with("earlier", earlier.as_ref().map_or("", |version| &version.label));
    Ok(match earlier.filter(|_| entry.source.is_none()) {
        Some(Version { label, .. }) => problem.with_fix(
            FixKind::RollBack,
            api::Rollback { skill: entry.id.clone(), version: label, ..Default::default() },
        ),
        None => problem,
    })
}

fn of_damage(damage: &Damage) -> Vec<Problem> {
    let versions = of_versions(damage);
    if versions.len() > LISTED {
        let message = phrase!("{count} versions are damaged in the Library.");
        return vec![
            repairable(problem!(Code::LibraryDamaged, message, MENDING, count = versions.len()))
                .with_details(versions),
        ];
    }
    if !versions.is_empty() {
        return versions;
    }
    if damage.is_any() {
        let message = phrase!("The Library's repository is damaged, though every version can still be read.");
        let problem = repairable(problem!(Code::LibraryDamaged, message, MENDING));
        return vec![Problem { path: damage.files.first().cloned(), ..problem }];
    }
    let message =
        phrase!("The Library's history lacks some versions, so they would be lost with its database.");
    let stray = problem!(Code::HistoryIncomplete, message, "Fixing puts them back.").warning();
    Vec::from_iter(damage.has_stray_versions.then(|| repairable(stray)))
}

pub fn of_repository(library: &Library, damage: &Damage) -> Result<Vec<Problem>> {
    let mut problems = of_damage(damage);
    let lost = library.state.all::<Lost>()?;
    if !lost.is_empty() {
        let scopes = Scopes::load(library)?;
        for lost in &lost {
            problems.extend(in_use(library, &scopes, lost)?);
        }
    }
    Ok(problems)
}

/// The damage or the loss that a request has likely failed on.
pub fn behind(library: &Library, request: &str) -> Result<Option<Problem>> {
    let words: Vec<_> = request.split(['"', ':', '@']).collect();
    let is_meant =
        |problem: &Problem| problem.skill.as_ref().is_some_and(|name| words.contains(&name.as_str()));
    let damage = Damage::of(library)?;
    let mut meant = of_versions(&damage);
    for Lost { name, tree, gaps, .. } in library.state.all()? {
        meant.extend(library.labelled(&name, &tree)?.map(|version| lost(&name, &version.label, &gaps)));
    }
    meant.retain(is_meant);
    let is_named = |problem: &Problem| {
        problem.wording.values.get("version").is_some_and(|it| words.contains(&it.as_str()))
    };
    let best = meant.iter().find(|problem| is_named(problem)).or(meant.last()).cloned();
    let found = best.or_else(|| of_damage(&damage).into_iter().find(Problem::is_error));
    Ok(found.map(Problem::into_failure))
}
